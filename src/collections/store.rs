//! The states that a search has seen, numbered in the order of arrival, each with a label.

use std::hash::Hash;

use super::finder::{Finder, Kind};
use super::{Arena, Id, NO_ID, hash};
use crate::budget::Memory;
use crate::{Limit, Puzzle};

/// Duplicates lie near the frontier, so up to this width the states that matter stay in the cache.
const NARROW_FRONTIER: u64 = 1 << 13;
/// A new state's slot is anywhere, so beyond this size, 1 MiB, even a narrow search misses the cache.
const QUICK_SLOTS: usize = 1 << 18;

#[derive(Clone, Copy)]
pub(crate) struct Seen {
    pub id: Id,
    pub is_new: bool,
}

/// What a store must tell about a state that it has seen before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Recall {
    Number,
    /// Only that it has, so a dense index needs one bit a state. The number may be `NO_ID`.
    Presence,
}

#[derive(Clone)]
pub(super) struct Node<S, L> {
    pub state: S,
    label: L,
}

#[derive(Clone)]
pub(crate) struct Store<S, L> {
    pub(super) nodes: Arena<Node<S, L>>,
    pub(super) finder: Finder,
    /// How many states it holds before it should grow: 0 while it grows.
    pub(super) room: Id,
    /// While it grows, how many states the new finder knows.
    pub(super) entered: Option<Id>,
    pub(super) recall: Recall,
    /// The size of the puzzle's dense index, until that has been tried.
    pub(super) index_count: Option<usize>,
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

    /// Adds a state that is known to be new. Nothing is found until [`enter_all`](Self::enter_all).
    #[cfg(feature = "serde")]
    #[inline]
    pub(crate) fn append(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        label: L,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        memory.charge(puzzle.heap_bytes(&state))?;
        self.nodes.push(Node { state, label }, memory)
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

    /// `None` for `NO_ID`.
    #[inline(always)]
    pub(crate) fn get(&self, id: Id) -> Option<&S> {
        self.nodes.get(id as usize).map(|node| &node.state)
    }

    /// [`get`](Self::get), but only from the last chunk.
    #[inline(always)]
    pub(crate) fn recent(&self, id: Id) -> Option<&S> {
        self.nodes.recent(id as usize).map(|node| &node.state)
    }

    /// [`get`](Self::get), equally fast for old and new states.
    #[inline(always)]
    pub(crate) fn get_evenly(&self, id: Id) -> Option<&S> {
        (self.nodes.get_evenly(id as usize))
            .filter(|_| id != NO_ID)
            .map(|node| &node.state)
    }

    #[inline(always)]
    pub(crate) fn node(&self, id: Id) -> (&S, &L) {
        let Node { state, label } = &self.nodes[id as usize];
        (state, label)
    }

    #[inline(always)]
    pub(crate) fn label(&self, id: Id) -> &L {
        &self.nodes[id as usize].label
    }

    #[inline(always)]
    pub(crate) fn label_mut(&mut self, id: Id) -> &mut L {
        &mut self.nodes[id as usize].label
    }

    /// Whether states are looked up by hashing, and not by their dense index.
    #[inline(always)]
    pub(crate) fn is_hashed(&self) -> bool {
        self.finder.kind == Kind::Hashed
    }

    /// Whether look-ups wait for memory, so that prefetching pays.
    #[inline(always)]
    pub(crate) fn is_large(&self) -> bool {
        self.finder.is_large()
    }

    /// Whether a look-up is so quick that gathering states for it would cost more than it saves,
    /// while so many states are on the `frontier`.
    #[inline(always)]
    pub(crate) fn is_quick(&self, frontier: impl FnOnce() -> u64) -> bool {
        match self.finder.kind {
            Kind::Hashed => {
                self.nodes.is_one_chunk()
                    && (!self.is_large()
                        || self.finder.len() <= QUICK_SLOTS && frontier() <= NARROW_FRONTIER)
            }
            Kind::Numbers => frontier() <= NARROW_FRONTIER,
            Kind::Marks => false,
        }
    }

    /// Whether it has no finder to go by. After a limit or a refusal it may stay so.
    #[inline]
    pub(crate) fn is_growing(&self) -> bool {
        self.room == 0
    }

    /// What a state is looked up by.
    #[inline(always)]
    pub(crate) fn key<const HASHED: bool>(puzzle: &impl Puzzle<State = S>, state: &S) -> u32 {
        if HASHED {
            hash(state)
        } else {
            index(puzzle, state)
        }
    }

    /// Prefetches the memory that a look-up needs first.
    #[inline(always)]
    pub(crate) fn prefetch_key<const HASHED: bool>(&self, key: u32) {
        let finder = &self.finder;
        finder.prefetch(if HASHED {
            finder.home(key)
        } else {
            finder.place(key)
        });
    }

    /// Prefetches what [`find`](Self::find) or [`add`](Self::add) will need first.
    #[inline]
    pub(crate) fn prefetch_look_up(&self, state: &S) {
        if self.is_hashed() {
            self.prefetch_key::<true>(hash(state));
        }
    }

    /// The second step, once that memory has come: prefetches the state to compare with.
    #[inline(always)]
    pub(crate) fn prefetch_match<const HASHED: bool>(&self, key: u32) {
        if HASHED {
            self.prefetch(self.finder.guess(key));
        } else if self.finder.kind == Kind::Numbers {
            self.prefetch(self.finder.number(key as usize));
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, id: Id) {
        self.nodes.prefetch(id.min(self.len()) as usize);
    }

    /// For a store that recalls numbers.
    #[inline]
    pub(crate) fn find(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> Option<Id> {
        debug_assert!(self.recall == Recall::Number);
        let is_match = |id| id < self.len() && self.holds(id, state);
        if self.is_growing() {
            (0..self.len()).find(|&id| is_match(id))
        } else if self.is_hashed() {
            self.finder.probe(hash(state), is_match).ok()
        } else {
            Some(self.finder.number(puzzle.index(state))).filter(|&id| is_match(id))
        }
    }

    #[inline(always)]
    fn holds(&self, id: Id, state: &S) -> bool {
        (self.nodes.get_evenly(id as usize)).is_some_and(|node| node.state == *state)
    }

    /// Adds a state with its label, unless it has been seen, and grows at once if that is due.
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
        if self.is_hashed() {
            self.add_by_key::<true>(puzzle, (hash(&state), state), label, memory)
        } else {
            self.add_by_key::<false>(puzzle, (index(puzzle, &state), state), label, memory)
        }
    }

    /// Where the faster ways end up if something is full, or the dense index is wrong.
    #[cold]
    #[inline(never)]
    pub(crate) fn add_slowly(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        label: L,
        memory: &mut Memory,
    ) -> Result<Seen, Limit> {
        self.nodes.reserve(memory)?;
        let id = loop {
            if puzzle.heap_bytes(&state) > memory.left() {
                return Err(Limit::Memory);
            }
            let claimed = if self.is_hashed() {
                self.claim::<true>(hash(&state), &state)
            } else {
                self.claim::<false>(index(puzzle, &state), &state)
            };
            match claimed {
                Some(id) => break id,
                None if self.is_hashed() => {}
                None => self.give_up_index(memory)?,
            }
            self.grow_at_once(puzzle, memory)?;
        };
        Ok(self.keep(puzzle, id, Node { state, label }, memory))
    }

    /// [`add`](Self::add) by a [`key`](Self::key), with no branch on whether the state is new. The
    /// caller [makes room](Self::make_room) now and then.
    #[inline(always)]
    pub(crate) fn add_by_key<const HASHED: bool>(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        (key, state): (u32, S),
        label: L,
        memory: &mut Memory,
    ) -> Result<Seen, Limit> {
        let fits = self.nodes.has_room() && puzzle.heap_bytes(&state) <= memory.left();
        match if fits {
            self.claim::<HASHED>(key, &state)
        } else {
            None
        } {
            Some(id) => Ok(self.keep(puzzle, id, Node { state, label }, memory)),
            None => self.add_slowly(puzzle, state, label, memory),
        }
    }

    /// [`add_by_key`](Self::add_by_key) by the shortest way, which copies the state. `None` leaves it
    /// to [`add_slowly`](Self::add_slowly): something is full, or the state owns memory, or it may be
    /// in an older chunk, where only a store that `IS_LARGE` looks.
    #[inline(always)]
    pub(crate) fn add_quickly<const HASHED: bool, const IS_LARGE: bool>(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        (key, state): (u32, &S),
        label: L,
    ) -> Option<Seen> {
        let is_match = |id| {
            if IS_LARGE {
                id < self.len() && self.holds(id, state)
            } else {
                self.recent(id) == Some(state)
            }
        };
        let (found, is_sure) = if HASHED {
            (
                self.finder.probe(key, is_match),
                IS_LARGE || self.nodes.is_one_chunk(),
            )
        } else {
            let id = self.finder.number(key as usize);
            let found = is_match(id).then_some(id).ok_or(key as usize);
            (found, self.finder.is_vacant(key as usize))
        };
        let fits = |id| {
            id < self.finder.capacity && self.nodes.has_room() && puzzle.heap_bytes(state) == 0
        };
        match (found, self.len()) {
            (Ok(id), _) => Some(Seen { id, is_new: false }),
            (Err(slot), id) if is_sure && fits(id) => {
                let state = state.clone();
                self.nodes.push_if(true, Node { state, label });
                self.finder.enter(slot, if HASHED { key } else { 0 }, id);
                Some(Seen { id, is_new: true })
            }
            _ => None,
        }
    }

    /// The number of a state, which is entered as the next one if it is new. `None` if the finder is
    /// full, or the dense index is wrong.
    #[inline(always)]
    fn claim<const HASHED: bool>(&mut self, key: u32, state: &S) -> Option<Id> {
        debug_assert!(self.entered.is_none(), "the store is growing");
        let (new, nodes) = (self.len(), &self.nodes);
        let is_match =
            |id| (nodes.get_evenly(id as usize)).is_some_and(|node| node.state == *state);
        if HASHED {
            (new < self.finder.capacity).then(|| self.finder.claim(key, new, is_match))
        } else {
            self.finder.claim_index(key, new, is_match)
        }
    }

    /// Keeps a node if the number that it was given is the next one.
    #[inline(always)]
    fn keep(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        id: Id,
        node: Node<S, L>,
        memory: &mut Memory,
    ) -> Seen {
        let is_new = id == self.len();
        memory.exchange(0, puzzle.heap_bytes(&node.state) * usize::from(is_new));
        self.nodes.push_if(is_new, node);
        Seen { id, is_new }
    }
}

/// The dense index of a state. One that is out of range stays so.
#[inline(always)]
pub(super) fn index<P: Puzzle>(puzzle: &P, state: &P::State) -> u32 {
    puzzle.index(state).try_into().unwrap_or(u32::MAX)
}
