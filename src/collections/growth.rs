//! How a store grows: it frees its finder and enters all states in a new one, a few at a time. So a
//! search can pause in between, and the two tables never take memory together.
//!
//! In the cache, collisions cost more than size does. So a small hash table is kept sparse and grows
//! fast, and a large one is filled to a half and doubles. A puzzle's dense index takes over
//! once its array is no longer much larger than the hash table, so a short search never clears it.

use std::task::{Poll, ready};
use std::{hash::Hash, mem};

use super::finder::{Finder, Kind};
use super::store::{Recall, Store, index};
use super::{Id, NO_ID, hash};
use crate::budget::{Budget, Memory};
use crate::{Limit, Puzzle};

/// The first hash table, which holds a search of 64 states in 2 kB.
const FIRST_SLOTS: usize = 1 << 9;
/// A table below this size, 128 kB, costs next to nothing to clear.
const TINY_SLOTS: usize = 1 << 15;
/// From this size on, 512 kB, a table's memory costs more than its collisions.
const SMALL_SLOTS: usize = 1 << 17;
/// The dense index may take this many times the memory of the hash table that it replaces.
const DENSE_FACTOR: usize = 4;
/// One unit of upkeep clears so many words, or enters so many states.
const WORDS_PER_UNIT: usize = 1 << 8;
const STATES_PER_UNIT: usize = 16;

/// A hash table of this size is full at one state in 2ⁿ slots, and then grows 2ⁿ-fold.
fn sparseness(slots: usize) -> u32 {
    match slots {
        ..TINY_SLOTS => 3,
        TINY_SLOTS..SMALL_SLOTS => 2,
        _ => 1,
    }
}

impl<S: Clone + Eq + Hash, L> Store<S, L> {
    /// Grows if that is due. Nothing may be added until it is ready.
    #[inline(always)]
    pub(crate) fn make_room(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        budget: &mut Budget,
    ) -> Poll<Result<(), Limit>> {
        if self.len() < self.room {
            return Poll::Ready(Ok(()));
        }
        self.grow(puzzle, budget)
    }

    #[cold]
    #[inline(never)]
    fn grow(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        budget: &mut Budget,
    ) -> Poll<Result<(), Limit>> {
        while self.len() >= self.room {
            ready!(budget.pause());
            budget.upkeep()?;
            self.grow_a_little(puzzle, &mut budget.memory)?;
        }
        Poll::Ready(Ok(()))
    }

    /// Enters all the states that were [appended](Self::append), in a table of the final size.
    #[cfg(feature = "serde")]
    pub(crate) fn enter_all(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        self.replace_finder(
            Kind::Hashed,
            3 * self.nodes.len() + FIRST_SLOTS,
            &mut budget.memory,
        )?;
        while self.entered.is_some() {
            budget.upkeep()?;
            self.grow_a_little(puzzle, &mut budget.memory)?;
        }
        Ok(())
    }

    /// Grows without a pause. Hashes may be waiting, so the dense index does not take over.
    pub(super) fn grow_at_once(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        let index_count = self.index_count.take();
        while self.len() >= self.room {
            self.grow_a_little(puzzle, memory)?;
        }
        self.index_count = index_count;
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn grow_a_little(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        let Some(first) = self.entered else {
            return self.begin_to_grow(memory);
        };
        if self.finder.clear_some(WORDS_PER_UNIT) {
            return Ok(());
        }
        let (finder, nodes) = (
            &mut self.finder,
            self.nodes.run(first as usize, STATES_PER_UNIT),
        );
        self.entered = (first..).nth(nodes.len());
        if finder.kind == Kind::Hashed {
            let mut hashes = [0; STATES_PER_UNIT];
            for (place, node) in hashes.iter_mut().zip(nodes) {
                *place = hash(&node.state);
                finder.prefetch(finder.home(*place));
            }
            for (id, &hash) in (first..).zip(&hashes[..nodes.len()]) {
                let slot = finder.probe(hash, |_| false).unwrap_err();
                finder.enter(slot, hash, id);
            }
        } else if !(first..).zip(nodes).all(|(id, node)| {
            finder.claim_index(index(puzzle, &node.state), id, |_| false) == Some(id)
        }) {
            return self.give_up_index(memory);
        }
        if self.entered == Some(self.len()) {
            let slots = Id::try_from(self.finder.len()).unwrap_or(NO_ID);
            self.entered = None;
            self.room = match self.finder.kind {
                Kind::Hashed => slots >> sparseness(self.finder.len()),
                Kind::Numbers | Kind::Marks => NO_ID,
            };
        }
        Ok(())
    }

    fn begin_to_grow(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        let slots = self.next_slots(memory);
        let dense = self.index_count.map(|count| match self.recall {
            Recall::Number => (Kind::Numbers, count),
            Recall::Presence => (Kind::Marks, count.div_ceil(32)),
        });
        // Hashing first lets an index that is plainly broken show itself.
        if let Some((kind, words)) = dense
            && self.len() > 0
            && words <= (DENSE_FACTOR * slots).min(memory.left() / 2 / size_of::<Id>())
        {
            self.index_count = None;
            return self.replace_finder(kind, words, memory);
        }
        // A table that is barely larger would not repay its filling, so this one is filled further.
        if slots < self.finder.len() + self.finder.len() / 4 + 8 {
            self.room = self.finder.capacity;
            return (self.len() < self.room).then_some(()).ok_or(Limit::Memory);
        }
        self.replace_finder(Kind::Hashed, slots, memory)
    }

    /// The size of the next hash table. Near the memory limit that is the size which, with the states
    /// that it has room for, just reaches the limit.
    fn next_slots(&self, memory: &Memory) -> usize {
        let slots = self.finder.len();
        if slots == 0 {
            return FIRST_SLOTS.min(memory.left() / 16);
        }
        let wanted = slots.saturating_mul(1 << sparseness(slots));
        let fitting = slots as u128 * memory.limit() as u128 / memory.held().max(1) as u128;
        let fitting = u32::try_from(fitting).unwrap_or(u32::MAX);
        wanted.min(fitting as usize)
    }

    /// The dense index collided or left its range, so it is back to hashing for good.
    pub(super) fn give_up_index(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        self.replace_finder(Kind::Hashed, 5 * self.nodes.len() + FIRST_SLOTS, memory)
    }

    fn replace_finder(&mut self, kind: Kind, len: usize, memory: &mut Memory) -> Result<(), Limit> {
        mem::replace(&mut self.finder, Finder::NONE).free(memory);
        (self.room, self.entered) = (0, None);
        self.finder = Finder::new(kind, len, memory)?;
        self.entered = Some(0);
        Ok(())
    }
}
