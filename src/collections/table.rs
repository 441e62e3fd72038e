//! The table that leads from a state to its number: by hashing, or by the puzzle's dense index.
//!
//! Hashing is open-addressed. A slot is four bytes: a number, and in the bits that this leaves over,
//! part of the hash. Unlike a general hash map it can be prefetched, and most look-ups touch one
//! cache line of it.
//!
//! To grow, the table is freed, and all states are entered in a new one, a few at a time. So a search can
//! pause in between, and the two tables never take memory together. In the cache, collisions cost more
//! than size does, so a small table is kept sparse and grows fast, and a large one is filled to a half and
//! doubles. A dense index takes over once its array is no longer much larger than the hash table, so a
//! short search never clears it.

use super::prefetch::prefetch;
use crate::budget::{Block, Budget, Memory, Stop};
use crate::error::Limit;

/// A state's number: its place in the order of arrival. The top bit is always clear.
pub(crate) type Id = u32;

/// The number that no state has.
pub(crate) const NO_ID: Id = Id::MAX >> 1;

/// What a state is looked up by: its hash, or its dense index.
pub(crate) type Key = u32;

/// A collision moves on to the next cache line of 16 slots, since neighbours are likely to have taken
/// the rest of this one.
const STRIDE: usize = 17;
const EMPTY: u32 = u32::MAX;
/// The first hash table, which holds a search of 128 states in 2 kB.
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

/// What the words of a table are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Slots, found by hashing.
    Hashed,
    /// A number at each dense index.
    Numbers,
    /// A bit for each dense index, which is cleared once its state has been seen.
    Marks,
}

/// The result of a look-up.
pub(super) enum Probe<T> {
    Found(Id, T),
    /// The state is new, and belongs in this place.
    Vacant(usize),
    /// The dense index is out of range, or another state's.
    Collision,
}

/// The states of a store, as far as growth needs them.
pub(super) trait Keys {
    fn len(&self) -> Id;

    /// Writes the keys of some states from `first` on, and says how many.
    fn write(&self, first: Id, is_dense: bool, keys: &mut [Key]) -> usize;
}

#[derive(Clone)]
pub(super) struct Table {
    words: Block<u32>,
    pub kind: Kind,
    /// The bits of a hash that choose a slot. The others are kept in it.
    mask: u32,
    /// How many states it holds before it should grow, and at the very most. Both are 0 while it grows.
    pub room: Id,
    pub capacity: Id,
    /// While it grows: how many words it will have, and how many states it knows.
    growth: Option<(usize, Id)>,
    /// The size and the kind of the puzzle's dense index, until that has been tried.
    index: Option<(usize, Kind)>,
}

/// Looking up.
impl Table {
    /// Starts to fetch the word that a look-up reads first.
    #[inline]
    pub(super) fn prefetch(&self, key: Key, has_marks: bool) {
        let place = if has_marks { key / 32 } else { key & self.mask };
        prefetch(&self.words, place as usize);
    }

    /// The number that a look-up will compare with first, which is too high if there is none. If the
    /// slot is another state's, this prefetches the next two.
    #[inline]
    pub(super) fn guess(&self, key: Key) -> Id {
        let at = (key & self.mask) as usize;
        let slot = self.words.get(at).copied().unwrap_or(EMPTY);
        let id = slot ^ key & !self.mask;
        let is_taken = slot != EMPTY && id > self.mask;
        prefetch(&self.words, at + usize::from(is_taken) * STRIDE);
        prefetch(&self.words, at + usize::from(is_taken) * 2 * STRIDE);
        id
    }

    /// Looks for the number under `key` that `get` accepts. Where the hash differs, `get` is shown a
    /// number that is too high to be a state's.
    #[inline(always)]
    pub(super) fn probe<T>(&self, key: Key, get: impl Fn(Id) -> Option<T>) -> Probe<T> {
        let words = &*self.words;
        let mut at = (key & self.mask) as usize;
        let tag = key & !self.mask;
        while at < words.len() {
            let word = words[at];
            if word == EMPTY {
                return Probe::Vacant(at);
            } else if let Some(found) = get(word ^ tag) {
                return Probe::Found(word ^ tag, found);
            } else if self.kind != Kind::Hashed {
                break;
            }
            at = (at + STRIDE) & self.mask as usize;
        }
        Probe::Collision
    }

    /// Fills the vacant `place` that a [probe](Self::probe) ended at.
    #[inline]
    pub(super) fn enter(&mut self, place: usize, key: Key, id: Id) {
        self.words[place] = id | key & !self.mask;
    }

    /// In a table of marks, if the `index` is in range: notes that its state has been seen, and says
    /// whether it is new.
    #[inline]
    pub(super) fn mark(&mut self, index: Key) -> Option<bool> {
        let word = self.words.get_mut(index as usize / 32)?;
        let bit = 1 << (index % 32);
        let is_new = *word & bit != 0;
        *word &= !bit;
        Some(is_new)
    }
}

/// A hash table of this size is full at one state in 2ⁿ slots, and then grows 2ⁿ-fold until it is large.
fn sparseness(slots: usize) -> u32 {
    match slots {
        ..TINY_SLOTS => 3,
        TINY_SLOTS..LARGE_SLOTS => 2,
        _ => 1,
    }
}

/// Growing.
impl Table {
    /// A table that has yet to grow before it can hold anything. Given the size of a dense index, it will
    /// take that `dense` kind.
    #[inline]
    pub(super) fn new(index_count: Option<usize>, dense: Kind) -> Self {
        let fits = |&count: &usize| count < u32::MAX as usize - 32;
        Self {
            words: Block::EMPTY,
            kind: Kind::Hashed,
            mask: 0,
            room: 0,
            capacity: 0,
            growth: None,
            index: index_count.filter(fits).map(|count| (count, dense)),
        }
    }

    /// Forgets all states. It grows from the smallest size again, within the memory that it has.
    pub(super) fn reuse(&mut self) {
        let mut words = std::mem::replace(&mut self.words, Block::EMPTY);
        words.truncate(0);
        *self = Self {
            words,
            ..Self::new(None, Kind::Hashed)
        };
    }

    /// Grows until there is room, or the budget pauses.
    #[cold]
    pub(super) fn grow(&mut self, states: &dyn Keys, budget: &mut Budget) -> Result<(), Stop> {
        while states.len() >= self.room {
            budget.pause()?;
            budget.upkeep()?;
            self.grow_a_little(states, &mut budget.memory)?;
        }
        Ok(())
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
        let Some((size, first)) = self.growth else {
            return self.begin_to_grow(states.len(), memory);
        };
        if self.words.len() < size {
            // A copy is as fast as a fill, and in a debug build a hundred times faster.
            let count = WORDS_PER_UNIT.min(size - self.words.len());
            self.words.append_some(&[EMPTY; WORDS_PER_UNIT][..count]);
            return Ok(());
        }
        let keys = &mut [0; STATES_PER_UNIT];
        let count = states.write(first, self.kind != Kind::Hashed, keys);
        let Some(next) = self.enter_all(&keys[..count], first) else {
            return self.start_hashing(states.len(), memory);
        };
        self.growth = (next < states.len()).then_some((size, next));
        if self.growth.is_none() {
            let slots = Id::try_from(size).unwrap_or(Id::MAX);
            [self.room, self.capacity] = match self.kind {
                Kind::Hashed if size == FIRST_SLOTS => [slots / 4, slots / 8 * 7],
                Kind::Hashed => [slots >> sparseness(size), NO_ID.min(slots / 8 * 7)],
                Kind::Numbers | Kind::Marks => [NO_ID; 2],
            };
        }
        Ok(())
    }

    /// Enters states that all differ, numbered from `id` on, and gives the next number. `None` if the dense
    /// index collides.
    fn enter_all(&mut self, keys: &[Key], mut id: Id) -> Option<Id> {
        let has_marks = self.kind == Kind::Marks;
        if self.words.len() >= TINY_SLOTS {
            for &key in keys {
                self.prefetch(key, has_marks);
            }
        }
        if self.words.len() >= LARGE_SLOTS && self.kind == Kind::Hashed {
            // For what this fetches where keys collide.
            for &key in keys {
                self.guess(key);
            }
        }
        for &key in keys {
            if has_marks {
                self.mark(key).filter(|&is_new| is_new)?;
            } else if let Probe::Vacant(place) = self.probe(key, |_| None::<()>) {
                self.enter(place, key, id);
            } else {
                return None;
            }
            id += 1;
        }
        Some(id)
    }

    fn begin_to_grow(&mut self, states: Id, memory: &mut Memory) -> Result<(), Limit> {
        let slots = self.next_slots(states, memory);
        // Hashing first lets an index that is plainly broken show itself.
        if let Some((count, kind)) = self.index.filter(|_| states > 0) {
            let words = if kind == Kind::Marks {
                count.div_ceil(32)
            } else {
                count
            };
            if words <= (DENSE_FACTOR * slots).min(memory.left() / 2 / size_of::<Id>()) {
                self.index = None;
                return self.replace(kind, words, memory);
            }
        }
        if slots <= self.words.len().max(8) || states == NO_ID {
            self.room = self.capacity;
            return (states < self.room).then_some(()).ok_or(Limit::Memory);
        }
        self.replace(Kind::Hashed, slots, memory)
    }

    /// The size of the next hash table, a power of two. Near the memory limit it is no larger than the
    /// states that will fit need, nor than fits itself. If it is no larger than this one, this one is filled
    /// further.
    fn next_slots(&self, states: Id, memory: &Memory) -> usize {
        let slots = self.words.len();
        if slots == 0 {
            let least = FIRST_SLOTS.min(memory.left() / 32);
            return least.max(2 * states as usize + 1).next_power_of_two();
        }
        let wanted = LARGE_SLOTS.min(slots.saturating_mul(1 << sparseness(slots)));
        let wanted = wanted.max(slots.saturating_mul(2));
        let fitting = u128::from(states) * memory.limit() as u128 / memory.held().max(1) as u128;
        let needed = (fitting * 3 / 2).min(1 << 31).next_power_of_two();
        let affordable = 1 << (slots + memory.left() / size_of::<Id>()).ilog2();
        let needed = usize::try_from(needed).unwrap_or(usize::MAX);
        needed.min(wanted).min(affordable)
    }

    /// The dense index collided or left its range, so it is back to hashing for good.
    fn start_hashing(&mut self, states: Id, memory: &mut Memory) -> Result<(), Limit> {
        let slots = (2 * states as usize + FIRST_SLOTS).next_power_of_two();
        self.replace(Kind::Hashed, slots, memory)
    }

    fn replace(&mut self, kind: Kind, size: usize, memory: &mut Memory) -> Result<(), Limit> {
        self.kind = kind;
        [self.room, self.capacity] = [0; 2];
        self.growth = None;
        self.words.truncate(0);
        let slots = u32::try_from(size).map_err(|_| Limit::Memory)?;
        self.mask = if kind == Kind::Hashed {
            slots - 1
        } else {
            u32::MAX
        };
        if kind != Kind::Hashed || self.words.capacity() < size {
            memory.release(&mut self.words);
            memory.enlarge(&mut self.words, size)?;
        }
        self.growth = Some((size, 0));
        Ok(())
    }
}
