//! `--layers`: how many positions need each number of moves, and one that needs the most.

use fewest::permutation::{PermutationPuzzle, PermutationSolver};
use fewest::{Puzzle, SearchError};

use crate::common::console::{Console, Result, Status};

pub(crate) fn run(
    puzzle: &PermutationPuzzle,
    solver: &PermutationSolver,
    console: &Console,
) -> Result<Status> {
    let outcome = print(puzzle, solver, console);
    // If nobody reads the counts any more, that is what has stopped the search.
    if console.end_work()? {
        outcome?;
    }
    Ok(Status::Solved)
}

fn print(
    puzzle: &PermutationPuzzle,
    solver: &PermutationSolver,
    console: &Console,
) -> Result<(), SearchError> {
    let mut total = 0;
    let farthest = solver.count_by_depth(|depth, count| {
        total += count;
        console.print(&format!("{depth} {count}\n"), count as u64)
    })?;
    if console.print_now(&format!("total: {total}\n")).is_break() {
        return Ok(());
    }
    // Its solution, taken back, is a scramble that makes it.
    let turns = solver.solve(&farthest)?.into_moves().into_iter().rev();
    let scramble = turns.filter_map(|turn| puzzle.undo(&farthest, turn));
    let line = scramble.fold("farthest:".to_owned(), |line, turn| {
        line + " " + puzzle.name(turn)
    });
    let _ = console.print_now(&(line + "\n"));
    Ok(())
}
