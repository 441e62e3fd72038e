//! Bytes to lines, and lines to records: what a line holds, before it is known which board it
//! belongs to.

use std::collections::VecDeque;
use std::io::{BufRead, Bytes, Read};
use std::iter::Fuse;
use std::mem;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::error::{ParseBoardError, Place, Problem, ReadError, quote};
use super::grid::{Grid, Sign, WrittenCell};
use super::headings::Heading;
use super::tokens::{self, Brackets, Tokens, plain};
use crate::tiles::board::Board;
use crate::tiles::size::Size;

/// The most labels before a board, which bounds the work on a long line of them.
const MAX_LABELS: usize = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// A blank line, a comment or decoration.
    #[default]
    Gap,
    Title,
    Tiles,
}

/// A line, or a bracketed list that has a line for each tile.
#[derive(Default)]
pub(super) struct Record {
    pub kind: Kind,
    pub grid: Grid,
    /// What the line may mean instead of tiles, if it stands above a board.
    pub heading: Option<Heading>,
    /// Whether a label or an index stood before the tiles, so that a board begins here.
    pub is_first: bool,
    /// Its label, title or comment.
    pub label: Option<String>,
}

impl Record {
    /// Whether it could be a later row of some grid.
    pub(super) fn is_row(&self) -> bool {
        self.kind == Kind::Tiles && !self.is_first && self.grid.height() == 1
    }
}

#[derive(Default)]
pub(super) struct Scanner {
    /// The number of the line in hand, which the caller counts.
    pub line: usize,
    brackets: Brackets,
    /// A list with a line for each tile, of which more are to come.
    unfinished: Option<Record>,
}

impl Scanner {
    /// Reads the next line. Returns nothing if its record needs the line after it as well.
    pub(super) fn scan(&mut self, text: &str, allows_prose: bool) -> Option<Record> {
        let line: String = text.chars().map(plain).collect();
        let (line, comment) = line.split_at(tokens::hash(&line).unwrap_or(line.len()));
        if let Some(cell) = tokens::failed_cell(comment) {
            // One cell is never a board or a row, so this fault is sure to be reported.
            let (mut record, _) = self.read("?", 0, Record::default());
            let place = self.place(line);
            record.grid.fault = Some(place.error(Problem::FailedCell(quote(cell))));
            return Some(record);
        }

        let list = self.unfinished.take();
        let is_listing = list.is_some();
        let (mut record, mut tokens) = self.read(line, 0, list.unwrap_or_default());
        if allows_prose && !is_listing && record.kind == Kind::Tiles {
            self.find_prose(line, &mut record, &mut tokens);
        }
        record.label = record.label.or_else(|| tokens::name(comment));
        // Brackets count in a title only if it may be a row, as `[[1, None],` may.
        let words = record.grid.cells().filter(|cell| cell.sign == Sign::Word);
        if words.count() > 1 && record.kind == Kind::Title {
            return Some(record);
        }
        self.brackets = tokens.brackets;
        let is_item = record.kind == Kind::Tiles && !record.grid.is_run && tokens.list.len() == 1;
        let is_open = self.brackets.in_list && tokens.closes_lists.is_none();
        if is_open && (is_listing || is_item) && record.grid.cells().count() <= Size::MAX_CELLS {
            self.unfinished = Some(record);
            return None;
        }
        Some(record)
    }

    /// Checks that the text may end here.
    pub(super) fn finish(&self) -> Result<(), ParseBoardError> {
        match self.brackets.depth {
            0 => Ok(()),
            _ => Err(self.brackets.outermost.error(Problem::Unclosed)),
        }
    }

    /// Adds the line from `start` on to `record`, unless it is decoration.
    fn read<'a>(&self, line: &'a str, start: usize, mut record: Record) -> (Record, Tokens<'a>) {
        let (before, rest) = line.split_at(start);
        let tokens = Tokens::split(rest, self.place(before), self.brackets);
        // In a list with a line for each tile, a lone `"_"` is the blank.
        let is_blank = matches!(&tokens.list[..], [only] if Sign::of(only.text) == Sign::Blank);
        let in_list = self.brackets.in_list || tokens.brackets.in_list;
        let is_drawn = tokens::is_decoration(rest) && !(is_blank && in_list);
        if record.kind == Kind::Tiles || !is_drawn && !tokens.list.is_empty() {
            tokens.fill(&mut record.grid);
            let is_whole = tokens.closes_lists == Some(true) || record.grid.height() > 1;
            record.grid.has_last_row = is_whole && tokens.brackets.depth <= self.brackets.depth;
            record.heading = Heading::of(&tokens.list).filter(|_| !tokens.is_bracketed);
            record.kind = Kind::Tiles;
        }
        (record, tokens)
    }

    /// Reads the line again without its labels, and tells whether it is a title.
    fn find_prose<'a>(&self, line: &'a str, record: &mut Record, tokens: &mut Tokens<'a>) {
        // A line that reads as tiles has no label, unless that is like `1.` or the 7 of `7 283104765`.
        if record.grid.fault.is_none() && !line.contains('.') && tokens.list.len() != 2 {
            return;
        }
        let mut start = 0;
        for _ in 0..MAX_LABELS {
            let end = start + tokens::label(&line[start..]).unwrap_or(0);
            // After a label, `1.` is a tile.
            if start == 0 || !line[..end].ends_with('.') {
                start = end;
            }
        }
        let is_named = start > 0 && line[..start].contains(char::is_alphabetic);
        if start > 0 {
            (*record, *tokens) = self.read(line, start, Record::default());
            // `Size: 3x2` is a heading, but `1230: 4` is no count.
            record.heading = record.heading.filter(|heading| heading.size().is_some());
            record.is_first = true;
        }

        let (grid, cells) = (&record.grid, record.grid.cells().count());
        // `Level: 12`, `Year: 2020` and `Day: 2020-1-2` are titles, though they end in tiles.
        let is_value = tokens.list.len() == 1 && !tokens.brackets.in_list;
        let is_remark = is_value && (cells < 3 || cells < 6 && grid.repeats());
        let is_title = match &grid.fault {
            // A label alone is a title, which ends the board above. `start = [` is not, so that its
            // bracket stays open.
            _ if record.kind == Kind::Gap => !tokens.is_bracketed,
            None if tokens.is_hyphenated => is_named && cells < 6,
            None if is_named && is_remark => true,
            None if tokens.brackets.in_list => false,
            None => line[..start].matches([':', '=']).count() > 1 && tokens::is_title(line),
            Some(_) => tokens::is_title(line),
        };
        if is_title {
            (record.kind, record.heading) = (Kind::Title, Some(Heading::Title));
        }
        // A word before the first number may prove to be a name, as in `goal 1 2 3 0`.
        let end = start.max(line.find(char::is_numeric).unwrap_or(0));
        record.label = tokens::name(if is_title { line } else { &line[..end] });
    }

    /// The place after `before`, which begins the line.
    fn place(&self, before: &str) -> Place {
        let (line, column) = (self.line, before.chars().count() + 1);
        Place { line, column }
    }
}

/// The most bytes in a line, as UTF-8. The largest board in the longest spelling has about 7,000.
const LINE_LIMIT: usize = 65_536;

/// Unicode's line ends beyond ASCII.
const WIDE_LINE_ENDS: [&str; 3] = ["\u{85}", "\u{2028}", "\u{2029}"];

pub(super) fn is_line_end(character: char) -> bool {
    matches!(character, '\n'..='\r') || WIDE_LINE_ENDS.iter().any(|end| end.starts_with(character))
}

/// The input as a queue of records, since the meaning of a line may depend on the lines after it.
///
/// It reads a line only when it is asked for, so results do not depend on how the input is buffered.
pub(super) struct Ahead<R> {
    /// As UTF-8. The decoder has the least buffer, so the rest of the input stays with its owner. A
    /// terminal reports its end once, and would block if it were asked again.
    bytes: Fuse<Bytes<DecodeReaderBytes<R, [u8; 4]>>>,
    text: Vec<u8>,
    after_cr: bool,
    scanner: Scanner,
    pub records: VecDeque<Record>,
}

impl<R: BufRead> Ahead<R> {
    #[expect(clippy::unbuffered_bytes, reason = "the input has the buffer")]
    pub(super) fn new(input: R) -> Self {
        let decoder = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .build_with_buffer(input, [0; 4]);
        Self {
            bytes: decoder.expect("four bytes suffice").bytes().fuse(),
            text: Vec::new(),
            after_cr: false,
            scanner: Scanner::default(),
            records: VecDeque::new(),
        }
    }

    /// The record `index` places ahead, if the input has so many. A run of gaps counts as one.
    pub(super) fn peek(&mut self, index: usize) -> Result<Option<&Record>, ReadError> {
        while self.records.len() <= index {
            if !self.read_line()? {
                self.scanner.finish()?;
                break;
            }
            self.scan()?;
        }
        Ok(self.records.get(index))
    }

    /// A fast path for the commonest line of large files, nine digits. Gives the board and its line
    /// number.
    pub(super) fn nine_digits(&mut self) -> Result<Option<(Board, usize)>, ReadError> {
        if !self.records.is_empty() || self.scanner.finish().is_err() || !self.read_line()? {
            return Ok(None);
        }
        let tiles = self.text.iter().map(|b| b.wrapping_sub(b'0').into());
        match Size::new(3, 3).map(|size| Board::from_numbers(size, tiles)) {
            Ok(Ok(board)) => Ok(Some((board, self.scanner.line))),
            _ => self.scan().map(|()| None),
        }
    }

    fn scan(&mut self) -> Result<(), ReadError> {
        let text = String::from_utf8_lossy(&self.text);
        let Some(mut record) = self.scanner.scan(&text, true) else {
            return Ok(());
        };
        if record.kind == Kind::Tiles && record.grid.fault.is_some() {
            if let Some(offset) = text.chars().position(|c| c == '\u{fffd}') {
                let (line, column) = (self.scanner.line, offset + 1);
                return Err(ReadError::Encoding { line, column });
            }
        } else if is_gap(Some(&record)) && is_gap(self.records.back()) {
            let above = self.records.pop_back().and_then(|gap| gap.label);
            record.label = record.label.or(above);
        }
        self.records.push_back(record);
        Ok(())
    }

    /// The record at `index`, or the one after it if that is a gap, with its index.
    pub(super) fn past_gap(&mut self, index: usize) -> Result<Option<(&Record, usize)>, ReadError> {
        let index = index + usize::from(is_gap(self.peek(index)?));
        Ok(self.peek(index)?.zip(Some(index)))
    }

    /// If the records after the first are a square of this `side` with a line for each tile, makes
    /// one record of them.
    pub(super) fn join_column(&mut self, side: usize) -> Result<(), ReadError> {
        let Ok(cells) = Size::new(side, side).map(Size::cells) else {
            return Ok(());
        };
        let mut row = Vec::new();
        let mut end = 1;
        while row.len() < cells {
            match self.past_gap(end)? {
                Some((
                    Record {
                        heading: Some(Heading::Number(tile)),
                        grid,
                        ..
                    },
                    at,
                )) if *tile < cells => {
                    row.push(WrittenCell {
                        sign: Sign::Number(*tile),
                        ..grid.rows[0][0]
                    });
                    end = at + 1;
                }
                _ => return Ok(()),
            }
        }
        self.records.drain(2..end);
        let record = &mut self.records[1];
        (record.kind, record.heading) = (Kind::Tiles, None);
        record.grid = Grid {
            rows: vec![row],
            has_last_row: true,
            ..Grid::default()
        };
        Ok(())
    }

    /// Reads the next line into `text`, and returns whether there is one.
    fn read_line(&mut self) -> Result<bool, ReadError> {
        self.scanner.line = self.scanner.line.saturating_add(1);
        let line = self.scanner.line;
        let text = &mut self.text;
        text.clear();
        for byte in &mut self.bytes {
            let byte = byte.map_err(|error| ReadError::Io { line, error })?;
            let after_cr = mem::replace(&mut self.after_cr, byte == b'\r');
            match byte {
                b'\n' if after_cr => {}
                b'\n'..=b'\r' => return Ok(true),
                // Ctrl-Z ends the files of DOS.
                b'\t' | 0x1a | b' '..=0x7f => text.push(byte),
                0x80.. => {
                    text.push(byte);
                    let rest = |end: &&str| text.strip_suffix(end.as_bytes()).map(<[u8]>::len);
                    if let Some(length) = WIDE_LINE_ENDS.iter().find_map(rest) {
                        text.truncate(length);
                        return Ok(true);
                    } else if text == "\u{feff}".as_bytes() {
                        text.clear();
                    }
                }
                _ => {
                    let column = String::from_utf8_lossy(text).chars().count() + 1;
                    return Err(ReadError::Binary { line, column });
                }
            }
            if text.len() > LINE_LIMIT {
                return Err(ReadError::LineTooLong {
                    line,
                    limit: LINE_LIMIT,
                });
            }
        }
        Ok(!text.is_empty())
    }
}

fn is_gap(record: Option<&Record>) -> bool {
    record.is_some_and(|record| record.kind == Kind::Gap)
}
