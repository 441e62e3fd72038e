//! What is wrong with a definition, a position or a scramble.

/// Why a definition, a position or a scramble is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PermutationError {
    /// A set or a move is not well formed, or the puzzle is past a [limit](super#limits).
    #[error("{reason}")]
    #[non_exhaustive]
    Definition {
        /// What is wrong, and in which set or move.
        reason: String,
    },
    /// A position is another puzzle's, or has pieces that its set lacks or that are forbidden.
    #[error("{reason}")]
    #[non_exhaustive]
    Position {
        /// What is wrong, and in which set.
        reason: String,
    },
    /// A word of a scramble is no move of the puzzle.
    #[error("{word:?}, word {}, is no move of this puzzle", index + 1)]
    #[non_exhaustive]
    UnknownMove {
        /// The word.
        word: String,
        /// How many words come before it.
        index: usize,
    },
    /// A move of a scramble would part [glued](super::Definition::glue) pieces, or bring a piece to a
    /// [forbidden](super::Definition::forbid) place.
    #[error("{word:?}, word {}, is illegal in the position before it", index + 1)]
    #[non_exhaustive]
    IllegalMove {
        /// The word.
        word: String,
        /// How many words come before it.
        index: usize,
    },
}

impl PermutationError {
    pub(super) fn definition(reason: String) -> Self {
        Self::Definition { reason }
    }

    pub(super) fn position(reason: String) -> Self {
        Self::Position { reason }
    }
}
