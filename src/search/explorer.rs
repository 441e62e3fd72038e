//! The loop that every search with a store shares: generate children, prefetch, look them up.
//!
//! While the store is a small hash table, each child is looked up as it is made. Once look-ups miss the
//! cache, the children of several states wait in a *batch*, so that their misses overlap.

use std::mem::needs_drop;
use std::ops::Range;
use std::task::{Poll, ready};

use crate::budget::{Budget, Memory};
use crate::collections::{Id, NO_ID, Recall, Seen, Store, cold_path};
use crate::edges::{Edges, is_narrow, stored_form};
use crate::{Cost, Limit, Puzzle};

/// The most states whose children wait together. More would overlap no more misses.
const BATCH: usize = 16;
/// A batch has one state for so many stored, so that little is wasted past the goal.
const STORED_PER_PARENT: Id = 64;

/// The way from a stored state to a neighbour.
#[derive(Clone, Copy)]
pub(crate) struct Edge<M> {
    pub parent: Id,
    /// The move, if the visitor uses it, the puzzle tells it, and the neighbour is stored as it is.
    pub mv: Option<M>,
    pub length: Cost,
}

/// A neighbour that has been looked up.
pub(crate) struct Child<'c, P: Puzzle, L> {
    pub edge: Edge<P::Move>,
    /// The states of the parent and of the child, where they are at hand.
    pub states: Option<[&'c P::State; 2]>,
    pub seen: Seen,
    /// What [`Visitor::label`] gave. It has been stored if the child is new.
    pub label: L,
}

impl<P: Puzzle, L> Child<'_, P, L> {
    #[inline(always)]
    fn new(edge: Edge<P::Move>, seen: Seen, label: L) -> Self {
        let states = None;
        Self {
            edge,
            states,
            seen,
            label,
        }
    }
}

/// What an algorithm does with each child. `L` is the label that it keeps with each state.
pub(crate) trait Visitor<P: Puzzle, L> {
    const USES_MOVES: bool = false;

    /// The state from which the one with this label was reached, if the move back may be left out.
    #[inline(always)]
    fn came_from(_: &L) -> Id {
        NO_ID
    }

    /// The label of a child, should it be new, given that of its `parent`. `None` drops the child.
    fn label(
        &mut self,
        edge: Edge<P::Move>,
        parent: impl FnOnce() -> L,
        budget: &mut Budget,
    ) -> Option<L>;

    fn visit(
        &mut self,
        puzzle: &P,
        store: &mut Store<P::State, L>,
        child: Child<P, L>,
        budget: &mut Budget,
    ) -> Result<(), Limit>;
}

pub(crate) struct Explorer<P: Puzzle, L> {
    pub store: Store<P::State, L>,
    /// The first so many are the states of the batch.
    parents: ([Id; BATCH], usize),
    waiting: Vec<Waiting<P>>,
}

/// A neighbour that has yet to be looked up.
struct Waiting<P: Puzzle> {
    state: P::State,
    key: u32,
    edge: Edge<P::Move>,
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
            return self.add_to_batch(puzzle, edges, parent..parent + 1, visitor, budget);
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
    fn expand_directly<V: Visitor<P, L>>(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        parent: Id,
        visitor: &mut V,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let visited = if Self::is_hashed(puzzle, &self.store) {
            self.visit_children::<V, true>(puzzle, edges, parent, visitor, budget)
        } else {
            self.visit_children::<V, false>(puzzle, edges, parent, visitor, budget)
        };
        visited.inspect_err(|_| self.parents = ([parent; BATCH], 1))
    }

    #[inline(always)]
    fn visit_children<V: Visitor<P, L>, const HASHED: bool>(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        parent: Id,
        visitor: &mut V,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let (store, waiting) = (&mut self.store, &mut self.waiting);
        let (from, &parent_label) = store.node(parent);
        let from = &from.clone();
        let source = (from, parent_label);
        // A wide state is written in parts, and reading it whole at once would wait for those.
        if !is_narrow::<P>() {
            Self::gather::<V>(puzzle, edges, store, parent, waiting, &mut budget.memory)?;
            budget.counts.generated += waiting.len() as u64;
            for child in &*waiting {
                let child = (
                    Edge {
                        parent,
                        ..child.edge
                    },
                    &child.state,
                );
                Self::visit_quickly::<HASHED>(puzzle, store, source, child, visitor, budget)?;
            }
            waiting.clear();
            return Ok(());
        }
        let back = V::came_from(&parent_label);
        edges.each(
            puzzle,
            from,
            #[inline(always)]
            move |state, mv, length| {
                if edges.may_go_back(puzzle, from, mv) && store.get(back) == Some(&state) {
                    return Ok(());
                }
                budget.counts.generated += 1;
                let (state, edge) = Self::stored::<V>(puzzle, state, Edge { parent, mv, length });
                Self::visit_quickly::<HASHED>(
                    puzzle,
                    store,
                    source,
                    (edge, &state),
                    visitor,
                    budget,
                )
            },
        )
    }

    #[inline(always)]
    fn visit_quickly<const HASHED: bool>(
        puzzle: &P,
        store: &mut Store<P::State, L>,
        (from, parent_label): (&P::State, L),
        (edge, state): (Edge<P::Move>, &P::State),
        visitor: &mut impl Visitor<P, L>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let Some(label) = visitor.label(edge, || parent_label, budget) else {
            return Ok(());
        };
        let Some(seen) = store.add_quickly::<HASHED>(puzzle, state, label) else {
            return Self::visit_slowly(
                puzzle,
                store,
                (edge, state.clone(), label),
                visitor,
                budget,
            );
        };
        let mut child = Child::new(edge, seen, label);
        child.states = Some([from, state]);
        visitor.visit(puzzle, store, child, budget)
    }

    #[cold]
    #[inline(never)]
    fn visit_slowly(
        puzzle: &P,
        store: &mut Store<P::State, L>,
        (edge, state, label): (Edge<P::Move>, P::State, L),
        visitor: &mut impl Visitor<P, L>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let seen = store.add_slowly(puzzle, state, label, &mut budget.memory)?;
        visitor.visit(puzzle, store, Child::new(edge, seen, label), budget)
    }

    /// Lets the children of some `parents` wait, and visits all once the batch is full.
    #[inline(never)]
    fn add_to_batch<V: Visitor<P, L>>(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        parents: Range<Id>,
        visitor: &mut V,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        for parent in parents {
            self.parents.0[self.parents.1 % BATCH] = parent;
            self.parents.1 += 1;
            let memory = &mut budget.memory;
            Self::gather::<V>(
                puzzle,
                edges,
                &self.store,
                parent,
                &mut self.waiting,
                memory,
            )?;
        }
        if self.parents.1 >= self.batch_size() {
            self.flush(puzzle, visitor, budget)?;
        }
        Ok(())
    }

    /// Appends the neighbours of `parent` to those that are `waiting`.
    #[inline(always)]
    fn gather<V: Visitor<P, L>>(
        puzzle: &P,
        edges: impl Edges<P>,
        store: &Store<P::State, L>,
        parent: Id,
        waiting: &mut Vec<Waiting<P>>,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        let (from, label) = store.node(parent);
        let back = store.get_evenly(V::came_from(label));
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
                let (state, edge) = Self::stored::<V>(puzzle, state, Edge { parent, mv, length });
                memory.charge(puzzle.heap_bytes(&state) * usize::from(!is_back))?;
                memory.push(
                    waiting,
                    Waiting {
                        state,
                        key: 0,
                        edge,
                    },
                )?;
                waiting.truncate(waiting.len() - usize::from(is_back));
                Ok(())
            },
        )
    }

    /// For a puzzle with no dense index the compiler sees the answer, and drops the code for one.
    #[inline(always)]
    fn is_hashed(puzzle: &P, store: &Store<P::State, L>) -> bool {
        store.is_hashed() || puzzle.index_count().is_none()
    }

    /// A neighbour in the form in which it is stored.
    #[inline(always)]
    fn stored<V: Visitor<P, L>>(
        puzzle: &P,
        state: P::State,
        edge: Edge<P::Move>,
    ) -> (P::State, Edge<P::Move>) {
        let form = puzzle.canonical(&state);
        let mv = if V::USES_MOVES && form.is_none() {
            edge.mv
        } else {
            None
        };
        (form.unwrap_or(state), Edge { mv, ..edge })
    }

    /// Visits the children that wait, in the order in which they were made.
    #[inline]
    pub(crate) fn flush(
        &mut self,
        puzzle: &P,
        visitor: &mut impl Visitor<P, L>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        if !self.has_batch() {
            return Ok(());
        }
        let (store, waiting) = (&mut self.store, &mut self.waiting);
        budget.counts.generated += waiting.len() as u64;
        if Self::is_hashed(puzzle, store) {
            Self::visit_all::<true>(puzzle, store, waiting, visitor, budget)?;
        } else {
            Self::visit_all::<false>(puzzle, store, waiting, visitor, budget)?;
        }
        budget.hold(store.len() as usize);
        self.parents.1 = 0;
        Ok(())
    }

    #[inline(never)]
    fn visit_all<const HASHED: bool>(
        puzzle: &P,
        store: &mut Store<P::State, L>,
        waiting: &mut Vec<Waiting<P>>,
        visitor: &mut impl Visitor<P, L>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        for child in &mut *waiting {
            child.key = Store::<_, L>::key::<HASHED>(puzzle, &child.state);
        }
        if store.is_large() {
            for child in &*waiting {
                store.prefetch_key::<HASHED>(child.key);
            }
            for child in &*waiting {
                store.prefetch_match::<HASHED>(child.key);
            }
        }
        let mut children = waiting.drain(..);
        let visited = children.try_for_each(
            #[inline(always)]
            |Waiting { state, key, edge }| {
                budget.memory.refund(puzzle.heap_bytes(&state));
                let Some(label) = visitor.label(edge, || *store.label(edge.parent), budget) else {
                    return Ok(());
                };
                let seen =
                    store.add_by_key::<HASHED>(puzzle, (key, state), label, &mut budget.memory)?;
                visitor.visit(puzzle, store, Child::new(edge, seen, label), budget)
            },
        );
        let dropped = children.map(|child| puzzle.heap_bytes(&child.state));
        budget.memory.refund(dropped.sum());
        visited
    }
}
