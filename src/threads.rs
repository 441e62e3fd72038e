//! Where parallel work runs. All that depends on `rayon` is here.
//!
//! The calling thread always takes part, and the others are help that may come late or never: a
//! thread that the system refuses only makes the work slower.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

/// More threads than this for each core would only keep each other from noticing a timeout.
const MAX_PER_CORE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Threads {
    /// So many, the caller included. They are started for each piece of work, and belong to no pool.
    Own(usize),
    /// Those of the current `rayon` pool.
    #[cfg(feature = "parallel")]
    Pool,
}

impl Threads {
    /// The calling thread alone.
    pub(crate) const ONE: Self = Self::Own(1);

    /// As many threads as there are.
    #[cfg(feature = "parallel")]
    pub(crate) const ALL: Self = Self::Pool;
    #[cfg(not(feature = "parallel"))]
    pub(crate) const ALL: Self = Self::ONE;

    /// `count` threads, or one for each core if that is 0.
    pub(crate) fn own(count: usize) -> Self {
        match count {
            _ if !cfg!(feature = "parallel") => Self::ONE,
            0 => Self::Own(cores()),
            1 => Self::ONE,
            _ => Self::Own(count.min(MAX_PER_CORE * cores())),
        }
    }

    pub(crate) fn count(self) -> usize {
        match self {
            Self::Own(count) => count,
            #[cfg(feature = "parallel")]
            Self::Pool if has_pool() => rayon_core::current_num_threads(),
            #[cfg(feature = "parallel")]
            Self::Pool => cores(),
        }
    }

    /// Calls `work` on up to [`count`](Self::count) threads. Each call takes jobs until none is left,
    /// or until the flag that it is given says that another call has panicked.
    pub(crate) fn run(self, work: impl Fn(&AtomicBool) + Sync) {
        self.run_dyn(&work);
    }

    /// Starting threads is much code. Without a type parameter it is compiled once.
    fn run_dyn(self, work: &(dyn Fn(&AtomicBool) + Sync)) {
        let has_panicked = AtomicBool::new(false);
        let work = || {
            let flag = RaiseOnPanic(&has_panicked);
            work(flag.0);
        };
        match self {
            Self::Own(1) => work(),
            #[cfg(feature = "parallel")]
            Self::Pool if has_pool() => rayon_core::in_place_scope(|scope| {
                (1..self.count()).for_each(|_| scope.spawn(|_| work()));
                work();
            }),
            _ => thread::scope(|scope| {
                let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
                let helpers: Vec<_> = (1..self.count()).map_while(spawn).collect();
                work();
                for helper in helpers {
                    helper
                        .join()
                        .unwrap_or_else(|why| std::panic::resume_unwind(why));
                }
            }),
        }
    }

    /// Calls `work` on each item, in any order, until one fails.
    pub(crate) fn try_for_each<T, E: Send>(
        self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let items = Mutex::new(Ok(items));
        let next = || lock(&items).as_mut().ok()?.next();
        self.run(|has_panicked| {
            while let Some(item) = next().filter(|_| !has_panicked.load(Relaxed)) {
                if let Err(error) = work(item) {
                    *lock(&items) = Err(error);
                }
            }
        });
        let items = items.into_inner().unwrap_or_else(PoisonError::into_inner);
        items.map(drop)
    }
}

/// A panic reaches the caller in any case, so poison adds nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Whether there is a current pool. `rayon` would panic if the system refused to start its global
/// one, so that is started here, where it is an error with a source.
///
/// A failed start is final, and the user's own next call of `rayon` would panic. So it is tried only
/// where a thread can be started. On a target without threads, such as `wasm32-unknown-unknown`,
/// `rayon` left alone makes a pool of the calling thread.
#[cfg(feature = "parallel")]
fn has_pool() -> bool {
    use std::{error::Error, io::ErrorKind, sync::LazyLock};

    static HAS_GLOBAL_POOL: LazyLock<bool> = LazyLock::new(|| {
        if let Err(error) = thread::Builder::new()
            .spawn(|| ())
            .map(thread::JoinHandle::join)
        {
            return error.kind() == ErrorKind::Unsupported;
        }
        let started = rayon_core::ThreadPoolBuilder::new().build_global();
        started.err().is_none_or(|error| error.source().is_none())
    });
    rayon_core::current_thread_index().is_some() || *HAS_GLOBAL_POOL
}

struct RaiseOnPanic<'a>(&'a AtomicBool);

impl Drop for RaiseOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.store(true, Relaxed);
        }
    }
}
