//! Perimeter search beside bidirectional BFS, on puzzles written as closures, on one thread.
//!
//! Few paths meet in the pancake puzzle, so it goes depth-first there. In Hanoi many do, and it has to
//! notice that.

use std::time::{Duration, Instant};

use fewest::{Search, SearchError, Solution, from_unit_fn};

const RUNS: usize = 3;

type Answer = Result<Solution<usize>, SearchError>;

fn main() {
    println!(
        "| Puzzle | Moves | Bidirectional BFS | Perimeter | Time | Memory |\n|---|---|---|---|---|---|"
    );
    pancakes();
    hanoi();
}

fn pancakes() {
    let flip = |mut stack: [u8; 16], count: usize| {
        stack[..count].reverse();
        stack
    };
    let sorted = *b"abcdefghijklmnop";
    let flips = [4, 7, 15, 14, 10, 3, 6, 7, 13, 2, 9, 14, 15, 12, 9, 6, 8, 14];
    let start = flips.into_iter().fold(sorted, flip);
    let next = |&stack: &[u8; 16]| (2..17).map(move |count| flip(stack, count));
    let puzzle = from_unit_fn(next, |stack| *stack == sorted).undirected([sorted]);
    let search = Search::new(&puzzle);
    compare(
        "16 pancakes, with learned pruning",
        || search.bidirectional_bfs(&start),
        || {
            let pruned = search.clone().learn_pruning(&sorted, 3);
            pruned.expect("flips have fixed effects").perimeter(&start)
        },
    );
}

fn hanoi() {
    const DISCS: u32 = 12;
    // Two bits a disc give its peg, from the smallest disc on.
    let next = |&pegs: &u32| {
        let mut tops = [DISCS; 4];
        for disc in (0..DISCS).rev() {
            tops[(pegs >> (2 * disc) & 3) as usize] = disc;
        }
        let pairs = (0..16_u32).map(|pair| (pair / 4, pair % 4));
        pairs.filter_map(move |(from, to)| {
            let disc = tops[from as usize];
            (disc < tops[to as usize]).then(|| pegs ^ (from ^ to) << (2 * disc))
        })
    };
    let goal = (1 << (2 * DISCS)) - 1;
    let puzzle = from_unit_fn(next, |&pegs| pegs == goal).undirected([goal]);
    let search = Search::new(&puzzle);
    compare(
        "Four-peg Hanoi, 12 discs",
        || search.bidirectional_bfs(&0),
        || search.perimeter(&0),
    );
}

/// Prints the best time of each, taking turns, and the perimeter's share of the time and the memory.
fn compare(name: &str, bfs: impl Fn() -> Answer, perimeter: impl Fn() -> Answer) {
    let solvers: [&dyn Fn() -> Answer; 2] = [&bfs, &perimeter];
    let mut times = [Duration::MAX; 2];
    let mut moves = [0; 2];
    let mut megabytes = [0.0; 2];
    for side in (0..2 * RUNS).map(|run| run % 2) {
        let began = Instant::now();
        let solution = solvers[side]().expect("it can be solved");
        times[side] = times[side].min(began.elapsed());
        moves[side] = solution.moves().len();
        let kilobytes = u32::try_from(solution.stats().peak_bytes() / 1000);
        megabytes[side] = f64::from(kilobytes.expect("it is under 4 TB")) / 1000.0;
    }
    assert_eq!(moves[0], moves[1], "{name}");
    let cell = |side: usize| format!("{:.2?}, {:.0} MB", times[side], megabytes[side]);
    println!(
        "| {name} | {} | {} | {} | {:.2} | {:.3} |",
        moves[0],
        cell(0),
        cell(1),
        times[1].div_duration_f64(times[0]),
        megabytes[1] / megabytes[0]
    );
}
