//! Reads a list of sizes. Any number can be a size, so a count, an index or half of a number would
//! pass for one. Text that may hold such a thing is refused.

use crate::common::{console::quote, remarks};
use crate::puzzle::MAX_PANCAKES;

const OPENERS: [char; 3] = ['(', '[', '{'];
const CLOSERS: [char; 3] = [')', ']', '}'];

#[derive(Debug, thiserror::Error)]
pub(crate) enum SizeError {
    #[error("the input has no pancakes")]
    Empty,
    #[error("{0} pancakes are more than the limit of {MAX_PANCAKES}")]
    TooMany(usize),
    #[error("pancake {place} is {}, not a size of 0 or more", quote(text))]
    NoSize { place: usize, text: String },
    #[error("pancake {place} repeats the size {size}")]
    Repeated { place: usize, size: f64 },
    #[error(
        "the cell {} has {mark} inside; write a size as 7.5 or 1200",
        quote(cell)
    )]
    TwoInCell { cell: String, mark: &'static str },
    #[error(
        "{mark} may be part of a number in {}; write 7.5 or 1200, and part all sizes alike",
        quote(text)
    )]
    Split { text: String, mark: &'static str },
    #[error("the first cell in line {0} is empty")]
    EmptyFirstCell(usize),
    #[error("the cell after pancake {0} is empty")]
    EmptyCell(usize),
    #[error("the first line may be a count; put # before it, or all sizes on one line")]
    Count,
    #[error("the first column may number the lines; drop it, or put all sizes on one line")]
    Numbered,
    #[error("{} may be an index and no pancake; drop it, or write it like the other sizes", quote(.0))]
    Index(String),
}

/// A word, and the separators between it and the word before. The first word has none.
struct Word<'a> {
    gap: &'a str,
    text: &'a str,
}

/// Reads distinct sizes from the top down, with blanks, commas or semicolons between.
pub(crate) fn parse(text: &str) -> Result<Vec<f64>, SizeError> {
    let text = &without_titles(text);
    let words = words(text);
    match words.len() {
        0 => return Err(SizeError::Empty),
        1..=MAX_PANCAKES => {}
        count => return Err(SizeError::TooMany(count)),
    }
    let mut sizes = Vec::new();
    for (&Word { text, .. }, place) in words.iter().zip(1..) {
        let size = text.parse().ok();
        let size = size.filter(|size: &f64| size.is_finite() && size.is_sign_positive());
        sizes.push(size.ok_or_else(|| SizeError::NoSize {
            place,
            text: text.to_owned(),
        })?);
    }
    refuse_cells_of_two_numbers(text)?;
    if !are_ranks(&sizes) {
        refuse_split_numbers(&words)?;
    }
    refuse_counts(text, &sizes)?;
    refuse_indices(text, &words)?;
    refuse_empty_first_cells(text)?;
    match (0..sizes.len()).find(|&at| sizes[..at].contains(&sizes[at])) {
        Some(at) => Err(SizeError::Repeated {
            place: at + 1,
            size: sizes[at],
        }),
        None => Ok(sizes),
    }
}

/// The text with empty lines in place of the titles above the sizes.
fn without_titles(text: &str) -> String {
    let is_title = |line: &&str| words(line).is_empty() || remarks::is_title(line, |_| false);
    let lines: Vec<_> = text.lines().collect();
    let (titles, rows) = lines.split_at(lines.iter().copied().take_while(is_title).count());
    // Above a column of sizes, the number in `top 30` may be one of them.
    let is_column = rows.iter().all(|row| words(row).len() <= 1);
    let has_number = |line| words(line).iter().any(|it| it.text.parse::<f64>().is_ok());
    let is_kept = |line| words(line).is_empty() || is_column && has_number(line);
    let titles = titles.iter().map(|&it| if is_kept(it) { it } else { "" });
    let lines: Vec<_> = titles.chain(rows.iter().copied()).collect();
    lines.join("\n")
}

/// Whether the sizes count from 0 or from 1, so that none is half of a number.
fn are_ranks(sizes: &[f64]) -> bool {
    let counts_from = |first: u8| {
        (first..)
            .take(sizes.len())
            .all(|n| sizes.contains(&n.into()))
    };
    counts_from(0) || counts_from(1)
}

fn words(text: &str) -> Vec<Word<'_>> {
    let is_separator = |c: char| c.is_whitespace() || ",;[](){}\"".contains(c);
    let mut rest = text.trim_matches(is_separator);
    let mut words = Vec::new();
    while let Some(start) = rest.find(|c| !is_separator(c)) {
        let (gap, after) = rest.split_at(start);
        let (text, after) = after.split_at(after.find(is_separator).unwrap_or(after.len()));
        words.push(Word { gap, text });
        rest = after;
    }
    words
}

/// Quotes hold the whole list, or one size.
fn refuse_cells_of_two_numbers(text: &str) -> Result<(), SizeError> {
    let all = words(text).len();
    let mut cells = text.split('"').skip(1).step_by(2);
    let Some(cell) = cells.find(|cell| (2..all).contains(&words(cell).len())) else {
        return Ok(());
    };
    let mark = if cell.contains(',') {
        "a comma"
    } else {
        "a gap"
    };
    Err(SizeError::TwoInCell {
        cell: cell.to_owned(),
        mark,
    })
}

/// A comma or a blank may be part of a number, as in `7,5` or `1 200`, if other sizes are parted in
/// another way. An empty cell may have lost its number.
fn refuse_split_numbers(words: &[Word]) -> Result<(), SizeError> {
    let gaps = || words.iter().skip(1).map(|word| word.gap);
    let is_column = 2 * gaps().filter(|gap| gap.contains('\n')).count() >= words.len();
    for (pair, place) in words.windows(2).zip(1..) {
        let Word { gap, text } = pair[1];
        let is_thousands = text.split('.').next().is_some_and(|whole| whole.len() == 3);
        let mark = match gap.parse::<char>() {
            Ok(',') if gaps().any(|gap| gap.contains(|c: char| c.is_whitespace() || c == ';')) => {
                "a comma"
            }
            Ok(blank) if blank.is_whitespace() && !blank.is_control() && is_thousands => {
                let is_other = |c: char| c != blank && c != '\n';
                if !is_column && !gaps().any(|gap| gap.contains(is_other)) {
                    continue;
                }
                "a blank"
            }
            _ if gap.matches([',', ';']).count() > 1 && !gap.contains('\n') => {
                return Err(SizeError::EmptyCell(place));
            }
            _ => continue,
        };
        let text = [pair[0].text, gap, text].concat();
        return Err(SizeError::Split { text, mark });
    }
    Ok(())
}

/// The first line may count the pancakes, or the first column may number them.
fn refuse_counts(text: &str, sizes: &[f64]) -> Result<(), SizeError> {
    let rows = text.lines().map(words).filter(|row| !row.is_empty());
    let rows: Vec<_> = rows.collect();
    let is = |word: &Word, number: usize| word.text.trim_end_matches('.').parse() == Ok(number);
    if let ([first], [_, ..]) = (&rows[0][..], &rows[1..]) {
        let is_column = rows.len() == sizes.len();
        // In the column 3, 1, 2, 4, the 3 is needed.
        let is_needed = are_ranks(sizes) && !are_ranks(&sizes[1..]);
        if !is_column || is(first, sizes.len() - 1) && !is_needed {
            return Err(SizeError::Count);
        }
    }
    let is_numbered = |first| {
        let mut rows = rows.iter().zip(first..);
        rows.all(|(row, number)| matches!(&row[..], [index, _, ..] if is(index, number)))
    };
    if rows.len() > 1 && (is_numbered(0) || is_numbered(1)) {
        return Err(SizeError::Numbered);
    }
    Ok(())
}

/// A number that is set off from the rest, as in `1) 30 10`, `[1] 30 10` or `1. 30 10`.
fn refuse_indices(text: &str, words: &[Word]) -> Result<(), SizeError> {
    let gaps = || words.iter().skip(1).map(|word| word.gap);
    // Unless each size has its own brackets, as in `[[30], [10]]`.
    let are_apart = gaps().all(|gap| gap.contains(CLOSERS) && gap.contains(OPENERS));
    let closed = gaps().position(|gap| gap.contains(CLOSERS));
    // An array of decimals, `[1. 2.5]`, begins with its bracket.
    let is_dotted = words.len() > 1
        && words[0].text.ends_with('.')
        && text.trim_start().starts_with(words[0].text);
    match closed.filter(|_| !are_apart).or(is_dotted.then_some(0)) {
        Some(at) => Err(SizeError::Index(words[at].text.to_owned())),
        None => Ok(()),
    }
}

/// An empty cell may have lost its number, unless it is part of an empty column beside several rows.
fn refuse_empty_first_cells(text: &str) -> Result<(), SizeError> {
    let mut margins = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        if line.trim() == "\"\"" {
            return Err(SizeError::EmptyFirstCell(number));
        } else if let Some(start) = line.find(|c: char| c.is_ascii_digit()) {
            let (before, sizes) = line.split_at(start);
            let has_tabs = sizes.trim_end().contains('\t');
            let borders = before.matches(|c| c == ',' || c == ';' || c == '\t' && has_tabs);
            margins.push((borders.count(), number));
        }
    }
    let empty_columns = match margins[..] {
        [_] => 0,
        _ => margins.iter().map(|margin| margin.0).min().unwrap_or(0),
    };
    match margins.iter().find(|margin| margin.0 > empty_columns) {
        Some(&(_, line)) => Err(SizeError::EmptyFirstCell(line)),
        None => Ok(()),
    }
}
