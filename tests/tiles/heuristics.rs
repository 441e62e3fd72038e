//! Manhattan distance and linear conflicts, and the usual ways to get them wrong.

use fewest::tiles::{Board, Goal, LinearConflict, Manhattan, Packed16, Packed256, SlidingPuzzle};
use fewest::{Cost, Heuristic, Mistake, Puzzle, Search, SearchError};

use crate::{board, size};

fn estimate(
    heuristic: &impl Heuristic<SlidingPuzzle>,
    puzzle: &SlidingPuzzle,
    state: Packed16,
) -> Cost {
    heuristic.estimate(puzzle, &state, &heuristic.memo(puzzle, &state))
}

fn estimates(text: &str) -> (Cost, Cost) {
    let puzzle = SlidingPuzzle::new(&board("123456780")).unwrap();
    let state = puzzle.state(&board(text)).unwrap();
    (
        estimate(&Manhattan, &puzzle, state),
        estimate(&LinearConflict, &puzzle, state),
    )
}

#[test]
fn the_blank_is_not_counted() {
    assert_eq!(estimates("123456780"), (0, 0));
    assert_eq!(estimates("123456078"), (2, 2));
}

#[test]
fn conflicts_count_tiles_that_must_leave_and_not_pairs() {
    assert_eq!(estimates("312456780"), (4, 4 + 2));
    assert_eq!(estimates("321456780"), (4, 4 + 4));
    assert_eq!(estimates("723456180"), (4, 4 + 4));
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
fn neither_drifts_on_large_shuffled_boards() {
    for text in ["4x4", "16x2", "2x16", "7x5", "16x16"] {
        let goal = Goal::Spiral.board(size(text));
        let puzzle = SlidingPuzzle::<Packed256>::with_packing(&goal).unwrap();
        for seed in 0..10 {
            let start = puzzle.state(&Board::random(&goal, seed)).unwrap();
            fewest::check(&puzzle, &start, 200)
                .consistent(&LinearConflict)
                .unwrap();
        }
    }
}

#[test]
fn the_checker_catches_counting_the_blank_and_counting_pairs() {
    let puzzle = SlidingPuzzle::new(&board("012345678")).unwrap();
    let check = fewest::check(&puzzle, &puzzle.state(puzzle.goal()).unwrap(), 181_440);
    let tiles = |state: &Packed16| puzzle.board(state).unwrap();

    let with_blank = |state: &Packed16| {
        let blank = tiles(state).blank() as Cost;
        estimate(&Manhattan, &puzzle, *state) + blank / 3 + blank % 3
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
        estimate(&Manhattan, &puzzle, *state) + 2 * conflicts.count() as Cost
    };
    assert_eq!(
        check.admissible(&by_pairs).unwrap_err().mistake(),
        Mistake::Overestimate
    );
}

/// Along a walk, `aimed` in `puzzle` says what `plain` does from scratch in `other`.
fn agrees<H: Heuristic<SlidingPuzzle<Packed256>>>(
    (aimed, puzzle): (&H, &SlidingPuzzle<Packed256>),
    (plain, other): (
        &impl Heuristic<SlidingPuzzle<Packed256>>,
        &SlidingPuzzle<Packed256>,
    ),
) {
    let mut state = puzzle.state(&Board::random(puzzle.goal(), 2)).unwrap();
    let mut memo = aimed.memo(puzzle, &state);
    for step in 0..500_usize {
        let moves: Vec<_> = puzzle.moves(&state).into_iter().collect();
        let direction = moves[step * step / 7 % moves.len()];
        let child = puzzle.apply(&state, direction);
        aimed.update(puzzle, &mut memo, &state, direction, &child);
        state = child;
        assert_eq!(
            aimed.estimate(puzzle, &state, &memo),
            plain.estimate(other, &state, &plain.memo(other, &state))
        );
    }
}

#[test]
fn aiming_at_a_board_is_like_having_it_as_the_goal() {
    for text in ["2x2", "3x3", "4x4", "2x7", "7x5", "16x16"] {
        let goal = Goal::Spiral.board(size(text));
        let target = Board::random(&goal, 1);
        let [puzzle, other] = [&goal, &target].map(|g| SlidingPuzzle::with_packing(g).unwrap());
        agrees(
            (&Manhattan::towards(&target), &puzzle),
            (&Manhattan, &other),
        );
        agrees(
            (&LinearConflict::towards(&target), &puzzle),
            (&LinearConflict, &other),
        );
    }
}

#[test]
fn aiming_at_a_board_of_another_size_is_refused() {
    let puzzle = SlidingPuzzle::new(&board("1 2 3/4 5 0")).unwrap();
    let (search, tall) = (Search::new(&puzzle), board("1 2/3 4/5 0"));
    let start = puzzle.state(puzzle.goal()).unwrap();
    for result in [
        search.astar(&start, &Manhattan::towards(&tall)),
        search.idastar(&start, &LinearConflict::towards(&tall)),
    ] {
        let Err(SearchError::WrongHeuristic { reason, .. }) = result else {
            panic!("{result:?}")
        };
        assert_eq!(
            reason,
            "the heuristic aims at a 2x3 board, but the puzzle is 3x2"
        );
    }
}
