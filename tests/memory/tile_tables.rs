//! The memory of the tile solver's pattern tables.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fewest::tiles::{Board, Goal, Solver};

use crate::allocator::peak_of;
use crate::alone;

static HAS_BUILT: AtomicBool = AtomicBool::new(false);

/// Solves the second board of Korf, 1985. Returns the most bytes held, and whether tables were built.
fn solve_within(limit: usize) -> (usize, bool) {
    let board: Board = "13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6".parse().unwrap();
    let solver = Solver::new(Goal::BlankFirst).max_memory(limit).threads(2);
    let solver = solver.on_progress(|progress| {
        HAS_BUILT.fetch_or(progress.built().is_some(), Relaxed);
        ControlFlow::Continue(())
    });
    let (found, peak) = peak_of(|| solver.solve(&board));
    assert_eq!(found.unwrap().cost(), 55);
    (peak, HAS_BUILT.swap(false, Relaxed))
}

#[test]
fn tables_stay_within_the_memory_limit() {
    alone(|| {
        // The pruning automata are built once in a process, outside any limit.
        solve_within(300_000);

        for (limit, is_room_for_tables) in [(300_000, false), (1_500_000, true), (8_000_000, true)]
        {
            let (peak, has_built) = solve_within(limit);
            assert!(peak <= limit, "{peak} of {limit}");
            assert_eq!(has_built, is_room_for_tables, "{limit}");
        }
    });
}
