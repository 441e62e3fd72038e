//! `Solver::solve_best_effort`: a solution for every board, and no claim that is not proved.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::{ops::ControlFlow, time::Duration};

use fewest::tiles::{Algorithm, Board, Direction, Goal, Size, Solver};
use fewest::{Guarantee, Limit, SearchError, Solution};

use crate::support::boards::{board, distances, play, scrambled, size, swapped};

/// A goal with the blank anywhere, and a board that can reach it.
fn random_pair(size: Size, seed: u64) -> (Board, Board) {
    let goal = Board::random(&Goal::BlankLast.board(size), seed);
    let goal = [goal.clone(), swapped(&goal)][usize::from(seed % 2 == 1)].clone();
    (Board::random(&goal, seed + 1000), goal)
}

fn manhattan(board: &Board, goal: &Board) -> u64 {
    let width = board.size().width();
    let tiles = board.tiles().iter().enumerate();
    let steps = tiles.filter(|&(_, &tile)| tile != 0).map(|(cell, tile)| {
        let home = goal.tiles().iter().position(|t| t == tile).unwrap();
        (cell / width).abs_diff(home / width) + (cell % width).abs_diff(home % width)
    });
    steps.sum::<usize>() as u64
}

/// The answer, once its moves have been replayed and its claims agree with each other.
fn checked(solver: &Solver, board: &Board, goal: &Board) -> Solution<Direction> {
    let solution = solver.solve_best_effort(board).unwrap();
    let (length, bound) = (solution.moves().len() as u64, solution.lower_bound());
    assert_eq!(play(board, solution.moves()), *goal, "{board}");
    assert_eq!(solution.cost(), length);
    assert!(
        (manhattan(board, goal)..=length).contains(&bound),
        "{board}"
    );
    assert_eq!(
        solution.guarantee() == Guarantee::LeastCost,
        bound == length
    );
    solution
}

#[test]
fn every_shape_is_solved_with_any_goal_and_any_limit() {
    for (width, height) in (2..=16).flat_map(|width| (2..=16).map(move |height| (width, height))) {
        let seed = (16 * width + height) as u64;
        for (seed, nodes) in [(seed, 0), (seed + 501, 10_000)] {
            let (board, goal) = random_pair(Size::new(width, height).unwrap(), seed);
            let solution = checked(&Solver::new(&goal).max_expanded(nodes), &board, &goal);
            assert!(solution.stats().expanded() <= nodes);
        }
    }
}

#[test]
fn beams_shorten_the_first_solution_on_thin_and_square_boards() {
    for (text, seed) in ["2x16", "16x2", "3x11", "5x5", "7x6", "9x9"]
        .into_iter()
        .zip(0..)
    {
        let (board, goal) = random_pair(size(text), seed);
        let [first, later] = [0, 300_000]
            .map(|nodes| checked(&Solver::new(&goal).max_expanded(nodes), &board, &goal));
        assert!(later.cost() < first.cost() * 9 / 10, "{text}");
        assert!(later.lower_bound() >= first.lower_bound());
    }
}

#[test]
fn wide_beams_take_a_6x6_board_whole() {
    let (board, goal) = random_pair(size("6x6"), 4);
    let solution = checked(&Solver::new(&goal).max_expanded(1_500_000), &board, &goal);
    assert!(solution.cost() < solution.lower_bound() * 8 / 5);
}

#[test]
fn the_true_distance_lies_between_the_bound_and_the_length() {
    for (text, every) in [
        ("2x2", 1),
        ("3x2", 1),
        ("2x3", 1),
        ("2x4", 40),
        ("3x3", 400),
    ] {
        let (_, goal) = random_pair(size(text), 3);
        let mut distances: Vec<_> = distances(&goal).into_iter().collect();
        distances.sort_by(|a, b| a.0.tiles().cmp(b.0.tiles()));
        for nodes in [0, 300, 3000, 10_000_000] {
            let solver = Solver::new(&goal).max_expanded(nodes);
            for (board, distance) in distances.iter().step_by(every) {
                let solution = checked(&solver, board, &goal);
                assert!(
                    (solution.lower_bound()..=solution.cost()).contains(distance),
                    "{board}"
                );
                assert!(nodes < 10_000_000 || solution.guarantee() == Guarantee::LeastCost);
            }
        }
    }
}

#[test]
fn a_board_within_reach_is_solved_optimally_long_before_the_timeout() {
    let solver = Solver::new(Goal::BlankFirst).timeout(Duration::from_secs(1_000_000));
    let solver = solver.threads(2);
    let near = scrambled(&Goal::BlankFirst.board(size("16x16")), 40, 1);
    let exact = Solver::new(Goal::BlankFirst).solve(&near).unwrap().cost();
    // The second is from Korf, 1985.
    for (board, length) in [
        (near, exact),
        (board("14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"), 57),
    ] {
        let solution = checked(&solver, &board, &Goal::BlankFirst.board(board.size()));
        assert_eq!((solution.cost(), solution.lower_bound()), (length, length));
    }
}

#[test]
fn a_node_limit_gives_the_same_answer_whatever_the_threads_and_tables() {
    for text in ["4x4", "5x5", "8x8"] {
        let (board, goal) = random_pair(size(text), 5);
        let new = |threads| Solver::new(&goal).threads(threads).max_expanded(200_000);
        let (expected, used) = (checked(&new(1), &board, &goal), new(3));
        for _ in 0..4 {
            let _ = used.solve(&board);
        }
        assert_eq!(used.solve_best_effort(&board).unwrap(), expected);
    }
}

#[test]
fn time_memory_and_cancelling_end_it_with_the_best_so_far() {
    let (board, goal) = random_pair(size("9x9"), 8);
    let new = || Solver::new(&goal).threads(3);
    for time in [Duration::ZERO, Duration::from_millis(30)] {
        checked(&new().timeout(time), &board, &goal);
    }
    for bytes in [0, 100_000, 8 << 20] {
        let solver = new().max_expanded(300_000).max_memory(bytes);
        let solution = solver.solve_best_effort(&board).unwrap();
        assert_eq!(play(&board, solution.moves()), goal);
        assert!(solution.stats().peak_bytes() <= bytes as u64);
    }
    // One call cancels, on whichever thread it comes. Nothing else would end the work.
    for last in [0, 100, 300] {
        let calls = AtomicU32::new(0);
        let solver = new().timeout(Duration::MAX).on_progress(move |_| {
            if calls.fetch_add(1, Relaxed) == last {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        checked(&solver, &board, &goal);
    }
}

#[test]
fn only_a_board_that_cannot_be_solved_as_asked_is_an_error() {
    let (start, goal) = random_pair(size("6x6"), 2);
    let new = || Solver::new(&goal).max_expanded(50_000);
    let unsolvable = new().solve_best_effort(&swapped(&start));
    assert!(matches!(unsolvable, Err(SearchError::Unsolvable { .. })));
    let wrong_size = new().solve_best_effort(&board("123804765"));
    assert!(matches!(wrong_size, Err(SearchError::InvalidStart { .. })));

    let bound = checked(&new(), &start, &goal).lower_bound();
    for (most, expected) in [(50, Limit::Cost), (bound + 10, Limit::Expanded)] {
        let answer = new().max_cost(most).solve_best_effort(&start);
        assert!(matches!(answer, Err(SearchError::Stopped { limit, .. }) if limit == expected));
    }
    assert!(checked(&new().max_cost(400), &start, &goal).cost() <= 400);
}

/// Solving such a board a line at a time disturbs the many tiles that are at home.
#[test]
fn near_the_goal_it_beats_a_weighted_astar_that_has_a_tenth_of_the_nodes() {
    const NODES: u64 = 20_000;
    let walk = board(
        "1 2 3 4 5 6 7 8 9 10/11 12 13 24 14 15 16 18 19 20/21 22 23 25 35 26 17 28 29 30/\
         31 32 33 55 34 36 38 27 37 40/41 42 53 43 45 46 49 39 0 60/51 52 63 44 54 56 47 58 48 80/\
         61 62 64 65 66 57 87 68 50 70/71 72 73 74 75 76 67 78 59 69/81 82 83 84 85 86 77 88 99 89/\
         91 92 93 94 95 96 97 98 90 79",
    );
    let others = [("7x7", 1), ("12x12", 2), ("5x9", 3), ("16x16", 4)]
        .map(|(text, seed)| scrambled(&Goal::BlankLast.board(size(text)), 80, seed));
    let mut races = 0;
    for board in others.iter().chain([&walk]) {
        let goal = Goal::BlankLast.board(board.size());
        let best = checked(&Solver::new(&goal).max_expanded(10 * NODES), board, &goal);
        for weight in ["1.5", "2", "4"] {
            let algorithm = Algorithm::WeightedAStar(weight.parse().unwrap());
            let rival = Solver::new(&goal).algorithm(algorithm).max_expanded(NODES);
            if let Ok(weighted) = rival.solve(board) {
                assert!(best.cost() <= weighted.cost(), "{board}, weight {weight}");
                races += 1;
            }
        }
    }
    assert!(races >= 6, "{races}");
}
