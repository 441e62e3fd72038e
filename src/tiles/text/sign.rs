//! What cells hold, and which of them is the blank.

use crate::tiles::board::is_permutation;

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
