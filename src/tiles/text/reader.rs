//! Whole files, a board at a time.

use std::fmt;
use std::io::BufRead;
use std::iter::FusedIterator;

use super::error::{Place, Problem, ReadError};
use super::grid::{Grid, Sign, is_written_out, numbering};
use super::headings::{Heading, Headings};
use super::scanner::{Ahead, Kind};
use crate::tiles::board::Board;
use crate::tiles::size::Size;

/// The boards in a file or a stream, one at a time and in constant memory.
///
/// Each board may take any form that [`Board`] parses from. Around them there may be titles, size
/// and count lines, indices and `#` comments, in UTF-8 or in UTF-16 with a byte-order mark. A line
/// that could be a mistyped board is an error, and so are input without a board, binary data, and a
/// line of more than 65,536 bytes. The first error is the last item.
///
/// ```
/// use fewest::tiles::{Board, Reader};
///
/// let text = "Exercise 2\n1. 283104765  # easy\n\n1 2 3\n4 5 _\n";
/// let boards: Vec<Board> = Reader::new(text.as_bytes()).collect::<Result<_, _>>()?;
/// assert_eq!(boards[0].to_string(), "2 8 3/1 0 4/7 6 5");
/// assert_eq!(boards[1].to_string(), "1 2 3/4 5 0");
/// # Ok::<(), fewest::tiles::ReadError>(())
/// ```
///
/// # When a board is returned
///
/// A board on one line comes as soon as that line has been read, and so does a grid of a known
/// [size](Self::size). Any other grid might have a further row, so the reader waits for the next
/// line. After a square grid, a blank line ends the wait. Results never depend on how the input is
/// split into reads.
///
/// A line of 9 or 16 tiles that is a board is returned as one, though it could begin a grid that
/// wide. If the next line does continue it, that line is an error. A size, or columns aligned as
/// `{:#}` prints them, gets such a grid read whole.
pub struct Reader<R> {
    pub(super) ahead: Ahead<R>,
    pub(super) size: Option<Size>,
    pub(super) headings: Headings,
    pub(super) last: Option<Last>,
    label: Option<String>,
    is_done: bool,
}

/// The board that was returned last.
#[derive(Clone, Copy)]
pub(super) struct Last {
    pub size: Size,
    pub had_index: bool,
    line: usize,
    /// The number of tiles in each of its rows as written, unless no row could follow.
    row_length: Option<usize>,
}

impl<R: BufRead> Reader<R> {
    /// A reader of `input`. It reads and allocates nothing until a board is asked for.
    pub fn new(input: R) -> Self {
        Self {
            ahead: Ahead::new(input),
            size: None,
            headings: Headings::default(),
            last: None,
            label: None,
            is_done: false,
        }
    }

    /// Requires every board to have this size, which also gives flat lists their shape.
    ///
    /// ```
    /// use fewest::tiles::Reader;
    ///
    /// let mut reader = Reader::new("4 5 0 1 2 3".as_bytes()).size("3x2".parse()?);
    /// assert_eq!(reader.next().unwrap()?.to_string(), "4 5 0/1 2 3");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn size(mut self, size: Size) -> Self {
        self.size = Some(size);
        self
    }

    /// The line, from 1, on which the last board returned began. Before the first it is 0.
    #[must_use]
    pub fn line(&self) -> usize {
        self.last.map_or(0, |last| last.line)
    }

    /// What the input calls the last board returned: the label or comment on its first line, or
    /// else the nearest title or comment since the board before. It is the user's text, unescaped.
    ///
    /// ```
    /// use fewest::tiles::Reader;
    ///
    /// let mut reader = Reader::new("Goal: 123804765".as_bytes());
    /// reader.next();
    /// assert_eq!(reader.label(), Some("Goal"));
    /// ```
    #[must_use]
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    fn read(&mut self) -> Result<Option<Board>, ReadError> {
        let is_3x3 = self.flat_size().is_none_or(|size| size.cells() == 9);
        let (mut label, mut had_index, mut row_length) = (None, false, None);
        let (board, place) = if is_3x3 && let Some((board, line)) = self.ahead.nine_digits()? {
            (board, Place { line, column: 1 })
        } else if self.find_board(&mut label)? {
            had_index = self.drop_index()?;
            self.refuse_column_numbers()?;
            let (grid, records) = self.gather(0)?;
            self.ahead.records.drain(..records);
            row_length = (!grid.is_closed()).then(|| grid.width());
            (grid.board(self.flat_size())?, grid.place())
        } else {
            self.headings.finish()?;
            return Ok(None);
        };

        let found = board.size();
        if let Some(expected) = self.size.filter(|&expected| expected != found) {
            return Err(place.error(Problem::WrongSize { found, expected }).into());
        }
        self.headings.count(found, place)?;
        self.label = label;
        self.last = Some(Last {
            size: found,
            had_index,
            line: place.line,
            row_length,
        });
        Ok(Some(board))
    }

    /// Skips everything before the next board, keeping its label. Returns whether there is one.
    fn find_board(&mut self, label: &mut Option<String>) -> Result<bool, ReadError> {
        let mut above = self.last;
        while self.ahead.peek(0)?.is_some() {
            let record = &mut self.ahead.records[0];
            *label = record.label.take().or(label.take());
            let (row, place) = (&record.grid, record.grid.place());
            let is_late = |last: &Last| {
                let is_beyond = |tile| tile >= last.size.cells();
                record.is_row()
                    && last.row_length == Some(row.width())
                    && row.tiles().all(is_beyond)
            };
            match (record.kind, record.heading, above.take().filter(is_late)) {
                (Kind::Gap, ..) => {}
                (_, Some(heading), _) if self.is_heading(heading)? => {
                    self.headings.add(heading, place)?;
                    if let Heading::Number(side) = heading {
                        self.ahead.join_column(side)?;
                    }
                }
                (.., None) => return Ok(true),
                (.., Some(Last { size, line, .. })) => {
                    return Err(place.error(Problem::LateRow { size, line }).into());
                }
            }
            self.ahead.records.pop_front();
        }
        Ok(false)
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Board, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        let item = self.read().transpose();
        self.is_done = !matches!(item, Some(Ok(_)));
        item
    }
}

impl<R: BufRead> FusedIterator for Reader<R> {}

// Where a board begins and ends: the table of ambiguities in `docs/boards.md`.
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
        let is_sides = size.is_some() || heading == Heading::Number(0);
        if is_sides && row.repeats() || length <= 1 && !row.has_margin() {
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
    /// and the board below it has a 0, or like `,0,1,2,3` above a longer row.
    pub(super) fn refuse_column_numbers(&mut self) -> Result<(), ReadError> {
        let row = &self.ahead.records[0].grid;
        let has_corner = row.place().column > 1 && row.signs().starts_with(&[Sign::Number(0)]);
        let first = usize::from(row.fault.is_none() && !has_corner);
        if self.last.is_none()
            && row.tiles().eq(first..first + row.width())
            && row.board(self.flat_size()).is_ok()
            && let row = row.clone()
            && let Some((next, _)) = self.ahead.past_gap(1)?
            && next.is_row()
            && (!has_corner || next.grid.width() > row.width())
            && (has_corner || next.grid.signs().contains(&Sign::Number(0)))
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
