//! One line as runs of characters with what stands between them, and the cells that these make. Some
//! text is not tiles: comments, ruled lines, labels and titles.
//!
//! A title is skipped without a message. So a doubtful line counts as a mistyped board, which is an
//! error, and not as a title.

use std::mem;

use super::error::{Place, Problem, quote};
use super::grid::{Grid, Sign, WrittenCell, integer};
use crate::tiles::size::Size;

/// The ASCII character that `character` stands for, if it is a typographic or full-width form.
pub(super) fn plain(character: char) -> char {
    match character {
        '\t' | ' '..='~' => character,
        '！'..='～' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or(character),
        '、' => ',',
        '×' => 'x',
        '–' | '—' | '−' => '-',
        '‘' | '’' | '“' | '”' => '"',
        '│' | '┃' | '║' => '|',
        '\u{2500}'..='\u{257f}' => '+',
        '\u{1a}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => ' ',
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
}

/// Whether `character` ends a token.
pub(super) fn is_punctuation(character: char) -> bool {
    matches!(
        character,
        ' ' | '\t' | ',' | ';' | '|' | '/' | '"' | '\'' | '`' | '(' | ')' | '[' | ']' | '{' | '}'
    )
}

/// What separates a token from the one before, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Divider {
    Space,
    /// A comma, a tab or a hyphen.
    Comma,
    /// A semicolon or a bar, which ends a row if something weaker separates the tiles.
    Semicolon,
    /// A slash or a closing bracket.
    Row,
}

pub(super) struct Token<'a> {
    pub text: &'a str,
    pub place: Place,
    pub divider: Divider,
    /// The number of cell separators before it. Two in a row enclose an empty cell.
    pub separators: usize,
}

/// The brackets that are open, which may have been opened on earlier lines.
#[derive(Clone, Copy, Default)]
pub(super) struct Brackets {
    pub depth: usize,
    pub outermost: Place,
    /// The last bracket was an opening one.
    pub in_list: bool,
}

#[derive(Default)]
pub(super) struct Tokens<'a> {
    pub list: Vec<Token<'a>>,
    /// The brackets at the end of the line.
    pub brackets: Brackets,
    /// There are brackets in the line or around it.
    pub is_bracketed: bool,
    /// Whether the last closing bracket, if there is one, closes a list of lists.
    pub closes_lists: Option<bool>,
    /// Whether hyphens separate the cells. A single one is the blank, so it takes two.
    pub is_hyphenated: bool,
    /// Whether tabs are the only separators in the line. If not, they count as spaces.
    is_tabbed: bool,
    /// The number of cell separators after the last token.
    trailing: usize,
    /// The column after the last character.
    end: usize,
}

impl<'a> Tokens<'a> {
    /// Splits `rest`, which begins at `place`. A bracket that closes nothing is a token.
    pub(super) fn split(mut rest: &'a str, mut place: Place, brackets: Brackets) -> Self {
        let mut tokens = Self::default();
        (tokens.brackets, tokens.is_bracketed) = (brackets, brackets.depth > 0);
        tokens.is_hyphenated = rest.matches('-').nth(1).is_some();
        tokens.is_tabbed = !rest.contains([',', ';', '|']) && !tokens.is_hyphenated;
        let ends_token = |c| is_punctuation(c) || c == '-' && tokens.is_hyphenated;
        let (open, mut divider) = (&mut tokens.brackets, Divider::Space);
        while let Some(character) = rest.chars().next() {
            let mut text = &rest[..character.len_utf8()];
            match character {
                '\t' if !tokens.is_tabbed => {}
                ' ' | '"' | '\'' | '`' => {}
                ',' | '\t' | '-' if ends_token(character) => {
                    (divider, tokens.trailing) = (divider.max(Divider::Comma), tokens.trailing + 1);
                }
                ';' | '|' => {
                    divider = divider.max(Divider::Semicolon);
                    tokens.trailing += 1;
                }
                '/' => divider = Divider::Row,
                '(' | '[' | '{' => {
                    if open.depth == 0 {
                        open.outermost = place;
                    }
                    open.depth = open.depth.saturating_add(1);
                    (open.in_list, tokens.is_bracketed) = (true, true);
                }
                ')' | ']' | '}' if open.depth > 0 => {
                    tokens.closes_lists = Some(!mem::take(&mut open.in_list));
                    (open.depth, divider) = (open.depth - 1, Divider::Row);
                }
                _ => {
                    let after = rest[text.len()..].trim_start_matches(|c| !ends_token(c));
                    text = &rest[..rest.len() - after.len()];
                    tokens.list.push(Token {
                        text,
                        place,
                        divider: mem::replace(&mut divider, Divider::Space),
                        separators: mem::take(&mut tokens.trailing),
                    });
                }
            }
            place.column += text.chars().count();
            rest = &rest[text.len()..];
        }
        tokens.end = place.column;
        tokens
    }

    /// Adds the cells to `grid`, which is empty unless it is a list with a line for each tile.
    pub(super) fn fill(&self, grid: &mut Grid) {
        let (list, in_list) = (&self.list, self.brackets.in_list || grid.height() > 0);
        let weakest = list.iter().skip(1).map(|token| token.divider).min();
        let are_rows = self.are_rows();
        let begins_row = |token: &Token| match token.divider {
            Divider::Semicolon if weakest < Some(Divider::Semicolon) => true,
            divider => are_rows || divider == Divider::Row,
        };
        // One doubled tab is an empty cell. Several are there to line up the columns.
        let doubled = list.iter().skip(1).filter(|token| token.separators > 1);
        let has_empty_cells = !self.is_tabbed || doubled.count() == 1;

        for (index, token) in list.iter().enumerate() {
            let (text, mut place) = (token.text, token.place);
            if begins_row(token) || grid.rows.is_empty() {
                grid.rows.push(Vec::new());
            } else if index > 0 && has_empty_cells {
                let (line, column) = (place.line, place.column - 1);
                (1..token.separators).for_each(|_| self.push(grid, "_", Place { line, column }));
            }
            let ends_row = list.get(index + 1).is_none_or(begins_row);
            if (index == 0 || begins_row(token)) && ends_row && self.is_run(token, in_list) {
                grid.is_run = true;
                for character in text.split_inclusive(|_| true) {
                    self.push(grid, character, place);
                    place.column += 1;
                }
            } else {
                self.push(grid, text, place);
            }
        }

        if let ([row], [first, ..], false) = (&mut grid.rows[..], &list[..], grid.is_run)
            && weakest != Some(Divider::Space)
        {
            let margins = [first.separators, self.trailing];
            let [left, right] = if self.is_bracketed { [0; 2] } else { margins };
            let end = left + row.len() + right;
            for (cell, column) in row.iter_mut().zip(left..) {
                (cell.edges, cell.row_end) = ([column; 3], end);
            }
            grid.margins = [left > 0, right > 0];
        }
    }

    fn push(&self, grid: &mut Grid, text: &str, place: Place) {
        let (sign, last) = (Sign::of(text), grid.height() - 1);
        if sign == Sign::Word && grid.fault.is_none() {
            grid.fault = Some(place.error(Problem::NoTile(quote(text))));
        }
        let (row, first) = (&mut grid.rows[last], place.column);
        row.push(WrittenCell {
            sign,
            place,
            edges: [first, first + text.chars().count() - 1, row.len()],
            row_end: if self.is_bracketed { 0 } else { self.end },
        });
    }

    /// Whether each token is a row, as in `283 104 765`. A board with tiles of three digits has more
    /// than five in a row.
    fn are_rows(&self) -> bool {
        let length = |token: &Token| token.text.chars().count();
        let is_row = |token: &Token| {
            let is_decimal = integer(token.text).is_none() && Sign::of(token.text) != Sign::Word;
            length(token) >= 3 && length(token) == length(&self.list[0]) && !is_decimal
        };
        (2..=5).contains(&self.list.len()) && self.list.iter().all(is_row)
    }

    /// Whether a token that has a row to itself is one tile a character.
    fn is_run(&self, token: &Token, in_list: bool) -> bool {
        let (text, separators) = (token.text, token.separators);
        let is_one_tile = match Sign::of(text) {
            Sign::Word => in_list && text.matches(|c| Sign::of_char(c) == Sign::Word).count() > 1,
            sign if in_list && sign.tile() < Size::MAX_CELLS => true,
            // `10,` is a tile and an empty cell.
            _ => separators + self.trailing > 0 && (text.len() == 2 || text.ends_with(".0")),
        };
        text.chars().count() > 1 && !(self.list.len() == 1 && is_one_tile)
    }
}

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
