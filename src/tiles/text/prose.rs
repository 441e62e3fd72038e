//! Text that is not tiles: comments, rules, labels and titles.
//!
//! Titles are skipped, so the test for them errs towards calling a line a mistyped board.

use super::tokens::{integer, is_punctuation, symbol, tile};
use crate::tiles::Size;

/// The most digits in an index or an ordinary count. Any more are tiles.
pub(super) const NUMBER_DIGITS: usize = 6;

/// The length of `line` without its comment. The `#` of `Case #3: ...` starts none, nor does
/// that of `#N/A`.
pub(super) fn before_comment(line: &[char]) -> usize {
    let is_number_sign = |offset: usize| {
        let (before, after) = (&line[..offset], &line[offset + 1..]);
        after.first().is_some_and(char::is_ascii_digit)
            && !before.iter().any(char::is_ascii_digit)
            && words(before).any(is_word)
    };
    (0..line.len())
        .find(|&offset| {
            line[offset] == '#' && !is_number_sign(offset) && !is_failed_cell(&line[offset..])
        })
        .unwrap_or(line.len())
}

/// Whether `text` begins with what a spreadsheet shows in place of a value.
fn is_failed_cell(text: &[char]) -> bool {
    [
        "#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!",
    ]
    .iter()
    .any(|name| name.chars().eq(text.iter().copied().take(name.len())))
}

/// Whether `word` stands where a program or a spreadsheet had no number to write.
fn is_missing_value(word: &[char]) -> bool {
    let lower_case = || word.iter().map(char::to_ascii_lowercase);
    let names = ["nan", "na", "n/a", "null", "inf", "infinity"];
    is_failed_cell(word) || names.iter().any(|name| name.chars().eq(lower_case()))
}

/// Whether the line is only drawn: a rule, a border, a Markdown fence, brackets or separators.
pub(super) fn is_decoration(line: &[char]) -> bool {
    let is_drawn = |&character: &char| is_punctuation(character) || "-=+*_.:~".contains(character);
    match line {
        ['`', '`', '`', language @ ..] if language.iter().all(char::is_ascii_alphabetic) => true,
        _ => line.iter().all(is_drawn),
    }
}

/// The length of a label like `1.`, `2)`, `3:`, `Board 4:` or `start =` at the start of the line.
pub(super) fn label(line: &[char]) -> Option<usize> {
    let indent = line
        .iter()
        .take_while(|c| matches!(c, ' ' | '\t' | '"'))
        .count();
    let digits = line[indent..]
        .iter()
        .take_while(|c| c.is_ascii_digit())
        .count();
    let is_index = match &line[indent + digits..] {
        _ if !(1..=NUMBER_DIGITS).contains(&digits) => false,
        [')' | ':', ..] => true,
        // In `1. 2. 3.` the points are decimal.
        ['.', ' ' | '\t', rest @ ..] => {
            words(rest).next().is_some()
                && !words(rest).any(|word| word.len() < 5 && matches!(word, [_, .., '.']))
        }
        _ => false,
    };
    if is_index {
        return Some(indent + digits + 1);
    }
    let end = line.iter().position(|c| matches!(c, ':' | '='))?;
    let is_name = |text| {
        let mut words = words(text);
        matches!((words.next(), words.next()), (Some([letter]), None) if letter.is_alphabetic())
    };
    let text = &line[..end];
    (is_title(text) || is_name(text) || words(text).map(is_column_name).eq([true]))
        .then_some(end + 1)
}

/// Whether the line has words, and nothing that could be a board or a row of one.
pub(super) fn is_title(line: &[char]) -> bool {
    let (mut prose, mut tiles, mut in_a_row) = (0, 0, 0);
    for word in words(line) {
        let is_tile = word[0].is_ascii_digit() && tile(word).is_some_and(|n| n < Size::MAX_CELLS);
        in_a_row = if is_tile { in_a_row + 1 } else { 0 };
        if in_a_row > 2 || is_board_like(word) || is_missing_value(word) {
            return false;
        }
        prose += usize::from(is_word(word));
        tiles += usize::from(is_tile);
    }
    let is_header = words(line).count() > 1 && words(line).all(is_column_name);
    is_header || (prose > 0 && prose >= tiles && !has_digit_rows(line))
}

/// The runs between punctuation. A date like `1/2/2024` stays whole, since it is no row of tiles.
fn words(line: &[char]) -> impl Iterator<Item = &[char]> {
    line.split(|&character| character != '/' && is_punctuation(character))
        .filter(|word| !word.is_empty())
}

fn digits(word: &[char]) -> usize {
    word.iter().filter(|c| c.is_ascii_digit()).count()
}

/// Mostly letters, and not only those that name tiles. One ideograph is a word; one letter is not.
fn is_word(word: &[char]) -> bool {
    let letters = || word.iter().filter(|c| c.is_alphabetic());
    let weight: usize = letters()
        .map(|c| if c.len_utf8() > 2 { 2 } else { 1 })
        .sum();
    weight >= 2 && weight > digits(word) && letters().any(|&c| symbol(c).is_none())
}

/// Like `c1` or `V12`.
fn is_column_name(word: &[char]) -> bool {
    matches!(word, [letter, number @ ..] if letter.is_alphabetic() && integer(number).is_some())
}

/// Has more digits close together than a year, a date or a time has.
fn is_board_like(word: &[char]) -> bool {
    let is_date = word
        .iter()
        .filter(|c| matches!(c, '-' | '/' | '.' | ':'))
        .count()
        >= 2;
    let most = if is_date { 4 } else { 5 };
    let too_many = |part: &[char]| digits(part) > most;
    if is_date {
        word.split(|c| !c.is_ascii_digit()).any(too_many)
    } else {
        too_many(word)
    }
}

/// Has three runs of three or four digits in a row, like `283/104/765`.
fn has_digit_rows(line: &[char]) -> bool {
    let is_row = |run: &[char]| matches!(run.len(), 3 | 4) && digits(run) + 1 >= run.len();
    let runs: Vec<_> = line
        .split(|&c| is_punctuation(c))
        .filter(|run| !run.is_empty())
        .collect();
    runs.windows(3)
        .any(|three| three.iter().all(|run| is_row(run)))
}
