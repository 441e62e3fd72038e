//! Rubik's cube in the fewest face turns, by IDA* with pattern tables and learned move pruning. Reads
//! one scramble a line, and prints for each the number of turns and then the turns.
//!
//! ```text
//! $ echo "R U2 F' F'" | cargo run -q --release --example cube
//! 3 F2 U2 R'
//! ```

#[path = "../common/mod.rs"]
mod common;
mod notation;
mod puzzle;
mod scrambles;
mod tables;
mod turns;

use std::{io, path::PathBuf, process::ExitCode, time::Duration};

use fewest::{Limit, Puzzle, Search, SearchError, Solution};

use common::console::{self, Console, Result, Status};
use puzzle::{Cube, Turn};
use scrambles::Scrambles;
use tables::{Tables, Watch};

/// The expansions to try with the small tables. Building the large ones takes 20 times as long.
const SHORT_SEARCH: u64 = 250_000;
/// Longer sequences of turns are too rarely redundant to matter.
const PRUNED_LENGTH: usize = 2;

/// Solves Rubik's cube in the fewest face turns. Reads one scramble a line on stdin, as in R U2 F'.
///
/// A scramble may have wide turns (Rw or r), slice turns (M, E, S), rotations (x, y, z) and
/// brackets, as in (R U)3, [R, U] and [R: U]. The answer is for the cube as the scramble leaves it.
#[derive(clap::Parser)]
#[command(name = "cube", version, after_help = EXIT_CODES)]
struct Options {
    /// Keeps the pattern tables in this folder
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,

    /// The time for each scramble, with any tables that it has to wait for
    #[arg(long, value_name = "SECONDS", value_parser = console::seconds)]
    timeout: Option<Duration>,
}

const EXIT_CODES: &str =
    "Exit codes: 2 for bad input, else 3 if a limit stopped a scramble, else 0.";

fn main() -> ExitCode {
    console::exit(run(&console::options()))
}

fn run(options: &Options) -> Result<Status> {
    let cube = Cube::new()?;
    let search = Search::new(&cube).learn_pruning(&cube.solved(), PRUNED_LENGTH)?;
    let console = Console::default();
    let (mut small, mut large) = (None, None);

    let mut solve = |scramble: &[Turn]| -> Result<Solution<Turn>> {
        let start = scramble
            .iter()
            .fold(cube.solved(), |at, &turn| cube.apply(&at, turn));
        let watch = &Watch::new(&console, options.timeout);
        let tables = Tables {
            cube: &cube,
            folder: options.tables.as_deref(),
            watch,
        };
        if large.is_none() {
            let small = get_or_make(&mut small, || tables.small())?;
            let search = watch.over(search.clone());
            match search.max_expanded(SHORT_SEARCH).idastar(&start, small) {
                Err(SearchError::Stopped {
                    limit: Limit::Expanded,
                    ..
                }) => {}
                outcome => return Ok(outcome?),
            }
        }
        let large = get_or_make(&mut large, || tables.large())?;
        let search = watch.over(search.clone());
        #[cfg(feature = "parallel")]
        return Ok(search.parallel_idastar(&start, large)?);
        #[cfg(not(feature = "parallel"))]
        Ok(search.idastar(&start, large)?)
    };

    let mut scrambles = Scrambles::new(io::stdin().lock());
    let next = || scrambles.next();
    console.answer_all(next, |scramble| {
        let solution = solve(&scramble)?;
        Ok(solution.moves().iter().copied().map(turns::name).collect())
    })
}

fn get_or_make<T>(slot: &mut Option<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    let value = slot.take().map_or_else(make, Ok)?;
    Ok(slot.insert(value))
}
