//! The states that a search has seen, numbered in the order in which they came, each with some data.
//!
//! They lie in one vector, and are found by hashing at first. A puzzle's dense index takes over
//! once its array is no longer much larger than the hash table, so a short search never clears it.

use std::{hash::Hash, hint::select_unpredictable, mem, ops};

use super::Meter;
use super::copies::Copies;
use super::slots::{Slots, hash};
use crate::{Limit, Puzzle, collections};

/// A state's number in a [`Store`].
pub(crate) type Id = u32;

/// The number that no state has.
pub(crate) const NO_ID: Id = Id::MAX;

const CACHED_BYTES: usize = 1 << 19;
const FIRST_BYTES: usize = 96 << 10;

#[derive(Clone, Copy)]
pub(crate) struct Seen {
    pub id: Id,
    pub is_new: bool,
}

/// What a store must tell about a state that it has seen before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Recall {
    Number,
    /// Only that it has, so the finder need hold no numbers. The number may be [`NO_ID`].
    Presence,
}

pub(crate) struct Entry<S, T> {
    pub state: S,
    pub data: T,
}

/// The plain tag is quicker to test than one hidden in a field.
#[repr(u8)]
enum Finder<S> {
    Hashed(Slots),
    Copied(Copies<S>),
    /// The number of the state at each dense index.
    Numbers(Vec<Id>),
    /// A bit for each dense index.
    Marks(Vec<u64>),
}

pub(crate) struct Store<S, T> {
    entries: Vec<Entry<S, T>>,
    finder: Finder<S>,
    recall: Recall,
    /// The size of the puzzle's dense index, until that has been tried.
    index_count: Option<usize>,
}

impl<S: Clone + Eq + Hash, T> Store<S, T> {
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

    /// Whether look-ups wait for memory, so that they had better be prefetched in batches.
    #[inline]
    pub(crate) fn is_large(&self) -> bool {
        match &self.finder {
            Finder::Hashed(slots) => !slots.is_cached(),
            Finder::Copied(_) => false,
            Finder::Numbers(ids) => size_of_val(&**ids) > CACHED_BYTES,
            Finder::Marks(words) => size_of_val(&**words) > CACHED_BYTES,
        }
    }

    /// Whether look-ups are so quick that gathering states for them would cost more than it saves.
    #[inline]
    pub(crate) fn is_tiny(&self) -> bool {
        Copies::<S>::FITS_STATE && matches!(self.finder, Finder::Copied(_))
    }

    /// Starts to fetch the memory that looking `state` up will need.
    #[inline]
    pub(crate) fn prefetch_look_up(&self, puzzle: &impl Puzzle<State = S>, state: &S) {
        match &self.finder {
            Finder::Hashed(slots) => slots.prefetch(hash(state)),
            Finder::Copied(_) => {}
            Finder::Numbers(ids) => collections::prefetch(ids, puzzle.index(state)),
            Finder::Marks(words) => collections::prefetch(words, puzzle.index(state) / 64),
        }
    }

    /// The second step, once that memory has come: fetches the state to compare `state` with.
    #[inline]
    pub(crate) fn prefetch_match(&self, state: &S) {
        if let Finder::Hashed(slots) = &self.finder
            && !slots.is_cached()
        {
            self.prefetch(slots.guess(hash(state)));
        }
    }

    #[inline]
    pub(crate) fn prefetch(&self, id: Id) {
        collections::prefetch(&self.entries, id as usize);
    }

    /// For a store that recalls numbers.
    #[inline]
    pub(crate) fn find(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> Option<Id> {
        let is_match = |id| (self.entries.get(id as usize)).is_some_and(|e| e.state == *state);
        match &self.finder {
            Finder::Hashed(slots) => slots.find(hash(state), is_match),
            Finder::Numbers(ids) => ids
                .get(puzzle.index(state))
                .copied()
                .filter(|&id| is_match(id)),
            Finder::Copied(_) | Finder::Marks(_) => None,
        }
    }

    /// Adds a state with its `data`, unless it has been seen.
    #[inline(always)]
    pub(crate) fn insert(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        data: T,
        meter: &mut Meter,
    ) -> Result<Seen, Limit> {
        let (new, bytes) = (self.len(), puzzle.heap_bytes(&state));
        let id = loop {
            match self.claim(puzzle, &state) {
                Some(id) => break id,
                None => self.rebuild(puzzle, meter)?,
            }
        };
        // Pushing in any case is faster than a branch that cannot be predicted.
        let is_new = id == new;
        meter.push(&mut self.entries, Entry { state, data })?;
        self.entries.truncate(new as usize + usize::from(is_new));
        meter.stats.peak_stored = self.entries.len() as u64;
        meter.charge(bytes * usize::from(is_new))?;
        Ok(Seen { id, is_new })
    }

    /// Whether a tiny store has seen a state. Any other says no.
    #[inline(always)]
    pub(crate) fn has_copy(&self, state: &S) -> bool {
        matches!(&self.finder, Finder::Copied(copies) if copies.place(state).is_none())
    }

    /// The number of the state, which is entered in the finder as the next one if it is new. `None`
    /// if the finder cannot take it.
    #[inline(always)]
    fn claim(&mut self, puzzle: &impl Puzzle<State = S>, state: &S) -> Option<Id> {
        let (new, entries) = (self.len(), self.entries.as_slice());
        let is_match = |id| entries.get(id as usize).is_some_and(|e| e.state == *state);
        match &mut self.finder {
            Finder::Hashed(slots) => {
                ((new as usize) < slots.room).then(|| slots.claim(hash(state), new, is_match))
            }
            Finder::Copied(copies) => ((new as usize) < copies.room())
                .then(|| if copies.insert(state) { new } else { NO_ID }),
            Finder::Numbers(ids) => {
                let id = ids.get_mut(puzzle.index(state))?;
                *id = new.min(*id);
                (*id == new || is_match(*id)).then_some(*id)
            }
            Finder::Marks(words) => {
                let is_new = mark(words, puzzle.index(state))?;
                Some(select_unpredictable(is_new, new, NO_ID))
            }
        }
    }

    /// Replaces a finder that could not take a state.
    #[cold]
    #[inline(never)]
    fn rebuild(&mut self, puzzle: &impl Puzzle<State = S>, meter: &mut Meter) -> Result<(), Limit> {
        self.finder = match mem::replace(&mut self.finder, Finder::Hashed(Slots::default())) {
            Finder::Hashed(slots) => {
                let len = slots.next_len(meter);
                self.outgrow(puzzle, Finder::Hashed(slots), len, meter)?
            }
            full @ Finder::Copied(_) => {
                self.outgrow(puzzle, full, 8 * self.entries.len(), meter)?
            }
            // The dense index collided or left its range, so it is back to hashing for good.
            dense => {
                dense.free(meter);
                self.rehash(5 * self.entries.len() + 16, meter)?
            }
        };
        Ok(())
    }

    /// What follows a `full` hash table: the dense index, copies, or else `len` slots.
    fn outgrow(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        full: Finder<S>,
        len: usize,
        meter: &mut Meter,
    ) -> Result<Finder<S>, Limit> {
        let affordable = (4 * len * size_of::<Id>()).min(meter.bytes_left() / 2);
        let bytes = |count: usize| match self.recall {
            Recall::Number => count.saturating_mul(size_of::<Id>()),
            Recall::Presence => count / 8,
        };
        // Hashing first lets an index that is plainly broken show itself.
        let is_worth_it =
            |&mut count: &mut usize| self.entries.len() > 1 && bytes(count) <= affordable;
        let count = self.index_count.take_if(is_worth_it);
        // Reserved memory costs nothing until it is used, and spares a short search any copying.
        if self.entries.is_empty() {
            let bytes = FIRST_BYTES.min(meter.bytes_left() / 16);
            meter.reserve(&mut self.entries, bytes / size_of::<Entry<S, T>>().max(1))?;
        }
        full.free(meter);
        if let Some(count) = count
            && let Some(dense) = self.index_densely(puzzle, count, meter)?
        {
            return Ok(dense);
        }
        if self.recall == Recall::Presence
            && let Some(len) = Copies::<S>::len_for(self.entries.len(), meter)
        {
            let mut states = self.entries.iter().map(|entry| &entry.state);
            if let Some(first) = states.next() {
                return Copies::new(len, first, states, meter).map(Finder::Copied);
            }
            // Copies need a state to begin with, so a table with room for one comes first.
            return self.rehash(2, meter);
        }
        self.rehash(len, meter)
    }

    fn rehash(&self, len: usize, meter: &mut Meter) -> Result<Finder<S>, Limit> {
        let hashes = self.entries.iter().map(|entry| hash(&entry.state));
        Slots::new(len, hashes, meter).map(Finder::Hashed)
    }

    /// `None` if the index collides or leaves its range.
    fn index_densely(
        &self,
        puzzle: &impl Puzzle<State = S>,
        count: usize,
        meter: &mut Meter,
    ) -> Result<Option<Finder<S>>, Limit> {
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

impl<S: Clone + Eq + Hash> Finder<S> {
    fn free(self, meter: &mut Meter) {
        match self {
            Self::Hashed(slots) => slots.free(meter),
            Self::Copied(copies) => copies.free(meter),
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
