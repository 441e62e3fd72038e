//! [`Solver`]: boards in, solutions out.
//!
//! Each board is a `job`, which decides what runs next. The `cache` keeps the tables of each size,
//! and its `schedule` says when a stronger one is due, by the `prices`.

mod batch;
mod best_effort;
mod build;
mod cache;
mod distances;
mod job;
mod method;
mod prices;
mod schedule;

use std::sync::{Arc, Mutex};
use std::{fmt, ops::ControlFlow, path::PathBuf, time::Duration};

use super::{Board, DEFAULT_MEMORY, Direction, Goal, PatternDbError, PuzzleError};
use crate::budget::Limits;
use crate::threads::Threads;
use crate::{Cost, Progress, SearchError, Solution};
use cache::Cache;
use job::{Job, Terms};
use method::Method;
pub use method::{Algorithm, HeuristicKind};

type Answer = Result<Solution<Direction>, SearchError>;
type Notice = dyn Fn(&PatternDbError) + Send + Sync;

/// Solves boards of any size, and picks packing, heuristic and algorithm itself.
///
/// An easy board is answered at once. The solver builds a table once it has searched, on one board or
/// on many, for as long as building would take, and keeps it for later boards. Whatever it picks,
/// [`solve`](Self::solve) gives the first optimal solution in [move order](Direction::ALL), which
/// never depends on timing, threads or other boards. The statistics do, and so may whether a limit
/// is reached first.
///
/// A random 5×5 board takes from seconds to hours, and larger ones are out of reach.
/// [`solve_best_effort`](Self::solve_best_effort) gives a short solution for any board in time.
///
/// It starts no thread and touches no file unless [`threads`](Self::threads) or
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
    method: Method,
    limits: Limits<'static>,
    threads: Threads,
    folder: Option<PathBuf>,
    notice: Option<Box<Notice>>,
    /// One for each size that has come up.
    caches: Mutex<Vec<Arc<Cache>>>,
}

impl Solver {
    /// A solver for a named [`Goal`], which serves every size, or for one given [`Board`].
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

    /// Solves one board.
    ///
    /// # Errors
    /// [`Unsolvable`](SearchError::Unsolvable) if parity rules the board out,
    /// [`Stopped`](SearchError::Stopped) at a limit, [`InvalidStart`](SearchError::InvalidStart) if
    /// a custom goal has another size, and [`WrongHeuristic`](SearchError::WrongHeuristic) if
    /// pattern tables are asked for beyond 25 cells.
    pub fn solve(&self, board: &Board) -> Result<Solution<Direction>, SearchError> {
        Job::new(board).finish(&Terms::new(self))
    }

    /// Solves many boards, each as [`solve`](Self::solve) does, and yields the answers in order.
    ///
    /// This is faster than a loop: easy boards spread over the [`threads`](Self::threads), and
    /// a table is built sooner when the boards of its size that wait will repay it. It works only a little
    /// ahead of the answers that have been taken.
    pub fn solve_all<'a>(
        &'a self,
        boards: &'a [Board],
    ) -> impl ExactSizeIterator<Item = Result<Solution<Direction>, SearchError>> {
        batch::Batch::new(self, boards)
    }
}

fn invalid(error: &PuzzleError) -> SearchError {
    let reason = error.to_string();
    SearchError::InvalidStart { reason }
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
