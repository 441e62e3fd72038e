//! The check of the claim that IDA* need not watch for cycles.

use std::fmt::Debug;

use super::{Check, Counterexample, Mistake, children};
use crate::collections::Id;
use crate::puzzle::Puzzle;

impl<P: Puzzle<State: Debug, Move: Debug>> Check<'_, P> {
    pub(super) fn cycles(&self) -> Result<(), Counterexample> {
        if self.puzzle.needs_cycle_check() {
            return Ok(());
        }
        if let Some(id) = self.on_free_cycle() {
            let what =
                format_args!("a cycle begins that costs nothing, but `needs_cycle_check` is false");
            return self.fail(Mistake::CycleCheck, id, what);
        }
        for (id, state) in self.states() {
            let is_lost = !self.to_goal.exist_from(id) && !self.to_edge.exist_from(id);
            if is_lost && !self.puzzle.is_unsolvable(state) {
                let what = format_args!(
                    "no goal can be reached, but both `is_unsolvable` and `needs_cycle_check` are false"
                );
                return self.fail(Mistake::CycleCheck, id, what);
            }
        }
        Ok(())
    }

    /// Searches depth-first along free moves for one that leads back onto the path.
    fn on_free_cycle(&self) -> Option<Id> {
        let mut is_entered = vec![false; self.seen.len() as usize];
        let mut is_left = is_entered.clone();
        let mut stack: Vec<_> = self.states().map(|(id, _)| (id, false)).collect();
        while let Some((id, is_leaving)) = stack.pop() {
            let (at, state) = (id as usize, self.seen.state(id));
            if is_leaving || self.puzzle.is_goal(state) {
                is_left[at] = true;
            } else if !std::mem::replace(&mut is_entered[at], true) {
                stack.push((id, true));
                let free = children(self.puzzle, state)
                    .into_iter()
                    .filter(|way| way.2 == 0);
                stack.extend(free.filter_map(|(_, child, _)| Some((self.find(&child)?, false))));
            } else if !is_left[at] {
                return Some(id);
            }
        }
        None
    }
}
