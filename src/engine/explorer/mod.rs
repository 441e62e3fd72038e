//! The loop that every search with a store shares: generate children, prefetch, look them up.
//!
//! While the store is small, the children of each state are looked up at once. Once look-ups miss the
//! cache, the children of several states wait in a *batch*, so that their misses overlap.

mod expansion;
mod visitor;

use std::mem::needs_drop;
use std::task::{Poll, ready};
use std::{iter, ops::Range};

use expansion::{Expansion, Neighbour};
pub(crate) use visitor::{Child, Edge, Visitor};

use crate::budget::{Budget, Memory};
use crate::collections::{Id, Recall, Seen, Store, cold_path};
use crate::engine::edges::{Edges, stored_form};
use crate::{Limit, Puzzle};

/// The most states whose children wait together. More would overlap no more misses.
const BATCH: usize = 16;
/// A batch has one state for so many stored, so that little is wasted past the goal.
const STORED_PER_PARENT: Id = 64;

pub(crate) struct Explorer<P: Puzzle, L> {
    pub store: Store<P::State, L>,
    /// The first so many are the states of the batch.
    parents: ([Id; BATCH], usize),
    waiting: Vec<Neighbour<P>>,
}

impl<P: Puzzle, L: Copy> Explorer<P, L> {
    pub(crate) fn new(puzzle: &P, recall: Recall) -> Self {
        Self {
            store: Store::new(puzzle, recall),
            parents: ([0; BATCH], 0),
            waiting: Vec::new(),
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

    /// Whether some states have been expanded whose children have not all been visited.
    #[inline(always)]
    pub(crate) fn has_batch(&self) -> bool {
        self.parents.1 > 0
    }

    /// Drops the children that wait, after a limit, and gives the states of their batch.
    pub(crate) fn abandon_batch(&mut self, puzzle: &P, memory: &mut Memory) -> Vec<Id> {
        let children = std::mem::take(&mut self.waiting);
        memory.refund(
            children
                .iter()
                .map(|child| puzzle.heap_bytes(&child.state))
                .sum(),
        );
        memory.free(children);
        self.parents.0[..std::mem::take(&mut self.parents.1)].to_vec()
    }

    /// Whether some state has a neighbour that is not stored. It lists all moves again, newest state
    /// first, which counts as upkeep.
    pub(crate) fn has_missed_any(
        &self,
        puzzle: &P,
        edges: impl Edges<P>,
        budget: &mut Budget,
    ) -> Result<bool, Limit> {
        let find = |state, _, _| {
            let found = self.store.find(puzzle, &stored_form(puzzle, &state));
            found.map(drop).ok_or(())
        };
        for id in (0..self.store.len()).rev() {
            budget.upkeep()?;
            if budget.watch.is_late() {
                return Err(Limit::Time);
            } else if edges.each(puzzle, self.store.state(id), find).is_err() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Lists the neighbours of `parent`. They are visited now, or by a later call of this or of
    /// [`flush`](Self::flush).
    #[inline(always)]
    pub(crate) fn expand(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        parent: Id,
        visitor: &mut impl Visitor<P, L>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        budget.expand()?;
        if !self.is_direct(parent, budget) {
            cold_path();
            return self.add_to_batch(puzzle, edges, iter::once(parent), visitor, budget);
        }
        self.expand_directly(puzzle, edges, parent, visitor, budget)?;
        budget.hold(self.store.len() as usize);
        Ok(())
    }

    /// [`expand`](Self::expand) for the first few states of a `layer`, which lose their place in it.
    #[inline(always)]
    pub(crate) fn expand_some(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        layer: &mut Range<Id>,
        visitor: &mut impl Visitor<P, L>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let (first, wanted) = (
            layer.start,
            self.batch_size().saturating_sub(self.parents.1),
        );
        layer.nth(budget.expand_up_to(wanted.clamp(1, layer.len()))? - 1);
        if !self.is_direct(first, budget) {
            cold_path();
            return self.add_to_batch(puzzle, edges, first..layer.start, visitor, budget);
        }
        for parent in first..layer.start {
            self.expand_directly(puzzle, edges, parent, visitor, budget)?;
        }
        budget.hold(self.store.len() as usize);
        Ok(())
    }

    #[inline(always)]
    fn batch_size(&self) -> usize {
        BATCH.min((self.store.len() / STORED_PER_PARENT) as usize)
    }

    /// Whether the children of `parent` are looked up one by one, with no batch.
    #[inline(always)]
    fn is_direct(&self, parent: Id, budget: &Budget) -> bool {
        // The frontier has about the states that came after the parent, or were not expanded.
        let frontier = || u64::from(self.store.len()) - budget.counts.expanded.min(parent.into());
        // That copies states, which must not allocate.
        !needs_drop::<P::State>() && !self.has_batch() && self.store.is_quick(frontier)
    }

    #[inline(always)]
    fn expand_directly(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        parent: Id,
        visitor: &mut impl Visitor<P, L>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let is_hashed = self.is_hashed(puzzle);
        let expansion = Expansion::new(puzzle, &mut self.store, visitor, budget);
        let visited = if is_hashed {
            expansion.visit_neighbours::<true>(edges, parent, &mut self.waiting)
        } else {
            expansion.visit_neighbours::<false>(edges, parent, &mut self.waiting)
        };
        visited.inspect_err(|_| self.parents = ([parent; BATCH], 1))
    }

    /// Lets the children of some `parents` wait, and visits all once the batch is full.
    #[inline(never)]
    fn add_to_batch(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        parents: impl Iterator<Item = Id>,
        visitor: &mut impl Visitor<P, L>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let mut expansion = Expansion::new(puzzle, &mut self.store, visitor, budget);
        for parent in parents {
            self.parents.0[self.parents.1 % BATCH] = parent;
            self.parents.1 += 1;
            expansion.gather(edges, parent, &mut self.waiting)?;
        }
        if self.parents.1 >= self.batch_size() {
            self.flush(puzzle, visitor, budget)?;
        }
        Ok(())
    }

    /// Visits the children that wait, in the order in which they were made.
    #[inline(always)]
    pub(crate) fn flush(
        &mut self,
        puzzle: &P,
        visitor: &mut impl Visitor<P, L>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        if !self.has_batch() {
            return Ok(());
        }
        let (is_hashed, waiting) = (self.is_hashed(puzzle), &mut self.waiting);
        if is_hashed {
            Self::visit_batch::<true>(puzzle, &mut self.store, waiting, visitor, budget)?;
        } else {
            Self::visit_batch::<false>(puzzle, &mut self.store, waiting, visitor, budget)?;
        }
        budget.hold(self.store.len() as usize);
        self.parents.1 = 0;
        Ok(())
    }

    #[inline(never)]
    fn visit_batch<const HASHED: bool>(
        puzzle: &P,
        store: &mut Store<P::State, L>,
        waiting: &mut Vec<Neighbour<P>>,
        visitor: &mut impl Visitor<P, L>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        Expansion::new(puzzle, store, visitor, budget).visit_batch::<HASHED>(waiting)
    }

    /// For a puzzle with no dense index the compiler sees the answer, and drops the code for one.
    #[inline(always)]
    fn is_hashed(&self, puzzle: &P) -> bool {
        self.store.is_hashed() || puzzle.index_count().is_none()
    }
}
