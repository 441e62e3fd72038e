//! Bytes to lines: encodings, line ends and limits.

use std::io::{self, BufRead};

use super::ReadError;

/// The most bytes in a line, as UTF-8. The largest board in the longest spelling has about 7,000.
const LINE_LIMIT: usize = 65_536;

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Utf8,
    Utf16 { unit: fn([u8; 2]) -> u16 },
}

/// Splits input at LF, CRLF or CR. It never asks for a byte beyond the line that it returns.
#[derive(Debug)]
pub(super) struct Lines<R> {
    input: R,
    encoding: Option<Encoding>,
    /// Bytes taken to tell the encoding and not yet decoded, the next one last.
    sniffed: Vec<u8>,
    /// The current line as UTF-8.
    bytes: Vec<u8>,
    number: usize,
    after_cr: bool,
    /// A terminal reports the end of input once, and would block if it were asked again.
    ended: bool,
}

impl<R: BufRead> Lines<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            input,
            encoding: None,
            sniffed: Vec::new(),
            bytes: Vec::new(),
            number: 0,
            after_cr: false,
            ended: false,
        }
    }

    /// The next line and its number.
    pub(super) fn next(&mut self) -> Result<Option<(&str, usize)>, ReadError> {
        self.number = self.number.saturating_add(1);
        self.bytes.clear();
        let encoding = match self.encoding {
            Some(encoding) => encoding,
            None => self.sniff()?,
        };
        self.encoding = Some(encoding);
        let end = loop {
            let end = match encoding {
                Encoding::Utf8 => self.read_utf8()?,
                Encoding::Utf16 { unit } => self.read_utf16(unit)?,
            };
            let ends_crlf = self.after_cr && end == Some(b'\n') && self.bytes.is_empty();
            self.after_cr = end == Some(b'\r');
            if !ends_crlf {
                break end;
            }
        };
        let line = self.number;
        match end {
            _ if self.bytes.len() > LINE_LIMIT => Err(ReadError::LineTooLong {
                line,
                limit: LINE_LIMIT,
            }),
            None if self.bytes.is_empty() => Ok(None),
            None | Some(b'\n' | b'\r') => match str::from_utf8(&self.bytes) {
                Ok(text) => Ok(Some((text.strip_prefix('\u{feff}').unwrap_or(text), line))),
                Err(error) => Err(self.bad_encoding(error.valid_up_to())),
            },
            Some(_) => Err(ReadError::Binary {
                line,
                column: self.column(self.bytes.len()),
            }),
        }
    }

    /// UTF-16 shows in the first two bytes: a byte-order mark, or the zero half of a character.
    fn sniff(&mut self) -> Result<Encoding, ReadError> {
        let first = self.byte()?;
        let second = match first {
            Some(b'\n' | b'\r') => None,
            _ => self.byte()?,
        };
        self.sniffed.extend(second.into_iter().chain(first));
        Ok(match first.zip(second) {
            Some((0xff, 0xfe) | (_, 0)) => Encoding::Utf16 {
                unit: u16::from_le_bytes,
            },
            Some((0xfe, 0xff) | (0, _)) => Encoding::Utf16 {
                unit: u16::from_be_bytes,
            },
            _ => Encoding::Utf8,
        })
    }

    /// Reads up to a byte that [`stops`] a line, which it returns, or until the line is too long.
    fn read_utf8(&mut self) -> Result<Option<u8>, ReadError> {
        while let Some(byte) = self.sniffed.pop() {
            if stops(byte) {
                return Ok(Some(byte));
            }
            self.bytes.push(byte);
        }
        while !self.ended && self.bytes.len() <= LINE_LIMIT {
            let chunk = match self.input.fill_buf() {
                Ok(chunk) => chunk,
                Err(error) => {
                    self.retry(error)?;
                    continue;
                }
            };
            self.ended = chunk.is_empty();
            let chunk = &chunk[..chunk.len().min(LINE_LIMIT + 1 - self.bytes.len())];
            let length = chunk.iter().take_while(|&&byte| !stops(byte)).count();
            let end = chunk.get(length).copied();
            self.bytes.extend_from_slice(&chunk[..length]);
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(end);
            }
        }
        Ok(None)
    }

    /// Like [`read_utf8`](Self::read_utf8).
    fn read_utf16(&mut self, unit: fn([u8; 2]) -> u16) -> Result<Option<u8>, ReadError> {
        while self.bytes.len() <= LINE_LIMIT {
            let Some(first) = self.pair()?.map(unit) else {
                break;
            };
            if let Some(end) = u8::try_from(first).ok().filter(|&byte| stops(byte)) {
                return Ok(Some(end));
            }
            let is_half = (0xd800..0xdc00).contains(&first);
            let second = if is_half {
                self.pair()?.map(unit)
            } else {
                None
            };
            let Some(Ok(character)) = char::decode_utf16([first].into_iter().chain(second)).next()
            else {
                return Err(self.bad_encoding(self.bytes.len()));
            };
            self.bytes
                .extend(character.encode_utf8(&mut [0; 4]).bytes());
        }
        Ok(None)
    }

    fn pair(&mut self) -> Result<Option<[u8; 2]>, ReadError> {
        match (self.byte()?, self.byte()?) {
            (Some(first), Some(second)) => Ok(Some([first, second])),
            (Some(_), None) => Err(self.bad_encoding(self.bytes.len())),
            (None, _) => Ok(None),
        }
    }

    fn byte(&mut self) -> Result<Option<u8>, ReadError> {
        let mut byte = self.sniffed.pop();
        while byte.is_none() && !self.ended {
            match self.input.fill_buf() {
                Ok([]) => self.ended = true,
                Ok(&[first, ..]) => {
                    byte = Some(first);
                    self.input.consume(1);
                }
                Err(error) => self.retry(error)?,
            }
        }
        Ok(byte)
    }

    /// Fails unless the read is worth trying again.
    fn retry(&self, error: io::Error) -> Result<(), ReadError> {
        match error.kind() {
            io::ErrorKind::Interrupted => Ok(()),
            _ => Err(ReadError::Io {
                line: self.number,
                error,
            }),
        }
    }

    fn bad_encoding(&self, offset: usize) -> ReadError {
        ReadError::Encoding {
            line: self.number,
            column: self.column(offset),
        }
    }

    fn column(&self, offset: usize) -> usize {
        let before = String::from_utf8_lossy(&self.bytes[..offset]);
        before.trim_start_matches('\u{feff}').chars().count() + 1
    }
}

/// A line end or a sign of binary data: any control character but tab, vertical tab, form feed
/// and the end-of-file mark of DOS.
#[inline]
fn stops(byte: u8) -> bool {
    byte < b' ' && !matches!(byte, b'\t' | 0x0b | 0x0c | 0x1a)
}
