//! Pattern tables, threads and `Solver`, on seeded boards.

#[path = "puzzles/race.rs"]
mod race;

use std::{cell::LazyCell, path::Path};

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use fewest::Search;
use fewest::tiles::{Board, Goal, Packed25, Packing, PatternDb, Size, SlidingPuzzle, Solver};
use race::race;

fn goal(side: usize) -> Board {
    Goal::BlankFirst.board(Size::new(side, side).unwrap())
}

fn boards(goal: &Board, count: u64) -> Vec<Board> {
    (0..count).map(|seed| Board::random(goal, seed)).collect()
}

fn searches<S: Packing>(criterion: &mut Criterion, name: &str, goal: &Board, boards: &[Board]) {
    let puzzle = SlidingPuzzle::<S>::with_packing(goal).unwrap();
    let starts: Vec<_> = boards
        .iter()
        .map(|board| puzzle.state(board).unwrap())
        .collect();
    // The warm-up pays for this, and a run that filters these out does not.
    let db = LazyCell::new(|| PatternDb::builder(goal).build().unwrap());
    let alone = |start: &S| {
        Search::new(&puzzle)
            .idastar(start, &*db)
            .unwrap()
            .moves()
            .len()
    };
    #[cfg(feature = "parallel")]
    let together = |start: &S| {
        Search::new(&puzzle)
            .parallel_idastar(start, &*db)
            .unwrap()
            .moves()
            .len()
    };
    let entrants: &[race::Entrant<S>] = &[
        ("one thread", &alone),
        #[cfg(feature = "parallel")]
        ("all cores", &together),
    ];
    race(criterion, name, &starts, entrants);
}

fn search_alone(criterion: &mut Criterion) {
    searches::<fewest::tiles::Packed16>(
        criterion,
        "4x4 with 7-8 tables",
        &goal(4),
        &boards(&goal(4), 100),
    );

    // Random 5×5 boards can take hours, so these have only a 4×4 corner mixed.
    let mixed = |corner: &Board| {
        let (mut tiles, widened) = (goal(5).tiles().to_vec(), |cell| cell + cell / 4);
        for (cell, &tile) in (0..).zip(corner.tiles()) {
            tiles[usize::from(widened(cell))] = widened(tile);
        }
        Board::new(goal(5).size(), &tiles).unwrap()
    };
    let (goal, boards): (_, Vec<_>) = (goal(5), boards(&goal(4), 10).iter().map(mixed).collect());
    searches::<Packed25>(criterion, "5x5 with 6-6-6-6 tables", &goal, &boards);
}

fn whole_jobs(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("from nothing");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for (name, side, mebibytes) in [
        ("6-6-3", 4, 20),
        ("7-7-1", 4, 200),
        ("7-8", 4, 2048),
        ("6-6-6-6", 5, 2048),
    ] {
        let builder = PatternDb::builder(&goal(side)).max_memory(mebibytes << 20);
        group.bench_function(format!("build {name}"), |bencher| {
            bencher.iter(|| builder.build().unwrap());
        });
    }

    let saved = LazyCell::new(|| {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("7-8.tables");
        PatternDb::builder(&goal(4))
            .build()
            .unwrap()
            .save(&path)
            .unwrap();
        path
    });
    group.bench_function("load 7-8", |bencher| {
        let path = &*saved;
        bencher.iter(|| PatternDb::load(path).unwrap());
    });

    for (side, count) in [(3, 100_000), (4, 100)] {
        let boards = boards(&goal(side), count);
        let solve = || {
            Solver::new(Goal::BlankFirst)
                .threads(0)
                .solve_all(&boards)
                .map(Result::unwrap)
                .count()
        };
        group.bench_function(format!("solve {count} of {side}x{side}"), |bencher| {
            bencher.iter(solve);
        });
    }
    group.finish();
}

criterion_group!(benches, search_alone, whole_jobs);
criterion_main!(benches);
