//! The memory of pattern tables, as the allocator sees it. It is one test, because the allocator is
//! shared.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use fewest::tiles::{Board, Goal, Solver};

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);
static HAS_BUILT: AtomicBool = AtomicBool::new(false);

/// It has no `realloc` of its own, so a block that grows counts twice, as it may in any allocator.
struct Counting;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: each call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(
            HELD.fetch_add(layout.size(), Relaxed) + layout.size(),
            Relaxed,
        );
        // SAFETY: the caller's promises are the ones needed.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Solves the second board of Korf, 1985. Returns the most bytes held, and whether tables were built.
fn solve_within(limit: usize) -> (usize, bool) {
    let board: Board = "13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6".parse().unwrap();
    let solver = Solver::new(Goal::BlankFirst).max_memory(limit).threads(2);
    let solver = solver.on_progress(|progress| {
        HAS_BUILT.fetch_or(progress.built().is_some(), Relaxed);
        ControlFlow::Continue(())
    });
    let before = HELD.load(Relaxed);
    PEAK.store(before, Relaxed);
    assert_eq!(solver.solve(&board).unwrap().cost(), 55);
    (PEAK.load(Relaxed) - before, HAS_BUILT.swap(false, Relaxed))
}

#[test]
fn tables_stay_within_the_memory_limit() {
    // The pruning automata are built once in a process, outside any limit.
    solve_within(300_000);

    for (limit, is_room_for_tables) in [(300_000, false), (1_500_000, true), (8_000_000, true)] {
        let (peak, has_built) = solve_within(limit);
        assert!(peak <= limit, "{peak} of {limit}");
        assert_eq!(has_built, is_room_for_tables, "{limit}");
    }
}
