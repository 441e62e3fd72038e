//! A square of cells, each with the cost of entering it or a wall.

use fewest::{Cost, Puzzle};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub(crate) type Cell = (u16, u16);

pub(crate) struct Terrain {
    side: u16,
    /// 0 is a wall.
    costs: Vec<u16>,
}

impl Terrain {
    /// `cost` turns a random number into a cell's. The corners are free of walls.
    pub(crate) fn new(side: u16, cost: impl Fn(u16) -> u16) -> Self {
        let mut random = Pcg32::seed_from_u64(side.into());
        let is_edge = |at: u16| at < 2 || at + 3 > side;
        let cells = (0..side).flat_map(|y| (0..side).map(move |x| is_edge(x) && is_edge(y)));
        let costs = cells.map(|is_free| cost((random.next_u32() >> 16) as u16).max(is_free.into()));
        Self {
            side,
            costs: costs.collect(),
        }
    }

    pub(crate) fn corner(&self) -> Cell {
        (self.side - 1, self.side - 1)
    }

    #[inline]
    pub(crate) fn place(&self, (x, y): Cell) -> usize {
        usize::from(y) * usize::from(self.side) + usize::from(x)
    }

    #[inline]
    pub(crate) fn steps(&self, (x, y): Cell) -> impl Iterator<Item = (Cell, Cost)> {
        let next = [
            (x + 1, y),
            (x, y + 1),
            (x.wrapping_sub(1), y),
            (x, y.wrapping_sub(1)),
        ];
        let inside = next
            .into_iter()
            .filter(|&(x, y)| x < self.side && y < self.side);
        inside
            .map(|to| (to, self.costs[self.place(to)].into()))
            .filter(|step| step.1 > 0)
    }
}

#[inline]
pub(crate) fn manhattan(a: Cell, b: Cell) -> Cost {
    Cost::from(a.0.abs_diff(b.0)) + Cost::from(a.1.abs_diff(b.1))
}

/// The way across a terrain to a goal, with or without a dense index.
pub(crate) struct Trip<'a, const INDEXED: bool>(pub &'a Terrain, pub Cell);

impl<const INDEXED: bool> Puzzle for Trip<'_, INDEXED> {
    type State = Cell;
    type Move = (Cell, Cost);

    fn moves(&self, &at: &Cell) -> impl IntoIterator<Item = (Cell, Cost)> {
        self.0.steps(at)
    }

    fn apply(&self, _: &Cell, step: (Cell, Cost)) -> Cell {
        step.0
    }

    fn is_goal(&self, &at: &Cell) -> bool {
        at == self.1
    }

    fn cost(&self, _: &Cell, step: (Cell, Cost)) -> Cost {
        step.1
    }

    fn index_count(&self) -> Option<usize> {
        INDEXED.then_some(self.0.costs.len())
    }

    fn index(&self, &at: &Cell) -> usize {
        self.0.place(at)
    }
}
