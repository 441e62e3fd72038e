//! Whole spaces of one and of ten million states, perimeter search beside bidirectional BFS, and
//! Dijkstra's algorithm with a dense index beside an array and a heap.

use std::{cmp::Reverse, collections::BinaryHeap};

use criterion::{BenchmarkId, Criterion, Throughput};
use fewest::{Cost, Puzzle, Search};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::common::{Races, group};
use crate::workloads::{SORTED_PANCAKES, Sweep, hanoi, mixed_pancakes, pancakes};

pub(crate) fn run(criterion: &mut Criterion) {
    whole_spaces(criterion);
    perimeter(criterion);
    dense_dijkstra(criterion);
}

/// An element of the throughput is a state.
fn whole_spaces(criterion: &mut Criterion) {
    let mut group = group(criterion, "scale");
    for (name, sweep) in Sweep::ALL {
        for size in Sweep::SIZES {
            group.throughput(Throughput::Elements(size));
            group.bench_function(BenchmarkId::new(name, size), |bencher| {
                bencher.iter(|| sweep.run(size));
            });
        }
    }
}

fn perimeter(criterion: &mut Criterion) {
    let mut races = Races::new(criterion, "no heuristic", ["perimeter", "bidirectional"]);
    let pancakes = pancakes();
    races.run(
        "16 pancakes",
        &[mixed_pancakes(13)],
        |start| {
            let pruned = Search::new(&pancakes)
                .learn_pruning(&SORTED_PANCAKES, 3)
                .unwrap();
            Some(pruned.perimeter(start).ok()?.cost())
        },
        |start| Some(Search::new(&pancakes).bidirectional_bfs(start).ok()?.cost()),
    );
    let hanoi = hanoi::<12>();
    races.run(
        "Hanoi, 12 discs",
        &[0],
        |start| Some(Search::new(&hanoi).perimeter(start).ok()?.cost()),
        |start| Some(Search::new(&hanoi).bidirectional_bfs(start).ok()?.cost()),
    );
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

fn dense_dijkstra(criterion: &mut Criterion) {
    let mut random = Pcg32::seed_from_u64(1);
    let costs = (0..u32::from(SIDE).pow(2)).map(|_| 1 + random.next_u32() % 9);
    Races::new(criterion, "dense index", ["fewest", "by hand"]).run(
        "dijkstra, 1000×1000 cells",
        &[Terrain(costs.collect())],
        |terrain| Some(Search::new(terrain).dijkstra(&(0, 0)).ok()?.cost()),
        Terrain::dijkstra_by_hand,
    );
}
