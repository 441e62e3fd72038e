//! Puzzles that use no hook for speed, beside `pathfinding` with the same states, moves and
//! heuristic.

#[path = "puzzles/cube.rs"]
mod cube;
#[path = "../examples/pancakes/puzzle.rs"]
mod pancakes;
#[path = "puzzles/race.rs"]
mod race;
#[path = "../examples/rush_hour/puzzle.rs"]
mod rush_hour;

use criterion::{Criterion, criterion_group, criterion_main};
use fewest::{DistanceTable, Metric, Puzzle, Search};
use pathfinding::prelude as peer;
use race::race;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// The end of a seeded walk of 200 or 201 moves.
fn scramble<P: Puzzle>(puzzle: &P, start: &P::State, seed: u64) -> P::State {
    let mut random = Pcg32::seed_from_u64(seed);
    (0..200 + seed % 2).fold(start.clone(), |state, _| {
        let moves: Vec<_> = puzzle.moves(&state).into_iter().collect();
        puzzle.apply(&state, moves[random.next_u32() as usize % moves.len()])
    })
}

fn rush_hour(criterion: &mut Criterion) {
    use rush_hour::{Places, RushHour};

    let boards = [
        "GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo",
        "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM",
    ];
    let boards = boards.map(|board| RushHour::new(board, 'A').unwrap());
    let ours = |(puzzle, start): &(RushHour, Places)| {
        Search::new(puzzle).bfs(start).unwrap().moves().len()
    };
    let theirs = |(puzzle, start): &(RushHour, Places)| {
        let next = |&state: &Places| {
            puzzle
                .slides(state)
                .map(move |slide| puzzle.apply(&state, slide))
        };
        peer::bfs(start, next, |state| puzzle.is_goal(state))
            .unwrap()
            .len()
            - 1
    };
    race(
        criterion,
        "rush hour bfs",
        &boards,
        &[("fewest", &ours), ("pathfinding", &theirs)],
    );
}

fn pancakes(criterion: &mut Criterion) {
    use pancakes::{Stack, gaps};

    let sizes: Vec<_> = (1..=19).collect();
    let (puzzle, sorted) = &pancakes::Pancakes::with_sizes(&sizes);
    let stacks: Vec<_> = (0..200)
        .map(|seed| scramble(puzzle, sorted, seed))
        .collect();
    let ours = |start: &Stack| {
        Search::new(puzzle)
            .idastar(start, &gaps)
            .unwrap()
            .moves()
            .len()
    };
    let next = |&stack: &Stack| (2..=puzzle.0).map(move |count| (puzzle.apply(&stack, count), 1));
    let theirs = |start: &Stack| {
        peer::idastar(start, next, gaps, |s| puzzle.is_goal(s))
            .unwrap()
            .0
            .len()
            - 1
    };
    race(
        criterion,
        "pancakes idastar",
        &stacks,
        &[("fewest", &ours), ("pathfinding", &theirs)],
    );
}

fn cube(criterion: &mut Criterion) {
    use cube::{Cube, Position, SOLVED};

    let cube = &Cube::new(true);
    let positions: Vec<_> = (0..200).map(|seed| scramble(cube, &SOLVED, seed)).collect();
    let ours = |start: &Position| {
        Search::new(cube)
            .bidirectional_bfs(start)
            .unwrap()
            .moves()
            .len()
    };
    let next = |&position: &Position| {
        cube.turns
            .iter()
            .map(move |&turn| cube.apply(&position, turn))
    };
    let theirs = |start: &Position| {
        peer::bfs_bidirectional(start, &SOLVED, next, next)
            .unwrap()
            .len()
            - 1
    };
    race(
        criterion,
        "cube bidirectional",
        &positions,
        &[("fewest", &ours), ("pathfinding", &theirs)],
    );

    let table = |cube: &&Cube| {
        DistanceTable::from_goals(&Search::new(*cube), Metric::Moves)
            .unwrap()
            .state_count()
    };
    race(
        criterion,
        "cube, all states",
        &[cube],
        &[("fewest", &table)],
    );
}

criterion_group!(benches, rush_hour, pancakes, cube);
criterion_main!(benches);
