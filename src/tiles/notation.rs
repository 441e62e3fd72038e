//! Move lists as text.

use super::Direction;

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
/// # Ok::<(), fewest::tiles::ParseMovesError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Notation {
    /// `U` means that the blank goes up.
    Blank,
    /// `U` means that a tile slides up, so the blank goes down.
    Tile,
}

/// A character in a move list that is no move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{character:?} at position {position} is no move; the moves are U, L, D and R")]
pub struct ParseMovesError {
    character: char,
    position: usize,
}

impl ParseMovesError {
    /// The character that is no move.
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
    /// Reads letters of either case. White space and commas are skipped.
    ///
    /// # Errors
    /// At the first other character.
    pub fn parse(self, text: &str) -> Result<Vec<Direction>, ParseMovesError> {
        text.chars()
            .zip(1..)
            .filter(|&(character, _)| !character.is_whitespace() && character != ',')
            .map(|(character, position)| {
                Direction::ALL
                    .into_iter()
                    .find(|&direction| self.letter(direction) == character.to_ascii_uppercase())
                    .ok_or(ParseMovesError {
                        character,
                        position,
                    })
            })
            .collect()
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
