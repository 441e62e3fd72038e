//! The rectangle of a board that is not solved yet, and the moves that led to it.

use std::ops::Range;

use crate::tiles::board::Board;
use crate::tiles::moves::Direction;
use crate::tiles::size::Size;

/// A row in the high four bits and a column in the low four, whatever the board's size.
pub(super) type Cell = u8;

pub(super) const fn cell(row: u8, column: u8) -> Cell {
    row << 4 | column
}

#[inline]
pub(super) const fn row(cell: Cell) -> u8 {
    cell >> 4
}

#[inline]
pub(super) const fn column(cell: Cell) -> u8 {
    cell & 15
}

/// The number of steps between two cells.
#[inline]
pub(super) const fn distance(a: Cell, b: Cell) -> u8 {
    row(a).abs_diff(row(b)) + column(a).abs_diff(column(b))
}

/// The next cell. Past an edge it wraps round.
#[inline]
pub(super) const fn step(from: Cell, direction: Direction) -> Cell {
    const STEPS: &[i8; 4] = &[-16, -1, 16, 1];
    from.wrapping_add_signed(STEPS[direction as usize])
}

/// A tile is numbered by its home cell, so the same code serves every goal.
#[derive(Clone)]
pub(super) struct Region {
    pub rows: Range<u8>,
    pub columns: Range<u8>,
    /// The tile in each cell.
    tiles: [Cell; Size::MAX_CELLS],
    pub blank: Cell,
    pub blank_home: Cell,
    /// What has been played since the region was the whole board.
    pub moves: Vec<Direction>,
}

impl Region {
    #[expect(clippy::cast_possible_truncation, reason = "a side is at most 16")]
    pub(super) fn new(board: &Board, goal: &Board) -> Self {
        let size = board.size();
        let cell_at = |index| {
            let (row, column) = size.place(index);
            cell(row as u8, column as u8)
        };
        let (mut homes, mut tiles) = ([0; Size::MAX_CELLS], [0; Size::MAX_CELLS]);
        for (index, &tile) in goal.tiles().iter().enumerate() {
            homes[usize::from(tile)] = cell_at(index);
        }
        for (index, &tile) in board.tiles().iter().enumerate() {
            tiles[usize::from(cell_at(index))] = homes[usize::from(tile)];
        }
        Self {
            rows: 0..size.height() as u8,
            columns: 0..size.width() as u8,
            tiles,
            blank: cell_at(board.blank()),
            blank_home: homes[0],
            moves: Vec::new(),
        }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        let cells_of = |row| self.columns.clone().map(move |column| cell(row, column));
        self.rows.clone().flat_map(cells_of)
    }

    /// Every tile but the blank.
    pub(super) fn all_tiles(&self) -> Vec<Cell> {
        self.cells().filter(|&c| c != self.blank_home).collect()
    }

    pub(super) fn tile(&self, cell: Cell) -> Cell {
        self.tiles[usize::from(cell)]
    }

    pub(super) fn area(&self) -> usize {
        self.rows.len() * self.columns.len()
    }

    pub(super) fn longer_side(&self) -> usize {
        self.rows.len().max(self.columns.len())
    }

    /// The line to solve next: of the two short edges, the one further from the blank's home.
    pub(super) fn next_line(&self) -> Vec<Cell> {
        let (range, coordinate): (_, fn(Cell) -> u8) = if self.rows.len() >= self.columns.len() {
            (&self.rows, row)
        } else {
            (&self.columns, column)
        };
        let (first, last, home) = (range.start, range.end - 1, coordinate(self.blank_home));
        let edge = if home - first >= last - home {
            first
        } else {
            last
        };
        self.cells().filter(|&c| coordinate(c) == edge).collect()
    }

    /// Leaves out the [next line](Self::next_line), which is solved.
    pub(super) fn shrink(&mut self) {
        let line = self.next_line();
        debug_assert!(line.iter().all(|&cell| self.tile(cell) == cell));
        let (range, edge) = if row(line[0]) == row(line[1]) {
            (&mut self.rows, row(line[0]))
        } else {
            (&mut self.columns, column(line[0]))
        };
        if edge == range.start {
            range.start += 1;
        } else {
            range.end -= 1;
        }
    }

    /// Plays legal moves. One that undoes the last cancels it.
    pub(super) fn play(&mut self, moves: &[Direction]) {
        for &direction in moves {
            let next = step(self.blank, direction);
            self.tiles.swap(self.blank.into(), next.into());
            self.blank = next;
            let undone = self.moves.pop_if(|last| *last == direction.opposite());
            if undone.is_none() {
                self.moves.push(direction);
            }
        }
    }
}
