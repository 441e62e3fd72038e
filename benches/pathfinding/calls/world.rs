//! The maps and graphs that the programs search.

use crate::random::Random;

pub(crate) type Cell = (i32, i32);

pub(crate) const STEPS: [Cell; 8] = [
    (1, 0),
    (0, 1),
    (-1, 0),
    (0, -1),
    (1, 1),
    (-1, 1),
    (-1, -1),
    (1, -1),
];
pub(crate) const SIDE: i32 = 256;

pub(crate) struct World {
    /// The cost of entering each cell, from 1 to 9. A tenth are 0, for walls.
    cells: Vec<u8>,
    /// For each junction, its roads: where to, and how long.
    pub roads: Vec<Vec<(usize, usize)>>,
    /// Open cells, away from the edge.
    pub places: Vec<Cell>,
}

impl World {
    pub(crate) fn new() -> Self {
        let mut random = Random(5);
        let mut below = |bound| random.below(bound);
        let side = SIDE as usize;
        let cells = (0..side * side)
            .map(|at| below(10).max(usize::from(at % (side + 1) < 2)) as u8)
            .collect();
        let mut world = Self {
            cells,
            roads: vec![Vec::new(); side * side],
            places: Vec::new(),
        };
        for at in 0..side * (side - 1) {
            for to in [at + 1, at + side] {
                let length = 100 + below(5000);
                world.roads[at].push((to, length));
                world.roads[to].push((at, length));
            }
        }
        let places =
            std::iter::repeat_with(|| (30 + below(side - 60) as i32, 30 + below(side - 60) as i32));
        world.places = places
            .filter(|&at| world.at(at) > 0 && world.around(at).count() > 2)
            .take(1000)
            .collect();
        world
    }

    #[inline]
    pub(crate) fn at(&self, (x, y): Cell) -> u8 {
        let is_inside = (0..SIDE).contains(&x) && (0..SIDE).contains(&y);
        if is_inside {
            self.cells[(y * SIDE + x) as usize]
        } else {
            0
        }
    }

    /// The open cells beside one.
    #[inline]
    pub(crate) fn around(&self, (x, y): Cell) -> impl Iterator<Item = Cell> + use<'_> {
        STEPS[..4]
            .iter()
            .map(move |(dx, dy)| (x + dx, y + dy))
            .filter(|&to| self.at(to) > 0)
    }

    /// From each place to an open cell at most `reach` rows and columns away.
    pub(crate) fn trips(&self, reach: i32) -> impl Iterator<Item = (Cell, Cell)> {
        let near = move |(x, y): Cell| {
            (
                x + (x * 7 + y) % (2 * reach) - reach,
                y + (y * 5 + x) % (2 * reach) - reach,
            )
        };
        self.places
            .iter()
            .map(move |&from| (from, near(from)))
            .filter(|&(_, to)| self.at(to) > 0 && self.around(to).count() > 2)
    }
}

#[inline]
pub(crate) fn manhattan(a: Cell, b: Cell) -> u32 {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
}
