//! The set of states that a search has seen, numbered in the order in which they came.
//!
//! States lie in one vector. They are found through an open-addressed table whose slots hold 32
//! bits of hash beside the number. Unlike a general hash map, it can be prefetched, it reads a
//! state only on a near-certain match, and it grows in one sequential pass with no hashing.
//! A puzzle's dense index takes over once its array is no longer much larger than that table.

use std::hash::{BuildHasher, Hash};
use std::{mem, ops};

use super::Meter;
use crate::{Limit, Puzzle, hints};

/// A state's number in a [`Store`].
pub(crate) type Id = u32;

/// The number that no state has.
pub(crate) const NO_ID: Id = Id::MAX;

/// A table of fewer bytes than this stays in the cache without help.
const CACHED_BYTES: usize = 1 << 20;

pub(crate) enum Seen {
    New(Id),
    Before(Id),
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    id: Id,
}

const EMPTY: Slot = Slot { hash: 0, id: NO_ID };

pub(crate) struct Store<S> {
    states: Vec<S>,
    /// The hash table: a power of two of slots, or none while `dense` is in use.
    slots: Vec<Slot>,
    /// The number of the state at each dense index.
    dense: Vec<Id>,
    /// The number of states at which the hash table is full.
    room: usize,
    /// The size of the puzzle's dense index, until that has been tried.
    index_count: Option<usize>,
}

/// The same on every run. Only speed depends on it: no order comes from a hash.
#[inline]
pub(crate) fn hash(state: &impl Hash) -> u32 {
    (foldhash::fast::FixedState::default().hash_one(state) >> 32) as u32
}

/// The first slot to try. It rises with the hash, which keeps a move to a larger table sequential.
#[inline]
pub(super) fn home(hash: u32, slots: usize) -> usize {
    #[expect(clippy::cast_possible_truncation, reason = "it is below `slots`")]
    let slot = ((u64::from(hash) * slots as u64) >> 32) as usize;
    slot
}

impl<S: Eq + Hash> Store<S> {
    pub(crate) fn new(index_count: Option<usize>) -> Self {
        Self {
            states: Vec::new(),
            slots: Vec::new(),
            dense: Vec::new(),
            room: 0,
            index_count,
        }
    }

    /// The number of states, which is also the number that the next one gets.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "growth stops before that")]
    pub(crate) fn len(&self) -> Id {
        self.states.len() as Id
    }

    /// Whether look-ups wait for memory, so that [`prefetch`](Self::prefetch) pays.
    #[inline]
    pub(crate) fn is_large(&self) -> bool {
        size_of_val(&*self.slots) + size_of_val(&*self.dense) / 2 >= CACHED_BYTES
    }

    #[inline]
    pub(crate) fn prefetch(&self, puzzle: &impl Puzzle<State = S>, state: &S) {
        if self.dense.is_empty() {
            hints::prefetch(&self.slots, home(hash(state), self.slots.len()));
        } else {
            hints::prefetch(&self.dense, puzzle.index(state));
        }
    }

    #[inline]
    pub(crate) fn find(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> Option<Id> {
        if !self.dense.is_empty() {
            let id = *self.dense.get(puzzle.index(state))?;
            (self.states.get(id as usize)? == state).then_some(id)
        } else if self.slots.is_empty() {
            None
        } else {
            self.probe(hash(state), state).ok()
        }
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it is the inner loop of its callers")]
    pub(crate) fn insert(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        meter: &mut Meter,
    ) -> Result<Seen, Limit> {
        let id = self.len();
        loop {
            if !self.dense.is_empty() {
                match self.dense.get_mut(puzzle.index(&state)) {
                    Some(place @ &mut NO_ID) => break *place = id,
                    Some(&mut old) if self.states[old as usize] == state => {
                        return Ok(Seen::Before(old));
                    }
                    _ => self.rehash(meter)?,
                }
            } else if self.states.len() < self.room {
                let hash = hash(&state);
                match self.probe(hash, &state) {
                    Ok(old) => return Ok(Seen::Before(old)),
                    Err(free) => break self.slots[free] = Slot { hash, id },
                }
            } else {
                self.grow(puzzle, meter)?;
            }
        }
        meter.charge(puzzle.heap_bytes(&state))?;
        meter.push(&mut self.states, state)?;
        meter.hold(self.states.len());
        Ok(Seen::New(id))
    }

    /// The state's number, or else the free slot where it belongs.
    #[inline]
    fn probe(&self, hash: u32, state: &S) -> Result<Id, usize> {
        let mut at = home(hash, self.slots.len());
        loop {
            let slot = self.slots[at];
            if slot.id == NO_ID {
                return Err(at);
            }
            if slot.hash == hash && self[slot.id] == *state {
                return Ok(slot.id);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[cold]
    fn grow(&mut self, puzzle: &impl Puzzle<State = S>, meter: &mut Meter) -> Result<(), Limit> {
        // Small tables are cheap, and collisions in them cost more than their size does.
        let len = match self.slots.len() {
            0 if meter.bytes_left() < 1 << 16 => 16,
            0 => 1 << 10,
            len @ ..0x1_0000 if len * 128 < meter.bytes_left() => len * 4,
            len => len * 2,
        };
        let affordable = (4 * len).min(meter.bytes_left() / 2 / size_of::<Id>());
        let worth_it = |&mut count: &mut usize| count <= affordable && count < NO_ID as usize;
        if let Some(count) = self.index_count.take_if(worth_it) {
            return self.index_densely(puzzle, count, meter);
        }
        let old = mem::take(&mut self.slots);
        let taken = old.iter().copied().filter(|slot| slot.id != NO_ID);
        (self.slots, self.room) = hash_table(len, taken, meter)?;
        meter.free(old);
        Ok(())
    }

    fn index_densely(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        count: usize,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        meter.free(mem::take(&mut self.slots));
        self.dense = meter.filled(NO_ID, count.max(1))?;
        for (id, state) in (0..).zip(&self.states) {
            match self.dense.get_mut(puzzle.index(state)) {
                Some(place @ &mut NO_ID) => *place = id,
                _ => return self.rehash(meter),
            }
        }
        Ok(())
    }

    /// Returns to hashing for good, because the dense index collided or left its range.
    #[cold]
    fn rehash(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        meter.free(mem::take(&mut self.dense));
        let len = (self.states.len() * 2 + 16).next_power_of_two();
        let slots = (0..).zip(&self.states).map(|(id, state)| Slot {
            hash: hash(state),
            id,
        });
        (self.slots, self.room) = hash_table(len, slots, meter)?;
        Ok(())
    }
}

/// A table of `len` slots that holds `entries`, and how many it has room for.
fn hash_table(
    len: usize,
    entries: impl Iterator<Item = Slot>,
    meter: &mut Meter,
) -> Result<(Vec<Slot>, usize), Limit> {
    if len as u64 > 1 << 32 {
        return Err(Limit::Memory);
    }
    let mut slots = meter.filled(EMPTY, len)?;
    for (count, entry) in entries.enumerate() {
        meter.idle(count)?;
        let mut at = home(entry.hash, len);
        while slots[at].id != NO_ID {
            at = (at + 1) & (len - 1);
        }
        slots[at] = entry;
    }
    let eighths = if size_of_val(&*slots) < CACHED_BYTES {
        3
    } else {
        6
    };
    Ok((slots, len / 8 * eighths))
}

impl<S> ops::Index<Id> for Store<S> {
    type Output = S;

    #[inline]
    fn index(&self, id: Id) -> &S {
        &self.states[id as usize]
    }
}
