//! One line as runs of characters and what stands between them.

use std::ops::Range;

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

/// The tile that one character names: a hexadecimal digit, or a sign for the blank.
pub(super) fn symbol(character: char) -> Option<usize> {
    match character {
        'x' | 'X' | '_' | '.' | '*' | '-' => Some(0),
        _ => character.to_digit(16).map(|digit| digit as usize),
    }
}

/// The value of decimal digits and nothing else.
pub(super) fn integer(text: &[char]) -> Option<usize> {
    text.first()?;
    text.iter().try_fold(0_usize, |value, character| {
        value
            .checked_mul(10)?
            .checked_add(character.to_digit(10)? as usize)
    })
}

/// The tile that a whole token names: `7`, `x`, `C`, `12`, `12.0` or `1.20E+01`.
pub(super) fn tile(text: &[char]) -> Option<usize> {
    match text {
        &[character] => symbol(character),
        _ if text.iter().all(|&character| character == '_') => Some(0),
        _ => integer(text).or_else(|| whole_decimal(text)),
    }
}

/// A whole number as spreadsheets and numerical libraries print it.
fn whole_decimal(text: &[char]) -> Option<usize> {
    let (mantissa, exponent) = match text {
        [mantissa @ .., 'e' | 'E', '+', '0', digit] | [mantissa @ .., 'e' | 'E', '+', digit] => {
            (mantissa, digit.to_digit(10)?)
        }
        _ => (text, 0),
    };
    let mut parts = mantissa.splitn(2, |&character| character == '.');
    let mut value = integer(parts.next()?)?;
    let mut fraction = parts.next().unwrap_or_default().iter();
    for _ in 0..exponent {
        let digit = fraction.next().unwrap_or(&'0').to_digit(10)?;
        value = value.checked_mul(10)?.checked_add(digit as usize)?;
    }
    fraction.all(|&digit| digit == '0').then_some(value)
}

/// What parts a token from the one before, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Divider {
    #[default]
    Space,
    /// A comma or a tab.
    Comma,
    /// A semicolon or a bar, which ends a row if something weaker parts the tiles.
    Semicolon,
    /// A slash or a closing bracket.
    Row,
}

#[derive(Debug)]
pub(super) struct Token {
    pub span: Range<usize>,
    pub divider: Divider,
    /// The number of cell separators before it. Two in a row enclose an empty cell.
    pub separators: usize,
}

/// The brackets that are open, which may have been opened on earlier lines.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Brackets {
    pub depth: usize,
    /// The last bracket was an opening one.
    pub in_list: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Closing {
    List,
    ListOfLists,
}

#[derive(Debug, Default)]
pub(super) struct Tokens {
    pub list: Vec<Token>,
    /// The number of cell separators after the last token.
    pub trailing: usize,
    /// Tabs are the only cell separators. Beside any other they are mere space.
    pub tabbed: bool,
    /// The brackets at the end of the line.
    pub brackets: Brackets,
    /// The offset of the first bracket.
    pub first_bracket: Option<usize>,
    /// What the last closing bracket closes.
    pub closes: Option<Closing>,
}

impl Tokens {
    /// Splits `line` from `start` on. A bracket that closes nothing is a token.
    pub(super) fn split(&mut self, line: &[char], start: usize, brackets: Brackets) {
        self.list.clear();
        self.tabbed = !line[start..]
            .iter()
            .any(|character| matches!(character, ',' | ';' | '|'));
        (self.brackets, self.first_bracket, self.closes) = (brackets, None, None);
        let (mut divider, mut separators) = (Divider::Space, 0);
        let mut offset = start;
        while let Some(&character) = line.get(offset) {
            let first = offset;
            offset += 1;
            match character {
                '\t' if !self.tabbed => {}
                ' ' | '"' | '\'' | '`' => {}
                ',' | '\t' => (divider, separators) = (divider.max(Divider::Comma), separators + 1),
                ';' | '|' => {
                    (divider, separators) = (divider.max(Divider::Semicolon), separators + 1);
                }
                '/' => divider = Divider::Row,
                '(' | '[' | '{' => {
                    self.first_bracket.get_or_insert(first);
                    self.brackets.depth = self.brackets.depth.saturating_add(1);
                    self.brackets.in_list = true;
                }
                ')' | ']' | '}' if self.brackets.depth > 0 => {
                    self.first_bracket.get_or_insert(first);
                    self.closes = Some(if self.brackets.in_list {
                        Closing::List
                    } else {
                        Closing::ListOfLists
                    });
                    self.brackets.depth -= 1;
                    self.brackets.in_list = false;
                    divider = Divider::Row;
                }
                _ => {
                    offset += line[offset..]
                        .iter()
                        .take_while(|&&c| !is_punctuation(c))
                        .count();
                    self.list.push(Token {
                        span: first..offset,
                        divider,
                        separators,
                    });
                    (divider, separators) = (Divider::Space, 0);
                }
            }
        }
        self.trailing = separators;
    }

    /// The weakest divider between two tokens.
    pub(super) fn weakest_divider(&self) -> Option<Divider> {
        self.list.iter().skip(1).map(|token| token.divider).min()
    }

    /// Whether spaces right-align the tokens in columns with room for two digits or more.
    pub(super) fn are_aligned(&self) -> bool {
        let pitch = |pair: &[Token]| pair[1].span.end - pair[0].span.end;
        let mut pairs = self.list.windows(2);
        pairs.next().map(pitch).is_some_and(|first| {
            first >= 3 && pairs.all(|pair| pitch(pair) == first && pair[1].separators == 0)
        })
    }
}
