//! Boards from text. `docs/boards.md` states the rules.
//!
//! The [`scanner`] makes a record of each line from its [`tokens`], where comments, labels and titles
//! are told from tiles. A [`grid`] stacks rows into a board, and finds its blank.
//!
//! `FromStr` takes all of its text as one board. The [`reader`] has to look ahead for the bounds of
//! each board, which it checks against the [`headings`] above it.

mod error;
mod grid;
mod headings;
mod reader;
mod scanner;
mod tokens;

use std::str::FromStr;

use super::board::Board;
use super::goal::Goal;
use error::{Place, Problem, quote};
use grid::Grid;
use scanner::{Kind, Scanner, is_line_end};

pub use error::{ParseBoardError, ReadError};
pub use reader::Reader;

impl FromStr for Board {
    type Err = ParseBoardError;

    fn from_str(text: &str) -> Result<Self, ParseBoardError> {
        let (mut scanner, mut grid) = (Scanner::default(), Grid::default());
        for line in text.replace("\r\n", "\n").split(is_line_end) {
            scanner.line += 1;
            let record = scanner.scan(line, false).unwrap_or_default();
            if record.kind == Kind::Tiles {
                grid.append(&record.grid);
            }
        }
        scanner.finish()?;
        grid.board(None)
    }
}

impl FromStr for Goal {
    type Err = ParseBoardError;

    fn from_str(text: &str) -> Result<Self, ParseBoardError> {
        let name = text.trim();
        let is_named = |goal: &&Self| goal.to_string().eq_ignore_ascii_case(name);
        match Self::NAMED.iter().find(is_named) {
            Some(goal) => Ok(goal.clone()),
            None if name.contains(char::is_numeric) => text.parse().map(Self::Custom),
            None => Err(Place::START.error(Problem::UnknownGoal(quote(name)))),
        }
    }
}
