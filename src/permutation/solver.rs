//! [`PermutationSolver`]: positions in, solutions out.

use std::{fmt, ops::ControlFlow, sync::Arc, time::Duration};

use super::{PermutationPuzzle, Position, Turn};
use crate::budget::Limits;
use crate::threads::Threads;
use crate::{Cost, Progress, Search, SearchError, Solution};

/// Finds the fewest moves for positions of one [`PermutationPuzzle`]. [The module](super) has examples.
#[must_use = "a solver does nothing until it is given positions"]
pub struct PermutationSolver {
    puzzle: PermutationPuzzle,
    limits: Limits<'static>,
    threads: Threads,
}

impl PermutationSolver {
    /// A solver on all cores, with no limit but 2 GiB of memory.
    pub fn new(puzzle: &PermutationPuzzle) -> Self {
        Self {
            puzzle: puzzle.clone(),
            limits: Limits::NONE,
            threads: Threads::own(0),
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

    /// The most memory for the solver's filters and the search of one call together: 2 GiB by
    /// default. With less it is slower.
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.limits.memory = bytes;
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
        self.threads = Threads::own(count);
        self
    }

    /// A solution with the fewest moves.
    ///
    /// # Errors
    /// [`Unsolvable`](SearchError::Unsolvable) if [that is proved](super#what-is-proved-unsolvable),
    /// [`Stopped`](SearchError::Stopped) at a limit, and [`InvalidStart`](SearchError::InvalidStart)
    /// for a position of another puzzle.
    #[inline]
    pub fn solve(&self, position: &Position) -> Result<Solution<Turn>, SearchError> {
        Search::with_limits(&self.puzzle, self.limits.clone()).bidirectional_bfs(position)
    }
}

impl fmt::Debug for PermutationSolver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PermutationSolver")
            .field("puzzle", &self.puzzle)
            .field("limits", &self.limits)
            .field("threads", &self.threads.count())
            .finish_non_exhaustive()
    }
}
