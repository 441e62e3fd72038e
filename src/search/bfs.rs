//! Breadth-first search. The tree numbers states as they come, so a layer is a range of numbers and
//! no queue is needed.

use super::{Meter, Outcome, Recall, Tree};
use crate::Puzzle;

pub(super) fn bfs<P: Puzzle>(puzzle: &P, start: &P::State, meter: &mut Meter) -> Outcome<P> {
    let mut tree = Tree::new(puzzle, Recall::Presence);
    tree.add_root(start.clone(), (), meter)?;
    if puzzle.is_goal(start) {
        return Ok(Some(Vec::new()));
    }

    let mut layer = 0..1;
    let mut children = Vec::new();
    while !layer.is_empty() && meter.deepen() {
        while !layer.is_empty() {
            let (parents, first_new) = (tree.batch(&mut layer), tree.len());
            tree.add_successors(parents, &mut children, meter)?;
            if let Some(goal) = (first_new..tree.len()).find(|&id| puzzle.is_goal(tree.state(id))) {
                return Ok(Some(tree.moves_from_root(goal)));
            }
        }
        layer.end = tree.len();
    }
    Ok(None)
}
