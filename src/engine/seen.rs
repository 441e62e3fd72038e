//! The states that a breadth-first search has seen, each with the one from which it was reached.
//!
//! States are numbered as they come, so a layer is a range of numbers, and no queue is needed.

use std::hash::Hash;
use std::mem::needs_drop;
use std::ops::Range;

use super::batch::{Batch, Child, batch_size};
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

    /// Takes the first few states off the `layer`, and adds their neighbours that are new.
    #[inline]
    pub(crate) fn expand<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        direction: impl Direction<P>,
        layer: &mut Range<Id>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        self.expand_and(puzzle, direction, layer, budget, |_, _| {})
    }

    /// [`expand`](Self::expand), which also gives the first state that has a neighbour among the `others`,
    /// and that neighbour.
    #[inline]
    pub(crate) fn expand_towards<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        direction: impl Direction<P>,
        layer: &mut Range<Id>,
        others: Range<Id>,
        budget: &mut Budget,
    ) -> Result<Option<[Id; 2]>, Stop> {
        let mut meeting = None;
        let expanded = self.expand_and(puzzle, direction, layer, budget, |parent, child| {
            // One comparison, which is nearly always false. The two of `contains` are hard to predict.
            if child.wrapping_sub(others.start) < others.end - others.start {
                meeting.get_or_insert([parent, child]);
            }
        });
        // A meeting counts even if a later state found no room.
        if meeting.is_none() {
            expanded?;
        }
        Ok(meeting)
    }

    /// `visit` is shown the numbers of each parent and each of its neighbours.
    #[inline(always)]
    fn expand_and<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        direction: impl Direction<P>,
        layer: &mut Range<Id>,
        budget: &mut Budget,
        mut visit: impl FnMut(Id, Id),
    ) -> Result<(), Stop> {
        let Self { store, batch } = self;
        store.make_room(puzzle, budget)?;
        budget.pause()?;
        // Many children that own memory would run the allocator's caches dry.
        let wanted = if needs_drop::<S>() {
            1
        } else {
            batch_size(store)
        };
        let count = budget.expand_up_to(wanted.min(layer.len()))?;
        for parent in layer.by_ref().take(count) {
            let rules = (puzzle, direction, Metric::Moves, false);
            let back = *store.label(parent);
            batch.list(rules, store, [parent, back], budget, |_, _, _, _| {
                Some(parent)
            })?;
        }
        batch.drain::<false, _>(
            puzzle,
            store,
            budget,
            #[inline(always)]
            |store,
             Child {
                 state,
                 key,
                 way: parent,
             },
             budget| {
                let added = store.see(puzzle, key, (state, parent), &mut budget.memory);
                visit(parent, added.ok_or(Limit::Memory)?.id);
                Ok(())
            },
        )
    }
}
