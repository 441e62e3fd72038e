//! Reads a list of sizes. Any number can be a size, so a count, an index or half of a number would
//! pass for one. Text that may hold such a thing is refused.

use crate::common::quote;
use crate::puzzle::MAX_PANCAKES;

/// A word, and the separators between it and the word before. The first word has none.
struct Word<'a> {
    gap: &'a str,
    text: &'a str,
}

/// Reads distinct sizes from the top down, with blanks, commas or semicolons between.
pub(crate) fn parse(text: &str) -> Result<Vec<f64>, String> {
    let words = words(text);
    match words.len() {
        0 => return Err("the input has no pancakes".to_owned()),
        1..=MAX_PANCAKES => {}
        count => {
            return Err(format!(
                "{count} pancakes are more than the limit of {MAX_PANCAKES}"
            ));
        }
    }
    let mut sizes = Vec::new();
    for (Word { text, .. }, place) in words.iter().zip(1..) {
        let size = text.parse().ok();
        let size = size.filter(|size: &f64| size.is_finite() && size.is_sign_positive());
        let not_a_size = || {
            format!(
                "pancake {place} is {}, not a size of 0 or more",
                quote(text)
            )
        };
        sizes.push(size.ok_or_else(not_a_size)?);
    }
    refuse_cells_of_two_numbers(text)?;
    // Sizes that count from 0 or from 1 have nothing missing and nothing added.
    let counts_from = |first: u8| {
        (first..)
            .take(sizes.len())
            .all(|n| sizes.contains(&n.into()))
    };
    if !counts_from(0) && !counts_from(1) {
        refuse_split_numbers(&words)?;
        refuse_counts(text, words.len())?;
        if let Some(at) = text.lines().position(|line| line.trim() == "\"\"") {
            return Err(format!("the cell in line {} is empty", at + 1));
        }
    }
    match (0..sizes.len()).find(|&at| sizes[..at].contains(&sizes[at])) {
        Some(at) => Err(format!(
            "pancake {} repeats the size {}",
            at + 1,
            words[at].text
        )),
        None => Ok(sizes),
    }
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
fn refuse_cells_of_two_numbers(text: &str) -> Result<(), String> {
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
    Err(format!(
        "the cell {} has {mark} inside; write a size as 7.5 or 1200",
        quote(cell)
    ))
}

/// A comma or a blank may be part of a number, as in `7,5` or `1 200`, if other sizes are parted in
/// another way. An empty cell may have lost its number.
fn refuse_split_numbers(words: &[Word]) -> Result<(), String> {
    let gaps = || words.iter().skip(1).map(|word| word.gap);
    let is_column = 2 * gaps().filter(|gap| gap.contains('\n')).count() >= words.len();
    for (pair, place) in words.windows(2).zip(1..) {
        let Word { gap, text } = pair[1];
        let is_thousands = text.split('.').next().is_some_and(|whole| whole.len() == 3);
        let mark = match gap.parse::<char>() {
            Ok(',') if gaps().any(|gap| gap.contains(|c: char| c.is_whitespace() || c == ';')) => {
                "comma"
            }
            Ok(blank) if blank.is_whitespace() && !blank.is_control() && is_thousands => {
                let is_other = |c: char| c != blank && c != '\n';
                if !is_column && !gaps().any(|gap| gap.contains(is_other)) {
                    continue;
                }
                "blank"
            }
            _ if gap.matches([',', ';']).count() > 1 && !gap.contains('\n') => {
                return Err(format!("the cell after pancake {place} is empty"));
            }
            _ => continue,
        };
        let both = quote(&[pair[0].text, gap, text].concat());
        return Err(format!(
            "a {mark} may be part of a number in {both}; write 7.5 or 1200, and part all sizes alike"
        ));
    }
    Ok(())
}

/// The first line may count the pancakes, or the first column may number them.
fn refuse_counts(text: &str, all: usize) -> Result<(), &'static str> {
    let rows: Vec<_> = text
        .lines()
        .map(words)
        .filter(|row| !row.is_empty())
        .collect();
    let is = |word: &Word, number: usize| word.text.trim_end_matches('.').parse() == Ok(number);
    if all > 1 && matches!(&rows[0][..], [count] if is(count, all - 1)) {
        return Err("the first line may be a count; put # before it, or all sizes on one line");
    }
    let is_numbered = |first| {
        let mut rows = rows.iter().zip(first..);
        rows.all(|(row, number)| matches!(&row[..], [index, _] if is(index, number)))
    };
    if rows.len() > 1 && (is_numbered(0) || is_numbered(1)) {
        return Err("the first column may number the lines; drop it, or put all sizes on one line");
    }
    Ok(())
}
