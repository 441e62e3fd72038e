//! The solver as a value: its settings, and the tables that it loads or builds within its memory.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, TryLockError};
use std::time::Duration;
use std::{fmt, fs, io};

use super::cache::{AllDistances, AnyPuzzle, Cache, Plan, invalid};
use super::method::{Algorithm, HeuristicKind, Method};
use crate::budget::{Budget, DEFAULT_MEMORY, Limits};
use crate::error::{Limit, SearchError};
use crate::puzzle::Cost;
use crate::stats::{Progress, Stats};
use crate::threads::{Threads, lock};
use crate::tiles::goal::Goal;
use crate::tiles::pattern::builder::{self, strongest_within};
use crate::tiles::pattern::db::PatternDb;
use crate::tiles::pattern::error::PatternDbError;
use crate::tiles::pattern::file;
use crate::tiles::pattern::groups::Groups;
use crate::tiles::puzzle::PuzzleError;
use crate::tiles::size::Size;

type Notice = dyn Fn(&PatternDbError) + Send + Sync;

/// Solves boards of any size, and picks packing, heuristic and algorithm itself.
///
/// An easy board is answered at once. The solver builds a table once it has searched, on one board or
/// on many, for as long as building would take, and keeps it for later boards. Whatever it picks,
/// [`solve`](Self::solve) gives the first optimal solution in [move order](crate::tiles::Direction::ALL), which
/// never depends on timing, threads or other boards. The statistics do, and so may whether a limit
/// is reached first.
///
/// A random 5×5 board takes from seconds to hours, and larger ones are out of reach.
/// [`solve_best_effort`](Self::solve_best_effort) gives a short solution for any board in time.
///
/// Hard boards, batches and tables use all cores unless [`threads`](Self::threads) says otherwise. It touches no file unless
/// [`table_folder`](Self::table_folder) says so.
///
/// ```
/// use fewest::tiles::{Goal, Notation, Solver};
///
/// let solver = Solver::new(Goal::BlankLast);
/// let solution = solver.solve(&"1 3 0 4/5 2 10 8/9 7 6 11/13 14 15 12".parse()?)?;
///
/// assert_eq!(solution.cost(), 10);
/// println!("{}", Notation::Blank.format(solution.moves()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "a solver does nothing until it is given boards"]
pub struct Solver {
    goal: Goal,
    pub(super) method: Method,
    pub(super) limits: Limits<'static>,
    pub(super) threads: Threads,
    folder: Option<PathBuf>,
    notice: Option<Box<Notice>>,
    /// One for each size that has come up.
    caches: Mutex<Vec<Arc<Cache>>>,
}

impl Solver {
    /// A solver for a named [`Goal`], which serves every size, or for one given [`Board`](crate::tiles::Board).
    pub fn new(goal: impl Into<Goal>) -> Self {
        Self {
            goal: goal.into(),
            method: Method::default(),
            limits: Limits {
                memory: Some(DEFAULT_MEMORY),
                ..Limits::NONE
            },
            threads: Threads::ALL,
            folder: None,
            notice: None,
            caches: Mutex::default(),
        }
    }

    /// Uses this algorithm. Tables that the solver has built already are kept.
    #[inline]
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.method.algorithm = algorithm;
        self
    }

    /// Uses this heuristic. Tables that the solver has built already are kept.
    pub fn heuristic(mut self, heuristic: HeuristicKind) -> Self {
        self.method.heuristic = heuristic;
        self
    }

    /// Gives up on a board rather than expand more than `nodes` for it.
    pub fn max_expanded(mut self, nodes: u64) -> Self {
        self.limits.expanded = nodes;
        self
    }

    /// Looks only for solutions of at most this many moves.
    pub fn max_cost(mut self, moves: Cost) -> Self {
        self.limits.cost = Some(moves);
        self
    }

    /// Gives up on a board after `time`, which includes any table that the solver builds during
    /// the call. It skips a table whose building would use over a third of the timeout.
    pub fn timeout(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// The most memory for the solver's tables and the searches of one call together: 2 GiB by
    /// default.
    ///
    /// If the system refuses memory below this limit, the error
    /// [says so](SearchError::Stopped::system_refused). Boards of over 25 cells are the exception:
    /// each state is an allocation of its own, and Rust aborts the process if one of those fails.
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// Calls `callback` as [`Search::on_progress`](crate::Search::on_progress) does, for each
    /// search and each build, from any of the solver's threads. [`ControlFlow::Break`] cancels the
    /// board at hand.
    pub fn on_progress(
        mut self,
        callback: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.limits.progress = Some(Arc::new(callback));
        self
    }

    /// Spreads hard boards, batches and tables over `count` threads, as [`Search::threads`](crate::Search::threads)
    /// does, and with the same default. They start when there is work for them.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = Threads::new(count);
        self
    }

    /// Keeps pattern tables in `folder`, which is created when the first is saved, and loads them
    /// from there in place of building them. A damaged one is built and saved again.
    pub fn table_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = Some(folder.into());
        self
    }

    /// Calls `notice` when a file in the [table folder](Self::table_folder) cannot be used or
    /// saved. The solver carries on without the file.
    pub fn on_table_error(
        mut self,
        notice: impl Fn(&PatternDbError) + Send + Sync + 'static,
    ) -> Self {
        self.notice = Some(Box::new(notice));
        self
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("goal", &self.goal)
            .field("algorithm", &self.method.algorithm)
            .field("heuristic", &self.method.heuristic)
            .field("limits", &self.limits)
            .field("threads", &self.threads.count())
            .field("folder", &self.folder)
            .finish_non_exhaustive()
    }
}

impl Solver {
    /// The cache for boards of this size, unless the goal has another.
    pub(super) fn cache(&self, size: Size) -> Result<Arc<Cache>, SearchError> {
        let mut caches = lock(&self.caches);
        if let Some(cache) = caches.iter().find(|cache| cache.goal.size() == size) {
            return Ok(Arc::clone(cache));
        }
        let goal = self.goal.board(size);
        if goal.size() != size {
            let (board, goal) = (size, goal.size());
            return Err(invalid(&PuzzleError::WrongSize { board, goal }));
        }
        let cache = Arc::new(Cache::new(goal).map_err(|error| invalid(&error))?);
        caches.push(Arc::clone(&cache));
        Ok(cache)
    }

    /// The memory that the tables of all sizes leave.
    pub(super) fn free_memory(&self) -> usize {
        let caches = lock(&self.caches);
        let held: u64 = caches.iter().map(|c| c.contents().tables.bytes()).sum();
        self.limits
            .memory_or_default()
            .saturating_sub(held.try_into().unwrap_or(usize::MAX))
    }

    /// Makes a table that is due, unless another thread is making one, and updates the schedule.
    pub(super) fn build_due(
        &self,
        cache: &Cache,
        plan: &Plan,
        time: Option<Duration>,
    ) -> Result<(), SearchError> {
        let building = cache.building.try_lock();
        if let Err(TryLockError::WouldBlock) = building {
            cache.contents().schedule.postpone(plan);
            return Ok(());
        }
        let built = self.build(cache, plan, time);
        let schedule = &mut cache.contents().schedule;
        match built {
            Ok(()) => schedule.complete(plan),
            Err(SearchError::Stopped {
                limit: Limit::Memory,
                ..
            }) => schedule.cancel(plan),
            Err(_) => schedule.postpone(plan),
        }
        built
    }

    /// Makes the strongest preset that fits, for a caller who asked for pattern tables.
    pub(super) fn build_strongest(&self, cache: &Cache) -> Result<(), SearchError> {
        let _building = lock(&cache.building);
        if cache.contents().tables.are_strongest {
            return Ok(());
        }
        let presets =
            Groups::presets(&cache.goal, |groups| self.is_saved(groups)).map_err(|error| {
                let reason = error.to_string();
                SearchError::WrongHeuristic { reason }
            })?;
        cache.contents().tables.patterns = None;
        let groups = strongest_within(presets, self.free_memory().min(DEFAULT_MEMORY))
            .map_err(|_| SearchError::stopped(Limit::Memory, Stats::default()))?;
        self.build(cache, &Plan::Patterns(groups), None)?;
        let mut contents = cache.contents();
        contents.tables.are_strongest = true;
        contents.schedule.close();
        Ok(())
    }

    pub(super) fn is_saved(&self, groups: &Groups) -> bool {
        self.folder
            .as_ref()
            .is_some_and(|folder| folder.join(groups.file_name()).exists())
    }

    /// Puts a table into the cache. The limits on nodes and cost are for boards, and do not apply.
    fn build(&self, cache: &Cache, plan: &Plan, time: Option<Duration>) -> Result<(), SearchError> {
        let limits = Limits {
            time,
            memory: Some(self.free_memory()),
            progress: self.limits.progress.clone(),
            ..Limits::NONE
        };
        let budget = &mut Budget::new(&limits);
        match (plan, &cache.puzzle) {
            (Plan::Patterns(groups), _) => {
                let db = self.load_or_build(groups, budget);
                let db = db.map_err(|limit| budget.error(limit))?;
                cache.contents().tables.patterns = Some(Arc::new(db));
            }
            (Plan::Distances, AnyPuzzle::Packed16(puzzle)) => {
                let table =
                    AllDistances::build(puzzle, budget).map_err(|limit| budget.error(limit))?;
                cache.contents().tables.distances = Some(Arc::new(table));
            }
            (Plan::Distances, _) => unreachable!("no board that large has all distances listed"),
        }
        Ok(())
    }

    fn load_or_build(&self, groups: &Groups, budget: &mut Budget) -> Result<PatternDb, Limit> {
        let build = |budget: &mut Budget| builder::build(groups.clone(), self.threads, budget);
        let Some(folder) = &self.folder else {
            return build(budget);
        };
        let notify = |error| self.notice.iter().for_each(|notice| notice(&error));
        let path = folder.join(groups.file_name());
        match file::load(&path, Some(groups), budget) {
            Ok(db) => return Ok(db),
            Err(PatternDbError::Stopped { limit }) => return Err(limit),
            Err(PatternDbError::Io { error, .. }) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => notify(error),
        }
        budget.memory.refund(usize::MAX);
        let db = build(budget)?;
        // Loading has complained of it, and saving to a pipe would wait for a reader.
        if path.metadata().is_ok_and(|there| !there.is_file()) {
            return Ok(db);
        }
        let created = fs::create_dir_all(folder)
            .map_err(|error| PatternDbError::not_saved(folder.clone(), error));
        created.and_then(|()| db.save(path)).unwrap_or_else(notify);
        Ok(db)
    }
}
