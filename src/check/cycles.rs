//! The check of the claim that IDA* need not watch for cycles.

use std::fmt::Debug;

use super::{Check, Counterexample, Mistake};
use crate::Puzzle;
use crate::collections::Id;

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
        for (id, node) in self.nodes() {
            let is_lost = self
                .distances
                .get(id)
                .or(self.distances_to_edge.get(id))
                .is_none();
            if is_lost && !self.puzzle.is_unsolvable(&node.state) {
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
        let (mut is_entered, mut is_left) =
            (vec![false; self.nodes.len()], vec![false; self.nodes.len()]);
        let mut stack: Vec<_> = self.nodes().map(|(id, _)| (id, false)).collect();
        while let Some((id, is_leaving)) = stack.pop() {
            let (at, node) = (id as usize, &self.nodes[id as usize]);
            if is_leaving || self.puzzle.is_goal(&node.state) {
                is_left[at] = true;
            } else if !std::mem::replace(&mut is_entered[at], true) {
                stack.push((id, true));
                let free = node.moves.iter().filter(|&&(_, cost, _)| cost == 0);
                stack.extend(free.filter_map(|&(.., target)| Some((target?, false))));
            } else if !is_left[at] {
                return Some(id);
            }
        }
        None
    }
}
