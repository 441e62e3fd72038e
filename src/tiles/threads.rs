//! Where the work of the tile solver runs. All that depends on the `parallel` feature is here.

#[cfg(feature = "parallel")]
use std::sync::OnceLock;

use super::{Direction, Packing, SlidingPuzzle};
use crate::{Heuristic, Search, SearchError, Solution};

#[derive(Debug)]
pub(super) enum Threads {
    /// The calling thread alone.
    One,
    /// The current `rayon` pool.
    #[cfg(feature = "parallel")]
    Current,
    /// A pool of so many threads, which start when there is work for them. If the system refuses
    /// them, the calling thread does the work.
    #[cfg(feature = "parallel")]
    Own(usize, OnceLock<Option<rayon::ThreadPool>>),
}

impl Threads {
    /// As many threads as there are.
    #[cfg(feature = "parallel")]
    pub(super) const ALL: Self = Self::Current;
    #[cfg(not(feature = "parallel"))]
    pub(super) const ALL: Self = Self::One;

    pub(super) fn count(&self) -> usize {
        match self {
            Self::One => 1,
            #[cfg(feature = "parallel")]
            Self::Current => rayon::current_num_threads(),
            #[cfg(feature = "parallel")]
            Self::Own(count, _) => *count,
        }
    }

    /// Runs `work` where `rayon` finds these threads, or gives it back if there is only one.
    #[cfg(feature = "parallel")]
    fn install<T: Send, F: FnOnce(bool) -> T + Send>(&self, work: F) -> T {
        match self {
            Self::One => work(false),
            Self::Current => work(true),
            Self::Own(count, pool) => {
                let start = || {
                    rayon::ThreadPoolBuilder::new()
                        .num_threads(*count)
                        .build()
                        .ok()
                };
                match pool.get_or_init(start) {
                    Some(pool) => pool.install(|| work(true)),
                    None => work(false),
                }
            }
        }
    }

    /// Calls `work` on each item, in any order, until one fails.
    pub(super) fn try_for_each<T: Send, E: Send>(
        &self,
        mut items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<(), E> + Send + Sync,
    ) -> Result<(), E> {
        #[cfg(feature = "parallel")]
        return self.install(|in_parallel| {
            use rayon::iter::{ParallelBridge, ParallelIterator};
            if in_parallel {
                items.par_bridge().try_for_each(work)
            } else {
                items.try_for_each(work)
            }
        });
        #[cfg(not(feature = "parallel"))]
        items.try_for_each(work)
    }

    pub(super) fn idastar<S: Packing, H: Heuristic<SlidingPuzzle<S>> + Sync>(
        &self,
        search: &Search<SlidingPuzzle<S>>,
        start: &S,
        heuristic: &H,
    ) -> Result<Solution<Direction>, SearchError> {
        #[cfg(feature = "parallel")]
        return self.install(|in_parallel| {
            if in_parallel {
                search.parallel_idastar(start, heuristic)
            } else {
                search.idastar(start, heuristic)
            }
        });
        #[cfg(not(feature = "parallel"))]
        search.idastar(start, heuristic)
    }
}
