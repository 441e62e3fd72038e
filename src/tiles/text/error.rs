//! What can be wrong with text, and where.

use std::{error::Error, fmt, io};

use crate::tiles::{BoardError, Goal, Size};

/// Why some text is not a [`Board`](crate::tiles::Board) or a [`Goal`].
///
/// The message gives the line and column. Text that it quotes is escaped and shortened, so it is
/// safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseBoardError {
    place: Place,
    problem: Box<Problem>,
}

impl fmt::Display for ParseBoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { place, problem } = self;
        write!(f, "line {}, column {}: {problem}", place.line, place.column)
    }
}

impl Error for ParseBoardError {}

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

    pub(in crate::tiles) fn unknown_goal(name: &str) -> Self {
        Place::START.error(Problem::UnknownGoal(quote(name)))
    }
}

/// Why a [`Reader`](super::Reader) stopped before the end of its input.
#[derive(Debug)]
#[non_exhaustive]
pub enum ReadError {
    /// The input itself failed.
    #[non_exhaustive]
    Io {
        /// The line that was being read.
        line: usize,
        /// What the input reported. It is part of the message.
        error: io::Error,
    },
    /// A line of tiles has bytes that are neither UTF-8 nor UTF-16.
    #[non_exhaustive]
    Encoding {
        /// The line of the first bad byte.
        line: usize,
        /// Its column.
        column: usize,
    },
    /// There is a control character that text does not have.
    #[non_exhaustive]
    Binary {
        /// The line of the character.
        line: usize,
        /// Its column.
        column: usize,
    },
    /// A line is longer than any board needs.
    #[non_exhaustive]
    LineTooLong {
        /// The line.
        line: usize,
        /// The most bytes that a line may have.
        limit: usize,
    },
    /// The text has a bad board, disagrees with its own size or count line, or has no board.
    #[non_exhaustive]
    Parse {
        /// What is wrong.
        error: ParseBoardError,
    },
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io { line, error } => write!(f, "line {line}: cannot read: {error}"),
            Self::Encoding { line, column } => write!(
                f,
                "line {line}, column {column}: the text is not valid UTF-8 or UTF-16"
            ),
            Self::Binary { line, column } => write!(
                f,
                "line {line}, column {column}: this is binary data, not text"
            ),
            Self::LineTooLong { line, limit } => {
                write!(f, "line {line} is longer than the limit of {limit} bytes")
            }
            Self::Parse { error } => error.fmt(f),
        }
    }
}

impl Error for ReadError {}

impl From<ParseBoardError> for ReadError {
    fn from(error: ParseBoardError) -> Self {
        Self::Parse { error }
    }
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Problem {
    NoBoard,
    NoTile(String),
    FailedCell(String),
    UnknownGoal(String),
    Unclosed,
    Ragged { found: usize, expected: usize },
    NoBlank(usize),
    NoBlankInRow(usize),
    Surplus(usize),
    HeadingOrTiles,
    NoShape(usize),
    ShapeUnknown(Vec<Size>),
    ShapeOrIndex(Vec<Size>),
    WrongSize { found: Size, expected: Size },
    UnusedSize(Size),
    WrongNumber { number: usize, boards: usize },
    LateRow { size: Size, line: usize },
    Size(crate::tiles::SizeError),
    Tiles(BoardError),
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoBoard => f.write_str("there is no board"),
            Self::NoTile(text) => write!(f, "{text} is no tile"),
            Self::FailedCell(text) => write!(
                f,
                "{text} is no tile; the line holds a spreadsheet's error, not a board"
            ),
            Self::UnknownGoal(text) => write!(
                f,
                "{text} is no goal; a goal is {names} or a board",
                names = list(Goal::NAMED, ", ")
            ),
            Self::Unclosed => f.write_str("this bracket is never closed"),
            Self::Ragged { found, expected } => write!(
                f,
                "this row has {} where the others have {expected}",
                count(*found, "tile")
            ),
            Self::NoBlank(found) => write!(
                f,
                "{found} tiles and no blank; a leading 0 may have been lost"
            ),
            Self::NoBlankInRow(found) => write!(
                f,
                "all {found} tiles are there, but no blank; write it as 0"
            ),
            Self::Surplus(found) => write!(
                f,
                "a whole board is followed by {}; put # before them",
                count(*found, "more number")
            ),
            Self::HeadingOrTiles => f.write_str(
                "this line may be a heading or tiles; put # before it, or write its blank as 0",
            ),
            Self::NoShape(found) => write!(
                f,
                "no board from 2x2 to 16x16 has {}",
                count(*found, "tile")
            ),
            Self::ShapeUnknown(sizes) => {
                write!(f, "the shape is unknown ({})", list(sizes, " or "))
            }
            Self::ShapeOrIndex(sizes) => write!(
                f,
                "the shape is unknown ({} after an index)",
                list(sizes, " or ")
            ),
            Self::WrongSize { found, expected } => {
                write!(f, "the board is {found}, not {expected}")
            }
            Self::UnusedSize(size) => write!(f, "the size {size} has no board after it"),
            Self::WrongNumber { number, boards } => write!(
                f,
                "{number} is neither the size nor the count of what follows, which is {}",
                count(*boards, "board")
            ),
            Self::LateRow { size, line } => write!(
                f,
                "this row continues the {size} board at line {line}, which was read as complete; \
                 a larger board needs its size stated"
            ),
            Self::Size(error) => error.fmt(f),
            Self::Tiles(error) => error.fmt(f),
        }
    }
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
