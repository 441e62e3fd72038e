//! What can go wrong with pattern tables.

use std::io;
use std::path::PathBuf;

use crate::error::Limit;
use crate::tables::file::FileError;
use crate::tiles::size::Size;

/// Why a [`PatternDb`](crate::tiles::PatternDb) could not be built, saved or loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PatternDbError {
    /// The board has more than 25 cells.
    #[error("pattern tables are for boards of up to 25 cells, and {size} has more")]
    #[non_exhaustive]
    TooManyCells {
        /// The goal's size.
        size: Size,
    },
    /// The groups overlap, name what is no tile, or are too large or too many.
    #[error("{reason}")]
    #[non_exhaustive]
    InvalidGroups {
        /// What is wrong with them.
        reason: String,
    },
    /// Building the tables takes more memory than was allowed.
    #[error("building the tables takes at least {needed} bytes, but the budget is {budget}")]
    #[non_exhaustive]
    OverBudget {
        /// The bytes that it takes at least.
        needed: u64,
        /// The bytes allowed.
        budget: u64,
    },
    /// The work was cancelled, timed out, or the system had no more memory.
    #[error("the tables were stopped by {limit}")]
    #[non_exhaustive]
    Stopped {
        /// What stopped it.
        limit: Limit,
    },
    /// A file could not be read or written.
    #[error("{}{path:?}: {error}", if *while_saving { "the tables were not saved to " } else { "" })]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        #[source]
        error: io::Error,
        /// Whether it was to be written, so that the tables were not saved.
        while_saving: bool,
    },
    /// A file is truncated, damaged, of a later format, or holds something else.
    #[error("{path:?} {reason}")]
    #[non_exhaustive]
    BadFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it, to follow its name in a sentence.
        reason: String,
    },
}

impl PatternDbError {
    pub(super) fn stopped(limit: Limit) -> Self {
        Self::Stopped { limit }
    }

    pub(crate) fn not_saved(path: PathBuf, error: io::Error) -> Self {
        Self::Io {
            path,
            error,
            while_saving: true,
        }
    }

    pub(super) fn from_file(error: FileError) -> Self {
        match error {
            FileError::NotRead { path, error } => Self::Io {
                path: path.unwrap_or_default(),
                error,
                while_saving: false,
            },
            FileError::NotSaved { path, error } => Self::not_saved(path.unwrap_or_default(), error),
            FileError::Refused { path, reason } => Self::BadFile {
                path: path.unwrap_or_default(),
                reason,
            },
            FileError::Stopped { limit } => Self::Stopped { limit },
        }
    }
}
