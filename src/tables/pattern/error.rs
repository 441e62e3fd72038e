//! Why a table could not be built.

use crate::error::Limit;
use crate::puzzle::Cost;

/// Why a [`PatternTable`](super::PatternTable) could not be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// A limit was reached.
    #[error("building the table was stopped by {limit}")]
    #[non_exhaustive]
    Stopped {
        /// Which one.
        limit: Limit,
        /// The [counts](super::PatternTable::counts_by_distance) of the distances that were complete.
        counts_by_distance: Vec<(Cost, usize)>,
    },
    /// The ranking does not give each state of the puzzle a number of its own.
    #[error("the ranking does not fit the puzzle: {reason}")]
    #[non_exhaustive]
    WrongRanking {
        /// What showed it.
        reason: String,
    },
    /// A distance does not fit a [`Cost`], whose two highest values a table keeps for itself.
    #[error("a distance is too large for a table's 64 bits")]
    CostOverflow,
}

impl BuildError {
    pub(super) fn stopped(limit: Limit) -> Self {
        Self::Stopped {
            limit,
            counts_by_distance: Vec::new(),
        }
    }

    #[cold]
    pub(super) fn wrong_ranking(reason: std::fmt::Arguments) -> Self {
        let reason = reason.to_string();
        Self::WrongRanking { reason }
    }
}
