//! The solver on large puzzles, with its limits, and the other solvers on the same puzzles.

use std::ops::ControlFlow;
use std::time::Duration;

use fewest::permutation::{Definition, PermutationPuzzle, PermutationSolver, Position};
use fewest::{DistanceTable, Limit, Metric, Puzzle, Search, SearchError, check};

use super::puzzles::{cube, top_spin};

/// Nine turns, which are the fewest.
const NINE: &str = "R U2 F' L D B2 R' F U'";
/// Its four solutions of nine turns are `F2 U R' L F2 R L' U F2` and the other orders of `R` and `L`.
const U_PERMUTATION: &str = "R U' R U R U R U' R' U' R2";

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
fn a_position_or_a_set_of_another_puzzle_is_refused() {
    let (rules, edges, _) = cube("UR");
    let puzzle = rules.build().unwrap();
    let (other, other_edges, _) = cube("UF");
    let other = other.build().unwrap();
    for position in [
        other.scramble("U").unwrap(),
        top_spin(20).0.solved(),
        top_spin(5).0.solved(),
    ] {
        let by_solver = PermutationSolver::new(&puzzle).solve(&position);
        for answer in [by_solver, Search::new(&puzzle).bfs(&position)] {
            assert!(matches!(answer, Err(SearchError::InvalidStart { .. })));
        }
        assert!(puzzle.play(&position, "R").is_err());
        assert!(puzzle.pieces(&position, edges).is_err());
    }
    assert!(puzzle.pieces(&puzzle.solved(), other_edges).is_err());
    assert!(puzzle.clone().play(&puzzle.solved(), "R").is_ok());
}

#[test]
fn the_limits_cover_a_whole_listing() {
    let cube = cube("UDRLFB").0.build().unwrap();
    let position = cube.scramble("R2 U2 R2 U2 R2 U2").unwrap();
    let solver = PermutationSolver::new(&cube).threads(1);
    let all: Vec<_> = solver
        .optimal_solutions(&position)
        .map(Result::unwrap)
        .collect();
    assert_eq!(all.len(), 8);
    for found in &all {
        assert_eq!(found.cost(), 6);
        assert_eq!(
            cube.play(&position, &cube.format(found.moves())),
            Ok(cube.solved())
        );
    }

    let nodes = all[0].stats().expanded() + 10;
    let solver = PermutationSolver::new(&cube).threads(1).max_expanded(nodes);
    let some: Vec<_> = solver.optimal_solutions(&position).collect();
    let [Ok(_), Err(error)] = &some[..] else {
        panic!("{some:?}");
    };
    assert_eq!(error.stats().expanded(), nodes);
}

#[test]
fn moves_that_commute_are_listed_in_one_order() {
    let cube = cube("UDRLFB").0.build().unwrap();
    let solver = PermutationSolver::new(&cube);
    for (scramble, count) in [("", 1), ("U D R L", 1), (U_PERMUTATION, 1)] {
        let all = solver.optimal_solutions(&cube.scramble(scramble).unwrap());
        assert_eq!(all.map(Result::unwrap).count(), count, "{scramble}");
    }
}

#[test]
fn the_cross_has_its_published_distances() {
    let (mut rules, edges, corners) = cube("UDRLFB");
    rules.ignore(corners, 0..8).unwrap();
    rules.ignore(edges, (0..4).chain(8..12)).unwrap();
    let cross = rules.build().unwrap();
    let table = DistanceTable::from_goals(&Search::new(&cross), Metric::Moves).unwrap();
    let counts = (0..=8).map(|distance| table.states_at(distance).count());
    assert!(counts.eq([1, 15, 158, 1394, 9809, 46_381, 97_254, 34_966, 102]));
    let hardest = table.states_at(8).next().unwrap();
    assert_eq!(
        PermutationSolver::new(&cross)
            .solve(hardest)
            .unwrap()
            .cost(),
        8
    );
}

#[test]
fn a_solution_keeps_to_the_chosen_moves() {
    let (mut rules, ..) = cube("UDRLFB");
    rules.only_moves("R U").unwrap();
    let puzzle = rules.build().unwrap();
    let solve = |moves| PermutationSolver::new(&puzzle).solve(&puzzle.scramble(moves).unwrap());
    assert_eq!(solve("F2 U L R' F2 L' R U F2").unwrap().cost(), 11);
    assert!(matches!(solve("R F"), Err(SearchError::Unsolvable { .. })));
}

/// Sets of 128 orientations, whose group takes minutes, and a position of it that no scramble made.
fn tangle(sets: usize, len: usize, scramble: &str) -> (PermutationPuzzle, Position) {
    let mut rules = Definition::new();
    let sets: Vec<_> = (0..sets)
        .map(|name| rules.set(&name.to_string(), len, 128).unwrap())
        .collect();
    rules
        .turn("A", sets.iter().map(|set| set.cycle(0..len)))
        .unwrap();
    let swaps = sets
        .iter()
        .zip(1..)
        .map(|(set, other)| set.cycle([0, other]).twist([1, 0]));
    rules.turn("B", swaps).unwrap();
    rules.quarter_turns();
    let puzzle = rules.build().unwrap();
    let position = puzzle.scramble(scramble).unwrap();
    let (pieces, twists): (Vec<_>, Vec<_>) = puzzle
        .pieces(&position, sets[0])
        .unwrap()
        .into_iter()
        .unzip();
    let position = puzzle
        .arrange(&position, sets[0], &pieces, &twists)
        .unwrap();
    (puzzle, position)
}

#[test]
fn a_position_near_solved_does_not_wait_for_the_group() {
    for (sets, len) in [(1, 64), (4, 250)] {
        let (puzzle, position) = tangle(sets, len, "A B A");
        let found = PermutationSolver::new(&puzzle).solve(&position).unwrap();
        assert_eq!(found.cost(), 3);
        assert!(found.stats().peak_bytes() < 1 << 20);
        assert_eq!(Search::new(&puzzle).bfs(&position).unwrap().cost(), 3);
    }
}

#[test]
fn the_group_keeps_to_the_limits() {
    let (puzzle, position) = tangle(4, 250, "A100 B A70 B50");
    let solver = || PermutationSolver::new(&puzzle);
    for (solver, wanted) in [
        (solver().max_memory(1 << 20), Limit::Memory),
        (solver().timeout(Duration::from_millis(20)), Limit::Time),
        (
            solver().on_progress(|_| ControlFlow::Break(())),
            Limit::Cancelled,
        ),
    ] {
        let answer = solver.count();
        assert!(
            matches!(answer, Err(SearchError::Stopped { limit, .. }) if limit == wanted),
            "{answer:?}"
        );
    }
    let error = solver()
        .max_memory(1 << 20)
        .max_expanded(20_000)
        .solve(&position)
        .unwrap_err();
    assert!(matches!(error, SearchError::Stopped { .. }), "{error}");
    assert!(error.stats().peak_bytes() <= 1 << 20);
}

#[test]
fn a_bandaged_cube_takes_as_many_moves_depth_first_as_by_bfs() {
    let (mut rules, edges, corners) = cube("UDRLFB");
    rules.glue([(edges, 0), (corners, 0)]).unwrap();
    rules.forbid(corners, 6, [1, 2]).unwrap();
    let puzzle = rules.build().unwrap();
    let solver = PermutationSolver::new(&puzzle);
    let mut depth_first = 0;
    for stride in 5..15 {
        let position = (1..=9).fold(puzzle.solved(), |position, step| {
            let legal = Vec::from_iter(puzzle.moves(&position));
            puzzle.apply(&position, legal[step * stride % legal.len()])
        });
        let found = solver.solve(&position).unwrap();
        let by_bfs = Search::new(&puzzle).bidirectional_bfs(&position).unwrap();
        assert_eq!(found.cost(), by_bfs.cost());
        assert_eq!(
            puzzle.play(&position, &puzzle.format(found.moves())),
            Ok(puzzle.solved())
        );
        depth_first += u32::from(found.stats().iterations() > 1);
    }
    assert!(depth_first >= 3, "{depth_first}");
}

#[test]
fn moves_that_commute_keep_both_orders_where_one_may_be_illegal() {
    let mut rules = Definition::new();
    let ring = rules.set("ring", 61, 1).unwrap();
    let dial = rules.set("dial", 1, 101).unwrap();
    rules
        .turn("A", [ring.cycle(0..61), dial.cycle([0]).twist([1])])
        .unwrap();
    for (name, moves) in [("B", "A13"), ("C", "A150"), ("D", "A1702")] {
        rules.sequence(name, moves).unwrap();
    }
    for place in (3..61).step_by(3) {
        rules.forbid(ring, place, [0]).unwrap();
    }
    rules.quarter_turns();
    let puzzle = rules.build().unwrap();
    let solver = PermutationSolver::new(&puzzle)
        .max_memory(20_000)
        .max_cost(9);
    let mut depth_first = 0;
    for times in (1..6000).step_by(97).filter(|times| times % 61 % 3 > 0) {
        let position = puzzle.scramble(&format!("A{times}")).unwrap();
        let found = solver.solve(&position).ok();
        let by_bfs = Search::new(&puzzle)
            .max_cost(9)
            .bidirectional_bfs(&position)
            .ok();
        let costs = [&found, &by_bfs].map(|found| found.as_ref().map(fewest::Solution::cost));
        assert_eq!(costs[0], costs[1], "{times}");
        depth_first += u32::from(found.is_some_and(|found| found.stats().iterations() > 1));
    }
    assert!(depth_first > 5, "{depth_first}");
    let both = solver.optimal_solutions(&puzzle.scramble("A B").unwrap());
    assert_eq!(both.map(Result::unwrap).count(), 2);
}
