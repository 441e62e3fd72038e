//! Whole files: where each board begins and ends.

use std::{io::BufRead, iter::FusedIterator};

use super::{
    ReadError,
    ahead::Ahead,
    error::Problem,
    grid::Grid,
    headings::Headings,
    record::{Heading, Kind, Margins, Record, Spelling},
};
use crate::tiles::{Board, Size, board::is_permutation};

/// The boards in a file or a stream, one at a time and in constant memory.
///
/// Each board may take any form that [`Board`] parses from. Around them there may be titles, size
/// and count lines, indices and `#` comments, in UTF-8 or UTF-16. A line that could be a mistyped
/// board is an error, and so are input without a board, binary data, and a line of more than
/// 65,536 bytes. The first error is the last item.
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
/// line; after a square grid, a blank one will do. Results never depend on how the input is
/// split into reads.
///
/// A line of 9 or 16 tiles that is a board is returned as one, though it could begin a grid that
/// wide. If the next line does continue it, that line is an error. A size, or columns aligned as
/// `{:#}` prints them, gets such a grid read whole.
#[derive(Debug)]
pub struct Reader<R> {
    ahead: Ahead<R>,
    size: Option<Size>,
    headings: Headings,
    grid: Grid,
    last: Option<Last>,
    is_done: bool,
}

/// The board that was returned last.
#[derive(Clone, Copy, Debug)]
struct Last {
    size: Size,
    line: usize,
    /// The number of tiles in each of its rows as written, unless no row could follow.
    row_length: Option<usize>,
    had_index: bool,
}

impl<R: BufRead> Reader<R> {
    /// A reader of `input`. It reads and allocates nothing until a board is asked for.
    pub fn new(input: R) -> Self {
        Self {
            ahead: Ahead::new(input),
            size: None,
            headings: Headings::default(),
            grid: Grid::default(),
            last: None,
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

    fn read(&mut self) -> Result<Option<Board>, ReadError> {
        if !self.find_board()? {
            self.headings.finish()?;
            return Ok(None);
        }
        let had_index = self.drop_index()?;
        let place = self.ahead.front().place();
        let flat = self.size.or(self.headings.flat_size());
        let (board, row_length) = if let Some(board) = self.ahead.front().run_board(flat) {
            self.ahead.advance();
            (board, None)
        } else {
            self.gather()?;
            let row_length = (!self.grid.is_closed()).then(|| self.grid.width());
            (self.grid.board(flat)?, row_length)
        };

        let size = board.size();
        if let Some(expected) = self.size.filter(|&expected| expected != size) {
            return Err(place
                .error(Problem::WrongSize {
                    found: size,
                    expected,
                })
                .into());
        }
        self.headings.count(size, place)?;
        self.last = Some(Last {
            size,
            line: place.line,
            row_length,
            had_index,
        });
        Ok(Some(board))
    }

    /// Fills the grid with the rows of the next board.
    fn gather(&mut self) -> Result<(), ReadError> {
        self.grid.clear();
        self.take_record()?;
        let mut is_spaced = false;
        while !self.is_complete() && self.continues(is_spaced)? {
            if self.ahead.front().kind == Kind::Gap {
                is_spaced = true;
                self.ahead.advance();
            }
            self.take_record()?;
        }
        Ok(())
    }

    fn take_record(&mut self) -> Result<(), ReadError> {
        self.grid.push(self.ahead.front())?;
        self.ahead.advance();
        Ok(())
    }

    /// The size of the next board, perhaps with its sides the other way round.
    fn expected(&self) -> Option<Size> {
        self.size.or(self.headings.size())
    }

    /// Passes everything before the next board. Returns whether there is one.
    fn find_board(&mut self) -> Result<bool, ReadError> {
        let mut adjacent = self.last;
        while let Some(record) = self.ahead.peek(0)? {
            if record.kind == Kind::Tiles {
                let (heading, place) = (record.heading, record.place());
                match heading {
                    Some(heading) if self.is_heading(heading)? => {
                        self.headings.add(heading, place)?;
                    }
                    _ => match adjacent.filter(|last| last.goes_on_in(self.ahead.front())) {
                        Some(Last { size, line, .. }) => {
                            return Err(place.error(Problem::LateRow { size, line }).into());
                        }
                        None => return Ok(true),
                    },
                }
            }
            adjacent = None;
            self.ahead.advance();
        }
        Ok(false)
    }

    /// Whether the next record is the heading that it looks like, and not the start of a board.
    fn is_heading(&mut self, heading: Heading) -> Result<bool, ReadError> {
        let record = self.ahead.front();
        let (length, has_margin) = (record.cells.len(), record.margins.any());
        let (is_board, repeats) = (record.is_board(), record.repeats());
        let size = match heading {
            Heading::Size(size) | Heading::Sides(size) => Some(size),
            Heading::Number(_) | Heading::Index => None,
        };
        if size.is_some() && repeats || length == 1 && !has_margin {
            return Ok(true);
        }
        if size.is_none() && is_board {
            return Ok(false);
        }

        let below = self.ahead.past_gap(1)?;
        let Some(next) = self.ahead.peek(below)? else {
            return Ok(length == 1);
        };
        // Whether the two would stack, allowing for a blank in a margin or one slip of the hand.
        let next_length = next.cells.len();
        let stacks = next.is_row()
            && if has_margin {
                next_length <= length + 1
            } else if size.is_none() {
                let slip = usize::from(length > 2);
                next.spelling == Spelling::RunTogether && next_length.abs_diff(length) <= slip
            } else {
                next_length == length
            };
        match size {
            Some(size) if stacks || is_board => {
                let block = self.ahead.block(below, size.cells())?;
                Ok(block.is_some_and(|block| block.cells() == size.cells()))
            }
            _ => Ok(!stacks || repeats && length > 2),
        }
    }

    /// Drops the first number of the next record if it is an index before a flat list.
    fn drop_index(&mut self) -> Result<bool, ReadError> {
        let expected = self.expected();
        let had_index = self.last.is_some_and(|last| last.had_index);
        let record = self.ahead.front();
        let length = record.cells.len();
        if !record.is_row() || record.spelling == Spelling::RunTogether {
            return Ok(false);
        }
        let fits = match expected {
            Some(size) => size.cells() + 1 == length,
            None => Size::square(length - 1).is_some(),
        };
        if !fits {
            return Ok(false);
        }
        let is_settled = expected.is_some() || had_index;
        let is_index = if is_permutation(record.tiles().skip(1)) {
            // `9` before a 3×3 board also makes a flat list of ten, whose shape is unknown.
            let is_flat = record.is_permutation() && Size::with_cells(length).next().is_some();
            expected.is_some() || !self.begins_grid()? && (is_settled || !is_flat)
        } else {
            // The board is mistyped, and its error should not count the index as a tile.
            had_index && length > 5
        };
        if is_index {
            let record = self.ahead.front();
            record.cells.remove(0);
            (record.margins, record.closed) = (Margins::default(), true);
        }
        Ok(is_index)
    }

    /// Whether the next record has a row below it that is as long and has mostly other tiles.
    fn begins_grid(&mut self) -> Result<bool, ReadError> {
        self.grid.clear();
        self.grid.push(self.ahead.front())?;
        if self.grid.is_closed() {
            return Ok(false);
        }
        let below = self.ahead.past_gap(1)?;
        let grid = &self.grid;
        Ok(self.ahead.peek(below)?.is_some_and(|next| {
            next.is_row() && next.cells.len() == grid.width() && is_mostly_new(next, grid)
        }))
    }

    /// Whether the grid ends here whatever the next line is.
    fn is_complete(&self) -> bool {
        let grid = &self.grid;
        if grid.is_closed() {
            return true;
        }
        let (width, is_flat) = (grid.width(), grid.height() == 1);
        match self.expected() {
            Some(size) if is_flat => {
                let sides = [size.width(), size.height()];
                !sides.contains(&width) && !sides.contains(&grid.area())
            }
            Some(size) => grid.area() >= size.cells(),
            None => {
                let may_be_row = grid.spelling() == Spelling::Aligned
                    || self.headings.suggest_width(width)
                    || self.last.is_some_and(|last| last.size.width() == width);
                is_flat && matches!(width, 9 | 16) && grid.is_full() && !may_be_row
            }
        }
    }

    /// Whether the next row, perhaps after a gap, belongs to the grid. `is_spaced` says that the
    /// grid has a gap in it already.
    fn continues(&mut self, is_spaced: bool) -> Result<bool, ReadError> {
        let is_sized = self.expected().is_some();
        let grid = &self.grid;
        let is_full = !is_sized && grid.is_full();
        let below = self.ahead.past_gap(0)?;
        let is_square = grid.height() > 2 && grid.height() == grid.width();
        if below > 0 && is_full && is_square && !is_spaced {
            return Ok(false);
        }
        let Some(next) = self.ahead.peek(below)?.filter(|next| next.is_row()) else {
            return Ok(false);
        };
        if !is_full {
            return Ok(is_sized || next.fault.is_some() || is_mostly_new(next, grid));
        }
        // Another board of this size has no tile that is too large for this one.
        let longest = grid.width() + usize::from(grid.has_blank_in_margin());
        let extends = next.cells.len() <= longest
            && (next.cells.len() > 1 || next.margins.any() && grid.width() == 2)
            && next.tiles().any(|tile| tile >= grid.area())
            && !(next.heading.is_some() && next.repeats());
        Ok(extends && (below == 0 || self.ahead.block(below, Size::MAX_CELLS)?.is_none()))
    }
}

/// A row that mostly repeats the grid begins the next board. One repeat is only a typing error.
fn is_mostly_new(row: &Record, grid: &Grid) -> bool {
    2 * row.tiles().filter(|&tile| grid.contains(tile)).count() <= row.cells.len()
}

impl Last {
    /// Whether `record` is a further row of this board, which has been returned without it.
    fn goes_on_in(self, record: &Record) -> bool {
        self.row_length == Some(record.cells.len())
            && record.is_row()
            && record.tiles().all(|tile| tile >= self.size.cells())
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
