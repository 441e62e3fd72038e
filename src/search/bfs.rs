//! Breadth-first search: expand the states one layer at a time, until one of their children is a goal.
//!
//! States are numbered as they come, so a layer is a range of numbers, and the next layer is all the
//! states after it.

use std::{hash::Hash, ops::Range};

use super::Search;
use crate::budget::{Budget, Stop};
use crate::collections::Id;
use crate::engine::driver::{Begin, Found, Run};
use crate::engine::moves::{Direction, Forward};
use crate::engine::pruning::Pruning;
use crate::engine::route::Route;
use crate::engine::seen::Seen;
use crate::error::SearchError;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};
use crate::solution::{Guarantee, Solution};

impl<P: Puzzle> Search<'_, P> {
    /// Breadth-first search: of the solutions with the fewest moves, the first in move order. With a
    /// [canonical form](Puzzle::canonical) it is any one of them.
    ///
    /// ```
    /// let puzzle = fewest::from_unit_fn(|&n: &u32| [n + 1, n * 2], |&n| n == 100);
    /// assert_eq!(fewest::Search::new(&puzzle).bfs(&1)?.cost(), 8);
    /// # Ok::<(), fewest::SearchError>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn bfs(&self, start: &P::State) -> Result<Solution<P::Move>, SearchError> {
        self.run_from(Bfs, start)
    }
}

/// The algorithm of [`Search::bfs`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Bfs;

/// BFS under way.
#[derive(Clone)]
pub(crate) struct BreadthFirst<S> {
    pub seen: Seen<S>,
    /// What is left to expand of the current layer.
    layer: Range<Id>,
    /// The number of moves to the children of that layer.
    depth: Cost,
    /// The states before this one are known to be no goals.
    tested: Id,
}

impl<S: Clone + Eq + Hash> BreadthFirst<S> {
    /// A search whose first layer will be the `starts`.
    pub(crate) fn new<'s>(
        puzzle: &impl Puzzle<State = S>,
        starts: impl IntoIterator<Item = &'s S>,
        budget: &mut Budget,
    ) -> Result<Self, Stop>
    where
        S: 's,
    {
        let mut seen = Seen::new(puzzle);
        for start in starts {
            seen.add_root(puzzle, start, budget)?;
        }
        Ok(Self {
            seen,
            layer: 0..0,
            depth: 0,
            tested: 0,
        })
    }

    /// The main loop: expands states until a goal has been seen.
    pub(crate) fn find_goal<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        direction: impl Direction<P>,
        budget: &mut Budget,
    ) -> Result<Id, Stop> {
        loop {
            if let Some(goal) = self.new_goal(puzzle) {
                return Ok(goal);
            }
            if let Err(stop) = self.expand(puzzle, direction, budget) {
                // A goal counts even if a limit came right after it was stored.
                return self.new_goal(puzzle).ok_or(stop);
            }
        }
    }

    /// Expands the next few states, which may begin a new layer.
    #[inline]
    pub(crate) fn expand<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        direction: impl Direction<P>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        if self.layer.is_empty() {
            self.layer = self.layer.end..self.seen.len();
            if self.layer.is_empty() {
                return Err(Stop::Exhausted);
            }
            self.depth = budget.deepen(self.depth)?;
        }
        self.seen.expand(puzzle, direction, &mut self.layer, budget)
    }

    /// The first goal among the states that have come since the last call.
    #[inline]
    fn new_goal(&mut self, puzzle: &impl Puzzle<State = S>) -> Option<Id> {
        let mut untested = self.tested..self.seen.len();
        self.tested = untested.end;
        untested.find(|&id| puzzle.is_goal(self.seen.state(id)))
    }
}

impl<P: Puzzle> Begin<P> for Bfs {
    type Run = BreadthFirst<P::State>;

    fn begin(
        self,
        puzzle: &P,
        starts: &[P::State],
        _: &Pruning,
        budget: &mut Budget,
    ) -> Result<Self::Run, Stop> {
        BreadthFirst::new(puzzle, starts, budget)
    }
}

impl<P: Puzzle> Run<P> for BreadthFirst<P::State> {
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Found<P::Move>, Stop> {
        let goal = self.find_goal(puzzle, Forward, budget)?;
        let route = Route::through(puzzle, starts, &self.seen.path_to(goal), Metric::Moves)?;
        Ok((route, Guarantee::FewestMoves))
    }

    fn lower_bound(&self) -> Cost {
        self.depth
    }
}
