//! Sliding tiles with pattern tables, threads and `Solver`, on seeded boards.

use std::path::Path;

use criterion::Criterion;
use fewest::tiles::{
    Board, Direction, Goal, Packed16, Packed25, Packing, PatternDb, Size, SlidingPuzzle, Solver,
};
use fewest::{Search, Solution};

use crate::common::{Group, group};
use crate::time;

pub(crate) fn run(criterion: &mut Criterion) {
    let group = &mut group(criterion, "tiles");
    batch(group, 3, 100_000);
    batch(group, 4, 100);

    search::<Packed16>(group, "100 4x4 boards", 4, &boards(4, 100));
    let corners: Vec<_> = boards(4, 10).iter().map(widened).collect();
    search::<Packed25>(group, "10 easy 5x5 boards", 5, &corners);

    build::<Packed16>(group, "6-6-3", 4, 20);
    build::<Packed16>(group, "7-7-1", 4, 200);
    build::<Packed16>(group, "7-8", 4, 2048);
    build::<Packed25>(group, "6-6-6-6", 5, 2048);

    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("7-8.tables");
    let save = || {
        strongest(4).save(&path).unwrap();
        checker::<Packed16>(4)
    };
    time(group, "load 7-8", save, |check| {
        check(&PatternDb::load(&path).unwrap());
    });
}

/// Solves boards from nothing, on all cores. The answers are replayed beforehand, and each timed run
/// must give the same total length.
fn batch(group: &mut Group, side: usize, count: u64) {
    let solver = || Solver::new(Goal::BlankFirst).threads(0);
    let input = || {
        let boards = boards(side, count);
        let solutions = boards
            .iter()
            .zip(solver().solve_all(&boards).collect::<Vec<_>>());
        let total = solutions
            .map(|(board, found)| replayed(board, &found.unwrap()))
            .sum::<u64>();
        (boards, total)
    };
    let name = format!("solve {count} {side}x{side} boards from nothing");
    time(group, &name, input, |(boards, total)| {
        let solver = solver();
        let costs = solver.solve_all(boards).map(|found| found.unwrap().cost());
        assert_eq!(costs.sum::<u64>(), *total);
    });
}

/// IDA* alone, with the strongest tables.
fn search<S: Packing>(group: &mut Group, name: &str, side: usize, boards: &[Board]) {
    let puzzle = SlidingPuzzle::<S>::with_packing(&goal(side)).unwrap();
    let search = Search::new(&puzzle);
    let starts: Vec<_> = boards
        .iter()
        .map(|board| puzzle.state(board).unwrap())
        .collect();
    let input = || {
        let tables = strongest(side);
        let length = |(board, start)| replayed(board, &search.idastar(start, &tables).unwrap());
        let total = boards.iter().zip(&starts).map(length).sum::<u64>();
        (tables, total)
    };
    time(
        group,
        &format!("search {name}, one thread"),
        input,
        |(tables, total)| {
            let cost = |start| search.idastar(start, tables).unwrap().cost();
            assert_eq!(starts.iter().map(cost).sum::<u64>(), *total);
        },
    );
    #[cfg(feature = "parallel")]
    time(
        group,
        &format!("search {name}, all cores"),
        input,
        |(tables, total)| {
            let cost = |start| search.parallel_idastar(start, tables).unwrap().cost();
            assert_eq!(starts.iter().map(cost).sum::<u64>(), *total);
        },
    );
}

fn build<S: Packing>(group: &mut Group, name: &str, side: usize, mebibytes: usize) {
    time(
        group,
        &format!("build {name}"),
        || checker::<S>(side),
        |check| {
            let builder = PatternDb::builder(&goal(side)).max_memory(mebibytes << 20);
            check(&builder.build().unwrap());
        },
    );
}

/// A test of tables that takes microseconds: they must solve a board near the goal as BFS does.
fn checker<S: Packing>(side: usize) -> impl Fn(&PatternDb) {
    use Direction::{Down, Left, Right, Up};
    let puzzle = SlidingPuzzle::<S>::with_packing(&goal(side)).unwrap();
    let walk = [
        Right, Down, Down, Right, Right, Up, Left, Left, Down, Down, Left, Up,
    ];
    let board = walk
        .into_iter()
        .try_fold(goal(side), |board, mv| board.slide(mv));
    let start = puzzle.state(&board.unwrap()).unwrap();
    let fewest = Search::new(&puzzle).bfs(&start).unwrap().cost();
    move |tables| {
        assert_eq!(
            Search::new(&puzzle).idastar(&start, tables).unwrap().cost(),
            fewest
        );
    }
}

/// The length of a solution, which must lead to the goal.
fn replayed(board: &Board, solution: &Solution<Direction>) -> u64 {
    let end = solution
        .moves()
        .iter()
        .try_fold(board.clone(), |board, &mv| board.slide(mv));
    assert_eq!(end, Some(Goal::BlankFirst.board(board.size())));
    solution.moves().len() as u64
}

fn goal(side: usize) -> Board {
    Goal::BlankFirst.board(Size::new(side, side).unwrap())
}

fn strongest(side: usize) -> PatternDb {
    PatternDb::builder(&goal(side)).build().unwrap()
}

fn boards(side: usize, count: u64) -> Vec<Board> {
    let goal = goal(side);
    (0..count).map(|seed| Board::random(&goal, seed)).collect()
}

/// Random 5×5 boards can take hours, so this one has only a 4×4 `corner` mixed.
fn widened(corner: &Board) -> Board {
    let mut tiles = goal(5).tiles().to_vec();
    let widen = |cell| cell + cell / 4;
    for (cell, &tile) in (0..).zip(corner.tiles()) {
        tiles[usize::from(widen(cell))] = widen(tile);
    }
    Board::new(goal(5).size(), &tiles).unwrap()
}
