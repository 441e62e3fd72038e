//! Where parallel work runs. Threads are started for each piece of work and belong to no pool, so a
//! call never waits for anyone else's jobs.
//!
//! The calling thread always takes part, and the others are help that may come late or never: a
//! thread that the system refuses only makes the work slower.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{env, panic, thread};

/// More threads than this for each core would only keep each other from noticing a timeout.
const MAX_PER_CORE: usize = 8;

/// Asking the system reads files, so it is asked once.
static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// How many threads some work may use, the caller included. `None` is the default.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threads(Option<NonZero<usize>>);

impl Threads {
    /// The calling thread alone.
    pub(crate) const ONE: Self = Self::new(1);

    /// The default of every parallel call: one thread for each core, unless the program has told `rayon`
    /// another number.
    pub(crate) const ALL: Self = Self::new(0);

    /// `count` threads, or [`ALL`](Self::ALL) if that is 0.
    pub(crate) const fn new(count: usize) -> Self {
        Self(NonZero::new(count))
    }

    pub(crate) fn count(self) -> usize {
        if !cfg!(feature = "parallel") || self.0 == Some(NonZero::<usize>::MIN) {
            return 1;
        }
        let chosen = self.0.or_else(chosen_for_rayon);
        chosen.map_or(*CORES, |count| count.get().min(MAX_PER_CORE * *CORES))
    }

    /// Calls `work` on up to [`count`](Self::count) threads. Each call takes jobs until none is left,
    /// or until the flag that it is given says that another call has panicked.
    pub(crate) fn run(self, work: impl Fn(&AtomicBool) + Sync) {
        let has_panicked = AtomicBool::new(false);
        let work = || {
            let flag = RaiseOnPanic(&has_panicked);
            work(flag.0);
        };
        match self.count() {
            1 => work(),
            count => thread::scope(|scope| {
                let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
                let helpers: Vec<_> = (1..count).map_while(spawn).collect();
                work();
                for helper in helpers {
                    helper
                        .join()
                        .unwrap_or_else(|why| panic::resume_unwind(why));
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

/// The size of the `rayon` pool that the caller runs in, or else `RAYON_NUM_THREADS`. The global pool is
/// not asked, since asking starts it, and panics if the program has failed to.
fn chosen_for_rayon() -> Option<NonZero<usize>> {
    static BY_VARIABLE: LazyLock<Option<NonZero<usize>>> =
        LazyLock::new(|| env::var("RAYON_NUM_THREADS").ok()?.parse().ok());

    #[cfg(feature = "parallel")]
    if rayon_core::current_thread_index().is_some() {
        return NonZero::new(rayon_core::current_num_threads());
    }
    *BY_VARIABLE
}

struct RaiseOnPanic<'a>(&'a AtomicBool);

impl Drop for RaiseOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.store(true, Relaxed);
        }
    }
}
