//! Times the searches alone on a file of boards, and replays each answer.

use std::{error::Error, fs::File, io::BufReader, path::PathBuf, time::Instant};

use fewest::Search;
use fewest::tiles::{
    Board, Goal, Manhattan, Packed16, Packed25, Packing, PatternDb, Reader, SlidingPuzzle,
};

#[derive(clap::Args)]
pub(crate) struct Options {
    solver: Solver,
    /// As for `solve --goal`
    goal: Goal,
    /// Boards of one size, with at most 25 cells
    file: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Solver {
    Bfs,
    Bidirectional,
    /// With the Manhattan distance
    Astar,
    /// With the Manhattan distance
    Idastar,
    /// IDA* with the strongest preset, built beforehand
    Tables,
    /// The same on all cores
    TablesParallel,
}

pub(crate) fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let reader = Reader::new(BufReader::new(File::open(&options.file)?));
    let boards: Vec<_> = reader.collect::<Result<_, _>>()?;
    let goal = options
        .goal
        .board(boards.first().ok_or("the file has no boards")?.size());
    if goal.size().cells() <= 16 {
        time::<Packed16>(options.solver, &goal, &boards)
    } else {
        time::<Packed25>(options.solver, &goal, &boards)
    }
}

fn time<S: Packing>(solver: Solver, goal: &Board, boards: &[Board]) -> Result<(), Box<dyn Error>> {
    let puzzle = SlidingPuzzle::<S>::with_packing(goal)?;
    let started = Instant::now();
    let tables = matches!(solver, Solver::Tables | Solver::TablesParallel)
        .then(|| PatternDb::builder(goal).build())
        .transpose()?;
    let set_up = started.elapsed().as_secs_f64();

    let started = Instant::now();
    let mut solutions = Vec::new();
    for board in boards {
        let search = Search::new(&puzzle);
        let start = &puzzle.state(board)?;
        solutions.push(match (solver, &tables) {
            (Solver::TablesParallel, Some(tables)) => search.parallel_idastar(start, tables),
            (_, Some(tables)) => search.idastar(start, tables),
            (Solver::Bfs, None) => search.bfs(start),
            (Solver::Bidirectional, None) => search.bidirectional_bfs(start),
            (Solver::Astar, None) => search.astar(start, &Manhattan),
            (_, None) => search.idastar(start, &Manhattan),
        }?);
    }
    let solving = started.elapsed().as_secs_f64();

    for (board, solution) in boards.iter().zip(&solutions) {
        assert!(fewest::replay(&puzzle, &puzzle.state(board)?, solution.moves())?.is_solved());
        println!("{}", solution.cost());
    }
    let nodes: u64 = solutions.iter().map(|found| found.stats().expanded()).sum();
    eprintln!("set-up {set_up:.4} s, solving {solving:.4} s, {nodes} nodes expanded");
    Ok(())
}
