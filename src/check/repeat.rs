//! The check that a puzzle gives the same answers each time that it is asked.

use std::fmt::Debug;

use super::{Check, Counterexample, Mistake, children};
use crate::collections::hash;
use crate::{Cost, Puzzle};

/// A hash of what the puzzle said of a state, which takes far less memory than the answers would.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Answers(u32);

impl Answers {
    pub(super) fn new(is_goal: bool) -> Self {
        Self(is_goal.into())
    }

    /// The order of the moves counts, unless they are the successors of closures.
    pub(super) fn add<P: Puzzle>(&mut self, mv: &P::Move, child: &P::State, cost: Cost) {
        self.0 = match P::as_successor(mv) {
            Some(_) => self.0.wrapping_add(hash(&(child, cost))),
            None => hash(&(self.0, child, cost)),
        };
    }
}

/// Whether two listings of children say the same.
pub(super) fn are_alike<P: Puzzle>(
    a: &[(P::Move, P::State, Cost)],
    b: &[(P::Move, P::State, Cost)],
) -> bool {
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
