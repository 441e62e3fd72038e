//! An allocator that counts bytes, and refuses large blocks on request.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);
/// A block above this size needs one of the `GRANTS`.
static SMALL: AtomicUsize = AtomicUsize::new(usize::MAX);
static GRANTS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// This is below zero once a thread frees what it took before the count began.
    static THREAD_HELD: Cell<isize> = const { Cell::new(0) };
    static THREAD_PEAK: Cell<isize> = const { Cell::new(0) };
}

/// It has no `realloc` of its own, so a block that grows counts twice, as it may in any allocator.
struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: each call goes to the system's allocator unchanged, or fails with null as it may.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let size = layout.size();
        let take = |grants: usize| grants.checked_sub(1);
        if size > SMALL.load(Relaxed) && GRANTS.fetch_update(Relaxed, Relaxed, take).is_err() {
            return std::ptr::null_mut();
        }
        PEAK.fetch_max(HELD.fetch_add(size, Relaxed) + size, Relaxed);
        THREAD_HELD.set(THREAD_HELD.get() + size.cast_signed());
        THREAD_PEAK.set(THREAD_PEAK.get().max(THREAD_HELD.get()));
        // SAFETY: the caller's promises are the ones needed.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        THREAD_HELD.set(THREAD_HELD.get() - layout.size().cast_signed());
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

/// The result of `work`, and the most bytes that it added to the process. Call it in `alone`.
pub(crate) fn peak_of<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let before = HELD.load(Relaxed);
    PEAK.store(before, Relaxed);
    (work(), PEAK.load(Relaxed) - before)
}

/// The most bytes that `work` held on this thread. The count is exact, whatever other threads do.
pub(crate) fn peak_of_this_thread(work: impl FnOnce()) -> isize {
    THREAD_HELD.set(0);
    THREAD_PEAK.set(0);
    work();
    THREAD_PEAK.get()
}

/// Runs `work` on a system that has only `grants` more blocks above `small` bytes to give. Call it
/// in `alone`.
pub(crate) fn refusing<T>(small: usize, grants: usize, work: impl FnOnce() -> T) -> T {
    GRANTS.store(grants, Relaxed);
    SMALL.store(small, Relaxed);
    let result = work();
    SMALL.store(usize::MAX, Relaxed);
    result
}
