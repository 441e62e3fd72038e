//! Lines of text, in UTF-8 or UTF-16 and with any line ends.

#[path = "../../src/tiles/text/decode.rs"]
mod decode;

use std::io::BufRead;

use decode::{Characters, is_line_end};

use super::{Result, quote};

const MAX_LINE: usize = 4096;

pub(crate) struct Lines<R> {
    characters: Characters<R>,
    previous: Option<char>,
    /// The number of the line that was read last.
    pub number: u64,
}

impl<R: BufRead> Lines<R> {
    pub(crate) fn new(input: R) -> Self {
        Self {
            characters: Characters::new(input),
            previous: None,
            number: 0,
        }
    }

    /// The next line without its `#` comment. A Markdown code fence counts as an empty line.
    pub(crate) fn next(&mut self) -> Result<Option<String>> {
        let Some(line) = self.next_whole()? else {
            return Ok(None);
        };
        let (text, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
        if let Some(cell) = failed_cell(text, comment) {
            let cell = quote(cell);
            let cause =
                "is a cell that a spreadsheet failed to compute; start a comment with \"# \"";
            return Err(format!("line {}: {cell} {cause}", self.number).into());
        }
        let language = text.trim().strip_prefix("```");
        let is_fence = language.is_some_and(|name| name.chars().all(|c| c.is_ascii_lowercase()));
        Ok(Some(if is_fence { "" } else { text }.to_owned()))
    }

    /// The next line with its comment. It never waits for the line after that.
    pub(crate) fn next_whole(&mut self) -> Result<Option<String>> {
        self.number += 1;
        let mut line = Vec::new();
        while let Some(character) = self.characters.next()? {
            match (self.previous.replace(character), character) {
                (Some('\r'), '\n') => {}
                // Files that were joined have a byte-order mark each.
                (_, '\u{FEFF}') if line.len() < MAX_LINE => line.push(' '),
                _ if is_line_end(character) => return Ok(Some(String::from_iter(line))),
                _ if line.len() < MAX_LINE => line.push(character),
                _ => {
                    let number = self.number;
                    return Err(format!("line {number} has over {MAX_LINE} characters").into());
                }
            }
        }
        Ok((!line.is_empty()).then(|| String::from_iter(line)))
    }
}

/// What looks like a `comment` after `text`, if it is a spreadsheet's error. In any language that is
/// `#` and a word in capitals, such as `#DIV/0!`, `#¿NOMBRE?`, `#N/A` or the German `#NV`.
fn failed_cell<'a>(text: &str, comment: &'a str) -> Option<&'a str> {
    const BORDERS: [char; 3] = [',', ';', '"'];
    let mut words = comment.split(|c: char| c.is_whitespace() || BORDERS.contains(&c));
    let cell = words.next()?;
    let rest = &comment[cell.len()..];
    let name = cell.trim_start_matches(['#', '¡', '¿']);
    let is_capitals = name.starts_with(char::is_alphabetic) && !name.contains(char::is_lowercase);
    let is_marked = name.ends_with(['!', '?']) || name.chars().nth(1) == Some('/') || name == "NV";
    let is_prose = rest.starts_with(' ') && rest.contains(char::is_lowercase);
    (is_capitals && !is_prose && (is_marked || text.ends_with(BORDERS))).then_some(cell)
}
