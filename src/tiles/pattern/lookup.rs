//! The tables as an incremental heuristic.
//!
//! A move changes one group in each view of the board. `update` finds that group's new entry and
//! prefetches it, and the bit is read only when the estimate is asked for.

use std::sync::Arc;

use super::cells::{Cells, members};
use super::groups::{MAX_GROUPS, Mirror};
use super::table::{Entry, bit_if_farther};
use super::{PatternDb, order};
use crate::tiles::puzzle::Slide;
use crate::tiles::{Direction, Packing, Size, SlidingPuzzle, heuristics};
use crate::{Cost, Heuristic, collections};

/// Stands for the table of a tile that has none.
const NO_GROUP: u8 = u8::MAX;

/// The distance of a group that has no way home. What later moves add to it means nothing, but on
/// an unsolvable board no estimate is too high.
const LOST: u16 = 1 << 12;

/// The board as it is, or its mirror image.
#[derive(Clone)]
pub(super) struct View {
    /// Where each cell appears.
    image: [u8; 32],
    /// The group of the tile that belongs in each cell.
    group: [u8; 32],
}

impl View {
    pub(super) fn new(image: [u8; 32], homes: &[Cells]) -> Self {
        let group_at = |cell| (0..).zip(homes).find(|&(_, homes)| homes >> cell & 1 == 1);
        Self {
            image,
            group: image.map(|cell| group_at(cell).map_or(NO_GROUP, |(group, _)| group)),
        }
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
    /// Only their last two bits matter.
    distances: [u8; MAX_GROUPS],
    sum: u16,
    /// The group that moved last, and its [`Entry`]. The distances and the sum do not reflect that
    /// move yet.
    moved: u8,
    word: u32,
    bit: u8,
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
            let (home, seen_at) = (puzzle.homes().cell(tile), view.image(cell));
            homes[usize::from(seen_at)] = view.image(home);
            match standing.cells.get_mut(usize::from(view.group(home))) {
                _ if tile == 0 => blank = seen_at,
                Some(cells) => *cells |= 1 << seen_at,
                None => standing.sum += heuristics::distance(puzzle, puzzle.homes(), tile, cell),
            }
        }
        for (group, table) in self.tables.iter().enumerate() {
            let cells = standing.cells[group];
            let tiles: Vec<_> = members(cells).map(|c| homes[usize::from(c)]).collect();
            let order = order::rank(&tiles);
            let distance =
                table.distance(&self.bits, (cells, order, blank), self.groups.blank_home);
            let distance = distance.unwrap_or(LOST);
            standing.orders[group] = order;
            standing.distances[group] = distance.to_le_bytes()[0];
            standing.sum += distance;
        }
        standing
    }

    /// What the last move did to the distance of its group.
    #[inline]
    fn change(&self, standing: &Standing) -> i8 {
        let Standing { word, bit, .. } = *standing;
        let before = standing.distances.get(usize::from(standing.moved));
        before.map_or(0, |&before| {
            2 * i8::from(Entry { word, bit }.read(&self.bits) == bit_if_farther(before)) - 1
        })
    }

    /// Plays a move in one view. `may_reorder` is false if the move is known to be horizontal
    /// there, and `change` gives its effect on a tile that is in no group.
    #[inline(always)]
    fn play(
        &self,
        view: &View,
        standing: &mut Standing,
        (home, from, to): (u8, u8, u8),
        may_reorder: bool,
        change: impl Fn() -> i16,
    ) {
        let last = self.change(standing);
        let distance = &mut standing.distances[usize::from(standing.moved) % MAX_GROUPS];
        *distance = distance.wrapping_add_signed(last);
        standing.sum = standing.sum.wrapping_add_signed(last.into());

        standing.moved = view.group(home);
        let group = usize::from(standing.moved);
        let Some(table) = self.tables.get(group) else {
            standing.sum = standing.sum.wrapping_add_signed(change());
            return;
        };
        let (from, to, group) = (view.image(from), view.image(to), group % MAX_GROUPS);
        let (cells, order) = (&mut standing.cells[group], &mut standing.orders[group]);
        if may_reorder {
            *order = table.layout.reorder(*order, *cells, from, to);
        }
        *cells ^= (1 << from) ^ (1 << to);
        let entry = table.entry(*cells, *order, from);
        (standing.word, standing.bit) = (entry.word, entry.bit);
        collections::prefetch(&self.bits, entry.word as usize);
    }
}

impl<S: Packing> Heuristic<SlidingPuzzle<S>> for PatternDb {
    type Memo = Standings;

    fn memo(&self, puzzle: &SlidingPuzzle<S>, state: &S) -> Standings {
        let first = self.standing(&self.views[0], puzzle, state);
        match self.mirror {
            Mirror::None => Standings([first; 2]),
            _ => Standings([first, self.standing(&self.views[1], puzzle, state)]),
        }
    }

    #[inline(always)]
    fn update(
        &self,
        puzzle: &SlidingPuzzle<S>,
        memo: &mut Standings,
        parent: &S,
        direction: Direction,
        _: &S,
    ) {
        let slide @ Slide { tile, from, to } = puzzle.slide(parent, direction);
        let step = (puzzle.homes().cell(tile), from, to);
        let change = || puzzle.change_in_distance(puzzle.homes(), slide, direction);
        let views = &self.views;
        match self.mirror {
            // Reordering is the costly part, and the move is vertical in only one of these views.
            Mirror::Transposed => {
                let (vertical, other) = (!direction.is_vertical(), direction.is_vertical());
                let (vertical, other) = (usize::from(vertical), usize::from(other));
                self.play(&views[vertical], &mut memo.0[vertical], step, true, change);
                self.play(&views[other], &mut memo.0[other], step, false, change);
            }
            Mirror::Flipped | Mirror::None => {
                let count = 1 + usize::from(self.mirror == Mirror::Flipped);
                for (view, standing) in views.iter().zip(&mut memo.0).take(count) {
                    self.play(view, standing, step, true, change);
                }
            }
        }
    }

    #[inline]
    fn estimate(&self, _: &SlidingPuzzle<S>, _: &S, memo: &Standings) -> Cost {
        let sum = |s: &Standing| s.sum.wrapping_add_signed(self.change(s).into());
        let mirrored = if self.mirror == Mirror::None {
            0
        } else {
            sum(&memo.0[1])
        };
        sum(&memo.0[0]).max(mirrored).into()
    }

    fn validate(&self, puzzle: &SlidingPuzzle<S>) -> Result<(), String> {
        let made_for = (self.groups.size, self.groups.blank_home);
        let given = (puzzle.size(), puzzle.homes().cell(0));
        if made_for == given {
            return Ok(());
        }
        let describe = |(size, home): (Size, u8)| {
            let (row, column) = size.place(home.into());
            format!(
                "{size} with the blank's home in row {}, column {}",
                row + 1,
                column + 1
            )
        };
        let (made_for, given) = (describe(made_for), describe(given));
        Err(format!(
            "the pattern tables are for {made_for}, but the puzzle is {given}"
        ))
    }
}

impl<S: Packing> Heuristic<SlidingPuzzle<S>> for Arc<PatternDb> {
    type Memo = Standings;

    fn memo(&self, puzzle: &SlidingPuzzle<S>, state: &S) -> Standings {
        PatternDb::memo(self, puzzle, state)
    }

    #[inline(always)]
    fn update(
        &self,
        puzzle: &SlidingPuzzle<S>,
        memo: &mut Standings,
        parent: &S,
        direction: Direction,
        child: &S,
    ) {
        PatternDb::update(self, puzzle, memo, parent, direction, child);
    }

    #[inline]
    fn estimate(&self, puzzle: &SlidingPuzzle<S>, state: &S, memo: &Standings) -> Cost {
        PatternDb::estimate(self, puzzle, state, memo)
    }

    fn validate(&self, puzzle: &SlidingPuzzle<S>) -> Result<(), String> {
        PatternDb::validate(self, puzzle)
    }
}
