//! Lines of text, in UTF-8 or in UTF-16 with a byte-order mark, and with any line ends.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, UTF_8};

use super::console::quote;

/// The most characters in a line. The longest scrambles in use have a few hundred.
const MAX_LINE: usize = 4096;
/// The most bytes of one position, with its comments.
const MAX_POSITION: u64 = 4096;

#[derive(Debug, thiserror::Error)]
pub(crate) enum LineError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {line} has over {MAX_LINE} characters")]
    LongLine { line: u64 },
    #[error("the input is longer than the limit of {MAX_POSITION} bytes")]
    LongPosition,
    #[error("line {line} is binary data, or UTF-16 without a byte-order mark; save it as UTF-8")]
    Binary { line: u64 },
    #[error(
        "line {line}: {} is a cell that a spreadsheet failed to compute; start a comment with \"# \"",
        quote(cell)
    )]
    FailedCell { line: u64, cell: String },
}

/// The text of the one position on stdin, as [`Lines::next`] gives it, with `\n` after each line.
pub(crate) fn position() -> Result<String, LineError> {
    let mut bytes = Vec::new();
    io::stdin().take(MAX_POSITION + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_POSITION {
        return Err(LineError::LongPosition);
    }
    let mut lines = Lines::new(&bytes[..]);
    let mut text = String::new();
    while let Some(line) = lines.next()? {
        text.extend([&line, "\n"]);
    }
    Ok(text)
}

pub(crate) struct Lines<R> {
    input: R,
    /// It follows a byte-order mark. `encoding_rs_io` would wait for three bytes to look for one,
    /// and so leave a first line like `R` unanswered. `None` after the end of the input.
    decoder: Option<Decoder>,
    decoded: VecDeque<char>,
    previous: Option<char>,
    /// The number of the line that was read last.
    pub number: u64,
}

impl<R: BufRead> Lines<R> {
    pub(crate) fn new(input: R) -> Self {
        Self {
            input,
            decoder: Some(UTF_8.new_decoder()),
            decoded: VecDeque::new(),
            previous: None,
            number: 0,
        }
    }

    /// The next line without its `#` comment. One that [`is_markup`] counts as empty.
    pub(crate) fn next(&mut self) -> Result<Option<String>, LineError> {
        self.next_before(|line| line.find('#'))
    }

    /// [`next`](Self::next), for a format with its own rule for where a `comment` begins.
    pub(crate) fn next_before(
        &mut self,
        comment: fn(&str) -> Option<usize>,
    ) -> Result<Option<String>, LineError> {
        let Some(line) = self.next_whole()? else {
            return Ok(None);
        };
        let (text, comment) = line.split_at(comment(&line).unwrap_or(line.len()));
        if let Some(cell) = failed_cell(text, comment) {
            return Err(LineError::FailedCell {
                line: self.number,
                cell: cell.to_owned(),
            });
        }
        Ok(Some(if is_markup(text) { "" } else { text }.to_owned()))
    }

    /// The next line with its comment, and with full-width characters as their ASCII forms. It never
    /// waits for the line after that.
    pub(crate) fn next_whole(&mut self) -> Result<Option<String>, LineError> {
        self.number += 1;
        let mut line = Vec::new();
        while let Some(character) = self.next_character()? {
            match (self.previous.replace(character), character) {
                (Some('\r'), '\n') => {}
                (_, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}') => {
                    return Ok(Some(String::from_iter(line)));
                }
                (_, '\0') => return Err(LineError::Binary { line: self.number }),
                _ if line.len() < MAX_LINE => line.push(narrow(character)),
                _ => return Err(LineError::LongLine { line: self.number }),
            }
        }
        Ok((!line.is_empty()).then(|| String::from_iter(line)))
    }

    fn next_character(&mut self) -> io::Result<Option<char>> {
        while self.decoded.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let bytes = self.input.fill_buf()?;
            let has_ended = bytes.is_empty();
            let mut text = String::with_capacity(MAX_LINE);
            let (_, read, _) = decoder.decode_to_string(bytes, &mut text, has_ended);
            self.input.consume(read);
            self.decoded.extend(text.chars());
            self.decoder.take_if(|_| has_ended);
        }
        Ok(self.decoded.pop_front())
    }
}

fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or(character),
        '、' => ',',
        // Files that were joined have a byte-order mark each. DOS ends a file with Ctrl-Z.
        '\u{feff}' | '\u{1a}' => ' ',
        _ => character,
    }
}

/// Whether the line is a Markdown code fence, or names a spreadsheet's separator, as `sep=;` does.
pub(crate) fn is_markup(line: &str) -> bool {
    let line = line.trim().trim_matches('"');
    let language = line.strip_prefix("```");
    let separator = line.strip_prefix("sep=");
    language.is_some_and(|name| name.chars().all(|c| c.is_ascii_lowercase()))
        || separator.is_some_and(|rest| !rest.contains(char::is_alphanumeric))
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
