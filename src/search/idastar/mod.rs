//! IDA*: depth-first walks under a rising bound on cost plus estimate.

mod bounds;
mod learned;
mod level;
mod parallel;
mod solutions;
mod stack;
mod team;
mod walk;

use std::ops::Deref;
use std::sync::Arc;
use std::task::{Poll, ready};

pub(crate) use bounds::{Bounds, Iteration};
pub(crate) use learned::{Learned, REDUNDANT};
pub(super) use level::{Branching, Pruned, Rules};
#[cfg(feature = "parallel")]
pub use parallel::ParallelIdaStar;
pub use solutions::OptimalSolutions;
pub(super) use stack::Find;
pub(super) use walk::{Ending, Walk};

use super::astar::MemoOf;
use crate::budget::Budget;
use crate::engine::route::Route;
use crate::engine::{Engine, Run, Step, Stop, Task, validate_heuristic};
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

/// Raises the bound until `iterate` finds a goal or nothing lies beyond.
pub(super) fn deepen<T>(
    bounds: &mut Bounds,
    budget: &mut Budget,
    mut iterate: impl FnMut(Iteration, &mut Budget) -> Step<Ending<T>>,
) -> Step<T> {
    loop {
        budget
            .ceiling
            .add(bounds.proved(), 0)
            .ok_or(Stop::Exhausted)?;
        let iteration = bounds.iteration(budget);
        match ready!(iterate(iteration, budget))? {
            Ending::Solved(find) => return Poll::Ready(Ok(find)),
            Ending::Beyond(beyond) => bounds.raise(beyond.ok_or(Stop::Exhausted)?, budget),
            Ending::GivenUp => bounds.retreat(iteration.bound),
        }
    }
}

pub(crate) struct IdaStarRun<P: Puzzle, H: Deref<Target: Heuristic<P>>> {
    heuristic: H,
    walk: Walk<P, MemoOf<P, H>>,
    bounds: Bounds,
    learned: Option<Arc<Learned>>,
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> IdaStarRun<P, H> {
    /// A search that goes on from what `bounds` has proved.
    pub(super) fn new(
        Task { puzzle, starts }: Task<P>,
        heuristic: H,
        mut bounds: Bounds,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        budget.counts.iterations = 0;
        let mut walk = Walk::new();
        let lowest = walk.stack.plant(puzzle, &*heuristic, starts, budget)?;
        bounds.restart(lowest.ok_or(Stop::Exhausted)?);
        Ok(Self {
            heuristic,
            walk,
            bounds,
            learned: None,
        })
    }

    fn search(
        &mut self,
        puzzle: &P,
        branching: &impl Branching<P>,
        budget: &mut Budget,
    ) -> Step<Find<P::Move>> {
        let rules = Rules::new(puzzle, &*self.heuristic, branching);
        deepen(&mut self.bounds, budget, |iteration, budget| {
            self.walk.iterate(rules, iteration, budget)
        })
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Run<P> for IdaStarRun<P, H> {
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)> {
        let learned = self.learned.clone();
        let find = ready!(self.search(task.puzzle, &Pruned(learned.as_deref()), budget))?;
        Poll::Ready(Ok((find.route(task)?, Guarantee::LeastCost)))
    }

    fn prune_by(&mut self, learned: &Arc<Learned>) {
        self.learned = Some(Arc::clone(learned));
    }

    fn lower_bound(&self) -> Cost {
        self.bounds.proved()
    }

    fn nearest(&self, task: Task<P>) -> Option<Route<P>> {
        self.walk.stack.nearest()?.route(task).ok()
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

    fn begin(self, task: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        IdaStarRun::new(task, self.0, Bounds::default(), budget)
    }
}
