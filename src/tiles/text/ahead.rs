//! The input as a queue of records, for the lines that only later lines explain.

use std::{collections::VecDeque, io::BufRead, mem};

use super::ReadError;
use super::decode::{Characters, is_line_end};
use super::scanner::{Kind, Record, Scanner};

/// The most bytes in a line, as UTF-8. The largest board in the longest spelling has about 7,000.
const LINE_LIMIT: usize = 65_536;

/// Reads a line only when it is asked for, so what has been buffered never affects a result.
pub(super) struct Ahead<R> {
    characters: Characters<R>,
    after_cr: bool,
    scanner: Scanner,
    pub records: VecDeque<Record>,
}

impl<R: BufRead> Ahead<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            characters: Characters::new(input),
            after_cr: false,
            scanner: Scanner::default(),
            records: VecDeque::new(),
        }
    }

    /// The record `index` places ahead, if the input has so many. A run of gaps counts as one.
    pub(super) fn peek(&mut self, index: usize) -> Result<Option<&Record>, ReadError> {
        while self.records.len() <= index {
            let line = self.scanner.line.saturating_add(1);
            let Some(text) = self.read_line(line)? else {
                self.scanner.finish()?;
                break;
            };
            let Some(mut record) = self.scanner.scan(&text, true) else {
                continue;
            };
            if record.kind == Kind::Tiles && record.grid.fault.is_some() {
                if let Some((_, column)) = text.chars().zip(1..).find(|&(c, _)| c == '\u{fffd}') {
                    return Err(ReadError::Encoding { line, column });
                }
            } else if [Some(&record), self.records.back()].map(is_gap) == [true; 2] {
                let above = self.records.pop_back().and_then(|gap| gap.label);
                record.label = record.label.or(above);
            }
            self.records.push_back(record);
        }
        Ok(self.records.get(index))
    }

    /// The record at `index`, or the one after it if that is a gap, with its index.
    pub(super) fn past_gap(&mut self, index: usize) -> Result<Option<(&Record, usize)>, ReadError> {
        let index = index + usize::from(is_gap(self.peek(index)?));
        Ok(self.peek(index)?.zip(Some(index)))
    }

    fn read_line(&mut self, line: usize) -> Result<Option<String>, ReadError> {
        let (mut text, limit) = (String::new(), LINE_LIMIT);
        let failed = |error| ReadError::Io { line, error };
        while let Some(character) = self.characters.next().map_err(failed)? {
            let after_cr = mem::replace(&mut self.after_cr, character == '\r');
            match character {
                '\n' if after_cr => {}
                '\u{feff}' if text.is_empty() => {}
                _ if is_line_end(character) => return Ok(Some(text)),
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
        Ok((!text.is_empty()).then_some(text))
    }
}

fn is_gap(record: Option<&Record>) -> bool {
    record.is_some_and(|record| record.kind == Kind::Gap)
}
