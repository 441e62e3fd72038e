//! The inner loops of an [`Explorer`](super::Explorer): making neighbours, and looking them up.

use std::mem::needs_drop;

use super::{Child, Edge, Visitor};
use crate::budget::Budget;
use crate::collections::{Id, Seen, Store};
use crate::engine::edges::{Edges, is_narrow};
use crate::{Cost, Limit, Puzzle};

/// A state that has yet to be looked up, in the form in which it is stored.
pub(super) struct Neighbour<P: Puzzle> {
    pub state: P::State,
    edge: Edge<P::Move>,
    /// What it is looked up by, once its batch is complete.
    key: u32,
}

/// What the loops work on. Every method is inlined, so these stay four separate pointers, of which the
/// compiler knows that they do not overlap. `HASHED` says whether the store is.
pub(super) struct Expansion<'e, 'b, P: Puzzle, L, V> {
    puzzle: &'e P,
    store: &'e mut Store<P::State, L>,
    visitor: &'e mut V,
    budget: &'e mut Budget<'b>,
}

impl<'e, 'b, P: Puzzle, L: Copy, V: Visitor<P, L>> Expansion<'e, 'b, P, L, V> {
    #[inline(always)]
    pub(super) fn new(
        puzzle: &'e P,
        store: &'e mut Store<P::State, L>,
        visitor: &'e mut V,
        budget: &'e mut Budget<'b>,
    ) -> Self {
        Self {
            puzzle,
            store,
            visitor,
            budget,
        }
    }

    /// Visits the neighbours of `parent` now. It copies states, so they must own no memory.
    #[inline(always)]
    pub(super) fn visit_neighbours<const HASHED: bool>(
        mut self,
        edges: impl Edges<P>,
        parent: Id,
        waiting: &mut Vec<Neighbour<P>>,
    ) -> Result<(), Limit> {
        let (puzzle, (from, &label)) = (self.puzzle, self.store.node(parent));
        let from = &from.clone();
        // A wide state is written in parts, and reading it whole at once would wait for those.
        if !is_narrow::<P>() {
            self.gather(edges, parent, waiting)?;
            self.budget.counts.generated += waiting.len() as u64;
            for Neighbour { state, edge, .. } in &*waiting {
                self.budget.memory.refund(puzzle.heap_bytes(state));
                let key = Store::<_, L>::key::<HASHED>(puzzle, state);
                let edge = Edge { parent, ..*edge };
                self.visit_copy::<HASHED, false>([from, state], label, edge, key)?;
            }
            waiting.clear();
            return Ok(());
        }
        let back = self.store.recent(V::came_from(&label)).cloned();
        edges.each(
            puzzle,
            from,
            #[inline(always)]
            move |state, mv, length| {
                if edges.may_go_back(puzzle, from, mv) && back.as_ref() == Some(&state) {
                    return Ok(());
                }
                self.budget.counts.generated += 1;
                let Neighbour { state, edge, .. } =
                    Self::neighbour(puzzle, state, Edge { parent, mv, length });
                let key = Store::<_, L>::key::<HASHED>(puzzle, &state);
                self.visit_copy::<HASHED, false>([from, &state], label, edge, key)
            },
        )
    }

    /// Appends the neighbours of `parent` to those that are `waiting`.
    #[inline(always)]
    pub(super) fn gather(
        &mut self,
        edges: impl Edges<P>,
        parent: Id,
        waiting: &mut Vec<Neighbour<P>>,
    ) -> Result<(), Limit> {
        let (puzzle, memory) = (self.puzzle, &mut self.budget.memory);
        let (from, label) = self.store.node(parent);
        let back = self.store.get_evenly(V::came_from(label));
        // The compiler cannot tell that a push leaves the stored state as it is, but a copy it can.
        let copy = (!needs_drop::<P::State>()).then(|| from.clone());
        let from = copy.as_ref().unwrap_or(from);
        edges.each(
            puzzle,
            from,
            #[inline(always)]
            move |state, mv, length| {
                // Pushing in any case is faster than a branch that cannot be predicted.
                let is_back = edges.may_go_back(puzzle, from, mv) && back == Some(&state);
                let child = Self::neighbour(puzzle, state, Edge { parent, mv, length });
                memory.charge(puzzle.heap_bytes(&child.state) * usize::from(!is_back))?;
                memory.push(waiting, child)?;
                waiting.truncate(waiting.len() - usize::from(is_back));
                Ok(())
            },
        )
    }

    /// Visits the neighbours that are `waiting`, in order, once their memory has been asked for.
    #[inline(always)]
    pub(super) fn visit_batch<const HASHED: bool>(
        mut self,
        waiting: &mut Vec<Neighbour<P>>,
    ) -> Result<(), Limit> {
        let puzzle = self.puzzle;
        self.budget.counts.generated += waiting.len() as u64;
        for child in &mut *waiting {
            child.key = Store::<_, L>::key::<HASHED>(puzzle, &child.state);
        }
        if self.store.is_large() {
            for child in &*waiting {
                self.store.prefetch_key::<HASHED>(child.key);
            }
            for child in &*waiting {
                self.store.prefetch_match::<HASHED>(child.key);
            }
        }
        let mut children = waiting.drain(..);
        let visited = children.try_for_each(
            #[inline(always)]
            |Neighbour { state, edge, key }| {
                self.budget.memory.refund(puzzle.heap_bytes(&state));
                if V::BRANCHES && !needs_drop::<P::State>() {
                    let (from, &label) = self.store.node(edge.parent);
                    self.visit_copy::<HASHED, true>([&from.clone(), &state], label, edge, key)
                } else {
                    self.visit::<HASHED>(state, edge, key)
                }
            },
        );
        let dropped = children.map(|child| puzzle.heap_bytes(&child.state));
        self.budget.memory.refund(dropped.sum());
        visited
    }

    /// Looks up a neighbour without a branch on whether it is new, and shows it to the visitor.
    #[inline(always)]
    fn visit<const HASHED: bool>(
        &mut self,
        state: P::State,
        edge: Edge<P::Move>,
        key: u32,
    ) -> Result<(), Limit> {
        let (puzzle, store, budget) = (self.puzzle, &mut *self.store, &mut *self.budget);
        let Some(label) = self
            .visitor
            .label(edge, || *store.label(edge.parent), budget)
        else {
            return Ok(());
        };
        let seen = store.add_by_key::<HASHED>(puzzle, (key, state), label, &mut budget.memory)?;
        self.show(edge, None, seen, label)
    }

    /// [`visit`](Self::visit) by the shortest way, given copies of the `states` of parent and child.
    #[inline(always)]
    fn visit_copy<const HASHED: bool, const IS_LARGE: bool>(
        &mut self,
        states: [&P::State; 2],
        parent_label: L,
        edge: Edge<P::Move>,
        key: u32,
    ) -> Result<(), Limit> {
        let (puzzle, store, budget) = (self.puzzle, &mut *self.store, &mut *self.budget);
        let Some(label) = self.visitor.label(edge, || parent_label, budget) else {
            return Ok(());
        };
        let Some(seen) = store.add_quickly::<HASHED, IS_LARGE>(puzzle, (key, states[1]), label)
        else {
            let (way, state) = ((edge.parent, edge.length), states[1].clone());
            return Self::visit_slowly(puzzle, store, self.visitor, budget, way, state);
        };
        self.show(edge, Some(states), seen, label)
    }

    /// The rest of [`visit_copy`](Self::visit_copy), where the store has to grow. It takes no whole
    /// edge, which the loop would have to write to memory for every child.
    #[cold]
    #[inline(never)]
    fn visit_slowly(
        puzzle: &P,
        store: &mut Store<P::State, L>,
        visitor: &mut V,
        budget: &mut Budget,
        (parent, length): (Id, Cost),
        state: P::State,
    ) -> Result<(), Limit> {
        let mv = None;
        let edge = Edge { parent, mv, length };
        let Some(label) = visitor.label(edge, || *store.label(parent), budget) else {
            return Ok(());
        };
        let seen = store.add_slowly(puzzle, state, label, &mut budget.memory)?;
        Expansion::new(puzzle, store, visitor, budget).show(edge, None, seen, label)
    }

    #[inline(always)]
    fn show(
        &mut self,
        edge: Edge<P::Move>,
        states: Option<[&P::State; 2]>,
        seen: Seen,
        label: L,
    ) -> Result<(), Limit> {
        let child = Child {
            edge,
            states,
            seen,
            label,
        };
        self.visitor
            .visit(self.puzzle, self.store, child, self.budget)
    }

    #[inline(always)]
    fn neighbour(puzzle: &P, state: P::State, edge: Edge<P::Move>) -> Neighbour<P> {
        let form = puzzle.canonical(&state);
        let mv = if V::USES_MOVES && form.is_none() {
            edge.mv
        } else {
            None
        };
        Neighbour {
            state: form.unwrap_or(state),
            edge: Edge { mv, ..edge },
            key: 0,
        }
    }
}
