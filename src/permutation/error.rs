//! What is wrong with a definition, a position or a scramble.

use std::{error::Error, fmt};

/// Why a definition, a position or a scramble is refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PermutationError {
    /// A set or a move is not well formed, or the puzzle is past a [limit](super#limits).
    #[non_exhaustive]
    Definition {
        /// What is wrong, and in which set or move.
        reason: String,
    },
    /// Some pieces and orientations are not those of the set that they are given for.
    #[non_exhaustive]
    Position {
        /// What is wrong, and in which set.
        reason: String,
    },
    /// A word of a scramble is no move of the puzzle.
    #[non_exhaustive]
    UnknownMove {
        /// The word.
        word: String,
        /// How many words come before it.
        index: usize,
    },
}

impl fmt::Display for PermutationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Definition { reason } | Self::Position { reason } => f.write_str(reason),
            Self::UnknownMove { word, index } => {
                write!(f, "{word:?}, word {}, is no move of this puzzle", index + 1)
            }
        }
    }
}

impl Error for PermutationError {}

impl PermutationError {
    pub(super) fn definition(reason: String) -> Self {
        Self::Definition { reason }
    }

    pub(super) fn position(reason: String) -> Self {
        Self::Position { reason }
    }
}
