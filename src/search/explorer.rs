//! The loop that every search with a store shares: generate children, prefetch, look them up.
//!
//! While the store is small, each child is looked up as it is made. Once look-ups miss the cache, the
//! children of several states wait in a *batch*, so that their misses overlap.

use std::task::{Poll, ready};

use crate::budget::{Budget, Memory};
use crate::collections::{Id, Key, Recall, Seen, Store};
use crate::edges::Edges;
use crate::{Cost, Limit, Puzzle};

/// The most states whose children wait together. More would overlap no more misses.
const BATCH: usize = 16;

/// A neighbour of a stored state, in the form in which it is stored, yet to be looked up.
pub(crate) struct Child<P: Puzzle> {
    pub state: P::State,
    key: Key,
    pub parent: Id,
    /// The move between them, unless the puzzle does not tell it or the state is a symmetric one.
    pub mv: Option<P::Move>,
    pub length: Cost,
}

/// What an algorithm does with each child.
pub(crate) trait Visitor<P: Puzzle, L> {
    fn visit<const EVENLY: bool>(
        &mut self,
        store: &mut Store<P::State, L>,
        child: Child<P>,
        budget: &mut Budget,
    ) -> Result<(), Limit>;
}

pub(crate) struct Explorer<P: Puzzle, L> {
    pub store: Store<P::State, L>,
    /// The states of the batch, and their children.
    parents: Vec<Id>,
    children: Vec<Child<P>>,
}

impl<P: Puzzle> Child<P> {
    /// Adds the state with this label, unless it has been seen.
    #[inline(always)]
    pub(crate) fn insert<L, const EVENLY: bool>(
        self,
        puzzle: &P,
        store: &mut Store<P::State, L>,
        label: L,
        budget: &mut Budget,
    ) -> Result<Seen, Limit> {
        store.insert::<EVENLY>(puzzle, self.key, self.state, label, &mut budget.memory)
    }
}

impl<P: Puzzle, L> Explorer<P, L> {
    /// Looking a child up at once needs a copy of its parent, which must not allocate.
    const IS_PLAIN: bool = !std::mem::needs_drop::<P::State>();

    pub(crate) fn new(puzzle: &P, recall: Recall) -> Self {
        Self {
            store: Store::new(puzzle, recall),
            parents: Vec::new(),
            children: Vec::new(),
        }
    }

    /// Adds a start or a goal, unless it has been seen. It is in its stored form.
    pub(crate) fn add_root(
        &mut self,
        puzzle: &P,
        state: P::State,
        label: L,
        budget: &mut Budget,
    ) -> Result<Seen, Limit> {
        budget.upkeep()?;
        let seen = self.store.add(puzzle, state, label, &mut budget.memory)?;
        budget.hold(self.store.len() as usize);
        Ok(seen)
    }

    /// Ready when the step allows another expansion, and the store has room for it.
    #[inline(always)]
    pub(crate) fn ready(&mut self, puzzle: &P, budget: &mut Budget) -> Poll<Result<(), Limit>> {
        ready!(self.store.make_room(puzzle, budget))?;
        budget.pause().map(Ok)
    }

    /// The states whose children have not all been visited.
    #[inline(always)]
    pub(crate) fn batch(&self) -> &[Id] {
        &self.parents
    }

    /// Drops the children that wait, after a limit, and gives the [`batch`](Self::batch).
    pub(crate) fn abandon_batch(&mut self, puzzle: &P, memory: &mut Memory) -> Vec<Id> {
        memory.refund(
            self.children
                .iter()
                .map(|child| puzzle.heap_bytes(&child.state))
                .sum(),
        );
        memory.free(std::mem::take(&mut self.children));
        std::mem::take(&mut self.parents)
    }

    /// Lists the neighbours of `parent`. They are visited now, or by a later call of this or of
    /// [`flush`](Self::flush). The state `back`, from which `parent` was reached, may be left out.
    #[inline(always)]
    pub(crate) fn expand(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        [parent, back]: [Id; 2],
        visitor: &mut impl Visitor<P, L>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        budget.expand()?;
        let is_small = !self.store.is_large();
        if Self::IS_PLAIN && is_small {
            let visited = self.visit_at_once(puzzle, edges, [parent, back], visitor, budget);
            return visited.inspect_err(|_| self.parents.push(parent));
        }
        self.add_to_batch(puzzle, edges, [parent, back], budget)?;
        if is_small || self.parents.len() == BATCH {
            self.flush(puzzle, visitor, budget)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn visit_at_once(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        [parent, back]: [Id; 2],
        visitor: &mut impl Visitor<P, L>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let (store, mut generated) = (&mut self.store, 0);
        let (state, back) = (store.state(parent).clone(), store.get(back).cloned());
        let visited = edges.each(
            puzzle,
            &state,
            #[inline(always)]
            |child, mv, length| {
                if edges.may_go_back(puzzle, &state, mv) && back.as_ref() == Some(&child) {
                    return Ok(());
                }
                generated += 1;
                let mut child = Child::new(puzzle, parent, child, mv, length);
                child.key = store.key(puzzle, &child.state);
                visitor.visit::<false>(store, child, budget)
            },
        );
        budget.counts.generated += generated;
        budget.hold(store.len() as usize);
        visited
    }

    #[inline(never)]
    fn add_to_batch(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        [parent, back]: [Id; 2],
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let (children, memory) = (&mut self.children, &mut budget.memory);
        self.parents.push(parent);
        let (state, back) = (self.store.state(parent), self.store.get(back));
        edges.each(
            puzzle,
            state,
            #[inline(always)]
            |child, mv, length| {
                // Pushing in any case is faster than a branch that cannot be predicted.
                let is_kept = !(edges.may_go_back(puzzle, state, mv) && back == Some(&child));
                let child = Child::new(puzzle, parent, child, mv, length);
                memory.charge(puzzle.heap_bytes(&child.state) * usize::from(is_kept))?;
                let len = children.len() + usize::from(is_kept);
                memory.push(children, child)?;
                children.truncate(len);
                Ok(())
            },
        )
    }

    /// Visits the children that wait, in the order in which they were made.
    #[inline(never)]
    pub(crate) fn flush(
        &mut self,
        puzzle: &P,
        visitor: &mut impl Visitor<P, L>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let store = &mut self.store;
        budget.counts.generated += self.children.len() as u64;
        for child in &mut self.children {
            child.key = store.key(puzzle, &child.state);
            store.prefetch_key(child.key);
        }
        if store.is_large() {
            for child in &self.children {
                store.prefetch_match(child.key);
            }
        }
        let visited = self.children.drain(..).try_for_each(
            #[inline(always)]
            |child| {
                budget.memory.refund(puzzle.heap_bytes(&child.state));
                visitor.visit::<true>(store, child, budget)
            },
        );
        budget.hold(store.len() as usize);
        visited.map(|()| self.parents.clear())
    }
}

impl<P: Puzzle> Child<P> {
    #[inline(always)]
    fn new(puzzle: &P, parent: Id, state: P::State, mv: Option<P::Move>, length: Cost) -> Self {
        let (state, mv) = (puzzle.canonical(&state)).map_or((state, mv), |form| (form, None));
        Self {
            state,
            key: Key::Hash(0),
            parent,
            mv,
            length,
        }
    }
}
