//! Sliding tiles: the 8-puzzle, the 15-puzzle, and every rectangle from 2×2 to 16×16, with any goal.
//!
//! - [`Board`] is the value that you parse, print and compare; [`Reader`] takes whole files.
//! - [`Solver`] is the simplest to use: it takes boards and chooses everything else.
//! - [`SlidingPuzzle`] is the [`Puzzle`](crate::Puzzle) beneath, for use with
//!   [`Search`](crate::Search) and the heuristics [`Manhattan`], [`LinearConflict`] and
//!   [`PatternDb`].
//!
//! ```
//! use fewest::tiles::{Goal, Notation, Solver};
//!
//! let solution = Solver::new(Goal::Spiral).solve(&"283104765".parse()?)?;
//! assert_eq!(Notation::Blank.format(solution.moves()), "ULDR");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod goal;
mod heuristics;
mod lines;
mod moves;
mod packing;
mod pattern;
mod places;
mod pruning;
mod puzzle;
mod size;
mod solver;
mod text;

pub use board::{Board, BoardError};
pub use goal::Goal;
pub use heuristics::{LinearConflict, Manhattan, Towards};
pub use moves::{Direction, Notation, ParseMovesError};
pub use packing::{Packed16, Packed25, Packed256, Packing};
pub use pattern::{builder::PatternDbBuilder, db::PatternDb, error::PatternDbError};
pub use puzzle::{PuzzleError, SlidingPuzzle};
pub use size::{Size, SizeError};
pub use solver::method::{Algorithm, HeuristicKind};
pub use solver::settings::Solver;
pub use text::{ParseBoardError, ReadError, Reader};
