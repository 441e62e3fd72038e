//! The one driver. It holds the starts, the options and the clock of a search, sets the algorithm up,
//! and lets it work. Every solver, iterator and `Stepper` is a view of it.

use std::task::Poll;
use std::{mem, sync::Arc};

use super::route::Route;
use super::{Learned, Step, Stop, Task, finish, validate_start};
use crate::budget::{Budget, Callback, Limits};
use crate::{Cost, Guarantee, Limit, Puzzle, SearchError, Solution};

/// An algorithm for [`Search::run`](crate::Search::run) or a [`Stepper`](crate::Stepper): one of
/// those in [this module](crate::algorithms). It cannot be implemented outside this crate.
#[diagnostic::on_unimplemented(
    note = "an algorithm takes a pointer to its heuristic, as in `AStar::new(&heuristic)`, and the \
            bidirectional ones need a `Reversible` puzzle"
)]
#[expect(private_bounds, reason = "that seals it")]
pub trait Algorithm<P: Puzzle>: Engine<P, Run: Run<P>> {}

impl<P: Puzzle, A: Engine<P, Run: Run<P>>> Algorithm<P> for A {}

/// How an algorithm begins.
pub(crate) trait Engine<P: Puzzle> {
    /// The search once it is under way.
    type Run;

    /// Whether it looks for a goal, and so has no use for a start that is known to reach none.
    const SEEKS_GOAL: bool = true;

    /// Refuses a puzzle that the algorithm's heuristics were not made for.
    fn validate(&self, _: &P) -> Result<(), SearchError> {
        Ok(())
    }

    /// Sets up a search from starts that are valid.
    fn begin(self, task: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop>;
}

/// A search for one solution that is under way.
pub(crate) trait Run<P: Puzzle> {
    /// Searches on until the budget pauses. It is not called again once it is ready.
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)>;

    /// What no solution is below: a number of moves for the breadth-first searches, else a cost.
    fn lower_bound(&self) -> Cost;

    /// The way to the state with the lowest estimate, if there is a heuristic.
    fn nearest(&self, _: Task<P>) -> Option<Route<P>> {
        None
    }

    /// The best solution so far, if the algorithm finds any before its last.
    fn best(&self, _: Task<P>) -> Option<(Route<P>, Guarantee)> {
        None
    }

    /// Asks it to keep track of the [`nearest`](Self::nearest) state, if that takes time.
    fn track_nearest(&mut self) {}

    /// [`step`](Self::step), with the place of the start that was used and the solution from there.
    fn solve(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(usize, Solution<P::Move>)> {
        self.step(task, budget).map(|outcome| {
            let (route, guarantee) = outcome?;
            Ok((route.start, route.into_solution(guarantee, budget.stats())?))
        })
    }
}

pub(crate) struct Driver<'a, P: Puzzle, A: Engine<P>> {
    pub budget: Budget<'a>,
    work: Work<P, A>,
}

/// All of a driver but its budget.
struct Work<P: Puzzle, A: Engine<P>> {
    starts: Vec<P::State>,
    learned: Option<Arc<Learned>>,
    /// The algorithm until the first call, and then its run, unless that could not begin.
    algorithm: Option<A>,
    run: Option<A::Run>,
    /// Whether a call is under way. At the next one, that means that it has panicked.
    is_busy: bool,
}

impl<'a, P: Puzzle, A: Engine<P>> Driver<'a, P, A> {
    pub(crate) fn new(
        algorithm: A,
        starts: Vec<P::State>,
        limits: &Limits<'a>,
        learned: Option<Arc<Learned>>,
    ) -> Self {
        let mut budget = Budget::new(limits);
        budget.watch.stop();
        let work = Work {
            starts,
            learned,
            algorithm: Some(algorithm),
            run: None,
            is_busy: false,
        };
        Self { budget, work }
    }

    /// Lets the search do a `job`, and sets it up first if it has not begun. The clock runs only
    /// meanwhile. After an error it is not called again.
    #[inline]
    pub(crate) fn work<T>(
        &mut self,
        puzzle: &P,
        mut job: impl FnMut(&mut A::Run, Task<P>, &mut Budget) -> Step<T>,
    ) -> Result<T, SearchError> {
        finish(|| self.work.step(puzzle, &mut self.budget, &mut job))
    }

    /// [`work`](Self::work) for so many `expansions`, with a progress `callback` that need live no longer.
    pub(crate) fn work_a_little<T>(
        &mut self,
        puzzle: &P,
        expansions: u64,
        callback: Option<Arc<Callback>>,
        mut job: impl FnMut(&mut A::Run, Task<P>, &mut Budget) -> Step<T>,
    ) -> Poll<Result<T, SearchError>> {
        let mut budget = self.budget.telling(callback);
        let result = self
            .work
            .step(puzzle, &mut budget, &mut |run, task, budget| {
                budget.pause_after(expansions);
                job(run, task, budget)
            });
        self.budget = budget.telling(None);
        result
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.work.algorithm.is_none()
    }

    /// The search, if it is under way or has ended.
    #[inline]
    pub(crate) fn run(&self) -> Option<&A::Run> {
        self.work.run.as_ref()
    }

    /// The starts that the search has set out from.
    pub(crate) fn starts(&self) -> &[P::State] {
        &self.work.starts
    }

    pub(crate) fn into_start(mut self, place: usize) -> P::State {
        self.work.starts.swap_remove(place)
    }
}

impl<P: Puzzle, A: Engine<P>> Work<P, A> {
    #[inline]
    fn step<T>(
        &mut self,
        puzzle: &P,
        budget: &mut Budget,
        job: &mut impl FnMut(&mut A::Run, Task<P>, &mut Budget) -> Step<T>,
    ) -> Poll<Result<T, SearchError>> {
        if mem::replace(&mut self.is_busy, true) {
            return Poll::Ready(Err(budget.stopped(Limit::Panicked)));
        }
        budget.watch.start();
        let begun = if self.run.is_none() {
            self.begin(puzzle, budget)
        } else {
            Ok(())
        };
        let task = Task {
            puzzle,
            starts: &self.starts,
            learned: self.learned.as_ref(),
        };
        let outcome = match &mut self.run {
            Some(run) => job(run, task, budget),
            None => Poll::Ready(Err(begun.err().unwrap_or(Stop::Exhausted))),
        };
        budget.watch.stop();
        self.is_busy = false;
        match outcome {
            Poll::Ready(Ok(value)) => Poll::Ready(Ok(value)),
            Poll::Ready(Err(stop)) => Poll::Ready(Err(stop.into_error(budget))),
            Poll::Pending => Poll::Pending,
        }
    }

    /// Refuses a start that is invalid, leaves out those that are known to be unsolvable, and sets up a
    /// search from the rest.
    fn begin(&mut self, puzzle: &P, budget: &mut Budget) -> Result<(), Stop> {
        let algorithm = self.algorithm.take().ok_or(Stop::Exhausted)?;
        algorithm.validate(puzzle)?;
        let mut kept = 0;
        for place in 0..self.starts.len() {
            budget.upkeep()?;
            validate_start(puzzle, &self.starts[place])?;
            if !(A::SEEKS_GOAL && puzzle.is_unsolvable(&self.starts[place])) {
                self.starts.swap(kept, place);
                kept += 1;
            }
        }
        self.starts.truncate(kept);
        if A::SEEKS_GOAL && kept == 0 {
            return Err(Stop::Exhausted);
        }
        budget.counts.iterations = 1;
        let task = Task {
            puzzle,
            starts: &self.starts,
            learned: self.learned.as_ref(),
        };
        self.run = Some(algorithm.begin(task, budget)?);
        Ok(())
    }
}
