//! Provably shortest solutions to puzzles.

mod check;
mod error;
mod heuristic;
mod hints;
mod puzzle;
mod replay;
mod search;
mod solution;
mod stats;
mod table;
pub mod tiles;
mod weight;

pub use check::{Check, Counterexample, Coverage, Mistake, check};
pub use error::{Limit, SearchError};
pub use heuristic::Heuristic;
pub use puzzle::{Cost, Puzzle, Reversible};
pub use replay::{Replay, ReplayError, replay};
pub use search::{OptimalSolutions, Search};
pub use solution::{Guarantee, Solution};
pub use stats::{Progress, Stats};
pub use table::{DistanceTable, Metric};
pub use weight::{Weight, WeightError};
