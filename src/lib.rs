//! Provably shortest solutions to puzzles.
//!
//! Describe a puzzle in three methods of [`Puzzle`], and [`Search`] solves it by breadth-first
//! search, bidirectional search, A\* or IDA\*.
//!
//! ```
//! use fewest::{Puzzle, Search};
//!
//! /// A knight crosses a chessboard.
//! struct Knight;
//!
//! impl Puzzle for Knight {
//!     type State = (i8, i8);
//!     type Move = (i8, i8);
//!
//!     fn moves(&self, &(x, y): &(i8, i8)) -> impl IntoIterator<Item = (i8, i8)> {
//!         [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]
//!             .into_iter()
//!             .filter(move |(dx, dy)| (0..8).contains(&(x + dx)) && (0..8).contains(&(y + dy)))
//!     }
//!     fn apply(&self, (x, y): &(i8, i8), (dx, dy): (i8, i8)) -> (i8, i8) {
//!         (x + dx, y + dy)
//!     }
//!     fn is_goal(&self, square: &(i8, i8)) -> bool {
//!         *square == (7, 7)
//!     }
//! }
//!
//! // A jump gains at most three rows and columns together.
//! let jumps_left = |&(x, y): &(i8, i8)| u64::from((14 - x - y).unsigned_abs()).div_ceil(3);
//!
//! assert_eq!(Search::new(&Knight).bfs(&(0, 0))?.cost(), 6);
//! assert_eq!(Search::new(&Knight).astar(&(0, 0), &jumps_left)?.cost(), 6);
//! # Ok::<(), fewest::SearchError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | find one best solution, within limits | [`Search`] |
//! | list every best solution | [`Search::optimal_solutions`] |
//! | give hints, or make levels of a chosen difficulty | [`DistanceTable`] |
//! | test your puzzle and your [`Heuristic`] | [`check`] |
//! | verify a player's moves | [`replay`] |
//! | solve the 8-, 15- or 24-puzzle | [`tiles`] |
//!
//! # Features
//!
//! - `parallel` (default): `Search::parallel_idastar`, and threads for pattern tables and batches
//!   of boards, on `rayon`.
//! - `serde`: `Serialize` and `Deserialize` for boards, tile states, directions, solutions and
//!   statistics, and saving a [`DistanceTable`].

#![expect(
    clippy::inline_always,
    reason = "it marks the measured inner loops of the searches"
)]

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/puzzles.md")]
struct PuzzlesPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/tiles.md")]
struct TilesPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/tables-and-pruning.md")]
struct TablesAndPruningPage;

mod budget;
mod check;
mod closures;
mod collections;
mod edges;
mod error;
mod file;
mod heuristic;
mod metric;
pub mod pattern;
pub mod pruning;
mod puzzle;
pub mod rank;
mod replay;
mod search;
mod solution;
mod stats;
mod table;
mod threads;
pub mod tiles;
mod weight;

pub use check::{Check, Counterexample, Coverage, Mistake, check};
pub use closures::{FromFn, from_fn, from_unit_fn};
pub use error::{Limit, SearchError};
pub use file::FileError;
pub use heuristic::Heuristic;
pub use metric::Metric;
pub use puzzle::{Cost, Puzzle, Reversible};
pub use replay::{Replay, ReplayError, replay};
pub use search::{
    BestPaths, Distances, Improvements, OptimalSolutions, Search, Stepper, algorithms,
};
pub use solution::{Guarantee, Solution};
pub use stats::{Progress, Stats};
pub use table::{Distance, DistanceTable};
pub use weight::{Weight, WeightError};
