//! Rankings, tables and learned pruning, on puzzles that are not tiles.

use std::cell::LazyCell;
use std::hint::black_box;

use criterion::Criterion;
use fewest::pattern::{PatternTable, Sum};
use fewest::rank::{Combinations, Digits, PartialPermutations, Permutations, Ranking};
use fewest::{DistanceTable, Metric, Puzzle, Search};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::common::{Group, Races, group};
use crate::puzzles::{cube::Cube as PocketCube, hanoi::Hanoi, top_spin::TopSpin};
use crate::{cube, time};

pub(crate) fn run(criterion: &mut Criterion) {
    rankings(&mut group(criterion, "rankings"));
    pattern_tables(&mut group(criterion, "pattern tables"));
    distance_tables(&mut group(criterion, "distance tables"));
    pruning(&mut Races::new(
        criterion,
        "pruning",
        ["learned", "undo alone"],
    ));
}

fn rankings(group: &mut Group) {
    ranking(
        group,
        "permutations of 8",
        &Permutations::<8>::new().unwrap(),
    );
    ranking(
        group,
        "lists of 6 out of 16",
        &PartialPermutations::<6>::new(16).unwrap(),
    );
    ranking(
        group,
        "sets of 6 out of 16",
        &Combinations::new(16, 6).unwrap(),
    );
    ranking(
        group,
        "lists of 7 digits",
        &Digits::<u8, 7>::new([3; 7]).unwrap(),
    );
}

fn ranking<R: Ranking>(group: &mut Group, name: &str, ranking: &R) {
    let mut random = Pcg32::seed_from_u64(1);
    let ranks = [(); 1000].map(|()| random.next_u32() as usize % ranking.count());
    let ranking = black_box(ranking);
    let unrank = || black_box(ranks).map(|rank| ranking.unrank(rank));
    let items = unrank();
    let rank = || black_box(&items).each_ref().map(|item| ranking.rank(item));
    assert_eq!(rank(), ranks);
    group.bench_function(format!("unrank 1,000 {name}"), |bencher| {
        bencher.iter(unrank);
    });
    group.bench_function(format!("rank 1,000 {name}"), |bencher| bencher.iter(rank));
}

/// The lengths for Hanoi are those of Frame and Stewart, and the depth of the corners is Korf's (1997).
fn pattern_tables(group: &mut Group) {
    time(
        group,
        "build the cube's corners",
        || cube::Cube::new().unwrap(),
        |cube| {
            let corners = cube.pattern([cube::CORNERS, cube::TWISTS]);
            let ranking = corners.ranking().unwrap();
            let table = PatternTable::build_reversible(&Search::new(&corners), ranking).unwrap();
            assert_eq!(table.counts_by_distance().last(), Some((11, 64_736)));
        },
    );
    time(
        group,
        "build Hanoi with 10 discs",
        || (),
        |()| {
            assert_eq!(Hanoi::<10>::table().distance(&[0; 10]), Some(49));
        },
    );
    let sum = || Sum::new((Hanoi::discs::<2>(0), Hanoi::discs::<10>(2)));
    time(
        group,
        "astar on 12 discs, with tables of 10 and 2",
        sum,
        |sum| {
            assert_eq!(
                Search::new(&Hanoi::<12>)
                    .astar(&[0; 12], sum)
                    .unwrap()
                    .cost(),
                81
            );
        },
    );
}

fn distance_tables(group: &mut Group) {
    const POSITIONS: usize = 3_674_160;
    let cube = PocketCube::new(true);
    let search = Search::new(&cube);
    let build = || DistanceTable::from_goals(&search, Metric::Moves).unwrap();
    time(
        group,
        "build the 2×2×2 cube",
        || (),
        |()| assert_eq!(build().state_count(), POSITIONS),
    );
    #[cfg(feature = "serde")]
    {
        let write = || {
            let mut file = Vec::new();
            build().write_to(&mut file).unwrap();
            file
        };
        time(group, "read the 2×2×2 cube", write, |file| {
            let table = DistanceTable::read_from(&file[..], &search).unwrap();
            assert_eq!(table.state_count(), POSITIONS);
        });
    }
}

/// Ten positions of Top Spin with 16 tokens, each the end of a seeded walk of 13 moves.
fn pruning(races: &mut Races) {
    let puzzle = TopSpin::<16>(16);
    let solved = TopSpin::solved();
    let mut random = Pcg32::seed_from_u64(1);
    let mut step = |at, _| puzzle.apply(&at, random.next_u32().to_le_bytes()[0] % 16);
    let starts = [(); 10].map(|()| (0..13).fold(solved, &mut step));

    let tables = LazyCell::new(|| puzzle.tables::<5, 4>());
    let learned = Search::new(&puzzle).learn_pruning(&solved, 4).unwrap();
    races.run(
        "idastar, ten Top Spin positions",
        &starts,
        |start| Some(learned.idastar(start, &*tables).ok()?.cost()),
        |start| Some(Search::new(&puzzle).idastar(start, &*tables).ok()?.cost()),
    );
}
