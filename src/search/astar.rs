//! A*, of which Dijkstra's algorithm and weighted A* are special cases.
//!
//! A state that is reached more cheaply is opened again, so the heuristic need not be consistent.

use super::{Meter, Outcome, Queue, Seen, Tree};
use crate::{Cost, Heuristic, Puzzle, Weight};

#[derive(Clone, Copy)]
struct Node<Memo> {
    /// The cost of the best way known from the start.
    cost: Cost,
    memo: Memo,
    /// Whether it waits to be expanded. The queue keeps outdated entries, and this exposes them.
    is_open: bool,
}

pub(super) fn astar<P: Puzzle, H: Heuristic<P> + ?Sized>(
    puzzle: &P,
    start: &P::State,
    heuristic: &H,
    weight: Weight,
    meter: &mut Meter,
) -> Outcome<P> {
    let mut tree = Tree::new(puzzle);
    let mut nodes = Vec::new();
    let mut open = Queue::default();
    let priority = |state: &P::State, node: &Node<H::Memo>, meter: &mut Meter| {
        let estimate = heuristic.estimate(puzzle, state, &node.memo);
        meter.add_estimate(node.cost, estimate)?;
        Some(node.cost.saturating_add(weight.scale(estimate)))
    };

    let root = Node {
        cost: 0,
        memo: heuristic.memo(puzzle, start),
        is_open: true,
    };
    tree.add_root(start.clone(), meter)?;
    meter.push(&mut nodes, root)?;
    if let Some(priority) = priority(start, &root, meter) {
        open.push(priority, 0, meter)?;
    }

    let mut children = Vec::new();
    while let Some((bound, parent)) = open.pop() {
        let node = nodes[parent as usize];
        if !node.is_open {
            continue;
        }
        if puzzle.is_goal(&tree.states[parent]) {
            return Ok(Some(tree.moves_from_root(parent)));
        }
        nodes[parent as usize].is_open = false;
        meter.bound = bound;

        tree.expand(parent, &mut children, meter)?;
        for child in children.drain(..) {
            let mv = child.mv;
            let step = puzzle.cost(&tree.states[parent], mv);
            let Some(cost) = meter.add_cost(node.cost, step) else {
                continue;
            };
            let id = match tree.add(child, meter)? {
                Seen::New(id) => {
                    let (from, to) = (&tree.states[parent], &tree.states[id]);
                    let mut memo = node.memo; heuristic.update(puzzle, &mut memo, from, mv, to);
                    let is_open = true;
                    meter.push(
                        &mut nodes,
                        Node {
                            cost,
                            memo,
                            is_open,
                        },
                    )?;
                    id
                }
                Seen::Before(id) if cost < nodes[id as usize].cost => {
                    tree.relink(id, parent, mv);
                    nodes[id as usize].cost = cost;
                    nodes[id as usize].is_open = true;
                    id
                }
                Seen::Before(_) => continue,
            };
            if let Some(priority) = priority(&tree.states[id], &nodes[id as usize], meter) {
                open.push(priority, id, meter)?;
            }
        }
    }
    Ok(None)
}
