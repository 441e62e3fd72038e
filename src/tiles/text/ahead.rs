//! The input as a queue of records, since the meaning of a line may depend on the lines after it.

use std::{collections::VecDeque, io::BufRead, mem};

use super::ReadError;
use super::decode::{Characters, is_line_end};
use super::scanner::{Kind, Record, Scanner};
use crate::tiles::{Board, Size};

/// The most bytes in a line, as UTF-8. The largest board in the longest spelling has about 7,000.
const LINE_LIMIT: usize = 65_536;

/// Reads a line only when it is asked for, so results do not depend on how the input is buffered.
pub(super) struct Ahead<R> {
    characters: Characters<R>,
    text: String,
    after_cr: bool,
    scanner: Scanner,
    pub records: VecDeque<Record>,
}

impl<R: BufRead> Ahead<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            characters: Characters::new(input),
            text: String::new(),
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
        let tiles = self.text.bytes().map(|b| b.wrapping_sub(b'0').into());
        match Size::new(3, 3).map(|size| Board::from_numbers(size, tiles)) {
            Ok(Ok(board)) => Ok(Some((board, self.scanner.line))),
            _ => self.scan().map(|()| None),
        }
    }

    fn scan(&mut self) -> Result<(), ReadError> {
        let Some(mut record) = self.scanner.scan(&self.text, true) else {
            return Ok(());
        };
        if record.kind == Kind::Tiles && record.grid.fault.is_some() {
            if let Some(offset) = self.text.chars().position(|c| c == '\u{fffd}') {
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

    /// Reads the next line into `text`, and returns whether there is one.
    fn read_line(&mut self) -> Result<bool, ReadError> {
        self.scanner.line = self.scanner.line.saturating_add(1);
        let (text, line, limit) = (&mut self.text, self.scanner.line, LINE_LIMIT);
        text.clear();
        let failed = |error| ReadError::Io { line, error };
        while let Some(character) = self.characters.next().map_err(failed)? {
            let after_cr = mem::replace(&mut self.after_cr, character == '\r');
            match character {
                '\n' if after_cr => {}
                '\u{feff}' if text.is_empty() => {}
                _ if is_line_end(character) => return Ok(true),
                // Ctrl-Z ends the files of DOS.
                '\t' | '\u{1a}' | ' '.. => text.push(character),
                _ => {
                    let column = text.chars().count() + 1;
                    return Err(ReadError::Binary { line, column });
                }
            }
            if text.len() > limit {
                return Err(ReadError::LineTooLong { line, limit });
            }
        }
        Ok(!text.is_empty())
    }
}

fn is_gap(record: Option<&Record>) -> bool {
    record.is_some_and(|record| record.kind == Kind::Gap)
}
