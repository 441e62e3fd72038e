//! Pancake sorting, by IDA* with the gap heuristic. Reads the sizes 1 to n from the top down, and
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

use std::{fmt::Write, process::ExitCode};

use fewest::Search;

fn main() -> ExitCode {
    common::run(|input| {
        let (pancakes, start) = puzzle::parse(input)?;
        let solution = Search::new(&pancakes).idastar(&start, &puzzle::gaps)?;

        let mut text = format!("{}\n", solution.cost());
        let stacks = solution.states(&pancakes, &start).skip(1);
        for (count, stack) in solution.moves().iter().zip(stacks) {
            let sizes: Vec<_> = stack[..pancakes.0.into()]
                .iter()
                .map(u8::to_string)
                .collect();
            writeln!(text, "flip {count}: {}", sizes.join(" "))?;
        }
        Ok(text)
    })
}
