//! Breadth-first search from the starts and from the goals at once.
//!
//! The side with the smaller frontier expands one *whole* layer at a time. While the sides have not
//! met, every solution is longer than their depths together, so a meeting in the next layer is a
//! shortest one. Both sides share a store, so one look-up finds duplicates and meetings alike.

use std::task::{Poll, ready};
use std::{cell::Cell, ops::Range};

use super::bfs::{Parents, deepen};
use crate::budget::Budget;
use crate::collections::{Id, NO_ID, Recall, Seen};
use crate::engine::edges::EitherWay;
use crate::engine::measure::ByMoves;
use crate::engine::route::Route;
use crate::engine::{Engine, Run, Step, Stop, Task};
use crate::{Cost, Guarantee, Metric, Puzzle, Reversible, Search, SearchError, Solution};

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

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

pub(crate) struct BidirectionalBfsRun<P: Puzzle> {
    seen: Parents<P::State>,
    /// The last layer of each side.
    frontiers: [Range<Id>; 2],
    /// The side that is making a new layer, and the states that it has yet to expand.
    side: usize,
    layer: Range<Id>,
    depth: Cost,
    /// A state of each side, with a move from the one to the other. If a start is a goal, that is
    /// the first, and there is no second.
    meeting: Option<[Id; 2]>,
}

impl<P: Reversible> Engine<P> for BidirectionalBfs {
    type Run = BidirectionalBfsRun<P>;

    fn begin(self, task: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        let puzzle = task.puzzle;
        let mut seen = Parents::new(puzzle, Recall::Number);
        let solved = seen.add_starts(task, budget)?;
        let forward = 0..seen.store().len();
        for goal in puzzle.goals().into_iter().take_while(|_| solved.is_none()) {
            seen.add_root(puzzle, puzzle.canonical(&goal).unwrap_or(goal), budget)?;
        }
        Ok(BidirectionalBfsRun {
            frontiers: [forward.clone(), forward.end..seen.store().len()],
            seen,
            side: BACKWARD,
            layer: 0..0,
            depth: 0,
            meeting: solved.map(|id| [id, NO_ID]),
        })
    }
}

impl<P: Reversible> Run<P> for BidirectionalBfsRun<P> {
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)> {
        let path = ready!(self.find_path(task.puzzle, budget))?;
        Poll::Ready(Ok((
            Route::through(task, &path, Metric::Moves)?,
            Guarantee::FewestMoves,
        )))
    }

    fn lower_bound(&self) -> Cost {
        self.depth
    }
}

impl<P: Reversible> BidirectionalBfsRun<P> {
    /// Expands layers until the sides meet, and gives the stored states from a start to a goal.
    pub(crate) fn find_path(&mut self, puzzle: &P, budget: &mut Budget) -> Step<Vec<&P::State>> {
        loop {
            if let Some([before, after]) = self.meeting {
                let mut path = self.seen.path_to(before);
                path.extend(self.seen.path_to(after).into_iter().rev());
                return Poll::Ready(Ok(path));
            }
            if self.layer.is_empty() {
                self.begin_layer(budget)?;
            }
            ready!(self.expand_layer(puzzle, budget))?;
        }
    }

    fn begin_layer(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        let len = self.seen.store().len();
        self.frontiers[self.side].end = len;
        self.side = usize::from(self.frontiers[FORWARD].len() > self.frontiers[BACKWARD].len());
        self.layer = std::mem::replace(&mut self.frontiers[self.side], len..len);
        deepen(&mut self.depth, !self.layer.is_empty(), budget)
    }

    /// Expands states until the layer is done or the sides meet.
    fn expand_layer(&mut self, puzzle: &P, budget: &mut Budget) -> Step<()> {
        // Only the other side's frontier can be met: its inner layers have been expanded, and would
        // have found this side then.
        let Range { start, end } = self.frontiers[1 - self.side];
        let edges = EitherWay(self.side == FORWARD, ByMoves);
        while !self.layer.is_empty() && self.meeting.is_none() {
            let met = &Cell::new(None);
            let visit = move |parent, child: Seen| {
                if child.id.wrapping_sub(start) < end - start {
                    met.set(met.get().or(Some([parent, child.id])));
                }
            };
            ready!(
                self.seen
                    .expand_front(puzzle, edges, &mut self.layer, budget, visit)
            )?;
            self.meeting = met.get().map(|ends| [ends[self.side], ends[1 - self.side]]);
        }
        Poll::Ready(Ok(()))
    }
}
