//! Breadth-first search from the starts and from the goals at once.
//!
//! The side with the smaller frontier expands one *whole* layer at a time. While the sides have not
//! met, every solution is longer than their depths together, so a meeting in the next layer is a
//! shortest one. Both sides share a store, so one look-up finds duplicates and meetings alike.

use std::cell::Cell;
use std::ops::Range;
use std::task::{Poll, ready};

use super::bfs::{KeepNew, deepen, first_goal};
use crate::budget::Budget;
use crate::collections::{Id, NO_ID, Recall};
use crate::engine::edges::{Backward, ByMoves, Forward, stored_form};
use crate::engine::explorer::Explorer;
use crate::engine::route::Route;
use crate::engine::tree::path_to_root;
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
    /// The label of a state is the one from which its side reached it.
    seen: Explorer<P, Id>,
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

    fn begin(
        self,
        Task { puzzle, starts }: Task<P>,
        budget: &mut Budget,
    ) -> Result<Self::Run, Stop> {
        let mut seen = Explorer::new(puzzle, Recall::Number);
        for start in starts {
            seen.add_root(
                puzzle,
                stored_form(puzzle, start).into_owned(),
                NO_ID,
                budget,
            )?;
        }
        let forward = 0..seen.store.len();
        let solved = first_goal(puzzle, &seen.store, 0);
        for goal in puzzle.goals().into_iter().take_while(|_| solved.is_none()) {
            seen.add_root(
                puzzle,
                puzzle.canonical(&goal).unwrap_or(goal),
                NO_ID,
                budget,
            )?;
        }
        Ok(BidirectionalBfsRun {
            frontiers: [forward.clone(), forward.end..seen.store.len()],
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
        loop {
            if let Some(ends) = self.meeting {
                let [before, after] = ends.map(|id| path_to_root(&self.seen.store, id, |&id| id));
                let route =
                    Route::through(task, before.into_iter().rev().chain(after), Metric::Moves)?;
                return Poll::Ready(Ok((route, Guarantee::FewestMoves)));
            }
            if self.layer.is_empty() {
                self.begin_layer(budget)?;
            }
            ready!(self.expand_layer(task.puzzle, budget))?;
        }
    }

    fn lower_bound(&self) -> Cost {
        self.depth
    }
}

impl<P: Reversible> BidirectionalBfsRun<P> {
    fn begin_layer(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        let len = self.seen.store.len();
        self.frontiers[self.side].end = len;
        self.side = usize::from(self.frontiers[FORWARD].len() > self.frontiers[BACKWARD].len());
        self.layer = std::mem::replace(&mut self.frontiers[self.side], len..len);
        deepen(&mut self.depth, !self.layer.is_empty(), budget)
    }

    /// Expands states until the layer is done or the sides meet.
    fn expand_layer(&mut self, puzzle: &P, budget: &mut Budget) -> Step<()> {
        // Only the other side's frontier can be met: its inner layers have been expanded, and would
        // have found this side then.
        let (Range { start, end }, meeting) =
            (self.frontiers[1 - self.side].clone(), &Cell::new(None));
        let mut keep_new = KeepNew(move |[parent, child]: [Id; 2]| {
            if child.wrapping_sub(start) < end - start {
                meeting.set(meeting.get().or(Some([parent, child])));
            }
        });
        let seen = &mut self.seen;
        while !self.layer.is_empty() && meeting.get().is_none() {
            ready!(seen.ready(puzzle, budget))?;
            let layer = &mut self.layer;
            if self.side == FORWARD {
                seen.expand_some(puzzle, Forward(ByMoves), layer, &mut keep_new, budget)?;
            } else {
                seen.expand_some(puzzle, Backward(ByMoves), layer, &mut keep_new, budget)?;
            }
        }
        seen.flush(puzzle, &mut keep_new, budget)?;
        self.meeting = meeting
            .get()
            .map(|ends| [ends[self.side], ends[1 - self.side]]);
        Poll::Ready(Ok(()))
    }
}
