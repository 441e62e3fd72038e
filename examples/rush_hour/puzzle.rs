//! Rush Hour: slide vehicles along their lanes until the red car reaches the right edge.
//!
//! What never changes, such as a vehicle's lane and length, belongs to the puzzle. The state is
//! only where each vehicle stands in its lane, since a search stores every state that it meets.

use std::{array, ops::Range};

use fewest::Puzzle;

pub(crate) const SIDE: u8 = 6;
pub(crate) const CELLS: usize = 36;
/// As many as the game has.
const MAX_VEHICLES: usize = 16;

/// For each vehicle, the number of cells to the left of it or above it.
pub(crate) type Places = [u8; MAX_VEHICLES];

/// For each cell, row by row, whether something stands on it.
type Taken = [bool; CELLS];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lane {
    Row(u8),
    Column(u8),
}

pub(crate) struct Vehicle {
    pub name: char,
    pub lane: Lane,
    length: u8,
}

pub(crate) struct RushHour {
    /// The red car comes first.
    pub vehicles: Vec<Vehicle>,
    pub walls: Taken,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum VehicleError {
    #[error(
        "vehicle {name} at row {row}, column {column} is not a straight line of two or more cells"
    )]
    Shape { name: char, row: u8, column: u8 },
    #[error("vehicle {0} is past the limit of {MAX_VEHICLES}")]
    TooMany(char),
    #[error("the board needs a car along the third row, or a red car {0} along another")]
    NoRedCar(char),
}

/// A slide of any length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slide {
    pub vehicle: u8,
    pub to: u8,
}

impl Puzzle for RushHour {
    type State = Places;
    type Move = Slide;

    fn moves(&self, places: &Places) -> impl IntoIterator<Item = Slide> {
        self.slides(*places)
    }

    fn apply(&self, places: &Places, slide: Slide) -> Places {
        let moved = usize::from(slide.vehicle);
        array::from_fn(|vehicle| {
            if vehicle == moved {
                slide.to
            } else {
                places[vehicle]
            }
        })
    }

    fn is_goal(&self, places: &Places) -> bool {
        places[0] + self.vehicles[0].length == SIDE
    }
}

impl Vehicle {
    /// The cell at a distance from the left or top end of its lane.
    fn cell(&self, along: u8) -> usize {
        let (first, step) = match self.lane {
            Lane::Row(row) => (row * SIDE, 1),
            Lane::Column(column) => (column, SIDE),
        };
        usize::from(first + along * step)
    }

    /// The cells that it covers in a place.
    pub(crate) fn cells(&self, place: u8) -> impl Iterator<Item = usize> {
        (place..place + self.length).map(|along| self.cell(along))
    }

    /// The places that it can reach from `place`, that one included.
    fn reach(&self, place: u8, taken: &Taken) -> Range<u8> {
        let (mut start, mut end) = (place, place + self.length);
        while start > 0 && !taken[self.cell(start - 1)] {
            start -= 1;
        }
        while end < SIDE && !taken[self.cell(end)] {
            end += 1;
        }
        start..end - self.length + 1
    }

    /// The vehicle that `name` marks on the board, and its place.
    fn find(name: char, board: &[char]) -> Result<(Self, u8), VehicleError> {
        let cells = (0..)
            .zip(board)
            .filter_map(|(cell, &mark)| (mark == name).then_some(cell));
        let cells: Vec<u8> = cells.collect();
        let (first, last) = (cells[0], cells[cells.len() - 1]);
        let (row, column) = (first / SIDE, first % SIDE);
        let (lane, place, length) = if last / SIDE == row {
            (Lane::Row(row), column, last - first + 1)
        } else {
            (Lane::Column(column), row, last / SIDE - row + 1)
        };
        let vehicle = Self { name, lane, length };
        if length < 2 || !vehicle.cells(place).eq(cells.into_iter().map(usize::from)) {
            return Err(VehicleError::Shape {
                name,
                row: row + 1,
                column: column + 1,
            });
        }
        Ok((vehicle, place))
    }
}

impl RushHour {
    pub(crate) fn slides(&self, places: Places) -> impl Iterator<Item = Slide> {
        let mut taken = self.walls;
        for (vehicle, place) in self.vehicles.iter().zip(places) {
            vehicle.cells(place).for_each(|cell| taken[cell] = true);
        }
        let mut slides = Vec::with_capacity(MAX_VEHICLES);
        for ((vehicle, place), index) in self.vehicles.iter().zip(places).zip(0..) {
            for to in vehicle.reach(place, &taken).filter(|&to| to != place) {
                slides.push(Slide { vehicle: index, to });
            }
        }
        slides.into_iter()
    }

    /// The puzzle and its start for 36 cells, row by row: `o` is empty, `x` is a wall, and any other
    /// letter is part of a vehicle.
    pub(crate) fn new(board: &str, red: char) -> Result<(Self, Places), VehicleError> {
        let board: Vec<_> = board.chars().collect();
        let names = ('A'..='z').filter(|name| board.contains(name) && !"ox".contains(*name));
        let mut found = names
            .map(|name| Vehicle::find(name, &board))
            .collect::<Result<Vec<_>, _>>()?;
        if let Some((Vehicle { name, .. }, _)) = found.get(MAX_VEHICLES) {
            return Err(VehicleError::TooMany(*name));
        }
        let is_red = |(car, _): &(Vehicle, u8)| car.name == red && matches!(car.lane, Lane::Row(_));
        let Some(red) = found.iter().position(is_red) else {
            return Err(VehicleError::NoRedCar(red));
        };
        found[..=red].rotate_right(1);

        let places = array::from_fn(|index| found.get(index).map_or(0, |&(_, place)| place));
        let vehicles = found.into_iter().map(|(vehicle, _)| vehicle).collect();
        let walls = array::from_fn(|cell| board[cell] == 'x');
        Ok((Self { vehicles, walls }, places))
    }
}
