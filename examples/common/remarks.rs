//! What people write around the moves of a scramble.

/// What keyboards and word processors make of an apostrophe.
const PRIMES: [char; 6] = ['’', '‘', '′', 'ʼ', '´', '`'];

/// Whether a character parts two moves.
pub(crate) fn is_gap(character: char) -> bool {
    character.is_whitespace() || ",;".contains(character)
}

/// The moves of a line such as `1. R U’ (2f) // easy`, in their columns and with straight primes.
pub(crate) fn strip(line: &str) -> String {
    let line = without_length(line.split("//").next().unwrap_or_default());
    let moves = without_number(line);
    let indent = line.chars().count() - moves.chars().count();
    " ".repeat(indent) + &moves.replace(PRIMES, "'")
}

/// The line without a number before its moves, as in `1. R U`, `2) R U` or `3,R U`.
fn without_number(line: &str) -> &str {
    let text = line.trim_start_matches(is_gap);
    let (quotes, text) = text
        .strip_prefix('"')
        .map_or(("", text), |text| ("\"", text));
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let scramble = rest
        .strip_prefix(quotes)
        .filter(|_| rest.len() < text.len());
    let scramble = scramble.and_then(|rest| rest.strip_prefix(|c| is_gap(c) || ".):".contains(c)));
    scramble
        .filter(|rest| rest.contains(char::is_alphabetic))
        .unwrap_or(line)
}

/// The line without a length after its moves, as in `(4)`, `(20f*)` or `(18f, 24q)`.
fn without_length(line: &str) -> &str {
    let last = line.trim_end_matches(is_gap).strip_suffix(')');
    let Some((turns, length)) = last.and_then(|text| text.rsplit_once('(')) else {
        return line;
    };
    // Unlike a length, `2R` is a turn on a larger cube.
    let unit = length.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_turn =
        unit.starts_with(|c| "Furdlb".contains(c)) || unit.contains(|c| "URDLB".contains(c));
    if unit.len() < length.len() && !is_turn {
        turns
    } else {
        line
    }
}
