//! Provably shortest paths and puzzle solutions, by BFS, A\*, IDA\* and their relatives.
//!
//! For a path, make one call in [`graph`]:
//!
//! ```
//! // From 1 to 100, by adding one or doubling.
//! let path = fewest::graph::bfs(&1, |&n| [n + 1, n * 2], |&n| n == 100);
//! assert_eq!(path.unwrap(), [1, 2, 3, 6, 12, 24, 25, 50, 100]);
//! ```
//!
//! For limits, errors, tables and the other solvers, give the same closures to a [`Search`]:
//!
//! ```
//! let puzzle = fewest::from_unit_fn(|&n: &u32| [n + 1, n * 2], |&n| n == 100);
//! let found = fewest::Search::new(&puzzle).max_memory(1 << 20).bfs(&1)?;
//! assert_eq!(found.cost(), 8);
//! # Ok::<(), fewest::SearchError>(())
//! ```
//!
//! For moves of your own type and the hooks for speed, implement three methods of [`Puzzle`]:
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
//! assert_eq!(Search::new(&Knight).solve(&(0, 0), &jumps_left)?.cost(), 6);
//! # Ok::<(), fewest::SearchError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | describe a puzzle | [`from_fn`], [`from_unit_fn`] or [`Puzzle`] |
//! | choose a solver | the [table of solvers](manual::solvers) |
//! | search a little in each frame of a game | [`graph::PausedAstar`] or [`Stepper`] |
//! | get the distances from a start | [`Search::distances`] |
//! | count the positions at each depth | [`Search::layers`] |
//! | store symmetric states once | [`Puzzle::canonical`] or [`FromFn::with_canonical`] |
//! | lead many agents to the same goals | [`graph::flow_field`] |
//! | get hints, or levels of a chosen difficulty | [`DistanceTable`], whole or [`within`](DistanceTable::within) a radius |
//! | speed up a large puzzle | [`pattern`], [`rank`] and [`pruning`] |
//! | test your puzzle and your [`Heuristic`] | [`check()`] |
//! | verify a player's moves | [`replay()`] |
//! | solve the 8-, 15- or 24-puzzle | the [module](#modules) `tiles` |
//! | solve a twisty puzzle from its rules alone | the [module](#modules) `permutation` |
//!
//! The [`manual`] has a [tutorial](manual::tutorial), [recipes](manual::recipes) and reference pages.
//!
//! # Features
//!
//! - `tiles` (default) and `permutation` (default): the modules of those names.
//! - `parallel` (default): `Search::parallel_idastar`, and [several threads](Search::threads) for
//!   `parallel_bfs`, `layers`, pattern tables, batches of boards and permutation puzzles.
//! - `files` (default): saving and loading a [`PatternTable`](pattern::PatternTable). `tiles` and `serde`
//!   turn it on.
//! - `serde`: `Serialize` and `Deserialize` for boards, tile states, directions, solutions and
//!   statistics, and saving a [`DistanceTable`].
//! - `ordered-float`: that crate's `OrderedFloat` and `NotNan` as costs in [`graph`].

#![expect(
    clippy::inline_always,
    reason = "it marks what runs for each child, where the compiler would otherwise leave a call"
)]
#![cfg_attr(
    not(all(feature = "tiles", feature = "permutation")),
    allow(
        dead_code,
        unused_imports,
        reason = "some of the core serves only those two modules"
    )
)]

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

mod budget;
mod check;
pub mod closures;
mod collections;
mod engine;
mod error;
pub mod graph;
mod heuristic;
#[cfg(any(doc, doctest))]
pub mod manual;
mod metric;
#[cfg(feature = "permutation")]
pub mod permutation;
pub mod pruning;
mod puzzle;
mod replay;
mod search;
mod solution;
mod stats;
mod tables;
mod threads;
#[cfg(feature = "tiles")]
pub mod tiles;
mod weight;

pub use check::{Check, Counterexample, Coverage, Mistake, check};
pub use closures::{FromFn, from_fn, from_unit_fn};
pub use error::{Limit, SearchError};
pub use heuristic::Heuristic;
pub use metric::Metric;
pub use puzzle::{Cost, Puzzle, Reversible};
pub use replay::{Replay, ReplayError, replay};
pub use search::anytime::Improvements;
pub use search::best_paths::BestPaths;
pub use search::distances::Distances;
pub use search::layers::{Layer, Layers};
pub use search::optimal_solutions::OptimalSolutions;
pub use search::stepper::Stepper;
pub use search::{Search, algorithms};
pub use solution::{Guarantee, Solution};
pub use stats::{Progress, Stats};
pub use tables::distance::{Distance, DistanceTable};
#[cfg(feature = "files")]
pub use tables::file::FileError;
pub use tables::{pattern, rank};
pub use weight::{Weight, WeightError};
