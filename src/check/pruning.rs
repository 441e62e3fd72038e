//! The check of move pruning: the moves are legal, and from every state the first optimal solution
//! survives.

use std::collections::{HashSet, VecDeque};
use std::fmt::Debug;

use super::{Check, Counterexample, Mistake, children};
use crate::collections::Id;
use crate::engine::pruning::Learned;
use crate::metric::Metric;
use crate::puzzle::Puzzle;
use crate::tables::distance::Routes;

/// A state, and the history with which it was reached.
type Visit = (Id, u32);
type Visits = HashSet<Visit, crate::collections::FastHash>;

/// The automaton that is checked.
#[derive(Clone, Copy)]
enum Pruning<'l> {
    /// The one that the puzzle chooses after so much work.
    Own(u64),
    Learned(&'l Learned),
}

/// Histories are followed from the start for one visit a state, but at least for this many, since a
/// small puzzle may have far more histories than states.
const MIN_VISITS: usize = 1 << 14;

impl<P: Puzzle<State: Debug, Move: Debug>> Check<'_, P> {
    pub(super) fn pruning(&self) -> Result<(), Counterexample> {
        // A puzzle may choose its automaton by the work done, so every order of magnitude is tried.
        let mut tried = HashSet::new();
        for work in [0].into_iter().chain((0..64).map(|bits| u64::MAX >> bits)) {
            let history = self.puzzle.start_pruning(self.seen.state(0), work);
            if tried.insert(history) && self.may_prune(work)? {
                self.legal_from((0, history))?;
                self.first_solutions_survive(Pruning::Own(work))?;
            }
        }
        let learned = self.pruning.learned().map(Pruning::Learned);
        learned.map_or(Ok(()), |learned| self.first_solutions_survive(learned))
    }

    /// The moves that IDA* tries, with their histories, once they are known to be legal.
    fn kept_moves(&self, (id, history): Visit) -> Result<Vec<(P::Move, u32)>, Counterexample> {
        let (puzzle, state) = (self.puzzle, self.seen.state(id));
        let kept = Vec::from_iter(puzzle.pruned_moves(state, history));
        let mut legal = puzzle.moves(state).into_iter();
        // Closures prune nothing, and may list their successors in any order.
        let mut is_legal =
            |kept: &P::Move| P::as_successor(kept).is_some() || legal.any(|mv| mv == *kept);
        if let Some(mv) = kept.iter().map(|kept| &kept.0).find(|mv| !is_legal(mv)) {
            let what = format_args!(
                "`pruned_moves` has {mv:?} with the history {history}, illegal or out of order"
            );
            return self.fail(Mistake::Pruning, id, what);
        }
        Ok(kept)
    }

    /// Whether some start drops a move or has a history. Those of all states are checked.
    fn may_prune(&self, work: u64) -> Result<bool, Counterexample> {
        let mut may_prune = false;
        for (id, state) in self.states() {
            let history = self.puzzle.start_pruning(state, work);
            let kept = self.kept_moves((id, history))?;
            may_prune |= history != 0
                || kept.iter().any(|&(_, history)| history != 0)
                || kept.len() < self.puzzle.moves(state).into_iter().count();
        }
        Ok(may_prune)
    }

    /// Checks the moves of the visits that are nearest to `start`.
    fn legal_from(&self, start: Visit) -> Result<(), Counterexample> {
        let (mut queue, mut visited) = (VecDeque::from([start]), Visits::from_iter([start]));
        let most = MIN_VISITS.max(self.seen.len() as usize);
        while let Some(visit) = queue.pop_front() {
            for (mv, history) in self.kept_moves(visit)? {
                if visited.len() < most
                    && let Some(id) = self.find(&self.puzzle.apply(self.seen.state(visit.0), mv))
                    && visited.insert((id, history))
                {
                    queue.push_back((id, history));
                }
            }
        }
        Ok(())
    }

    fn first_solutions_survive(&self, pruning: Pruning) -> Result<(), Counterexample> {
        let mut survivors = Visits::default();
        for (id, state) in self.states() {
            // If the edge of what was seen is as near as a goal, an earlier solution may cross it.
            let is_certain = |d| self.to_edge.distances.get(id).is_none_or(|edge| d < edge);
            if self.to_goal.distances.get(id).is_some_and(is_certain) {
                // One solution adds at most a visit a state, so forgetting costs little.
                if survivors.len() > 2 * self.seen.len() as usize {
                    survivors.clear();
                }
                let history = match pruning {
                    Pruning::Own(work) => self.puzzle.start_pruning(state, work),
                    Pruning::Learned(_) => 0,
                };
                self.survives(pruning, (id, history), &mut survivors)?;
            }
        }
        Ok(())
    }

    /// Follows the first optimal solution to its end, or to one of the known `survivors`. After a
    /// move that has a cost, the rest does not depend on the way there.
    fn survives(
        &self,
        pruning: Pruning,
        start: Visit,
        survivors: &mut Visits,
    ) -> Result<(), Counterexample> {
        let routes = Routes {
            puzzle: self.puzzle,
            metric: Metric::Cost,
            distances: &self.to_goal.distances,
            find: |state: &P::State| self.find(state),
        };
        let (mut visit, mut moves) = (start, Vec::new());
        while survivors.insert(visit)
            && let Some(distance) = self.to_goal.distances.get(visit.0)
        {
            let steps = routes.first(self.seen.state(visit.0), distance);
            for step in steps.into_iter().flatten() {
                moves.push(step.mv.clone());
                let (name, kept) = match pruning {
                    Pruning::Own(_) => ("`pruned_moves`", self.kept_moves(visit)?),
                    Pruning::Learned(learned) => {
                        let all = children(self.puzzle, self.seen.state(visit.0));
                        let kept = learned.keep(visit.1, all.iter().map(|child| child.0.clone()));
                        ("the learned pruning", kept.collect())
                    }
                };
                let Some(&(_, history)) = kept.iter().find(|kept| kept.0 == step.mv) else {
                    let what = format_args!(
                        "the first optimal solution begins with {moves:?}, but from the history {} \
                         {name} drops the last of those",
                        start.1
                    );
                    return self.fail(Mistake::Pruning, start.0, what);
                };
                visit = (step.id, history);
            }
        }
        Ok(())
    }
}
