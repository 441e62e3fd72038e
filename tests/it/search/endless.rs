//! Every limit stops every solver in a space that has no end.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use fewest::{Limit, Search, SearchError, Stats};

use crate::support::graph::Grid;
use crate::support::solvers::{SOLVERS, Solver};

fn stopped_by(expected: Limit, solver: Solver, search: &Search<Grid>) -> Stats {
    match solver.run(search, &(0, 0), &|_| 0) {
        Err(SearchError::Stopped { limit, stats, .. }) if limit == expected => stats,
        other => panic!("{solver:?}: {other:?}"),
    }
}

#[test]
fn the_node_limit_is_never_passed() {
    for (&solver, limit) in SOLVERS.iter().flat_map(|s| [(s, 0), (s, 7), (s, 300_000)]) {
        for needs_cycle_check in [true, false] {
            let grid = Grid {
                needs_cycle_check,
                ..Grid::ENDLESS
            };
            let stats = stopped_by(
                Limit::Expanded,
                solver,
                &Search::new(&grid).max_expanded(limit),
            );
            assert!(
                (limit / 2..=limit).contains(&stats.expanded()),
                "{solver:?}: {stats:?}"
            );
        }
    }
}

#[test]
fn the_cost_limit_stops_an_endless_search() {
    for &solver in SOLVERS
        .iter()
        .filter(|s| !matches!(s, Solver::FromStart(_)))
    {
        stopped_by(
            Limit::Cost,
            solver,
            &Search::new(&Grid::ENDLESS).max_cost(15),
        );
    }
}

#[test]
fn the_timeout_stops_an_endless_search() {
    for &solver in SOLVERS {
        let search = Search::new(&Grid::ENDLESS).timeout(Duration::from_millis(20));
        stopped_by(Limit::Time, solver, &search);
    }
}

#[test]
fn the_memory_limit_stops_a_search_that_grows() {
    let corridor = Grid {
        corner: (u32::MAX, 0),
        ..Grid::ENDLESS
    };
    let exact = |state: &(u32, u32)| u64::from(u32::MAX - state.0);
    for (solver, bytes) in SOLVERS
        .iter()
        .flat_map(|s| [(s, 0), (s, 5000), (s, 3 << 20)])
    {
        match solver.run(&Search::new(&corridor).max_memory(bytes), &(0, 0), &exact) {
            Err(SearchError::Stopped {
                limit: Limit::Memory,
                stats,
                ..
            }) => {
                assert!(stats.peak_bytes() <= bytes as u64, "{solver:?}: {stats:?}");
            }
            other => panic!("{solver:?}: {other:?}"),
        }
    }
}

#[test]
fn the_callback_sees_progress_and_cancels() {
    for &solver in SOLVERS {
        let last = AtomicU64::new(0);
        let search = Search::new(&Grid::ENDLESS).on_progress(|progress| {
            let expanded = progress.stats().expanded();
            assert!(last.swap(expanded, Relaxed) <= expanded);
            if expanded < 100_000 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        assert!(stopped_by(Limit::Cancelled, solver, &search).expanded() >= 100_000);
    }
}
