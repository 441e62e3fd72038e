//! [`Solver`]: boards in, optimal solutions out.

mod attempt;
mod batch;
mod ladder;
mod shelf;

use std::sync::{Arc, Mutex};
use std::{fmt, ops::ControlFlow, path::PathBuf, time::Duration};

use super::{Board, DEFAULT_MEMORY, Direction, Goal, PatternDbError};
use crate::budget::Limits;
use crate::threads::Threads;
use crate::{Cost, Progress, SearchError, Solution, Weight};
use ladder::Ladder;

type Answer = Result<Solution<Direction>, SearchError>;
type Notice = dyn Fn(&PatternDbError) + Send + Sync;

/// Solves boards of any size, and picks packing, heuristic and algorithm itself.
///
/// An easy board is answered at once. As work piles up, within one board or over many, the solver
/// builds the tables that this work says will pay, and keeps them for later boards. Whatever it
/// picks, the answer is the first optimal solution in [move order](Direction::ALL), so it never
/// depends on timing, threads or other boards. The statistics do, and so may whether a limit is
/// reached first.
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
    algorithm: Algorithm,
    heuristic: HeuristicKind,
    limits: Limits<'static>,
    threads: Threads,
    folder: Option<PathBuf>,
    notice: Option<Box<Notice>>,
    /// One for each size that has come up.
    ladders: Mutex<Vec<Arc<Ladder>>>,
}

/// The algorithm that a [`Solver`] uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// IDA\*, or a [`DistanceTable`](crate::DistanceTable) once many small boards repay one.
    #[default]
    Auto,
    /// [Breadth-first search](crate::Search::bfs).
    Bfs,
    /// [Bidirectional search](crate::Search::bidirectional_bfs). Its solution need not be the first
    /// in move order.
    BidirectionalBfs,
    /// [A\*](crate::Search::astar). Its solution need not be the first in move order.
    AStar,
    /// [Weighted A\*](crate::Search::weighted_astar). Its solution need not be optimal.
    WeightedAStar(Weight),
    /// [IDA\*](crate::Search::idastar).
    IdaStar,
}

/// The heuristic that a [`Solver`] uses. The BFS algorithms ignore it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HeuristicKind {
    /// Linear conflicts; then, for IDA\*, ever larger pattern tables as the work repays them.
    #[default]
    Auto,
    /// [`Manhattan`](super::Manhattan).
    Manhattan,
    /// [`LinearConflict`](super::LinearConflict).
    LinearConflict,
    /// The strongest preset [`PatternDb`](super::PatternDb) that fits both 2 GiB and the memory
    /// limit. It is built or loaded for the first solvable board, outside that board's timeout.
    PatternDb,
}

impl Solver {
    /// A solver for a named [`Goal`], which serves every size, or for one given [`Board`].
    pub fn new(goal: impl Into<Goal>) -> Self {
        Self {
            goal: goal.into(),
            algorithm: Algorithm::Auto,
            heuristic: HeuristicKind::Auto,
            limits: Limits {
                memory: DEFAULT_MEMORY,
                ..Limits::NONE
            },
            threads: Threads::ONE,
            folder: None,
            notice: None,
            ladders: Mutex::default(),
        }
    }

    /// Uses this algorithm. Tables that the solver has built already are kept.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.algorithm = algorithm;
        self
    }

    /// Uses this heuristic. Tables that the solver has built already are kept.
    pub fn heuristic(mut self, heuristic: HeuristicKind) -> Self {
        self.heuristic = heuristic;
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

    /// Gives up on a board after `time`, which includes the tables that the solver builds while
    /// it is at that board. It does not begin one that is likely to take a third of that.
    pub fn timeout(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// The most memory for the solver's tables and the searches of one call together: 2 GiB by
    /// default.
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.limits.memory = bytes;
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

    /// Spreads hard boards, batches and tables over `count` threads; 0 means one for each core,
    /// and eight for each is the most. They start when there is work for them. Without the
    /// `parallel` feature this does nothing.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = Threads::own(count);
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
        self.catch_up(board, 1);
        let tried = self.try_quickly(board, 1);
        tried.unwrap_or_else(|spent| self.persevere(board, spent, 1))
    }

    /// Solves many boards, each as [`solve`](Self::solve) does, and yields the answers in order.
    ///
    /// This is faster than a loop: easy boards spread over the [`threads`](Self::threads), and
    /// tables are built sooner when the boards to come will repay them. It works only a little
    /// ahead of the answers that have been taken.
    pub fn solve_all<'a>(
        &'a self,
        boards: &'a [Board],
    ) -> impl ExactSizeIterator<Item = Result<Solution<Direction>, SearchError>> {
        batch::Batch::new(self, boards)
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("goal", &self.goal)
            .field("algorithm", &self.algorithm)
            .field("heuristic", &self.heuristic)
            .field("limits", &self.limits)
            .field("threads", &self.threads.count())
            .field("folder", &self.folder)
            .finish_non_exhaustive()
    }
}
