//! Every optimal solution: the last iteration of IDA*, walked to its end.

use std::{fmt, iter::FusedIterator};

use super::idastar::{Ending, Iteration, idastar, next_goal};
use super::level::Unpruned;
use super::{Meter, Outcome, Search, Walk};
use crate::{Guarantee, Heuristic, Puzzle, SearchError, Solution};

/// The iterator of [`Search::optimal_solutions`].
#[must_use = "the search runs only as solutions are taken"]
pub struct OptimalSolutions<'a, P: Puzzle, H: Heuristic<P> + ?Sized> {
    search: Search<'a, P>,
    start: P::State,
    walk: Walk<'a, P, H>,
    phase: Phase<'a>,
}

enum Phase<'a> {
    NotBegun,
    Listing(Meter<'a>),
    Done,
}

impl<'a, P: Puzzle, H: Heuristic<P> + ?Sized> OptimalSolutions<'a, P, H> {
    pub(super) fn new(search: Search<'a, P>, start: P::State, heuristic: &'a H) -> Self {
        Self {
            walk: Walk::new(search.puzzle, heuristic),
            search,
            start,
            phase: Phase::NotBegun,
        }
    }

    fn first(&mut self, meter: &mut Meter) -> Outcome<P> {
        let start = &self.start;
        let iterate = |walk: &mut Walk<P, H>, iteration: Iteration, meter: &mut Meter| {
            // A pruning automaton would drop solutions of equal cost.
            walk.begin(iteration, meter)?;
            next_goal(walk, &Unpruned, meter)
        };
        idastar(&mut self.walk, start, meter, iterate)
    }
}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> Iterator for OptimalSolutions<'_, P, H> {
    type Item = Result<Solution<P::Move>, SearchError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (outcome, meter) = match std::mem::replace(&mut self.phase, Phase::Done) {
            Phase::NotBegun => match self.search.begin_with(&self.start, self.walk.heuristic) {
                Ok(mut meter) => (self.first(&mut meter), meter),
                Err(error) => return Some(Err(error)),
            },
            Phase::Listing(mut meter) => match next_goal(&mut self.walk, &Unpruned, &mut meter) {
                Ok(Ending::Solved(moves)) => (Ok(Some(moves)), meter),
                Ok(Ending::Beyond(_)) => return None,
                Err(limit) => (Err(limit), meter),
            },
            Phase::Done => return None,
        };
        let result = (self.search).conclude(&self.start, outcome, Guarantee::LeastCost, &meter);
        if result.is_ok() {
            self.phase = Phase::Listing(meter);
        }
        Some(result)
    }
}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> FusedIterator for OptimalSolutions<'_, P, H> {}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> fmt::Debug for OptimalSolutions<'_, P, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OptimalSolutions").finish_non_exhaustive()
    }
}
