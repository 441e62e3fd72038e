//! Any twisty puzzle in the fewest moves, from its rules alone. Reads the puzzle from a file in the
//! ksolve format and scrambles from stdin, and prints for each the number of moves and then the moves.
//!
//! ```text
//! $ echo "U R D D L L" | cargo run -q --release --example twisty examples/twisty/floppy.tws
//! 2 R U
//! ```

#[path = "../common/mod.rs"]
mod common;
mod ksolve;
mod scrambles;

use std::io::{self, BufReader};
use std::{fs::File, path::PathBuf, process::ExitCode, time::Duration};

use clap::Parser;
use fewest::permutation::PermutationSolver;

use common::console::{self, Console, Result, Status};
use common::lines::Lines;

/// What the process needs beside the solver, in MiB.
const OVERHEAD: u64 = 6;

/// Solves any twisty puzzle in the fewest moves.
///
/// Reads scrambles on stdin: one a line, as in R U2 F', or as the Scramble and ScrambleAlg blocks of
/// the ksolve format.
#[derive(Parser)]
#[command(name = "twisty", version, after_help = EXIT_CODES)]
#[expect(clippy::doc_markdown, reason = "these comments are the help text")]
struct Options {
    /// The puzzle, as a file in the ksolve format (.tws)
    definition: PathBuf,

    /// Count only each move and its inverse as one move, and no other power
    #[arg(long)]
    quarter_turns: bool,

    /// The time for each scramble
    #[arg(long, value_name = "SECONDS", value_parser = console::seconds)]
    timeout: Option<Duration>,

    /// Memory for the whole process; with less it is slower
    #[arg(long, value_name = "MIB", default_value_t = 2048, value_parser = clap::value_parser!(u64).range(1..))]
    max_memory: u64,
}

const EXIT_CODES: &str = "Exit codes: 2 for bad input, else 3 if a limit stopped a scramble, \
                          else 1 if one was unsolvable, else 0.";

fn main() -> ExitCode {
    console::exit(run(&Options::parse()))
}

fn run(options: &Options) -> Result<Status> {
    let read = || -> Result<_> {
        let file = BufReader::new(File::open(&options.definition)?);
        let (mut rules, sets) = ksolve::definition(&mut Lines::new(file))?;
        if options.quarter_turns {
            rules.quarter_turns();
        }
        Ok((rules.build()?, sets))
    };
    let path = options.definition.to_string_lossy();
    let path = path.replace(char::is_control, "?");
    let (puzzle, sets) = read().map_err(|error| format!("{path}: {error}"))?;

    let console = Console::default();
    let progress = console.clone();
    let mebibytes = options.max_memory.saturating_sub(OVERHEAD).max(1);
    let bytes = mebibytes.saturating_mul(1 << 20);
    let mut solver = PermutationSolver::new(&puzzle)
        .max_memory(bytes.try_into().unwrap_or(usize::MAX))
        .on_progress(move |now| progress.show(now));
    if let Some(timeout) = options.timeout {
        solver = solver.timeout(timeout);
    }

    let mut lines = Lines::new(io::stdin().lock());
    let next = || scrambles::next(&mut lines, &puzzle, &sets);
    console.answer_all(next, |position| {
        let solution = solver.solve(&position)?;
        let names = solution.moves().iter().map(|&turn| puzzle.name(turn));
        Ok(names.map(str::to_owned).collect())
    })
}
