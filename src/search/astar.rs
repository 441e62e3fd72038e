//! A*, of which Dijkstra's algorithm and weighted A* are special cases.
//!
//! A state that is reached more cheaply is opened again, so the heuristic need not be consistent.

use std::mem;

use super::{Id, Meter, Outcome, Queue, Recall, Seen, Tree};
use crate::{Cost, Heuristic, Limit, Puzzle, Weight};

/// Packed, because padding would add a third to the memory of a search over word-sized states.
#[derive(Clone, Copy)]
#[repr(Rust, packed)]
struct Node<Memo> {
    /// The cost of the best way known from the start.
    cost: Cost,
    memo: Memo,
    /// Whether it waits to be expanded. The queue keeps outdated entries, and this exposes them.
    is_open: bool,
}

impl<Memo> Node<Memo> {
    fn open(cost: Cost, memo: Memo) -> Self {
        Self {
            cost,
            memo,
            is_open: true,
        }
    }
}

/// The nodes that wait, by cost plus weighted estimate.
struct Open {
    queue: Queue,
    weight: Weight,
}

impl Open {
    /// Leaves out a node through which no solution is possible or allowed.
    #[inline(always)]
    fn push(&mut self, id: Id, cost: Cost, estimate: Cost, meter: &mut Meter) -> Result<(), Limit> {
        if meter.add_estimate(cost, estimate).is_none() {
            return Ok(());
        }
        let priority = cost.saturating_add(self.weight.scale(estimate));
        self.queue.push(priority, estimate, id, meter)
    }
}

pub(super) fn astar<P: Puzzle, H: Heuristic<P> + ?Sized>(
    puzzle: &P,
    start: &P::State,
    heuristic: &H,
    weight: Weight,
    meter: &mut Meter,
) -> Outcome<P> {
    let mut tree = Tree::new(puzzle, Recall::Number);
    let mut open = Open {
        queue: Queue::new(),
        weight,
    };

    let memo = heuristic.memo(puzzle, start);
    tree.add_root(start.clone(), Node::open(0, memo), meter)?;
    open.push(0, 0, heuristic.estimate(puzzle, start, &memo), meter)?;

    let mut children = Vec::new();
    while let Some(lowest) = open.queue.lowest() {
        // A few equally good nodes go together, so that their look-ups overlap. A search that
        // heads straight for the goal expands too little for that, and goes one by one.
        let is_large = tree.is_large();
        let is_straight = meter.stats.expanded / 4 <= meter.bound;
        for _ in 0..if is_straight { 1 } else { 16 } {
            let Some(id) = open.queue.pop_at(lowest) else {
                break;
            };
            if is_large && let Some(upcoming) = open.queue.upcoming() {
                tree.prefetch(upcoming);
            }
            if !mem::take(&mut tree.label(id).is_open) {
                continue;
            }
            if puzzle.is_goal(tree.state(id)) {
                return Ok(Some(tree.moves_from_root(id)));
            }
            meter.bound = meter.bound.max(tree.label(id).cost);
            tree.expand(id, &mut children, meter)?;
        }

        for child in tree.ready(&mut children, meter) {
            let (parent, mv) = (child.parent, child.mv);
            let node = *tree.label(parent);
            let Some(cost) = meter.add_cost(node.cost, puzzle.cost(tree.state(parent), mv)) else {
                continue;
            };
            let Seen { id, is_new } = tree.add(child, node, meter)?;
            let mut memo = node.memo;
            if is_new {
                heuristic.update(puzzle, &mut memo, tree.state(parent), mv, tree.state(id));
            } else if cost < tree.label(id).cost {
                tree.relink(id, parent, mv);
                memo = tree.label(id).memo;
            } else {
                continue;
            }
            *tree.label(id) = Node::open(cost, memo);
            let estimate = heuristic.estimate(puzzle, tree.state(id), &memo);
            open.push(id, cost, estimate, meter)?;
        }
    }
    Ok(None)
}
