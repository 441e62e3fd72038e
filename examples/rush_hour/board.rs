//! Reads a board, and finds its red car.

use crate::common::console::quote;
use crate::puzzle::{CELLS, SIDE};

const WIDTH: usize = SIDE as usize;
/// The third from the top.
const EXIT_ROW: usize = 2;
/// What marks an empty cell, beside `o`.
const EMPTY: [char; 3] = ['.', '-', '_'];

#[derive(Debug, thiserror::Error)]
pub(crate) enum BoardError {
    #[error("{found:?} in row {row}, column {column} is not a letter, '.' or '-'")]
    Stray {
        found: char,
        row: usize,
        column: usize,
    },
    #[error(
        "the board has {count} cells instead of {CELLS}; line {line}, {}, is not made of rows of {SIDE}",
        quote(text)
    )]
    Ragged {
        count: usize,
        line: usize,
        text: String,
    },
    #[error("the board has {0} cells instead of {CELLS}")]
    TooFew(usize),
    #[error("the board has {0} cells instead of {CELLS}; put # before any title")]
    TooMany(usize),
    #[error("the red car may be {0} or {1}; call it X, and the other neither A nor R")]
    TwoRedCars(char, char),
    #[error("xx may be walls or the red car; write the vehicles in capitals")]
    WallsOrCar,
}

pub(crate) struct Board {
    /// As `RushHour::new` takes them.
    pub cells: String,
    pub red: char,
    /// Why the red car may be another.
    pub doubt: Option<&'static str>,
}

pub(crate) fn parse(text: &str) -> Result<Board, BoardError> {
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
    let may_be_car_x =
        exit_row.contains("xx") && cells.matches('x').count() == 2 && !cells.contains('X');
    let has_capitals = marks.contains(char::is_uppercase);
    let mut doubt = None;
    if may_be_car_x && cars_along(exit_row).is_empty() {
        cells = cells.replace('x', "X");
        doubt = has_capitals.then_some("xx may be walls");
    } else if may_be_car_x && !has_capitals {
        return Err(BoardError::WallsOrCar);
    }
    let (red, other_doubt) = red_car(&cells)?;
    let doubt = doubt.or(other_doubt);
    Ok(Board { cells, red, doubt })
}

/// The red car is the one along the exit row. Where that leaves none or several, only its name can
/// tell: sources call it `A`, `X` or `R`.
fn red_car(cells: &str) -> Result<(char, Option<&'static str>), BoardError> {
    let along = |row: usize| cars_along(&cells[row * WIDTH..][..WIDTH]);
    let at_exit = along(EXIT_ROW);
    let doubt = at_exit.is_empty().then_some("no car lies in the third row");
    let cars = match doubt {
        None => at_exit,
        Some(_) => (0..WIDTH).flat_map(along).collect(),
    };
    // In the game itself, `R` is a truck.
    let is_named =
        |&car: &char| "AX".contains(car) || car == 'R' && cells.matches(car).count() == 2;
    let named: Vec<_> = cars.iter().copied().filter(is_named).collect();
    match (&named[..], &cars[..], doubt) {
        (&[car], ..) | (_, &[car], None) => Ok((car, doubt)),
        (&[a, b, ..], ..) | (_, &[a, b, ..], None) => Err(BoardError::TwoRedCars(a, b)),
        _ => Ok(('A', doubt)),
    }
}

/// The vehicles that lie along a row, from the left.
fn cars_along(row: &str) -> Vec<char> {
    let runs = row.as_bytes().chunk_by(u8::eq).filter(|run| run.len() > 1);
    let cars = runs.map(|run| char::from(run[0]));
    cars.filter(|car| !"ox".contains(*car)).collect()
}

/// The 36 cells, without the counts of moves and states around a line of a database.
fn marks(text: &str) -> Result<String, BoardError> {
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
        return Err(BoardError::Stray { found, row, column });
    }
    if count == CELLS {
        return Ok(marks);
    }
    let is_ragged = |line: &str| line.matches(|c| !is_separator(c)).count() % WIDTH != 0;
    let ragged = text.lines().zip(1..).find(|(line, _)| is_ragged(line));
    Err(match ragged {
        Some((text, line)) => BoardError::Ragged {
            count,
            line,
            text: text.to_owned(),
        },
        None if count < CELLS => BoardError::TooFew(count),
        None => BoardError::TooMany(count),
    })
}
