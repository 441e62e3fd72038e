//! Names of moves, and what is said of bad definitions, positions and scrambles.

use fewest::permutation::{Definition, PermutationError, PermutationPuzzle, PermutationSolver};
use fewest::{Puzzle, SearchError};

use super::puzzles::{cube, top_spin};

/// All moves, each of which is read back as itself.
fn names(puzzle: &PermutationPuzzle) -> String {
    let solved = puzzle.solved();
    let turns: Vec<_> = puzzle.moves(&solved).into_iter().collect();
    for &turn in &turns {
        let read = puzzle.scramble(puzzle.name(turn));
        assert_eq!(read, Ok(puzzle.apply(&solved, turn)));
    }
    puzzle.format(&turns)
}

fn message<T: std::fmt::Debug>(result: Result<T, PermutationError>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn powers_have_their_shortest_names_in_both_metrics() {
    assert_eq!(names(&top_spin(5).0), "A A2 A2' A' B");
    let (mut rules, ..) = cube("UR");
    assert_eq!(names(&rules.build().unwrap()), "U U2 U' R R2 R'");
    rules.quarter_turns();
    let puzzle = rules.build().unwrap();
    assert_eq!(names(&puzzle), "U U' R R'");
    assert_eq!(puzzle.scramble("U2'\tR7\n"), puzzle.scramble("U U R'"));
    assert_eq!(puzzle.scramble("U999999999"), puzzle.scramble("U'"));
}

#[test]
fn a_defined_name_wins_and_every_power_keeps_one_of_its_own() {
    let mut rules = Definition::new();
    let set = rules.set("s", 8, 1).unwrap();
    rules.turn("M1", [set.cycle(0..4)]).unwrap();
    rules.turn("M12", [set.cycle([4, 5])]).unwrap();
    rules.turn("back", [set.cycle([3, 2, 1, 0])]).unwrap();
    rules.turn("again", [set.cycle([5, 4])]).unwrap();
    rules.turn("rest", []).unwrap();
    let puzzle = rules.build().unwrap();
    assert_eq!(names(&puzzle), "M1 M16 M12 back");
    assert_eq!(puzzle.scramble("again rest"), puzzle.scramble("M12"));
}

#[test]
fn a_twist_goes_by_the_place_that_a_piece_leaves() {
    let mut rules = Definition::new();
    let set = rules.set("s", 3, 5).unwrap();
    let by_cycle = set.cycle([2, 0, 1]).twist([3, 1, 2]);
    let by_sources = set.permutation([2, 0, 1]).twist([1, 2, 3]);
    rules.turn("C", [by_cycle]).unwrap();
    rules.turn("P", [by_sources]).unwrap();
    let puzzle = rules.build().unwrap();
    for name in ["C", "P"] {
        let pieces = puzzle.pieces(&puzzle.scramble(name).unwrap(), set);
        assert_eq!(pieces.unwrap(), [(2, 3), (0, 1), (1, 2)]);
    }
}

#[test]
fn a_rotation_is_in_scrambles_and_in_no_solution() {
    let mut rules = Definition::new();
    let set = rules.set("s", 4, 1).unwrap();
    rules.turn("A", [set.cycle([0, 1])]).unwrap();
    rules.turn("B", [set.cycle([2, 3])]).unwrap();
    let half_turn = [set.cycle([0, 2]), set.cycle([1, 3])];
    rules.rotation("y", half_turn).unwrap();
    let puzzle = rules.build().unwrap();
    assert_eq!(names(&puzzle), "A B");
    let solve = |moves| PermutationSolver::new(&puzzle).solve(&puzzle.scramble(moves).unwrap());
    assert_eq!(puzzle.format(solve("y A y'").unwrap().moves()), "B");
    assert!(matches!(solve("y"), Err(SearchError::Unsolvable { .. })));
}

#[test]
fn bad_sets_are_named() {
    let mut rules = Definition::new();
    assert_eq!(message(rules.build()), "a puzzle needs a set of pieces");
    let set = rules.set("a", 255, 1).unwrap();
    rules.set("b", 255, 128).unwrap();
    rules.set("c", 255, 1).unwrap();
    for (name, pieces, orientations, fault) in [
        ("a", 1, 1, "it is defined twice"),
        ("d", 0, 1, "0 pieces, but a set has 1 to 255"),
        ("d", 256, 1, "256 pieces, but a set has 1 to 255"),
        ("d", 1, 0, "0 orientations, but a set has 1 to 128"),
        ("d", 1, 129, "129 orientations, but a set has 1 to 128"),
        ("d", 236, 1, "it makes over 1000 pieces in all"),
    ] {
        let said = message(rules.set(name, pieces, orientations));
        assert_eq!(said, format!("set {name:?}: {fault}"));
    }
    let said = message(rules.solved(set, &[1, 2], &[]));
    assert_eq!(said, r#"set "a": 2 pieces for 255 places"#);
}

#[test]
fn bad_moves_are_named() {
    let (mut rules, edges, corners) = cube("U");
    let twice = "place 1, counted from 0, is listed twice";
    for (cycles, fault) in [
        (vec![corners.cycle([1, 2, 1])], twice),
        (vec![corners.cycle([0, 1]), corners.cycle([1, 2])], twice),
        (vec![corners.permutation([0, 1, 1, 3, 4, 5, 6, 7])], twice),
        (vec![corners.permutation(0..7)], "7 pieces for 8 places"),
        (
            vec![corners.cycle([0, 8])],
            "place 8, counted from 0, is not one of its 8",
        ),
        (
            vec![corners.cycle(0..)],
            "place 8, counted from 0, is not one of its 8",
        ),
        (
            vec![corners.cycle([0, 1]).twist([1])],
            "1 orientations for 2 pieces",
        ),
        (
            vec![corners.cycle([0]).twist([3])],
            "orientation 3 is not below 3",
        ),
    ] {
        let said = message(rules.turn("M", cycles));
        assert_eq!(said, format!(r#"move "M": set "corners": {fault}"#));
    }
    for (name, fault) in [
        ("U", "it is defined twice"),
        ("", "a name is one word"),
        ("a b", "a name is one word"),
    ] {
        let said = message(rules.turn(name, [edges.cycle([0, 1])]));
        assert_eq!(said, format!("move {name:?}: {fault}"));
    }
    let said = message(rules.turn("M", [top_spin(5).1.cycle([0, 1])]));
    assert_eq!(said, r#"move "M": a set belongs to another definition"#);
}

#[test]
fn a_move_of_a_huge_order_needs_quarter_turns() {
    let mut rules = Definition::new();
    let set = rules.set("s", 60, 1).unwrap();
    let cycles = [0..17, 17..36, 36..59].map(|places| set.cycle(places));
    rules.turn("M", cycles).unwrap();
    let said = message(rules.build());
    assert_eq!(
        said,
        r#"move "M": with its powers there are over 4096 moves"#
    );
    rules.quarter_turns();
    assert_eq!(names(&rules.build().unwrap()), "M M'");
}

#[test]
fn bad_positions_and_scrambles_are_named() {
    let (puzzle, ring) = top_spin(4);
    for (pieces, twists, fault) in [
        (&[0, 1, 2][..], &[][..], "3 pieces for 4 places"),
        (&[1, 2, 3, 4], &[], "there is no piece 4"),
        (&[0, 1, 1, 3], &[], "2 of piece 1, not 1"),
        (&[0, 1, 2, 3], &[0, 0, 0, 1], "orientation 1 is not below 1"),
    ] {
        let said = message(puzzle.arrange(&puzzle.solved(), ring, pieces, twists));
        assert_eq!(said, format!(r#"set "pieces": {fault}"#));
    }
    for word in [
        "C",
        "A0",
        "A''",
        "A'2",
        "A+2",
        "2",
        "'",
        "é1",
        "A12345678901",
    ] {
        let said = message(puzzle.scramble(&format!("A {word}")));
        assert_eq!(said, format!("{word:?}, word 2, is no move of this puzzle"));
    }
}

#[test]
fn a_sequence_is_a_move_and_an_alias_is_none() {
    let (mut rules, ..) = cube("UR");
    rules.quarter_turns();
    rules.alias("back", "R'").unwrap();
    rules.sequence("S", "R U back U'").unwrap();
    let puzzle = rules.build().unwrap();
    assert_eq!(names(&puzzle), "U U' R R' S S'");
    assert_eq!(puzzle.scramble("S' back"), puzzle.scramble("U R U' R2"));
    let said = message(rules.sequence("T", "R T"));
    assert_eq!(said, r#""T", word 2, is no move of this puzzle"#);
}

#[test]
fn a_chosen_power_brings_only_its_own_powers() {
    let (mut rules, edges, _) = cube("URF");
    rules.turn("F2", [edges.cycle([0, 1])]).unwrap();
    rules.only_moves("R2 U' F6").unwrap();
    assert_eq!(names(&rules.build().unwrap()), "R2 U' U2 U F6");
    assert!(rules.only_moves("R L").is_err());
}

#[test]
fn an_ignored_orientation_stays_ignored_in_a_large_set() {
    let mut rules = Definition::new();
    let dials = rules.set("dials", 3, 100).unwrap();
    rules
        .turn("A", [dials.cycle([0, 1]).twist([50, 0])])
        .unwrap();
    rules.turn("B", [dials.cycle([0]).twist([25])]).unwrap();
    rules.ignore_orientations(dials, [0]).unwrap();
    let puzzle = rules.build().unwrap();
    assert_eq!(puzzle.scramble("B"), Ok(puzzle.solved()));
    let pieces = puzzle.pieces(&puzzle.scramble("A B").unwrap(), dials);
    assert_eq!(pieces.unwrap(), [(1, 25), (0, 0), (2, 0)]);
    assert_eq!(puzzle.count(), None);
}

#[test]
fn bad_restrictions_and_what_breaks_good_ones_are_named() {
    let (mut rules, edges, corners) = cube("UR");
    for (result, fault) in [
        (
            rules.forbid(edges, 12, [0]),
            "place 12, counted from 0, is not one of its 12",
        ),
        (
            rules.forbid(edges, 3, [2, 3]),
            "piece 3 is forbidden where it is solved",
        ),
        (rules.ignore(edges, 0..), "there is no piece 12"),
        (
            rules.solved(edges, &[1; 12], &[]),
            "say what is solved before you ignore, forbid or glue pieces",
        ),
    ] {
        assert_eq!(message(result), format!(r#"set "edges": {fault}"#));
    }
    rules.forbid(edges, 2, [0]).unwrap();
    rules.glue([(edges, 1), (corners, 0)]).unwrap();
    let puzzle = rules.build().unwrap();
    for word in ["U2", "R"] {
        let said = message(puzzle.scramble(&format!("U U' {word}")));
        assert_eq!(
            said,
            format!("{word:?}, word 3, is illegal in the position before it")
        );
    }
    let swapped = [2, 1, 0, 3, 4, 5, 6, 7, 8, 9, 10, 11];
    let said = message(puzzle.arrange(&puzzle.solved(), edges, &swapped, &[]));
    assert_eq!(
        said,
        r#"set "edges": piece 0 is in a place where it is forbidden"#
    );

    for (pieces, fault) in [
        ([1, 5], "piece 1 is glued"),
        ([0, 5], "piece 5 and piece 0 are forbidden in different"),
    ] {
        let mut rules = rules.clone();
        rules.ignore_places(edges, pieces).unwrap();
        assert!(message(rules.build()).contains(fault), "{fault}");
    }
}
