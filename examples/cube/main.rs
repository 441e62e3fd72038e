//! Rubik's cube in the fewest face turns, by IDA* with pattern tables and learned move pruning. Reads
//! one scramble a line, and prints for each the number of turns and then the turns.
//!
//! ```text
//! $ echo "R U2 F' F'" | cargo run -q --release --example cube
//! 3 F2 U2 R'
//! ```

mod console;
mod puzzle;
mod scrambles;
mod tables;

use std::io::{self, Write};
use std::{error::Error, path::PathBuf, process::ExitCode, time::Duration};

use clap::Parser;
use fewest::{Limit, Puzzle, Search, SearchError, Solution};

use console::{Console, complain};
use puzzle::{Cube, Turn};
use scrambles::Scrambles;
use tables::Tables;

/// The small tables get so many expansions, which take a twentieth as long as building the large.
const SHORT_SEARCH: u64 = 250_000;
/// Longer sequences of turns are too rarely redundant to matter.
const PRUNED_LENGTH: usize = 2;

const BAD_INPUT: u8 = 2;
const STOPPED: u8 = 3;

/// Solves Rubik's cube in the fewest face turns. Reads one scramble a line on stdin, as in R U2 F'.
#[derive(Parser)]
#[command(name = "cube", version, after_help = EXIT_CODES)]
struct Options {
    /// Keeps the pattern tables in this folder
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,

    /// The time for each scramble, with any tables that it has to wait for
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

const EXIT_CODES: &str =
    "Exit codes: 2 for bad input, else 3 if a limit stopped a scramble, else 0.";

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().map(Duration::try_from_secs_f64);
    let time = time.and_then(Result::ok).filter(|time| !time.is_zero());
    time.ok_or("a timeout is a number of seconds above 0")
}

fn main() -> ExitCode {
    run(&Options::parse()).unwrap_or_else(|error| {
        complain(error);
        ExitCode::from(BAD_INPUT)
    })
}

fn run(options: &Options) -> Result<ExitCode, Box<dyn Error>> {
    let cube = Cube::new()?;
    let search = Search::new(&cube).learn_pruning(&cube.solved(), PRUNED_LENGTH)?;
    let (mut small, mut large) = (None, None);

    let mut solve = |scramble: &[Turn], name: &str| -> Result<Solution<Turn>, Box<dyn Error>> {
        let start = (scramble.iter()).fold(cube.solved(), |at, &turn| cube.apply(&at, turn));
        let console = &Console::new(options.timeout);
        let tables = Tables {
            cube: &cube,
            folder: options.tables.as_deref(),
            console,
        };
        if large.is_none() {
            let small = get_or_make(&mut small, || tables.small())?;
            let search = console.watch(search.clone(), name);
            match search.max_expanded(SHORT_SEARCH).idastar(&start, small) {
                Err(SearchError::Stopped {
                    limit: Limit::Expanded,
                    ..
                }) => {}
                outcome => return Ok(outcome?),
            }
        }
        let large = get_or_make(&mut large, || tables.large())?;
        let search = console.watch(search.clone(), name);
        #[cfg(feature = "parallel")]
        return Ok(search.parallel_idastar(&start, large)?);
        #[cfg(not(feature = "parallel"))]
        Ok(search.idastar(&start, large)?)
    };

    let (mut scrambles, mut code) = (Scrambles::new(io::stdin().lock()), ExitCode::SUCCESS);
    while let Some(scramble) = scrambles.next()? {
        let name = format!("line {}", scrambles.line);
        let answer = match solve(&scramble, &name) {
            Ok(solution) => scrambles::format(solution.moves()),
            Err(error) => {
                complain(format_args!("{name}: {error}"));
                code = ExitCode::from(STOPPED);
                "stopped".to_owned()
            }
        };
        match writeln!(io::stdout(), "{answer}") {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
            written => written?,
        }
    }
    Ok(code)
}

fn get_or_make<T, E>(slot: &mut Option<T>, make: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
    let value = slot.take().map_or_else(make, Ok)?;
    Ok(slot.insert(value))
}
