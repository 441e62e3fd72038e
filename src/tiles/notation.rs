//! Move lists as text.

use std::{error::Error, fmt, iter, str::FromStr};

use super::Direction;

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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseMovesError {
    character: char,
    position: usize,
    problem: Problem,
}

impl fmt::Display for ParseMovesError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            character,
            position,
            problem,
        } = self;
        write!(f, "{character:?} at position {position} {problem}")
    }
}

impl Error for ParseMovesError {}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Problem {
    NoMove,
    NoCount,
    TooMany,
    NoDirection,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoMove => f.write_str("is no move; the moves are U, L, D and R"),
            Self::NoCount => f.write_str(
                "is no count; a count is 1 or more and stands straight after its move, as in R3",
            ),
            Self::TooMany => write!(
                f,
                "begins a count that passes the limit of {MAX_COUNTED} moves"
            ),
            Self::NoDirection => f.write_str("is not part of one direction, such as U or up"),
        }
    }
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
