//! The check that a puzzle gives the same answers each time that it is asked.

use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};

use crate::collections::FastHash;

use super::{Check, Counterexample, Mistake, children};
use crate::{Cost, Puzzle};

/// Hashes of what the puzzle said of a state, which take far less memory than the answers would.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Answers {
    in_order: u32,
    in_any_order: u32,
}

impl Answers {
    pub(super) fn new(is_goal: bool) -> Self {
        Self {
            in_order: 0,
            in_any_order: is_goal.into(),
        }
    }

    #[expect(clippy::cast_possible_truncation, reason = "half a hash is enough")]
    pub(super) fn add(&mut self, child: &impl Hash, cost: Cost) {
        let hasher = FastHash::default();
        let hash = hasher.hash_one((child, cost));
        self.in_order = hasher.hash_one((self.in_order, hash)) as u32;
        self.in_any_order = self.in_any_order.wrapping_add(hash as u32);
    }
}

impl<P: Puzzle<State: Debug, Move: Debug>> Check<'_, P> {
    /// Asks about each state twice more. The other checks rely on this one.
    pub(super) fn repeatable(&self) -> Result<(), Counterexample> {
        let puzzle = self.puzzle;
        for (id, state) in self.states() {
            let ask = || {
                let listed = children(puzzle, state);
                let mut answers = Answers::new(puzzle.is_goal(state));
                for (_, child, cost) in &listed {
                    answers.add(child, *cost);
                }
                (listed, answers)
            };
            let first = self.answers[id as usize];
            let (earlier, second) = ask();
            let (later, third) = ask();
            if first == second && first == third && earlier == later {
                continue;
            }
            let seen = if earlier == later {
                format!("The moves, children and costs are now {later:?}")
            } else {
                format!("The moves, children and costs were {earlier:?}, and then {later:?}")
            };
            let has_same_children =
                [second, third].map(|a| a.in_any_order) == [first.in_any_order; 2];
            let (mistake, what) = if has_same_children && puzzle.list_children(state).is_some() {
                (Mistake::Children, REORDERED)
            } else {
                (Mistake::EqualStatesDiffer, CHANGED)
            };
            let story = format!("In the state {state:?}, {what}. {seen}.");
            return Err(Counterexample { mistake, story });
        }
        Ok(())
    }
}

const CHANGED: &str = "the puzzle answered differently when it was asked again. `moves`, `apply`, \
    `cost` and `is_goal` must answer the same each time, with the moves in the same order";

const REORDERED: &str = "the successors came in another order when they were asked for again. That \
    changes no distance. But a move of `from_fn` is a place in that list, so a solution's moves \
    cannot be replayed, and ties may fall differently on each run; sort the successors";
