//! An open-addressed hash set that holds small states themselves.
//!
//! A look-up is one load and one comparison, about half of what [`Slots`](super::slots::Slots)
//! takes. It needs several times the memory, so it serves only while it fits the cache.

use std::hash::Hash;

use super::Meter;
use super::slots::hash;
use crate::Limit;

const FIRST: usize = 1 << 12;
const MAX_BYTES: usize = 1 << 19;
const PLACES_PER_STATE: usize = 4;

pub(super) struct Copies<S> {
    table: Vec<S>,
    /// The set's first state also fills the empty places, so a look-up finds it in one of those.
    first: S,
}

impl<S: Clone + Eq + Hash> Copies<S> {
    pub(super) const FITS_STATE: bool = size_of::<S>() <= 16 && !std::mem::needs_drop::<S>();

    /// The size of a table with room to grow beyond `count` states, if one would serve.
    pub(super) fn len_for(count: usize, meter: &Meter) -> Option<usize> {
        let len = (4 * PLACES_PER_STATE * count)
            .max(FIRST)
            .next_power_of_two();
        let affordable = MAX_BYTES.min(meter.bytes_left() / 16);
        (Self::FITS_STATE && len * size_of::<S>().max(1) <= affordable).then_some(len)
    }

    /// A table of `len` places that holds `first` and the `others`.
    pub(super) fn new<'s>(
        len: usize,
        first: &'s S,
        others: impl Iterator<Item = &'s S>,
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        let (table, first) = (meter.filled(first.clone(), len)?, first.clone());
        let mut copies = Self { table, first };
        for state in others {
            copies.insert(state);
        }
        Ok(copies)
    }

    /// How many states it may hold.
    #[inline]
    pub(super) fn room(&self) -> usize {
        self.table.len() / PLACES_PER_STATE
    }

    /// The empty place for a state, unless the set holds it.
    #[inline(always)]
    pub(super) fn place(&self, state: &S) -> Option<usize> {
        let mut at = hash(state) as usize;
        loop {
            at &= self.table.len().wrapping_sub(1);
            let held = self.table.get(at).filter(|&held| held != state)?;
            if *held == self.first {
                return Some(at);
            }
            at += 1;
        }
    }

    /// Enters a state, and says whether it is new.
    #[inline(always)]
    pub(super) fn insert(&mut self, state: &S) -> bool {
        let place = self.place(state);
        place.map(|at| self.table[at].clone_from(state)).is_some()
    }

    pub(super) fn free(self, meter: &mut Meter) {
        meter.free(self.table);
    }
}
