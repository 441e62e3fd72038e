//! Time and memory a state at one and at ten million states, beside the cost of a cache miss in as
//! much memory. It prints a table, since memory is not something that `criterion` measures.

use std::{hint::black_box, time::Instant};

use fewest::{DistanceTable, Metric, Puzzle, Reversible, Search, Stats};

/// The numbers below a size, each with three moves that scatter widely.
struct Ring {
    size: u64,
    goal: u64,
    is_indexed: bool,
}

const STEPS: [u64; 3] = [1, 3571, 611_953];

impl Puzzle for Ring {
    type State = u64;
    type Move = u8;

    fn moves(&self, _: &u64) -> impl IntoIterator<Item = u8> {
        0..3
    }

    fn apply(&self, state: &u64, step: u8) -> u64 {
        (state + STEPS[usize::from(step)]) % self.size
    }

    fn is_goal(&self, state: &u64) -> bool {
        *state == self.goal
    }

    fn index_count(&self) -> Option<usize> {
        self.size.try_into().ok().filter(|_| self.is_indexed)
    }

    fn index(&self, &state: &u64) -> usize {
        state.try_into().unwrap_or(usize::MAX)
    }
}

impl Reversible for Ring {
    fn goals(&self) -> impl IntoIterator<Item = u64> {
        [self.goal]
    }

    fn predecessors(&self, state: &u64) -> impl IntoIterator<Item = (u64, u8)> {
        (STEPS.iter().zip(0..)).map(move |(by, step)| ((state + self.size - by) % self.size, step))
    }
}

fn visit_all(solver: &str, size: u64) -> Stats {
    let is_indexed = solver == "indexed";
    let [open, closed] = [size, 0].map(|goal| Ring {
        size,
        goal,
        is_indexed,
    });
    match solver {
        "bfs" => Search::new(&open).bfs(&0).unwrap_err().stats(),
        "astar" => Search::new(&open)
            .astar(&0, &|_: &u64| 1)
            .unwrap_err()
            .stats(),
        _ => DistanceTable::from_goals(&Search::new(&closed), Metric::Moves)
            .unwrap()
            .stats(),
    }
}

/// The least seconds of three runs, and a result.
fn best_of_three<T>(work: impl Fn() -> T) -> (f64, T) {
    let timed = |_| {
        let started = Instant::now();
        let result = black_box(work());
        (started.elapsed().as_secs_f64(), result)
    };
    (0..3)
        .map(timed)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap()
}

/// The seconds for one of a chain of reads that each depend on the last.
fn miss(bytes: u64) -> f64 {
    let len = usize::try_from(bytes / 8).unwrap().next_power_of_two();
    let next: Vec<_> = (0..len)
        .map(|at| at.wrapping_mul(1_664_525).wrapping_add(1) % len)
        .collect();
    best_of_three(|| (0..1_000_000).fold(0, |at, _| next[at])).0 / 1e6
}

fn main() {
    println!("solver       states  ns a state  bytes a state  ns a miss");
    for solver in ["bfs", "astar", "table", "indexed"] {
        for size in [1_000_000_u32, 10_000_000] {
            let (seconds, stats) = best_of_three(|| visit_all(solver, size.into()));
            assert_eq!(stats.peak_stored(), u64::from(size));
            let (time, bytes) = (
                seconds * 1e9 / f64::from(size),
                stats.peak_bytes() / u64::from(size),
            );
            let miss = miss(stats.peak_bytes()) * 1e9;
            println!("{solver:<8}{size:>11}{time:>12.0}{bytes:>15}{miss:>11.0}");
        }
    }
}
