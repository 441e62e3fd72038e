//! Rush Hour, by breadth-first search. Reads a 6×6 board row by row, in which `o`, `.` or `-` is
//! empty, `x` is a wall and each other letter is a vehicle. Prints the fewest slides that bring the
//! red car, the one along the third row, to the right edge. Then it draws each slide.
//!
//! ```text
//! $ echo GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo | cargo run -q --release --example rush_hour
//! 51
//! …
//! ```

mod board;
#[path = "../common/mod.rs"]
mod common;
mod puzzle;

use std::{fmt::Write, process::ExitCode};

use fewest::Search;

use common::console::{self, Result, Status};
use puzzle::{Lane, Places, RushHour, SIDE};

/// The board, with the vehicle that `moved` in brackets.
fn draw(puzzle: &RushHour, places: Places, moved: Option<usize>) -> String {
    let mut cells = puzzle
        .walls
        .map(|is_wall| if is_wall { " x " } else { " . " }.to_owned());
    for (index, vehicle) in puzzle.vehicles.iter().enumerate() {
        let (open, close) = if moved == Some(index) {
            ('[', ']')
        } else {
            (' ', ' ')
        };
        for cell in vehicle.cells(places[index]) {
            cells[cell] = format!("{open}{}{close}", vehicle.name);
        }
    }
    let rows = cells.chunks(SIDE.into());
    rows.map(|row| row.concat().trim_end().to_owned() + "\n")
        .collect()
}

fn main() -> ExitCode {
    console::exit(run())
}

fn run() -> Result<Status> {
    let board = board::parse(&common::lines::position()?)?;
    let (puzzle, start) = RushHour::new(&board.cells, board.red)?;
    if let Some(doubt) = board.doubt {
        console::complain(format_args!(
            "{doubt}; taking {} for the red car",
            board.red
        ));
    }
    let solution = Search::new(&puzzle).bfs(&start)?;

    let mut text = format!("{}\n\n{}", solution.cost(), draw(&puzzle, start, None));
    let states: Vec<_> = solution.states(&puzzle, &start).collect();
    for ((slide, pair), number) in solution.moves().iter().zip(states.windows(2)).zip(1..) {
        let index = usize::from(slide.vehicle);
        let (vehicle, from) = (&puzzle.vehicles[index], pair[0][index]);
        let way = match (vehicle.lane, slide.to < from) {
            (Lane::Row(_), true) => "left",
            (Lane::Row(_), false) => "right",
            (Lane::Column(_), true) => "up",
            (Lane::Column(_), false) => "down",
        };
        let (cells, board) = (from.abs_diff(slide.to), draw(&puzzle, pair[1], Some(index)));
        write!(text, "\n{number}. {} {way} {cells}\n{board}", vehicle.name)?;
    }
    console::print(&text)?;
    Ok(Status::Solved)
}
