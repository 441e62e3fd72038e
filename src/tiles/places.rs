//! Tables for the rules and the heuristics: what is around each cell, and where each tile belongs.

use super::board::Board;
use super::moves::Direction;
use super::size::Size;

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

/// The tables span every `u8`, so that reading them needs no bounds check.
#[derive(Clone)]
pub(super) struct Homes {
    cells: [u8; 256],
    places: [[u8; 2]; 256],
    /// For each tile, the [`ranks`] of its home.
    ranks: [[u8; 4]; 256],
}

impl Homes {
    #[expect(clippy::cast_possible_truncation, reason = "a side is at most 16")]
    pub(super) fn new(board: &Board) -> Self {
        let (mut cells, mut places) = ([0; 256], [[0; 2]; 256]);
        for (cell, &tile) in board.tiles().iter().enumerate() {
            let (row, column) = board.size().place(cell);
            cells[usize::from(tile)] = cell as u8;
            places[usize::from(tile)] = [row as u8, column as u8];
        }
        Self {
            cells,
            places,
            ranks: places.map(ranks),
        }
    }

    #[inline]
    pub(super) fn cell(&self, tile: u8) -> u8 {
        self.cells[usize::from(tile)]
    }

    /// The row and the column.
    #[inline]
    pub(super) fn place(&self, tile: u8) -> [u8; 2] {
        self.places[usize::from(tile)]
    }

    #[inline]
    pub(super) fn rank(&self, tile: u8, direction: Direction) -> u8 {
        self.ranks[usize::from(tile)][direction as usize]
    }
}
