//! What people write around a position: titles, numbers, lengths and comments.

use super::console::quote;

/// What keyboards and word processors make of an apostrophe.
const PRIMES: [char; 6] = ['’', '‘', '′', 'ʼ', '´', '`'];
/// What follows the number in a length: a metric, by its letter or its name.
const UNITS: [&str; 13] = [
    "", "f", "h", "q", "s", "ftm", "htm", "qtm", "stm", "etm", "move", "moves", "turns",
];
/// What programs write for a lost value. A line that has one is damaged, and no title.
const MISSING: [&str; 6] = ["nan", "na", "none", "null", "inf", "infinity"];

/// Why a scramble's last bracket, which begins with a number, cannot be dropped.
#[derive(Debug, thiserror::Error)]
pub(crate) enum LengthError {
    #[error("{} is a move, and no length; write it without brackets", quote(.0))]
    Move(String),
    #[error("{} may be a length or a repeat; drop it, or write the moves out", quote(.0))]
    Repeat(String),
    #[error(
        "{} is not this scramble's length, which is {length}; drop it, or write the moves out",
        quote(bracket)
    )]
    Other { bracket: String, length: usize },
}

/// Whether a character parts two moves.
pub(crate) fn is_gap(character: char) -> bool {
    character.is_whitespace() || ",;".contains(character)
}

/// The moves of a line such as `1. R U’ // easy`, in their columns and with straight primes. Any
/// length after them is left for [`without_length`].
pub(crate) fn strip(line: &str) -> String {
    let line = line.split("//").next().unwrap_or_default();
    let moves = without_number(line);
    let indent = line.chars().count() - moves.chars().count();
    " ".repeat(indent) + &moves.replace(PRIMES, "'")
}

/// The line without a number before its moves, as in `1. R U`, `2) R U` or `3,R U`.
fn without_number(line: &str) -> &str {
    let text = line.trim_start_matches(is_gap);
    // A spreadsheet may quote the number, and write it as `1.0` or `1E+00`.
    let cell = text.split_once(is_gap).filter(|(cell, _)| {
        let number = cell.trim_matches('"');
        number.starts_with(|c: char| c.is_ascii_digit()) && number.parse::<f64>().is_ok()
    });
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let marked = rest
        .strip_prefix(['.', ')', ':'])
        .filter(|_| rest.len() < text.len());
    let scramble = cell.map(|(_, rest)| rest).or(marked);
    scramble
        .filter(|rest| rest.contains(char::is_alphabetic))
        .unwrap_or(line)
}

/// The scramble without a last bracket that can only be its length: `(4)`, `(20f*)` or `(18f, 24q)`.
/// Any other last bracket that begins with a number is an error.
///
/// `lengths` counts a text of moves in each usual metric, the plainest first. It gives `None` for a
/// text that is not moves.
pub(crate) fn without_length(
    scramble: &str,
    lengths: impl Fn(&str) -> Option<Vec<usize>>,
) -> Result<String, LengthError> {
    let text = scramble.trim_end_matches(|c| is_gap(c) || c == '"');
    let last = text.strip_suffix(')').and_then(|it| it.rsplit_once('('));
    let is_numbered = |inside: &str| inside.trim_start().starts_with(char::is_numeric);
    let Some((before, inside)) = last.filter(|(_, inside)| is_numbered(inside)) else {
        return Ok(scramble.to_owned());
    };
    if lengths(inside).is_some() {
        return Err(LengthError::Move(inside.to_owned()));
    }
    // A spreadsheet's closing quote stays.
    let moves = [before, &scramble[text.len()..]].concat();
    let Some(lengths) = lengths(&moves) else {
        // Reading them will name the fault.
        return Ok(moves);
    };
    let is_length = |part: &str| {
        let part = part.trim().trim_end_matches('*');
        let unit = part.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = part[..part.len() - unit.len()].parse();
        // `2F` and `2S` turn a layer of a larger cube.
        let is_layer = unit.len() == 1 && unit.contains(char::is_uppercase);
        let is_unit = !is_layer && UNITS.contains(&&*unit.trim().to_lowercase());
        is_unit && number.is_ok_and(|number| lengths.contains(&number))
    };
    let bracket = text[before.len()..].to_owned();
    if !inside.split(',').all(is_length) {
        let length = lengths.first().copied().unwrap_or(0);
        return Err(LengthError::Other { bracket, length });
    }
    // `(R U)(2)` and `R2(2)` read as well as "twice". Once is no repeat.
    let may_repeat = before.trim_end().ends_with([')', ']', '}']) || lengths.first() == Some(&1);
    match inside.trim().parse::<usize>() {
        Ok(times) if may_repeat && times != 1 => Err(LengthError::Repeat(bracket)),
        _ => Ok(moves),
    }
}

/// Whether the line is a title or a header row, such as `Round 2` or `id,scramble`. A title is
/// skipped without a message, so a line that could be a mistyped position is none: it has a word
/// of prose, no move, and numbers only singly and after a word.
pub(crate) fn is_title(line: &str, is_move: impl Fn(&str) -> bool) -> bool {
    let words = line.split(|c| is_gap(c) || "\"()[]{}=|".contains(c));
    // A date or a time stays whole.
    let words = words.flat_map(|word| {
        let has_letters = word.contains(char::is_alphabetic);
        word.split(move |c| has_letters && ":/".contains(c))
    });
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();

    let is_foreign = |c: &char| c.is_alphabetic() && !is_move(&c.to_string());
    let foreign = |word: &str| word.chars().filter(is_foreign).count();
    // Moves have short names in capitals, and one wrong letter is a typing error.
    let is_prose = |word: &&str| {
        let is_short = word.len() < 4 && !word.ends_with(char::is_lowercase);
        foreign(word) >= 2 && !is_short
    };
    let is_suspect = |word: &&str| {
        let capitals = word.chars().filter(|c| c.is_uppercase() && !is_foreign(c));
        let is_mistyped = capitals.count() >= 2 && foreign(word) < 2;
        is_move(word) || is_mistyped || MISSING.contains(&&*word.to_lowercase())
    };
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    let has_list = |pair: &[&str]| is_number(pair[0]) && is_number(pair[1]);
    words.iter().any(is_prose)
        && !words.iter().any(is_suspect)
        && !is_number(words[0])
        && !words.windows(2).any(has_list)
}
