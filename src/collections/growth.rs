//! How a store's table grows: it is freed, and all states are entered in a new one, a few at a time. So
//! a search can pause in between, and the two tables never take memory together. None of this depends
//! on the type of a state, so it is compiled once.
//!
//! In the cache, collisions cost more than size does. So a small hash table is kept sparse and grows
//! fast, and a large one is filled to a half and doubles. A puzzle's dense index takes over
//! once its array is no longer much larger than the hash table, so a short search never clears it.

use std::task::{Poll, ready};

use super::finder::{EMPTY, Finder, Key, Probe, Recall};
use super::{Id, NO_ID};
use crate::Limit;
use crate::budget::{Block, Budget, Memory};

/// The first hash table, which holds a search of 64 states in 2 kB.
const FIRST_SLOTS: usize = 1 << 9;
/// A table below this size, 128 kB, costs next to nothing to clear.
const TINY_SLOTS: usize = 1 << 15;
/// From this size on, 2 MiB, a table's memory costs more than its collisions.
const LARGE_SLOTS: usize = 1 << 19;
/// The dense index may take this many times the memory of the hash table that it replaces.
const DENSE_FACTOR: usize = 4;
/// One unit of upkeep clears so many words, or enters so many states.
const WORDS_PER_UNIT: usize = 1 << 9;
const STATES_PER_UNIT: usize = 32;

/// The states of a store, as far as growth needs them.
pub(super) trait Keys {
    fn len(&self) -> Id;

    /// Writes the keys of some states from `first` on, and says how many.
    fn write(&self, first: Id, is_dense: bool, keys: &mut [Key]) -> usize;
}

/// A [`Finder`] that grows.
#[derive(Clone)]
pub(super) struct Table {
    pub finder: Finder,
    /// How many states it holds before it should grow, and at the very most. Both are 0 while it grows.
    pub room: Id,
    pub capacity: Id,
    /// While it grows, how many states the new finder knows.
    entered: Option<Id>,
    /// The size of the puzzle's dense index, until that has been tried.
    index: Option<(usize, Recall)>,
}

/// A hash table of this size is full at one state in 2ⁿ slots, and then grows 2ⁿ-fold until it is large.
fn sparseness(slots: usize) -> u32 {
    match slots {
        ..TINY_SLOTS => 3,
        TINY_SLOTS..LARGE_SLOTS => 2,
        _ => 1,
    }
}

impl Table {
    /// A table that has yet to grow before it can hold anything.
    #[inline]
    pub(super) fn new(index_count: Option<usize>, recall: Recall) -> Self {
        let fits = |&count: &usize| count < u32::MAX as usize - 32;
        Self {
            finder: Finder {
                words: Block::EMPTY,
                dense: None,
                mask: 0,
            },
            room: 0,
            capacity: 0,
            entered: None,
            index: index_count.filter(fits).map(|count| (count, recall)),
        }
    }

    /// Grows until there is room, or the budget pauses.
    #[cold]
    pub(super) fn grow(
        &mut self,
        states: &dyn Keys,
        budget: &mut Budget,
    ) -> Poll<Result<(), Limit>> {
        while states.len() >= self.room {
            ready!(budget.pause());
            budget.upkeep()?;
            self.grow_a_little(states, &mut budget.memory)?;
        }
        Poll::Ready(Ok(()))
    }

    /// Grows without a pause, for a state that has found no place: the table is full, or else the dense
    /// index has collided.
    #[cold]
    pub(super) fn grow_at_once(
        &mut self,
        states: &dyn Keys,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        if states.len() < self.room {
            self.start_hashing(states.len(), memory)?;
        }
        // The caller is in the midst of a look-up by hash, so the dense index does not take over.
        let index = self.index.take();
        while states.len() >= self.room {
            self.grow_a_little(states, memory)?;
        }
        self.index = index;
        Ok(())
    }

    fn grow_a_little(&mut self, states: &dyn Keys, memory: &mut Memory) -> Result<(), Limit> {
        let Some(first) = self.entered else {
            return self.begin_to_grow(states.len(), memory);
        };
        let finder = &mut self.finder;
        if !finder.words.is_full() {
            // A copy is as fast as a fill, and in a debug build a hundred times faster.
            finder.words.append_some(&[EMPTY; WORDS_PER_UNIT]);
            return Ok(());
        }
        let is_dense = finder.dense.is_some();
        let keys = &mut [0; STATES_PER_UNIT];
        let count = states.write(first, is_dense, keys);
        let keys = &mut keys[..count];
        for &key in &*keys {
            finder.prefetch(key, is_dense);
        }
        if finder.words.len() >= LARGE_SLOTS && !is_dense {
            // For what this fetches where keys collide.
            for &key in &*keys {
                finder.guess(key);
            }
        }
        let mut id = first;
        for &key in &*keys {
            let is_new =
                finder
                    .mark(key)
                    .unwrap_or_else(|| match finder.probe(key, |_| None::<()>) {
                        Probe::Vacant(place) => {
                            finder.enter(place, key, id);
                            true
                        }
                        Probe::Found(..) | Probe::Collision => false,
                    });
            if !is_new {
                return self.start_hashing(states.len(), memory);
            }
            id += 1;
        }
        self.entered = (id < states.len()).then_some(id);
        if self.entered.is_none() {
            let slots = Id::try_from(finder.words.len()).unwrap_or(Id::MAX);
            [self.room, self.capacity] = match finder.dense {
                None => [
                    slots >> sparseness(finder.words.len()),
                    NO_ID.min(slots / 8 * 7),
                ],
                Some(_) => [NO_ID; 2],
            };
        }
        Ok(())
    }

    fn begin_to_grow(&mut self, states: Id, memory: &mut Memory) -> Result<(), Limit> {
        let slots = self.next_slots(states, memory);
        // Hashing first lets an index that is plainly broken show itself.
        if let Some((count, recall)) = self.index.filter(|_| states > 0) {
            let words = match recall {
                Recall::Number => count,
                Recall::Presence => count.div_ceil(32),
            };
            if words <= (DENSE_FACTOR * slots).min(memory.left() / 2 / size_of::<Id>()) {
                self.index = None;
                return self.replace(Some(recall), words, memory);
            }
        }
        if slots <= self.finder.words.len().max(8) || states == NO_ID {
            self.room = self.capacity;
            return (states < self.room).then_some(()).ok_or(Limit::Memory);
        }
        self.replace(None, slots, memory)
    }

    /// The size of the next hash table, a power of two. Near the memory limit it is no larger than the
    /// states that will fit need, nor than fits itself. If it is no larger than this one, this one is filled
    /// further.
    fn next_slots(&self, states: Id, memory: &Memory) -> usize {
        let slots = self.finder.words.len();
        if slots == 0 {
            let least = FIRST_SLOTS.min(memory.left() / 32);
            return least.max(2 * states as usize + 1).next_power_of_two();
        }
        let wanted = LARGE_SLOTS.min(slots.saturating_mul(1 << sparseness(slots)));
        let wanted = wanted.max(slots.saturating_mul(2));
        let fitting = u128::from(states) * memory.limit() as u128 / memory.held().max(1) as u128;
        let needed = (fitting * 3 / 2).min(1 << 31).next_power_of_two();
        let affordable = 1 << (slots + memory.left() / size_of::<Id>()).ilog2();
        usize::try_from(needed)
            .unwrap_or(usize::MAX)
            .min(wanted)
            .min(affordable)
    }

    /// The dense index collided or left its range, so it is back to hashing for good.
    fn start_hashing(&mut self, states: Id, memory: &mut Memory) -> Result<(), Limit> {
        self.replace(
            None,
            (2 * states as usize + FIRST_SLOTS).next_power_of_two(),
            memory,
        )
    }

    fn replace(
        &mut self,
        dense: Option<Recall>,
        words: usize,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        memory.release(&mut self.finder.words);
        self.finder.dense = dense;
        [self.room, self.capacity] = [0; 2];
        self.entered = None;
        let slots = u32::try_from(words).map_err(|_| Limit::Memory)?;
        self.finder.mask = if dense.is_some() { u32::MAX } else { slots - 1 };
        memory.enlarge(&mut self.finder.words, words)?;
        self.entered = Some(0);
        Ok(())
    }
}
