//! Breadth-first search from the starts and from the goals at once.
//!
//! The side with the smaller frontier expands one *whole* layer at a time. While the sides have not
//! met, every solution is longer than their depths together, so a meeting in the next layer is a
//! shortest one. Both sides share a store, so one look-up finds duplicates and meetings alike.

use std::{hash::Hash, ops::Range};

use super::Search;
use super::undirected::Doubting;
use crate::budget::{Budget, Stop};
use crate::collections::Id;
use crate::engine::driver::{Begin, Run};
use crate::engine::moves::Side;
use crate::engine::route::Route;
use crate::engine::seen::Seen;
use crate::error::SearchError;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle, Reversible};
use crate::solution::{Guarantee, Solution};

impl<P: Puzzle> Search<'_, P> {
    /// Breadth-first search from both ends: a solution with the fewest moves.
    ///
    /// ```
    /// let puzzle = fewest::from_unit_fn(|&n: &i32| [n + 7, n - 7, n + 3, n - 3], |&n| n == 100);
    /// let puzzle = puzzle.undirected([100]);
    /// assert_eq!(fewest::Search::new(&puzzle).bidirectional_bfs(&0)?.cost(), 16);
    /// # Ok::<(), fewest::SearchError>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn bidirectional_bfs(&self, start: &P::State) -> Result<Solution<P::Move>, SearchError>
    where
        P: Reversible,
    {
        self.run_from(BidirectionalBfs, start)
    }
}

/// The algorithm of [`Search::bidirectional_bfs`].
#[derive(Clone, Copy, Debug, Default)]
pub struct BidirectionalBfs;

/// Bidirectional BFS under way.
pub(crate) struct BothEnds<S> {
    seen: Seen<S>,
    /// The last layer of each side, forward and backward. One that is being made gets its end when it is whole.
    frontiers: [Range<Id>; 2],
    /// The side that is making a new layer, and what is left to expand of the one before.
    side: Side,
    layer: Range<Id>,
    /// The depths of both sides together, with the new layer.
    depth: Cost,
    /// A start that is a goal.
    solved: Option<Id>,
}

impl<S: Clone + Eq + Hash> BothEnds<S> {
    /// A search whose frontiers are the `starts` and the goals.
    pub(crate) fn new<'s>(
        puzzle: &impl Reversible<State = S>,
        starts: impl IntoIterator<Item = &'s S>,
        budget: &mut Budget,
    ) -> Result<Self, Stop>
    where
        S: 's,
    {
        let mut seen = Seen::for_both_ends(puzzle);
        let solved = seen.add_starts(puzzle, starts, budget)?;
        let first_goal = seen.len();
        if solved.is_none() {
            for goal in puzzle.goals() {
                seen.add_root(puzzle, &goal, budget)?;
            }
        }
        Ok(Self {
            frontiers: [0..first_goal, first_goal..seen.len()],
            seen,
            // The goals are the layer that was made last.
            side: Side::Backward,
            layer: 0..0,
            depth: 0,
            solved,
        })
    }

    /// The main loop: expands layers until the sides meet, and gives the states from a start to a goal.
    pub(crate) fn find_path(
        &mut self,
        puzzle: &impl Reversible<State = S>,
        budget: &mut Budget,
    ) -> Result<Vec<&S>, Stop> {
        if let Some(start) = self.solved {
            return Ok(self.seen.path_to(start));
        }
        loop {
            if self.layer.is_empty() {
                self.begin_layer(budget)?;
            }
            // Only the other side's frontier can be met. A move to one of its inner layers would have made the
            // sides meet earlier, when that layer was expanded.
            let Range { start, end } = self.frontiers[self.side.other() as usize];
            // The same as `contains(&id)`, with one branch that is easy to predict in place of two.
            let is_theirs = |_: Option<&S>, id: Id| id.wrapping_sub(start) < end - start;
            // Limits and pauses come from this call.
            let meeting =
                self.seen
                    .expand(puzzle, self.side, &mut self.layer, budget, is_theirs)?;
            if let Some([ours, theirs]) = meeting {
                return Ok(match self.side {
                    Side::Forward => self.join(ours, theirs),
                    Side::Backward => self.join(theirs, ours),
                });
            }
        }
    }

    /// Ends the layer that has been made, and gives the turn to the side with the smaller frontier.
    fn begin_layer(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        let next = self.seen.len();
        self.frontiers[self.side as usize].end = next;
        let [forward, backward] = self.frontiers.each_ref().map(Range::len);
        self.side = if forward <= backward {
            Side::Forward
        } else {
            Side::Backward
        };
        self.layer = std::mem::replace(&mut self.frontiers[self.side as usize], next..next);
        if self.layer.is_empty() {
            return Err(Stop::Exhausted);
        }
        self.depth = budget.next_depth(self.depth)?;
        Ok(())
    }

    /// The path through two neighbours, one of each side.
    fn join(&self, forward: Id, backward: Id) -> Vec<&S> {
        let mut path = self.seen.path_to(forward);
        path.extend(self.seen.path_to(backward).into_iter().rev());
        path
    }
}

impl<P: Reversible> Begin<P> for BidirectionalBfs {
    type Run = Doubting<BothEnds<P::State>, P::State>;

    fn begin(
        self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Self::Run, Stop> {
        BothEnds::new(puzzle, starts, budget).map(Doubting::new)
    }
}

impl<P: Reversible> Run<P> for BothEnds<P::State> {
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(Route<P::Move>, Guarantee), Stop> {
        let path = self.find_path(puzzle, budget)?;
        let route = Route::through(puzzle, starts, &path, Metric::Moves)?;
        Ok((route, Guarantee::FewestMoves))
    }

    fn lower_bound(&self) -> Cost {
        self.depth
    }
}
