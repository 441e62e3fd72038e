//! What happens at the very edge of a limit.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use fewest::algorithms::AStar;
use fewest::{Cost, Limit, Search, SearchError, Stepper, from_fn, from_unit_fn};

use crate::support::graph::{Graph, Grid};
use crate::support::solvers::SOLVERS;

#[test]
fn a_search_succeeds_with_exactly_the_nodes_that_it_needs() {
    let graph = Graph::new(&[(0, 1, 1), (0, 2, 1), (1, 3, 1), (3, 4, 1)], &[4]);
    for solver in SOLVERS.iter().filter(|solver| !solver.is_table()) {
        let run = |nodes| solver.run(&Search::new(&graph).max_expanded(nodes), &0, &|_| 0);
        let needed = run(u64::MAX).unwrap().stats().expanded();
        assert!(
            run(needed).is_ok() && run(needed - 1).is_err(),
            "{solver:?}"
        );
    }
}

#[test]
fn a_limit_ends_a_listing_with_one_error() {
    let grid = Grid {
        corner: (10, 10),
        ..Grid::ENDLESS
    };
    let exact = |&(x, y): &(u32, u32)| u64::from(20 - x - y);
    let search = Search::new(&grid).max_expanded(100);
    let mut all: Vec<_> = search.optimal_solutions(&(0, 0), &exact).collect();
    assert!(matches!(all.pop(), Some(Err(SearchError::Stopped { .. }))));
    assert!(all.len() > 1 && all.iter().all(Result::is_ok));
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
        let puzzle = from_unit_fn(next, |_| false).with_predecessors([u64::MAX / 7], next);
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

#[test]
fn an_error_of_solve_says_that_memory_had_filled_and_what_was_proved() {
    let grid = fewest::from_unit_fn(
        |&(x, y): &(u32, u32)| [(x + 1, y), (x, y + 1)],
        |&at| at == (200, 200),
    );
    let search = Search::new(&grid).max_expanded(20_000);
    let zero = |_: &(u32, u32)| 0;
    for (search, has_filled) in [(search.clone(), false), (search.max_memory(100_000), true)] {
        let error = search.solve(&(0, 0), &zero).unwrap_err();
        let SearchError::Stopped {
            limit: Limit::Expanded,
            memory_filled,
            lower_bound,
            ..
        } = error
        else {
            panic!("{error}");
        };
        assert_eq!(memory_filled, has_filled);
        assert!((30..400).contains(&lower_bound), "{lower_bound}");
        let text = error.to_string();
        assert_eq!(
            text.contains("memory had filled") && text.ends_with(&format!(" {lower_bound}")),
            has_filled,
            "{text}"
        );
    }
}
