//! [`PermutationSolver`]: positions in, solutions out.

use std::sync::{Arc, Mutex, OnceLock};
use std::{fmt, ops::ControlFlow, time::Duration};

use super::count::Count;
use super::invariants::Invariants;
use super::mechanism::{Mechanism, QUICK_STEPS, Turn};
use super::meter::Meter;
use super::packed::{Menus, Packed};
use super::puzzle::{PermutationPuzzle, Position};
use super::vector::Blocks;
use crate::budget::{Budget, DEFAULT_MEMORY, Limits};
use crate::error::{Limit, SearchError};
use crate::puzzle::{Cost, Puzzle};
use crate::search::Search;
use crate::search::perimeter::{SharedPerimeter, Shells};
use crate::solution::{Guarantee, Solution};
use crate::stats::Progress;
use crate::threads::{Threads, lock};

/// The search and the group take turns. These are the steps of the first, about a millisecond's worth,
/// and the factor by which each is longer than the last, whose work it mostly repeats.
const FIRST_STEPS: u64 = 1 << 20;
const GROWTH: u64 = 4;
/// What a search spends on a child, in steps of the group, beside one for each byte.
const CHILD_STEPS: usize = 256;
/// However large the puzzle, the first turn finds a solution of a move or two.
const MIN_EXPANSIONS: u64 = 16;

/// Finds the fewest moves for positions of one [`PermutationPuzzle`]. [The module](super) has examples.
///
/// It is a [perimeter search](Search::perimeter) on all cores. A short scramble is answered at once.
/// For a longer one it learns which sequences of moves are redundant, and builds filters of the
/// positions near the solved one. It keeps both, so use one solver for many positions.
///
/// Which of several shortest solutions it gives may depend on its limits and on earlier positions.
#[must_use = "a solver does nothing until it is given positions"]
pub struct PermutationSolver {
    pub(super) puzzle: PermutationPuzzle,
    pub(super) limits: Limits<'static>,
    pub(super) memory: usize,
    pub(super) threads: Threads,
    menus: OnceLock<Menus>,
    shells: Mutex<Shells>,
    /// What the puzzle's group takes of the memory, if this solver worked it out; 0 if it did not fit.
    group_bytes: OnceLock<usize>,
}

impl PermutationSolver {
    /// A solver on all cores, with no limit but 2 GiB of memory.
    pub fn new(puzzle: &PermutationPuzzle) -> Self {
        Self {
            puzzle: puzzle.clone(),
            limits: Limits::NONE,
            memory: DEFAULT_MEMORY,
            threads: Threads::new(0),
            menus: OnceLock::new(),
            shells: Mutex::default(),
            group_bytes: OnceLock::new(),
        }
    }

    /// Gives up on a position rather than expand more than `nodes` for it.
    pub fn max_expanded(mut self, nodes: u64) -> Self {
        self.limits.expanded = nodes;
        self
    }

    /// Looks only for solutions of at most this many moves.
    pub fn max_cost(mut self, moves: Cost) -> Self {
        self.limits.cost = Some(moves);
        self
    }

    /// Gives up on a position after `time`.
    pub fn timeout(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// The most memory for the solver's filters, the puzzle's group and the search of one call together:
    /// 2 GiB by default. With less it is slower. Filters that it has built already are dropped.
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.memory = bytes;
        self.menus = OnceLock::new();
        self.shells = Mutex::default();
        self.group_bytes = OnceLock::new();
        self
    }

    /// Calls `callback` as [`Search::on_progress`] does, from any of the solver's threads.
    /// [`ControlFlow::Break`] cancels the position at hand.
    pub fn on_progress(
        mut self,
        callback: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.limits.progress = Some(Arc::new(callback));
        self
    }

    /// Uses `count` threads; 0, the default, means one for each core. Without the `parallel` feature
    /// there is one.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = Threads::new(count);
        self
    }

    /// A solution with the fewest moves.
    ///
    /// # Errors
    /// [`Unsolvable`](SearchError::Unsolvable) if [that is proved](super#what-is-proved-unsolvable),
    /// [`Stopped`](SearchError::Stopped) at a limit, and [`InvalidStart`](SearchError::InvalidStart)
    /// for a position of another puzzle.
    // Inline, so that only programs that call it compile the searches.
    #[inline]
    pub fn solve(&self, position: &Position) -> Result<Solution<Turn>, SearchError> {
        let mut call = Call::new(self);
        let moves = call.solve(position)?;
        Ok(call.solution(moves))
    }

    /// [`PermutationPuzzle::count`] under this solver's timeout, memory limit and progress callback.
    ///
    /// # Errors
    /// [`Stopped`](SearchError::Stopped) at one of those.
    pub fn count(&self) -> Result<Option<Count>, SearchError> {
        if !self.puzzle.0.is_countable() {
            return Ok(None);
        }
        let mut call = Call::new(self);
        match call.invariants(u64::MAX) {
            Ok(invariants) => Ok(Some(invariants.count())),
            Err(limit) => Err(call.budget.error(limit)),
        }
    }
}

impl fmt::Debug for PermutationSolver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PermutationSolver")
            .field("puzzle", &self.puzzle)
            .field("limits", &self.limits)
            .field("memory", &self.memory)
            .field("threads", &self.threads.count())
            .finish_non_exhaustive()
    }
}

/// One call of a solver: several searches and the work on the group, under one set of limits.
pub(super) struct Call<'s> {
    solver: &'s PermutationSolver,
    budget: Budget<'static>,
}

impl<'s> Call<'s> {
    pub(super) fn new(solver: &'s PermutationSolver) -> Self {
        let budget = Budget::new(&solver.limits);
        Self { solver, budget }
    }

    pub(super) fn mechanism(&self) -> &'s Mechanism {
        &self.solver.puzzle.0
    }

    /// Stops the clock.
    pub(super) fn pause(&mut self) {
        self.budget.watch.stop();
    }

    pub(super) fn resume(&mut self) {
        self.budget.watch.start();
    }

    /// Counts a little work that is no search.
    pub(super) fn upkeep(&mut self) -> Result<(), SearchError> {
        self.budget
            .upkeep()
            .map_err(|limit| self.budget.error(limit))
    }

    pub(super) fn solution(&self, moves: Vec<Turn>) -> Solution<Turn> {
        let cost = moves.len() as Cost;
        Solution::new(moves, cost, Guarantee::FewestMoves, self.budget.stats())
    }

    /// The fewest moves. The search may never end if the position is not in the group, and the group may
    /// take far longer than the search. So until the group is known, the two take ever longer turns.
    #[inline]
    pub(super) fn solve(&mut self, position: &Position) -> Result<Vec<Turn>, SearchError> {
        let valid = self.solver.puzzle.validate(position);
        valid.map_err(|reason| SearchError::InvalidStart { reason })?;
        let bytes = &position.bytes;
        let max_cost = self.solver.limits.cost;
        let expansion_steps = self.mechanism().shuffles.len().max(1) * (bytes.len() + CHILD_STEPS);
        let mut steps = FIRST_STEPS;
        while !position.is_scrambled && !self.is_group_settled() {
            let expansions = (steps / expansion_steps as u64).max(MIN_EXPANSIONS);
            match self.search(bytes, max_cost, expansions) {
                Err(SearchError::Stopped {
                    limit: Limit::Expanded,
                    ..
                }) if self.budget.expansions_left() > 0 => {}
                Err(
                    error @ SearchError::Stopped {
                        limit: Limit::Expanded | Limit::Cost | Limit::Memory,
                        ..
                    },
                ) => {
                    // That there is no solution at all is the better answer, if it comes quickly.
                    self.test(bytes, steps.max(QUICK_STEPS))?;
                    return Err(error);
                }
                answer => return answer,
            }
            self.work_on_group(steps)?;
            steps = steps.saturating_mul(GROWTH);
        }
        if !position.is_scrambled {
            self.test(bytes, 0)?;
        }
        self.search(bytes, max_cost, u64::MAX)
    }

    /// Whether the group is known, or is known not to fit.
    fn is_group_settled(&self) -> bool {
        self.mechanism().invariants.get().is_some() || self.solver.group_bytes.get().is_some()
    }

    /// Tries to settle the group in so many `steps`.
    fn work_on_group(&mut self, steps: u64) -> Result<(), SearchError> {
        match self.invariants(steps) {
            Ok(_) | Err(Limit::Expanded) => {}
            Err(Limit::Memory) => _ = self.solver.group_bytes.set(0),
            Err(limit) => return Err(self.budget.error(limit)),
        }
        Ok(())
    }

    /// Refuses a `position` that is not in the group, if that is known after so many `steps`.
    fn test(&mut self, position: &[u8], steps: u64) -> Result<(), SearchError> {
        self.work_on_group(steps)?;
        let Some(invariants) = self.mechanism().invariants.get() else {
            return Ok(());
        };
        let stocks = &self.mechanism().stocks;
        match invariants.allow(
            stocks,
            position,
            &mut Meter::new(&mut self.budget, u64::MAX),
        ) {
            Ok(true) => Ok(()),
            Ok(false) => Err(SearchError::Unsolvable {
                stats: self.budget.stats(),
            }),
            Err(limit) => Err(self.budget.error(limit)),
        }
    }

    /// Works out the group in so many `steps`, and in half the memory that the solver has left.
    fn invariants(&mut self, steps: u64) -> Result<&'s Invariants, Limit> {
        let solver = self.solver;
        if let Some(known) = self.mechanism().invariants.get() {
            return Ok(known);
        }
        let kept = lock(&solver.shells).bytes() + solver.menus.get().map_or(0, Menus::bytes);
        self.budget
            .memory
            .set_limit(solver.memory.saturating_sub(kept) / 2);
        let mechanism = self.mechanism();
        let found = mechanism.find_invariants(&mut Meter::new(&mut self.budget, steps));
        let bytes = self.budget.memory.held();
        self.budget.memory.refund(bytes);
        found.inspect(|_| _ = solver.group_bytes.set(bytes))
    }

    /// One search of at most so many `expansions`, under what is left of the limits.
    #[inline]
    pub(super) fn search(
        &mut self,
        position: &[u8],
        max_cost: Option<Cost>,
        expansions: u64,
    ) -> Result<Vec<Turn>, SearchError> {
        let limits = self.limits_left(max_cost, expansions);
        // Each of these is compiled apart. The widest holds the most pieces, at two bytes each.
        let is_free = !self.mechanism().is_restricted();
        let found = match position.len() {
            ..=32 if is_free => self.search_as::<2, false>(position, limits),
            ..=64 if is_free => self.search_as::<4, false>(position, limits),
            ..=64 => self.search_as::<4, true>(position, limits),
            65..=128 => self.search_as::<8, true>(position, limits),
            129..=384 => self.search_as::<24, true>(position, limits),
            _ => self.search_as::<125, true>(position, limits),
        };
        let spent = found
            .as_ref()
            .map_or_else(SearchError::stats, Solution::stats);
        self.budget.counts = self.budget.counts.then(spent);
        found.map(Solution::into_moves).map_err(|mut error| {
            if let SearchError::Unsolvable { stats } | SearchError::Stopped { stats, .. } =
                &mut error
            {
                *stats = self.budget.stats();
            }
            error
        })
    }

    fn search_as<const N: usize, const CHECKS: bool>(
        &self,
        position: &[u8],
        limits: Limits<'static>,
    ) -> Result<Solution<Turn>, SearchError> {
        let packed = Packed::<N, CHECKS>::new(self.mechanism(), &self.solver.menus);
        let perimeter = SharedPerimeter {
            threads: self.solver.threads,
            shells: &self.solver.shells,
            prepare: &|budget| packed.prepare(budget),
        };
        let found = Search::with_limits(&packed, limits).run(perimeter, [Blocks::new(position)]);
        found.map(|(_, solution)| solution)
    }

    fn limits_left(&self, max_cost: Option<Cost>, expansions: u64) -> Limits<'static> {
        let solver = self.solver;
        let earlier = self.budget.stats();
        let elapsed = self.budget.watch.elapsed();
        let mut limits = solver.limits.clone();
        limits.cost = max_cost;
        limits.expanded = expansions.min(self.budget.expansions_left());
        limits.time = limits.time.map(|time| time.saturating_sub(elapsed));
        limits.memory = Some(solver.memory - solver.group_bytes.get().unwrap_or(&0));
        if let Some(callback) = limits.progress.take() {
            limits.progress = Some(Arc::new(move |now: &Progress| {
                callback(&Progress {
                    stats: earlier.then(now.stats),
                    elapsed: elapsed + now.elapsed,
                    ..*now
                })
            }));
        }
        limits
    }
}
