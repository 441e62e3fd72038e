//! Checks of a heuristic.

use std::fmt::Debug;

use super::{Check, Counterexample, Coverage, Mistake, children};
use crate::heuristic::Heuristic;
use crate::puzzle::{Cost, Puzzle};

impl<P: Puzzle<State: Debug, Move: Debug>> Check<'_, P> {
    /// Checks what optimal answers depend on: that `heuristic` never overestimates, and that its
    /// incremental values equal those from scratch. If it [says that it is
    /// consistent](Heuristic::is_consistent), that is checked too.
    ///
    /// # Errors
    /// The first counterexample found. If no state was seen to reach a goal, no estimate could be judged,
    /// and that is the error [`NothingTested`](Mistake::NothingTested).
    pub fn admissible<H: Heuristic<P> + ?Sized>(
        &self,
        heuristic: &H,
    ) -> Result<Coverage, Counterexample> {
        if heuristic.is_consistent() {
            return self.consistent(heuristic);
        }
        self.admissible_estimates(heuristic)?;
        self.coverage_of_estimates()
    }

    fn coverage_of_estimates(&self) -> Result<Coverage, Counterexample> {
        let coverage = self.coverage();
        if coverage.solvable > 0 {
            return Ok(coverage);
        }
        let story = format!(
            "None of the {} states that were seen reaches a goal among them, so no estimate could be \
             tested. Start nearer a goal.",
            coverage.states
        );
        let mistake = Mistake::NothingTested;
        Err(Counterexample { mistake, story })
    }

    /// Checks that `heuristic` is [`admissible`](Self::admissible), and that no move lowers its
    /// estimate by more than the move costs. The solvers are right without that, but A\* may then
    /// expand a state many times.
    ///
    /// # Errors
    /// As [`admissible`](Self::admissible).
    pub fn consistent<H: Heuristic<P> + ?Sized>(
        &self,
        heuristic: &H,
    ) -> Result<Coverage, Counterexample> {
        let estimates = self.admissible_estimates(heuristic)?;
        for (id, state) in self.states() {
            // A state that is pruned has no successors that matter.
            let before = estimates[id as usize];
            if before == Cost::MAX {
                continue;
            }
            for (mv, child, cost) in children(self.puzzle, state) {
                if let Some(after) = self.find(&child).map(|target| estimates[target as usize])
                    && before > after.saturating_add(cost)
                {
                    let what = format_args!(
                        "{mv:?} costs {cost}, but takes the estimate from {before} to {after}"
                    );
                    return self.fail(Mistake::Inconsistent, id, what);
                }
            }
        }
        self.coverage_of_estimates()
    }

    /// The [`estimates`](Self::estimates), once none is known to be too high.
    fn admissible_estimates<H: Heuristic<P> + ?Sized>(
        &self,
        heuristic: &H,
    ) -> Result<Vec<Cost>, Counterexample> {
        let estimates = self.estimates(heuristic)?;
        for ((id, state), &estimate) in self.states().zip(&estimates) {
            let Some(cost) = self.to_goal.distances.get(id) else {
                continue;
            };
            if estimate > cost {
                let what = format_args!("the estimate is {estimate}, but a solution costs {cost}");
                return self.fail(Mistake::Overestimate, id, what);
            }
            // Solvers ask about the form, which the start may not reach.
            if let Some(form) = self.puzzle.canonical(state)
                && let estimate = self.fresh_estimate(heuristic, &form)
                && estimate > cost
            {
                let what = format_args!(
                    "a solution costs {cost}, but the canonical form {form:?} has the estimate {estimate}"
                );
                return self.fail(Mistake::Overestimate, id, what);
            }
        }
        Ok(estimates)
    }

    fn fresh_estimate<H: Heuristic<P> + ?Sized>(&self, heuristic: &H, state: &P::State) -> Cost {
        heuristic.estimate(self.puzzle, state, &heuristic.memo(self.puzzle, state))
    }

    /// The estimate of each state, once every update is known to agree with it.
    fn estimates<H: Heuristic<P> + ?Sized>(
        &self,
        heuristic: &H,
    ) -> Result<Vec<Cost>, Counterexample> {
        let puzzle = self.puzzle;
        if let Err(reason) = heuristic.validate(puzzle) {
            let story = format!("The heuristic refuses the puzzle: {reason:?}.");
            let mistake = Mistake::Refusal;
            return Err(Counterexample { mistake, story });
        }
        let fresh = |(_, state)| self.fresh_estimate(heuristic, state);
        let estimates: Vec<_> = self.states().map(fresh).collect();

        // Memos are handed down from the start, as in a search, so that slow drift shows too.
        let mut memos = Vec::with_capacity(estimates.len());
        for (id, state) in self.states() {
            if memos.len() == id as usize {
                memos.push(heuristic.memo(puzzle, state));
            }
            for (mv, child, _) in children(puzzle, state) {
                let Some(target) = self.find(&child).map(|target| target as usize) else {
                    continue;
                };
                let mut memo = memos[id as usize];
                heuristic.update(puzzle, &mut memo, state, mv.clone(), &child);
                let (updated, fresh) =
                    (heuristic.estimate(puzzle, &child, &memo), estimates[target]);
                if updated != fresh {
                    let what = format_args!(
                        "the estimate after {mv:?} is {updated} by `update`, but {fresh} from scratch"
                    );
                    return self.fail(Mistake::Drift, id, what);
                }
                if target == memos.len() {
                    memos.push(memo);
                }
            }
        }
        Ok(estimates)
    }
}
