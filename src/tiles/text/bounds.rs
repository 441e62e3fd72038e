//! Where a board begins and ends: the table of ambiguities in `docs/boards.md`.

use std::io::BufRead;

use super::sign::{Sign, is_written_out, numbering};
use super::{ReadError, Reader, error::Problem, grid::Grid, headings::Heading, scanner::Kind};
use crate::tiles::Size;

impl<R: BufRead> Reader<R> {
    /// The size of the next board, perhaps with its sides the other way round.
    fn expected(&self) -> Option<Size> {
        self.size.or(self.headings.size().and_then(Heading::size))
    }

    /// The size of a board on one line. The heading `3x2` gives it, but `3 2` may be either way round.
    pub(super) fn flat_size(&self) -> Option<Size> {
        let is_settled = |&size: &_| self.headings.size() == Some(Heading::Size(size));
        self.size.or(self.expected().filter(is_settled))
    }

    /// Whether the next record is the heading that it looks like, and not the start of a board.
    pub(super) fn is_heading(&mut self, heading: Heading) -> Result<bool, ReadError> {
        let row = self.ahead.records[0].grid.clone();
        let (length, size) = (row.width(), heading.size());
        let is_board = match heading {
            Heading::Title => row.board(self.flat_size()).is_ok(),
            _ => is_written_out(&row.signs()),
        };
        if size.is_some() && row.repeats() || length <= 1 && !row.has_margin() {
            return Ok(true);
        } else if size.is_none() && is_board {
            return Ok(false);
        }
        let Some((next, below)) = self.ahead.past_gap(1)? else {
            return Ok(length == 1 || heading == Heading::Title);
        };
        let width = next.grid.width();
        let is_alike = next.grid.is_run == row.is_run;
        let is_near = !next.is_first && next.grid.height() == 1 && width.abs_diff(length) <= 1;
        // Whether the two could be rows of one board, allowing for an empty cell at either end of a
        // row, or for one typing error.
        let stacks = match size {
            _ if heading == Heading::Title || !next.is_row() => false,
            _ if row.has_margin() => width <= length + 1,
            Some(_) => width == length,
            None => is_near && next.grid.is_run && (width == length || length > 2),
        };
        let may_stack = is_near && (is_alike || heading != Heading::Title);
        let stacks = stacks || may_stack && self.is_needed(heading, below)?;
        Ok(match size {
            Some(size) if stacks || is_board => self.block(below)? == Some(size.cells()),
            _ => !stacks || row.repeats() && length > 2,
        })
    }

    /// Whether the next record, which looks like a heading, must be the first row of the board whose
    /// other rows begin at `below`.
    fn is_needed(&mut self, heading: Heading, below: usize) -> Result<bool, ReadError> {
        let (with, without) = (self.gather(0)?.0, self.gather(below)?.0);
        let is_board = |grid: &Grid| grid.board(self.flat_size()).is_ok();
        // Whether its blank is 0, a sign or an empty cell, and not the highest number.
        let is_plain = |grid: &Grid| grid.contains(0) || grid.tiles().count() < grid.area();
        match self.ahead.records[0].kind {
            _ if !is_board(&with) => Ok(false),
            Kind::Tiles if heading == Heading::Title => Ok(is_plain(&with) && with.fault.is_none()),
            _ if !is_board(&without) => Ok(true),
            _ if is_plain(&without) => Ok(false),
            _ => Err(with.place().error(Problem::HeadingOrTiles).into()),
        }
    }

    /// Drops the first cell of the next record if it is an index or a name before a flat list.
    pub(super) fn drop_index(&mut self) -> Result<bool, ReadError> {
        let (expected, record) = (self.expected(), &self.ahead.records[0]);
        let length = record.grid.width();
        let size = expected.or(Size::square(length - 1));
        if size.map(Size::cells) != Some(length - 1) || !record.is_row() || record.grid.is_run {
            return Ok(false);
        }
        let (row, signs) = (record.grid.clone(), record.grid.signs());
        let had_index = self.last.is_some_and(|last| last.had_index);
        let has_board =
            is_written_out(&signs[1..]) || length > 5 && numbering(&signs[1..]).is_some();
        // `9` before a 3×3 board also makes a flat list of ten, whose shape is unknown.
        let is_flat = numbering(&signs).is_some() && Size::with_cells(length).next().is_some();
        // After a board with an index, a mistyped one is taken to have one too, for a better message.
        let may_be_index =
            has_board && (!is_flat || expected.is_some()) || had_index && (has_board || length > 5);
        let may_be_row = may_be_index && expected.is_none() && !row.is_closed();
        let slack = usize::from(!row.contains(0));
        let next = if may_be_row {
            self.ahead.past_gap(1)?
        } else {
            None
        };
        let is_row = next.is_some_and(|(next, _)| {
            next.is_row() && next.grid.width().abs_diff(length) <= slack && is_new(&next.grid, &row)
        });
        if may_be_index && !is_row {
            let grid = &mut self.ahead.records[0].grid;
            grid.rows[0].remove(0);
            (grid.margins, grid.has_last_row) = ([false; 2], true);
        }
        Ok(may_be_index && !is_row)
    }

    /// Fails if the first board may be a row of column numbers: it is like `1,2,3,4` or `id,0,1,2,3`,
    /// and the board below it has a 0.
    pub(super) fn refuse_column_numbers(&mut self) -> Result<(), ReadError> {
        let row = &self.ahead.records[0].grid;
        let first = usize::from(row.fault.is_none());
        if self.last.is_none()
            && row.tiles().eq(first..first + row.width())
            && row.board(self.flat_size()).is_ok()
            && let row = row.clone()
            && let Some((next, _)) = self.ahead.past_gap(1)?
            && next.is_row()
            && next.grid.signs().contains(&Sign::Number(0))
            && !is_new(&next.grid, &row)
        {
            return Err(row.place().error(Problem::HeadingOrTiles).into());
        }
        Ok(())
    }

    /// The rows of the board that begins at the record `start`, and the record after them.
    pub(super) fn gather(&mut self, start: usize) -> Result<(Grid, usize), ReadError> {
        let (mut grid, mut end) = (self.ahead.records[start].grid.clone(), start + 1);
        while !self.is_complete(&grid, end)? {
            match self.ahead.past_gap(end)?.map(|(_, below)| below) {
                Some(below) if self.continues(&grid, below, below > end)? => end = below + 1,
                _ => break,
            }
            grid.append(&self.ahead.records[end - 1].grid);
        }
        Ok((grid, end))
    }

    /// The number of cells in the board that the rows from `start` to the next gap make, if they
    /// make one. It reads no further than the first row that rules this out.
    fn block(&mut self, start: usize) -> Result<Option<usize>, ReadError> {
        let mut grid = Grid::default();
        while let Some(next) = self.ahead.peek(start + grid.height())?
            && next.is_row()
        {
            if grid.height() == Size::MAX_SIDE || !is_new(&next.grid, &grid) {
                return Ok(None);
            }
            grid.append(&next.grid);
        }
        Ok(grid.board(None).ok().map(|board| board.size().cells()))
    }

    /// Whether the grid, whose rows stop before the record `end`, can have no more.
    fn is_complete(&mut self, grid: &Grid, end: usize) -> Result<bool, ReadError> {
        let (width, height) = (grid.width(), grid.height());
        Ok(match self.expected() {
            _ if grid.is_closed() || grid.fault.is_some() && width == 1 => true,
            Some(size) if height == 1 => {
                let lengths = width..=width + usize::from(!grid.contains(0));
                !lengths.contains(&size.width()) && !lengths.contains(&size.height())
            }
            Some(size) => grid.area() >= size.cells(),
            None if height == 1 => {
                let may_be_row = grid.is_padded()
                    || self.headings.number() == Some(Heading::Number(width))
                    || self.last.is_some_and(|last| last.size.width() == width);
                matches!(width, 9 | 16) && grid.is_full() && !may_be_row
            }
            // A gap ends a square grid, unless there is one between its rows.
            None if height > 2 && height == width && grid.is_full() => {
                let mut rows = self.ahead.records.range(end - height.min(end)..end);
                let is_spaced = rows.any(|record| record.kind == Kind::Gap);
                !is_spaced && self.ahead.peek(end)?.is_none_or(|r| r.kind == Kind::Gap)
            }
            None => false,
        })
    }

    /// Whether the record at `below` belongs to the grid. `after_gap` says that a gap parts them.
    fn continues(&mut self, grid: &Grid, below: usize, after_gap: bool) -> Result<bool, ReadError> {
        let (next, is_sized) = (&self.ahead.records[below], self.expected().is_some());
        let row = &next.grid;
        if next.kind == Kind::Title && !next.is_first && !grid.contains(0) {
            // Its one word may be the blank.
            let fits = row.width() == grid.width() && !row.repeats() && is_new(row, grid);
            let mut whole = grid.clone();
            whole.append(row);
            return match [grid, &whole].map(|grid| grid.board(None).is_ok()) {
                [true, true] if !is_sized && row.width() == 2 => {
                    Err(row.place().error(Problem::HeadingOrTiles).into())
                }
                [stands_alone, is_whole] => Ok(fits && (is_whole || is_sized || !stands_alone)),
            };
        } else if is_sized || !next.is_row() {
            return Ok(next.is_row());
        } else if !grid.is_full() {
            return Ok(is_new(row, grid) || row.fault.is_some() && row.width() == 1);
        }
        // A tile that is too large for the grid shows that the row continues it, and is not the first
        // of another board of this size.
        let extends = row.width() <= grid.area() / grid.height()
            && (row.width() > 1 || row.has_margin() && grid.width() == 2)
            && row.tiles().any(|tile| tile >= grid.area())
            && !(next.heading.is_some() && row.repeats());
        Ok(extends && (!after_gap || self.block(below)?.is_none()))
    }
}

/// Whether at most half of the row's tiles are in the grid already. With more it begins the next
/// board; fewer are typing errors.
fn is_new(row: &Grid, grid: &Grid) -> bool {
    2 * row.tiles().filter(|&tile| grid.contains(tile)).count() <= row.width()
}
