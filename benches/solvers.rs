//! The solvers beside A*, each where it should do best or worst. An argument picks some parts.

mod common;
#[path = "../tests/it/support/puzzles/heavy_tiles.rs"]
mod heavy_tiles;

use std::time::Instant;

use fewest::algorithms::AStar;
use fewest::tiles::{Manhattan, Packed16};
use fewest::{Cost, Puzzle, Reversible, Search, SearchError, Stats, Stepper};
use fewest::{DistanceTable, Metric, from_fn, from_unit_fn};
use heavy_tiles::HeavyTiles;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// The first of Korf's hundred boards, and an easy one.
const KORF_1: &str = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3";
const EASY: &str = "0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15";

fn report(name: &str, work: impl Fn() -> Vec<Stats>) {
    let [(best, stats)] = common::best([&work]);
    let expanded: u64 = stats.iter().map(Stats::expanded).sum();
    println!("{name:<36}{best:>10.1?}{expanded:>13} expansions");
}

fn stats<M>(found: Result<fewest::Solution<M>, SearchError>) -> Vec<Stats> {
    vec![found.unwrap().stats()]
}

fn heavy_tiles() {
    let puzzle = HeavyTiles::new();
    let start = puzzle.0.state(&EASY.parse().unwrap()).unwrap();
    let (search, manhattan) = (Search::new(&puzzle), |state: &Packed16| {
        puzzle.manhattan(*state)
    });
    report("heavy tiles, A*", || {
        stats(search.astar(&start, &manhattan))
    });
    report("heavy tiles, IDA*", || {
        stats(search.idastar(&start, &manhattan))
    });
}

/// Fourteen pancakes and the plate.
type Stack = [u8; 15];

struct Pancakes;

impl Puzzle for Pancakes {
    type State = Stack;
    type Move = usize;

    fn moves(&self, _: &Stack) -> impl IntoIterator<Item = usize> {
        2..=14
    }
    fn apply(&self, &(mut stack): &Stack, count: usize) -> Stack {
        stack[..count].reverse();
        stack
    }
    fn is_goal(&self, stack: &Stack) -> bool {
        stack.is_sorted()
    }
}

const SORTED: Stack = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14];

impl Reversible for Pancakes {
    fn goals(&self) -> impl IntoIterator<Item = Stack> {
        [SORTED]
    }
    fn predecessors(&self, stack: &Stack) -> impl IntoIterator<Item = (Stack, usize)> {
        (2..=14).map(|count| (self.apply(stack, count), count))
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

fn pancakes() {
    let mut random = Pcg32::seed_from_u64(14);
    let stacks = [SORTED; 10].map(|mut stack| {
        stack[..14].sort_by_cached_key(|_| random.next_u32());
        stack
    });
    let (search, to_goal) = (Search::new(&Pancakes), gaps_to(SORTED));
    let one_way = |stack| stats(search.astar(stack, &to_goal));
    let both_ways =
        |stack: &Stack| stats(search.bidirectional_astar(stack, &to_goal, &gaps_to(*stack)));
    report("pancakes, A*", || stacks.iter().flat_map(one_way).collect());
    report("pancakes, bidirectional A*", || {
        stacks.iter().flat_map(both_ways).collect()
    });
}

fn little_memory_on_tiles() {
    let puzzle = HeavyTiles::new().0;
    let start = puzzle.state(&KORF_1.parse().unwrap()).unwrap();
    report("Korf 1, A*", || {
        stats(Search::new(&puzzle).astar(&start, &Manhattan))
    });
    for mib in [2048, 128, 16, 1] {
        let search = Search::new(&puzzle).max_memory(mib << 20);
        report(&format!("Korf 1, solve in {mib} MiB"), || {
            stats(search.solve(&start, &Manhattan))
        });
    }
}

/// Four pegs, with two bits for the peg of each disc, the smallest first.
fn hanoi(discs: u32) -> impl Reversible<State = u32, Move = usize> {
    let goal = (1 << (2 * discs)) - 1;
    let moves = move |&pegs: &u32| {
        let tops = [0, 1, 2, 3].map(|peg| {
            (0..discs)
                .find(|disc| pegs >> (2 * disc) & 3 == peg)
                .unwrap_or(discs)
        });
        let pairs = (0..4_u32).flat_map(|from| (0..4).map(move |to| (from, to)));
        let legal = pairs.filter(move |&(from, to)| tops[from as usize] < tops[to as usize]);
        legal.map(move |(from, to)| pegs ^ (from ^ to) << (2 * tops[from as usize]))
    };
    from_unit_fn(moves, move |&pegs| pegs == goal).undirected([goal])
}

fn little_memory_on_hanoi() {
    let (puzzle, part) = (hanoi(10), hanoi(8));
    let table = DistanceTable::from_goals(&Search::new(&part), Metric::Cost).unwrap();
    let largest = |&pegs: &u32| table.distance(&(pegs >> 4)).unwrap();
    let needed = Search::new(&puzzle)
        .astar(&0, &largest)
        .unwrap()
        .stats()
        .peak_bytes();
    for percent in [200, 50, 25, 10, 5] {
        let search = Search::new(&puzzle).max_expanded(20_000_000);
        let search = search.max_memory((needed * percent / 100).try_into().unwrap());
        report(
            &format!("Hanoi, solve in {percent}% of A*'s memory"),
            || {
                vec![
                    search
                        .solve(&0, &largest)
                        .map_or_else(|error| error.stats(), |found| found.stats()),
                ]
            },
        );
    }
}

/// A maze with loops, in which a step costs 1 and a turn 1000.
fn maze() {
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
    let (search, start) = (Search::new(&puzzle), ([0, 0], [1, 0]));
    report("maze, A*", || stats(search.astar(&start, &to_go)));
    report("maze, all best paths", || {
        vec![search.best_paths([start], &to_go).unwrap().stats()]
    });
}

fn steps() {
    let puzzle = HeavyTiles::new().0;
    let start = puzzle.state(&KORF_1.parse().unwrap()).unwrap();
    let mut stepper = Stepper::new(&puzzle, AStar::new(&Manhattan), [start]);
    let mut times = Vec::new();
    while stepper.stats().peak_stored() < 3_000_000 {
        let started = Instant::now();
        assert!(stepper.step(1000).is_pending());
        times.push(started.elapsed());
    }
    times.sort();
    let (median, longest) = (times[times.len() / 2], times[times.len() - 1]);
    println!("steps of 1000 up to 3 million states: median {median:.1?}, longest {longest:.1?}");
}

fn main() {
    let parts: [(&str, fn()); 6] = [
        ("heavy", heavy_tiles),
        ("pancakes", pancakes),
        ("tiles", little_memory_on_tiles),
        ("hanoi", little_memory_on_hanoi),
        ("maze", maze),
        ("steps", steps),
    ];
    for (name, part) in parts {
        if common::is_wanted(name) {
            part();
        }
    }
}
