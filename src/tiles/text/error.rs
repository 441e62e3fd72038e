//! What can be wrong with text, and where.

use std::io;

use crate::tiles::board::BoardError;
use crate::tiles::goal::Goal;
use crate::tiles::size::{Size, SizeError};

/// Why some text is not a [`Board`](crate::tiles::Board) or a [`Goal`].
///
/// The message gives the line and column. Text that it quotes is escaped and shortened, so it is
/// safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {}, column {}: {problem}", place.line, place.column)]
pub struct ParseBoardError {
    place: Place,
    problem: Box<Problem>,
}

impl ParseBoardError {
    /// The line of the fault, from 1.
    #[must_use]
    pub fn line(&self) -> usize {
        self.place.line
    }

    /// The column of the fault, in characters from 1.
    #[must_use]
    pub fn column(&self) -> usize {
        self.place.column
    }

    /// The sizes that the board could have, if all that is wrong is that its shape is unknown.
    /// For any other error it is empty. [`Reader::size`](super::Reader::size) settles the shape.
    #[must_use]
    pub fn possible_sizes(&self) -> &[Size] {
        match &*self.problem {
            Problem::ShapeUnknown(sizes) | Problem::ShapeOrIndex(sizes) => sizes,
            _ => &[],
        }
    }
}

/// Why a [`Reader`](super::Reader) stopped before the end of its input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The input itself failed.
    #[error("line {line}: cannot read: {error}")]
    #[non_exhaustive]
    Io {
        /// The line that was being read.
        line: usize,
        /// What the input reported. It is part of the message.
        #[source]
        error: io::Error,
    },
    /// A line of tiles has bytes that are neither UTF-8 nor, after a byte-order mark, UTF-16.
    #[error("line {line}, column {column}: the text is not valid UTF-8 or UTF-16")]
    #[non_exhaustive]
    Encoding {
        /// The line of the first bad byte.
        line: usize,
        /// Its column.
        column: usize,
    },
    /// There is a control character that text does not have.
    #[error(
        "line {line}, column {column}: this is binary data, not text; UTF-16 needs a byte-order mark"
    )]
    #[non_exhaustive]
    Binary {
        /// The line of the character.
        line: usize,
        /// Its column.
        column: usize,
    },
    /// A line is longer than any board needs.
    #[error("line {line} is longer than the limit of {limit} bytes")]
    #[non_exhaustive]
    LineTooLong {
        /// The line.
        line: usize,
        /// The most bytes that a line may have.
        limit: usize,
    },
    /// The text has a bad board, disagrees with its own size or count line, or has no board.
    #[error(transparent)]
    #[non_exhaustive]
    Parse {
        /// What is wrong.
        #[from]
        error: ParseBoardError,
    },
}

impl ReadError {
    /// The line of the fault, from 1.
    #[must_use]
    pub fn line(&self) -> usize {
        match self {
            Self::Io { line, .. }
            | Self::Encoding { line, .. }
            | Self::Binary { line, .. }
            | Self::LineTooLong { line, .. } => *line,
            Self::Parse { error } => error.line(),
        }
    }

    /// The column of the fault, in characters from 1. It is 1 if the whole line is at fault.
    #[must_use]
    pub fn column(&self) -> usize {
        match self {
            Self::Io { .. } | Self::LineTooLong { .. } => 1,
            Self::Encoding { column, .. } | Self::Binary { column, .. } => *column,
            Self::Parse { error } => error.column(),
        }
    }

    /// See [`ParseBoardError::possible_sizes`].
    #[must_use]
    pub fn possible_sizes(&self) -> &[Size] {
        match self {
            Self::Parse { error } => error.possible_sizes(),
            _ => &[],
        }
    }
}

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub(super) const START: Self = Self { line: 1, column: 1 };

    pub(super) fn error(self, problem: Problem) -> ParseBoardError {
        let (place, problem) = (self, problem.into());
        ParseBoardError { place, problem }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Problem {
    #[error("there is no board")]
    NoBoard,
    #[error("{0} is no tile")]
    NoTile(String),
    #[error("{0} is no tile; the line holds a spreadsheet's error, not a board")]
    FailedCell(String),
    #[error("{0} is no goal; a goal is {names} or a board", names = list(Goal::NAMED, ", "))]
    UnknownGoal(String),
    #[error("this bracket is never closed")]
    Unclosed,
    #[error("this row has {} where the others have {expected}", count(*found, "tile"))]
    Ragged { found: usize, expected: usize },
    #[error("{0} tiles and no blank; a leading 0 may have been lost")]
    NoBlank(usize),
    #[error("all {0} tiles are there, but no blank; write it as 0")]
    NoBlankInRow(usize),
    #[error("a whole board is followed by {}; put # before them", count(*.0, "more number"))]
    Surplus(usize),
    #[error("this line may be a heading or tiles; put # before it, or write its blank as 0")]
    HeadingOrTiles,
    #[error("no board from 2x2 to 16x16 has {}", count(*.0, "tile"))]
    NoShape(usize),
    #[error("the shape is unknown ({})", list(.0, " or "))]
    ShapeUnknown(Vec<Size>),
    #[error("the shape is unknown ({} after an index)", list(.0, " or "))]
    ShapeOrIndex(Vec<Size>),
    #[error("the board is {found}, not {expected}")]
    WrongSize { found: Size, expected: Size },
    #[error("the size {0} has no board after it")]
    UnusedSize(Size),
    #[error(
        "{number} is neither the size nor the count of what follows, which is {}",
        count(*boards, "board")
    )]
    WrongNumber { number: usize, boards: usize },
    #[error(
        "this row continues the {size} board at line {line}, which was read as complete; \
         a larger board needs its size stated"
    )]
    LateRow { size: Size, line: usize },
    #[error(transparent)]
    Size(SizeError),
    #[error(transparent)]
    Tiles(BoardError),
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn list(items: &[impl ToString], between: &str) -> String {
    let items: Vec<_> = items.iter().map(ToString::to_string).collect();
    items.join(between)
}

/// The user's text in quotes, shortened, with whatever could upset a terminal escaped.
pub(super) fn quote(text: &str) -> String {
    const LONGEST: usize = 24;
    let mut characters = text.chars();
    let shown: String = characters
        .by_ref()
        .take(LONGEST)
        .flat_map(char::escape_debug)
        .collect();
    let more = characters.next().map_or("", |_| "...");
    format!("'{shown}{more}'")
}
