//! Lines to records.

use std::ops::Range;

use super::{
    error::{ParseBoardError, Place, Problem, quote},
    prose::{self, NUMBER_DIGITS},
    record::{Cell, Heading, Kind, Margins, Record, Spelling},
    tokens::{self, Brackets, Closing, Divider, Token, Tokens},
};
use crate::tiles::Size;

#[derive(Debug, Default)]
pub(super) struct Scanner {
    /// Labels and titles are faults.
    tiles_only: bool,
    /// The current line in plain characters, without its comment. Offsets are columns.
    line: Vec<char>,
    number: usize,
    tokens: Tokens,
    brackets: Brackets,
    /// The outermost open bracket.
    opened: Place,
    /// The record is a list with a line for each tile, and more are to come.
    unfinished: bool,
}

impl Scanner {
    pub(super) fn without_prose() -> Self {
        Self {
            tiles_only: true,
            ..Self::default()
        }
    }

    /// Reads a line into `record`. Returns false if the record needs the next line as well.
    pub(super) fn scan(&mut self, text: &str, number: usize, record: &mut Record) -> bool {
        self.number = number;
        if self.read_digits(text, record) {
            return true;
        }
        self.line.clear();
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            self.line.extend(text.bytes().map(char::from));
        } else {
            self.line.extend(text.chars().map(tokens::plain));
        }
        self.line.truncate(prose::before_comment(&self.line));

        if self.unfinished {
            self.read_tiles(0, record);
        } else {
            self.classify(record);
        }
        if record.kind == Kind::Title {
            return true;
        }
        if let (0, Some(offset)) = (self.brackets.depth, self.tokens.first_bracket) {
            self.opened = self.place(offset);
        }
        self.brackets = self.tokens.brackets;
        self.unfinished = self.brackets.in_list
            && self.tokens.closes.is_none()
            && (self.unfinished || self.tokens.list.len() == 1)
            && record.kind == Kind::Tiles
            && record.spelling != Spelling::RunTogether
            && record.fault.is_none()
            && record.cells.len() <= Size::MAX_CELLS;
        !self.unfinished
    }

    /// Checks that the text may end here.
    pub(super) fn finish(&self) -> Result<(), ParseBoardError> {
        match self.brackets.depth {
            0 => Ok(()),
            _ => Err(self.opened.error(Problem::Unclosed)),
        }
    }

    /// A short cut for the commonest line of large files, nine digits and nothing else.
    fn read_digits(&self, text: &str, record: &mut Record) -> bool {
        let applies = self.brackets.depth == 0
            && text.len() == 9
            && text.bytes().all(|byte| byte.is_ascii_digit());
        if applies {
            record.clear();
            (record.kind, record.spelling) = (Kind::Tiles, Spelling::RunTogether);
            record
                .cells
                .extend(text.bytes().enumerate().map(|(offset, digit)| Cell {
                    tile: usize::from(digit - b'0'),
                    place: self.place(offset),
                }));
        }
        applies
    }

    fn classify(&mut self, record: &mut Record) {
        self.read_from(0, record);
        if self.tiles_only || record.kind == Kind::Gap {
            return;
        }
        // Of the labels, only `1.` also passes for a tile.
        if record.fault.is_none() && !self.line.contains(&'.') {
            return;
        }
        if let Some(start) = prose::label(&self.line) {
            self.read_from(start, record);
            record.labelled = true;
            // `Size: 3x2` is a heading, but `1230: 4` is no count.
            record
                .heading
                .take_if(|heading| matches!(heading, Heading::Number(_) | Heading::Index));
            if record.kind == Kind::Gap {
                // The brackets of `start = [` count, but nothing above continues below it.
                record.kind = if self.tokens.first_bracket.is_some() {
                    Kind::Gap
                } else {
                    Kind::Title
                };
                return;
            }
            // `Level: 12` and `Year: 2020` are titles, though their ends pass for tiles.
            let is_remark = self.tokens.list.len() == 1
                && !self.tokens.brackets.in_list
                && (record.cells.len() < 3 || record.cells.len() < 6 && record.repeats());
            if record.fault.is_none() && !is_remark {
                return;
            }
            let is_value =
                record.fault.is_none() && self.line[..start].iter().any(|c| c.is_alphabetic());
            if is_value {
                record.kind = Kind::Title;
                return;
            }
        } else if record.fault.is_none() {
            return;
        }
        if prose::is_title(&self.line) {
            record.kind = Kind::Title;
        }
    }

    /// Starts the record afresh with the line from `start` on.
    fn read_from(&mut self, start: usize, record: &mut Record) {
        record.clear();
        let rest = &self.line[start..];
        // In a list with a line for each tile, a lone `"_"` is the blank.
        let is_blank = || {
            self.brackets.in_list
                && rest
                    .iter()
                    .filter(|&&c| tokens::symbol(c).is_some())
                    .count()
                    == 1
        };
        if prose::is_decoration(rest) && !is_blank() {
            self.tokens.split(&self.line, start, self.brackets);
            return;
        }
        record.kind = Kind::Tiles;
        self.read_tiles(start, record);
        record.heading = self.heading();
    }

    fn read_tiles(&mut self, start: usize, record: &mut Record) {
        self.tokens.split(&self.line, start, self.brackets);
        if self.has_index_before_run() {
            self.tokens.list.remove(0);
            record.labelled = true;
        }
        let list = &self.tokens.list;
        let weakest = self.tokens.weakest_divider();
        let digit_rows = self.has_digit_rows();
        let begins_row = |token: &Token| match token.divider {
            Divider::Row => true,
            Divider::Semicolon if weakest < Some(Divider::Semicolon) => true,
            _ => digit_rows,
        };
        // Several doubled tabs only line columns up.
        let doubled = list
            .iter()
            .skip(1)
            .filter(|token| token.separators > 1)
            .count();
        let has_empty_cells = !self.tokens.tabbed || doubled == 1;

        for (index, token) in list.iter().enumerate() {
            if !record.cells.is_empty() && begins_row(token) {
                record.breaks.push(record.cells.len());
            } else if index > 0 && has_empty_cells {
                let place = self.place(token.span.start - 1);
                record
                    .cells
                    .extend((1..token.separators).map(|_| Cell { tile: 0, place }));
            }
            let is_alone =
                (index == 0 || begins_row(token)) && list.get(index + 1).is_none_or(begins_row);
            if is_alone && self.is_run(token) {
                record.spelling = Spelling::RunTogether;
                for offset in token.span.clone() {
                    self.push(
                        record,
                        offset..offset + 1,
                        tokens::symbol(self.line[offset]),
                    );
                }
            } else {
                self.push(record, token.span.clone(), tokens::tile(self.text(token)));
            }
        }

        let is_one_row = record.breaks.is_empty();
        let opens = self.tokens.brackets.depth > self.brackets.depth;
        record.closed = !opens && (self.tokens.closes == Some(Closing::ListOfLists) || !is_one_row);
        if is_one_row && record.spelling == Spelling::Separated {
            if self.tokens.are_aligned() {
                record.spelling = Spelling::Aligned;
            }
            let in_brackets = self.brackets.depth > 0 || self.tokens.first_bracket.is_some();
            if !in_brackets && weakest != Some(Divider::Space) {
                record.margins = Margins {
                    left: list.first().map_or(0, |token| token.separators),
                    right: self.tokens.trailing,
                };
            }
        }
    }

    fn push(&self, record: &mut Record, span: Range<usize>, tile: Option<usize>) {
        let place = self.place(span.start);
        if tile.is_none() && record.fault.is_none() {
            let text: String = self.line[span].iter().collect();
            record.fault = Some(place.error(Problem::NoTile(quote(&text))));
        }
        record.cells.push(Cell {
            tile: tile.unwrap_or(0),
            place,
        });
    }

    /// Whether a token that has a row to itself is one tile a character.
    fn is_run(&self, token: &Token) -> bool {
        let text = self.text(token);
        let is_list_item = self.tokens.list.len() == 1
            && (self.unfinished || self.tokens.brackets.in_list)
            && tokens::tile(text).is_some_and(|tile| tile < Size::MAX_CELLS);
        // `10,` is a tile and an empty cell.
        let is_cell = self.tokens.list.len() == 1
            && token.separators + self.tokens.trailing > 0
            && (text.len() == 2 || text.ends_with(&['.', '0']))
            && tokens::tile(text).is_some();
        text.len() > 1 && !is_list_item && !is_cell
    }

    /// Like `283 104 765`. A grid with tiles of three digits has longer rows than these.
    fn has_digit_rows(&self) -> bool {
        let list = &self.tokens.list;
        (2..=5).contains(&list.len())
            && list.iter().all(|token| {
                let text = self.text(token);
                let is_decimal = tokens::integer(text).is_none() && tokens::tile(text).is_some();
                text.len() >= 3 && text.len() == list[0].span.len() && !is_decimal
            })
            && list
                .iter()
                .filter(|token| self.text(token).contains(&'.'))
                .count()
                <= 1
    }

    /// Like `7 283104765`.
    fn has_index_before_run(&self) -> bool {
        matches!(&self.tokens.list[..], [index, run] if !self.tiles_only
            && run.divider != Divider::Row
            && index.span.len() <= NUMBER_DIGITS
            && run.span.len() > NUMBER_DIGITS
            && tokens::integer(self.text(index)).is_some()
            && self.text(run).iter().all(|&c| tokens::symbol(c).is_some()))
    }

    fn heading(&self) -> Option<Heading> {
        let number = |text: &[char]| match text {
            ['0', _, ..] => None,
            [digits @ .., '.', '0'] | digits => tokens::integer(digits),
        };
        let size = |width, height| Size::new(number(width)?, number(height)?).ok();
        let is_times = |character: &char| matches!(character, 'x' | 'X' | '*');
        if self.tokens.first_bracket.is_some() || self.brackets.depth > 0 {
            return None;
        }
        match &self.tokens.list[..] {
            [only] => match self.text(only) {
                text @ [_, _, _, _, '0', '0', '0'] => number(text).map(Heading::Number),
                text if text.len() > NUMBER_DIGITS => None,
                [digits @ .., '.'] => number(digits).map(|_| Heading::Index),
                text => match text.iter().position(is_times) {
                    Some(at) => size(&text[..at], &text[at + 1..]).map(Heading::Size),
                    None => number(text).map(Heading::Number),
                },
            },
            [first, second] if second.separators < 2 && second.divider != Divider::Row => {
                size(self.text(first), self.text(second)).map(Heading::Sides)
            }
            [width, times, height] if matches!(self.text(times), [sign] if is_times(sign)) => {
                size(self.text(width), self.text(height)).map(Heading::Size)
            }
            _ => None,
        }
    }

    fn text(&self, token: &Token) -> &[char] {
        &self.line[token.span.clone()]
    }

    fn place(&self, offset: usize) -> Place {
        Place {
            line: self.number,
            column: offset + 1,
        }
    }
}
