//! Why a puzzle refuses a board or a state.

use std::{error::Error, fmt};

use super::Size;

/// A board or a state does not suit a [`SlidingPuzzle`](super::SlidingPuzzle).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PuzzleError {
    /// The goal has more cells than the packing holds.
    #[non_exhaustive]
    TooLarge {
        /// The goal's size.
        size: Size,
        /// The most cells that the packing holds.
        max_cells: usize,
    },
    /// The board and the goal differ in size.
    #[non_exhaustive]
    WrongSize {
        /// The board's size.
        board: Size,
        /// The goal's size.
        goal: Size,
    },
    /// The state comes from a puzzle of another size.
    #[non_exhaustive]
    ForeignState {
        /// The goal's size.
        goal: Size,
    },
}

impl fmt::Display for PuzzleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge { size, max_cells } => write!(
                f,
                "a {size} board has more than the {max_cells} cells that this packing holds; \
                 use `Solver`, or `SlidingPuzzle::with_packing` with a larger one"
            ),
            Self::WrongSize { board, goal } => {
                write!(f, "the board is {board}, but the goal is {goal}")
            }
            Self::ForeignState { goal } => write!(
                f,
                "the state comes from a puzzle of another size than {goal}"
            ),
        }
    }
}

impl Error for PuzzleError {}
