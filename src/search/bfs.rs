//! Breadth-first search. The tree numbers states as they come, so a layer is a range of numbers and
//! no queue is needed.

use super::{Meter, Outcome, Recall, Seen, Tree};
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
            for parent in tree.batch(&mut layer) {
                tree.expand(parent, &mut children, meter)?;
            }
            for child in tree.ready(&mut children, meter) {
                if let Seen::New(id) = tree.add(child, |_, _| (), meter)?
                    && puzzle.is_goal(tree.state(id))
                {
                    return Ok(Some(tree.moves_from_root(id)));
                }
            }
        }
        layer.end = tree.len();
    }
    Ok(None)
}
