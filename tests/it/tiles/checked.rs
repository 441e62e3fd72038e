//! The hooks and the heuristics under the checker, on whole spaces.

use fewest::tiles::{Goal, LinearConflict, Manhattan, Packed16, Packed25, SlidingPuzzle};
use fewest::{Cost, Heuristic, Mistake, Puzzle};

use crate::support::boards::{board, size, swapped};

#[test]
fn the_hooks_hold_on_whole_small_spaces_and_near_larger_goals() {
    for (text, is_whole) in [
        ("2x2", true),
        ("4x2", true),
        ("2x4", true),
        ("3x3", true),
        ("2x5", false),
        ("4x3", false),
        ("4x4", false),
        ("5x5", false),
    ] {
        let goal = Goal::Spiral.board(size(text));
        let puzzle = SlidingPuzzle::<Packed25>::with_packing(&goal).unwrap();
        let check = fewest::check(
            &puzzle,
            &puzzle.state(&goal).unwrap(),
            if is_whole { 200_000 } else { 50_000 },
        );
        assert_eq!(check.rules().unwrap().is_complete(), is_whole);
        check.reversible().unwrap();
    }
}

#[test]
fn unsolvable_boards_have_indices_of_their_own() {
    let goal = board("123456780");
    let puzzle = SlidingPuzzle::new(&goal).unwrap();
    let boards = crate::support::boards::distances(&goal)
        .into_keys()
        .flat_map(|board| [swapped(&board), board]);
    let mut indices: Vec<_> = boards
        .map(|board| puzzle.index(&puzzle.state(&board).unwrap()))
        .collect();
    indices.sort_unstable();
    assert!(indices.into_iter().eq(0..puzzle.index_count().unwrap()));
}

#[test]
fn neither_overestimates_nor_drifts_on_any_3x3() {
    for goal in ["123804765", "123456780", "102345678"].map(board) {
        let puzzle = SlidingPuzzle::new(&goal).unwrap();
        let check = fewest::check(&puzzle, &puzzle.state(&goal).unwrap(), 181_440);
        assert!(check.consistent(&Manhattan).unwrap().is_complete());
        assert!(check.consistent(&LinearConflict).unwrap().is_complete());
    }
}

#[test]
fn the_checker_catches_counting_the_blank_and_counting_pairs() {
    let puzzle = SlidingPuzzle::new(&board("012345678")).unwrap();
    let check = fewest::check(&puzzle, &puzzle.state(puzzle.goal()).unwrap(), 181_440);
    let manhattan =
        |state: &Packed16| Manhattan.estimate(&puzzle, state, &Manhattan.memo(&puzzle, state));
    let tiles = |state: &Packed16| puzzle.board(state).unwrap();

    let with_blank = |state: &Packed16| {
        let blank = tiles(state).blank() as Cost;
        manhattan(state) + blank / 3 + blank % 3
    };
    assert_eq!(
        check.admissible(&with_blank).unwrap_err().mistake(),
        Mistake::Overestimate
    );

    let by_pairs = |state: &Packed16| {
        let board = tiles(state);
        let pairs = (0..9).flat_map(|a| (a + 1..9).map(move |b| (a, b)));
        let conflicts = pairs.filter(|&(a, b)| {
            let (first, second) = (usize::from(board.tiles()[a]), usize::from(board.tiles()[b]));
            let in_line = |line: fn(usize) -> usize| [b, first, second].map(line) == [line(a); 3];
            second != 0 && first > second && (in_line(|cell| cell / 3) || in_line(|cell| cell % 3))
        });
        manhattan(state) + 2 * conflicts.count() as Cost
    };
    assert_eq!(
        check.admissible(&by_pairs).unwrap_err().mistake(),
        Mistake::Overestimate
    );
}
