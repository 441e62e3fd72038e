//! Numbers of positions against published ones, and positions that cannot be solved.

use fewest::permutation::{Definition, PermutationPuzzle, PermutationSolver};
use fewest::{Puzzle, SearchError};

use super::puzzles::{cube, plain, top_spin};

fn count(puzzle: &PermutationPuzzle) -> u128 {
    puzzle.count().unwrap().to_u128().unwrap()
}

fn factorial(n: u128) -> u128 {
    (1..=n).product()
}

#[test]
fn the_cube_and_its_subgroups_have_their_published_orders() {
    for (faces, order) in [
        ("", 1),
        ("U", 4),
        ("UR", 73_483_200),
        ("URF", 170_659_735_142_400),
        ("UDRLF", 43_252_003_274_489_856_000),
        ("UDRLFB", 43_252_003_274_489_856_000),
    ] {
        assert_eq!(count(&cube(faces).0.build().unwrap()), order, "{faces}");
    }
}

#[test]
fn the_mathieu_groups_have_theirs() {
    let a = vec![(0..11).collect()];
    let b = vec![vec![2, 6, 10, 7], vec![3, 9, 4, 5]];
    let c = [[0, 11], [1, 10], [2, 5], [3, 7], [4, 8], [6, 9]];
    let moves = [a, b, c.map(Vec::from).to_vec()];
    assert_eq!(count(&plain(11, &moves[..2]).0), 7920);
    assert_eq!(count(&plain(12, &moves).0), 95_040);
}

#[test]
fn top_spin_reaches_half_the_orders_of_an_odd_ring() {
    assert_eq!(count(&top_spin(20).0), factorial(20));
    assert_eq!(count(&top_spin(19).0), factorial(19) / 2);
}

#[test]
fn a_ring_of_255_is_counted_and_its_odd_positions_are_known() {
    let (puzzle, ring) = top_spin(255);
    let count = puzzle.count().unwrap();
    // 255! is 3.350850684932979… × 10⁵⁰⁴.
    assert!(count.to_string().starts_with("167542534246648"), "{count}");
    assert_eq!((count.to_string().len(), count.to_u128()), (505, None));

    let mut discs: Vec<_> = (0..255).collect();
    for (place, is_odd) in [(7, true), (200, false)] {
        discs.swap(place, 254);
        let position = puzzle.arrange(&puzzle.solved(), ring, &discs, &[]);
        assert_eq!(puzzle.is_unsolvable(&position.unwrap()), is_odd);
    }
}

#[test]
fn a_twisted_corner_a_flipped_edge_and_a_swap_are_unsolvable_at_once() {
    let (rules, edges, corners) = cube("UDRLFB");
    let cube = rules.build().unwrap();
    let solver = PermutationSolver::new(&cube).max_expanded(0);
    let home: Vec<_> = (0..12).collect();
    for (set, pieces, twists, is_unsolvable) in [
        (corners, &home[..8], &[1, 0, 0, 0, 0, 0, 0, 0][..], true),
        (corners, &home[..8], &[1, 2, 0, 0, 0, 0, 0, 0], false),
        (corners, &[1, 0, 2, 3, 4, 5, 6, 7], &[], true),
        (corners, &[1, 2, 0, 3, 4, 5, 6, 7], &[], false),
        (edges, &home, &[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1], true),
        (edges, &home, &[1; 12], false),
    ] {
        let position = cube.arrange(&cube.solved(), set, pieces, twists).unwrap();
        let answer = solver.solve(&cube.play(&position, "R U F2").unwrap());
        let is_refused = matches!(answer, Err(SearchError::Unsolvable { .. }));
        assert_eq!(is_refused, is_unsolvable, "{pieces:?} {twists:?}");
    }
}

#[test]
fn where_pieces_look_alike_their_regions_and_the_other_sets_are_tested() {
    let mut rules = Definition::new();
    let beads = rules.set("beads", 6, 2).unwrap();
    let keys = rules.set("keys", 3, 1).unwrap();
    rules.solved(beads, &[7, 7, 9, 9, 9, 7], &[]).unwrap();
    let both = [beads.cycle(0..3), keys.cycle(0..3)];
    rules.turn("A", both).unwrap();
    rules.turn("B", [beads.cycle(3..6)]).unwrap();
    let puzzle = rules.build().unwrap();
    assert_eq!(puzzle.count(), None);
    for (set, pieces, twists, is_unsolvable) in [
        (beads, &[7, 7, 9, 7, 9, 9][..], &[][..], false),
        (beads, &[7, 7, 7, 9, 9, 9], &[], true),
        (beads, &[7, 7, 9, 9, 9, 7], &[1, 0, 0, 0, 0, 0], true),
        (keys, &[1, 0, 2], &[], true),
    ] {
        let position = puzzle.arrange(&puzzle.solved(), set, pieces, twists);
        assert_eq!(puzzle.is_unsolvable(&position.unwrap()), is_unsolvable);
    }
}
