//! What can go wrong with pattern tables.

use std::{error::Error, fmt, io, path::PathBuf};

use crate::{FileError, Limit, tiles::Size};

/// Why a [`PatternDb`](super::PatternDb) could not be built, saved or loaded.
#[derive(Debug)]
#[non_exhaustive]
pub enum PatternDbError {
    /// The board has more than 25 cells.
    #[non_exhaustive]
    TooManyCells {
        /// The goal's size.
        size: Size,
    },
    /// The groups overlap, name what is no tile, or are too large or too many.
    #[non_exhaustive]
    InvalidGroups {
        /// What is wrong with them.
        reason: String,
    },
    /// Building the tables takes more memory than was allowed.
    #[non_exhaustive]
    OverBudget {
        /// The bytes that it takes at least.
        needed: u64,
        /// The bytes allowed.
        budget: u64,
    },
    /// The work was cancelled, timed out, or the system had no more memory.
    #[non_exhaustive]
    Stopped {
        /// What stopped it.
        limit: Limit,
    },
    /// A file could not be read or written.
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        error: io::Error,
        /// Whether it was to be written, so that the tables were not saved.
        while_saving: bool,
    },
    /// A file is truncated, damaged, of a later format, or holds something else.
    #[non_exhaustive]
    BadFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it, to follow its name in a sentence.
        reason: String,
    },
}

impl fmt::Display for PatternDbError {
    #[expect(
        clippy::unnecessary_debug_formatting,
        reason = "it escapes what could upset a terminal"
    )]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyCells { size } => write!(
                f,
                "pattern tables are for boards of up to 25 cells, and {size} has more"
            ),
            Self::InvalidGroups { reason } => f.write_str(reason),
            Self::OverBudget { needed, budget } => write!(
                f,
                "building the tables takes at least {needed} bytes, but the budget is {budget}"
            ),
            Self::Stopped { limit } => write!(f, "the tables were stopped by {limit}"),
            Self::Io {
                path,
                error,
                while_saving: true,
            } => write!(f, "the tables were not saved to {path:?}: {error}"),
            Self::Io { path, error, .. } => write!(f, "{path:?}: {error}"),
            Self::BadFile { path, reason } => write!(f, "{path:?} {reason}"),
        }
    }
}

impl Error for PatternDbError {}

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
