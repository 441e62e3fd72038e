//! Pattern tables for any puzzle, and their combinations.

mod building;
mod effort;
#[cfg(feature = "files")]
mod files;
mod graph;
mod heuristics;
mod sums;
