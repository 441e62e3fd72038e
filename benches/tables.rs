//! Sliding tiles with pattern tables, threads and `Solver`, on seeded boards. An argument picks some
//! rows.

mod common;

use std::path::Path;

use common::{best, is_wanted};
use fewest::Search;
use fewest::tiles::{
    Board, Goal, Packed16, Packed25, Packing, PatternDb, Size, SlidingPuzzle, Solver,
};

fn goal(side: usize) -> Board {
    Goal::BlankFirst.board(Size::new(side, side).unwrap())
}

fn boards(goal: &Board, count: u64) -> Vec<Board> {
    (0..count).map(|seed| Board::random(goal, seed)).collect()
}

/// Prints the time of the work that `prepare` gives, if its name is wanted.
fn report<T, W: Fn() -> T>(name: &str, prepare: impl FnOnce() -> W) {
    if is_wanted(name) {
        let [(time, _)] = best([&prepare()]);
        println!("{name:<48}{time:>10.1?}");
    }
}

/// IDA* alone, with the strongest tables.
fn search<S: Packing>(name: &str, goal: &Board, boards: &[Board]) {
    if !is_wanted(name) {
        return;
    }
    let puzzle = SlidingPuzzle::<S>::with_packing(goal).unwrap();
    let tables = PatternDb::builder(goal).build().unwrap();
    let lengths = |solve: &dyn Fn(&S) -> u64| -> Vec<_> {
        boards
            .iter()
            .map(|board| solve(&puzzle.state(board).unwrap()))
            .collect()
    };
    let search = Search::new(&puzzle);
    let sides = best([
        &|| lengths(&|start| search.idastar(start, &tables).unwrap().cost()),
        #[cfg(feature = "parallel")]
        &|| lengths(&|start| search.parallel_idastar(start, &tables).unwrap().cost()),
    ]);
    for (threads, (time, lengths)) in ["one thread", "all cores"].iter().zip(&sides) {
        assert_eq!(*lengths, sides[0].1);
        println!("{:<48}{time:>10.1?}", format!("{name}, {threads}"));
    }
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

fn main() {
    search::<Packed16>("search 100 4x4 boards", &goal(4), &boards(&goal(4), 100));
    let corners: Vec<_> = boards(&goal(4), 10).iter().map(widened).collect();
    search::<Packed25>("search 10 easy 5x5 boards", &goal(5), &corners);

    for (name, side, mebibytes) in [
        ("6-6-3", 4, 20),
        ("7-7-1", 4, 200),
        ("7-8", 4, 2048),
        ("6-6-6-6", 5, 2048),
    ] {
        report(&format!("build {name}"), || {
            let builder = PatternDb::builder(&goal(side)).max_memory(mebibytes << 20);
            move || builder.build().unwrap()
        });
    }
    report("load 7-8", || {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("7-8.tables");
        let tables = PatternDb::builder(&goal(4)).build().unwrap();
        tables.save(&path).unwrap();
        move || PatternDb::load(&path).unwrap()
    });
    for (side, count) in [(3, 100_000), (4, 100)] {
        report(
            &format!("solve {count} {side}x{side} boards from nothing"),
            || {
                let boards = boards(&goal(side), count);
                move || {
                    let solver = Solver::new(Goal::BlankFirst).threads(0);
                    solver.solve_all(&boards).map(Result::unwrap).count()
                }
            },
        );
    }
}
