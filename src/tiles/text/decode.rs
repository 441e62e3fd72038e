//! Bytes to characters. The example programs include this file too, so it stands alone.

use std::io::{self, BufRead, Bytes};

use encoding_rs::{Decoder, UTF_8, UTF_16BE, UTF_16LE};

/// The most bytes that are decoded at once, so that input without line ends takes little memory.
const PIECE: usize = 4096;

/// Whether Unicode ends a line at `character`.
pub(crate) fn is_line_end(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The characters of UTF-8 or UTF-16. Bytes that are neither become U+FFFD.
pub(crate) struct Characters<R> {
    bytes: Bytes<R>,
    decoder: Option<Decoder>,
    piece: Vec<u8>,
    text: String,
    taken: usize,
    /// A terminal reports the end of input once, and would block if it were asked again.
    has_ended: bool,
}

impl<R: BufRead> Characters<R> {
    pub(crate) fn new(input: R) -> Self {
        Self {
            bytes: input.bytes(),
            decoder: None,
            piece: Vec::new(),
            text: String::new(),
            taken: 0,
            has_ended: false,
        }
    }

    pub(crate) fn next(&mut self) -> io::Result<Option<char>> {
        while self.taken == self.text.len() && !self.has_ended {
            self.decode()?;
        }
        let next = self.text[self.taken..].chars().next();
        self.taken += next.map_or(0, char::len_utf8);
        Ok(next)
    }

    /// Decodes up to a byte that may end a line, so as never to wait for the line after it.
    fn decode(&mut self) -> io::Result<()> {
        let piece = &mut self.piece;
        piece.clear();
        while !matches!(piece[..], [.., b'\n' | b'\r' | 0]) && piece.len() < PIECE {
            let Some(byte) = self.bytes.next() else {
                self.has_ended = true;
                break;
            };
            piece.push(byte?);
        }
        // A byte-order mark overrides this. Without one, UTF-16 has a zero in its first character.
        let decoder = self.decoder.get_or_insert_with(|| match piece[..] {
            [_, 0] => UTF_16LE.new_decoder(),
            [0] => UTF_16BE.new_decoder(),
            _ => UTF_8.new_decoder(),
        });
        let room = decoder.max_utf8_buffer_length(piece.len());
        self.text.clear();
        self.text.reserve(room.unwrap_or_default());
        self.taken = 0;
        let _ = decoder.decode_to_string(piece, &mut self.text, self.has_ended);
        Ok(())
    }
}
