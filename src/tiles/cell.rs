//! The surroundings of one cell, tabulated for the rules.

use super::{Direction, Size};

/// What is known about a cell. It is kept together, so that a search needs one pointer for it all.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(super) struct Cell {
    /// A bit for each direction in which the board ends here.
    pub walls: u8,
    /// The row and the column, and their [`ranks`].
    pub place: [u8; 2],
    pub ranks: [u8; 4],
    /// The cell in each direction, and its walls.
    pub next: [u8; 4],
    pub next_walls: [u8; 4],
}

impl Cell {
    #[expect(clippy::cast_possible_truncation, reason = "a side is at most 16")]
    pub(super) fn new(size: Size, cell: usize) -> Self {
        let walls = |cell| {
            let walled = Direction::ALL
                .into_iter()
                .filter(|&d| size.neighbour(cell, d).is_none());
            walled.map(|direction| 1 << direction as u8).sum()
        };
        let next = Direction::ALL.map(|direction| size.neighbour(cell, direction).unwrap_or(cell));
        let place = <[usize; 2]>::from(size.place(cell)).map(|line| line as u8);
        Self {
            walls: walls(cell),
            place,
            ranks: ranks(place),
            next: next.map(|next| next as u8),
            next_walls: next.map(walls),
        }
    }
}

/// For each direction, a number that grows as a place moves that way.
pub(super) fn ranks([row, column]: [u8; 2]) -> [u8; 4] {
    [!row, !column, row, column]
}
