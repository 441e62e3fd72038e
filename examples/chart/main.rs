//! Sums up the last `cargo bench`: the time of each benchmark, and the ratios to `pathfinding`. Given
//! a file name, it also draws the README's chart there.
//!
//! ```text
//! cargo run --release --example chart -- docs/speed.svg
//! ```

mod results;
mod svg;

use std::error::Error;
use std::{fs, path::PathBuf, process::ExitCode, time::Duration};

use clap::Parser;
use results::{Races, summary};

/// The parts of the chart: each with its title, criterion's groups, and the number of their searches.
const PARTS: [(&str, &[&str], usize); 3] = [
    ("One call, in fewest::graph", &["calls"], 10),
    (
        "The Puzzle trait, with no hook for speed",
        &["everyday"],
        18,
    ),
    ("Classic puzzles", &["classics", "3x3"], 9),
];

/// Sums up criterion's results, and draws the chart on request.
#[derive(Parser)]
struct Options {
    /// Where to write the chart
    svg: Option<PathBuf>,
    /// Criterion's folder
    #[arg(long, default_value = "target/criterion")]
    results: PathBuf,
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: Options) -> Result<(), Box<dyn Error>> {
    let benchmarks = results::read(&options.results)?;
    for benchmark in &benchmarks {
        let time = Duration::try_from_secs_f64(benchmark.nanoseconds / 1e9)?;
        print!("{:<64}{time:>10.2?}", benchmark.id);
        if let Some(elements) = benchmark.elements.filter(|&elements| elements > 1.0) {
            print!("{:>12.0} ns each", benchmark.nanoseconds / elements);
        }
        println!();
    }

    let parts = PARTS.map(|(title, groups, _)| Races::new(title, groups, &benchmarks));
    for Races { title, rows } in &parts {
        println!("\n{title}: {}", summary(rows));
        for row in rows {
            println!("{:>8.2}×  {}", row.ratio, row.name);
        }
    }
    println!(
        "\nAll searches: {}",
        summary(parts.iter().flat_map(|races| &races.rows))
    );

    if let Some(path) = options.svg {
        // A chart of a filtered run would claim a mean and a worst case that were not measured.
        for (races, (title, _, count)) in parts.iter().zip(PARTS) {
            let found = races.rows.len();
            if found != count {
                return Err(
                    format!("\"{title}\" has results of {found} searches, not {count}").into(),
                );
            }
        }
        fs::write(path, svg::draw(&parts))?;
    }
    Ok(())
}
