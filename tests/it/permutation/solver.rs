//! The solver on large puzzles, with its limits, and the other solvers on the same puzzles.

use std::ops::ControlFlow;
use std::time::Duration;

use fewest::permutation::{Definition, PermutationSolver};
use fewest::{DistanceTable, Limit, Metric, Search, SearchError, check};

use super::puzzles::{cube, top_spin};

/// Nine turns, which are the fewest.
const NINE: &str = "R U2 F' L D B2 R' F U'";

#[test]
fn threads_change_no_length_and_filters_are_kept() {
    let cube = cube("UDRLFB").0.build().unwrap();
    let position = cube.scramble(&format!("{NINE} L2")).unwrap();
    let solver = PermutationSolver::new(&cube).threads(3);
    let first = solver.solve(&position).unwrap();
    let solver = solver.threads(1);
    let second = solver.solve(&position).unwrap();
    assert_eq!((first.cost(), second.cost()), (10, 10));
    assert!(second.stats().generated() < first.stats().generated() / 2);

    // A shared sweep has left nothing out: each of these ends on a state at its edge.
    for end in [
        "R U F L D",
        "B' D2 L' F2 U'",
        "D F2 R' B U2",
        "L2 B R2 D' F",
    ] {
        let position = cube.scramble(&format!("{end} R2 U' L")).unwrap();
        assert_eq!(solver.solve(&position).unwrap().cost(), 8, "{end}");
    }
}

#[test]
fn a_short_scramble_takes_little_work() {
    let cube = cube("UDRLFB").0.build().unwrap();
    let solver = PermutationSolver::new(&cube).max_expanded(100);
    for (scramble, solution) in [("", ""), ("R R", "R2"), ("R U F'", "F U' R'")] {
        let found = solver.solve(&cube.scramble(scramble).unwrap()).unwrap();
        assert_eq!(cube.format(found.moves()), solution);
    }
}

#[test]
fn every_limit_stops_it() {
    let cube = cube("UDRLFB").0.build().unwrap();
    let position = cube.scramble(NINE).unwrap();
    let solver = || PermutationSolver::new(&cube);
    let cancel = |progress: &fewest::Progress| match progress.stats().expanded() {
        ..1000 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    for (solver, wanted) in [
        (solver().max_expanded(1000), Limit::Expanded),
        (solver().max_cost(4), Limit::Cost),
        (solver().max_memory(100), Limit::Memory),
        (solver().timeout(Duration::ZERO), Limit::Time),
        (solver().on_progress(cancel), Limit::Cancelled),
    ] {
        let answer = solver.solve(&position);
        assert!(
            matches!(answer, Err(SearchError::Stopped { limit, .. }) if limit == wanted),
            "{answer:?}"
        );
    }
}

#[test]
fn a_thousand_pieces_work() {
    let mut rules = Definition::new();
    let sizes = [(255, 1), (255, 128), (255, 3), (235, 2)];
    for (name, (len, orientations)) in ["A", "B", "C", "D"].into_iter().zip(sizes) {
        let set = rules.set(name, len, orientations).unwrap();
        let swap = set.cycle([0, len - 1]).twist([orientations - 1, 0]);
        rules.turn(name, [set.cycle(0..len)]).unwrap();
        rules.turn(&name.to_lowercase(), [swap]).unwrap();
    }
    rules.quarter_turns();
    let puzzle = rules.build().unwrap();
    let position = puzzle.scramble("B b A254 d c").unwrap();
    let found = PermutationSolver::new(&puzzle).max_memory(1 << 20);
    assert_eq!(found.solve(&position).unwrap().cost(), 5);
}

#[test]
fn the_checker_and_the_tables_take_it() {
    let (mut rules, ..) = cube("UR");
    rules.quarter_turns();
    let puzzle = rules.build().unwrap();
    let report = check(&puzzle, &puzzle.scramble("R U").unwrap(), 300);
    report.rules().unwrap();
    report.reversible().unwrap();

    let (ring, _) = top_spin(6);
    let table = DistanceTable::from_goals(&Search::new(&ring), Metric::Moves).unwrap();
    let states = table.state_count();
    assert_eq!(Some(states as u128), ring.count().unwrap().to_u128());
}

#[test]
fn a_position_of_another_puzzle_is_not_taken_on_trust() {
    let cube = cube("UR").0.build().unwrap();
    let solver = PermutationSolver::new(&cube).max_expanded(0);
    let other = top_spin(5).0.solved();
    assert!(matches!(
        solver.solve(&other),
        Err(SearchError::InvalidStart { .. })
    ));
    assert!(cube.play(&other, "R").is_err());

    // Its bytes happen to be those of a cube with some corners swapped and twisted.
    let answer = solver.solve(&top_spin(20).0.solved());
    assert!(matches!(answer, Err(SearchError::Unsolvable { .. })));
}
