//! Parallel IDA* beside panics and other thread pools.
#![cfg(feature = "parallel")]

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use fewest::{Cost, Search, from_fn};

use crate::support::graph::Grid;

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
fn it_waits_for_no_pool() {
    // The pool's other worker is held until the search has returned.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .build()
        .unwrap();
    let (release, held) = std::sync::mpsc::channel::<()>();
    pool.spawn(move || _ = held.recv());
    let search = Search::new(&Grid::ENDLESS).max_expanded(300_000);
    let error = pool.install(|| search.parallel_idastar(&(0, 0), &|_: &(u32, u32)| 0));
    assert!(matches!(error, Err(fewest::SearchError::Stopped { .. })));
    release.send(()).unwrap();
}

#[test]
fn the_count_of_threads_is_the_search_s_or_else_the_pool_s() {
    let threads = |search: Search<_>| {
        let ids = std::sync::Mutex::new(std::collections::HashSet::new());
        let heuristic = |_: &(u32, u32)| {
            ids.lock().unwrap().insert(std::thread::current().id());
            0
        };
        search
            .max_expanded(300_000)
            .parallel_idastar(&(0, 0), &heuristic)
            .unwrap_err();
        ids.into_inner().unwrap().len()
    };
    let search = Search::new(&Grid::ENDLESS);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    assert_eq!(threads(search.clone().threads(1)), 1);
    assert_eq!(pool.install(|| threads(search.clone())), 1);
    assert!(pool.install(|| threads(search.clone().threads(3))) > 1);
}
