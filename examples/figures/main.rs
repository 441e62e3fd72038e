//! The figures of `docs/performance.md` that criterion does not give: memory, expansions and lengths,
//! and the time of searches that are too long to repeat.
//!
//! ```text
//! cargo run --release --example figures -- --help
//! ```

mod best_effort;
mod file;
mod memory;
mod sweep;
#[path = "../../benches/solvers/workloads.rs"]
mod workloads;

use std::error::Error;

use clap::Parser;

/// Prints one table of figures.
#[derive(Parser)]
enum Figures {
    /// Bytes a state, in whole spaces of one and of ten million states
    Bytes,
    /// Time and memory of perimeter search beside bidirectional BFS
    Perimeter,
    /// Expansions of `solve` on Hanoi, in shares of the memory of A*
    Hanoi,
    /// Time and memory of counting all 3×4 boards by depth, on all cores
    Sweep,
    /// Lengths of best-effort solutions of random boards, on all cores
    BestEffort(best_effort::Options),
    /// The time of the searches alone on a file of boards, such as a published set
    File(file::Options),
}

fn main() -> Result<(), Box<dyn Error>> {
    match Figures::parse() {
        Figures::Bytes => memory::bytes_a_state(),
        Figures::Perimeter => memory::perimeter()?,
        Figures::Hanoi => memory::solve_hanoi()?,
        Figures::Sweep => sweep::run()?,
        Figures::BestEffort(options) => best_effort::run(&options)?,
        Figures::File(options) => file::run(&options)?,
    }
    Ok(())
}
