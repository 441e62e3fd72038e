//! Checks of a puzzle's own methods.

use std::{collections::HashMap, fmt::Debug};

use super::{Check, Counterexample, Coverage, Mistake};
use crate::Puzzle;
use crate::collections::hash;

/// Equal states with different hashes are found by comparing all pairs among this many.
const PAIRWISE: usize = 2000;

impl<P: Puzzle<State: Debug, Move: Debug>> Check<'_, P> {
    /// Checks that equal states behave alike, and the claims of
    /// [`validate`](Puzzle::validate), [`is_unsolvable`](Puzzle::is_unsolvable),
    /// [`undo`](Puzzle::undo), [`index`](Puzzle::index),
    /// [`needs_cycle_check`](Puzzle::needs_cycle_check) and
    /// [`pruned_moves`](Puzzle::pruned_moves).
    ///
    /// # Errors
    /// The first counterexample found.
    pub fn rules(&self) -> Result<Coverage, Counterexample> {
        self.equal_states()?;
        self.verdicts()?;
        self.undoing()?;
        self.indices()?;
        self.pruning()?;
        self.cycles()?;
        Ok(self.coverage())
    }

    fn equal_states(&self) -> Result<(), Counterexample> {
        let puzzle = self.puzzle;
        for (id, node) in self.nodes().take(PAIRWISE) {
            let mut earlier = self.nodes[..id as usize].iter().map(|n| &n.state);
            if let Some(twin) = earlier.find(|&s| *s == node.state && hash(s) != hash(&node.state))
            {
                let what = format_args!("the hash differs from that of the equal state {twin:?}");
                return self.fail(Mistake::EqualStatesDiffer, id, what);
            }
        }
        for node in &self.nodes {
            for &(mv, _, target) in &node.moves {
                let Some(id) = target else { continue };
                let (first, twin) = (
                    &self.nodes[id as usize].state,
                    puzzle.apply(&node.state, mv),
                );
                if let Some((mistake, part)) = self.difference(first, &twin) {
                    let what = format_args!("{part} from the equal state {twin:?}");
                    return self.fail(mistake, id, what);
                }
            }
        }
        Ok(())
    }

    fn difference(&self, a: &P::State, b: &P::State) -> Option<(Mistake, &'static str)> {
        let puzzle = self.puzzle;
        let moves = || puzzle.moves(a).into_iter();
        let part = if puzzle.is_goal(a) != puzzle.is_goal(b) {
            "`is_goal` differs"
        } else if !moves().eq(puzzle.moves(b)) {
            "the moves differ"
        } else if moves().any(|mv| puzzle.cost(a, mv) != puzzle.cost(b, mv)) {
            "the costs differ"
        } else if moves().any(|mv| puzzle.apply(a, mv) != puzzle.apply(b, mv)) {
            "the successors differ"
        } else if puzzle.index_count().is_some() && puzzle.index(a) != puzzle.index(b) {
            return Some((Mistake::Index, "the index differs"));
        } else {
            return None;
        };
        Some((Mistake::EqualStatesDiffer, part))
    }

    fn verdicts(&self) -> Result<(), Counterexample> {
        for (id, node) in self.nodes() {
            if let Err(reason) = self.puzzle.validate(&node.state) {
                return self.fail(
                    Mistake::Refusal,
                    id,
                    format_args!("`validate` says {reason:?}"),
                );
            }
            if let Some(cost) = self.distances.get(id)
                && self.puzzle.is_unsolvable(&node.state)
            {
                let what = format_args!("`is_unsolvable` is true, but a solution costs {cost}");
                return self.fail(Mistake::Unsolvable, id, what);
            }
        }
        Ok(())
    }

    fn undoing(&self) -> Result<(), Counterexample> {
        let puzzle = self.puzzle;
        for (id, node) in self.nodes() {
            for &(mv, ..) in &node.moves {
                let Some(undo) = puzzle.undo(&node.state, mv) else {
                    continue;
                };
                // Skipping a move that is not legal anyway does no harm.
                let child = puzzle.apply(&node.state, mv);
                if puzzle.moves(&child).into_iter().any(|legal| legal == undo) {
                    let back = puzzle.apply(&child, undo);
                    if back != node.state {
                        let what =
                            format_args!("{undo:?} is said to undo {mv:?}, but leads to {back:?}");
                        return self.fail(Mistake::Undo, id, what);
                    }
                }
            }
        }
        Ok(())
    }

    fn indices(&self) -> Result<(), Counterexample> {
        let Some(count) = self.puzzle.index_count() else {
            return Ok(());
        };
        let mut owners = HashMap::new();
        for (id, node) in self.nodes() {
            let index = self.puzzle.index(&node.state);
            if index >= count {
                let what = format_args!("the index is {index}, but `index_count` is {count}");
                return self.fail(Mistake::Index, id, what);
            }
            if let Some(other) = owners.insert(index, &node.state) {
                let what = format_args!("the index is {index}, as it is for {other:?}");
                return self.fail(Mistake::Index, id, what);
            }
        }
        Ok(())
    }
}
