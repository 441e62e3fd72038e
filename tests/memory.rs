//! Memory limits against what the allocator sees. It is one test, because the allocator is shared.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fewest::tiles::{Board, Goal, Manhattan, PatternDb, Size, SlidingPuzzle};
use fewest::{DistanceTable, Limit, Metric, Puzzle, Search, SearchError};

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);
/// Larger blocks are refused, as by a system that has run out.
static LARGEST: AtomicUsize = AtomicUsize::new(usize::MAX);

struct Watched;

fn admit(old: usize, new: usize) -> bool {
    let is_admitted = new <= LARGEST.load(Relaxed);
    if is_admitted {
        HELD.fetch_sub(old, Relaxed);
        PEAK.fetch_max(HELD.fetch_add(new, Relaxed) + new, Relaxed);
    }
    is_admitted
}

#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
// SAFETY: each call goes to the system's allocator unchanged, or fails with null as it may.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if !admit(0, layout.size()) {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller's promises are the ones needed.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // Some allocators copy, and so hold both blocks for a moment.
        if !admit(0, size) {
            return std::ptr::null_mut();
        }
        admit(layout.size(), 0);
        // SAFETY: as above.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        admit(layout.size(), 0);
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watched = Watched;

/// Words that grow for ever, most of whose memory is on the heap.
struct Words;

impl Puzzle for Words {
    type State = String;
    type Move = char;

    fn moves(&self, _: &String) -> impl IntoIterator<Item = char> {
        'a'..='c'
    }

    fn apply(&self, word: &String, letter: char) -> String {
        format!("{word}{letter}")
    }

    fn is_goal(&self, _: &String) -> bool {
        false
    }

    fn heap_bytes(&self, word: &String) -> usize {
        word.capacity()
    }
}

/// Ten thousand moves a state, each to another block of a thousand bytes.
fn blocks() -> impl Puzzle<State = Vec<u64>> {
    let next = |block: &Vec<u64>| {
        let first = block[0].wrapping_mul(10_007);
        (1..=10_000).map(move |by| vec![first.wrapping_add(by); 125])
    };
    fewest::from_unit_fn(next, |_| false).with_heap_bytes(|block| 8 * block.capacity())
}

fn peak_of<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let before = HELD.load(Relaxed);
    PEAK.store(before, Relaxed);
    (work(), PEAK.load(Relaxed) - before)
}

#[test]
fn memory_limits_hold_and_a_refusal_is_an_error() {
    let goal = Goal::BlankLast.board(Size::new(4, 4).unwrap());
    let puzzle = SlidingPuzzle::new(&goal).unwrap();
    let start = puzzle.state(&Board::random(&goal, 1)).unwrap();
    let word = "z".repeat(300);
    let exhaust = |which, bytes| {
        let (tiles, words) = (
            Search::new(&puzzle).max_memory(bytes),
            Search::new(&Words).max_memory(bytes),
        );
        let error = match which {
            0 => tiles.bfs(&start).err(),
            1 => tiles.bidirectional_bfs(&start).err(),
            2 => tiles.astar(&start, &Manhattan).err(),
            3 => DistanceTable::from_goals(&tiles, Metric::Moves).err(),
            4 => DistanceTable::from_start(&tiles, &start, Metric::Cost).err(),
            5 => words.bfs(&word).err(),
            _ => words
                .idastar(&word, &|word: &String| (1 << 40) - word.len() as u64)
                .err(),
        };
        assert!(
            matches!(
                error,
                Some(SearchError::Stopped {
                    limit: Limit::Memory,
                    ..
                })
            ),
            "{which}: {error:?}"
        );
    };

    for which in 0..7 {
        for limit in [
            300_000, 2_000_000, 7_000_000, 11_000_000, 17_000_000, 26_000_000,
        ] {
            let ((), peak) = peak_of(|| exhaust(which, limit));
            assert!(
                (limit * 3 / 4..=limit * 5 / 4).contains(&peak),
                "search {which}: {peak} of {limit}"
            );
        }
    }
    for limit in [5 << 20, 20 << 20, 60 << 20] {
        let (blocks, start) = (blocks(), vec![0; 125]);
        let search = Search::new(&blocks).max_memory(limit);
        let (errors, peak) = peak_of(|| {
            let table = DistanceTable::from_start(&search, &start, Metric::Moves).err();
            [
                search.bfs(&start).err(),
                search.dijkstra(&start).err(),
                table,
            ]
        });
        assert!(
            errors.iter().all(Option::is_some) && peak <= limit + limit / 20,
            "{peak} of {limit}"
        );
    }
    #[cfg(feature = "parallel")]
    {
        // The second level of this tree is too wide to be handed out to threads.
        let next = |&at: &u32| match at {
            0 => (1..=50).map(|to| (to, 0)).collect(),
            1..=50 => (0..5000).map(|to| (at * 10_000 + to, 0)).collect(),
            _ => vec![(u32::MAX, 1)],
        };
        let tree = fewest::from_fn(next, |&at| at == u32::MAX);
        let search = Search::new(&tree).max_memory(2 << 20);
        let (found, peak) = peak_of(|| search.parallel_idastar(&0, &|_: &u32| 0));
        assert!(found.unwrap().cost() == 1 && peak <= 2 << 20, "{peak}");
    }
    for limit in [1_000_000, 3_000_000, 10_000_000] {
        let (built, peak) = peak_of(|| PatternDb::builder(&goal).max_memory(limit).build());
        assert!(
            built.is_ok() && peak <= limit * 5 / 4,
            "{built:?}: {peak} of {limit}"
        );
    }

    LARGEST.store(1 << 20, Relaxed);
    (0..6).for_each(|which| exhaust(which, usize::MAX));
    let error = Search::new(&puzzle).bfs(&start).unwrap_err();
    assert!(matches!(
        error,
        SearchError::Stopped {
            system_refused: true,
            ..
        }
    ));
    let refused = PatternDb::builder(&goal).build();
    LARGEST.store(usize::MAX, Relaxed);
    assert!(refused.unwrap_err().to_string().contains("memory"));
}
