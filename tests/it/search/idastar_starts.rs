//! IDA* from many starts: their estimates count as work, for the clock and for a step.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::Poll;
use std::time::Duration;

use fewest::algorithms::IdaStar;
use fewest::{Cost, Limit, Search, SearchError, Stepper};

use crate::support::graph::Grid;

type Estimate<'a> = &'a (dyn Fn(&(u32, u32)) -> Cost + Sync);

const STARTS: u32 = 3000;

fn starts() -> impl Iterator<Item = (u32, u32)> {
    (0..STARTS).map(|x| (x, 0))
}

/// Runs serial IDA*, or else the parallel one if there is one, and gives the limit that stopped it.
fn stopped(search: &Search<Grid>, estimate: Estimate, is_parallel: bool) -> Limit {
    let answer = match is_parallel {
        #[cfg(feature = "parallel")]
        true => search.run(fewest::algorithms::ParallelIdaStar::new(estimate), starts()),
        _ => search.run(IdaStar::new(estimate), starts()),
    };
    match answer {
        Err(SearchError::Stopped { limit, .. }) => limit,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_timeout_holds_while_slow_starts_are_estimated() {
    for is_parallel in [false, true] {
        let calls = AtomicU64::new(0);
        let slow = |_: &(u32, u32)| {
            calls.fetch_add(1, Relaxed);
            std::thread::sleep(Duration::from_millis(1));
            0
        };
        let search = Search::new(&Grid::ENDLESS).timeout(Duration::from_millis(100));
        assert_eq!(stopped(&search, &slow, is_parallel), Limit::Time);
        // Each call takes at least 1 ms, so a busy machine only makes fewer.
        assert!(calls.load(Relaxed) <= 110, "{calls:?}");
    }
}

/// All starts but the first lie beyond every bound, so an iteration estimates them and expands none.
#[test]
fn every_iteration_looks_at_the_clock_among_its_starts() {
    for is_parallel in [false, true] {
        let since_look = AtomicU64::new(0);
        let estimate = |&(x, y): &(u32, u32)| {
            assert!(since_look.fetch_add(1, Relaxed) < u64::from(STARTS));
            if x == 0 || y > 0 { 0 } else { 1000 }
        };
        let search = Search::new(&Grid::ENDLESS).on_progress(|progress| {
            since_look.store(0, Relaxed);
            if progress.bound() < 5 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        assert_eq!(stopped(&search, &estimate, is_parallel), Limit::Cancelled);
    }
}

#[test]
fn a_step_estimates_only_its_share_of_the_starts() {
    let grid = Grid {
        corner: (STARTS, 2),
        needs_cycle_check: false,
    };
    let calls = AtomicU64::new(0);
    let estimate = |&(x, y): &(u32, u32)| {
        calls.fetch_add(1, Relaxed);
        Cost::from(STARTS - x + 2 - y)
    };
    let mut stepper = Stepper::new(&grid, IdaStar::new(&estimate as Estimate), starts());
    let solution = loop {
        let poll = stepper.step(10);
        // An expansion has two children, and a stepper estimates each twice.
        assert!(calls.swap(0, Relaxed) <= 41);
        if let Poll::Ready(answer) = poll {
            break answer.unwrap();
        }
    };
    assert_eq!(solution.cost(), 3);
    assert_eq!(stepper.start(), Some(&(STARTS - 1, 0)));
}
