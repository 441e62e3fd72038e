//! The distances of one group, at one bit an entry.
//!
//! A move of one of the group's tiles changes its distance by exactly 1. The two possible results,
//! `d − 1` and `d + 1`, differ in bit 1. A search knows `d`, so that bit is all that is stored.

use std::sync::Arc;

use super::cells::Cells;
use super::layout::Layout;

/// No group is this far from home, so a longer walk downhill is going in circles.
const MAX_DISTANCE: u16 = 1000;

/// A group's part of the bits of a database.
#[derive(Clone)]
pub(super) struct GroupTable {
    /// The cells where the group's tiles belong.
    pub homes: Cells,
    pub layout: Arc<Layout>,
    pub first_word: usize,
}

/// Where an entry's bit is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct EntryBit {
    pub word: u32,
    pub bit: u8,
}

impl EntryBit {
    #[inline]
    pub(super) fn read(self, bits: &[u64]) -> bool {
        bits[self.word as usize] >> (self.bit % 64) & 1 == 1
    }
}

/// The bit of an entry that is one farther from home than `distance`.
#[inline]
pub(super) fn bit_if_farther(distance: u8) -> bool {
    distance.wrapping_add(1) & 2 != 0
}

impl GroupTable {
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "`plan` refuses more words")]
    pub(super) fn entry(&self, cells: Cells, order: u16, blank: u8) -> EntryBit {
        let class = self.first_word + self.layout.class(cells, blank) * self.layout.words;
        EntryBit {
            word: (class + usize::from(order / 64)) as u32,
            bit: (order % 64) as u8,
        }
    }

    /// The distance of an entry, counted by walking downhill to the goal. `None` if there is no
    /// way, which happens on unsolvable boards when the group leaves out fewer than two tiles.
    pub(super) fn distance(
        &self,
        bits: &[u64],
        (mut cells, mut order, mut blank): (Cells, u16, u8),
        blank_home: u8,
    ) -> Option<u16> {
        let (layout, masks) = (&self.layout, self.layout.masks);
        let goal = self.entry(self.homes, 0, blank_home);
        for distance in 0..MAX_DISTANCE {
            let here = self.entry(cells, order, blank);
            if here == goal {
                return Some(distance);
            }
            let is_odd = masks.colour(cells) != masks.colour(self.homes);
            let farther = bit_if_farther(2 * u8::from(here.read(bits)) + u8::from(is_odd));
            let region = masks
                .regions(cells)
                .find(|region| region >> blank & 1 == 1)?;
            let neighbour = move |(from, to): (u8, u8)| {
                let after = cells ^ (1 << from) ^ (1 << to);
                (after, layout.reorder(order, cells, from, to), from)
            };
            let is_nearer = |&(c, o, b): &_| self.entry(c, o, b).read(bits) != farther;
            (cells, order, blank) = layout.moves(cells, region).map(neighbour).find(is_nearer)?;
        }
        None
    }
}
