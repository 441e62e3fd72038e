//! The table that leads from a state to its number: by hashing, or by the puzzle's dense index.
//!
//! Hashing is open-addressed. A slot is four bytes: a number, and in the bits that this leaves over,
//! part of the hash. Unlike a general hash map it can be prefetched, and most look-ups touch one
//! cache line of it.

use std::hint::select_unpredictable;

use super::{Id, NO_ID, hash, home, prefetch};
use crate::budget::Memory;
use crate::{Limit, Puzzle};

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

/// What a state is looked up by.
#[derive(Clone, Copy)]
pub(crate) enum Key {
    Hash(u32),
    Index(u32),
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

    #[inline(always)]
    pub(super) fn key<P: Puzzle>(&self, puzzle: &P, state: &P::State) -> Key {
        if puzzle.index_count().is_none() || self.kind == Kind::Hashed {
            Key::Hash(hash(state))
        } else {
            Key::Index(puzzle.index(state).try_into().unwrap_or(u32::MAX))
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: Key) {
        let word = match key {
            Key::Hash(hash) => home(hash, self.words.len()),
            Key::Index(index) if self.kind == Kind::Marks => index as usize / 32,
            Key::Index(index) => index as usize,
        };
        prefetch(&self.words, word);
    }

    /// The number that a look-up will compare with first. It is too high if there is none.
    #[inline(always)]
    pub(super) fn guess(&self, key: Key) -> Id {
        let word = |at: usize| self.words.get(at).copied().unwrap_or(EMPTY);
        match key {
            Key::Hash(hash) => word(home(hash, self.words.len())) ^ self.tag(hash),
            Key::Index(index) if self.kind == Kind::Numbers => word(index as usize),
            Key::Index(_) => NO_ID,
        }
    }

    #[inline(always)]
    fn tag(&self, hash: u32) -> u32 {
        hash.wrapping_mul(self.tag_unit)
    }

    /// The number under `key` that `is_match` accepts. It may be shown numbers that no state has.
    #[inline]
    pub(super) fn find(&self, key: Key, is_match: impl Fn(Id) -> bool) -> Option<Id> {
        match key {
            Key::Hash(hash) => self.probe(hash, is_match).ok(),
            Key::Index(_) => Some(self.guess(key)).filter(|&id| is_match(id)),
        }
    }

    /// The number under `hash` that `is_match` accepts, or else the empty slot where it belongs.
    #[inline(always)]
    fn probe(&self, hash: u32, is_match: impl Fn(Id) -> bool) -> Result<Id, usize> {
        let (mut at, tag) = (home(hash, self.words.len()), self.tag(hash));
        loop {
            match self.words.get(at) {
                None | Some(&EMPTY) => return Err(at),
                Some(slot) if is_match(slot ^ tag) => return Ok(slot ^ tag),
                Some(_) => at = self.after(at),
            }
        }
    }

    #[inline(always)]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.words.len() {
            0
        } else {
            at + 1
        }
    }

    /// The number under `key` that `is_match` accepts, or else `new`, which is entered. Marks give
    /// [`NO_ID`] for a state that they know.
    ///
    /// `None` if the table is full, the key is of another kind, or the dense index is wrong.
    #[inline(always)]
    pub(super) fn claim<const EVENLY: bool>(
        &mut self,
        key: Key,
        new: Id,
        is_match: impl Fn(Id) -> bool,
    ) -> Option<Id> {
        if new >= self.capacity {
            return None;
        }
        match (key, self.kind) {
            (Key::Hash(hash), Kind::Hashed) if EVENLY => {
                Some(self.claim_evenly(hash, new, is_match))
            }
            (Key::Hash(hash), Kind::Hashed) => {
                Some(self.probe(hash, is_match).unwrap_or_else(|at| {
                    self.words[at] = new | self.tag(hash);
                    new
                }))
            }
            (Key::Index(index), Kind::Numbers) => {
                let id = self.words.get_mut(index as usize)?;
                *id = new.min(*id);
                (*id == new || is_match(*id)).then_some(*id)
            }
            (Key::Index(index), Kind::Marks) => {
                let (word, bit) = (self.words.get_mut(index as usize / 32)?, 1 << (index % 32));
                let is_new = *word & bit != 0;
                *word &= !bit;
                Some(select_unpredictable(is_new, new, NO_ID))
            }
            _ => None,
        }
    }

    /// No processor predicts whether a state is new, so here only a collision takes a branch. What
    /// is read does not depend on `new`, or each look-up would wait for the cache miss of the last.
    #[inline(always)]
    fn claim_evenly(&mut self, hash: u32, new: Id, is_match: impl Fn(Id) -> bool) -> Id {
        let (mut at, tag) = (home(hash, self.words.len()), self.tag(hash));
        loop {
            let slot = self.words[at];
            let old = slot ^ tag;
            let is_match = is_match(select_unpredictable(old < self.capacity, old, 0));
            let known = select_unpredictable(is_match, old, EMPTY);
            let id = select_unpredictable(slot == EMPTY, new, known);
            if id <= new {
                self.words[at] = id | tag;
                return id;
            }
            at = self.after(at);
        }
    }
}
