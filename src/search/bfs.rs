//! Breadth-first search: expand the states one layer at a time, until one of their children is a goal.
//!
//! States are numbered as they come, so a layer is a range of numbers, and the next layer is all the
//! states after it.

use std::{hash::Hash, ops::Range};

use super::Search;
use crate::budget::{Budget, Stop};
use crate::collections::Id;
use crate::engine::driver::{Begin, Run};
use crate::engine::moves::Forward;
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
    /// A start that is a goal.
    solved: Option<Id>,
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
        let solved = seen.add_starts(puzzle, starts, budget)?;
        Ok(Self {
            solved,
            seen,
            layer: 0..0,
            depth: 0,
        })
    }

    /// The first goal among the starts, or else among the states that they lead to.
    pub(crate) fn find_goal<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        budget: &mut Budget,
    ) -> Result<Id, Stop> {
        if let Some(start) = self.solved {
            return Ok(start);
        }
        self.find_new(puzzle, budget, |state| puzzle.is_goal(state))
    }

    /// The main loop: expands layer after layer, until a new state `is_wanted`. It can be called again for the
    /// states that come after.
    #[inline]
    pub(crate) fn find_new<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        budget: &mut Budget,
        is_wanted: impl Fn(&S) -> bool,
    ) -> Result<Id, Stop> {
        loop {
            if self.layer.is_empty() {
                self.layer = self.layer.end..self.seen.len();
                if self.layer.is_empty() {
                    return Err(Stop::Exhausted);
                }
                self.depth = budget.next_depth(self.depth)?;
            }
            // A child that was seen before is shown as `None`. Limits and pauses come from this call.
            let test = |new: Option<&S>, _| new.is_some_and(&is_wanted);
            let found = self
                .seen
                .expand(puzzle, Forward, &mut self.layer, budget, test)?;
            if let Some([_parent, child]) = found {
                return Ok(child);
            }
        }
    }
}

impl<P: Puzzle> Begin<P> for Bfs {
    type Run = BreadthFirst<P::State>;

    fn begin(
        self,
        puzzle: &P,
        starts: &[P::State],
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
    ) -> Result<(Route<P::Move>, Guarantee), Stop> {
        let goal = self.find_goal(puzzle, budget)?;
        let route = Route::through(puzzle, starts, &self.seen.path_to(goal), Metric::Moves)?;
        Ok((route, Guarantee::FewestMoves))
    }

    fn lower_bound(&self) -> Cost {
        self.depth
    }
}
