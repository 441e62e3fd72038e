//! Why a table could not be built.

use std::{error::Error, fmt};

use crate::{Cost, Limit};

/// Why a [`PatternTable`](super::PatternTable) could not be built.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildError {
    /// A limit was reached.
    #[non_exhaustive]
    Stopped {
        /// Which one.
        limit: Limit,
        /// The [counts](super::PatternTable::counts_by_distance) of the distances that were complete.
        counts_by_distance: Vec<(Cost, usize)>,
    },
    /// The ranking does not give each state of the puzzle a number of its own.
    #[non_exhaustive]
    WrongRanking {
        /// What showed it.
        reason: String,
    },
    /// A distance does not fit a [`Cost`], whose two highest values a table keeps for itself.
    CostOverflow,
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stopped { limit, .. } => write!(f, "building the table was stopped by {limit}"),
            Self::WrongRanking { reason } => {
                write!(f, "the ranking does not fit the puzzle: {reason}")
            }
            Self::CostOverflow => f.write_str("a distance is too large for a table's 64 bits"),
        }
    }
}

impl Error for BuildError {}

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
