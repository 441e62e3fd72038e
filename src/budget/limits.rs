//! What a caller allows a search to spend, and the ways in which a search stops.

use std::{fmt, ops::ControlFlow, sync::Arc, time::Duration};

use crate::error::Limit;
use crate::puzzle::Cost;
use crate::stats::Progress;
use crate::threads::Threads;

/// The memory limit of those that have one unless they are given another.
pub(crate) const DEFAULT_MEMORY: usize = 2 << 30;

pub(crate) type Callback<'a> = dyn Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'a;

#[derive(Clone)]
pub(crate) struct Limits<'a> {
    pub expanded: u64,
    pub cost: Option<Cost>,
    pub time: Option<Duration>,
    pub memory: Option<usize>,
    pub threads: Threads,
    pub progress: Option<Arc<Callback<'a>>>,
}

impl Limits<'_> {
    pub(crate) const NONE: Self = Self {
        expanded: u64::MAX,
        cost: None,
        time: None,
        memory: None,
        threads: Threads::ALL,
        progress: None,
    };

    /// The memory limit, for those who cannot do without one.
    pub(crate) fn memory_or_default(&self) -> usize {
        self.memory.unwrap_or(DEFAULT_MEMORY)
    }
}

impl fmt::Debug for Limits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("expanded", &self.expanded)
            .field("cost", &self.cost)
            .field("time", &self.time)
            .field("memory", &self.memory)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// Why a search returns without an answer. It is one byte, since `?` tests for it in the inner loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Limit(Limit),
    /// The step is over. This is the only stop after which a search can go on.
    Paused,
    /// No path is left to try.
    Exhausted,
    /// The cost of the answer does not fit.
    Overflow,
    /// A move that the search took cannot be played again.
    LostMove,
    /// The moves that were found end at no goal.
    NoGoal,
    /// A puzzle that is said to be undirected has a move with no way back.
    OneWayMove,
}

impl From<Limit> for Stop {
    #[inline]
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// Drops the paths that cost too much, and remembers that it did: running out of paths proves a
/// puzzle unsolvable only if none was dropped.
#[derive(Clone)]
pub(crate) struct Ceiling {
    limit: Option<Cost>,
    highest: Cost,
    has_dropped: bool,
}

impl Ceiling {
    pub(crate) fn new(limit: Option<Cost>) -> Self {
        Self {
            limit,
            highest: limit.unwrap_or(Cost::MAX),
            has_dropped: false,
        }
    }

    pub(crate) fn limit(&self) -> Option<Cost> {
        self.limit
    }

    pub(crate) fn has_dropped(&self) -> bool {
        self.has_dropped
    }

    /// `a + b`, unless that overflows or is past the limit.
    #[inline]
    pub(crate) fn add(&mut self, a: Cost, b: Cost) -> Option<Cost> {
        self.admit(a.checked_add(b))
    }

    /// A `sum`, unless it has overflowed or is past the limit.
    #[inline]
    pub(crate) fn admit(&mut self, sum: Option<Cost>) -> Option<Cost> {
        match sum {
            Some(sum) if sum <= self.highest => Some(sum),
            _ => {
                self.drop_path();
                None
            }
        }
    }

    /// The least that a solution through a node can cost, unless none is possible or allowed.
    #[inline]
    pub(crate) fn add_estimate(&mut self, cost: Cost, estimate: Cost) -> Option<Cost> {
        match cost.saturating_add(estimate) {
            sum if sum < self.highest => Some(sum),
            _ if estimate == Cost::MAX => None,
            _ => self.add(cost, estimate),
        }
    }

    #[cold]
    #[inline]
    pub(crate) fn drop_path(&mut self) {
        self.has_dropped = true;
    }
}
