//! A short queue of records, for the lines that only later lines explain.

use std::{collections::VecDeque, io::BufRead};

use super::{
    ReadError,
    grid::Grid,
    lines::Lines,
    record::{Kind, Record},
    scanner::Scanner,
};
use crate::tiles::Size;

/// Reads a line only when it is asked for, so what has been buffered never affects a result.
#[derive(Debug)]
pub(super) struct Ahead<R> {
    lines: Lines<R>,
    scanner: Scanner,
    /// The first `len` records are waiting, and the rest are spare buffers.
    records: VecDeque<Box<Record>>,
    len: usize,
}

impl<R: BufRead> Ahead<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            lines: Lines::new(input),
            scanner: Scanner::default(),
            records: VecDeque::new(),
            len: 0,
        }
    }

    /// The record `index` places ahead, if the input has so many. A run of gaps counts as one.
    pub(super) fn peek(&mut self, index: usize) -> Result<Option<&Record>, ReadError> {
        while self.len <= index {
            let Some((text, number)) = self.lines.next()? else {
                self.scanner.finish()?;
                return Ok(None);
            };
            if self.records.len() == self.len {
                self.records.push_back(Box::default());
            }
            if self.scanner.scan(text, number, &mut self.records[self.len]) {
                let is_gap = |index: usize| self.records[index].kind == Kind::Gap;
                self.len +=
                    usize::from(!(self.len > 0 && is_gap(self.len) && is_gap(self.len - 1)));
            }
        }
        Ok(Some(&self.records[index]))
    }

    /// `index`, or the place after it if a gap is there.
    pub(super) fn past_gap(&mut self, index: usize) -> Result<usize, ReadError> {
        let is_gap = self
            .peek(index)?
            .is_some_and(|record| record.kind == Kind::Gap);
        Ok(index + usize::from(is_gap))
    }

    /// The next record, which must have been peeked at.
    pub(super) fn front(&mut self) -> &mut Record {
        &mut self.records[0]
    }

    /// Drops the next record, which must have been peeked at.
    pub(super) fn advance(&mut self) {
        self.len -= 1;
        if self.len > 0 {
            self.records.rotate_left(1);
        }
    }

    /// The size of the board that the rows from `start` to the next gap make, if they make one
    /// of at most `cells`. It reads no further than the first row that rules this out.
    pub(super) fn block(&mut self, start: usize, cells: usize) -> Result<Option<Size>, ReadError> {
        let mut grid = Grid::default();
        while let Some(record) = self
            .peek(start + grid.height())?
            .filter(|record| record.is_row())
        {
            let fits = grid.height() < Size::MAX_SIDE
                && record.cells.len() <= cells
                && record
                    .tiles()
                    .all(|tile| tile < cells && !grid.contains(tile));
            if !fits || grid.push(record).is_err() {
                return Ok(None);
            }
        }
        Ok((grid.height() > 0)
            .then(|| grid.board(None).ok())
            .flatten()
            .map(|board| board.size()))
    }
}
