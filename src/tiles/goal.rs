//! The goals that have names.

use std::fmt;

use super::board::Board;
use super::moves::Direction;
use super::size::Size;

/// What a solved board looks like: a layout that exists in every size, or one given board.
///
/// As text it is a name, in any case, or a board.
///
/// ```
/// use fewest::tiles::{Goal, Size};
///
/// let goal: Goal = "spiral".parse()?;
/// assert_eq!(goal.board(Size::new(3, 3)?).to_string(), "1 2 3/8 0 4/7 6 5");
/// assert_eq!("3210".parse::<Goal>()?.to_string(), "3 2/1 0");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// Tiles in reading order, then the blank: `123456780`. Its name is `last`.
    BlankLast,
    /// The blank, then tiles in reading order: `012345678`. Its name is `first`.
    BlankFirst,
    /// Tiles clockwise from the top left corner, the blank innermost: `123804765`. Its name is
    /// `spiral`.
    Spiral,
    /// This board, for boards of its size only.
    Custom(Board),
}

impl Goal {
    /// The goals that have names: `last`, `first` and `spiral`.
    pub const NAMED: &[Self] = &[Self::BlankLast, Self::BlankFirst, Self::Spiral];

    /// The solved board of a size. A custom goal has only its own size, and returns its board
    /// whatever is asked for.
    #[must_use]
    pub fn board(&self, size: Size) -> Board {
        let tiles = (0..=u8::MAX).take(size.cells());
        let tiles = match self {
            Self::BlankLast => tiles.skip(1).chain([0]).collect(),
            Self::BlankFirst => tiles.collect(),
            Self::Spiral => spiral(size),
            Self::Custom(board) => return board.clone(),
        };
        Board::from_permutation(size, tiles)
    }
}

fn spiral(size: Size) -> Box<[u8]> {
    let mut tiles = vec![0; size.cells()];
    let (mut cell, mut heading) = (0, Direction::Right);
    for tile in (1..=u8::MAX).take(size.cells() - 1) {
        tiles[cell] = tile;
        cell = loop {
            match size.neighbour(cell, heading) {
                Some(next) if tiles[next] == 0 => break next,
                // Move order runs anticlockwise, so three steps in it are a right turn.
                _ => heading = Direction::ALL[(heading as usize + 3) % 4],
            }
        };
    }
    tiles.into()
}

impl From<Board> for Goal {
    fn from(board: Board) -> Self {
        Self::Custom(board)
    }
}

impl From<&Board> for Goal {
    fn from(board: &Board) -> Self {
        Self::Custom(board.clone())
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BlankLast => f.pad("last"),
            Self::BlankFirst => f.pad("first"),
            Self::Spiral => f.pad("spiral"),
            Self::Custom(board) => board.fmt(f),
        }
    }
}
