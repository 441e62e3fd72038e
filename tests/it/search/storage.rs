//! How states are hashed and stored.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fewest::algorithms::Bfs;
use fewest::{Search, Stepper, from_unit_fn};

use crate::support::graph::Grid;

static COMPARISONS: AtomicU64 = AtomicU64::new(0);

#[derive(Clone, Debug)]
struct Counted(u128);

impl PartialEq for Counted {
    fn eq(&self, other: &Self) -> bool {
        COMPARISONS.fetch_add(1, Relaxed);
        self.0 == other.0
    }
}

impl Eq for Counted {}

impl Hash for Counted {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

#[test]
fn no_window_of_bits_clusters() {
    for shift in 0..=116 {
        let next =
            |state: &Counted| [1, 2].map(|by| Counted((((state.0 >> shift) + by) % 4096) << shift));
        COMPARISONS.store(0, Relaxed);
        let error = Search::new(&from_unit_fn(next, |_| false))
            .bfs(&Counted(0))
            .unwrap_err();
        assert_eq!(error.stats().generated(), 8192);
        // Each child is also compared with the state that its parent came from.
        assert!(COMPARISONS.load(Relaxed) < 2 * 8192, "shift {shift}");
    }
}

#[test]
fn a_tiny_search_takes_little_memory() {
    let tiny = Grid {
        corner: (3, 2),
        ..Grid::ENDLESS
    };
    assert!(
        Search::new(&tiny)
            .dijkstra(&(0, 0))
            .unwrap()
            .stats()
            .peak_bytes()
            < 12_000
    );
}

/// Entering a state in a new table hashes it, so a step that hashes few does not stall.
#[test]
fn a_table_grows_over_many_steps() {
    static HASHES: AtomicU64 = AtomicU64::new(0);
    #[derive(Clone, PartialEq, Eq)]
    struct Hashed(u64);
    impl Hash for Hashed {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            HASHES.fetch_add(1, Relaxed);
            self.0.hash(hasher);
        }
    }
    let tree = from_unit_fn(
        |n: &Hashed| [Hashed(2 * n.0), Hashed(2 * n.0 + 1)],
        |_| false,
    );
    let mut stepper = Stepper::new(&tree, Bfs, [Hashed(1)]);
    while stepper.stats().peak_stored() < 600_000 {
        assert!(stepper.step(100).is_pending());
        assert!(HASHES.swap(0, Relaxed) <= 3300);
    }
}

/// A table that cannot double must stay, since `solve` goes on from it.
#[test]
fn solve_keeps_a_store_that_has_filled_its_table() {
    let zero: &(dyn Fn(&(u32, u32)) -> u64 + Sync) = &|_| 0;
    for bytes in (100_000..400_000).step_by(20_000) {
        let stopped = Search::new(&Grid::ENDLESS)
            .max_memory(bytes / 16 * 15)
            .astar(&(0, 0), zero);
        let radius =
            u32::try_from((2 * stopped.unwrap_err().stats().peak_stored()).isqrt()).unwrap() + 1;
        let puzzle = from_unit_fn(
            |&(x, y): &(u32, u32)| [(x + 1, y), (x, y + 1)],
            |&at| at == (0, radius),
        );
        let found = Search::new(&puzzle)
            .max_memory(bytes)
            .max_expanded(1_000_000)
            .solve(&(0, 0), zero);
        assert_eq!(found.unwrap().cost(), u64::from(radius), "{bytes}");
    }
}
