//! Each solver and heuristic beside `pathfinding`, on seeded boards, with one `Search` a board.

#[path = "puzzles/packed_tiles.rs"]
mod packed_tiles;
#[path = "puzzles/race.rs"]
mod race;

use criterion::{Criterion, criterion_group, criterion_main};
use fewest::tiles::{Board, Direction, Goal, LinearConflict, Manhattan, Size, SlidingPuzzle};
use fewest::{Search, SearchError, Solution};
use packed_tiles::{Position, Rules};
use pathfinding::prelude as peer;
use race::race;

fn length(answer: Result<Solution<Direction>, SearchError>) -> usize {
    answer.unwrap().moves().len()
}

fn uninformed(criterion: &mut Criterion, goal: &Board, boards: &[Board]) {
    let (puzzle, rules) = (SlidingPuzzle::new(goal).unwrap(), Rules::new(goal));
    let (search, state) = (
        || Search::new(&puzzle),
        |board: &Board| puzzle.state(board).unwrap(),
    );
    let (next, end) = (
        |position: &Position| rules.next(*position),
        rules.position(goal),
    );

    let ours = |board: &Board| length(search().bfs(&state(board)));
    let theirs = |board: &Board| {
        peer::bfs(&rules.position(board), next, |p| p.distance == 0)
            .unwrap()
            .len()
            - 1
    };
    race(
        criterion,
        "3x3 bfs",
        &boards[..100],
        &[("fewest", &ours), ("pathfinding", &theirs)],
    );

    let ours = |board: &Board| length(search().bidirectional_bfs(&state(board)));
    let theirs = |board: &Board| {
        peer::bfs_bidirectional(&rules.position(board), &end, next, next)
            .unwrap()
            .len()
            - 1
    };
    race(
        criterion,
        "3x3 bidirectional",
        boards,
        &[("fewest", &ours), ("pathfinding", &theirs)],
    );
}

fn informed(criterion: &mut Criterion, goal: &Board, boards: &[Board]) {
    let (puzzle, rules) = (SlidingPuzzle::new(goal).unwrap(), Rules::new(goal));
    let (search, state) = (
        || Search::new(&puzzle),
        |board: &Board| puzzle.state(board).unwrap(),
    );
    let next = |position: &Position| rules.next(*position).map(|next| (next, 1_u8));
    let (estimate, is_goal) = (|p: &Position| p.distance, |p: &Position| p.distance == 0);

    let manhattan = |board: &Board| length(search().astar(&state(board), &Manhattan));
    let conflicts = |board: &Board| length(search().astar(&state(board), &LinearConflict));
    let theirs = |board: &Board| {
        peer::astar(&rules.position(board), next, estimate, is_goal)
            .unwrap()
            .1
            .into()
    };
    race(
        criterion,
        &format!("{} astar", goal.size()),
        boards,
        &[
            ("fewest", &manhattan),
            ("fewest, conflicts", &conflicts),
            ("pathfinding", &theirs),
        ],
    );

    let manhattan = |board: &Board| length(search().idastar(&state(board), &Manhattan));
    let conflicts = |board: &Board| length(search().idastar(&state(board), &LinearConflict));
    let theirs = |board: &Board| {
        peer::idastar(&rules.position(board), next, estimate, is_goal)
            .unwrap()
            .1
            .into()
    };
    race(
        criterion,
        &format!("{} idastar", goal.size()),
        boards,
        &[
            ("fewest", &manhattan),
            ("fewest, conflicts", &conflicts),
            ("pathfinding", &theirs),
        ],
    );
}

fn eight_puzzle(criterion: &mut Criterion) {
    let goal = Goal::Spiral.board(Size::new(3, 3).unwrap());
    let boards: Vec<_> = (0..1000).map(|seed| Board::random(&goal, seed)).collect();
    uninformed(criterion, &goal, &boards);
    informed(criterion, &goal, &boards);
}

/// Most random boards are too hard for A*, so these are the last 40 moves of some solutions.
fn fifteen_puzzle(criterion: &mut Criterion) {
    let goal = Goal::BlankFirst.board(Size::new(4, 4).unwrap());
    let solver = fewest::tiles::Solver::new(&goal);
    let endgame = |seed| {
        let board = Board::random(&goal, seed);
        let solution = solver.solve(&board).unwrap();
        let opening = &solution.moves()[..solution.moves().len().saturating_sub(40)];
        opening
            .iter()
            .fold(board, |board, &direction| board.slide(direction).unwrap())
    };
    informed(criterion, &goal, &(0..10).map(endgame).collect::<Vec<_>>());
}

criterion_group!(benches, eight_puzzle, fifteen_puzzle);
criterion_main!(benches);
