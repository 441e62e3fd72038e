//! What must work, or fail with a reason, where there is no clock, thread or file.

use std::{fmt::Display, ops::ControlFlow, task::Poll, time::Duration};

use fewest::tiles::{Board, Manhattan, Packed16, PatternDb, SlidingPuzzle, Solver};
use fewest::{DistanceTable, Search, Stepper, algorithms::AStar};
use fewest::{pattern::PatternTable, rank::Digits};
use rayon::prelude::*;

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

/// A puzzle, and a start that takes 22 moves.
fn task() -> (SlidingPuzzle, Packed16) {
    let puzzle = SlidingPuzzle::new(&board("123804765")).unwrap();
    let start = puzzle.state(&board("270683451")).unwrap();
    (puzzle, start)
}

fn assert_fails<T>(result: Result<T, impl Display>, reason: &str) {
    assert!(result.is_err_and(|error| error.to_string().contains(reason)));
}

fn assert_rayon_works() {
    assert_eq!((1..=100_u32).into_par_iter().sum::<u32>(), 5050);
}

#[unsafe(no_mangle)]
extern "C" fn probe_a_table_large_enough_for_threads() {
    let halving = fewest::from_unit_fn(|&[n]: &[u32; 1]| [[n / 2]], |&[n]| n == 0);
    let ranking = Digits::new([100_000]).unwrap();
    let table = PatternTable::build(&Search::new(&halving), ranking).unwrap();
    assert_eq!(table.distance(&[99_999]), Some(17));
    assert_rayon_works();
}

#[unsafe(no_mangle)]
extern "C" fn probe_steps() {
    let (puzzle, start) = task();
    let mut stepper = Stepper::new(&puzzle, AStar::new(&Manhattan), [start]);
    assert!(stepper.step(10).is_pending());
    loop {
        if let Poll::Ready(found) = stepper.step(10) {
            break assert_eq!(found.unwrap().cost(), 22);
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn probe_limits() {
    let (puzzle, start) = task();
    let cancelled = Search::new(&puzzle).on_progress(|progress| match progress.stats().expanded() {
        0..100 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    assert_fails(cancelled.bfs(&start), "progress callback");
    let timed = Search::new(&puzzle).timeout(Duration::from_secs(9));
    assert_fails(timed.bfs(&start), "no clock");
}

#[unsafe(no_mangle)]
extern "C" fn probe_pattern_tables_and_threads() {
    let (puzzle, start) = task();
    let db = PatternDb::builder(puzzle.goal()).build().unwrap();
    let found = Search::new(&puzzle).parallel_idastar(&start, &db);
    assert_eq!(found.unwrap().cost(), 22);
    assert_fails(db.save("tables"), "no file system");
    assert_rayon_works();
}

#[unsafe(no_mangle)]
extern "C" fn probe_solver() {
    let (goal, start) = (board("123804765"), board("270683451"));
    let threaded = Solver::new(&goal).threads(2);
    assert_eq!(threaded.solve(&start).unwrap().cost(), 22);
    let timed = Solver::new(&goal).timeout(Duration::from_secs(9));
    assert_fails(timed.solve(&start), "no clock");
    assert_rayon_works();
}

#[unsafe(no_mangle)]
extern "C" fn probe_a_table_saved_on_64_bits() {
    let puzzle = SlidingPuzzle::new(&board("1 2 3/4 5 0")).unwrap();
    let bytes = include_bytes!("../../tests/fixtures/2x3.v1.distances");
    let table = DistanceTable::read_from(&bytes[..], &Search::new(&puzzle)).unwrap();
    assert_eq!(table.states_at(21).len(), 1);
}
