//! Rush Hour, by breadth-first search. Reads a 6×6 board row by row, in which `o` or `.` is empty,
//! `x` is a wall and each capital is a vehicle. Prints the fewest slides that bring car `A` to the
//! right edge, then draws each.
//!
//! ```text
//! $ echo GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo | cargo run -q --release --example rush_hour
//! 51
//! …
//! ```

#[path = "../common/mod.rs"]
mod common;
mod puzzle;

use std::{fmt::Write, process::ExitCode};

use fewest::Search;
use puzzle::{RushHour, SIDE, place, taken};

/// The board, with the vehicle that `moved` in brackets.
fn draw(puzzle: &RushHour, state: u64, moved: Option<usize>) -> String {
    let ground = |cell: usize| {
        if puzzle.walls & taken(cell) == 0 {
            " . "
        } else {
            " x "
        }
    };
    let mut cells: Vec<_> = (0..SIDE * SIDE).map(|c| ground(c).to_owned()).collect();
    for (i, vehicle) in puzzle.vehicles.iter().enumerate() {
        let (open, close) = if moved == Some(i) {
            ('[', ']')
        } else {
            (' ', ' ')
        };
        for cell in vehicle.cells(place(state, i)) {
            cells[cell] = format!("{open}{}{close}", vehicle.name);
        }
    }
    let rows = cells.chunks(SIDE);
    rows.map(|row| row.concat().trim_end().to_owned() + "\n")
        .collect()
}

fn main() -> ExitCode {
    common::run(|input| {
        let (puzzle, start) = RushHour::parse(input)?;
        let solution = Search::new(&puzzle).bfs(&start)?;

        let mut text = format!("{}\n\n{}", solution.cost(), draw(&puzzle, start, None));
        let states: Vec<_> = solution.states(&puzzle, &start).collect();
        for ((slide, pair), number) in solution.moves().iter().zip(states.windows(2)).zip(1..) {
            let i = usize::from(slide.vehicle);
            let (vehicle, from, to) = (&puzzle.vehicles[i], place(pair[0], i), place(pair[1], i));
            let ways = if vehicle.lane < SIDE {
                ["left", "right"]
            } else {
                ["up", "down"]
            };
            let (way, cells) = (ways[usize::from(from < to)], from.abs_diff(to));
            let board = draw(&puzzle, pair[1], Some(i));
            write!(text, "\n{number}. {} {way} {cells}\n{board}", vehicle.name)?;
        }
        Ok(text)
    })
}
