//! Reads a board, and finds its red car.

use crate::common::quote;
use crate::puzzle::{CELLS, SIDE};

const WIDTH: usize = SIDE as usize;
/// The third from the top.
const EXIT_ROW: usize = 2;
/// What marks an empty cell, beside `o`.
const EMPTY: [char; 3] = ['.', '-', '_'];

pub(crate) struct Board {
    /// As `RushHour::new` takes them.
    pub cells: String,
    pub red: char,
    /// Why the red car may be another.
    pub doubt: Option<&'static str>,
}

pub(crate) fn parse(text: &str) -> Result<Board, String> {
    let marks = marks(text)?;
    // In a board of small letters that has its own mark for an empty cell, `o` is the truck O.
    let has_truck_o = !marks.contains(char::is_uppercase) && marks.contains(EMPTY);
    let cell = |mark: char| match mark {
        _ if EMPTY.contains(&mark) => 'o',
        'x' => mark,
        'o' if !has_truck_o => mark,
        // If a letter stands in both cases, those are two vehicles.
        _ if marks.contains(mark.to_ascii_uppercase()) => mark,
        _ => mark.to_ascii_uppercase(),
    };
    let mut cells: String = marks.chars().map(cell).collect();

    let exit_row = &cells[EXIT_ROW * WIDTH..][..WIDTH];
    let is_car_x = exit_row.contains("xx") && cells.matches('x').count() == 2;
    let doubt = if is_car_x && cars_along(exit_row).is_empty() && !cells.contains('X') {
        cells = cells.replace('x', "X");
        marks
            .contains(char::is_uppercase)
            .then_some("xx may be walls")
    } else {
        None
    };
    let (red, other_doubt) = red_car(&cells);
    let doubt = doubt.or(other_doubt);
    Ok(Board { cells, red, doubt })
}

/// The red car is the one along the exit row. Where that leaves none or several, it is `A` or `X`,
/// as most sources call it, and then the one nearer the exit.
fn red_car(cells: &str) -> (char, Option<&'static str>) {
    let rows = (0..WIDTH).map(|row| cars_along(&cells[row * WIDTH..][..WIDTH]));
    let rows: Vec<_> = rows.collect();
    let is_named = |car: &char| matches!(car, 'A' | 'X');
    let named: Vec<_> = rows[EXIT_ROW].iter().copied().filter(is_named).collect();
    let elsewhere = rows.iter().flatten().copied().filter(is_named).min();
    match (&named[..], &rows[EXIT_ROW][..]) {
        (&[car], _) => (car, None),
        (&[.., car], _) => (car, Some("both A and X lie in the third row")),
        (_, &[car]) => (car, None),
        (_, &[.., car]) if elsewhere.is_none() => (car, Some("several cars lie in the third row")),
        _ => (
            elsewhere.unwrap_or('A'),
            Some("neither A nor X lies in the third row"),
        ),
    }
}

/// The vehicles that lie along a row, from the left.
fn cars_along(row: &str) -> Vec<char> {
    let runs = row.as_bytes().chunk_by(u8::eq).filter(|run| run.len() > 1);
    let cars = runs.map(|run| char::from(run[0]));
    cars.filter(|car| !"ox".contains(*car)).collect()
}

/// The 36 cells, without the counts of moves and states around a line of a database.
fn marks(text: &str) -> Result<String, String> {
    let is_separator = |c: char| c.is_whitespace() || "/,;\"".contains(c);
    let mut words: Vec<_> = text.split(is_separator).collect();
    if words.iter().any(|word| word.len() == CELLS) {
        words.retain(|word| word.parse::<u64>().is_err());
    }
    let marks = words.concat();
    let is_stray = |c: &char| !c.is_ascii_alphabetic() && !EMPTY.contains(c);
    let count = marks.chars().count();
    if let Some((cell, found)) = marks.char_indices().find(|(_, c)| is_stray(c)) {
        let row = cell / WIDTH + 1;
        let column = cell % WIDTH + 1;
        return Err(format!(
            "{found:?} in row {row}, column {column} is not a letter, '.' or '-'"
        ));
    }
    if count == CELLS {
        return Ok(marks);
    }
    let is_ragged = |line: &str| line.matches(|c| !is_separator(c)).count() % WIDTH != 0;
    let ragged = text.lines().zip(1..).find(|(line, _)| is_ragged(line));
    let advice = if count > CELLS {
        "; put # before any title"
    } else {
        ""
    };
    let place = ragged.map_or(advice.to_owned(), |(line, number)| {
        format!(
            "; line {number}, {}, is not made of rows of {SIDE}",
            quote(line)
        )
    });
    Err(format!(
        "the board has {count} cells instead of {CELLS}{place}"
    ))
}
