//! An open-addressed hash table of state numbers, with 32 bits of hash beside each.
//!
//! Unlike a general hash map it can be prefetched, it sends its caller to a state only on a
//! near-certain match, and it grows in one sequential pass with no hashing.

use std::hash::{BuildHasher, Hash};

use super::{Id, Meter, NO_ID};
use crate::{Limit, hints};

/// A table of fewer slots stays in the cache, where collisions cost more than size does.
const CACHED: usize = 1 << 17;

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub hash: u32,
    pub id: Id,
}

#[derive(Default)]
pub(super) struct Slots {
    slots: Vec<Slot>,
    /// How many may be taken.
    pub room: usize,
}

/// The same on every run. Only speed depends on it: no order comes from a hash.
#[inline]
pub(crate) fn hash(state: &impl Hash) -> u32 {
    (foldhash::fast::FixedState::default().hash_one(state) >> 32) as u32
}

/// The first slot to try. It rises with the hash, which keeps a move to a larger table sequential.
#[inline]
pub(super) fn home(hash: u32, slots: usize) -> usize {
    ((u64::from(hash) * slots as u64) >> 32) as usize
}

fn eighths_full(len: usize) -> usize {
    if len < CACHED { 3 } else { 6 }
}

impl Slots {
    /// A table of `len` slots that holds `entries`.
    pub(super) fn new(
        len: usize,
        entries: impl Iterator<Item = Slot>,
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        if len as u64 > 1 << 32 {
            return Err(Limit::Memory);
        }
        let (hash, id) = (u32::MAX, NO_ID);
        let mut table = Self {
            slots: meter.filled(Slot { hash, id }, len)?,
            room: len / 8 * eighths_full(len),
        };
        for (count, entry) in entries.enumerate() {
            meter.idle(count)?;
            if let Err(free) = table.probe(entry.hash, |_| false) {
                table.put(free, entry);
            }
        }
        Ok(table)
    }

    /// The size of the table that should replace this full one. Near the memory limit that is the
    /// size which, with the states that it has room for, just reaches the limit.
    pub(super) fn next_len(&self, meter: &Meter) -> usize {
        let (len, held) = (self.slots.len(), meter.limits.memory - meter.bytes_left());
        let is_plenty = |len| 16 * len * size_of::<Slot>() <= meter.bytes_left();
        match len {
            0 if is_plenty(1 << 12) => 1 << 12,
            0 => 16,
            _ if len * 4 < CACHED && is_plenty(len * 4) => len * 4,
            _ => {
                let room = self.room as u128 * meter.limits.memory as u128 / held.max(1) as u128;
                let room = usize::try_from(room)
                    .unwrap_or(usize::MAX)
                    .min(4 * self.room);
                // A table that is barely larger would not repay its filling.
                (room * 8 / eighths_full(len)).clamp(len + len / 8 + 8, 2 * len)
            }
        }
    }

    /// Whether the entries had better be moved over to a table of `len` slots than be hashed again
    /// once this table is freed.
    pub(super) fn is_worth_moving(&self, len: usize, meter: &Meter) -> bool {
        self.slots.len() >= CACHED && len <= meter.bytes_left() / size_of::<Slot>()
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Slot> {
        self.slots.iter().copied().filter(|slot| slot.id != NO_ID)
    }

    #[inline]
    pub(super) fn prefetch(&self, hash: u32) {
        hints::prefetch(&self.slots, home(hash, self.slots.len()));
    }

    /// The number under `hash` that `is_match` accepts, or else the free slot for it.
    #[inline]
    pub(super) fn probe(&self, hash: u32, is_match: impl Fn(Id) -> bool) -> Result<Id, usize> {
        let mut at = home(hash, self.slots.len());
        while let Some(slot) = self.slots.get(at).filter(|slot| slot.id != NO_ID) {
            if slot.hash == hash && is_match(slot.id) {
                return Ok(slot.id);
            }
            at = if at + 1 == self.slots.len() {
                0
            } else {
                at + 1
            };
        }
        Err(at)
    }

    #[inline]
    pub(super) fn put(&mut self, free: usize, slot: Slot) {
        self.slots[free] = slot;
    }

    pub(super) fn free(self, meter: &mut Meter) {
        meter.free(self.slots);
    }
}
