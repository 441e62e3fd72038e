//! The check of move pruning: from every state, some optimal solution must survive.

use std::{collections::HashSet, fmt::Debug};

use super::{Check, Counterexample, Mistake};
use crate::Puzzle;
use crate::collections::Id;

/// A state, and the history with which it was reached.
type Visit = (Id, u32);
type Visits = HashSet<Visit, foldhash::fast::FixedState>;

impl<P: Puzzle<State: Debug, Move: Debug>> Check<'_, P> {
    pub(super) fn pruning(&self) -> Result<(), Counterexample> {
        // A puzzle may choose its automaton by the work done, so every order of magnitude is tried.
        let (mut tried, mut survivors) = (HashSet::new(), Visits::default());
        for work in [0].into_iter().chain((0..64).map(|bits| u64::MAX >> bits)) {
            if !tried.insert(self.puzzle.start_pruning(&self.nodes[0].state, work)) {
                continue;
            }
            for (id, node) in self.nodes() {
                // If the edge of what was seen is as near as a goal, a better solution may cross it.
                let is_certain = |&d: &_| self.distances_to_edge.get(id).is_none_or(|e| d < e);
                let Some(distance) = self.distances.get(id).filter(is_certain) else {
                    continue;
                };
                let history = self.puzzle.start_pruning(&node.state, work);
                if !self.survives((id, history), &mut survivors)? {
                    let what = format_args!(
                        "`pruned_moves` loses every solution of the least cost, {distance}, \
                         when it starts with the history {history}"
                    );
                    return self.fail(Mistake::Pruning, id, what);
                }
            }
            survivors.clear();
        }
        Ok(())
    }

    /// Searches depth-first along optimal moves for a goal, or for one of the known `survivors`.
    fn survives(&self, start: Visit, survivors: &mut Visits) -> Result<bool, Counterexample> {
        let (mut stack, mut path, mut seen) = (vec![(start, 0)], Vec::new(), Visits::default());
        while let Some((visit @ (id, history), depth)) = stack.pop() {
            let node = &self.nodes[id as usize];
            path.truncate(depth);
            if survivors.contains(&visit) || self.puzzle.is_goal(&node.state) {
                survivors.extend(path);
                return Ok(true);
            }
            if !seen.insert(visit) {
                continue;
            }
            path.push(visit);
            let (mut legal, siblings) = (node.moves.iter(), stack.len());
            for (mv, history) in self.puzzle.pruned_moves(&node.state, history) {
                let Some(&(_, cost, target)) = legal.find(|legal| legal.0 == mv) else {
                    let what = format_args!("`pruned_moves` has {mv:?}, illegal or out of order");
                    return self.fail(Mistake::Pruning, id, what);
                };
                let total = |next| self.distances.get(next)?.checked_add(cost);
                let optimal = target.filter(|&next| total(next) == self.distances.get(id));
                stack.extend(optimal.map(|next| ((next, history), depth + 1)));
            }
            stack[siblings..].reverse();
        }
        Ok(false)
    }
}
