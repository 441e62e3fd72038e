//! A position of the puzzle, as a plain value.

use super::{Direction, Size};

/// An arrangement of the tiles `1..cells` and the blank, `0`, in a rectangle.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    tiles: Box<[u8]>,
}

/// Why some tiles are not a [`Board`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// The tiles are not each of `0..cells` once.
    #[error("not a permutation")]
    #[non_exhaustive]
    NotPermutation,
}

impl Board {
    /// A board from its tiles row by row, with 0 for the blank.
    ///
    /// # Errors
    /// Unless each of `0..size.cells()` stands exactly once.
    pub fn new(size: Size, tiles: &[u8]) -> Result<Self, BoardError> {
        let mut sorted = tiles.to_vec();
        sorted.sort_unstable();
        if !sorted.into_iter().map(usize::from).eq(0..size.cells()) {
            return Err(BoardError::NotPermutation);
        }
        Ok(Self::from_permutation(size, tiles.into()))
    }

    /// For tiles that the caller knows to be a permutation of `0..size.cells()`.
    pub(super) fn from_permutation(size: Size, tiles: Box<[u8]>) -> Self {
        Self { size, tiles }
    }

    /// The width and height.
    #[must_use]
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The tiles row by row, with 0 for the blank.
    #[must_use]
    #[inline]
    pub fn tiles(&self) -> &[u8] {
        &self.tiles
    }

    /// The blank's place in [`tiles`](Self::tiles).
    #[must_use]
    pub fn blank(&self) -> usize {
        self.tiles.iter().take_while(|&&tile| tile != 0).count()
    }

    /// The board after the blank has moved, or `None` if it would cross the edge.
    #[must_use]
    pub fn slide(&self, direction: Direction) -> Option<Self> {
        let blank = self.blank();
        let to = self.size.neighbour(blank, direction)?;
        let mut next = self.clone();
        next.tiles.swap(blank, to);
        Some(next)
    }

    /// Whether some moves turn this board into `goal`. Parity decides that, with no search.
    #[must_use]
    pub fn can_reach(&self, goal: &Self) -> bool {
        self.size == goal.size && parity(self.size, &self.tiles) == parity(goal.size, &goal.tiles)
    }
}

/// What no move changes: each is one swap, and takes the blank to a cell of the other colour.
/// Boards of one size reach each other exactly when this is equal.
pub(super) fn parity(size: Size, tiles: &[u8]) -> bool {
    let mut seen = [false; Size::MAX_SIDE * Size::MAX_SIDE];
    let mut swaps = 0;
    for first in 0..tiles.len() {
        if tiles[first] == 0 {
            swaps += size.distance(0, first);
        }
        // A cycle of n cells is n - 1 swaps.
        seen[first] = true;
        let mut cell = usize::from(tiles[first]);
        while !seen[cell] {
            seen[cell] = true;
            swaps += 1;
            cell = usize::from(tiles[cell]);
        }
    }
    swaps % 2 == 1
}
