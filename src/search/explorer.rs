//! The loop that every search with a store shares: generate children, prefetch, look them up.
//!
//! While the store is a small hash table, each child is looked up as it is made. Once look-ups miss the
//! cache, the children of several states wait in a *batch*, so that their misses overlap.

use std::ops::Range;
use std::task::{Poll, ready};

use crate::budget::{Budget, Memory};
use crate::collections::{Id, Recall, Seen, Store};
use crate::edges::Edges;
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
    /// The parent's state, where that is at hand.
    pub from: Option<&'c P::State>,
    pub seen: Seen,
    /// What [`Visitor::label`] gave. It has been stored if the child is new.
    pub label: L,
}

/// What an algorithm does with each child. `L` is the label that it keeps with each state.
pub(crate) trait Visitor<P: Puzzle, L> {
    const USES_MOVES: bool = false;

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

    /// Lists the neighbours of `parent`. They are visited now, or by a later call of this or of
    /// [`flush`](Self::flush). The state `back`, from which `parent` was reached, may be left out.
    #[inline(always)]
    pub(crate) fn expand<V: Visitor<P, L>>(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        [parent, back]: [Id; 2],
        visitor: &mut V,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        budget.expand()?;
        self.expand_counted(puzzle, edges, parent..parent + 1, |_| back, visitor, budget)
    }

    /// [`expand`](Self::expand) for the first few states of a `layer`, which lose their place in it.
    /// A label gives the state `back`.
    #[inline(always)]
    pub(crate) fn expand_some<V: Visitor<P, L>>(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        (layer, back): (&mut Range<Id>, impl Fn(&L) -> Id),
        visitor: &mut V,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let wanted = self
            .batch_size()
            .saturating_sub(self.parents.1)
            .clamp(1, layer.len());
        let first = layer.start;
        layer.nth(budget.expand_up_to(wanted)? - 1);
        self.expand_counted(puzzle, edges, first..layer.start, back, visitor, budget)
    }

    #[inline(always)]
    fn batch_size(&self) -> usize {
        BATCH.min((self.store.len() / STORED_PER_PARENT) as usize)
    }

    #[inline(always)]
    fn expand_counted<V: Visitor<P, L>>(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        parents: Range<Id>,
        back: impl Fn(&L) -> Id,
        visitor: &mut V,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        // States are numbered as they come, so the frontier is about those since the parents.
        let is_quick = self.store.is_quick(|| self.store.len() - parents.start);
        // A visit at once needs a copy of the parent, which must not allocate.
        if !std::mem::needs_drop::<P::State>() && is_quick && !self.has_batch() {
            let is_hashed = Self::is_hashed(puzzle, &self.store);
            for parent in parents {
                let ids = [parent, back(self.store.label(parent))];
                let visited = if is_hashed {
                    self.visit_at_once::<V, true>(puzzle, edges, ids, visitor, budget)
                } else {
                    self.visit_at_once::<V, false>(puzzle, edges, ids, visitor, budget)
                };
                visited.inspect_err(|_| self.parents = ([parent; BATCH], 1))?;
            }
            budget.hold(self.store.len() as usize);
            return Ok(());
        }
        for parent in parents {
            self.parents.0[self.parents.1 % BATCH] = parent;
            self.parents.1 += 1;
            let (store, memory) = (&self.store, &mut budget.memory);
            let (from, back) = (store.state(parent), store.get(back(store.label(parent))));
            Self::gather::<V>(puzzle, edges, parent, from, back, &mut self.waiting, memory)?;
        }
        if self.parents.1 >= self.batch_size() {
            self.flush(puzzle, visitor, budget)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn visit_at_once<V: Visitor<P, L>, const HASHED: bool>(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        [parent, back]: [Id; 2],
        visitor: &mut V,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let (from, parent_label) = (&self.store.state(parent).clone(), *self.store.label(parent));
        let store = &mut self.store;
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
                let Some(label) = visitor.label(edge, || parent_label, budget) else {
                    return Ok(());
                };
                let seen = if HASHED {
                    store.add_by_hash(puzzle, state, label, &mut budget.memory)?
                } else {
                    store.add_by_index(puzzle, state, label, &mut budget.memory)?
                };
                visitor.visit(
                    puzzle,
                    store,
                    Child {
                        edge,
                        from: Some(from),
                        seen,
                        label,
                    },
                    budget,
                )
            },
        )
    }

    /// Appends the neighbours of `parent` to those that are `waiting`.
    #[inline]
    fn gather<V: Visitor<P, L>>(
        puzzle: &P,
        edges: impl Edges<P>,
        parent: Id,
        from: &P::State,
        back: Option<&P::State>,
        waiting: &mut Vec<Waiting<P>>,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        // The compiler cannot tell that a push leaves the stored state as it is, but a copy it can.
        let copy = (!std::mem::needs_drop::<P::State>()).then(|| from.clone());
        let from = copy.as_ref().unwrap_or(from);
        edges.each(
            puzzle,
            from,
            #[inline(always)]
            move |state, mv, length| {
                // Pushing in any case is faster than a branch that cannot be predicted.
                let is_kept = !(edges.may_go_back(puzzle, from, mv) && back == Some(&state));
                let (state, edge) = Self::stored::<V>(puzzle, state, Edge { parent, mv, length });
                memory.charge(puzzle.heap_bytes(&state) * usize::from(is_kept))?;
                let (key, len) = (0, waiting.len() + usize::from(is_kept));
                memory.push(waiting, Waiting { state, key, edge })?;
                waiting.truncate(len);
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
        let mv = edge.mv.filter(|_| V::USES_MOVES && form.is_none());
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
        for Waiting { state, key, edge } in waiting.drain(..) {
            budget.memory.refund(puzzle.heap_bytes(&state));
            if let Some(label) = visitor.label(edge, || *store.label(edge.parent), budget) {
                let seen =
                    store.add_by_key::<HASHED>(puzzle, (key, state), label, &mut budget.memory)?;
                visitor.visit(
                    puzzle,
                    store,
                    Child {
                        edge,
                        from: None,
                        seen,
                        label,
                    },
                    budget,
                )?;
            }
        }
        Ok(())
    }
}
