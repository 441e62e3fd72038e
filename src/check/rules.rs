//! Checks of a puzzle's own methods.

use std::fmt::Debug;

use super::notes::Answers;
use super::{Check, Counterexample, Coverage, Mistake, children};
use crate::collections::hash;
use crate::engine::moves::stored_form;
use crate::puzzle::{Cost, Puzzle};

/// Equal states with different hashes are found by comparing all pairs among this many.
const PAIRWISE: usize = 2000;

impl<P: Puzzle<State: Debug, Move: Debug>> Check<'_, P> {
    /// Checks that the puzzle answers the same each time, that equal states behave alike, and the
    /// claims of [`canonical`](Puzzle::canonical),
    /// [`validate`](Puzzle::validate), [`is_unsolvable`](Puzzle::is_unsolvable),
    /// [`undo`](Puzzle::undo), [`index`](Puzzle::index),
    /// [`needs_cycle_check`](Puzzle::needs_cycle_check) and
    /// [`pruned_moves`](Puzzle::pruned_moves).
    ///
    /// # Errors
    /// The first counterexample found.
    pub fn rules(&self) -> Result<Coverage, Counterexample> {
        self.repeatable()?;
        self.equal_states()?;
        self.symmetry()?;
        self.verdicts()?;
        self.undoing()?;
        self.indices()?;
        self.pruning()?;
        self.cycles()?;
        Ok(self.coverage())
    }

    fn equal_states(&self) -> Result<(), Counterexample> {
        for (id, state) in self.states().take(PAIRWISE) {
            let mut earlier = (0..id).map(|id| self.seen.state(id));
            if let Some(twin) = earlier.find(|&twin| twin == state && hash(twin) != hash(state)) {
                let what = format_args!("the hash differs from that of the equal state {twin:?}");
                return self.fail(Mistake::EqualStatesDiffer, id, what);
            }
        }
        for (_, state) in self.states() {
            for (_, twin, _) in children(self.puzzle, state) {
                if let Some(id) = self.find(&twin)
                    && let Some((mistake, part)) = self.difference(self.seen.state(id), &twin)
                {
                    let what = format_args!("{part} from the equal state {twin:?}");
                    return self.fail(mistake, id, what);
                }
            }
        }
        Ok(())
    }

    fn difference(&self, a: &P::State, b: &P::State) -> Option<(Mistake, &'static str)> {
        let puzzle = self.puzzle;
        let (ours, theirs) = (children(puzzle, a), children(puzzle, b));
        let pairs = || ours.iter().zip(&theirs);
        let part = if hash(a) != hash(b) {
            "the hash differs"
        } else if puzzle.is_goal(a) != puzzle.is_goal(b) {
            "`is_goal` differs"
        } else if !are_alike::<P>(&ours, &theirs) {
            if ours.len() != theirs.len() || pairs().any(|(a, b)| a.0 != b.0) {
                "the moves differ"
            } else if pairs().any(|(a, b)| a.2 != b.2) {
                "the costs differ"
            } else {
                "the successors differ"
            }
        } else if puzzle.index_count().is_some() && self.index(a) != self.index(b) {
            return Some((Mistake::Index, "the index differs"));
        } else {
            return None;
        };
        Some((Mistake::EqualStatesDiffer, part))
    }

    fn verdicts(&self) -> Result<(), Counterexample> {
        for (id, state) in self.states() {
            if let Err(reason) = self.puzzle.validate(state) {
                return self.fail(
                    Mistake::Refusal,
                    id,
                    format_args!("`validate` says {reason:?}"),
                );
            }
            if self.to_goal.exist_from(id) && self.puzzle.is_unsolvable(state) {
                let cost = match self.to_goal.distances.get(id) {
                    Some(cost) => cost.to_string(),
                    None => format!("{} or more", Cost::MAX),
                };
                let what = format_args!("`is_unsolvable` is true, but a solution costs {cost}");
                return self.fail(Mistake::Unsolvable, id, what);
            }
        }
        Ok(())
    }

    fn undoing(&self) -> Result<(), Counterexample> {
        let puzzle = self.puzzle;
        for (id, state) in self.states() {
            for (mv, child, _) in children(puzzle, state) {
                let Some(undo) = puzzle.undo(state, mv.clone()) else {
                    continue;
                };
                // Skipping a move that is not legal anyway does no harm.
                if puzzle.moves(&child).into_iter().any(|legal| legal == undo) {
                    let back = puzzle.apply(&child, undo.clone());
                    if back != *state {
                        let what =
                            format_args!("{undo:?} is said to undo {mv:?}, but leads to {back:?}");
                        return self.fail(Mistake::Undo, id, what);
                    }
                }
            }
        }
        Ok(())
    }

    /// Only states that are stored need an index, so symmetric ones may share it.
    fn index(&self, state: &P::State) -> usize {
        self.puzzle.index(&stored_form(self.puzzle, state))
    }

    fn indices(&self) -> Result<(), Counterexample> {
        let Some(count) = self.puzzle.index_count() else {
            return Ok(());
        };
        let mut owners: Vec<_> = self
            .states()
            .map(|(id, state)| (self.index(state), id))
            .collect();
        if let Some(&(index, id)) = owners.iter().find(|owner| owner.0 >= count) {
            let what = format_args!("the index is {index}, but `index_count` is {count}");
            return self.fail(Mistake::Index, id, what);
        }
        owners.sort_unstable();
        let form = |id| stored_form(self.puzzle, self.seen.state(id));
        for (&(earlier, other), &(index, id)) in owners.iter().zip(&owners[1..]) {
            if earlier == index && form(other) != form(id) {
                let other = self.seen.state(other);
                let what = format_args!("the index is {index}, as it is for {other:?}");
                return self.fail(Mistake::Index, id, what);
            }
        }
        Ok(())
    }
}

/// Whether two listings of children say the same.
fn are_alike<P: Puzzle>(a: &[(P::Move, P::State, Cost)], b: &[(P::Move, P::State, Cost)]) -> bool {
    let is_unordered = a.iter().all(|child| P::as_successor(&child.0).is_some());
    a == b || is_unordered && a.len() == b.len() && a.iter().all(|child| b.contains(child))
}

impl<P: Puzzle<State: Debug, Move: Debug>> Check<'_, P> {
    /// Asks about each state twice more. The other checks rely on this one.
    pub(super) fn repeatable(&self) -> Result<(), Counterexample> {
        let puzzle = self.puzzle;
        for (id, state) in self.states() {
            let ask = || {
                let listed = children(puzzle, state);
                let mut answers = Answers::new(puzzle.is_goal(state));
                for (mv, child, cost) in &listed {
                    answers.add::<P>(mv, child, *cost);
                }
                (listed, answers)
            };
            let first = self.answers[id as usize];
            let (earlier, second) = ask();
            let (later, third) = ask();
            if first == second && first == third && are_alike::<P>(&earlier, &later) {
                continue;
            }
            let seen = if are_alike::<P>(&earlier, &later) {
                format!("The moves, children and costs are now {later:?}")
            } else {
                format!("The moves, children and costs were {earlier:?}, and then {later:?}")
            };
            let mistake = Mistake::EqualStatesDiffer;
            let story = format!("In the state {state:?}, {CHANGED}. {seen}.");
            return Err(Counterexample { mistake, story });
        }
        Ok(())
    }
}

const CHANGED: &str = "the puzzle answered differently when it was asked again. `moves`, `apply`, \
    `cost` and `is_goal` must answer the same each time, with the moves in the same order";
