//! How much work a search did, or has done so far.

use std::time::Duration;

use crate::puzzle::Cost;

/// The work that a search did. On one thread, the same search gives the same figures every time,
/// unless a timeout or a progress callback makes it look at the clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stats {
    pub(crate) expanded: u64,
    pub(crate) generated: u64,
    pub(crate) peak_stored: u64,
    pub(crate) peak_bytes: u64,
    pub(crate) iterations: u64,
}

impl Stats {
    /// How often the moves (or predecessors) of a state were listed. A state that is visited again
    /// counts again.
    #[must_use]
    pub fn expanded(&self) -> u64 {
        self.expanded
    }

    /// How many states those expansions produced, duplicates included. The start does not count,
    /// nor does a move that a depth-first search or a beam skipped as an undo or by move pruning.
    #[must_use]
    pub fn generated(&self) -> u64 {
        self.generated
    }

    /// The most states held at once: all those seen for BFS and A\*, and for IDA\* the current
    /// path with the siblings that wait along it.
    #[must_use]
    pub fn peak_stored(&self) -> u64 {
        self.peak_stored
    }

    /// The most memory that the search held at once, as
    /// [`max_memory`](crate::Search::max_memory) counts it.
    #[must_use]
    pub fn peak_bytes(&self) -> u64 {
        self.peak_bytes
    }

    /// How often the search set out from the start: once for each bound in IDA\*, once in all for
    /// the other solvers, and never if the start was refused. [`solve`](crate::Search::solve) counts
    /// one for A\*, and one for each bound after it; [`perimeter`](crate::Search::perimeter) one for
    /// BFS, and one for each bound.
    #[must_use]
    pub fn iterations(&self) -> u64 {
        self.iterations
    }

    /// The total of this search and one that ran after it.
    pub(crate) fn then(self, later: Self) -> Self {
        Self {
            expanded: self.expanded + later.expanded,
            generated: self.generated + later.generated,
            peak_stored: self.peak_stored.max(later.peak_stored),
            peak_bytes: self.peak_bytes.max(later.peak_bytes),
            iterations: self.iterations + later.iterations,
        }
    }
}

/// What a [progress callback](crate::Search::on_progress) is told.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub(crate) stats: Stats,
    pub(crate) elapsed: Duration,
    pub(crate) bound: Cost,
    pub(crate) built: Option<f64>,
}

impl Progress {
    /// The work so far.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The time since the work began.
    #[must_use]
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// How far the search has got: the depth of BFS or of a beam, the bound of IDA\*, the highest
    /// cost from the start that A\* has expanded, the lower bound of bidirectional A\*, or the
    /// distance that a table has reached.
    #[must_use]
    pub fn bound(&self) -> Cost {
        self.bound
    }

    /// While a heuristic's tables are being built or loaded, the share that is done, from 0 to 1.
    /// `None` during a search.
    #[must_use]
    pub fn built(&self) -> Option<f64> {
        self.built
    }
}
