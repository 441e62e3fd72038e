//! Pancake sorting, by IDA* with the gap heuristic. Reads any distinct sizes from the top down, and
//! prints the fewest flips, then each flip and the stack after it.
//!
//! ```text
//! $ echo 2 3 1 | cargo run -q --release --example pancakes
//! 2
//! flip 2: 3 2 1
//! flip 3: 1 2 3
//! ```

#[path = "../common/mod.rs"]
mod common;
mod puzzle;
mod sizes;

use std::{fmt::Write, process::ExitCode};

use fewest::Search;

use common::console::{self, Result, Status};
use puzzle::Pancakes;

fn main() -> ExitCode {
    console::exit(run())
}

fn run() -> Result<Status> {
    let mut sizes = sizes::parse(&common::lines::position()?)?;
    let (pancakes, start) = Pancakes::with_sizes(&sizes);
    let solution = Search::new(&pancakes).idastar(&start, &puzzle::gaps)?;

    sizes.sort_by(f64::total_cmp);
    let size = |&rank: &u8| sizes[usize::from(rank) - 1].to_string();

    let mut text = format!("{}\n", solution.cost());
    let stacks = solution.states(&pancakes, &start).skip(1);
    for (count, stack) in solution.moves().iter().zip(stacks) {
        let stack: Vec<_> = stack[..sizes.len()].iter().map(size).collect();
        writeln!(text, "flip {count}: {}", stack.join(" "))?;
    }
    console::print(&text)?;
    Ok(Status::Solved)
}
