//! Judge problem 1225 of `CodeVS`: reads nine digits, 0 for the blank, and prints the fewest moves
//! to `123804765`.
//!
//! ```text
//! $ echo 283104765 | cargo run -q --release --example codevs1225
//! 4
//! ```
//!
//! Piped input may hold many boards. The exit code is 1 if one is unsolvable and 2 for bad input.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use fewest::tiles::{Board, LinearConflict, Reader, SlidingPuzzle};
use fewest::{Search, SearchError};

fn run() -> Result<ExitCode, Box<dyn Error>> {
    let goal: Board = "123804765".parse()?;
    let puzzle = SlidingPuzzle::new(&goal)?;

    let mut code = ExitCode::SUCCESS;
    for board in Reader::new(io::stdin().lock()).size(goal.size()) {
        let board = board?;
        match Search::new(&puzzle).astar(&puzzle.state(&board)?, &LinearConflict) {
            Ok(solution) => match writeln!(io::stdout(), "{}", solution.cost()) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                written => written?,
            },
            Err(SearchError::Unsolvable { .. }) => {
                complain(&format!("{board} is unsolvable: no moves lead to {goal}"));
                code = ExitCode::from(1);
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(code)
}

/// Unlike `eprintln!`, this does not panic if stderr is closed.
fn complain(message: &str) {
    let _ = writeln!(io::stderr(), "codevs1225: {message}");
}

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        complain(&error.to_string());
        ExitCode::from(2)
    })
}
