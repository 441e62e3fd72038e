//! The tables as an incremental heuristic.
//!
//! A move changes one group of each view. `update` finds that group's new entry and prefetches it,
//! and the bit is read only when the estimate is asked for.

use super::cells::{Cells, members};
use super::groups::MAX_GROUPS;
use super::{PatternDb, layout};
use crate::tiles::puzzle::Slide;
use crate::tiles::{Direction, Packing, SlidingPuzzle, heuristics};
use crate::{Cost, Heuristic};

/// Stands for the table of a tile that has none.
const NO_GROUP: u8 = u8::MAX;

/// The board as it is, or its mirror image.
pub(super) struct View {
    /// Where each cell appears.
    image: [u8; 32],
    /// The group of the tile that belongs in each cell.
    group: [u8; 32],
}

impl View {
    pub(super) fn new(image: [u8; 32], homes: &[Cells]) -> Self {
        let group_at = |cell| (0..).zip(homes).find(|&(_, homes)| homes >> cell & 1 == 1);
        let group = image.map(|cell| group_at(cell).map_or(NO_GROUP, |(group, _)| group));
        Self { image, group }
    }

    #[inline]
    fn image(&self, cell: u8) -> u8 {
        self.image[usize::from(cell % 32)]
    }

    #[inline]
    fn group(&self, home: u8) -> u8 {
        self.group[usize::from(home % 32)]
    }
}

/// Where the groups of one view stand.
#[derive(Clone, Copy, Debug, Default)]
struct Standing {
    cells: [Cells; MAX_GROUPS],
    orders: [u16; MAX_GROUPS],
    /// Modulo 4, at two bits a group.
    distances: u16,
    sum: u16,
    /// The group that moved last and its entry, which `distances` and `sum` do not reflect yet.
    moved: u8,
    entry: u64,
}

/// The memo of a [`PatternDb`].
#[derive(Clone, Copy, Debug)]
pub struct Standings([Standing; 2]);

impl PatternDb {
    fn standing<S: Packing>(&self, view: &View, puzzle: &SlidingPuzzle<S>, state: &S) -> Standing {
        let mut standing = Standing {
            moved: NO_GROUP,
            ..Standing::default()
        };
        // For each cell of the view, the home of the tile in it.
        let (mut homes, mut blank) = ([0; 32], 0);
        for (tile, cell) in puzzle.tiles(state).zip(0..) {
            let (home, seen_at) = (puzzle.home(tile), view.image(cell));
            homes[usize::from(seen_at)] = view.image(home);
            match standing.cells.get_mut(usize::from(view.group(home))) {
                _ if tile == 0 => blank = seen_at,
                Some(cells) => *cells |= 1 << seen_at,
                None => standing.sum += heuristics::distance(puzzle, tile, cell),
            }
        }
        for (group, table) in self.tables.iter().enumerate() {
            let cells = standing.cells[group];
            let tiles: Vec<_> = members(cells).map(|c| homes[usize::from(c)]).collect();
            let order = layout::rank(&tiles);
            // With no way home, all changes that follow are noise, which this height drowns.
            let distance = table.distance(cells, order, blank, self.groups.blank_home);
            let distance = distance.unwrap_or(LOST);
            standing.orders[group] = order;
            standing.distances |= (distance % 4) << (2 * group);
            standing.sum = standing.sum.wrapping_add(distance);
        }
        standing
    }

    /// The sum and the distances, with the last move counted.
    #[inline]
    fn settle(&self, standing: &Standing) -> (u16, u16) {
        let Standing { sum, distances, .. } = *standing;
        let Some(table) = self.tables.get(usize::from(standing.moved)) else {
            return (sum, distances);
        };
        let shift = 2 * standing.moved;
        let before = (distances >> shift).to_le_bytes()[0];
        let is_farther = table.is_farther(standing.entry, before);
        // Up from an even distance or down from an odd one changes the low bit alone.
        let changed = 1 | u16::from(is_farther == (before % 2 == 1)) << 1;
        let sum = sum.wrapping_add(2 * u16::from(is_farther)).wrapping_sub(1);
        (sum, distances ^ changed << shift)
    }
}

const LOST: u16 = 1 << 12;

impl<S: Packing> Heuristic<SlidingPuzzle<S>> for PatternDb {
    type Memo = Standings;

    fn memo(&self, puzzle: &SlidingPuzzle<S>, state: &S) -> Standings {
        let first = self.standing(&self.views[0], puzzle, state);
        let mirrored = self.views.get(1).map(|v| self.standing(v, puzzle, state));
        Standings([first, mirrored.unwrap_or(first)])
    }

    #[inline]
    fn update(
        &self,
        puzzle: &SlidingPuzzle<S>,
        memo: &Standings,
        parent: &S,
        direction: Direction,
        _: &S,
    ) -> Standings {
        let Slide { tile, from, to } = puzzle.slide(parent, direction);
        let mut memo = *memo;
        for (view, standing) in self.views.iter().zip(&mut memo.0) {
            (standing.sum, standing.distances) = self.settle(standing);
            standing.moved = view.group(puzzle.home(tile));
            let group = usize::from(standing.moved);
            let Some(table) = self.tables.get(group) else {
                let distance = |cell| heuristics::distance(puzzle, tile, cell);
                standing.sum = standing
                    .sum
                    .wrapping_add(distance(to))
                    .wrapping_sub(distance(from));
                continue;
            };
            let (from, to, group) = (view.image(from), view.image(to), group % MAX_GROUPS);
            let (cells, order) = (standing.cells[group], standing.orders[group]);
            let (cells, order) = table.layout.slide(cells, order, from, to);
            (standing.cells[group], standing.orders[group]) = (cells, order);
            standing.entry = table.entry(cells, order, from);
            table.prefetch(standing.entry);
        }
        memo
    }

    #[inline]
    fn estimate(&self, _: &SlidingPuzzle<S>, _: &S, memo: &Standings) -> Cost {
        let sums = self
            .views
            .iter()
            .zip(&memo.0)
            .map(|(_, s)| self.settle(s).0);
        sums.fold(0, u16::max).into()
    }

    fn validate(&self, puzzle: &SlidingPuzzle<S>) -> Result<(), String> {
        let made_for = (self.groups.size, self.groups.blank_home);
        let given = (puzzle.size(), puzzle.home(0));
        let describe = |(size, home): (crate::tiles::Size, u8)| {
            let (row, column) = size.place(home.into());
            format!(
                "{size} with the blank's home in row {}, column {}",
                row + 1,
                column + 1
            )
        };
        if made_for == given {
            return Ok(());
        }
        let (made_for, given) = (describe(made_for), describe(given));
        Err(format!(
            "the pattern tables are for {made_for}, but the puzzle is {given}"
        ))
    }
}
