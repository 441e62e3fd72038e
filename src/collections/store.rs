//! The states that a search has seen, numbered in the order of arrival, each with a label.

use std::hash::Hash;

use super::arena::Arena;
use super::hash::local_hash;
use super::table::{Id, Key, Keys, Kind, NO_ID, Probe, Table};
use crate::budget::{Budget, Memory, Stop, owned_bytes};
use crate::error::Limit;
use crate::puzzle::Puzzle;

/// A state that has been added, or was there already.
#[derive(Clone, Copy)]
pub(crate) struct Added {
    pub id: Id,
    pub is_new: bool,
}

pub(crate) enum Entry<L> {
    /// With its number and its label.
    Known(Id, L),
    New(Vacancy),
}

/// The place for a new state.
#[derive(Clone, Copy)]
pub(crate) struct Vacancy {
    place: usize,
    key: Key,
}

#[derive(Clone)]
pub(crate) struct Store<S, L> {
    nodes: Arena<(S, L)>,
    table: Table,
}

impl<S: Eq + Hash, L> Store<S, L> {
    /// A store that goes by the puzzle's dense index once that pays, if there is one.
    pub(crate) fn new(puzzle: &impl Puzzle<State = S>) -> Self {
        Self::with(Table::new(puzzle.index_count(), Kind::Numbers))
    }

    /// The same with one bit for each index. It tells that a state has been seen, but not its number.
    pub(crate) fn marking(puzzle: &impl Puzzle<State = S>) -> Self {
        Self::with(Table::new(puzzle.index_count(), Kind::Marks))
    }

    /// A store that never uses a dense index.
    pub(crate) fn hashed() -> Self {
        Self::with(Table::new(None, Kind::Hashed))
    }

    fn with(table: Table) -> Self {
        let nodes = Arena::new();
        Self { nodes, table }
    }

    /// Forgets all states, and keeps memory for the next ones.
    pub(crate) fn reuse(&mut self) {
        self.nodes.reuse();
        self.table.reuse();
    }

    /// The number of states, which is also the number that the next one gets.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "no table holds that many")]
    pub(crate) fn len(&self) -> Id {
        self.nodes.len() as Id
    }

    /// `None` for `NO_ID`.
    #[inline]
    pub(crate) fn get(&self, id: Id) -> Option<&S> {
        match self.nodes.get(id as usize) {
            Some((state, _)) => Some(state),
            None => None,
        }
    }

    #[inline]
    pub(crate) fn node(&self, id: Id) -> &(S, L) {
        &self.nodes[id as usize]
    }

    #[inline]
    pub(crate) fn state(&self, id: Id) -> &S {
        &self.nodes[id as usize].0
    }

    #[inline]
    pub(crate) fn label(&self, id: Id) -> &L {
        &self.nodes[id as usize].1
    }

    #[inline]
    pub(crate) fn label_mut(&mut self, id: Id) -> &mut L {
        &mut self.nodes[id as usize].1
    }

    /// The states from its root to this one, by the `parent` in each label.
    pub(crate) fn path_to(&self, mut id: Id, parent: impl Fn(&L) -> Id) -> Vec<&S> {
        /// Most paths have no more states, and so take one allocation.
        const USUAL_PATH: usize = 64;
        let mut path = Vec::with_capacity(USUAL_PATH);
        while let Some((state, label)) = self.nodes.get(id as usize) {
            path.push(state);
            id = parent(label);
        }
        path.reverse();
        path
    }

    /// Whether it has no table to go by. After a limit or a refusal it may stay so.
    #[inline]
    pub(crate) fn is_growing(&self) -> bool {
        self.table.room == 0
    }

    /// Whether it goes by the dense index. For a puzzle with none the compiler sees the answer, and
    /// drops the code for one.
    #[inline]
    pub(crate) fn is_dense(&self, puzzle: &impl Puzzle<State = S>) -> bool {
        self.table.kind != Kind::Hashed && puzzle.index_count().is_some()
    }

    /// Whether it goes by a bit for each dense index, which is fastest for many states at once.
    #[inline]
    pub(crate) fn has_marks(&self, puzzle: &impl Puzzle<State = S>) -> bool {
        self.table.kind == Kind::Marks && puzzle.index_count().is_some()
    }

    /// What `state` is looked up by.
    #[inline(always)]
    pub(crate) fn key(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> Key {
        if self.is_dense(puzzle) {
            index(puzzle, state)
        } else {
            local_hash(state)
        }
    }

    /// Starts to fetch the word that a look-up of `key` reads first.
    #[inline]
    pub(crate) fn prefetch_slot(&self, puzzle: &impl Puzzle<State = S>, key: Key) {
        self.table.prefetch(key, self.has_marks(puzzle));
    }

    /// [`key`](Self::key), once the dense index has been given up. Inlined, the compiler would work that
    /// out ahead for every state.
    #[cold]
    #[inline(never)]
    pub(crate) fn new_key(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> Key {
        self.key(puzzle, state)
    }

    /// Once a key's slot has come, this starts to fetch the state to compare with.
    #[inline]
    pub(crate) fn prefetch_match(&self, key: Key) {
        self.prefetch(self.table.guess(key));
    }

    #[inline]
    pub(crate) fn prefetch(&self, id: Id) {
        self.nodes.prefetch(id.min(self.len()) as usize);
    }

    /// The number of a state. The store must not be [marking](Self::marking).
    #[inline]
    pub(crate) fn find(&self, puzzle: &impl Puzzle<State = S>, state: &S) -> Option<Id> {
        if self.is_growing() {
            return (0..self.len()).find(|&id| self.state(id) == state);
        }
        match self.probe(self.key(puzzle, state), state) {
            Probe::Found(id, _) => Some(id),
            Probe::Vacant(_) | Probe::Collision => None,
        }
    }

    #[inline(always)]
    fn probe(&self, key: Key, state: &S) -> Probe<&L> {
        self.table.probe(
            key,
            #[inline(always)]
            |id| match self.nodes.get(id as usize) {
                Some((stored, label)) if stored == state => Some(label),
                _ => None,
            },
        )
    }

    /// Looks a state up, and makes sure that there is a place for it if it is new.
    ///
    /// A key holds for as long as [`is_dense`](Self::is_dense) stays the same. The caller
    /// [makes room](Self::make_room) now and then, or else this grows the table without a pause.
    #[inline(always)]
    pub(crate) fn entry(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        mut key: Key,
        state: &S,
        memory: &mut Memory,
    ) -> Result<Entry<L>, Limit>
    where
        L: Copy,
    {
        loop {
            match self.probe(key, state) {
                Probe::Found(id, &label) => return Ok(Entry::Known(id, label)),
                Probe::Vacant(place) if self.len() < self.table.capacity => {
                    return Ok(Entry::New(Vacancy { place, key }));
                }
                _ => {
                    self.table.grow_at_once(&(puzzle, &self.nodes), memory)?;
                    if puzzle.index_count().is_some() {
                        key = self.new_key(puzzle, state);
                    }
                }
            }
        }
    }

    /// Adds the state that the last [`entry`](Self::entry) found to be new, and gives its number.
    #[inline(always)]
    pub(crate) fn insert(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        Vacancy { place, key }: Vacancy,
        (state, label): (S, L),
        memory: &mut Memory,
    ) -> Result<Id, Limit> {
        let id = self.len();
        self.append(puzzle, state, label, memory)?;
        self.table.enter(place, key, id);
        Ok(id)
    }

    /// Adds a state with its label, unless it has been seen. `None`
    /// if memory is full, since a `Result` of this size costs 15 instructions to pack and unpack.
    #[inline(always)]
    pub(crate) fn see(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        key: Key,
        (state, label): (S, L),
        memory: &mut Memory,
    ) -> Option<Added>
    where
        L: Copy,
    {
        if self.has_marks(puzzle)
            && let Some(is_new) = self.table.mark(key)
        {
            // No processor predicts whether a state is new, so this takes no branch on that.
            let id = self.len();
            memory
                .charge(owned_bytes(puzzle, &state) * usize::from(is_new))
                .ok()?;
            self.nodes.push_if(is_new, (state, label), memory).ok()?;
            return (id < NO_ID).then_some(Added { id, is_new });
        }
        Some(match self.entry(puzzle, key, &state, memory).ok()? {
            Entry::Known(id, _) => Added { id, is_new: false },
            Entry::New(vacancy) => Added {
                id: self.insert(puzzle, vacancy, (state, label), memory).ok()?,
                is_new: true,
            },
        })
    }

    /// [`see`](Self::see) for one state on its own, which makes room without a pause.
    pub(crate) fn add(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        label: L,
        memory: &mut Memory,
    ) -> Result<Added, Limit>
    where
        L: Copy,
    {
        if self.len() >= self.table.room {
            self.table.grow_at_once(&(puzzle, &self.nodes), memory)?;
        }
        self.see(puzzle, self.key(puzzle, &state), (state, label), memory)
            .ok_or(Limit::Memory)
    }

    /// [`add`](Self::add) for a [hashed](Self::hashed) store that has no puzzle, whose states need not even be
    /// `Clone`. What they own is not counted. `None` if memory is full.
    #[inline(always)]
    pub(crate) fn add_hashed(&mut self, state: S, label: L, memory: &mut Memory) -> Option<Added> {
        if self.len() >= self.table.room {
            self.table.grow_at_once(&self.nodes, memory).ok()?;
        }
        let key = local_hash(&state);
        match self.probe(key, &state) {
            Probe::Found(id, _) => Some(Added { id, is_new: false }),
            Probe::Vacant(place) => {
                let id = self.len();
                self.nodes.push((state, label), memory).ok()?;
                self.table.enter(place, key, id);
                Some(Added { id, is_new: true })
            }
            Probe::Collision => None,
        }
    }

    /// [`find`](Self::find) for a store that has no dense index, and is not growing.
    #[inline]
    pub(crate) fn find_hashed(&self, state: &S) -> Option<Id> {
        match self.probe(local_hash(state), state) {
            Probe::Found(id, _) => Some(id),
            Probe::Vacant(_) | Probe::Collision => None,
        }
    }

    /// Adds a state that is known to be new, and does not enter it in the table. A store can be loaded
    /// so: [`make_room`](Self::make_room) then makes its first table, with all states.
    #[inline(always)]
    pub(crate) fn append(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        label: L,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        let state = memory.keep(puzzle, state)?;
        self.nodes.push((state, label), memory)
    }

    /// Grows the table if that is due. After a pause, nothing may be inserted until this has succeeded.
    #[inline]
    pub(crate) fn make_room(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        if self.len() < self.table.room {
            return Ok(());
        }
        self.table.grow(&(puzzle, &self.nodes), budget)
    }
}

/// The dense index of a state. One that is out of range stays so.
#[inline]
fn index<P: Puzzle>(puzzle: &P, state: &P::State) -> Key {
    puzzle.index(state).try_into().unwrap_or(Key::MAX)
}

impl<S: Hash, L> Keys for Arena<(S, L)> {
    fn len(&self) -> Id {
        Id::try_from(self.len()).unwrap_or(Id::MAX)
    }

    fn write(&self, first: Id, _: bool, keys: &mut [Key]) -> usize {
        let nodes = self.rest_of_chunk(first as usize);
        for (key, (state, _)) in keys.iter_mut().zip(nodes) {
            *key = local_hash(state);
        }
        keys.len().min(nodes.len())
    }
}

impl<P: Puzzle, L> Keys for (&P, &Arena<(P::State, L)>) {
    fn len(&self) -> Id {
        Id::try_from(self.1.len()).unwrap_or(Id::MAX)
    }

    fn write(&self, first: Id, is_dense: bool, keys: &mut [Key]) -> usize {
        let &(puzzle, nodes) = self;
        let is_dense = is_dense && puzzle.index_count().is_some();
        let nodes = nodes.rest_of_chunk(first as usize);
        for (key, (state, _)) in keys.iter_mut().zip(nodes) {
            *key = if is_dense {
                index(puzzle, state)
            } else {
                local_hash(state)
            };
        }
        keys.len().min(nodes.len())
    }
}
