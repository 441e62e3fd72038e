//! The one driver. It checks the starts, sets an algorithm up, runs the clock while that works, and turns
//! what stops it into an error. Every solver, iterator and `Stepper` goes through it.

use std::mem;

use super::pruning::Pruning;
use super::route::Route;
use crate::budget::{Budget, Stop};
use crate::error::{Limit, SearchError};
use crate::heuristic::Heuristic;
use crate::puzzle::{Cost, Puzzle};
use crate::solution::{Guarantee, Solution};

/// An algorithm for [`Search::run`](crate::Search::run) or a [`Stepper`](crate::Stepper): one of
/// those in [this module](crate::algorithms). It cannot be implemented outside this crate.
#[diagnostic::on_unimplemented(
    note = "an algorithm takes a pointer to its heuristic, as in `AStar::new(&heuristic)`, and the \
            bidirectional ones need a `Reversible` puzzle"
)]
#[expect(private_bounds, reason = "that seals it")]
pub trait Algorithm<P: Puzzle>: Begin<P, Run: Run<P>> {}

impl<P: Puzzle, A: Begin<P, Run: Run<P>>> Algorithm<P> for A {}

/// How an algorithm begins.
pub(crate) trait Begin<P: Puzzle> {
    /// The search once it is under way.
    type Run;

    /// Whether it looks for a goal, and so has no use for a start that is known to reach none.
    const SEEKS_GOAL: bool = true;

    /// Refuses a puzzle that the algorithm's heuristics were not made for.
    fn validate(&self, _: &P) -> Result<(), SearchError> {
        Ok(())
    }

    /// Sets up a search from `starts` that are valid.
    fn begin(self, puzzle: &P, starts: &[P::State], budget: &mut Budget)
    -> Result<Self::Run, Stop>;

    /// Tells a search that has just begun which moves to try, if it goes depth-first.
    fn set_pruning(_: &mut Self::Run, _: &Pruning) {}
}

/// A search for one solution that is under way.
pub(crate) trait Run<P: Puzzle> {
    /// Searches on until it has a route to a goal, with what is proved of that, or is stopped. After a [pause](Stop::Paused) it is called again.
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(Route<P::Move>, Guarantee), Stop>;

    /// What no solution is below: a number of moves for the breadth-first searches, else a cost.
    fn lower_bound(&self) -> Cost;

    /// The way to the state with the lowest estimate, if there is a heuristic.
    fn nearest(&self, _: &P, _starts: &[P::State]) -> Option<Route<P::Move>> {
        None
    }

    /// The best solution so far, if the algorithm finds any before its last.
    fn best(&self, _: &P, _starts: &[P::State]) -> Option<(Route<P::Move>, Guarantee)> {
        None
    }

    /// [`step`](Self::step), with the place of the start that was used and the solution from there.
    fn solve(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(usize, Solution<P::Move>), Stop> {
        let (route, guarantee) = self.step(puzzle, starts, budget)?;
        Ok((route.start, route.into_solution(guarantee, budget.stats())?))
    }
}

/// What follows for a route that a heuristic has proved to be the cheapest: nothing, if that was seen to
/// overestimate.
pub(crate) fn least_cost_unless(has_overestimated: bool) -> Guarantee {
    if has_overestimated {
        Guarantee::Unproved
    } else {
        Guarantee::LeastCost
    }
}

pub(crate) struct Driver<P: Puzzle, A: Begin<P>> {
    /// Once the search has begun, only those that it has set out from.
    pub starts: Vec<P::State>,
    pruning: Pruning,
    /// The algorithm until the first call, and then its run, unless that could not begin.
    algorithm: Option<A>,
    pub run: Option<A::Run>,
    /// Whether a call is under way. At the next one, that means that it has panicked.
    is_busy: bool,
}

impl<P: Puzzle, A: Begin<P>> Driver<P, A> {
    #[inline]
    pub(crate) fn new(algorithm: A, starts: Vec<P::State>, pruning: Pruning) -> Self {
        Self {
            starts,
            pruning,
            algorithm: Some(algorithm),
            run: None,
            is_busy: false,
        }
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.algorithm.is_none()
    }

    /// Lets the search do a `job`, and sets it up first if it has not begun. The clock runs only meanwhile.
    /// After an error it is not called again.
    #[inline]
    pub(crate) fn work<T>(
        &mut self,
        puzzle: &P,
        budget: &mut Budget,
        job: impl FnOnce(&mut A::Run, &[P::State], &mut Budget) -> Result<T, Stop>,
    ) -> Result<T, SearchError> {
        if mem::replace(&mut self.is_busy, true) {
            return Err(budget.error(Limit::Panicked));
        }
        budget.watch.start();
        let begun = self
            .algorithm
            .take()
            .map_or(Ok(()), |algorithm| self.begin(algorithm, puzzle, budget));
        let outcome = begun.and_then(|()| {
            let run = self.run.as_mut().ok_or(Stop::Exhausted);
            let outcome = run.and_then(|run| job(run, &self.starts, budget));
            outcome.map_err(|stop| budget.error(stop))
        });
        budget.watch.stop();
        self.is_busy = false;
        outcome
    }

    /// Refuses a start that is invalid, leaves out those that are known to be unsolvable, and sets up a
    /// search from the rest.
    fn begin(&mut self, algorithm: A, puzzle: &P, budget: &mut Budget) -> Result<(), SearchError> {
        algorithm.validate(puzzle)?;
        let mut kept = 0;
        for place in 0..self.starts.len() {
            budget.upkeep().map_err(|limit| budget.error(limit))?;
            validate_start(puzzle, &self.starts[place])?;
            if !(A::SEEKS_GOAL && puzzle.is_unsolvable(&self.starts[place])) {
                self.starts.swap(kept, place);
                kept += 1;
            }
        }
        self.starts.truncate(kept);
        if A::SEEKS_GOAL && kept == 0 {
            return Err(budget.error(Stop::Exhausted));
        }
        budget.counts.iterations = 1;
        let run = algorithm.begin(puzzle, &self.starts, budget);
        let run = self.run.insert(run.map_err(|stop| budget.error(stop))?);
        A::set_pruning(run, &self.pruning);
        Ok(())
    }
}

impl<P: Puzzle, A: Algorithm<P>> Driver<P, A> {
    /// [`work`](Self::work), whose error also tells what the search has proved.
    #[inline]
    pub(crate) fn search<T>(
        &mut self,
        puzzle: &P,
        budget: &mut Budget,
        job: impl FnOnce(&mut A::Run, &[P::State], &mut Budget) -> Result<T, Stop>,
    ) -> Result<T, SearchError> {
        let mut outcome = self.work(puzzle, budget, job);
        if let Err(SearchError::Stopped { lower_bound, .. }) = &mut outcome {
            *lower_bound = self.run.as_ref().map_or(0, Run::lower_bound);
        }
        outcome
    }
}

pub(crate) fn validate_heuristic<P: Puzzle>(
    puzzle: &P,
    heuristic: &(impl Heuristic<P> + ?Sized),
) -> Result<(), SearchError> {
    let wrong = |reason| SearchError::WrongHeuristic { reason };
    heuristic.validate(puzzle).map_err(wrong)
}

pub(crate) fn validate_start<P: Puzzle>(puzzle: &P, start: &P::State) -> Result<(), SearchError> {
    let invalid = |reason| SearchError::InvalidStart { reason };
    puzzle.validate(start).map_err(invalid)
}
