//! A second opinion on "no solution", for a puzzle that is only said to be undirected.
//!
//! A one-way move *into* the states around the goals cannot be seen from there, so the backward side may
//! run out although there is a solution. Only a search from the starts can meet that move.

use std::ops::Range;

use crate::budget::{Budget, Stop};
use crate::collections::Id;
use crate::engine::driver::Run;
use crate::engine::moves::Side;
use crate::engine::route::Route;
use crate::engine::seen::Seen;
use crate::error::Limit;
use crate::puzzle::{Cost, Reversible};
use crate::solution::Guarantee;

/// The search from the starts gives up after so many states, which take a few milliseconds. The starts may
/// lie in an endless space, and a goal that is walled in should still get its answer.
const MAX_STATES: Id = 1 << 16;

/// A search from both ends, which runs a BFS from the starts before it says that there is no solution.
pub(crate) struct Doubting<R, S> {
    pub run: R,
    /// The states of that BFS, and what is left to expand of them.
    forward: Option<(Seen<S>, Range<Id>)>,
}

impl<R, S> Doubting<R, S> {
    pub(crate) fn new(run: R) -> Self {
        Self { run, forward: None }
    }
}

impl<P: Reversible, R: Run<P>> Run<P> for Doubting<R, P::State> {
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(Route<P::Move>, Guarantee), Stop> {
        let (seen, queue) = match &mut self.forward {
            Some(forward) => forward,
            none => match self.run.step(puzzle, starts, budget) {
                Err(Stop::Exhausted)
                    if puzzle.assumes_ways_back() && !budget.ceiling.has_dropped() =>
                {
                    let mut seen = Seen::new(puzzle);
                    for start in starts {
                        seen.add_root(puzzle, start, budget)?;
                    }
                    none.insert((seen, 0..0))
                }
                outcome => return outcome,
            },
        };
        // Each expansion tests the way back to the parent. A path to a goal has a move with none, so it is
        // enough to expand the goal too.
        while queue.start < seen.len() && seen.len() < MAX_STATES {
            queue.end = seen.len();
            match seen.expand(puzzle, Side::Forward, queue, budget, |new, _| new.is_some()) {
                Err(Stop::Limit(Limit::Expanded | Limit::Memory)) => break,
                outcome => _ = outcome?,
            }
        }
        Err(Stop::Exhausted)
    }

    fn lower_bound(&self) -> Cost {
        self.run.lower_bound()
    }

    fn nearest(&self, puzzle: &P, starts: &[P::State]) -> Option<Route<P::Move>> {
        self.run.nearest(puzzle, starts)
    }

    fn best(&self, puzzle: &P, starts: &[P::State]) -> Option<(Route<P::Move>, Guarantee)> {
        self.run.best(puzzle, starts)
    }
}
