//! `fewest` beside the `pathfinding` crate, on one thread. Both get the same states, moves and
//! heuristic, and must give the same answers.
//!
//! ```text
//! cargo bench --bench pathfinding [-- PART-OF-A-NAME]
//! ```
//!
//! A run of all searches also draws `docs/speed.svg`.

#![expect(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss,
    reason = "the numbers are small, and a checked conversion would be timed with the search"
)]

mod calls;
mod chart;
mod classics;
#[path = "../common/mod.rs"]
mod common;
#[path = "../../tests/it/support/puzzles/cube.rs"]
mod cube;
mod everyday;
mod packed_tiles;
#[path = "../../examples/pancakes/puzzle.rs"]
mod pancakes;
mod races;
mod random;
#[path = "../../examples/rush_hour/puzzle.rs"]
mod rush_hour;

use std::{fs, io, path::Path};

use races::{Races, summary};

fn main() -> io::Result<()> {
    let parts: [(_, fn(&mut Races)); _] = [
        ("One call, in fewest::graph", calls::run),
        ("The Puzzle trait, with no hook for speed", everyday::run),
        ("Classic puzzles", classics::run),
    ];
    let groups = parts.map(|(title, run)| {
        let mut races = Races::new(title);
        run(&mut races);
        if let Some(summary) = summary(&races.rows) {
            println!("{summary}\n");
        }
        races
    });
    let rows = groups.iter().flat_map(|races| &races.rows);
    let summary = summary(rows).unwrap_or_else(|| "none has such a name".to_owned());
    println!("All searches: {summary}");

    // `cargo test --benches` runs this too, with times that mean nothing.
    if common::is_wanted("") && !cfg!(debug_assertions) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/speed.svg");
        fs::write(&path, chart::draw(&groups))?;
        println!("The chart is in {}", path.display());
    }
    Ok(())
}
