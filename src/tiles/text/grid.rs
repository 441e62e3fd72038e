//! Rows stacked into a board.

use std::ops::Range;

use super::{
    error::{ParseBoardError, Place, Problem},
    record::{Cell, Margins, RUN_CELLS, Record, Spelling},
};
use crate::tiles::{Board, BoardError, Size, board::is_permutation};

#[derive(Debug)]
struct Row {
    cells: Range<usize>,
    margins: Margins,
}

/// The rows of one board so far. A single row is a flat list of all its tiles.
#[derive(Debug, Default)]
pub(super) struct Grid {
    cells: Vec<Cell>,
    rows: Vec<Row>,
    width: usize,
    largest: usize,
    spelling: Spelling,
    closed: bool,
}

impl Grid {
    pub(super) fn clear(&mut self) {
        self.cells.clear();
        self.rows.clear();
        (self.width, self.largest) = (0, 0);
    }

    /// Adds the rows of a record of tiles.
    pub(super) fn push(&mut self, record: &Record) -> Result<(), ParseBoardError> {
        if let Some(fault) = &record.fault {
            return Err(fault.clone());
        }
        let base = self.cells.len();
        let mut start = base;
        self.cells.extend_from_slice(&record.cells);
        for end in record
            .breaks
            .iter()
            .map(|at| base + at)
            .chain([self.cells.len()])
        {
            self.rows.push(Row {
                cells: start..end,
                margins: record.margins,
            });
            self.width = self.width.max(end - start);
            start = end;
        }
        self.largest = record.tiles().fold(self.largest, usize::max);
        (self.spelling, self.closed) = (record.spelling, record.closed);
        Ok(())
    }

    pub(super) fn place(&self) -> Place {
        self.cells.first().map_or(Place::START, |cell| cell.place)
    }

    pub(super) fn height(&self) -> usize {
        self.rows.len()
    }

    /// The length of the longest row.
    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn spelling(&self) -> Spelling {
        self.spelling
    }

    pub(super) fn contains(&self, tile: usize) -> bool {
        self.cells.iter().any(|cell| cell.tile == tile)
    }

    /// Whether this is one row whose blank can only be an empty cell beside it.
    pub(super) fn has_blank_in_margin(&self) -> bool {
        matches!(&self.rows[..], [row] if row.margins.any() && !self.contains(0))
    }

    /// The number of cells, counting a blank that is not written.
    pub(super) fn area(&self) -> usize {
        self.width * self.height() + usize::from(self.has_blank_in_margin())
    }

    /// Whether the rows so far have room for their largest tile, and so may be the whole board.
    pub(super) fn is_full(&self) -> bool {
        let area = self.area();
        self.largest < area && (self.height() > 1 || Size::with_cells(area).next().is_some())
    }

    /// Whether no further row is possible.
    pub(super) fn is_closed(&self) -> bool {
        let most = match self.spelling {
            Spelling::RunTogether => RUN_CELLS,
            _ => Size::MAX_CELLS,
        };
        self.closed
            || self.width > Size::MAX_SIDE
            || self.height() >= Size::MAX_SIDE
            || self.width * (self.height() + 1) > most
    }

    /// The board that the rows make. `flat` is its size if there is only one row.
    pub(super) fn board(&mut self, flat: Option<Size>) -> Result<Board, ParseBoardError> {
        let size = match self.height() {
            1 => self.flat_size(flat)?,
            _ => self.grid_size()?,
        };
        Board::from_numbers(size, self.tiles())
            .map_err(|error| self.culprit(&error).error(Problem::Tiles(error)))
    }

    fn tiles(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.cells.iter().map(|cell| cell.tile)
    }

    fn flat_size(&mut self, given: Option<Size>) -> Result<Size, ParseBoardError> {
        if self.has_blank_in_margin() {
            match self.rows[0].margins {
                Margins { left: 0, .. } => self.insert_blank(self.cells.len()),
                Margins { right: 0, .. } => self.insert_blank(0),
                _ => {}
            }
        }
        let count = self.cells.len();
        let size_of = |count| match given {
            Some(size) => (size.cells() == count).then_some(size),
            None => Size::square(count),
        };
        if let Some(size) = size_of(count) {
            return Ok(size);
        }
        if size_of(count + 1).is_some() && is_permutation(self.tiles().map(|t| t.wrapping_sub(1))) {
            return Err(self.place().error(Problem::NoBlank(count)));
        }
        let mut sizes: Vec<_> = Size::with_cells(count).collect();
        // A size that is returned here fails the check of the tiles, which says why.
        match (given, sizes.first()) {
            (Some(size), _) => Ok(size),
            (None, None) => Err(self.place().error(Problem::NoShape(count))),
            (None, Some(&size)) if !is_permutation(self.tiles()) => Ok(size),
            (None, Some(_)) => Err(self.place().error(match Size::square(count - 1) {
                Some(square) if self.cells[0].tile == square.cells() => {
                    sizes.push(square);
                    Problem::ShapeOrIndex(sizes)
                }
                _ => Problem::ShapeUnknown(sizes),
            })),
        }
    }

    fn grid_size(&mut self) -> Result<Size, ParseBoardError> {
        let size = Size::new(self.width, self.height());
        let mut short = self.rows.iter().filter(|row| row.cells.len() < self.width);
        if let Some(row) = short.next() {
            match self.blank_beside(row).filter(|_| short.next().is_none()) {
                Some(at) => self.insert_blank(at),
                None => return Err(self.ragged()),
            }
        }
        size.map_err(|error| self.place().error(Problem::Size(error)))
    }

    /// Where in `cells` an empty cell completes a short row, to judge by a whole row's columns.
    fn blank_beside(&self, row: &Row) -> Option<usize> {
        let whole = self.rows.iter().find(|row| row.cells.len() == self.width)?;
        if row.cells.len() + 1 < self.width || self.contains(0) {
            None
        } else if row.margins.left == whole.margins.left + 1 {
            Some(row.cells.start)
        } else {
            (row.margins.left == whole.margins.left && row.margins.right > 0)
                .then_some(row.cells.end)
        }
    }

    fn insert_blank(&mut self, at: usize) {
        self.cells.insert(
            at,
            Cell {
                tile: 0,
                place: self.place(),
            },
        );
    }

    /// Blames the first row that has not the most usual length.
    fn ragged(&self) -> ParseBoardError {
        let lengths = || {
            self.rows
                .iter()
                .take(Size::MAX_SIDE)
                .map(|row| row.cells.len())
        };
        let votes = |&length: &usize| (lengths().filter(|&other| other == length).count(), length);
        let expected = lengths().max_by_key(votes).unwrap_or(self.width);
        let row = self
            .rows
            .iter()
            .find(|row| row.cells.len() != expected)
            .unwrap_or(&self.rows[0]);
        let found = row.cells.len();
        self.cells[row.cells.start]
            .place
            .error(Problem::Ragged { found, expected })
    }

    /// The place of the first tile that is too large or has stood before.
    fn culprit(&self, error: &BoardError) -> Place {
        let BoardError::NotPermutation { .. } = error else {
            return self.place();
        };
        let is_wrong = |&(at, cell): &(usize, &Cell)| {
            cell.tile >= self.cells.len() || self.tiles().take(at).any(|tile| tile == cell.tile)
        };
        self.cells
            .iter()
            .enumerate()
            .find(is_wrong)
            .map_or(self.place(), |(_, cell)| cell.place)
    }
}
