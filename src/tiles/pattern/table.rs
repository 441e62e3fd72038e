//! The distances of one group, at one bit an entry.
//!
//! A move of one of the group's tiles changes its distance by exactly 1. Whoever knows the distance
//! before the move can therefore tell up from down by bit 1 of the distance after it, and that bit
//! is all that is stored.

use std::sync::Arc;

use super::cells::Cells;
use super::layout::Layout;
use crate::hints;

/// No group is this far from home, so a longer walk downhill is going in circles.
const MAX_DISTANCE: u16 = 1000;

pub(super) struct Table {
    /// The cells where the group's tiles belong.
    pub homes: Cells,
    pub layout: Arc<Layout>,
    pub bits: Vec<u64>,
}

impl Table {
    /// The number of an entry's bit.
    #[inline]
    pub(super) fn entry(&self, cells: Cells, order: u16, blank: u8) -> u64 {
        (self.layout.class(cells, blank) * self.layout.words) as u64 * 64 + u64::from(order)
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "the table is in memory")]
    fn word(&self, entry: u64) -> &u64 {
        &self.bits[(entry / 64) as usize]
    }

    #[inline]
    pub(super) fn prefetch(&self, entry: u64) {
        hints::prefetch(self.word(entry));
    }

    #[inline]
    fn bit(&self, entry: u64) -> bool {
        self.word(entry) >> (entry % 64) & 1 == 1
    }

    /// Whether `entry` is farther from home than a neighbour at `distance`, modulo 4.
    #[inline]
    pub(super) fn is_farther(&self, entry: u64, distance: u8) -> bool {
        self.bit(entry) == (distance.wrapping_add(1) & 2 != 0)
    }

    /// The distance of an entry, counted by walking downhill to the goal. `None` if there is no
    /// way, which happens on unsolvable boards when the group leaves out fewer than two tiles.
    pub(super) fn distance(
        &self,
        mut cells: Cells,
        mut order: u16,
        mut blank: u8,
        blank_home: u8,
    ) -> Option<u16> {
        let (layout, grid) = (&self.layout, self.layout.grid);
        let goal = self.entry(self.homes, 0, blank_home);
        let mut here = self.entry(cells, order, blank);
        for distance in 0..MAX_DISTANCE {
            if here == goal {
                return Some(distance);
            }
            let is_odd = grid.colour(cells) != grid.colour(self.homes);
            let modulo_4 = 2 * u8::from(self.bit(here)) + u8::from(is_odd);
            let region = grid
                .regions(cells)
                .find(|region| region >> blank & 1 == 1)?;
            let mut neighbours = layout.moves(cells, region).map(|(from, to)| {
                let (cells, order) = layout.slide(cells, order, from, to);
                (cells, order, from, self.entry(cells, order, from))
            });
            let nearer = neighbours.find(|&(.., entry)| !self.is_farther(entry, modulo_4))?;
            drop(neighbours);
            (cells, order, blank, here) = nearer;
        }
        None
    }
}
