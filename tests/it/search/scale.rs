//! Wide trees, large stores, and hooks that are wrong.

use std::hash::Hash;

use fewest::{Puzzle, Search, SearchError};

use crate::support::graph::Grid;

#[test]
fn batches_list_every_solution_in_the_same_order() {
    let list = |needs_cycle_check| {
        let grid = Grid {
            corner: (8, 7),
            needs_cycle_check,
        };
        let all = Search::new(&grid).optimal_solutions(&(0, 0), &|_: &(u32, u32)| 0);
        all.map(|solution| solution.unwrap().moves().to_vec())
            .collect::<Vec<_>>()
    };
    let one_by_one = list(true);
    assert_eq!(one_by_one.len(), 6435, "15 choose 7");
    assert_eq!(list(false), one_by_one);
}

/// A ring with no goal, whose states carry a `Ballast` that decides how they are stored.
struct Ring<Ballast>(u32, Ballast);

impl<Ballast: Clone + Eq + Hash> Puzzle for Ring<Ballast> {
    type State = (u32, Ballast);
    type Move = u32;

    fn moves(&self, _: &Self::State) -> impl IntoIterator<Item = u32> {
        [0, 1, 97, self.0 - 1]
    }

    fn apply(&self, (place, _): &Self::State, step: u32) -> Self::State {
        ((place + step) % self.0, self.1.clone())
    }

    fn is_goal(&self, _: &Self::State) -> bool {
        false
    }
}

#[test]
fn bfs_meets_each_state_once_in_every_kind_of_table() {
    fn visit<Ballast: Clone + Eq + Hash>(ballast: &Ballast) {
        for size in [1, 2, 3, 1024, 1025, 4096, 4097, 16_384, 16_385, 150_000] {
            let ring = Ring(size, ballast.clone());
            let error = Search::new(&ring).bfs(&(0, ballast.clone())).unwrap_err();
            assert!(matches!(error, SearchError::Unsolvable { .. }));
            let (stats, size) = (error.stats(), u64::from(size));
            let counts = (stats.peak_stored(), stats.expanded(), stats.generated());
            assert_eq!(counts, (size, size, 4 * size));
        }
    }
    visit(&());
    visit(&7_u64);
    visit(&[7_u64; 4]);
    visit(&String::new());
}

/// A line with steps of 1 and 2, whose index is right only below `honest_below`.
struct Line {
    honest_below: usize,
    then: usize,
}

impl Puzzle for Line {
    type State = usize;
    type Move = usize;

    fn moves(&self, _: &usize) -> impl IntoIterator<Item = usize> {
        [1, 2]
    }

    fn apply(&self, state: &usize, step: usize) -> usize {
        state + step
    }

    fn is_goal(&self, state: &usize) -> bool {
        *state == 20_000
    }

    fn index_count(&self) -> Option<usize> {
        Some(20_010)
    }

    fn index(&self, state: &usize) -> usize {
        if *state < self.honest_below {
            *state
        } else {
            self.then
        }
    }
}

#[test]
fn a_plainly_broken_index_falls_back_to_hashing() {
    for (honest_below, then) in [(30_000, 0), (0, 0), (0, usize::MAX), (10_000, 1 << 30)] {
        let line = Line { honest_below, then };
        assert_eq!(Search::new(&line).bfs(&0).unwrap().cost(), 10_000);
        assert_eq!(Search::new(&line).dijkstra(&0).unwrap().cost(), 10_000);
    }
    let late_collision = Line {
        honest_below: 10_000,
        then: 5,
    };
    assert_eq!(
        Search::new(&late_collision).dijkstra(&0).unwrap().cost(),
        10_000
    );
}

#[cfg(feature = "parallel")]
#[test]
fn threads_find_the_solution_of_one_thread() {
    use crate::support::puzzles::pancakes::{self, Stack};

    let (puzzle, start) = pancakes::Pancakes::with_sizes(&[4, 7, 1, 9, 3, 8, 2, 6, 10, 5]);
    let weak = |stack: &Stack| pancakes::gaps(stack) * 3 / 5;
    let search = Search::new(&puzzle);
    let alone = search.idastar(&start, &weak).unwrap();
    assert!(
        alone.stats().expanded() > 20_000,
        "it must be worth threads: {alone:?}"
    );
    for threads in [2, 3, 8] {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let together = pool
            .install(|| search.parallel_idastar(&start, &weak))
            .unwrap();
        assert_eq!(together.moves(), alone.moves());
    }
}
