//! [`Search`], the one way into every algorithm. Each algorithm has a file of its own.

mod ancestors;
mod astar;
mod bfs;
mod bidirectional;
mod copies;
mod idastar;
mod level;
mod meter;
#[cfg(feature = "parallel")]
mod parallel;
mod queue;
mod slots;
mod solutions;
mod store;
mod tree;
mod walk;

use std::{fmt, ops::ControlFlow, sync::Arc, time::Duration};

pub(crate) use crate::budget::Limits;
pub(crate) use meter::Meter;
pub(crate) use queue::Queue;
pub(crate) use slots::hash;
pub use solutions::OptimalSolutions;
pub(crate) use store::{Entry, Id, NO_ID, Recall, Seen, Store};
use tree::Tree;
use walk::Walk;

use crate::{
    Cost, Guarantee, Heuristic, Limit, Progress, Puzzle, Reversible, SearchError, Solution, Stats,
    Weight,
};

/// What an algorithm comes to: the moves of a solution, `None` if it ran out of paths, or a limit.
type Outcome<P> = Result<Option<Vec<<P as Puzzle>::Move>>, Limit>;

/// A puzzle with limits, on which any solver can run, any number of times.
///
/// | Solver | Finds | Needs | Memory |
/// |---|---|---|---|
/// | [`bfs`](Self::bfs) | fewest moves | | every state seen |
/// | [`bidirectional_bfs`](Self::bidirectional_bfs) | fewest moves | [`Reversible`] | about the square root of that |
/// | [`dijkstra`](Self::dijkstra) | least cost | | every state seen |
/// | [`astar`](Self::astar) | least cost | a [`Heuristic`] | every state seen |
/// | [`idastar`](Self::idastar) | least cost | a [`Heuristic`] | one path |
/// | [`weighted_astar`](Self::weighted_astar) | within a factor | a [`Heuristic`] | far fewer states than A\* |
///
/// There are no limits until you set them, and they apply to each call afresh. The same input gives
/// the same solution on every run.
///
/// ```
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
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a search does nothing until one of its solvers is called"]
pub struct Search<'a, P> {
    pub(crate) puzzle: &'a P,
    pub(crate) limits: Limits<'a>,
}

impl<'a, P: Puzzle> Search<'a, P> {
    /// A search of `puzzle` with no limits.
    pub fn new(puzzle: &'a P) -> Self {
        let limits = Limits::NONE;
        Self { puzzle, limits }
    }

    /// Gives up rather than [expand](Stats::expanded) more than `nodes`.
    pub fn max_expanded(mut self, nodes: u64) -> Self {
        self.limits.expanded = nodes;
        self
    }

    /// Looks only for solutions that cost at most `cost`. The BFS solvers count moves instead.
    pub fn max_cost(mut self, cost: Cost) -> Self {
        self.limits.cost = Some(cost);
        self
    }

    /// Gives up after `time`.
    pub fn timeout(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Gives up rather than hold more than `bytes` in the search's own tables. A state's memory on
    /// the heap counts if [`Puzzle::heap_bytes`] reports it; a heuristic's tables do not.
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.limits.memory = bytes;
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

    /// Breadth-first search: of the solutions with the fewest moves, the first in move order.
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn bfs(&self, start: &P::State) -> Result<Solution<P::Move>, SearchError> {
        let mut meter = self.begin(start)?;
        let outcome = bfs::bfs(self.puzzle, start, &mut meter);
        self.conclude(start, outcome, Guarantee::FewestMoves, &meter)
    }

    /// Breadth-first search from both ends: a solution with the fewest moves.
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn bidirectional_bfs(&self, start: &P::State) -> Result<Solution<P::Move>, SearchError>
    where
        P: Reversible,
    {
        let mut meter = self.begin(start)?;
        let outcome = bidirectional::bidirectional_bfs(self.puzzle, start, &mut meter);
        self.conclude(start, outcome, Guarantee::FewestMoves, &meter)
    }

    /// Dijkstra's algorithm, which is A\* with no heuristic: a solution of least cost.
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn dijkstra(&self, start: &P::State) -> Result<Solution<P::Move>, SearchError> {
        self.astar(start, &|_: &P::State| 0)
    }

    /// A\*: a solution of least cost, provided that `heuristic` never overestimates.
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn astar<H: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &H,
    ) -> Result<Solution<P::Move>, SearchError> {
        self.weighted_astar(start, heuristic, Weight::ONE)
    }

    /// Weighted A\*: a solution that costs at most `weight` times the least, provided that
    /// `heuristic` never overestimates. It usually takes far less work than A\*.
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn weighted_astar<H: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &H,
        weight: Weight,
    ) -> Result<Solution<P::Move>, SearchError> {
        let mut meter = self.begin_with(start, heuristic)?;
        let outcome = astar::astar(self.puzzle, start, heuristic, weight, &mut meter);
        let guarantee = match weight {
            Weight::ONE => Guarantee::LeastCost,
            _ => Guarantee::WithinFactor(weight),
        };
        self.conclude(start, outcome, guarantee, &meter)
    }

    /// IDA\*: of the solutions of least cost that repeat no state, the first in move order,
    /// provided that `heuristic` never overestimates.
    ///
    /// It remembers only its path. So it is slow where many paths lead to one state or costs take
    /// many values, and *very* slow to prove a puzzle unsolvable, which means trying every path.
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn idastar<H: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &H,
    ) -> Result<Solution<P::Move>, SearchError> {
        let mut meter = self.begin_with(start, heuristic)?;
        let mut walk = Walk::new(self.puzzle, heuristic);
        let outcome = idastar::idastar(&mut walk, start, &mut meter, idastar::iterate);
        self.conclude(start, outcome, Guarantee::LeastCost, &meter)
    }

    /// [`idastar`](Self::idastar) on several threads, with the same solution. Its statistics vary
    /// from run to run.
    ///
    /// It uses the current `rayon` pool, which by default has a thread for each core. Short
    /// searches stay on the calling thread.
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    #[cfg(feature = "parallel")]
    pub fn parallel_idastar<H: Heuristic<P> + Sync + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &H,
    ) -> Result<Solution<P::Move>, SearchError>
    where
        P: Sync,
        P::State: Sync,
        P::Move: Send + Sync,
    {
        let mut meter = self.begin_with(start, heuristic)?;
        let mut walk = Walk::new(self.puzzle, heuristic);
        let outcome = idastar::idastar(&mut walk, start, &mut meter, |walk, iteration, meter| {
            parallel::iterate_in_parallel(walk, start, iteration, meter)
        });
        self.conclude(start, outcome, Guarantee::LeastCost, &meter)
    }

    /// Every solution of least cost, lazily and in move order, provided that `heuristic` never
    /// overestimates. Solutions that visit a state twice are left out, so cycles that cost nothing
    /// do not make the list endless.
    ///
    /// It runs on IDA\*. The limits and statistics cover the whole listing, from the first call of
    /// `next`. An error, which is the only item if there is no solution, ends the list.
    ///
    /// ```
    /// use fewest::Search;
    /// use fewest::tiles::{Manhattan, Notation, SlidingPuzzle};
    ///
    /// let puzzle = SlidingPuzzle::new(&"1 2/3 0".parse()?)?;
    /// let start = puzzle.state(&"0 3/2 1".parse()?)?;
    ///
    /// let mut all = Vec::new();
    /// for solution in Search::new(&puzzle).optimal_solutions(&start, &Manhattan) {
    ///     all.push(Notation::Blank.format(solution?.moves()));
    /// }
    /// assert_eq!(all, ["DRULDR", "RDLURD"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn optimal_solutions<H: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &'a H,
    ) -> OptimalSolutions<'a, P, H> {
        OptimalSolutions::new(self.clone(), start.clone(), heuristic)
    }

    pub(crate) fn validate(&self, start: &P::State) -> Result<(), SearchError> {
        let invalid = |reason| SearchError::InvalidStart { reason };
        self.puzzle.validate(start).map_err(invalid)
    }

    /// Refuses a start that needs no search, or starts the meter.
    fn begin(&self, start: &P::State) -> Result<Meter<'a>, SearchError> {
        self.validate(start)?;
        if self.puzzle.is_unsolvable(start) {
            let stats = Stats::default();
            return Err(SearchError::Unsolvable { stats });
        }
        let mut meter = Meter::new(self.limits.clone());
        meter.stats.iterations = 1;
        Ok(meter)
    }

    fn begin_with<H: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &H,
    ) -> Result<Meter<'a>, SearchError> {
        let wrong = |reason| SearchError::WrongHeuristic { reason };
        heuristic.validate(self.puzzle).map_err(wrong)?;
        self.begin(start)
    }

    fn conclude(
        &self,
        start: &P::State,
        outcome: Outcome<P>,
        guarantee: Guarantee,
        meter: &Meter,
    ) -> Result<Solution<P::Move>, SearchError> {
        match outcome {
            Ok(Some(moves)) => Solution::new(self.puzzle, start, moves, guarantee, meter.stats),
            Ok(None) => Err(meter.exhausted()),
            Err(limit) => Err(meter.stopped(limit)),
        }
    }
}

impl<P> Clone for Search<'_, P> {
    fn clone(&self) -> Self {
        Self {
            puzzle: self.puzzle,
            limits: self.limits.clone(),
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
