//! The states that a search has seen, numbered in the order of arrival, each with a label.
//!
//! They are found by hashing at first. A puzzle's dense index takes over once its array is no longer
//! much larger than the hash table, so a short search never clears it.
//!
//! To grow, the store frees its finder and enters all states in a new one, a few at a time. So a
//! search can pause in between, and the two tables never take memory together.

use std::task::{Poll, ready};
use std::{hash::Hash, mem};

use super::finder::{Finder, Key, Kind};
use super::{Arena, Id, NO_ID};
use crate::budget::{Budget, Memory};
use crate::{Limit, Puzzle};

/// The first hash table, which holds a search of 64 states in 1 kB.
const FIRST_SLOTS: usize = 1 << 8;
/// Up to this size a table stays in the cache, where collisions cost more than size does. So it is
/// filled to a quarter and grows fourfold, where a larger one is filled to a half and doubles.
const CACHED_SLOTS: usize = 1 << 17;
/// The dense index may take this many times the memory of the hash table that it replaces.
const DENSE_FACTOR: usize = 4;
/// One unit of upkeep clears so many words, or enters so many states.
const WORDS_PER_UNIT: usize = 1 << 8;
const STATES_PER_UNIT: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Seen {
    pub id: Id,
    pub is_new: bool,
}

/// What a store must tell about a state that it has seen before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Recall {
    Number,
    /// Only that it has, so a dense index needs one bit a state. The number may be [`NO_ID`].
    Presence,
}

#[derive(Clone)]
struct Node<S, L> {
    state: S,
    label: L,
}

#[derive(Clone)]
pub(crate) struct Store<S, L> {
    nodes: Arena<Node<S, L>>,
    finder: Finder,
    /// How many states it holds before it should grow: 0 while it grows.
    room: Id,
    /// While it grows, how many states the new finder knows.
    entered: Option<Id>,
    recall: Recall,
    /// The size of the puzzle's dense index, until that has been tried.
    index_count: Option<usize>,
}

impl<S: Clone + Eq + Hash, L> Store<S, L> {
    pub(crate) fn new(puzzle: &impl Puzzle<State = S>, recall: Recall) -> Self {
        Self {
            recall,
            index_count: (puzzle.index_count()).filter(|&count| count < u32::MAX as usize - 32),
            ..Self::hashed()
        }
    }

    /// A store that recalls numbers, and never uses a dense index.
    pub(crate) fn hashed() -> Self {
        Self {
            nodes: Arena::new(),
            finder: Finder::NONE,
            room: 0,
            entered: None,
            recall: Recall::Number,
            index_count: None,
        }
    }

    /// The number of states, which is also the number that the next one gets.
    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "no finder holds that many")]
    pub(crate) fn len(&self) -> Id {
        self.nodes.len() as Id
    }

    #[inline(always)]
    pub(crate) fn state(&self, id: Id) -> &S {
        &self.nodes[id as usize].state
    }

    /// `None` for [`NO_ID`].
    #[inline(always)]
    pub(crate) fn get(&self, id: Id) -> Option<&S> {
        self.nodes.get(id as usize).map(|node| &node.state)
    }

    #[inline(always)]
    pub(crate) fn label(&self, id: Id) -> &L {
        &self.nodes[id as usize].label
    }

    #[inline(always)]
    pub(crate) fn label_mut(&mut self, id: Id) -> &mut L {
        &mut self.nodes[id as usize].label
    }

    #[inline(always)]
    pub(crate) fn key(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> Key {
        self.finder.key(puzzle, state)
    }

    /// Whether look-ups wait for memory, so that prefetching pays.
    #[inline(always)]
    pub(crate) fn is_large(&self) -> bool {
        self.finder.len() > CACHED_SLOTS
    }

    /// Starts to fetch the first memory that a look-up needs.
    #[inline(always)]
    pub(crate) fn prefetch_key(&self, key: Key) {
        self.finder.prefetch(key);
    }

    /// The second step, once that memory has come: fetches the state to compare with.
    #[inline(always)]
    pub(crate) fn prefetch_match(&self, key: Key) {
        self.prefetch(self.finder.guess(key).min(self.len()));
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, id: Id) {
        self.nodes.prefetch(id as usize);
    }

    /// Whether it has no finder to go by. After a limit or a refusal it may stay so.
    #[inline]
    pub(crate) fn is_growing(&self) -> bool {
        self.room == 0
    }

    /// For a store that recalls numbers.
    #[inline]
    pub(crate) fn find(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> Option<Id> {
        debug_assert!(self.recall == Recall::Number);
        if self.is_growing() {
            return (0..self.len()).find(|&id| self.state(id) == state);
        }
        (self.finder).find(self.key(puzzle, state), |id| self.get(id) == Some(state))
    }

    /// Adds a state with its label, unless it has been seen.
    pub(crate) fn add(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        label: L,
        memory: &mut Memory,
    ) -> Result<Seen, Limit> {
        if self.len() >= self.room {
            self.grow_at_once(puzzle, memory)?;
        }
        let key = self.key(puzzle, &state);
        self.insert::<false>(puzzle, key, state, label, memory)
    }

    /// [`add`](Self::add) for the inner loops, which [`make_room`](Self::make_room) now and then.
    /// `EVENLY` does the same work whether or not the state is new, in place of a branch.
    #[inline(always)]
    pub(crate) fn insert<const EVENLY: bool>(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        mut key: Key,
        state: S,
        label: L,
        memory: &mut Memory,
    ) -> Result<Seen, Limit> {
        debug_assert!(self.entered.is_none(), "the store is growing");
        let (new, bytes) = (self.len(), puzzle.heap_bytes(&state));
        if bytes > memory.left() {
            return Err(Limit::Memory);
        }
        self.nodes.reserve(memory)?;
        let id = loop {
            let is_match = |id| (self.nodes.get(id as usize)).is_some_and(|n| n.state == state);
            match self.finder.claim::<EVENLY>(key, new, is_match) {
                Some(id) => break id,
                None => self.recover(puzzle, key, memory)?,
            }
            key = self.key(puzzle, &state);
        };
        let is_new = id == new;
        if EVENLY || is_new {
            self.nodes.push_if(is_new, Node { state, label });
            memory.exchange(0, bytes * usize::from(is_new));
        }
        Ok(Seen { id, is_new })
    }

    /// Grows if that is due. Nothing may be looked up until it is ready.
    #[inline(always)]
    pub(crate) fn make_room(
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

    fn grow_at_once(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        while self.len() >= self.room {
            self.grow_a_little(puzzle, memory)?;
        }
        Ok(())
    }

    /// Sees to a finder that could not take a `key`: one state had more children than there was room
    /// for, or the dense index is wrong, or the key was made for an earlier finder.
    #[cold]
    #[inline(never)]
    fn recover(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        key: Key,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        if matches!(key, Key::Index(_)) && self.finder.kind != Kind::Hashed {
            self.give_up_index(memory)?;
        }
        self.grow_at_once(puzzle, memory)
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
        let mut keys = [Key::Hash(0); STATES_PER_UNIT];
        let ids = (first..self.len()).take(STATES_PER_UNIT);
        for (id, key) in ids.clone().zip(&mut keys) {
            *key = self.key(puzzle, self.state(id));
            self.finder.prefetch(*key);
        }
        self.entered = Some(ids.clone().last().map_or(first, |last| last + 1));
        for (id, key) in ids.zip(keys) {
            if self.finder.claim::<false>(key, id, |_| false) != Some(id) {
                return self.give_up_index(memory);
            }
        }
        if self.entered == Some(self.len()) {
            let slots = Id::try_from(self.finder.len()).unwrap_or(NO_ID);
            self.entered = None;
            self.room = match self.finder.kind {
                Kind::Hashed if self.finder.len() < CACHED_SLOTS => slots / 4,
                Kind::Hashed => slots / 2,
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
        let wanted = match slots {
            0 => return FIRST_SLOTS.min(memory.left() / 16),
            ..CACHED_SLOTS => 4 * slots,
            _ => slots.saturating_mul(2),
        };
        let fitting = slots as u128 * memory.limit() as u128 / memory.held().max(1) as u128;
        let fitting = u32::try_from(fitting).unwrap_or(u32::MAX);
        wanted.min(fitting as usize)
    }

    /// The dense index collided or left its range, so it is back to hashing for good.
    fn give_up_index(&mut self, memory: &mut Memory) -> Result<(), Limit> {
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
