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
mod layers;
mod options;
mod rules;
mod scrambles;

use std::io::{self, BufReader};
use std::{error::Error, fs::File, path::Path, path::PathBuf, process::ExitCode};

use fewest::permutation::{PermutationPuzzle, PermutationSolver};

use common::console::{self, Console, Result, Status};
use common::lines::Lines;
use ksolve::Dialect;
use options::Options;
use rules::Rules;
use scrambles::{Scramble, Scrambles, Variant};

/// What is wrong with the definition in a file.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", .0.display(), .1)]
struct FileError(PathBuf, #[source] Box<dyn Error>);

fn main() -> ExitCode {
    console::exit(run(&console::options()))
}

fn run(options: &Options) -> Result<Status> {
    let in_file = |error| FileError(options.definition.clone(), error);
    let mut rules = read(&options.definition).map_err(in_file)?;
    options.narrow(&mut rules)?;
    let variant =
        Variant::new(&rules, options.quarter_turns).map_err(|error| in_file(error.into()))?;
    if options.layers {
        let console = Console::default();
        let solver = new_solver(options, &variant.puzzle, console.clone());
        return layers::run(&variant.puzzle, &solver, &console);
    }
    solve_all(options, &rules, variant)
}

fn read(path: &Path) -> Result<Rules> {
    let is_def = path
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("def"));
    let dialect = if is_def {
        Dialect::KsolvePlus
    } else {
        Dialect::Twsearch
    };
    Rules::read(&mut Lines::new(BufReader::new(File::open(path)?)), dialect)
}

/// Answers the scrambles on stdin.
fn solve_all(options: &Options, rules: &Rules, variant: Variant) -> Result<Status> {
    let console = Console::default();
    let mut scrambles = Scrambles::new(io::stdin().lock(), rules, variant);
    // The last scramble's metric and solver, which may fill the memory.
    let mut last: Option<(bool, PermutationSolver)> = None;
    let next = || scrambles.next();
    console.answer_each(next, |scramble: Scramble| {
        if options.all && last.is_some() {
            let _ = console.print("\n", 0);
        }
        let Variant {
            puzzle,
            is_quarter_turns,
        } = scramble.variant;
        let mut solver = match last.take() {
            Some((metric, solver)) if metric == is_quarter_turns => solver,
            _ => new_solver(options, &puzzle, console.clone()),
        };
        if let Some(depth) = scramble.max_depth {
            solver = solver.max_cost(depth);
        }
        let (_, solver) = last.insert((is_quarter_turns, solver));
        let print = |turns: &[_]| console.print_moves(turns.iter().map(|&turn| puzzle.name(turn)));
        if !options.all {
            let _ = print(solver.solve(&scramble.position)?.moves());
            return Ok(());
        }
        for solution in solver.optimal_solutions(&scramble.position) {
            if print(solution?.moves()).is_break() {
                break;
            }
        }
        Ok(())
    })
}

fn new_solver(
    options: &Options,
    puzzle: &PermutationPuzzle,
    console: Console,
) -> PermutationSolver {
    let solver = PermutationSolver::new(puzzle)
        .max_memory(console::solver_bytes(options.max_memory))
        .on_progress(move |now| console.show(now));
    match options.timeout {
        Some(timeout) => solver.timeout(timeout),
        None => solver,
    }
}
