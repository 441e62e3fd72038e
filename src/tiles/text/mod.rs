//! Boards from text. `docs/boards.md` states the rules.
//!
//! Text passes through these stages, each of which reuses its buffers:
//!
//! 1. [`lines`] decodes bytes into lines and enforces the limits.
//! 2. [`scanner`] makes a [`record`] of each line, from its [`tokens`]. [`prose`] tells titles and
//!    labels from mistyped tiles.
//! 3. [`grid`] stacks records into a board.
//!
//! `FromStr` stacks all of its text. The [`reader`] has to find where each board ends, for which it
//! looks [`ahead`], and it checks boards against the [`headings`] above them.

mod ahead;
mod error;
mod grid;
mod headings;
mod lines;
mod prose;
mod reader;
mod record;
mod scanner;
mod tokens;

use std::str::FromStr;

pub use error::{ParseBoardError, ReadError};
pub use reader::Reader;

use super::Board;
use error::{Place, Problem};
use grid::Grid;
use record::{Kind, Record};
use scanner::Scanner;

impl FromStr for Board {
    type Err = ParseBoardError;

    fn from_str(text: &str) -> Result<Self, ParseBoardError> {
        let mut scanner = Scanner::without_prose();
        let mut record = Record::default();
        let mut grid = Grid::default();
        for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
            if scanner.scan(line, number, &mut record) && record.kind == Kind::Tiles {
                grid.push(&record)?;
            }
        }
        scanner.finish()?;
        if grid.height() == 0 {
            return Err(Place::START.error(Problem::NoBoard));
        }
        grid.board(None)
    }
}
