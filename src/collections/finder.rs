//! The table that leads from a state to its number: by hashing, or by the puzzle's dense index.
//!
//! Hashing is open-addressed. A slot is four bytes: a number, and in the bits that this leaves over,
//! part of the hash. Unlike a general hash map it can be prefetched, and most look-ups touch one
//! cache line of it.

use super::{Id, prefetch};
use crate::budget::Block;

/// A collision moves on to the next cache line of 16 slots, since neighbours are likely to have taken
/// the rest of this one.
const STRIDE: usize = 17;
pub(super) const EMPTY: u32 = u32::MAX;

/// What a state is looked up by: its hash, or its dense index.
pub(crate) type Key = u32;

/// What a store must tell about a state that it has seen before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Recall {
    Number,
    /// Only that it has, so a dense index needs one bit a state. Its number and label are then
    /// not told.
    Presence,
}

/// The result of a look-up.
pub(super) enum Probe<T> {
    Found(Id, T),
    /// The state is new, and belongs in this place.
    Vacant(usize),
    /// The dense index is out of range, or another state's.
    Collision,
}

#[derive(Clone)]
pub(super) struct Finder {
    /// The slots. For a dense index: a number at each index, or a bit that is cleared there.
    pub words: Block<u32>,
    /// What the words recall, if they are for a dense index.
    pub dense: Option<Recall>,
    /// The bits of a hash that choose a slot. The others are kept in it.
    pub mask: u32,
}

impl Finder {
    /// Starts to fetch the word that a look-up reads first.
    #[inline]
    pub(super) fn prefetch(&self, key: Key, is_dense: bool) {
        let has_bits = is_dense && matches!(self.dense, Some(Recall::Presence));
        prefetch(
            &self.words,
            if has_bits { key / 32 } else { key & self.mask } as usize,
        );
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
            } else if self.dense.is_some() {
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

    /// If the words are a bit for each dense index, and this one is in range: notes that its state has
    /// been seen, and says whether it is new.
    #[inline]
    pub(super) fn mark(&mut self, index: Key) -> Option<bool> {
        if !matches!(self.dense, Some(Recall::Presence)) {
            return None;
        }
        let word = self.words.get_mut(index as usize / 32)?;
        let bit = 1 << (index % 32);
        let is_new = *word & bit != 0;
        *word &= !bit;
        Some(is_new)
    }
}
