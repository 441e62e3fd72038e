//! Boards from text. `docs/boards.md` states the rules.
//!
//! The [`scanner`] makes a record of each line from its [`tokens`], and [`prose`] tells comments,
//! labels and titles from tiles. A [`grid`] stacks rows into a board, whose [`sign`]s show
//! which cell is the blank.
//!
//! `FromStr` takes all of its text as one board. The [`reader`] has to [`decode`] bytes, and to look
//! [`ahead`] for the [`bounds`] of each board, which it checks against the [`headings`] above it.

mod ahead;
mod bounds;
mod decode;
mod error;
mod grid;
mod headings;
mod prose;
mod reader;
mod scanner;
mod sign;
mod tokens;

use std::str::FromStr;

pub use error::{ParseBoardError, ReadError};
pub use reader::Reader;

use super::Board;
use grid::Grid;
use scanner::{Kind, Scanner};

impl FromStr for Board {
    type Err = ParseBoardError;

    fn from_str(text: &str) -> Result<Self, ParseBoardError> {
        let (mut scanner, mut grid) = (Scanner::default(), Grid::default());
        for line in text.replace("\r\n", "\n").split(decode::is_line_end) {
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
