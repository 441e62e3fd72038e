//! Time and memory a state at one and at ten million states, beside the cost of a cache miss in as
//! much memory. Then Dijkstra with a dense index, beside an array and a heap. An argument picks some rows.

mod common;

use std::{cmp::Reverse, collections::BinaryHeap};

use common::{best, is_wanted};
use fewest::{Cost, DistanceTable, Metric, Puzzle, Reversible, Search, Stats};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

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

/// The seconds for one of a chain of reads that each depend on the last.
fn miss(bytes: u64) -> f64 {
    let len = usize::try_from(bytes / 8).unwrap().next_power_of_two();
    let next: Vec<_> = (0..len)
        .map(|at| at.wrapping_mul(1_664_525).wrapping_add(1) % len)
        .collect();
    let [(time, _)] = best([&|| (0..1_000_000).fold(0, |at, _| next[at])]);
    time.as_secs_f64() / 1e6
}

type Cell = (u16, u16);

const SIDE: u16 = 1000;
const CORNER: Cell = (SIDE - 1, SIDE - 1);

/// A square of cells, each with the cost of entering it.
struct Terrain(Vec<u32>);

impl Terrain {
    fn steps(&self, (x, y): Cell) -> impl Iterator<Item = (Cell, Cost)> {
        let next = [
            (x + 1, y),
            (x, y + 1),
            (x.wrapping_sub(1), y),
            (x, y.wrapping_sub(1)),
        ];
        let inside = next.into_iter().filter(|&(x, y)| x < SIDE && y < SIDE);
        inside.map(|to| (to, self.0[self.index(&to)].into()))
    }

    fn dijkstra_by_hand(&self) -> Option<Cost> {
        let mut best = vec![Cost::MAX; self.0.len()];
        let mut heap = BinaryHeap::from([Reverse((0, (0, 0)))]);
        loop {
            let Reverse((so_far, at)) = heap.pop()?;
            if at == CORNER {
                return Some(so_far);
            } else if so_far > best[self.index(&at)] {
                continue;
            }
            for (to, step) in self.steps(at) {
                if so_far + step < best[self.index(&to)] {
                    best[self.index(&to)] = so_far + step;
                    heap.push(Reverse((so_far + step, to)));
                }
            }
        }
    }
}

impl Puzzle for Terrain {
    type State = Cell;
    type Move = (Cell, Cost);

    fn moves(&self, &at: &Cell) -> impl IntoIterator<Item = (Cell, Cost)> {
        self.steps(at)
    }

    fn apply(&self, _: &Cell, step: (Cell, Cost)) -> Cell {
        step.0
    }

    fn is_goal(&self, &at: &Cell) -> bool {
        at == CORNER
    }

    fn cost(&self, _: &Cell, step: (Cell, Cost)) -> Cost {
        step.1
    }

    fn index_count(&self) -> Option<usize> {
        Some(self.0.len())
    }

    fn index(&self, &(x, y): &Cell) -> usize {
        usize::from(y) * usize::from(SIDE) + usize::from(x)
    }
}

fn dense_dijkstra() {
    let mut random = Pcg32::seed_from_u64(1);
    let costs = (0..u32::from(SIDE).pow(2)).map(|_| 1 + random.next_u32() % 9);
    let terrain = Terrain(costs.collect());
    let ours = || Some(Search::new(&terrain).dijkstra(&(0, 0)).ok()?.cost());
    let [(ours, found), (by_hand, expected)] = best([&ours, &|| terrain.dijkstra_by_hand()]);
    assert_eq!(found, expected);
    println!(
        "Dijkstra on {SIDE}×{SIDE} cells: {ours:.1?} with a dense index, {by_hand:.1?} with an array and a heap"
    );
}

fn main() {
    println!("solver       states  ns a state  bytes a state  ns a miss");
    for solver in ["bfs", "astar", "table", "indexed"]
        .into_iter()
        .filter(|name| is_wanted(name))
    {
        for size in [1_000_000_u32, 10_000_000] {
            let [(time, stats)] = best([&|| visit_all(solver, size.into())]);
            assert_eq!(stats.peak_stored(), u64::from(size));
            let time = time.as_secs_f64() * 1e9 / f64::from(size);
            let bytes = stats.peak_bytes() / u64::from(size);
            let miss = miss(stats.peak_bytes()) * 1e9;
            println!("{solver:<8}{size:>11}{time:>12.0}{bytes:>15}{miss:>11.0}");
        }
    }
    if is_wanted("dense") {
        dense_dijkstra();
    }
}
