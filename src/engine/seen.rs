//! The states that a breadth-first search has seen, each with the one from which it was reached.
//!
//! States are numbered as they come, so a layer is a range of numbers, and no queue is needed.

use std::cell::Cell;
use std::hash::Hash;
use std::mem::needs_drop;
use std::ops::Range;

use super::batch::{Batch, Child, Listing, batch_size, fits_registers, is_cached};
use super::moves::{Direction, stored_form};
use crate::budget::{Budget, Stop};
use crate::collections::{Id, NO_ID, Store};
use crate::error::Limit;
use crate::metric::Metric;
use crate::puzzle::Puzzle;

#[derive(Clone)]
pub(crate) struct Seen<S> {
    store: Store<S, Id>,
    batch: Batch<S, Id>,
}

impl<S: Clone + Eq + Hash> Seen<S> {
    /// For a search from one end, which only asks whether a state is new.
    pub(crate) fn new(puzzle: &impl Puzzle<State = S>) -> Self {
        Self {
            store: Store::marking(puzzle),
            batch: Batch::new(),
        }
    }

    /// For a search from both ends, which also asks which state it has met.
    pub(crate) fn for_both_ends(puzzle: &impl Puzzle<State = S>) -> Self {
        Self {
            store: Store::new(puzzle),
            batch: Batch::new(),
        }
    }

    /// The number of states, which is also the number that the next one gets.
    #[inline]
    pub(crate) fn len(&self) -> Id {
        self.store.len()
    }

    #[inline]
    pub(crate) fn state(&self, id: Id) -> &S {
        self.store.state(id)
    }

    /// The states from its root to this one. `NO_ID` has none.
    pub(crate) fn path_to(&self, id: Id) -> Vec<&S> {
        self.store.path_to(id, |&parent| parent)
    }

    /// Adds the `starts` as roots, and gives the first that is a goal.
    pub(crate) fn add_starts<'s>(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        starts: impl IntoIterator<Item = &'s S>,
        budget: &mut Budget,
    ) -> Result<Option<Id>, Limit>
    where
        S: 's,
    {
        for start in starts {
            self.add_root(puzzle, start, budget)?;
        }
        Ok((0..self.len()).find(|&id| puzzle.is_goal(self.state(id))))
    }

    /// Adds a state that has no parent, unless it has been seen.
    pub(crate) fn add_root(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        root: &S,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        budget.upkeep()?;
        let root = stored_form(puzzle, root).into_owned();
        self.store.add(puzzle, root, NO_ID, &mut budget.memory)?;
        budget.hold(self.len() as usize);
        Ok(())
    }

    /// Takes states off the `layer` and adds their neighbours that are new, until the layer is done or one of the
    /// neighbours `is_wanted`. That is shown the state if it is new, and its number. This gives the numbers of
    /// that neighbour's parent and of itself.
    #[inline]
    pub(crate) fn expand<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        direction: impl Direction<P>,
        layer: &mut Range<Id>,
        budget: &mut Budget,
        is_wanted: impl Fn(Option<&S>, Id) -> bool,
    ) -> Result<Option<[Id; 2]>, Stop> {
        let found = &Cell::new(None);
        let insert = {
            let is_wanted = &is_wanted;
            #[inline(always)]
            move |store: &mut Store<S, Id>,
                  Child {
                      state,
                      key,
                      way: parent,
                  },
                  budget: &mut Budget| {
                // Marks are set without a branch on whether the state is new, so the test takes none either.
                let has_marks = store.has_marks(puzzle);
                let is_marked_wanted = has_marks && is_wanted(Some(&state), NO_ID);
                let added = store.see(puzzle, key, (state, parent), &mut budget.memory);
                let added = added.ok_or(Limit::Memory)?;
                let is_found = if has_marks {
                    is_marked_wanted && added.is_new
                } else {
                    is_wanted(added.is_new.then(|| store.state(added.id)), added.id)
                };
                if is_found && found.get().is_none() {
                    found.set(Some([parent, added.id]));
                }
                Ok(())
            }
        };
        while layer.start < layer.end && found.get().is_none() {
            match self.expand_some(puzzle, direction, layer, budget, insert) {
                // What was found counts even if a later state had no room.
                Err(Stop::Limit(_)) if found.get().is_some() => {}
                expanded => expanded?,
            }
        }
        Ok(found.get())
    }

    /// Takes one state or one batch off the `layer`, and hands their neighbours to `insert`.
    #[inline(always)]
    fn expand_some<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        direction: impl Direction<P>,
        layer: &mut Range<Id>,
        budget: &mut Budget,
        insert: impl FnMut(&mut Store<S, Id>, Child<S, Id>, &mut Budget) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Self { store, batch } = self;
        store.make_room(puzzle, budget)?;
        budget.pause()?;
        let listing = || Listing::new(puzzle, direction, Metric::Moves);
        // Marks are tested without a branch, which is fastest for many children at once.
        if const { fits_registers::<S>() } && is_cached(store) && !store.has_marks(puzzle) {
            budget.expand()?;
            let parent = layer.start;
            layer.start += 1;
            let ids = [parent, *store.label(parent)];
            return listing().insert_at_once(
                store,
                ids,
                budget,
                move |_, _, _, _| Some(parent),
                insert,
            );
        }
        // Many children that own memory would run the allocator's caches dry.
        let wanted = if needs_drop::<S>() {
            1
        } else {
            batch_size(store)
        };
        let count = budget.expand_up_to(wanted.min(layer.len()))?;
        for parent in layer.by_ref().take(count) {
            let ids = [parent, *store.label(parent)];
            batch.list(listing(), store, ids, budget, move |_, _, _, _| {
                Some(parent)
            })?;
        }
        batch.drain(puzzle, store, budget, insert)
    }
}
