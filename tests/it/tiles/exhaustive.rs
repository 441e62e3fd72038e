//! Every small board, against an independent search and published counts.

use fewest::tiles::{Board, Goal, LinearConflict, Manhattan, Packed16, SlidingPuzzle};
use fewest::{DistanceTable, Metric, Search, SearchError, Solution};

use crate::support::boards::{board, first_solutions, play, size, swapped};

/// OEIS A089474: the blank's home is the centre.
const BY_DEPTH: [usize; 31] = [
    1, 4, 8, 8, 16, 32, 60, 72, 136, 200, 376, 512, 964, 1296, 2368, 3084, 5482, 6736, 11132,
    12208, 18612, 18444, 24968, 19632, 22289, 13600, 11842, 4340, 2398, 472, 148,
];

type Answer = Result<Solution<fewest::tiles::Direction>, SearchError>;

/// Solves every board of a goal's size, and counts the solvable ones by length.
fn solve_every_board(
    goal: &Board,
    keeps_move_order: bool,
    solve: impl Fn(Search<SlidingPuzzle>, &Packed16) -> Answer,
) -> Vec<usize> {
    let puzzle = SlidingPuzzle::new(goal).unwrap();
    let solve = |board: &Board| solve(Search::new(&puzzle), &puzzle.state(board).unwrap());
    let mut counts = Vec::new();
    for (board, first) in &first_solutions(goal) {
        let solution = solve(board).unwrap();
        assert_eq!(solution.cost(), first.len() as u64, "{board}");
        assert_eq!(play(board, solution.moves()), *goal);
        if keeps_move_order {
            assert_eq!(solution.moves(), first, "{board}");
        }
        counts.resize(counts.len().max(solution.moves().len() + 1), 0);
        counts[solution.moves().len()] += 1;

        let refusal = solve(&swapped(board));
        assert!(
            matches!(refusal, Err(SearchError::Unsolvable { stats, .. }) if stats.expanded() == 0)
        );
    }
    counts
}

#[test]
fn astar_with_manhattan_on_every_3x3() {
    assert_eq!(
        solve_every_board(&board("123804765"), false, |s, start| s
            .astar(start, &Manhattan)),
        BY_DEPTH
    );
}

#[test]
fn astar_with_conflicts_on_every_3x3() {
    assert_eq!(
        solve_every_board(&board("123804765"), false, |s, start| s
            .astar(start, &LinearConflict)),
        BY_DEPTH
    );
}

#[test]
fn idastar_with_manhattan_on_every_3x3() {
    assert_eq!(
        solve_every_board(&board("123804765"), true, |s, start| s
            .idastar(start, &Manhattan)),
        BY_DEPTH
    );
}

#[test]
fn idastar_with_conflicts_on_every_3x3() {
    assert_eq!(
        solve_every_board(&board("123804765"), true, |s, start| s
            .idastar(start, &LinearConflict)),
        BY_DEPTH
    );
}

#[test]
fn both_bfs_on_every_3x2_and_2x3() {
    let by_depth = [
        1, 2, 3, 5, 6, 7, 10, 12, 12, 16, 23, 25, 28, 39, 44, 40, 29, 21, 18, 12, 6, 1,
    ];
    for goal in ["3x2", "2x3"].map(|text| Goal::BlankLast.board(size(text))) {
        assert_eq!(
            solve_every_board(&goal, true, |s, start| s.bfs(start)),
            by_depth
        );
        assert_eq!(
            solve_every_board(&goal, false, |s, start| s.bidirectional_bfs(start)),
            by_depth
        );
    }
}

#[test]
fn both_bfs_on_a_sample_of_3x3() {
    let goal = board("123804765");
    let puzzle = SlidingPuzzle::new(&goal).unwrap();
    let firsts = first_solutions(&goal);
    for board in (0..200).map(|seed| Board::random(&goal, seed)) {
        let (search, start) = (Search::new(&puzzle), puzzle.state(&board).unwrap());
        assert_eq!(search.bfs(&start).unwrap().moves(), firsts[&board]);
        let solution = search.bidirectional_bfs(&start).unwrap();
        assert_eq!(solution.cost(), firsts[&board].len() as u64);
        assert_eq!(play(&board, solution.moves()), goal);
    }
}

#[test]
fn a_distance_table_of_every_3x3() {
    let goal = board("123804765");
    let puzzle = SlidingPuzzle::new(&goal).unwrap();
    let table = DistanceTable::from_goals(&Search::new(&puzzle), Metric::Moves).unwrap();
    assert!(
        table
            .counts_by_distance()
            .map(|(_, count)| count)
            .eq(BY_DEPTH)
    );
    assert_eq!(
        solve_every_board(&goal, true, |_, start| table.solution(start)),
        BY_DEPTH
    );
}

/// With no heuristic the iterations grow large, so that the longer automata are used.
#[test]
fn blind_idastar_keeps_the_first_solution_under_every_automaton() {
    let goal = board("123456780");
    let puzzle = SlidingPuzzle::new(&goal).unwrap();
    let firsts = first_solutions(&goal);
    for board in [board("867254301"), board("647850321")] {
        let solution = Search::new(&puzzle)
            .idastar(&puzzle.state(&board).unwrap(), &|_: &Packed16| 0)
            .unwrap();
        assert_eq!(solution.moves(), firsts[&board]);
    }
}
