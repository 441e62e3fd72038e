//! What an algorithm is given, and how one of its steps can end.

use std::{sync::Arc, task::Poll};

use super::Learned;
use crate::budget::Budget;
use crate::{Heuristic, Limit, Puzzle, SearchError};

/// What is to be solved.
pub(crate) struct Task<'t, P: Puzzle> {
    pub puzzle: &'t P,
    pub starts: &'t [P::State],
    /// Pruning for depth-first walks. A search that stores its states meets each once without it.
    pub learned: Option<&'t Arc<Learned>>,
}

impl<'t, P: Puzzle> Task<'t, P> {
    /// A task with no learned pruning.
    pub(crate) fn new(puzzle: &'t P, starts: &'t [P::State]) -> Self {
        Self {
            puzzle,
            starts,
            learned: None,
        }
    }
}

impl<P: Puzzle> Clone for Task<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Puzzle> Copy for Task<'_, P> {}

/// Pending if the budget has paused the work.
pub(crate) type Step<T> = Poll<Result<T, Stop>>;

/// Why a search ends without a solution.
pub(crate) enum Stop {
    Limit(Limit),
    /// No path is left to try.
    Exhausted,
    Error(Box<SearchError>),
}

impl From<Limit> for Stop {
    #[inline]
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

/// Takes steps until there is a result. With a budget that never pauses, that is one step.
#[inline]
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
