//! [`Search`], the one way into every algorithm. Each algorithm has a file of its own.

pub mod algorithms;
pub(crate) mod anytime;
pub(crate) mod astar;
mod beam;
pub(crate) mod best_paths;
pub(crate) mod bfs;
pub(crate) mod bidirectional_astar;
pub(crate) mod bidirectional_bfs;
pub(crate) mod distances;
pub(crate) mod idastar;
pub(crate) mod layers;
pub(crate) mod optimal_solutions;
mod parallel_bfs;
pub(crate) mod parallel_idastar;
pub(crate) mod perimeter;
mod solve;
pub(crate) mod stepper;
mod undirected;
mod weighted;

use std::{fmt, ops::ControlFlow, sync::Arc, time::Duration};

use crate::budget::{Budget, Limits};
use crate::engine::driver::{Algorithm, Begin, Driver, Run};
use crate::engine::pruning::Pruning;
use crate::error::SearchError;
use crate::puzzle::{Cost, Puzzle};
use crate::solution::Solution;
use crate::stats::Progress;
use crate::threads::Threads;

/// A puzzle with limits, on which any solver can run, any number of times.
///
/// If in doubt, call [`solve`](Self::solve), or with no [`Heuristic`] [`bfs`](Self::bfs) or
/// [`dijkstra`](Self::dijkstra). The manual has a [table of all solvers](crate::manual::solvers).
/// [`run`](Self::run) takes several starts, and a [`stepper`](Self::stepper) can pause.
///
/// There are no limits until you set them, except that `solve` and [`perimeter`](Self::perimeter)
/// keep to 2 GiB. They apply to each call afresh. The same input gives the same solution on every
/// run, unless a limit cuts it short.
///
/// ```
/// # #[cfg(feature = "tiles")] {
/// use std::time::Duration;
///
/// use fewest::Search;
/// use fewest::tiles::{LinearConflict, SlidingPuzzle};
///
/// let puzzle = SlidingPuzzle::new(&"123804765".parse()?)?;
/// let start = puzzle.state(&"270683451".parse()?)?;
/// let search = Search::new(&puzzle).timeout(Duration::from_secs(60)).max_memory(100 << 20);
///
/// assert_eq!(search.bfs(&start)?.cost(), 22);
/// assert_eq!(search.idastar(&start, &LinearConflict)?.cost(), 22);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// [`Heuristic`]: crate::Heuristic
#[must_use = "a search does nothing until one of its solvers is called"]
pub struct Search<'a, P> {
    pub(crate) puzzle: &'a P,
    pub(crate) limits: Limits<'a>,
    pub(crate) pruning: Pruning,
}

impl<'a, P: Puzzle> Search<'a, P> {
    /// A search of `puzzle` with no limits.
    pub fn new(puzzle: &'a P) -> Self {
        Self::with_limits(puzzle, Limits::NONE)
    }

    pub(crate) fn with_limits(puzzle: &'a P, limits: Limits<'a>) -> Self {
        Self {
            puzzle,
            limits,
            pruning: Pruning::ByPuzzle,
        }
    }

    /// Gives up rather than [expand](crate::Stats::expanded) more than `nodes`.
    pub fn max_expanded(mut self, nodes: u64) -> Self {
        self.limits.expanded = nodes;
        self
    }

    /// Looks only for solutions that cost at most `cost`. The BFS solvers count moves instead.
    ///
    /// Building a table fails if a distance is past this limit. For a table to a radius, use
    /// [`DistanceTable::within`](crate::DistanceTable::within).
    pub fn max_cost(mut self, cost: Cost) -> Self {
        self.limits.cost = Some(cost);
        self
    }

    /// Gives up after `time` spent working. The time between the steps of a [`Stepper`](crate::Stepper), or between
    /// the items of an iterator, does not count. A solution that has been found is still written out, which lists the
    /// moves of each of its states.
    ///
    /// `wasm32-unknown-unknown` has no clock, so there the search stops at once
    /// with [`Limit::NoClock`](crate::Limit::NoClock).
    pub fn timeout(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Gives up rather than hold more than `bytes` in the search's own tables, with what its states
    /// [own on the heap](Puzzle::heap_bytes). A heuristic's tables do not count, nor does the solution.
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// Lets the parallel solvers and tables use `count` threads, the caller included, and at most eight for
    /// each core. Without the feature `parallel`, everything runs on the calling thread.
    ///
    /// The default, which 0 also gives, is the same for every parallel call of this crate: one thread for each
    /// core. Inside a `rayon` pool it is the size of that pool, and else `RAYON_NUM_THREADS` if that is set.
    pub fn threads(mut self, count: usize) -> Self {
        self.limits.threads = Threads::new(count);
        self
    }

    /// Calls `callback` before the first expansion and then about once a millisecond, and at least
    /// once in 2,048 expansions. It cancels the search by returning [`ControlFlow::Break`].
    pub fn on_progress(
        mut self,
        callback: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'a,
    ) -> Self {
        self.limits.progress = Some(Arc::new(callback));
        self
    }

    /// Any of the [`algorithms`], from the best of several `starts`. It gives the start that it used
    /// with the solution from there. Where move order settles ties, the earlier start wins.
    ///
    /// ```
    /// use fewest::{Search, algorithms::Bfs};
    ///
    /// let puzzle = fewest::from_unit_fn(|&n: &u32| [n + 1, n * 2], |&n| n == 100);
    /// let (start, solution) = Search::new(&puzzle).run(Bfs, [1, 12, 30])?;
    /// assert_eq!((start, solution.cost()), (12, 4));
    /// # Ok::<(), fewest::SearchError>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up. With no start
    /// there is no solution.
    pub fn run(
        &self,
        algorithm: impl Algorithm<P>,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<(P::State, Solution<P::Move>), SearchError> {
        let mut driver = self.driver(algorithm, starts.into_iter().collect());
        let (start, solution) = self.solve_by(&mut driver)?;
        Ok((driver.starts.swap_remove(start), solution))
    }

    pub(crate) fn run_from(
        &self,
        algorithm: impl Algorithm<P>,
        start: &P::State,
    ) -> Result<Solution<P::Move>, SearchError> {
        let mut driver = self.driver(algorithm, vec![start.clone()]);
        Ok(self.solve_by(&mut driver)?.1)
    }

    fn solve_by(
        &self,
        driver: &mut Driver<P, impl Algorithm<P>>,
    ) -> Result<(usize, Solution<P::Move>), SearchError> {
        let budget = &mut Budget::new(&self.limits);
        driver.search(self.puzzle, budget, |run, starts, budget| {
            run.solve(self.puzzle, starts, budget)
        })
    }

    fn driver<A: Begin<P>>(&self, algorithm: A, starts: Vec<P::State>) -> Driver<P, A> {
        Driver::new(algorithm, starts, self.pruning.clone())
    }

    /// A budget for an iterator. Its clock has not started.
    fn budget(&self) -> Budget<'a> {
        let mut budget = Budget::new(&self.limits);
        budget.watch.stop();
        budget
    }
}

impl<P> Clone for Search<'_, P> {
    fn clone(&self) -> Self {
        Self {
            puzzle: self.puzzle,
            limits: self.limits.clone(),
            pruning: self.pruning.clone(),
        }
    }
}

impl<P> fmt::Debug for Search<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}
