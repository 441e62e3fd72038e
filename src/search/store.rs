//! The states that a search has seen, numbered in the order in which they came, each with some data.
//!
//! They lie in one vector, and are found by hashing at first. A puzzle's dense index takes over
//! once its array is no longer much larger than the hash table, so a short search never clears it.

use std::{hash::Hash, mem, ops};

use super::Meter;
use super::slots::{Slot, Slots, hash};
use crate::{Limit, Puzzle, hints};

/// A state's number in a [`Store`].
pub(crate) type Id = u32;

/// The number that no state has.
pub(crate) const NO_ID: Id = Id::MAX;

pub(crate) enum Seen {
    New(Id),
    Before(Id),
}

/// What a store must tell about a state that it has seen before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Recall {
    Number,
    /// Only that it has, so a dense index takes one bit a state. The number may be [`NO_ID`].
    Presence,
}

#[derive(Clone)]
pub(crate) struct Entry<S, T> {
    pub state: S,
    pub data: T,
}

enum Finder {
    Hashed(Slots),
    /// The number of the state at each dense index.
    Numbers(Vec<Id>),
    /// A bit for each dense index.
    Marks(Vec<u64>),
}

/// A state's hash or dense index, worked out ahead of its look-up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Key {
    value: u32,
    is_index: bool,
}

pub(crate) struct Store<S, T> {
    entries: Vec<Entry<S, T>>,
    finder: Finder,
    recall: Recall,
    /// The size of the puzzle's dense index, until that has been tried.
    index_count: Option<usize>,
}

impl<S: Eq + Hash, T> Store<S, T> {
    pub(crate) fn new(puzzle: &impl Puzzle<State = S>, recall: Recall) -> Self {
        Self {
            entries: Vec::new(),
            finder: Finder::Hashed(Slots::default()),
            recall,
            index_count: (puzzle.index_count()).filter(|&count| count < u32::MAX as usize - 64),
        }
    }

    /// The number of states, which is also the number that the next one gets.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "growth stops before that")]
    pub(crate) fn len(&self) -> Id {
        self.entries.len() as Id
    }

    /// How many states to expand before looking up their children, so that the look-ups overlap.
    /// Small searches go one by one.
    #[inline]
    pub(crate) fn batch(&self) -> Id {
        (self.len() / 64).clamp(1, 16)
    }

    /// Also starts to fetch the memory that the look-up will need.
    #[inline(always)]
    #[expect(
        clippy::inline_always,
        reason = "it is in the inner loop of its callers"
    )]
    pub(crate) fn key(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> Key {
        if let Finder::Hashed(slots) = &self.finder {
            let (value, is_index) = (hash(state), false);
            slots.prefetch(value);
            return Key { value, is_index };
        }
        let (value, is_index) = (puzzle.index(state).try_into().unwrap_or(u32::MAX), true);
        if let Finder::Numbers(ids) = &self.finder {
            hints::prefetch(ids, value as usize);
        }
        Key { value, is_index }
    }

    #[inline]
    pub(crate) fn prefetch(&self, id: Id) {
        hints::prefetch(&self.entries, id as usize);
    }

    /// For a store that recalls numbers.
    #[inline]
    pub(crate) fn find(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> Option<Id> {
        let is_match = |id| (self.entries.get(id as usize)).is_some_and(|e| e.state == *state);
        match &self.finder {
            Finder::Hashed(slots) => slots.probe(hash(state), is_match).ok(),
            Finder::Numbers(ids) => ids
                .get(puzzle.index(state))
                .copied()
                .filter(|&id| is_match(id)),
            Finder::Marks(_) => None,
        }
    }

    /// Adds a state with the `data` made for it, unless it has been seen.
    #[inline(always)]
    #[expect(
        clippy::inline_always,
        reason = "it is in the inner loop of its callers"
    )]
    pub(crate) fn insert(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        (state, mut key): (S, Key),
        data: impl FnOnce(&[Entry<S, T>], &S) -> T,
        meter: &mut Meter,
    ) -> Result<Seen, Limit> {
        loop {
            match self.claim(&state, key) {
                Some(Seen::New(id)) => {
                    let data = data(&self.entries, &state);
                    meter.charge(puzzle.heap_bytes(&state))?;
                    meter.push(&mut self.entries, Entry { state, data })?;
                    meter.stats.peak_stored = self.entries.len() as u64;
                    return Ok(Seen::New(id));
                }
                Some(before) => return Ok(before),
                None => key = self.rebuild(puzzle, &state, key, meter)?,
            }
        }
    }

    /// Finds the state, or enters it in the finder as the next one. `None` if the finder cannot.
    #[inline(always)]
    #[expect(
        clippy::inline_always,
        reason = "it is in the inner loop of its callers"
    )]
    fn claim(&mut self, state: &S, key: Key) -> Option<Seen> {
        let (id, hash, index) = (self.len(), key.value, key.value as usize);
        let is_match = |id| self.entries[id as usize].state == *state;
        match (&mut self.finder, key.is_index) {
            (Finder::Hashed(slots), false) => match slots.probe(hash, is_match) {
                Ok(old) => Some(Seen::Before(old)),
                Err(free) => (self.entries.len() < slots.room).then(|| {
                    slots.put(free, Slot { hash, id });
                    Seen::New(id)
                }),
            },
            (Finder::Numbers(ids), true) => match ids.get_mut(index)? {
                place @ &mut NO_ID => {
                    *place = id;
                    Some(Seen::New(id))
                }
                &mut old => is_match(old).then_some(Seen::Before(old)),
            },
            (Finder::Marks(words), true) => {
                let is_new = mark(words, index)?;
                Some(if is_new {
                    Seen::New(id)
                } else {
                    Seen::Before(NO_ID)
                })
            }
            _ => None,
        }
    }

    /// Mends what kept `key` from being claimed, and returns the key to try next.
    #[cold]
    #[inline(never)]
    fn rebuild(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: &S,
        key: Key,
        meter: &mut Meter,
    ) -> Result<Key, Limit> {
        if key.is_index == self.key(puzzle, state).is_index {
            let old = mem::replace(&mut self.finder, Finder::Hashed(Slots::default()));
            self.finder = match old {
                Finder::Hashed(slots) => self.outgrow(puzzle, slots, meter)?,
                // The dense index collided or left its range, so it is back to hashing for good.
                dense => {
                    dense.free(meter);
                    self.rehash(3 * self.entries.len() + 16, meter)?
                }
            };
        }
        Ok(self.key(puzzle, state))
    }

    fn outgrow(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        slots: Slots,
        meter: &mut Meter,
    ) -> Result<Finder, Limit> {
        let len = slots.next_len(meter);
        let affordable = (2 * len * size_of::<Slot>()).min(meter.bytes_left() / 2);
        let bytes = |count: usize| match self.recall {
            Recall::Number => count.saturating_mul(size_of::<Id>()),
            Recall::Presence => count / 8,
        };
        // Hashing first lets an index that is plainly broken show itself.
        let is_worth_it = |&mut count: &mut usize| slots.room > 0 && bytes(count) <= affordable;
        if let Some(count) = self.index_count.take_if(is_worth_it) {
            slots.free(meter);
            return match self.index_densely(puzzle, count, meter)? {
                Some(dense) => Ok(dense),
                None => self.rehash(len, meter),
            };
        }
        if !slots.is_worth_moving(len, meter) {
            slots.free(meter);
            return self.rehash(len, meter);
        }
        let larger = Slots::new(len, slots.entries(), meter)?;
        slots.free(meter);
        Ok(Finder::Hashed(larger))
    }

    fn rehash(&self, len: usize, meter: &mut Meter) -> Result<Finder, Limit> {
        let hashes = self.entries.iter().map(|entry| hash(&entry.state));
        let slots = hashes.zip(0..).map(|(hash, id)| Slot { hash, id });
        Slots::new(len, slots, meter).map(Finder::Hashed)
    }

    /// `None` if the index collides or leaves its range.
    fn index_densely(
        &self,
        puzzle: &impl Puzzle<State = S>,
        count: usize,
        meter: &mut Meter,
    ) -> Result<Option<Finder>, Limit> {
        let mut indices = self.entries.iter().map(|entry| puzzle.index(&entry.state));
        let (is_sound, dense) = if self.recall == Recall::Presence {
            let mut words = meter.filled(0, count.div_ceil(64))?;
            let is_sound = indices.all(|index| mark(&mut words, index) == Some(true));
            (is_sound, Finder::Marks(words))
        } else {
            let mut ids = meter.filled(NO_ID, count)?;
            let enter = |(index, id)| {
                ids.get_mut(index)
                    .is_some_and(|place| mem::replace::<Id>(place, id) == NO_ID)
            };
            (indices.zip(0..).all(enter), Finder::Numbers(ids))
        };
        if !is_sound {
            dense.free(meter);
            return Ok(None);
        }
        Ok(Some(dense))
    }
}

/// Sets a bit, and says whether it was clear. `None` if there is no such bit.
#[inline]
fn mark(words: &mut [u64], index: usize) -> Option<bool> {
    let (word, bit) = (words.get_mut(index / 64)?, 1 << (index % 64));
    Some(mem::replace(word, *word | bit) & bit == 0)
}

impl Finder {
    fn free(self, meter: &mut Meter) {
        match self {
            Self::Hashed(slots) => slots.free(meter),
            Self::Numbers(ids) => meter.free(ids),
            Self::Marks(words) => meter.free(words),
        }
    }
}

impl<S, T> ops::Index<Id> for Store<S, T> {
    type Output = Entry<S, T>;

    #[inline]
    fn index(&self, id: Id) -> &Entry<S, T> {
        &self.entries[id as usize]
    }
}

impl<S, T> ops::IndexMut<Id> for Store<S, T> {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Entry<S, T> {
        &mut self.entries[id as usize]
    }
}
