//! `Solver::algorithm`: every algorithm in every packing.

use fewest::tiles::{Algorithm, Goal, HeuristicKind, Solver};
use fewest::{Limit, SearchError};

use crate::support::boards::{board, play};

#[test]
fn every_choice_gives_the_same_length() {
    let (goal, start) = (board("123804765"), board("270683451"));
    for algorithm in [
        Algorithm::Auto,
        Algorithm::Bfs,
        Algorithm::BidirectionalBfs,
        Algorithm::AStar,
        Algorithm::IdaStar,
        Algorithm::BidirectionalAStar,
    ] {
        for heuristic in [
            HeuristicKind::Auto,
            HeuristicKind::Manhattan,
            HeuristicKind::LinearConflict,
            HeuristicKind::PatternDb,
        ] {
            let solution = Solver::new(&goal)
                .algorithm(algorithm)
                .heuristic(heuristic)
                .solve(&start)
                .unwrap();
            assert_eq!(
                (solution.cost(), play(&start, solution.moves())),
                (22, goal.clone())
            );
        }
    }
}

#[test]
fn the_memory_limit_holds_for_a_chosen_algorithm() {
    let solver = Solver::new(Goal::BlankFirst)
        .threads(2)
        .algorithm(Algorithm::Bfs)
        .max_memory(1 << 20);
    let answer = solver.solve(&board("14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"));
    assert!(
        matches!(
            answer,
            Err(SearchError::Stopped {
                limit: Limit::Memory,
                ..
            })
        ),
        "{answer:?}"
    );
}
