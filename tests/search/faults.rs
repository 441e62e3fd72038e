//! Searches that once had a bad case.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use fewest::algorithms::{AStar, Bfs};
use fewest::tiles::{Goal, Manhattan, Packed16, Size, SlidingPuzzle};
use fewest::{Cost, Guarantee, Limit, Search, SearchError, Stepper, Weight};
use fewest::{from_fn, from_unit_fn};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::graph::Grid;
use crate::heavy_tiles::HeavyTiles;
use crate::solvers::SOLVERS;

static COMPARISONS: AtomicU64 = AtomicU64::new(0);

#[derive(Clone)]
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
        assert!(COMPARISONS.load(Relaxed) < 8192, "shift {shift}");
    }
}

#[test]
fn a_timeout_holds_when_moves_turn_slow() {
    let (timeout, slow) = (Duration::from_millis(200), Duration::from_millis(10));
    for solver in SOLVERS {
        let calls = AtomicU64::new(0);
        let next = |&n: &u64| {
            if calls.fetch_add(1, Relaxed) >= 9000 {
                std::thread::sleep(slow);
            }
            [1, 2].map(|by| n.wrapping_mul(3).wrapping_add(by))
        };
        let puzzle = from_unit_fn(next, |_| false).undirected([u64::MAX / 7]);
        let error = solver
            .run(&Search::new(&puzzle).timeout(timeout), &0, &|_| 0)
            .unwrap_err();
        assert!(
            matches!(
                error,
                SearchError::Stopped {
                    limit: Limit::Time,
                    ..
                }
            ),
            "{solver:?}"
        );
        // Slow calls are counted, since a busy machine makes each take longer.
        let threads = std::thread::available_parallelism().unwrap().get() as u64;
        let threads = if format!("{solver:?}").contains("Parallel") {
            threads
        } else {
            1
        };
        assert!(
            calls.load(Relaxed) <= 9000 + 40 * threads,
            "{solver:?}: {calls:?}"
        );
    }
}

#[test]
fn closures_are_called_once_an_expansion_and_once_a_move() {
    let calls = Cell::new(0);
    let next = |word: &String| {
        calls.set(calls.get() + 1);
        ["a", "b", "c"].map(|letter| (format!("{word}{letter}"), 2))
    };
    let puzzle = from_fn(next, |word| word == "cabba");
    let (search, start, zero) = (Search::new(&puzzle), String::new(), |_: &String| 0);
    let extra = |found: Result<fewest::Solution<usize>, SearchError>| {
        calls.take() - found.unwrap().stats().expanded()
    };
    assert_eq!(extra(search.bfs(&start)), 5);
    assert_eq!(extra(search.dijkstra(&start)), 5);
    // IDA* lists a state again each time that its stack doubles.
    assert!((5..10).contains(&extra(search.idastar(&start, &zero))));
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

#[test]
fn a_stopped_stepper_shows_its_bound_and_its_nearest_state() {
    let line = from_unit_fn(|&n: &u64| [n + 1], |&n| n == 100);
    let half = |&n: &u64| (100 - n) / 2;
    let mut stepper = Stepper::new(&line, AStar::new(&half), [0]).max_expanded(20);
    assert!(stepper.step(1000).is_ready());
    assert_eq!(
        (
            stepper.lower_bound(),
            stepper.nearest().map(|way| way.len())
        ),
        (60, Some(19))
    );
}

type Cell2 = (i32, i32);

#[test]
fn weighted_astar_takes_at_most_about_twice_the_work_of_astar() {
    let (side, mut random) = (316, Pcg32::seed_from_u64(3));
    let rocks: Vec<_> = (0..side * side)
        .map(|_| random.next_u32() % 5 == 0)
        .collect();
    let is_free = |(x, y): Cell2| {
        let is_near_an_end = x < 4 || x > side - 8;
        let is_inside = (0..side).contains(&x) && (0..side).contains(&y);
        is_inside
            && (x != side - 4 || y == 0)
            && (is_near_an_end || !rocks[(y * side + x).cast_unsigned() as usize])
    };
    let steps = |&(x, y): &Cell2| {
        [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
            .into_iter()
            .filter(|&at| is_free(at))
    };
    let (start, goal) = ((0, side - 1), (side - 1, side - 1));
    let grid = from_unit_fn(steps, |&at| at == goal);
    let manhattan = |&(x, y): &Cell2| Cost::from(x.abs_diff(goal.0) + y.abs_diff(goal.1));
    let exact = Search::new(&grid).astar(&start, &manhattan).unwrap();
    assert!(exact.stats().expanded() > 60_000, "{:?}", exact.stats());
    for weight in [1.1, 2.0, 10.0] {
        let found =
            Search::new(&grid).weighted_astar(&start, &manhattan, Weight::new(weight).unwrap());
        assert!(found.unwrap().stats().expanded() <= 2 * exact.stats().expanded());
    }
}

#[test]
fn idastar_takes_few_iterations_where_costs_take_many_values() {
    let puzzle = HeavyTiles::new();
    let start = puzzle
        .0
        .state(&"0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15".parse().unwrap())
        .unwrap();
    let (search, manhattan) = (Search::new(&puzzle), |state: &Packed16| {
        puzzle.manhattan(*state)
    });
    let [astar, idastar] = [
        search.astar(&start, &manhattan),
        search.idastar(&start, &manhattan),
    ]
    .map(Result::unwrap);
    assert_eq!(idastar.cost(), astar.cost());
    assert!(idastar.stats().iterations() < 200, "{:?}", idastar.stats());
    assert!(
        idastar.stats().expanded() < 20 * astar.stats().expanded(),
        "{:?}",
        idastar.stats()
    );
}

#[test]
fn an_anytime_search_improves_until_it_is_optimal_or_stopped() {
    let puzzle = SlidingPuzzle::new(&Goal::BlankFirst.board(Size::new(4, 4).unwrap())).unwrap();
    let start = puzzle
        .state(&"0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15".parse().unwrap())
        .unwrap();
    let list = |nodes| -> Vec<_> {
        let search = Search::new(&puzzle).max_expanded(nodes);
        search
            .anytime(&start, &Manhattan, Weight::new(3.0).unwrap())
            .collect()
    };
    let all: Vec<_> = list(u64::MAX).into_iter().map(Result::unwrap).collect();
    assert!(
        all.len() > 2
            && all.is_sorted_by(|a, b| a.cost() >= b.cost() && a.lower_bound() <= b.lower_bound())
    );
    assert_eq!(
        all.last().map(|best| (best.cost(), best.guarantee())),
        Some((42, Guarantee::LeastCost))
    );

    let mut stopped = list(all[0].stats().expanded() + 10);
    assert!(matches!(
        stopped.pop(),
        Some(Err(SearchError::Stopped { .. }))
    ));
    assert!(matches!(
        stopped.pop().unwrap().unwrap().guarantee(),
        Guarantee::LowerBound(..=42)
    ));
}

#[cfg(feature = "parallel")]
#[test]
fn a_panic_stops_the_other_threads() {
    let (calls, pool) = (
        AtomicU64::new(0),
        rayon::ThreadPoolBuilder::new()
            .num_threads(4)
            .build()
            .unwrap(),
    );
    // The first iteration is worth threads, and the second would never end.
    let next = |&(depth, n): &(u32, u64)| {
        assert!(
            calls.fetch_add(1, Relaxed) != 500_000,
            "the puzzle's own panic"
        );
        [0, 1].map(|bit| {
            (
                (depth + 1, n.wrapping_mul(2) + bit),
                Cost::from(depth == 12),
            )
        })
    };
    let puzzle = from_fn(
        |state: &(u32, u64)| next(state).into_iter().filter(|(to, _)| to.0 < 60),
        |_| false,
    );
    let search = Search::new(&puzzle).max_expanded(200_000_000);
    let run = || pool.install(|| search.parallel_idastar(&(0, 0), &|_: &(u32, u64)| 0));
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).is_err());
    assert!(calls.load(Relaxed) < 150_000_000);
}

#[cfg(feature = "parallel")]
#[test]
fn a_callback_may_wait_for_another_pool() {
    use rayon::prelude::*;

    let (done, finished) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let [own, other] = [2, 1].map(|n| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(n)
                .build()
                .unwrap()
        });
        let grid = Grid {
            corner: (8, 8),
            ..Grid::ENDLESS
        };
        let search = Search::new(&grid)
            .on_progress(|_| other.install(|| std::ops::ControlFlow::Continue(())));
        let cost = |_| {
            search
                .parallel_idastar(&(0, 0), &|_: &(u32, u32)| 0)
                .unwrap()
                .cost()
        };
        done.send(own.install(|| (0..6).into_par_iter().map(cost).sum::<Cost>()))
    });
    assert_eq!(finished.recv_timeout(Duration::from_secs(120)), Ok(96));
}

#[test]
fn an_anytime_solution_never_gets_dearer() {
    let moves: [&[(usize, Cost)]; 6] = [
        &[(1, 10), (2, 1)],
        &[(3, 1)],
        &[(1, 1), (4, 0)],
        &[(5, 10)],
        &[(3, 8)],
        &[],
    ];
    let puzzle = from_fn(|&at: &usize| moves[at].to_vec(), |&at| at == 5);
    let estimate = |&at: &usize| [0, 3, 4, 0, 2, 0][at];
    for nodes in 4..10 {
        let search = Search::new(&puzzle).max_expanded(nodes);
        let found = search.anytime(&0, &estimate, Weight::new(10.0).unwrap());
        let costs: Vec<_> = found.flatten().map(|solution| solution.cost()).collect();
        assert!(costs.is_sorted_by(|a, b| a >= b), "{costs:?}");
        assert_eq!(costs.last(), Some(&13));
    }
}

#[test]
fn listing_the_best_paths_does_not_wander_in_a_free_dead_end() {
    let next = |&at: &u32| match at {
        20 => vec![],
        _ => (0..20)
            .map(|to| (to, 0))
            .chain((at == 0).then_some((20, 1)))
            .collect(),
    };
    let puzzle = from_fn(next, |&at| at == 20);
    let best = Search::new(&puzzle).best_paths([0], &|_: &u32| 0).unwrap();
    let lengths = best.solutions().map(|found| found.unwrap().1.moves().len());
    assert!(lengths.eq([1]));
}

#[test]
fn best_paths_counts_the_real_states_of_a_symmetric_puzzle() {
    let switch_off = |&lamps: &u32| (0..12).map(move |nth| lamps & !(1 << nth));
    let puzzle = from_unit_fn(switch_off, |&lamps| lamps == 0)
        .with_canonical(|lamps: &u32| (1 << lamps.count_ones()) - 1);
    let best = |nodes| {
        Search::new(&puzzle)
            .max_expanded(nodes)
            .best_paths([0xfff], &|_: &u32| 0)
    };
    assert!(matches!(
        best(100),
        Err(SearchError::Stopped {
            limit: Limit::Expanded,
            ..
        })
    ));
    assert_eq!(best(5000).unwrap().count(), Some(479_001_600));
}

#[test]
fn distances_end_without_an_error_if_only_a_longer_way_was_dropped() {
    for (dear, limit) in [(9, 5), (Cost::MAX, Cost::MAX)] {
        let next = |&at: &u8| {
            if at < 2 {
                vec![(at + 1, dear), (at + 1, 1)]
            } else {
                vec![]
            }
        };
        let puzzle = from_fn(next, |_| false);
        let list = |limit| -> Result<Vec<_>, _> {
            Search::new(&puzzle)
                .max_cost(limit)
                .distances([0], fewest::Metric::Cost)
                .collect()
        };
        assert_eq!(list(limit), Ok(vec![(0, 0), (1, 1), (2, 2)]));
        assert!(list(1).is_err());
    }
}

#[test]
fn solve_needs_little_more_than_a_path_of_large_states() {
    let next = |path: &Vec<u8>| [1, 2].map(|turn| [&[turn], &path[..path.len() - 1]].concat());
    let puzzle =
        from_unit_fn(next, |path| path.starts_with(&[2, 2, 2])).with_heap_bytes(Vec::capacity);
    let search = Search::new(&puzzle).max_memory(1_500_000);
    let found = search.solve(&vec![0; 100_000], &|_: &Vec<u8>| 0).unwrap();
    assert_eq!(found.cost(), 3);
}
