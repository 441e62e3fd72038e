//! Rankings, pattern tables and learned pruning, on puzzles that are not tiles.

#[path = "../examples/cube/puzzle.rs"]
#[expect(dead_code, reason = "only the corners are built here")]
mod cube;
#[path = "puzzles/hanoi.rs"]
mod hanoi;
#[path = "puzzles/top_spin.rs"]
mod top_spin;

use std::hint::black_box;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use fewest::pattern::{PatternTable, Sum};
use fewest::rank::{Combinations, Digits, PartialPermutations, Permutations, Ranking};
use fewest::{Puzzle, Search};
use hanoi::Hanoi;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use top_spin::TopSpin;

fn ranking<R: Ranking>(criterion: &mut Criterion, name: &str, ranking: &R) {
    let mut random = Pcg32::seed_from_u64(1);
    let ranks = [(); 1000].map(|()| random.next_u32() as usize % ranking.count());
    let (ranking, items) = (black_box(ranking), ranks.map(|rank| ranking.unrank(rank)));
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(ranks.len() as u64));
    group.bench_function("rank", |bencher| {
        bencher.iter(|| black_box(&items).each_ref().map(|item| ranking.rank(item)));
    });
    group.bench_function("unrank", |bencher| {
        bencher.iter(|| black_box(ranks).map(|rank| ranking.unrank(rank)));
    });
}

fn rankings(criterion: &mut Criterion) {
    ranking(
        criterion,
        "permutations of 8",
        &Permutations::<8>::new().unwrap(),
    );
    ranking(
        criterion,
        "6 of 16 in order",
        &PartialPermutations::<6>::new(16).unwrap(),
    );
    ranking(criterion, "6 of 16", &Combinations::new(16, 6).unwrap());
    ranking(
        criterion,
        "7 digits",
        &Digits::<u8, 7>::new([3; 7]).unwrap(),
    );
}

fn tables(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("pattern table");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let cube = cube::Cube::new().unwrap();
    let corners = cube.pattern([cube::CORNERS, cube::TWISTS]);
    group.bench_function("cube corners", |bencher| {
        let ranking = corners.ranking().unwrap();
        bencher.iter(|| PatternTable::build_reversible(&Search::new(&corners), ranking).unwrap());
    });
    group.bench_function("hanoi 10", |bencher| bencher.iter(Hanoi::<10>::table));
    group.bench_function("hanoi 12 by A* with 10 + 2", |bencher| {
        let sum = Sum::new((Hanoi::discs::<2>(0), Hanoi::discs::<10>(2)));
        bencher.iter(|| Search::new(&Hanoi::<12>).astar(&[0; 12], &sum).unwrap());
    });
}

/// Ten positions of Top Spin with 16 tokens, each the end of a seeded walk of 18 moves.
fn pruning(criterion: &mut Criterion) {
    let (puzzle, solved) = (TopSpin::<16>(16), TopSpin::solved());
    let (tables, mut random) = (puzzle.tables::<5, 4>(), Pcg32::seed_from_u64(1));
    let mut step = |at, _| puzzle.apply(&at, random.next_u32().to_le_bytes()[0] % 16);
    let starts = [(); 10].map(|()| (0..18).fold(solved, &mut step));
    let generated = |search: &Search<_>| {
        let solve = |start| search.idastar(start, &tables).unwrap().stats().generated();
        starts.iter().map(solve).sum::<u64>()
    };

    let mut group = criterion.benchmark_group("top spin");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let learn = || Search::new(&puzzle).learn_pruning(&solved, 4).unwrap();
    group.bench_function("learning", |bencher| bencher.iter(learn));
    let (pruned, mut nodes) = (learn(), None);
    group.bench_function("pruned", |bencher| {
        bencher.iter(|| nodes = Some(generated(&pruned)));
    });
    // The search without pruning is too slow to repeat, so only its nodes are counted.
    if let Some(nodes) = nodes {
        let unpruned = generated(&Search::new(&puzzle));
        println!("top spin: {nodes} nodes generated, against {unpruned} with `undo` alone");
    }
}

criterion_group!(benches, rankings, tables, pruning);
criterion_main!(benches);
