//! The four moves of the blank, and lists of them as text.

use std::str::FromStr;
use std::{fmt, iter};

/// Where the **blank** goes. The tile that it trades places with goes the
/// [opposite](Self::opposite) way.
///
/// Solvers try moves in the order of [`ALL`](Self::ALL), which is also how directions compare.
///
/// A direction prints as its letter, and parses from that or its name, in any case.
///
/// ```
/// use fewest::tiles::Direction;
///
/// assert_eq!("u".parse(), Ok(Direction::Up));
/// assert_eq!("Left".parse::<Direction>()?.to_string(), "L");
/// # Ok::<(), fewest::tiles::ParseMovesError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Direction {
    /// Towards the first row; `U` in text.
    Up,
    /// Towards the first column; `L` in text.
    Left,
    /// Towards the last row; `D` in text.
    Down,
    /// Towards the last column; `R` in text.
    Right,
}

impl Direction {
    /// Every direction, in move order.
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Down, Self::Right];

    /// The move that undoes this one, which is also the way that the tile slides.
    #[must_use]
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::numbered(self as u32 ^ 2)
    }

    /// The direction in a place of the move order, modulo 4. Unlike indexing, it compiles to nothing.
    #[inline]
    pub(super) const fn numbered(place: u32) -> Self {
        match place % 4 {
            0 => Self::Up,
            1 => Self::Left,
            2 => Self::Down,
            _ => Self::Right,
        }
    }

    /// The directions whose bits are clear, in move order.
    #[inline]
    pub(super) fn all_but(bits: u32) -> impl Iterator<Item = Self> {
        let mut bits = !bits & 0b1111;
        std::iter::from_fn(move || {
            let first = (bits != 0).then(|| bits.trailing_zeros())?;
            bits &= bits - 1;
            Some(Self::numbered(first))
        })
    }

    #[inline]
    pub(super) const fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    pub(super) const fn letter(self) -> char {
        match self {
            Self::Up => 'U',
            Self::Left => 'L',
            Self::Down => 'D',
            Self::Right => 'R',
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// The most moves that counts may bring a list to, so that a short text takes little memory.
const MAX_COUNTED: usize = 1_000_000;

/// Whose movement the letters `U`, `L`, `D` and `R` describe. Sources differ, and seldom say.
///
/// A [`Direction`] is always the blank's, whichever notation it is read from or written in.
///
/// ```
/// use fewest::tiles::{Direction, Notation};
///
/// let moves = Notation::Blank.parse("u, l")?;
/// assert_eq!(moves, [Direction::Up, Direction::Left]);
/// assert_eq!(Notation::Tile.format(&moves), "DR");
/// assert_eq!(Notation::Blank.parse("D2 R3 U")?, Notation::Blank.parse("DDRRRU")?);
/// # Ok::<(), fewest::tiles::ParseMovesError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Notation {
    /// `U` means that the blank goes up.
    Blank,
    /// `U` means that a tile slides up, so the blank goes down.
    Tile,
}

/// Why some text is not a move list or a [`Direction`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{character:?} at position {position} {problem}")]
pub struct ParseMovesError {
    character: char,
    position: usize,
    problem: Problem,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Problem {
    #[error("is no move; the moves are U, L, D and R")]
    NoMove,
    #[error("is no count; a count is 1 or more and stands straight after its move, as in R3")]
    NoCount,
    #[error("begins a count that passes the limit of {MAX_COUNTED} moves")]
    TooMany,
    #[error("is not part of one direction, such as U or up")]
    NoDirection,
}

impl Problem {
    /// The error for the character at a byte's `offset`, or for a space if the text ends there.
    fn at(self, text: &str, offset: usize) -> ParseMovesError {
        ParseMovesError {
            character: text[offset..].chars().next().unwrap_or(' '),
            position: text[..offset].chars().count() + 1,
            problem: self,
        }
    }
}

impl ParseMovesError {
    /// The character at fault.
    #[must_use]
    pub fn character(&self) -> char {
        self.character
    }

    /// Its place in the text, in characters from 1.
    #[must_use]
    pub fn position(&self) -> usize {
        self.position
    }
}

impl Notation {
    /// Reads letters of either case, each with a count straight after it or without one. White
    /// space and commas are skipped.
    ///
    /// # Errors
    /// At the first other character, or at a count that takes the list past 1,000,000 moves.
    pub fn parse(self, text: &str) -> Result<Vec<Direction>, ParseMovesError> {
        let mut moves = Vec::new();
        let mut characters = text.char_indices().peekable();
        while let Some((offset, character)) = characters.next() {
            let is_letter =
                |&direction: &_| self.letter(direction) == character.to_ascii_uppercase();
            let direction = match Direction::ALL.into_iter().find(is_letter) {
                Some(direction) => direction,
                None if character.is_whitespace() || character == ',' => continue,
                None if character.is_ascii_digit() => return Err(Problem::NoCount.at(text, offset)),
                None => return Err(Problem::NoMove.at(text, offset)),
            };
            let start = offset + 1;
            let digits = iter::from_fn(|| characters.next_if(|(_, c)| c.is_ascii_digit())).count();
            let count = match text[start..start + digits].parse() {
                _ if digits == 0 => 1,
                Ok(0) => return Err(Problem::NoCount.at(text, start)),
                Ok(count) if count <= MAX_COUNTED.saturating_sub(moves.len()) => count,
                _ => return Err(Problem::TooMany.at(text, start)),
            };
            moves.extend(iter::repeat_n(direction, count));
        }
        Ok(moves)
    }

    /// Writes one capital letter a move, with nothing between them.
    #[must_use]
    pub fn format(self, moves: &[Direction]) -> String {
        moves
            .iter()
            .map(|&direction| self.letter(direction))
            .collect()
    }

    fn letter(self, direction: Direction) -> char {
        match self {
            Self::Blank => direction.letter(),
            Self::Tile => direction.opposite().letter(),
        }
    }
}

impl FromStr for Direction {
    type Err = ParseMovesError;

    fn from_str(text: &str) -> Result<Self, ParseMovesError> {
        let word = text.trim();
        let mut longest = 0;
        for (direction, name) in Self::ALL.into_iter().zip(["up", "left", "down", "right"]) {
            if word.eq_ignore_ascii_case(name) || word.eq_ignore_ascii_case(&name[..1]) {
                return Ok(direction);
            }
            let pairs = word.bytes().zip(name.bytes());
            longest = longest.max(pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count());
        }
        // The fault is the first character that no name has there, or the last of half a name.
        let indent = text.len() - text.trim_start().len();
        Err(Problem::NoDirection.at(text, indent + longest.min(word.len().saturating_sub(1))))
    }
}
