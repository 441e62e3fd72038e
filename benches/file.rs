//! Times the searches alone on a file of boards, such as a published set, and replays each answer.
//!
//! ```text
//! cargo bench --bench file -- SOLVER GOAL FILE
//! ```
//!
//! `bfs`, `bidirectional`, `astar` and `idastar` use the Manhattan distance where they need a
//! heuristic. `tables` and `tables-parallel` are IDA* with the strongest preset, built beforehand.

use std::{error::Error, fs::File, io::BufReader, time::Instant};

use fewest::Search;
use fewest::tiles::{
    Board, Goal, Manhattan, Packed16, Packed25, Packing, PatternDb, Reader, SlidingPuzzle,
};

fn time<S: Packing>(solver: &str, goal: &Board, boards: &[Board]) -> Result<(), Box<dyn Error>> {
    let (puzzle, started) = (SlidingPuzzle::<S>::with_packing(goal)?, Instant::now());
    let tables = solver
        .starts_with("tables")
        .then(|| PatternDb::builder(goal).build())
        .transpose()?;
    let (set_up, started) = (started.elapsed(), Instant::now());

    let mut solutions = Vec::new();
    for board in boards {
        let (search, start) = (Search::new(&puzzle), &puzzle.state(board)?);
        solutions.push(match (solver, &tables) {
            ("bfs", _) => search.bfs(start),
            ("bidirectional", _) => search.bidirectional_bfs(start),
            ("astar", _) => search.astar(start, &Manhattan),
            ("idastar", _) => search.idastar(start, &Manhattan),
            ("tables", Some(tables)) => search.idastar(start, tables),
            #[cfg(feature = "parallel")]
            ("tables-parallel", Some(tables)) => search.parallel_idastar(start, tables),
            _ => return Err(format!("there is no solver {solver:?}").into()),
        }?);
    }
    let solving = started.elapsed();

    for (board, solution) in boards.iter().zip(&solutions) {
        assert!(fewest::replay(&puzzle, &puzzle.state(board)?, solution.moves())?.is_solved());
        println!("{}", solution.cost());
    }
    let nodes: u64 = solutions.iter().map(|s| s.stats().expanded()).sum();
    let (set_up, solving) = (set_up.as_secs_f64(), solving.as_secs_f64());
    eprintln!("{solver}: set-up {set_up:.4} s, solving {solving:.4} s, {nodes} nodes expanded");
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<_> = std::env::args()
        .skip(1)
        .filter(|arg| arg != "--bench")
        .collect();
    let [solver, goal, file] = &args[..] else {
        eprintln!("to time a file of boards: cargo bench --bench file -- SOLVER GOAL FILE");
        return Ok(());
    };
    let boards: Vec<_> =
        Reader::new(BufReader::new(File::open(file)?)).collect::<Result<_, _>>()?;
    let goal = goal.parse::<Goal>()?.board(boards[0].size());
    if goal.size().cells() <= 16 {
        time::<Packed16>(solver, &goal, &boards)
    } else {
        time::<Packed25>(solver, &goal, &boards)
    }
}
