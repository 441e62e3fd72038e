//! Sliding tiles.

mod board;
mod direction;
mod goal;
mod size;

pub use board::{Board, BoardError};
pub use direction::Direction;
pub use goal::Goal;
pub use size::{Size, SizeError};
