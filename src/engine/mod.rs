//! What every algorithm has in common: it begins, and then takes steps until it has an answer.

pub(crate) mod counting;
pub(crate) mod edges;
pub(crate) mod explorer;
pub(crate) mod route;
pub(crate) mod tree;

use std::{sync::Arc, task::Poll};

use crate::budget::Budget;
use crate::search::Learned;
use crate::{Cost, Guarantee, Heuristic, Limit, Puzzle, SearchError, Solution, Stats};
use route::Route;

/// An algorithm for [`Search::run`](crate::Search::run) or a [`Stepper`](crate::Stepper): one of
/// those in [this module](crate::algorithms). It cannot be implemented outside this crate.
#[diagnostic::on_unimplemented(
    note = "an algorithm takes a pointer to its heuristic, as in `AStar::new(&heuristic)`, and the \
            bidirectional ones need a `Reversible` puzzle"
)]
#[expect(private_bounds, reason = "that seals it")]
pub trait Algorithm<P: Puzzle>: Engine<P> {}

impl<P: Puzzle, A: Engine<P>> Algorithm<P> for A {}

/// The part of [`Algorithm`] that users do not see.
pub(crate) trait Engine<P: Puzzle> {
    type Run: Run<P>;

    /// Refuses a puzzle that the algorithm's heuristics were not made for.
    fn validate(&self, _: &P) -> Result<(), SearchError> {
        Ok(())
    }

    /// Sets up a search from starts that are valid, and not known to be unsolvable.
    fn begin(self, task: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop>;
}

/// A search that is under way.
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

    /// Offers it learned pruning before the first step. Only a search that stores no states can use it.
    fn prune_by(&mut self, _: &Arc<Learned>) {}
}

/// What is to be solved.
pub(crate) struct Task<'t, P: Puzzle> {
    pub puzzle: &'t P,
    pub starts: &'t [P::State],
}

/// Pending if the budget has paused the work.
pub(crate) type Step<T> = Poll<Result<T, Stop>>;

/// Why a search ends without a solution.
pub(crate) enum Stop {
    Limit(Limit),
    /// No path is left to try.
    Exhausted,
    Error(Box<SearchError>),
}

impl<P: Puzzle> Clone for Task<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Puzzle> Copy for Task<'_, P> {}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<SearchError> for Stop {
    fn from(error: SearchError) -> Self {
        Self::Error(Box::new(error))
    }
}

impl Stop {
    pub(crate) fn into_error(self, budget: &Budget) -> SearchError {
        match self {
            Self::Limit(limit) => budget.stopped(limit),
            Self::Exhausted => budget.exhausted(),
            Self::Error(error) => *error,
        }
    }
}

/// The place of the start that was used, and the solution from there.
pub(crate) type Answer<P> = Result<(usize, Solution<<P as Puzzle>::Move>), SearchError>;

/// What the last step of a search means to its caller.
pub(crate) fn conclude<P: Puzzle>(
    outcome: Result<(Route<P>, Guarantee), Stop>,
    budget: &Budget,
) -> Answer<P> {
    let (route, guarantee) = outcome.map_err(|stop| stop.into_error(budget))?;
    Ok((route.start, route.into_solution(guarantee, budget.stats())?))
}

/// Takes steps until there is a result. With a budget that never pauses, that is one step.
#[inline(always)]
pub(crate) fn finish<T>(mut step: impl FnMut() -> Poll<T>) -> T {
    loop {
        if let Poll::Ready(result) = step() {
            return result;
        }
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

/// Refuses a start that is invalid, and leaves out those that are known to be unsolvable.
pub(crate) fn screen<P: Puzzle>(puzzle: &P, starts: &mut Vec<P::State>) -> Result<(), SearchError> {
    (starts.iter()).try_for_each(|start| validate_start(puzzle, start))?;
    starts.retain(|start| !puzzle.is_unsolvable(start));
    if starts.is_empty() {
        return Err(SearchError::Unsolvable {
            stats: Stats::default(),
        });
    }
    Ok(())
}

/// Screens the starts, and sets up a search from those that are left.
pub(crate) fn begin<P: Puzzle, A: Engine<P>>(
    algorithm: A,
    puzzle: &P,
    starts: &mut Vec<P::State>,
    budget: &mut Budget,
) -> Result<A::Run, Stop> {
    algorithm.validate(puzzle)?;
    screen(puzzle, starts)?;
    budget.counts.iterations = 1;
    algorithm.begin(Task { puzzle, starts }, budget)
}
