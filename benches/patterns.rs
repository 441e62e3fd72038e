//! Rankings, tables and learned pruning, on puzzles that are not tiles. An argument picks some parts.

mod common;
#[path = "../examples/cube/puzzle.rs"]
#[expect(dead_code, reason = "only the corners are built here")]
mod cube;
#[path = "../tests/it/support/puzzles/hanoi.rs"]
mod hanoi;
#[path = "../tests/it/support/puzzles/cube.rs"]
mod pocket_cube;
#[path = "../tests/it/support/puzzles/top_spin.rs"]
mod top_spin;

use std::hint::black_box;

use fewest::pattern::{PatternTable, Sum};
use fewest::rank::{Combinations, Digits, PartialPermutations, Permutations, Ranking};
use fewest::{DistanceTable, Metric, Puzzle, Search};
use hanoi::Hanoi;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use top_spin::TopSpin;

/// Prints the time of some work, and gives its result.
fn report<T>(name: &str, work: impl Fn() -> T) -> T {
    let [(time, result)] = common::best([&work]);
    println!("{name:<44}{time:>10.1?}");
    result
}

fn ranking<R: Ranking>(name: &str, ranking: &R) {
    let mut random = Pcg32::seed_from_u64(1);
    let ranks = [(); 1000].map(|()| random.next_u32() as usize % ranking.count());
    let ranking = black_box(ranking);
    let items = report(&format!("unrank 1,000 {name}"), || {
        black_box(ranks).map(|rank| ranking.unrank(rank))
    });
    let again = report(&format!("rank 1,000 {name}"), || {
        black_box(&items).each_ref().map(|item| ranking.rank(item))
    });
    assert_eq!(again, ranks);
}

fn rankings() {
    ranking("permutations of 8", &Permutations::<8>::new().unwrap());
    let partial = PartialPermutations::<6>::new(16).unwrap();
    ranking("lists of 6 out of 16", &partial);
    ranking("sets of 6 out of 16", &Combinations::new(16, 6).unwrap());
    ranking("lists of 7 digits", &Digits::<u8, 7>::new([3; 7]).unwrap());
}

fn corners() {
    let cube = cube::Cube::new().unwrap();
    let corners = cube.pattern([cube::CORNERS, cube::TWISTS]);
    let ranking = corners.ranking().unwrap();
    let table = report("the table of the cube's corners", || {
        PatternTable::build_reversible(&Search::new(&corners), ranking).unwrap()
    });
    println!("  {} MiB", table.bytes() >> 20);
}

fn hanoi() {
    report("the table of Hanoi with 10 discs", Hanoi::<10>::table);
    let sum = Sum::new((Hanoi::discs::<2>(0), Hanoi::discs::<10>(2)));
    let solve = || Search::new(&Hanoi::<12>).astar(&[0; 12], &sum).unwrap();
    assert_eq!(
        report("A* on 12 discs, with tables of 10 and 2", solve).cost(),
        81
    );
}

fn distances() {
    let cube = pocket_cube::Cube::new(true);
    let search = Search::new(&cube);
    let build = || DistanceTable::from_goals(&search, Metric::Moves).unwrap();
    let table = report("all distances of the 2×2×2 cube", build);
    assert_eq!(table.state_count(), 3_674_160);
    #[cfg(feature = "serde")]
    {
        let mut file = Vec::new();
        table.write_to(&mut file).unwrap();
        let name = format!("reading those from {} MB", file.len() / 1_000_000);
        report(&name, || {
            DistanceTable::read_from(&file[..], &search).unwrap()
        });
    }
}

/// Ten positions of Top Spin with 16 tokens, each the end of a seeded walk of 18 moves.
fn pruning() {
    let puzzle = TopSpin::<16>(16);
    let solved = TopSpin::solved();
    let tables = puzzle.tables::<5, 4>();
    let mut random = Pcg32::seed_from_u64(1);
    let mut step = |at, _| puzzle.apply(&at, random.next_u32().to_le_bytes()[0] % 16);
    let starts = [(); 10].map(|()| (0..18).fold(solved, &mut step));

    let learn = || Search::new(&puzzle).learn_pruning(&solved, 4).unwrap();
    for (name, search) in [
        (
            "Top Spin with learned pruning",
            report("learning Top Spin's pruning", learn),
        ),
        ("Top Spin with `undo` alone", Search::new(&puzzle)),
    ] {
        let solve = |start| search.idastar(start, &tables).unwrap().stats().generated();
        let nodes = report(name, || starts.iter().map(solve).sum::<u64>());
        println!("  {nodes} nodes generated");
    }
}

fn main() {
    let parts: [(&str, fn()); _] = [
        ("rankings", rankings),
        ("corners", corners),
        ("hanoi", hanoi),
        ("distances", distances),
        ("pruning", pruning),
    ];
    for (name, part) in parts {
        if common::is_wanted(name) {
            part();
        }
    }
}
