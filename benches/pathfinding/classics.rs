//! Rush Hour, pancakes and the 2×2×2 cube, each by a solver that suits it.

use fewest::{Puzzle, Search, SearchError, Solution};
use pathfinding::prelude as peer;

use crate::common::Races;
use crate::puzzles::cube::{Cube, Position, SOLVED};
use crate::puzzles::pancakes::{Pancakes, Stack, gaps};
use crate::puzzles::rush_hour::{Places, RushHour};
use crate::random::Random;

pub(crate) fn run(races: &mut Races) {
    rush_hour(races);
    pancakes(races);
    cube(races);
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
        puzzle.apply(&state, moves[random.below(moves.len())].clone())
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
        "bfs, Rush Hour",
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
        "idastar, 60 stacks of 19 pancakes",
        &scrambles(puzzle, sorted, 60),
        |start| cost(Search::new(puzzle).idastar(start, &gaps)),
        |start| Some(peer::idastar(start, next, gaps, |at| puzzle.is_goal(at))?.1),
    );
}

fn cube(races: &mut Races) {
    let cube = &Cube::new(true);
    let next = |&at: &Position| cube.turns.iter().map(move |&turn| cube.apply(&at, turn));
    races.run(
        "bidirectional, 200 pocket cubes",
        &scrambles(cube, &SOLVED, 200),
        |start| cost(Search::new(cube).bidirectional_bfs(start)),
        |start| moves(peer::bfs_bidirectional(start, &SOLVED, next, next)),
    );
}
