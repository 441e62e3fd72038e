//! The tiles' pruning automata where the system refuses memory. It is a program of its own, because
//! the allocator and the automata belong to the process.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fewest::tiles::{Goal, Manhattan, Size, SlidingPuzzle, Solver};
use fewest::{Puzzle, Search};

/// Larger blocks are refused, as by a system that has run out.
static LARGEST: AtomicUsize = AtomicUsize::new(usize::MAX);

struct Stingy;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: each call goes to the system's allocator unchanged, or fails with null as it may.
unsafe impl GlobalAlloc for Stingy {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LARGEST.load(Relaxed) {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller's promises are the ones needed.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Stingy = Stingy;

#[test]
fn a_smaller_automaton_stands_in_for_one_that_does_not_fit() {
    let goal = Goal::BlankFirst.board(Size::new(4, 4).unwrap());
    let puzzle = SlidingPuzzle::new(&goal).unwrap();
    // From Korf, 1985.
    let board = "0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15".parse().unwrap();
    let start = puzzle.state(&board).unwrap();

    LARGEST.store(1 << 17, Relaxed);
    let [smallest, large, largest] =
        [0, 1 << 20, u64::MAX].map(|work| puzzle.start_pruning(&start, work));
    LARGEST.store(usize::MAX, Relaxed);
    assert_eq!(largest, large);
    assert_ne!(largest, smallest);

    let found = Search::new(&puzzle).idastar(&start, &Manhattan);
    assert_eq!(found.unwrap().cost(), 42);
    assert_eq!(Solver::new(goal).solve(&board).unwrap().cost(), 42);
}
