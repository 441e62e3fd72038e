//! The table that leads from a state to its number: by hashing, or by the puzzle's dense index.
//!
//! Hashing is open-addressed. A slot is four bytes: a number, and in the bits that this leaves over,
//! part of the hash. Unlike a general hash map it can be prefetched, and most look-ups touch one
//! cache line of it.

use std::hint::select_unpredictable;

use super::{Id, NO_ID, home, prefetch};
use crate::Limit;
use crate::budget::Memory;

/// A table of up to this size stays in the cache.
const CACHED_WORDS: usize = 1 << 16;
const EMPTY: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A slot for each of some hashes.
    Hashed,
    /// The number of the state at each dense index.
    Numbers,
    /// A bit for each dense index, which is cleared when its state is seen.
    Marks,
}

#[derive(Clone)]
pub(super) struct Finder {
    pub kind: Kind,
    /// The first words, while the others have yet to be [cleared](Self::clear_some).
    words: Vec<u32>,
    len: usize,
    /// A hash times this is its part of a slot.
    tag_unit: u32,
    /// How many states it can hold at the very most.
    pub capacity: Id,
}

impl Finder {
    /// A table that can hold nothing.
    pub(super) const NONE: Self = Self {
        kind: Kind::Hashed,
        words: Vec::new(),
        len: 0,
        tag_unit: 0,
        capacity: 0,
    };

    /// A table of `len` words, which has to be cleared before it is used.
    pub(super) fn new(kind: Kind, len: usize, memory: &mut Memory) -> Result<Self, Limit> {
        let slots = u32::try_from(len).map_err(|_| Limit::Memory)?;
        Ok(Self {
            kind,
            words: memory.table(len)?,
            len,
            tag_unit: slots.checked_next_power_of_two().unwrap_or(0),
            capacity: match kind {
                Kind::Hashed => (slots / 8 * 7).min(NO_ID),
                Kind::Numbers | Kind::Marks => NO_ID,
            },
        })
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Clears up to so many more `words`, and says whether there were any.
    pub(super) fn clear_some(&mut self, words: usize) -> bool {
        let cleared = self.words.len();
        self.words
            .resize(self.len.min(cleared.saturating_add(words)), EMPTY);
        cleared < self.len
    }

    pub(super) fn free(self, memory: &mut Memory) {
        memory.free(self.words);
    }

    /// Whether look-ups wait for memory, so that prefetching pays.
    #[inline(always)]
    pub(super) fn is_large(&self) -> bool {
        self.len > CACHED_WORDS
    }

    /// The first slot for a hash.
    #[inline(always)]
    pub(super) fn home(&self, hash: u32) -> usize {
        home(hash, self.words.len())
    }

    /// The word for a dense index.
    #[inline(always)]
    pub(super) fn place(&self, index: u32) -> usize {
        index as usize >> if self.kind == Kind::Marks { 5 } else { 0 }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, word: usize) {
        prefetch(&self.words, word);
    }

    /// The number that a look-up of `hash` compares with first. It is too high if there is none.
    #[inline(always)]
    pub(super) fn guess(&self, hash: u32) -> Id {
        self.number(self.home(hash)) ^ self.tag(hash)
    }

    /// The number at a dense index. It is too high if there is none.
    #[inline(always)]
    pub(super) fn number(&self, index: usize) -> Id {
        self.words.get(index).copied().unwrap_or(EMPTY)
    }

    /// Whether this is a table of numbers, and has none at a dense index.
    #[inline(always)]
    pub(super) fn is_vacant(&self, index: usize) -> bool {
        self.kind == Kind::Numbers && self.words.get(index) == Some(&EMPTY)
    }

    #[inline(always)]
    fn tag(&self, hash: u32) -> u32 {
        hash.wrapping_mul(self.tag_unit)
    }

    #[inline(always)]
    fn after(&self, slot: usize) -> usize {
        if slot + 1 == self.words.len() {
            0
        } else {
            slot + 1
        }
    }

    /// The number under `hash` that `is_match` accepts, or else the empty slot where it belongs.
    /// Where the hash differs, `is_match` is shown a number that is too high to be a state's.
    #[inline(always)]
    pub(super) fn probe(&self, hash: u32, is_match: impl Fn(Id) -> bool) -> Result<Id, usize> {
        let (mut at, tag) = (self.home(hash), self.tag(hash));
        loop {
            match self.words.get(at) {
                None | Some(&EMPTY) => return Err(at),
                Some(slot) if is_match(slot ^ tag) => return Ok(slot ^ tag),
                Some(_) => at = self.after(at),
            }
        }
    }

    /// Fills the empty `slot` that a [probe](Self::probe) ended at.
    #[inline(always)]
    pub(super) fn enter(&mut self, slot: usize, hash: u32, id: Id) {
        debug_assert!(self.words[slot] == EMPTY && id < self.capacity);
        self.words[slot] = id | self.tag(hash);
    }

    /// The number under `hash` that `is_match` accepts, or else `new`, which is entered. `is_match`
    /// is shown numbers below `new`, or 0.
    ///
    /// No processor predicts whether a state is new, so only a collision takes a branch. What is
    /// read does not depend on `new`, or each look-up would wait for the cache miss of the last.
    #[inline(always)]
    pub(super) fn claim(&mut self, hash: u32, new: Id, is_match: impl Fn(Id) -> bool) -> Id {
        debug_assert!(self.kind == Kind::Hashed && new < self.capacity);
        let (mut at, tag) = (self.home(hash), self.tag(hash));
        loop {
            let slot = &mut self.words[at];
            let is_empty = *slot == EMPTY;
            let old = select_unpredictable(is_empty, 0, *slot ^ tag);
            if old < self.capacity && is_empty | is_match(old) {
                let id = select_unpredictable(is_empty, new, old);
                *slot = id | tag;
                return id;
            }
            at = self.after(at);
        }
    }

    /// [`claim`](Self::claim) by a dense index. Marks give [`NO_ID`] for a state that they know.
    ///
    /// `None` if the index is out of range or another state's, or if the table is no longer dense.
    #[inline(always)]
    pub(super) fn claim_index(
        &mut self,
        index: u32,
        new: Id,
        is_match: impl Fn(Id) -> bool,
    ) -> Option<Id> {
        match self.kind {
            Kind::Marks if new < NO_ID => {
                let (word, bit) = (self.words.get_mut(index as usize / 32)?, 1 << (index % 32));
                let is_new = *word & bit != 0;
                *word &= !bit;
                Some(select_unpredictable(is_new, new, NO_ID))
            }
            Kind::Numbers if new < NO_ID => {
                let id = self.words.get_mut(index as usize)?;
                *id = new.min(*id);
                (*id == new || is_match(*id)).then_some(*id)
            }
            _ => None,
        }
    }
}
