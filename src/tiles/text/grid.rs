//! What cells hold, and rows of them stacked into a board.

use std::collections::HashSet;

use super::error::{ParseBoardError, Place, Problem};
use crate::tiles::board::{Board, is_permutation};
use crate::tiles::size::Size;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Number(usize),
    /// A hexadecimal digit above 9.
    Letter(usize),
    MinusOne,
    /// A usual sign for the blank, or an empty cell.
    Blank,
    /// Anything else: the blank, a title or a mistake.
    Word,
}

impl Sign {
    pub(super) fn of_char(character: char) -> Self {
        match (character, character.to_digit(16)) {
            ('0'..='9', Some(digit)) => Self::Number(digit as usize),
            (_, Some(digit)) => Self::Letter(digit as usize),
            ('x' | 'X' | '_' | '.' | '*' | '-', _) => Self::Blank,
            _ => Self::Word,
        }
    }

    /// The sign of a whole token: `7`, `x`, `C`, `12`, `12.0` or `1.20E+01`.
    pub(super) fn of(text: &str) -> Self {
        // `1E2` is no number, as it may be three tiles.
        let is_decimal = || text.contains(['e', 'E']) == text.contains('+');
        let decimal = || text.parse::<f64>().ok().filter(|_| is_decimal());
        match text.as_bytes() {
            &[byte] => Self::of_char(byte.into()),
            b"-1" | b"-1.0" => Self::MinusOne,
            [b'0'..=b'9', ..] => {
                let number = integer(text).or_else(|| integer(&decimal()?.to_string()));
                number.map_or(Self::Word, Self::Number)
            }
            bytes if bytes.iter().all(|&byte| byte == b'_') => Self::Blank,
            _ => Self::Word,
        }
    }

    /// The tile as written, or 0 if it is no number.
    pub(super) fn tile(self) -> usize {
        match self {
            Self::Number(tile) | Self::Letter(tile) => tile,
            _ => 0,
        }
    }
}

/// The value of decimal digits and nothing else.
pub(super) fn integer(text: &str) -> Option<usize> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// The tiles, with 0 for the blank: where 1 to n − 1 stand once each, the other cell is the blank.
pub(super) fn numbering(signs: &[Sign]) -> Option<Vec<usize>> {
    let read = |is_hex: bool, shift: usize| {
        let tiles = signs.iter().map(move |&sign| match sign {
            Sign::Number(tile) if tile < signs.len() => tile + shift,
            Sign::Letter(tile) if tile < signs.len() && is_hex => tile,
            _ => 0,
        });
        is_permutation(tiles.clone()).then(|| tiles.collect())
    };
    // Among decimal numbers, `b` is not 11. Beside −1, tiles may be counted from 0.
    let from_zero = || read(false, 1).filter(|_| signs.contains(&Sign::MinusOne));
    read(true, 0).or_else(|| read(false, 0)).or_else(from_zero)
}

/// Whether these are the tiles of a board, with a usual sign for the blank.
pub(super) fn is_written_out(signs: &[Sign]) -> bool {
    let is_usual = signs.len() >= 4 && !signs.contains(&Sign::Word);
    is_usual && is_permutation(signs.iter().map(|sign| sign.tile()))
}

pub(super) fn lacks_only_blank(signs: &[Sign]) -> bool {
    is_permutation(signs.iter().map(|sign| sign.tile().wrapping_sub(1)))
}

/// The most cells in a board with one character a tile.
const RUN_CELLS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct WrittenCell {
    pub sign: Sign,
    pub place: Place,
    /// Its first column in the text, its last, and its column in a spreadsheet. In a row with
    /// separators, all three are the spreadsheet column.
    pub edges: [usize; 3],
    /// The column after the end of its row, empty cells included.
    pub row_end: usize,
}

/// The rows of one line, or of one board so far. A single row is a flat list of all its tiles.
#[derive(Clone, Default)]
pub(super) struct Grid {
    pub rows: Vec<Vec<WrittenCell>>,
    /// Whether a spreadsheet has empty cells to the left of the last row, and to the right.
    pub margins: [bool; 2],
    /// Whether the last row is a *run*: one character for each tile, as in `283`.
    pub is_run: bool,
    /// Whether slashes or brackets show that no row follows.
    pub has_last_row: bool,
    /// The first thing that is no tile. It is the error, unless it proves to be the blank.
    pub fault: Option<ParseBoardError>,
}

impl Grid {
    pub(super) fn append(&mut self, below: &Self) {
        self.rows.extend_from_slice(&below.rows);
        (self.margins, self.is_run) = (below.margins, below.is_run);
        self.has_last_row = below.has_last_row;
        self.fault = self.fault.take().or_else(|| below.fault.clone());
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &WrittenCell> {
        self.rows.iter().flatten()
    }

    pub(super) fn signs(&self) -> Vec<Sign> {
        self.cells().map(|cell| cell.sign).collect()
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = usize> {
        self.cells().map(|cell| cell.sign.tile())
    }

    pub(super) fn contains(&self, tile: usize) -> bool {
        self.tiles().any(|other| other == tile)
    }

    /// The first cell whose tile has stood before, or is too large for a board of `area` cells.
    fn stray(&self, area: usize) -> Option<&WrittenCell> {
        let mut seen = HashSet::new();
        let mut is_stray = |tile| tile >= area || !seen.insert(tile);
        self.cells().find(|cell| is_stray(cell.sign.tile()))
    }

    pub(super) fn repeats(&self) -> bool {
        self.stray(usize::MAX).is_some()
    }

    pub(super) fn place(&self) -> Place {
        self.cells().next().map_or(Place::START, |cell| cell.place)
    }

    pub(super) fn height(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    pub(super) fn has_margin(&self) -> bool {
        self.margins.contains(&true)
    }

    /// The number of cells. A single row without a blank gets one more if it has an empty cell at
    /// either end.
    pub(super) fn area(&self) -> usize {
        let is_in_margin = self.height() == 1 && self.has_margin() && !self.contains(0);
        self.width() * self.height() + usize::from(is_in_margin)
    }

    /// Whether the rows so far have room for their largest tile, and so may be the whole board.
    pub(super) fn is_full(&self) -> bool {
        let area = self.area();
        let has_shape = self.height() > 1 || Size::with_cells(area).next().is_some();
        has_shape && self.tiles().all(|tile| tile < area)
    }

    /// Whether no further row is possible.
    pub(super) fn is_closed(&self) -> bool {
        let (width, height) = (self.width(), self.height() + 1);
        let is_too_long = self.is_run && width * height > RUN_CELLS;
        self.has_last_row || is_too_long || width.max(height) > Size::MAX_SIDE
    }

    /// Whether the first row is right-aligned in columns with room for two digits or more.
    pub(super) fn is_padded(&self) -> bool {
        let pitch = |pair: &[WrittenCell]| pair[1].edges[1].saturating_sub(pair[0].edges[1]);
        let pitches = || self.rows[0].windows(2).map(pitch);
        pitches().min() > Some(2) && pitches().min() == pitches().max()
    }

    /// The board that the rows make. `given` is its size if there is only one row.
    pub(super) fn board(&self, given: Option<Size>) -> Result<Board, ParseBoardError> {
        let fail = |place: Place, problem| match (&self.fault, &problem) {
            (None, _) | (_, Problem::ShapeUnknown(_)) => place.error(problem),
            (Some(fault), _) => fault.clone(),
        };
        let mut signs = self.signs();
        let size = match self.height() {
            0 => Err((0, Problem::NoBoard)),
            1 => self.flat_size(given, &mut signs),
            _ => self.grid_size(given, &mut signs),
        };
        let place = |cell: Option<&WrittenCell>| cell.map_or(self.place(), |cell| cell.place);
        let size = size.map_err(|(at, problem)| fail(place(self.cells().nth(at)), problem))?;
        let as_written = || signs.iter().map(|sign| sign.tile()).collect();
        let tiles = numbering(&signs).unwrap_or_else(as_written);
        Board::from_numbers(size, tiles.into_iter()).map_err(|error| {
            let stray = self.stray(size.cells());
            let stray = stray.filter(|_| signs.len() == size.cells());
            fail(place(stray), Problem::Tiles(error))
        })
    }

    /// The size of a flat list. If its blank is in a margin, it is put into `signs`.
    fn flat_size(&self, given: Option<Size>, signs: &mut Vec<Sign>) -> Shape {
        let size_of = |cells| given.or(Size::square(cells)).filter(|s| s.cells() == cells);
        if size_of(signs.len()).is_none() && lacks_only_blank(signs) {
            match (self.margins, size_of(signs.len() + 1)) {
                ([true, false], _) => signs.insert(0, Sign::Blank),
                ([false, true], _) => signs.push(Sign::Blank),
                (_, Some(_)) => return Err((0, Problem::NoBlank(signs.len()))),
                _ => {}
            }
        }
        let count = signs.len();
        if let Some(size) = size_of(count) {
            return Ok(size);
        }
        let is_sound = numbering(signs).is_some();
        let is_board = |&cells: &usize| size_of(cells).is_some() && is_written_out(&signs[..cells]);
        if let Some(cells) = (0..count).rfind(is_board).filter(|_| !is_sound) {
            return Err((cells, Problem::Surplus(count - cells)));
        }
        let mut sizes: Vec<_> = Size::with_cells(count).collect();
        let after_index = Size::square(count - 1).filter(|_| numbering(&signs[1..]).is_some());
        // The tiles fit no size that is returned here. `board` finds that out, and gives the reason.
        match (given, sizes.first(), after_index) {
            (Some(size), ..) => Ok(size),
            (_, None, _) => Err((0, Problem::NoShape(count))),
            (_, Some(&size), _) if !is_sound => Ok(size),
            (.., None) => Err((0, Problem::ShapeUnknown(sizes))),
            (.., Some(square)) => {
                sizes.push(square);
                Err((0, Problem::ShapeOrIndex(sizes)))
            }
        }
    }

    /// The size of several rows. If one of them has a gap for the blank, it is put into `signs`.
    fn grid_size(&self, given: Option<Size>, signs: &mut Vec<Sign>) -> Shape {
        let mut lengths: Vec<_> = self.rows.iter().map(Vec::len).collect();
        lengths.sort_unstable();
        let (expected, count) = (lengths[lengths.len() / 2], signs.len());
        let no_blank = Problem::NoBlankInRow(count);
        if let Some(odd) = self.rows.iter().position(|row| row.len() != expected) {
            let (start, found) = (odd * expected, self.rows[odd].len());
            let lacks_one = count + 1 == self.width() * self.height() && !self.contains(0);
            match lacks_one.then(|| self.gap(odd)) {
                Some(Some(column)) => signs.insert(start + column, Sign::Blank),
                Some(None) if lacks_only_blank(signs) => return Err((start, no_blank)),
                _ => return Err((start, Problem::Ragged { found, expected })),
            }
        } else if self.is_run && self.has_last_row && given.is_none() && lacks_only_blank(signs) {
            // `1234 5678` is more likely a 3×3 board with a space for its blank than two rows.
            Size::square(count + 1).map_or(Ok(()), |_| Err((0, no_blank)))?;
        }
        Size::new(expected, self.height()).map_err(|error| (0, Problem::Size(error)))
    }

    /// The column that a short row leaves empty, if all cells line up at one of their edges.
    fn gap(&self, short: usize) -> Option<usize> {
        let (whole, short) = (&self.rows[usize::from(short == 0)], &self.rows[short]);
        let is_in_sheet = short[0].edges[0] == short[0].edges[2];
        (if is_in_sheet { 2..3 } else { 0..2 }).find_map(|side| {
            let columns: Vec<_> = whole.iter().map(|cell| cell.edges[side]).collect();
            let is_empty = |&column: &usize| short.iter().all(|cell| cell.edges[side] != column);
            let gap = columns.iter().position(is_empty)?;
            // A row that just stops early has a gap only if the columns are padded.
            let is_written = columns[gap] < short[0].row_end || columns[1] > columns[0] + 2;
            let lines_up = self.cells().all(|cell| columns.contains(&cell.edges[side]));
            (is_written && lines_up).then_some(gap)
        })
    }
}

/// A size, or the index of the cell at fault and what is wrong.
type Shape = Result<Size, (usize, Problem)>;
