//! [`PermutationSolver`]: positions in, solutions out.

use std::sync::{Arc, Mutex, OnceLock};
use std::{fmt, ops::ControlFlow, time::Duration};

use super::packed::{Form, Menus, Packed};
use super::vector::Blocks;
use super::{PermutationPuzzle, Position, Turn};
use crate::budget::{DEFAULT_MEMORY, Limits};
use crate::engine::validate_start;
use crate::search::{SharedPerimeter, Shells};
use crate::threads::Threads;
use crate::{Cost, Progress, Puzzle, Search, SearchError, Solution, Stats};

/// Finds the fewest moves for positions of one [`PermutationPuzzle`]. [The module](super) has examples.
///
/// It is a [perimeter search](Search::perimeter) on all cores. A short scramble is answered at once.
/// For a longer one it learns which sequences of moves are redundant, and builds filters of the
/// positions near the solved one. It keeps both, so use one solver for many positions.
///
/// Which of several shortest solutions it gives may depend on its limits and on earlier positions.
#[must_use = "a solver does nothing until it is given positions"]
pub struct PermutationSolver {
    puzzle: PermutationPuzzle,
    limits: Limits<'static>,
    memory: usize,
    threads: Threads,
    menus: OnceLock<Menus>,
    shells: Mutex<Shells>,
}

impl PermutationSolver {
    /// A solver on all cores, with no limit but 2 GiB of memory.
    pub fn new(puzzle: &PermutationPuzzle) -> Self {
        Self {
            puzzle: puzzle.clone(),
            limits: Limits::NONE,
            memory: DEFAULT_MEMORY,
            threads: Threads::own(0),
            menus: OnceLock::new(),
            shells: Mutex::default(),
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
    /// default. With less it is slower. Filters that it has built already are dropped.
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.memory = bytes;
        self.menus = OnceLock::new();
        self.shells = Mutex::default();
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
    // Inline, so that only programs that call it compile the searches.
    #[inline]
    pub fn solve(&self, position: &Position) -> Result<Solution<Turn>, SearchError> {
        validate_start(&self.puzzle, position)?;
        if self.puzzle.is_unsolvable(position) {
            let stats = Stats::default();
            return Err(SearchError::Unsolvable { stats });
        }
        match position.bytes.len() {
            ..=32 => self.solve_as::<Blocks<2>>(position),
            33..=64 => self.solve_as::<Blocks<4>>(position),
            _ => self.solve_as::<Box<[u8]>>(position),
        }
    }

    fn solve_as<F: Form>(&self, position: &Position) -> Result<Solution<Turn>, SearchError> {
        let packed = Packed::new(&self.puzzle.0, &self.menus);
        let search = Search::with_limits(&packed, self.limits.clone()).max_memory(self.memory);
        let perimeter = SharedPerimeter {
            threads: self.threads,
            shells: &self.shells,
            prepare: &|budget| packed.prepare(budget),
        };
        let found = search.run(perimeter, [F::pack(&position.bytes)]);
        found.map(|(_, solution)| solution)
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
