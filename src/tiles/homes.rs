//! Where each tile belongs: in a puzzle's goal, or in another board that a heuristic aims at.

use super::cell::ranks;
use super::{Board, Direction};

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
