//! Learning where the system refuses memory. It is one test, because the allocator is shared.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fewest::pruning::LearnError;
use fewest::{Limit, Search};

/// Smaller blocks are always given, as those that an allocator has in stock.
const LARGE: usize = 1 << 10;
/// How many more large blocks are given.
static GRANTS: AtomicUsize = AtomicUsize::new(usize::MAX);

struct Refusing;

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: each call either fails or goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let take = |grants: usize| grants.checked_sub(1);
        if layout.size() >= LARGE && GRANTS.fetch_update(Relaxed, Relaxed, take).is_err() {
            return ptr::null_mut();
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
static ALLOCATOR: Refusing = Refusing;

#[test]
fn each_refusal_of_a_large_block_is_an_error() {
    let swaps = |pieces: &[u8; 7]| {
        [0, 1, 2, 3, 4, 5].map(|left| {
            let mut swapped = *pieces;
            swapped.swap(left, left + 1);
            swapped
        })
    };
    let puzzle = fewest::from_unit_fn(swaps, |pieces| pieces.is_sorted());
    let learn = |grants| {
        GRANTS.store(grants, Relaxed);
        let learned = Search::new(&puzzle).learn_pruning(&[0, 1, 2, 3, 4, 5, 6], 6);
        GRANTS.store(usize::MAX, Relaxed);
        learned.err()
    };
    let errors: Vec<_> = (0..).map_while(learn).collect();
    assert!(errors.len() > 5);
    for error in errors {
        assert!(matches!(
            error,
            LearnError::Stopped {
                limit: Limit::Memory,
                ..
            }
        ));
    }
}
