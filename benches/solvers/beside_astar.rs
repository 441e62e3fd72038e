//! The other solvers beside A*, each where it should do best or worst.

use criterion::Criterion;
use fewest::tiles::{Manhattan, Packed16};
use fewest::{Cost, Puzzle, Reversible, Search, from_fn};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::common::Races;
use crate::puzzles::heavy_tiles::HeavyTiles;

/// Two of Korf's hundred boards, which take 42 and 46 moves.
const KORF: [&str; 2] = [
    "0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15",
    "3 14 9 11 5 4 8 2 13 12 6 7 10 1 15 0",
];

pub(crate) fn run(criterion: &mut Criterion) {
    heavy_tiles(&mut Races::new(criterion, "rivals", ["idastar", "astar"]));
    pancakes(&mut Races::new(
        criterion,
        "rivals",
        ["bidirectional_astar", "astar"],
    ));
    little_memory(&mut Races::new(criterion, "rivals", ["solve", "astar"]));
    maze(&mut Races::new(
        criterion,
        "rivals",
        ["best_paths", "astar"],
    ));
}

fn heavy_tiles(races: &mut Races) {
    let puzzle = HeavyTiles::new();
    let manhattan = |state: &Packed16| puzzle.manhattan(*state);
    races.run(
        "heavy tiles",
        &[puzzle.0.state(&KORF[0].parse().unwrap()).unwrap()],
        |start| Some(Search::new(&puzzle).idastar(start, &manhattan).ok()?.cost()),
        |start| Some(Search::new(&puzzle).astar(start, &manhattan).ok()?.cost()),
    );
}

/// Eleven pancakes and the plate.
type Stack = [u8; 12];

struct Pancakes;

impl Puzzle for Pancakes {
    type State = Stack;
    type Move = usize;

    fn moves(&self, _: &Stack) -> impl IntoIterator<Item = usize> {
        2..=11
    }
    fn apply(&self, &(mut stack): &Stack, count: usize) -> Stack {
        stack[..count].reverse();
        stack
    }
    fn is_goal(&self, stack: &Stack) -> bool {
        stack.is_sorted()
    }
}

const SORTED: Stack = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];

impl Reversible for Pancakes {
    fn goals(&self) -> impl IntoIterator<Item = Stack> {
        [SORTED]
    }
    fn predecessors(&self, stack: &Stack) -> impl IntoIterator<Item = (Stack, usize)> {
        (2..=11).map(|count| (self.apply(stack, count), count))
    }
}

/// The gap heuristic towards the stack `end`, ignoring the two pancakes on top of that stack.
fn gaps_to(end: Stack) -> impl Fn(&Stack) -> Cost {
    let places = SORTED.map(|size| end.iter().position(|&other| other == size).unwrap());
    move |stack| {
        let stack = stack.map(|size| places[usize::from(size)]);
        let is_gap = |pair: &&[usize]| pair[0].abs_diff(pair[1]) > 1 && pair[0].min(pair[1]) > 1;
        stack.windows(2).filter(is_gap).count() as Cost
    }
}

fn pancakes(races: &mut Races) {
    let mut random = Pcg32::seed_from_u64(14);
    let stacks = [SORTED; 10].map(|mut stack| {
        stack[..11].sort_by_cached_key(|_| random.next_u32());
        stack
    });
    let search = Search::new(&Pancakes);
    let to_goal = gaps_to(SORTED);
    races.run(
        "ten stacks of 11 pancakes",
        &stacks,
        |stack| {
            Some(
                search
                    .bidirectional_astar(stack, &to_goal, &gaps_to(*stack))
                    .ok()?
                    .cost(),
            )
        },
        |stack| Some(search.astar(stack, &to_goal).ok()?.cost()),
    );
}

/// A* has all the memory that it wants.
fn little_memory(races: &mut Races) {
    let puzzle = HeavyTiles::new().0;
    let starts = [puzzle.state(&KORF[1].parse().unwrap()).unwrap()];
    for mebibytes in [2048, 4, 1] {
        let limited = Search::new(&puzzle).max_memory(mebibytes << 20);
        races.run(
            &format!("a 4x4 board in {mebibytes} MiB"),
            &starts,
            |start| Some(limited.solve(start, &Manhattan).ok()?.cost()),
            |start| Some(Search::new(&puzzle).astar(start, &Manhattan).ok()?.cost()),
        );
    }
}

/// A maze with loops, in which a step costs 1 and a turn 1000.
fn maze(races: &mut Races) {
    type Pose = ([i32; 2], [i32; 2]);
    const SIDE: i32 = 141;
    let mut random = Pcg32::seed_from_u64(16);
    let is_wall = |at: i32| match (at % SIDE % 2, at / SIDE % 2) {
        (1, 1) => true,
        (0, 0) => false,
        _ => random.next_u32() % 4 == 0 && at > 4 && at < SIDE * SIDE - 4,
    };
    let walls: Vec<_> = (0..SIDE * SIDE).map(is_wall).collect();
    let is_free = |[x, y]: [i32; 2]| {
        (0..SIDE).contains(&x)
            && (0..SIDE).contains(&y)
            && !walls[(y * SIDE + x).cast_unsigned() as usize]
    };
    let moves = |&([x, y], [dx, dy]): &Pose| {
        let moves = [
            (([x + dx, y + dy], [dx, dy]), 1),
            (([x, y], [dy, dx]), 1000),
            (([x, y], [-dy, -dx]), 1000),
        ];
        moves.into_iter().filter(|&((at, _), _)| is_free(at))
    };
    let puzzle = from_fn(moves, |pose| pose.0 == [SIDE - 1; 2]);
    let to_go = |&([x, y], _): &Pose| Cost::from((2 * SIDE - 2 - x - y).cast_unsigned());
    races.run(
        "a maze",
        &[([0, 0], [1, 0])],
        |&start| {
            Some(
                Search::new(&puzzle)
                    .best_paths([start], &to_go)
                    .ok()?
                    .cost(),
            )
        },
        |start| Some(Search::new(&puzzle).astar(start, &to_go).ok()?.cost()),
    );
}
