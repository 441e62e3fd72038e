//! Rush Hour: slide vehicles along their lanes until car `A` reaches the right edge.
//!
//! A state is one word, with four bits for each vehicle's place in its lane. Where a vehicle can
//! go depends only on that place and on which of the lane's six cells are taken, so it is looked up.

use std::{array, iter};

use fewest::Puzzle;

pub(crate) const SIDE: usize = 6;
/// As many as the game has.
const MAX_VEHICLES: usize = 16;

/// The cells that are taken, twice: a byte for each row, then one for each column.
type Lanes = u128;

pub(crate) struct Vehicle {
    pub name: char,
    /// A row, or 6 plus a column.
    pub lane: usize,
    pub length: usize,
    /// What it takes up in each place.
    lanes: [Lanes; 8],
    /// For each place and each filling of its lane, a bit for each of its four other places at
    /// most, set if it can slide there.
    targets: [[u8; 64]; 8],
}

pub(crate) struct RushHour {
    /// Car `A` comes first.
    pub vehicles: Vec<Vehicle>,
    pub walls: Lanes,
}

/// A slide of any length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slide {
    pub vehicle: u8,
    pub to: u8,
}

pub(crate) fn place(state: u64, vehicle: usize) -> usize {
    (state >> (4 * vehicle) & 7) as usize
}

pub(crate) fn taken(cell: usize) -> Lanes {
    let (row, column) = (cell / SIDE, cell % SIDE);
    1 << (8 * row + column) | 1 << (8 * (SIDE + column) + row)
}

impl Vehicle {
    fn new(name: char, lane: usize, length: usize) -> Self {
        let targets = |place: usize, filling: usize| {
            let is_free = |cell: &usize| filling >> cell & 1 == 0;
            let back = (0..place).rev().take_while(is_free);
            let forth = (place + length..SIDE).take_while(is_free);
            back.chain(forth.map(|front| front - length))
                .map(|to| 1 << to)
                .sum()
        };
        let mut vehicle = Self {
            name,
            lane,
            length,
            lanes: [0; _],
            targets: array::from_fn(|place| array::from_fn(|filling| targets(place, filling))),
        };
        for place in 0..=SIDE - length {
            vehicle.lanes[place] = vehicle.cells(place).map(taken).sum();
        }
        vehicle
    }

    /// The cells that it covers in a place, numbered row by row.
    pub(crate) fn cells(&self, place: usize) -> impl Iterator<Item = usize> {
        (place..place + self.length).map(|along| match self.lane.checked_sub(SIDE) {
            None => self.lane * SIDE + along,
            Some(column) => along * SIDE + column,
        })
    }
}

impl Puzzle for RushHour {
    type State = u64;
    type Move = Slide;

    fn moves(&self, &state: &u64) -> impl IntoIterator<Item = Slide> {
        self.slides(state)
    }

    fn apply(&self, state: &u64, slide: Slide) -> u64 {
        let shift = 4 * slide.vehicle;
        state & !(7 << shift) | u64::from(slide.to) << shift
    }

    fn is_goal(&self, &state: &u64) -> bool {
        place(state, 0) + self.vehicles[0].length == SIDE
    }
}

impl RushHour {
    #[expect(
        clippy::cast_possible_truncation,
        reason = "there are at most 64 slides"
    )]
    pub(crate) fn slides(&self, state: u64) -> impl Iterator<Item = Slide> {
        let placed = || (self.vehicles.iter().enumerate()).map(|(i, v)| (v, place(state, i)));
        let lanes = placed().fold(self.walls, |lanes, (v, place)| lanes | v.lanes[place]);
        let lanes = lanes.to_le_bytes();
        let mut slides = placed().rfold(0_u64, |slides, (vehicle, place)| {
            let filling = usize::from(lanes[vehicle.lane % 16] % 64);
            slides << 4 | u64::from(vehicle.targets[place][filling])
        });
        iter::from_fn(move || {
            let slide = (slides != 0).then(|| slides.trailing_zeros() as usize)?;
            slides &= slides - 1;
            let (vehicle, other) = (slide / 4, slide % 4);
            let to = other + usize::from(other >= place(state, vehicle));
            let (vehicle, to) = (vehicle as u8, to as u8);
            Some(Slide { vehicle, to })
        })
    }

    /// Reads 36 cells row by row: `o` or `.` is empty, `x` a wall, and a capital part of a vehicle.
    pub(crate) fn parse(text: &str) -> Result<(Self, u64), String> {
        let board: Vec<_> = text
            .chars()
            .filter(|&c| !c.is_whitespace() && c != '/')
            .collect();
        let is_stray = |c: &char| !c.is_ascii_uppercase() && !"o.x".contains(*c);
        if let Some(cell) = board.iter().position(is_stray) {
            let (found, row, column) = (board[cell], cell / SIDE + 1, cell % SIDE + 1);
            return Err(format!(
                "{found:?} in row {row}, column {column} is not a capital, 'o', '.' or 'x'"
            ));
        }
        if board.len() != SIDE * SIDE {
            return Err(format!("the board has {} cells instead of 36", board.len()));
        }
        let cells_of = |name| -> Vec<_> {
            (0..board.len())
                .filter(|&cell| board[cell] == name)
                .collect()
        };

        let (mut vehicles, mut state) = (Vec::new(), 0);
        for name in 'A'..='Z' {
            let cells = cells_of(name);
            let Some(&first) = cells.first() else {
                continue;
            };
            let (row, column) = (first / SIDE, first % SIDE);
            let mut readings = [(row, column), (SIDE + column, row)]
                .into_iter()
                .filter(|&(_, place)| (2..=SIDE - place).contains(&cells.len()))
                .map(|(lane, place)| (Vehicle::new(name, lane, cells.len()), place));
            let (vehicle, place) = readings
                .find(|(vehicle, place)| vehicle.cells(*place).eq(cells.iter().copied()))
                .ok_or_else(|| {
                    let (row, column) = (row + 1, column + 1);
                    format!("vehicle {name} at row {row}, column {column} is not a straight line of two or more cells")
                })?;
            if vehicles.len() == MAX_VEHICLES {
                return Err(format!(
                    "vehicle {name} is past the limit of {MAX_VEHICLES}"
                ));
            }
            state |= (place as u64) << (4 * vehicles.len());
            vehicles.push(vehicle);
        }
        if !vehicles
            .first()
            .is_some_and(|car| car.name == 'A' && car.lane < SIDE)
        {
            return Err("the board needs a car A that lies along a row".to_owned());
        }
        let walls = cells_of('x').into_iter().map(taken).sum();
        Ok((Self { vehicles, walls }, state))
    }
}
