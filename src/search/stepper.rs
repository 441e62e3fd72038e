//! [`Stepper`]: a search that runs a little at a time.

use std::ops::{ControlFlow, Deref};
use std::{fmt, sync::Arc, task::Poll, time::Duration};

use super::Search;
use crate::budget::{Budget, Callback, Limits, Stop};
use crate::engine::driver::{Algorithm, Driver, Run};
use crate::engine::pruning::Pruning;
use crate::error::{Limit, SearchError};
use crate::puzzle::{Cost, Puzzle};
use crate::solution::{Guarantee, Solution};
use crate::stats::{Progress, Stats};

impl<'a, P: Puzzle> Search<'a, P> {
    /// A [`Stepper`] with all the options of this search: its limits, its progress callback and its
    /// learned pruning. It borrows the puzzle; for one that owns it, call [`Stepper::new`].
    ///
    /// ```
    /// use std::task::Poll;
    ///
    /// use fewest::{Search, algorithms::Bfs};
    ///
    /// let puzzle = fewest::from_unit_fn(|&n: &u32| [n + 1, n * 2], |&n| n == 100);
    /// let mut stepper = Search::new(&puzzle).max_cost(10).stepper(Bfs, [1]);
    ///
    /// assert!(stepper.step(10).is_pending());
    /// assert!(matches!(stepper.step(100), Poll::Ready(Ok(found)) if found.cost() == 8));
    /// ```
    pub fn stepper<A: Algorithm<P>, I: IntoIterator<Item = P::State>>(
        &self,
        algorithm: A,
        starts: I,
    ) -> Stepper<impl Deref<Target = P> + use<'a, P, A, I>, A> {
        let lent = Lent {
            puzzle: self.puzzle,
            callback: self.limits.progress.clone(),
        };
        let limits = Limits {
            progress: None,
            expanded: self.limits.expanded,
            cost: self.limits.cost,
            time: self.limits.time,
            memory: self.limits.memory,
            threads: self.limits.threads,
        };
        Stepper {
            puzzle: lent,
            lent_callback: |lent| lent.callback.clone(),
            driver: self.driver(algorithm, starts.into_iter().collect()),
            budget: Budget::new(&Limits::NONE),
            limits,
            answer: None,
        }
    }
}

/// A pointer to a puzzle that also holds a callback, since a [`Stepper`] has no lifetime of its own.
struct Lent<'a, P> {
    puzzle: &'a P,
    callback: Option<Arc<Callback<'a>>>,
}

impl<P> Deref for Lent<'_, P> {
    type Target = P;

    fn deref(&self) -> &P {
        self.puzzle
    }
}

/// A search that runs a given number of expansions at a time, with no clock and no thread: between
/// the frames of a game, or in a browser. Dropping it cancels it.
///
/// The solution is the same whatever the sizes of the steps, except that
/// [`Solve`](crate::algorithms::Solve) may break ties otherwise once memory is full. The statistics
/// can differ a little, and so can the point at which a node or memory limit stops the search.
///
/// `R` is any pointer to the puzzle, and `A` one of the [`algorithms`](crate::algorithms). With a
/// `Box`, an `Rc` or an `Arc`, a stepper has no lifetime and can be kept in a struct. It is `Send` if
/// the pointers, the states, the moves and the heuristic's memo are.
///
/// ```
/// # #[cfg(feature = "tiles")] {
/// use std::{sync::Arc, task::Poll};
///
/// use fewest::tiles::{Manhattan, SlidingPuzzle};
/// use fewest::{Stepper, algorithms::AStar};
///
/// struct Game {
///     hint: Stepper<Arc<SlidingPuzzle>, AStar<&'static Manhattan>>,
/// }
///
/// let puzzle = Arc::new(SlidingPuzzle::new(&"123804765".parse()?)?);
/// let start = puzzle.state(&"270683451".parse()?)?;
/// let mut game = Game { hint: Stepper::new(puzzle, AStar::new(&Manhattan), [start]) };
///
/// let solution = loop {
///     match game.hint.step(100) {
///         Poll::Ready(result) => break result?,
///         Poll::Pending => assert!(game.hint.lower_bound() <= 22),
///     }
/// };
/// assert_eq!(solution.cost(), 22);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a stepper does nothing until it is told to step"]
pub struct Stepper<R: Deref<Target: Puzzle + Sized>, A: Algorithm<R::Target>> {
    puzzle: R,
    /// The progress callback, unless the limits have one.
    lent_callback: for<'r> fn(&'r R) -> Option<Arc<Callback<'r>>>,
    limits: Limits<'static>,
    driver: Driver<R::Target, A>,
    budget: Budget<'static>,
    answer: Option<Answer<R>>,
}

/// The place of the start that was used, and the solution from there.
type Answer<R> = Result<(usize, Solution<Move<R>>), SearchError>;
type State<R> = <<R as Deref>::Target as Puzzle>::State;
type Move<R> = <<R as Deref>::Target as Puzzle>::Move;

impl<R: Deref<Target: Puzzle + Sized>, A: Algorithm<R::Target>> Stepper<R, A> {
    /// A search from the best of `starts`, with no limits. Those can be set until the first step,
    /// after which setting one panics.
    pub fn new(puzzle: R, algorithm: A, starts: impl IntoIterator<Item = State<R>>) -> Self {
        Self {
            puzzle,
            lent_callback: |_| None,
            limits: Limits::NONE,
            driver: Driver::new(algorithm, starts.into_iter().collect(), Pruning::ByPuzzle),
            budget: Budget::new(&Limits::NONE),
            answer: None,
        }
    }

    /// As [`Search::max_expanded`], for all steps together.
    pub fn max_expanded(mut self, nodes: u64) -> Self {
        self.limits().expanded = nodes;
        self
    }

    /// As [`Search::max_cost`].
    pub fn max_cost(mut self, cost: Cost) -> Self {
        self.limits().cost = Some(cost);
        self
    }

    /// As [`Search::timeout`]. The time between steps does not count.
    pub fn timeout(mut self, time: Duration) -> Self {
        self.limits().time = Some(time);
        self
    }

    /// As [`Search::max_memory`].
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.limits().memory = Some(bytes);
        self
    }

    /// As [`Search::on_progress`].
    pub fn on_progress(
        mut self,
        callback: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.limits().progress = Some(Arc::new(callback));
        self
    }

    /// Searches on for at most so many `expansions`. Work that grows a table takes the place of
    /// expansions, so that steps take about equally long. The last one also lists the moves of each
    /// state of the solution.
    ///
    /// Once it is ready, it gives the same result at every call. After a step that panicked, that is
    /// [`Limit::Panicked`].
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn step(&mut self, expansions: u64) -> Poll<Result<Solution<Move<R>>, SearchError>> {
        if !self.driver.has_begun() {
            self.budget = Budget::new(&self.limits);
            self.budget.wants_nearest = true;
        }
        if self.answer.is_none() {
            let callback = self.limits.progress.clone();
            let mut budget = self
                .budget
                .telling(callback.or_else(|| (self.lent_callback)(&self.puzzle)));
            let puzzle = &*self.puzzle;
            let step = self
                .driver
                .search(puzzle, &mut budget, |run, starts, budget| {
                    budget.pause_after(expansions);
                    match run.solve(puzzle, starts, budget) {
                        Err(Stop::Paused) => Ok(None),
                        answer => answer.map(Some),
                    }
                });
            self.budget = budget.telling(None);
            self.answer = step.transpose();
        }
        match self.answer.clone() {
            Some(answer) => Poll::Ready(answer.map(|(_, solution)| solution)),
            None => Poll::Pending,
        }
    }

    /// A cost that no solution is below, provided that the heuristic never overestimates. It only
    /// rises, and is [`Cost::MAX`] once the puzzle is proved unsolvable. The breadth-first searches
    /// count moves instead. It falls to 0 if the heuristic is seen to overestimate.
    #[must_use]
    pub fn lower_bound(&self) -> Cost {
        let proved = self.driver.run.as_ref().map_or(0, Run::lower_bound);
        match &self.answer {
            Some(Ok((_, solution))) if solution.guarantee() == Guarantee::Unproved => 0,
            Some(Ok((_, solution))) => proved.max(solution.lower_bound()),
            Some(Err(SearchError::Unsolvable { .. })) => Cost::MAX,
            Some(Err(SearchError::Stopped {
                limit: Limit::Cost, ..
            })) => self
                .limits
                .cost
                .map_or(proved, |limit| limit.saturating_add(1)),
            _ => proved,
        }
    }

    /// The moves from [`start`](Self::start) to the most promising state so far: the best goal if one
    /// is known, and else the cheapest of the states with the lowest estimate. `None` before the first step, and
    /// before a solution if the algorithm has no heuristic.
    #[must_use]
    pub fn nearest(&self) -> Option<Vec<Move<R>>> {
        Some(self.most_promising()?.1)
    }

    /// The best solution so far. Only the weighted, the anytime and the bidirectional A\* have one
    /// before they are ready.
    #[must_use]
    pub fn best(&self) -> Option<Solution<Move<R>>> {
        if let Some(Ok((_, solution))) = &self.answer {
            return Some(solution.clone());
        }
        let (route, guarantee) = self
            .driver
            .run
            .as_ref()?
            .best(&self.puzzle, &self.driver.starts)?;
        route.into_solution(guarantee, self.stats()).ok()
    }

    /// The start that the solution, [`best`](Self::best) and [`nearest`](Self::nearest) are from.
    #[must_use]
    pub fn start(&self) -> Option<&State<R>> {
        self.driver.starts.get(self.most_promising()?.0)
    }

    /// The work so far.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.budget.stats()
    }

    /// The puzzle.
    #[must_use]
    pub fn puzzle(&self) -> &R::Target {
        &self.puzzle
    }

    fn limits(&mut self) -> &mut Limits<'static> {
        assert!(
            !self.driver.has_begun(),
            "a stepper's limits must be set before its first step"
        );
        &mut self.limits
    }

    fn most_promising(&self) -> Option<(usize, Vec<Move<R>>)> {
        if let Some(Ok((start, solution))) = &self.answer {
            return Some((*start, solution.moves().to_vec()));
        }
        let run = self.driver.run.as_ref()?;
        let best = run
            .best(&self.puzzle, &self.driver.starts)
            .map(|(route, _)| route);
        let route = best.or_else(|| run.nearest(&self.puzzle, &self.driver.starts))?;
        Some((route.start, route.moves))
    }
}

impl<R: Deref<Target: Puzzle + Sized>, A: Algorithm<R::Target>> fmt::Debug for Stepper<R, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stepper")
            .field("stats", &self.stats())
            .field("lower_bound", &self.lower_bound())
            .field("is_ready", &self.answer.is_some())
            .finish_non_exhaustive()
    }
}
