//! Rush Hour, pancakes, the 2×2×2 cube and the 8-puzzle, each by the solvers that suit it.

use fewest::tiles::{Board, Goal, Manhattan, Size, SlidingPuzzle};
use fewest::{Puzzle, Search, SearchError, Solution};
use pathfinding::prelude as peer;

use crate::cube::{Cube, Position, SOLVED};
use crate::packed_tiles::{self, Rules};
use crate::pancakes::{Pancakes, Stack, gaps};
use crate::races::Races;
use crate::random::Random;
use crate::rush_hour::{Places, RushHour};

pub(crate) fn run(races: &mut Races) {
    rush_hour(races);
    pancakes(races);
    cube(races);
    eight_puzzle(races);
}

fn cost<M>(found: Result<Solution<M>, SearchError>) -> Option<u64> {
    found.ok().map(|solution| solution.cost())
}

fn moves<S>(path: Option<Vec<S>>) -> Option<u64> {
    path.map(|path| path.len() as u64 - 1)
}

/// The ends of so many seeded walks, of 200 and 201 moves in turn.
fn scrambles<P: Puzzle>(puzzle: &P, start: &P::State, count: usize) -> Vec<P::State> {
    let mut random = Random(7);
    let mut step = |state, _| {
        let moves: Vec<_> = puzzle.moves(&state).into_iter().collect();
        puzzle.apply(&state, moves[random.below(moves.len())])
    };
    let walk = |index| (0..200 + index % 2).fold(start.clone(), &mut step);
    (0..count).map(walk).collect()
}

fn rush_hour(races: &mut Races) {
    let boards = [
        "GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo",
        "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM",
    ];
    races.run(
        "BFS, Rush Hour",
        &boards.map(|board| RushHour::new(board, 'A').unwrap()),
        |(puzzle, start)| cost(Search::new(puzzle).bfs(start)),
        |(puzzle, start)| {
            let next = |&at: &Places| puzzle.slides(at).map(move |slide| puzzle.apply(&at, slide));
            moves(peer::bfs(start, next, |at| puzzle.is_goal(at)))
        },
    );
}

fn pancakes(races: &mut Races) {
    let (puzzle, sorted) = &Pancakes::with_sizes(&(1..=19).collect::<Vec<_>>());
    let next = |&stack: &Stack| (2..=puzzle.0).map(move |count| (puzzle.apply(&stack, count), 1));
    races.run(
        "IDA*, 60 stacks of 19 pancakes",
        &scrambles(puzzle, sorted, 60),
        |start| cost(Search::new(puzzle).idastar(start, &gaps)),
        |start| Some(peer::idastar(start, next, gaps, |at| puzzle.is_goal(at))?.1),
    );
}

fn cube(races: &mut Races) {
    let cube = &Cube::new(true);
    let next = |&at: &Position| cube.turns.iter().map(move |&turn| cube.apply(&at, turn));
    races.run(
        "Bidirectional BFS, 200 pocket cubes",
        &scrambles(cube, &SOLVED, 200),
        |start| cost(Search::new(cube).bidirectional_bfs(start)),
        |start| moves(peer::bfs_bidirectional(start, &SOLVED, next, next)),
    );
}

/// Both sides have packed boards, and update the Manhattan distance move by move.
fn eight_puzzle(races: &mut Races) {
    let goal = &Goal::Spiral.board(Size::new(3, 3).unwrap());
    let boards: Vec<_> = (0..1000).map(|seed| Board::random(goal, seed)).collect();

    let puzzle = SlidingPuzzle::new(goal).unwrap();
    let search = || Search::new(&puzzle);
    let state = |board: &Board| puzzle.state(board).unwrap();

    let rules = Rules::new(goal);
    let end = rules.position(goal);
    let next = |&at: &packed_tiles::Position| rules.next(at);
    let priced = |&at: &packed_tiles::Position| rules.next(at).map(|next| (next, 1_u8));
    let estimate = |at: &packed_tiles::Position| at.distance;
    let is_goal = |at: &packed_tiles::Position| at.distance == 0;

    races.run(
        "BFS, 50 8-puzzles",
        &boards[..50],
        |board| cost(search().bfs(&state(board))),
        |board| moves(peer::bfs(&rules.position(board), next, is_goal)),
    );
    races.run(
        "Bidirectional BFS, 1,000 8-puzzles",
        &boards,
        |board| cost(search().bidirectional_bfs(&state(board))),
        |board| {
            moves(peer::bfs_bidirectional(
                &rules.position(board),
                &end,
                next,
                next,
            ))
        },
    );
    races.run(
        "A*, 1,000 8-puzzles",
        &boards,
        |board| cost(search().astar(&state(board), &Manhattan)),
        |board| {
            Some(
                peer::astar(&rules.position(board), priced, estimate, is_goal)?
                    .1
                    .into(),
            )
        },
    );
    races.run(
        "IDA*, 1,000 8-puzzles",
        &boards,
        |board| cost(search().idastar(&state(board), &Manhattan)),
        |board| {
            Some(
                peer::idastar(&rules.position(board), priced, estimate, is_goal)?
                    .1
                    .into(),
            )
        },
    );
}
