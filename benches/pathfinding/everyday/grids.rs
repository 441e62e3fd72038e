//! Searches on grids.

use fewest::Cost;

use super::map::{Cell, Map, STEPS, manhattan};
use super::rules::Rules;

/// Steps in four directions to a target.
pub(crate) struct Walk<'a>(pub &'a Map, pub Cell);

impl Rules for Walk<'_> {
    type State = Cell;
    type Move = Cell;
    fn moves(&self, (x, y): Cell) -> impl Iterator<Item = Cell> {
        STEPS
            .into_iter()
            .map(move |(dx, dy)| (x + dx, y + dy))
            .filter(|&to| self.0.at(to) > 0)
    }
    fn apply(&self, _: Cell, to: Cell) -> Cell {
        to
    }
    fn is_goal(&self, at: Cell) -> bool {
        at == self.1
    }
    fn cost(&self, _: Cell, to: Cell) -> Cost {
        self.0.at(to).into()
    }
    fn estimate(&self, at: Cell) -> Cost {
        manhattan(at, self.1)
    }
}

/// Steps in eight directions, with lengths scaled to whole numbers.
pub(crate) struct Diagonals<'a>(pub &'a Map);

impl Rules for Diagonals<'_> {
    type State = Cell;
    type Move = (i8, i8);
    fn moves(&self, at: Cell) -> impl Iterator<Item = (i8, i8)> {
        let all = [
            (1, 0),
            (1, 1),
            (0, 1),
            (-1, 1),
            (-1, 0),
            (-1, -1),
            (0, -1),
            (1, -1),
        ];
        all.into_iter()
            .filter(move |&step| self.0.at(self.apply(at, step)) > 0)
    }
    fn apply(&self, (x, y): Cell, (dx, dy): (i8, i8)) -> Cell {
        (x + i32::from(dx), y + i32::from(dy))
    }
    fn is_goal(&self, at: Cell) -> bool {
        at == self.0.last()
    }
    fn cost(&self, _: Cell, (dx, dy): (i8, i8)) -> Cost {
        if dx * dy == 0 { 1000 } else { 1414 }
    }
    fn estimate(&self, (x, y): Cell) -> Cost {
        let (dx, dy) = ((self.0.side - 1 - x) as Cost, (self.0.side - 1 - y) as Cost);
        1000 * dx.max(dy) + 414 * dx.min(dy)
    }
}

/// A cart goes straight for four to ten cells and must then turn. The move is the child itself.
pub(crate) struct Cart<'a>(pub &'a Map);

impl Rules for Cart<'_> {
    type State = (Cell, u8);
    type Move = ((Cell, u8), Cost);
    fn moves(&self, ((x, y), axis): (Cell, u8)) -> impl Iterator<Item = Self::Move> {
        let turns = (0..4_u8).filter(move |turn| turn % 2 != axis);
        turns.flat_map(move |turn| {
            let (dx, dy) = STEPS[usize::from(turn)];
            let run = (1..=10).scan(0, move |cost, n| {
                let to = (x + dx * n, y + dy * n);
                *cost += Cost::from(self.0.at(to));
                (self.0.at(to) > 0).then_some(((to, turn % 2), *cost))
            });
            run.skip(3)
        })
    }
    fn apply(&self, _: (Cell, u8), mv: Self::Move) -> (Cell, u8) {
        mv.0
    }
    fn is_goal(&self, (at, _): (Cell, u8)) -> bool {
        at == self.0.last()
    }
    fn cost(&self, _: (Cell, u8), mv: Self::Move) -> Cost {
        mv.1
    }
    fn estimate(&self, (at, _): (Cell, u8)) -> Cost {
        manhattan(at, self.0.last())
    }
}

/// A step costs 1 and a quarter turn 1000.
pub(crate) struct Turns<'a>(pub &'a Map);

impl Rules for Turns<'_> {
    type State = (Cell, u8);
    type Move = u8;
    fn moves(&self, state: (Cell, u8)) -> impl Iterator<Item = u8> {
        [0, 1, 3]
            .into_iter()
            .filter(move |&turn| turn > 0 || self.0.at(self.apply(state, 0).0) > 0)
    }
    fn apply(&self, ((x, y), facing): (Cell, u8), turn: u8) -> (Cell, u8) {
        let (dx, dy) = if turn == 0 {
            STEPS[usize::from(facing)]
        } else {
            (0, 0)
        };
        ((x + dx, y + dy), (facing + turn) % 4)
    }
    fn is_goal(&self, (at, _): (Cell, u8)) -> bool {
        at == self.0.last()
    }
    fn cost(&self, _: (Cell, u8), turn: u8) -> Cost {
        if turn == 0 { 1 } else { 1000 }
    }
}

/// A knight crosses a square board with this side.
pub(crate) struct Knight(pub i64);

impl Rules for Knight {
    type State = (i64, i64);
    type Move = (i64, i64);
    fn moves(&self, (x, y): (i64, i64)) -> impl Iterator<Item = (i64, i64)> {
        let jumps = [
            (1, 2),
            (2, 1),
            (2, -1),
            (1, -2),
            (-1, -2),
            (-2, -1),
            (-2, 1),
            (-1, 2),
        ];
        let board = 0..self.0;
        jumps
            .into_iter()
            .filter(move |(dx, dy)| board.contains(&(x + dx)) && board.contains(&(y + dy)))
    }
    fn apply(&self, (x, y): (i64, i64), (dx, dy): (i64, i64)) -> (i64, i64) {
        (x + dx, y + dy)
    }
    fn is_goal(&self, at: (i64, i64)) -> bool {
        at == (self.0 - 1, self.0 - 1)
    }
}

/// Visit every marked cell; the state remembers which.
pub(crate) struct Errands<'a>(pub &'a Map, pub [Cell; 6]);

impl Rules for Errands<'_> {
    type State = (Cell, u32);
    type Move = Cell;
    fn moves(&self, ((x, y), _): (Cell, u32)) -> impl Iterator<Item = Cell> {
        STEPS
            .into_iter()
            .filter(move |(dx, dy)| self.0.at((x + dx, y + dy)) > 0)
    }
    fn apply(&self, ((x, y), done): (Cell, u32), (dx, dy): Cell) -> (Cell, u32) {
        let to = (x + dx, y + dy);
        (
            to,
            done | self
                .1
                .iter()
                .position(|&cell| cell == to)
                .map_or(0, |i| 1 << i),
        )
    }
    fn is_goal(&self, (_, done): (Cell, u32)) -> bool {
        done == 63
    }
}

/// The walls drift, so the time is part of the state.
pub(crate) struct Storm<'a>(pub &'a Map);

impl Rules for Storm<'_> {
    type State = (Cell, i32);
    type Move = Cell;
    fn moves(&self, ((x, y), time): (Cell, i32)) -> impl Iterator<Item = Cell> {
        let (map, side) = (self.0, self.0.side);
        let steps = STEPS
            .into_iter()
            .chain([(0, 0)])
            .map(move |(dx, dy)| (x + dx, y + dy));
        steps.filter(move |&(x, y)| {
            let is_inside = (0..side).contains(&x) && (0..side).contains(&y);
            x + y < 2
                || is_inside
                    && map.at(((x + time) % side, y)) > 0
                    && map.at(((y + time) % side, x)) > 0
        })
    }
    fn apply(&self, (_, time): (Cell, i32), to: Cell) -> (Cell, i32) {
        (to, (time + 1) % self.0.side)
    }
    fn is_goal(&self, (at, _): (Cell, i32)) -> bool {
        at == self.0.last()
    }
    fn estimate(&self, (at, _): (Cell, i32)) -> Cost {
        manhattan(at, self.0.last())
    }
}
