//! IDA* as its callers see it: the method, the algorithm, and the search that is under way.

use std::ops::Deref;
use std::task::{Poll, ready};

use super::children::Unpruned;
use super::walk::{least, take_start};
use super::{Bounds, Branching, Find, Pruned, Rules, Walk, deepen};
use crate::budget::Budget;
use crate::engine::route::Route;
use crate::engine::{Engine, Run, Step, Stop, Task, finish, validate_heuristic};
use crate::search::astar::MemoOf;
use crate::{Cost, Guarantee, Heuristic, Puzzle, Search, SearchError, Solution};

impl<P: Puzzle> Search<'_, P> {
    /// IDA\*: of the solutions of least cost that repeat no state, the first in move order,
    /// provided that `heuristic` never overestimates.
    ///
    /// It remembers only its path. So it is slow where many paths lead to one state, and *very* slow
    /// to prove a puzzle unsolvable, which means trying every path.
    ///
    /// ```
    /// use fewest::Search;
    /// use fewest::tiles::{LinearConflict, SlidingPuzzle};
    ///
    /// let puzzle = SlidingPuzzle::new(&"123804765".parse()?)?;
    /// let start = puzzle.state(&"270683451".parse()?)?;
    /// assert_eq!(Search::new(&puzzle).idastar(&start, &LinearConflict)?.cost(), 22);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn idastar<H: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &H,
    ) -> Result<Solution<P::Move>, SearchError> {
        self.run_from(IdaStar::new(heuristic), start)
    }
}

/// The algorithm of [`Search::idastar`]. `H` [points to](crate::algorithms) the heuristic.
#[derive(Clone, Copy, Debug)]
pub struct IdaStar<H>(H);

impl<H> IdaStar<H> {
    /// IDA\* with the heuristic that `heuristic` points to.
    pub fn new(heuristic: H) -> Self {
        Self(heuristic)
    }
}

pub(crate) struct IdaStarRun<P: Puzzle, H: Deref<Target: Heuristic<P>>> {
    pub(super) heuristic: H,
    pub(super) walk: Walk<P, MemoOf<P, H>>,
    pub(super) bounds: Bounds,
    /// The lowest estimate of the starts that are roots so far.
    first_bound: Option<Cost>,
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> IdaStarRun<P, H> {
    /// A search that goes on from what `bounds` has proved.
    pub(crate) fn new(heuristic: H, bounds: Bounds, budget: &mut Budget) -> Self {
        budget.counts.iterations = 0;
        Self {
            heuristic,
            walk: Walk::new(),
            bounds,
            first_bound: None,
        }
    }

    /// A whole search, which gives the states of its solution as they were made.
    pub(crate) fn find_path(
        task: Task<P>,
        heuristic: H,
        budget: &mut Budget,
    ) -> Result<Vec<P::State>, Stop> {
        let mut run = Self::new(heuristic, Bounds::default(), budget);
        run.walk.path = Some(Vec::new());
        finish(|| run.search(task, &Unpruned, budget))?;
        Ok(run.walk.path.unwrap_or_default())
    }

    /// Makes the starts the roots, unless they are already, and their lowest estimate the bound.
    pub(super) fn plant(&mut self, task: Task<P>, budget: &mut Budget) -> Step<()> {
        let puzzle = task.puzzle;
        let stack = &mut self.walk.stack;
        while let Some(start) = task.starts.get(stack.root_count) {
            let place = stack.root_count;
            ready!(take_start(place, budget))?;
            let memo = self.heuristic.memo(puzzle, start);
            let h = self.heuristic.estimate(puzzle, start, &memo);
            self.first_bound = least(self.first_bound, budget.ceiling.add_estimate(0, h));
            stack.set_root(puzzle, place, (start, memo, 0), &mut budget.memory)?;
            budget.hold(stack.root_count);
            if let Some(nearest) = &mut stack.nearest {
                nearest.offer(place, h, 0);
            }
            if stack.root_count == task.starts.len() {
                self.bounds
                    .restart(self.first_bound.ok_or(Stop::Exhausted)?);
            }
        }
        Poll::Ready(Ok(()))
    }

    pub(super) fn search(
        &mut self,
        task: Task<P>,
        branching: &impl Branching<P>,
        budget: &mut Budget,
    ) -> Step<Find<P::Move>> {
        ready!(self.plant(task, budget))?;
        let rules = Rules::new(task.puzzle, &*self.heuristic, branching);
        deepen(&mut self.bounds, budget, |iteration, budget| {
            self.walk.iterate(rules, iteration, budget)
        })
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Run<P> for IdaStarRun<P, H> {
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)> {
        let find = ready!(self.search(task, &Pruned::by(task), budget))?;
        Poll::Ready(Ok((find.route(task)?, Guarantee::LeastCost)))
    }

    fn lower_bound(&self) -> Cost {
        self.bounds.proved()
    }

    fn nearest(&self, task: Task<P>) -> Option<Route<P>> {
        self.walk.stack.way_to_nearest()?.route(task).ok()
    }

    fn track_nearest(&mut self) {
        self.walk.stack.track_nearest();
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Engine<P> for IdaStar<H> {
    type Run = IdaStarRun<P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.0)
    }

    fn begin(self, _: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        Ok(IdaStarRun::new(self.0, Bounds::default(), budget))
    }
}
