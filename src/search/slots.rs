//! An open-addressed hash table of state numbers.
//!
//! A slot is four bytes: a number, and in the bits that this leaves over, part of the hash. Unlike a
//! general hash map it can be prefetched, and most look-ups touch one cache line of it.

use std::hash::{BuildHasher, Hash};
use std::hint::select_unpredictable;

use super::{Id, Meter};
use crate::{Limit, collections};

/// The first table. It and the next are filled to a half, because a short search pays more for fresh
/// memory than for collisions.
const FIRST: usize = 1 << 13;
/// A table of up to this many slots stays in the cache, where collisions cost more than size does.
const CACHED: usize = 1 << 17;
const EMPTY: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Slots {
    table: Vec<u32>,
    /// A hash times this is its part of a slot.
    tag_unit: u32,
    /// How many may be taken.
    pub room: usize,
}

/// The same on every run. Only speed depends on it: no order comes from a hash.
#[inline]
pub(crate) fn hash(state: &impl Hash) -> u32 {
    (foldhash::fast::FixedState::default().hash_one(state) >> 32) as u32
}

/// The first slot to try, by the high bits of the hash.
#[inline]
pub(super) fn home(hash: u32, slots: usize) -> usize {
    ((u64::from(hash) * slots as u64) >> 32) as usize
}

fn slots_per_state(len: usize) -> usize {
    if len > 2 * FIRST && len < CACHED {
        4
    } else {
        2
    }
}

impl Slots {
    /// A table of `len` slots that holds the numbers 0, 1, 2, … under these `hashes`.
    pub(super) fn new(
        len: usize,
        mut hashes: impl Iterator<Item = u32>,
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        let highest = u32::try_from(len).map_err(|_| Limit::Memory)?;
        let mut slots = Self {
            table: meter.filled(EMPTY, len)?,
            tag_unit: highest.checked_next_power_of_two().unwrap_or(0),
            room: len / slots_per_state(len),
        };
        // In runs, so that the misses of a large table overlap.
        let (mut run, mut id) = ([0; 32], 0);
        loop {
            let count = run.iter_mut().zip(&mut hashes).map(|(place, hash)| {
                slots.prefetch(hash);
                *place = hash;
            });
            let count = count.count();
            for &hash in &run[..count] {
                slots.claim(hash, id, |_| false);
                id += 1;
            }
            if count < run.len() {
                return Ok(slots);
            }
            meter.idle(id as usize / run.len())?;
        }
    }

    /// The size of the table that should replace this full one. Near the memory limit that is the
    /// size which, with the states that it has room for, just reaches the limit.
    pub(super) fn next_len(&self, meter: &Meter) -> usize {
        let (len, held) = (self.table.len(), meter.limits.memory - meter.bytes_left());
        let is_plenty = |len| 64 * len <= meter.bytes_left();
        match len {
            0 if is_plenty(FIRST) => FIRST,
            0 => 16,
            _ if slots_per_state(2 * len) == 4 && is_plenty(4 * len) => 4 * len,
            _ if len < CACHED && is_plenty(CACHED) => 2 * len,
            _ => {
                let room = self.room as u128 * meter.limits.memory as u128 / held.max(1) as u128;
                let room = usize::try_from(room)
                    .unwrap_or(usize::MAX)
                    .min(2 * self.room);
                // A table that is barely larger would not repay its filling.
                (room * slots_per_state(len)).max(len + len / 8 + 8)
            }
        }
    }

    #[inline]
    pub(super) fn is_cached(&self) -> bool {
        self.table.len() <= CACHED
    }

    #[inline]
    pub(super) fn prefetch(&self, hash: u32) {
        collections::prefetch(&self.table, home(hash, self.table.len()));
    }

    /// The number in the first slot for `hash`, if it may be the one sought, or else 0.
    #[inline]
    pub(super) fn guess(&self, hash: u32) -> Id {
        let slot = self.table.get(home(hash, self.table.len()));
        let id = slot.unwrap_or(&EMPTY) ^ hash.wrapping_mul(self.tag_unit);
        select_unpredictable((id as usize) < self.room, id, 0)
    }

    #[inline]
    fn next(&self, at: usize) -> usize {
        if at + 1 == self.table.len() {
            0
        } else {
            at + 1
        }
    }

    /// The number under `hash` that `is_match` accepts. Where the hash differs, `is_match` is shown
    /// a number that is too high to be a state's.
    #[inline]
    pub(super) fn find(&self, hash: u32, is_match: impl Fn(Id) -> bool) -> Option<Id> {
        let (mut at, tag) = (
            home(hash, self.table.len()),
            hash.wrapping_mul(self.tag_unit),
        );
        loop {
            let id = self.table.get(at).filter(|&&slot| slot != EMPTY)? ^ tag;
            if is_match(id) {
                return Some(id);
            }
            at = self.next(at);
        }
    }

    /// The number under `hash` that `is_match` accepts, or else `new`, which is entered. `is_match`
    /// is shown numbers below `new`, or 0.
    ///
    /// No processor predicts whether a state is new, so only a collision takes a branch. What is
    /// read does not depend on `new`, or each look-up would wait for the cache miss of the last.
    #[inline]
    pub(super) fn claim(&mut self, hash: u32, new: Id, is_match: impl Fn(Id) -> bool) -> Id {
        let (mut at, tag) = (
            home(hash, self.table.len()),
            hash.wrapping_mul(self.tag_unit),
        );
        loop {
            let slot = &mut self.table[at];
            let old = *slot ^ tag;
            let is_match = is_match(select_unpredictable((old as usize) < self.room, old, 0));
            let id = select_unpredictable(
                *slot == EMPTY,
                new,
                select_unpredictable(is_match, old, EMPTY),
            );
            if id <= new {
                *slot = id | tag;
                return id;
            }
            at = self.next(at);
        }
    }

    pub(super) fn free(self, meter: &mut Meter) {
        meter.free(self.table);
    }
}
