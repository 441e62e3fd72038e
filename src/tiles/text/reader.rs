//! Whole files, a board at a time.

use std::{fmt, io::BufRead, iter::FusedIterator};

use super::error::{Place, Problem};
use super::{ReadError, ahead::Ahead, headings::Headings, scanner::Kind};
use crate::tiles::{Board, Size};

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
                (_, Some(it), _) if self.is_heading(it)? => self.headings.add(it, place)?,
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
