//! Breadth-first search from the start and from the goals at once.
//!
//! The side with the smaller frontier expands one *whole* layer at a time. While the sides have not
//! met, every solution is longer than their depths together, so a meeting in the next layer is a
//! shortest one. Both sides share a tree, so one look-up finds duplicates and meetings alike.

use super::{Meter, Outcome, Recall, Tree};
use crate::Reversible;

pub(super) fn bidirectional_bfs<P: Reversible>(
    puzzle: &P,
    start: &P::State,
    meter: &mut Meter,
) -> Outcome<P> {
    let mut tree = Tree::new(puzzle, Recall::Number);
    tree.add_root(start.clone(), (), meter)?;
    if puzzle.is_goal(start) {
        return Ok(Some(Vec::new()));
    }
    for (count, goal) in puzzle.goals().into_iter().enumerate() {
        meter.idle(count)?;
        tree.add_root(goal, (), meter)?;
    }

    let (mut forward, mut backward) = (0..1, 1..tree.len());
    let mut children = Vec::new();
    while !forward.is_empty() && !backward.is_empty() && meter.deepen() {
        let is_forward = forward.len() <= backward.len();
        let (layer, other_side) = if is_forward {
            (&mut forward, &backward)
        } else {
            (&mut backward, &forward)
        };

        let next_layer = tree.len();
        while layer.start < layer.end {
            for parent in tree.batch(layer) {
                if is_forward {
                    tree.expand(parent, &mut children, meter)?;
                } else {
                    tree.expand_backward(parent, &mut children, meter)?;
                }
            }
            // Only the other side's frontier can be met: its inner layers have been expanded, and
            // would have found this side then.
            if let Some((parent, mv, met)) = tree.add_all(&mut children, other_side, meter)? {
                let (before, after) = if is_forward {
                    (parent, met)
                } else {
                    (met, parent)
                };
                let mut moves = tree.moves_from_root(before);
                moves.push(mv);
                moves.extend(tree.moves_to_root(after));
                return Ok(Some(moves));
            }
        }
        *layer = next_layer..tree.len();
    }
    Ok(None)
}
