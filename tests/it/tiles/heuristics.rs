//! Manhattan distance and linear conflicts.

use fewest::tiles::{Board, Goal, LinearConflict, Manhattan, Packed16, Packed256, SlidingPuzzle};
use fewest::{Cost, Heuristic, Puzzle, Search, SearchError};

use crate::support::boards::{board, size};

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
fn neither_drifts_on_large_shuffled_boards() {
    for text in ["4x4", "16x2", "2x16", "7x5", "16x16"] {
        let goal = Goal::Spiral.board(size(text));
        let puzzle = SlidingPuzzle::<Packed256>::with_packing(&goal).unwrap();
        for seed in 0..10 {
            let start = puzzle.state(&Board::random(&goal, seed)).unwrap();
            // That error comes only when no drift and no inconsistency was found.
            let found = fewest::check(&puzzle, &start, 200).consistent(&LinearConflict);
            assert_eq!(found.unwrap_err().mistake(), fewest::Mistake::NothingTested);
        }
    }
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
