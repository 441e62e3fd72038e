//! Where the work of the tile solver runs. All that depends on the `parallel` feature is here.

#[cfg(feature = "parallel")]
use std::sync::OnceLock;

use super::{Direction, Packing, SlidingPuzzle};
use crate::{Heuristic, Search, SearchError, Solution};

/// More threads than this for each core would only keep each other from noticing a timeout.
#[cfg(feature = "parallel")]
const MAX_PER_CORE: usize = 8;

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

#[cfg_attr(
    not(feature = "parallel"),
    expect(clippy::unused_self, reason = "there is only one kind then")
)]
impl Threads {
    /// As many threads as there are.
    #[cfg(feature = "parallel")]
    pub(super) const ALL: Self = Self::Current;
    #[cfg(not(feature = "parallel"))]
    pub(super) const ALL: Self = Self::One;

    /// `count` threads of its own, or one for each core if that is 0.
    pub(super) fn own(count: usize) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        match if count == 0 { cores } else { count } {
            #[cfg(feature = "parallel")]
            count @ 2.. => Self::Own(count.min(MAX_PER_CORE * cores), OnceLock::new()),
            _ => Self::One,
        }
    }

    pub(super) fn count(&self) -> usize {
        match self {
            Self::One => 1,
            #[cfg(feature = "parallel")]
            Self::Current => rayon::current_num_threads(),
            #[cfg(feature = "parallel")]
            Self::Own(count, _) => *count,
        }
    }

    /// Runs `work` where `rayon` finds these threads, and tells it whether it may use them.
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
                    Some(pool) => wait_for(pool, || work(true)),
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

/// A thread of another `rayon` pool would take up more jobs of its own while it waits, each of which
/// may wait again, or want a lock that the first one holds. So it sends a plain thread.
#[cfg(feature = "parallel")]
fn wait_for<T: Send>(pool: &rayon::ThreadPool, work: impl FnOnce() -> T + Send) -> T {
    if rayon::current_thread_index().is_none() || pool.current_thread_index().is_some() {
        return pool.install(work);
    }
    let joined = std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
