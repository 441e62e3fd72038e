//! Text that is not tiles: comments, ruled lines, labels and titles.
//!
//! A title is skipped without a message. So a doubtful line counts as a mistyped board, which is an
//! error, and not as a title.

use super::sign::{Sign, integer};
use super::tokens::is_punctuation;
use crate::tiles::Size;

/// The most digits in an index or an ordinary count. Any more are tiles.
pub(super) const NUMBER_DIGITS: usize = 6;

/// What programs write for a missing number. A line that has one is a damaged board, not a title.
const MISSING_VALUES: [&str; 6] = ["nan", "na", "n/a", "null", "inf", "infinity"];

/// Where a comment begins: at the first `#`, except one as in `Case #3` or the quoted cell `"#2"`.
pub(super) fn hash(line: &str) -> Option<usize> {
    let first_digit = line.find(|c: char| c.is_ascii_digit());
    let mut hashes = line.match_indices('#').map(|(offset, _)| offset);
    hashes.find(|&offset| {
        let (before, after) = (&line[..offset], &line[offset + 1..]);
        let is_number = first_digit == Some(offset + 1) && words(before).any(is_word);
        let word = after.split(is_punctuation).next().unwrap_or_default();
        let is_quoted = before.ends_with('"') && after[word.len()..].starts_with('"');
        !(is_number || is_quoted && digits(word) > 0 && word.chars().all(char::is_alphanumeric))
    })
}

/// The spreadsheet error that `text` begins with, if its `#` begins one and not a comment. In any
/// language that is a cell in capitals, like `#SPILL!`, `#¿NOMBRE?` or `#N/D`.
pub(super) fn failed_cell(text: &str) -> Option<&str> {
    let cell = words(text).next()?;
    let (name, rest) = (
        cell.trim_start_matches(['#', '¡', '¿']),
        &text[cell.len()..],
    );
    let is_capitals = name.starts_with(char::is_alphabetic) && !name.contains(char::is_lowercase);
    let is_marked = name.ends_with(['!', '?']) || name.chars().nth(1) == Some('/') || name == "NV";
    let is_prose = rest.starts_with(' ') && words(rest).any(|word| is_word(word) && word != cell);
    let is_row = rest.contains([',', ';', '\t']) && words(rest).all(|word| word == cell);
    (is_capitals && (is_marked && !is_prose || is_row)).then_some(cell)
}

/// Whether the line has no content: a ruled line, a border, a Markdown fence, brackets or separators.
pub(super) fn is_decoration(line: &str) -> bool {
    let is_drawn = |c| is_punctuation(c) || "-=+*_.:~".contains(c);
    let is_language = |name: &str| name.chars().all(|c| c.is_ascii_alphabetic());
    line.chars().all(is_drawn) || line.strip_prefix("```").is_some_and(is_language)
}

/// The length of a label at the start of the line: `1.`, `2)`, `3:`, `Board 4:`, `start =`, or the
/// index in `7 283104765`.
pub(super) fn label(line: &str) -> Option<usize> {
    let text = line.trim_start_matches([' ', '\t', '"', ',', ';', '|']);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    // In `1. 2. 3.` the points are decimal.
    let is_decimal = |word: &str| (2..5).contains(&word.len()) && word.ends_with('.');
    let is_run = |word: &str| word.len() > NUMBER_DIGITS && !word.contains(['/', '+']);
    let ends_index = match rest.as_bytes() {
        [b')' | b':', ..] => true,
        [b'.', b' ' | b'\t', ..] => words(rest).count() > 1 && !words(rest).any(is_decimal),
        _ => rest.starts_with(is_punctuation) && words(rest).map(is_run).eq([true]),
    };
    if ends_index && (1..=NUMBER_DIGITS).contains(&(text.len() - rest.len())) {
        return Some(line.len() - rest.len() + 1);
    }
    let (name, _) = line.split_once([':', '='])?;
    let is_name = |word| is_letter(word) || is_column_name(word);
    (words(name).map(is_name).eq([true]) || is_title(name)).then_some(name.len() + 1)
}

/// A label, title or comment without the marks around it, unless nothing is left.
pub(super) fn name(text: &str) -> Option<String> {
    let name = text.trim_matches(|c: char| !c.is_alphanumeric());
    (!name.is_empty()).then(|| name.to_owned())
}

/// Whether the line has words, and nothing that could be a board or a row of one.
pub(super) fn is_title(line: &str) -> bool {
    let is_tile = |word| matches!(Sign::of(word), Sign::Number(tile) if tile < Size::MAX_CELLS);
    let is_missing = |word: &str| MISSING_VALUES.contains(&&*word.to_lowercase());
    // Like each part of `283/104/765`.
    let is_row = |run: &str| matches!(run.len(), 3 | 4) && digits(run) + 1 >= run.len();
    let runs = line.split(is_punctuation).filter(|run| !run.is_empty());
    if has_three(words(line).map(is_tile)) || words(line).any(|w| is_long(w) || is_missing(w)) {
        return false;
    }
    let prose = words(line).filter(|word| is_word(word)).count();
    let tiles = words(line).filter(|word| is_tile(word)).count();
    let is_header = words(line).count() > 1 && words(line).all(is_column_name);
    is_header || prose >= tiles.max(1) && !has_three(runs.map(is_row))
}

/// Whether three in a row are true.
fn has_three(items: impl Iterator<Item = bool>) -> bool {
    let items: Vec<_> = items.collect();
    items.windows(3).any(|three| three == [true; 3])
}

/// The runs between punctuation. A date like `1/2/2024` stays whole, since it is no row of tiles.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c| c != '/' && is_punctuation(c));
    words.filter(|word| !word.is_empty())
}

fn digits(word: &str) -> usize {
    word.bytes().filter(u8::is_ascii_digit).count()
}

pub(super) fn is_letter(word: &str) -> bool {
    word.parse().is_ok_and(char::is_alphabetic)
}

/// Whether it is mostly letters, and not only `a` to `f` and `x`, which can be tiles. One ideograph
/// is a word; one letter is not.
fn is_word(word: &str) -> bool {
    let letters = || word.chars().filter(|c| c.is_alphabetic());
    let weight = letters().count() + letters().filter(|c| c.len_utf8() > 2).count();
    let others = digits(word) + word.matches('\u{fffd}').count();
    weight > others.max(1) && letters().any(|c| Sign::of_char(c) == Sign::Word)
}

/// Like `c1` or `V12`.
fn is_column_name(word: &str) -> bool {
    let number = word.strip_prefix(char::is_alphabetic);
    number.and_then(integer).is_some()
}

/// Whether it has more digits close together than a year, a date or a time has.
fn is_long(word: &str) -> bool {
    let mut parts = word.split(|c: char| !c.is_ascii_digit());
    match word.matches(['-', '/', '.', ':']).count() {
        0 | 1 => digits(word) > 5,
        _ => parts.any(|part| part.len() > 4),
    }
}
