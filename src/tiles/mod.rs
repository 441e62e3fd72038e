//! Sliding tiles.

mod board;
mod direction;
mod goal;
mod notation;
mod random;
mod size;
mod text;

pub use board::{Board, BoardError};
pub use direction::Direction;
pub use goal::Goal;
pub use notation::{Notation, ParseMovesError};
pub use size::{Size, SizeError};

mod heuristics;
mod packing;
mod pruning;
mod puzzle;

pub use heuristics::{LinearConflict, Manhattan};
pub use packing::{Packed16, Packed25, Packed256, Packing};
pub use puzzle::{PuzzleError, SlidingPuzzle};
mod pattern;
mod threads;
pub use pattern::{PatternDb, PatternDbBuilder, PatternDbError};

/// The memory limit of table builders and solvers, unless they are given another.
const DEFAULT_MEMORY: usize = 2 << 30;
pub use text::{ParseBoardError, ReadError, Reader};
