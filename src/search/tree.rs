//! The states that BFS or A* has seen, each with the move that led to it and a label of type `L`.

use std::ops::Range;

use super::{Entry, Id, Meter, NO_ID, Recall, Seen, Store};
use crate::{Limit, Puzzle, Reversible};

/// How a state was reached: by `mv` from `parent`, or from nowhere if it is a root. In a backward
/// search, `mv` leads from the state to its parent.
struct Link<M, L> {
    parent: Id,
    mv: Option<M>,
    label: L,
}

/// A state that has been generated and not yet looked up.
pub(super) struct Child<P: Puzzle> {
    state: P::State,

    pub parent: Id,
    pub mv: P::Move,
}

pub(super) struct Tree<'a, P: Puzzle, L = ()> {
    puzzle: &'a P,
    store: Store<P::State, Link<P::Move, L>>,
}

impl<'a, P: Puzzle, L> Tree<'a, P, L> {
    /// Whether making a state and dropping it is likely to cost less than a mispredicted branch.
    const IS_CHEAP: bool = size_of::<P::State>() <= 8 && !std::mem::needs_drop::<P::State>();

    pub(super) fn new(puzzle: &'a P, recall: Recall) -> Self {
        let store = Store::new(puzzle, recall);
        Self { puzzle, store }
    }

    /// The number of states. They are numbered from 0 as they come.
    #[inline]
    pub(super) fn len(&self) -> Id {
        self.store.len()
    }

    #[inline]
    pub(super) fn state(&self, id: Id) -> &P::State {
        &self.store[id].state
    }

    #[inline]
    pub(super) fn label(&mut self, id: Id) -> &mut L {
        &mut self.store[id].data.label
    }

    #[inline]
    pub(super) fn is_large(&self) -> bool {
        self.store.is_large()
    }

    #[inline]
    pub(super) fn prefetch(&self, id: Id) {
        self.store.prefetch(id);
    }

    pub(super) fn add_root(
        &mut self,
        state: P::State,
        label: L,
        meter: &mut Meter,
    ) -> Result<Seen, Limit> {
        let (parent, mv) = (NO_ID, None);
        self.store
            .insert(self.puzzle, state, Link { parent, mv, label }, meter)
    }

    /// Adds a child, unless its state has been seen.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        child: Child<P>,
        label: L,
        meter: &mut Meter,
    ) -> Result<Seen, Limit> {
        let (parent, mv) = (child.parent, Some(child.mv));
        self.store
            .insert(self.puzzle, child.state, Link { parent, mv, label }, meter)
    }

    /// Records a better way to a state.
    #[inline]
    pub(super) fn relink(&mut self, id: Id, parent: Id, mv: P::Move) {
        let link = &mut self.store[id].data;
        (link.parent, link.mv) = (parent, Some(mv));
    }

    /// Appends the successors of a state to `children`.
    #[inline]
    pub(super) fn expand(
        &self,
        parent: Id,
        children: &mut Vec<Child<P>>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        meter.expand()?;
        let (state, undo) = (self.state(parent), self.undo(parent));
        Self::successors(self.puzzle, parent, state, undo, children, meter)
    }

    /// The move back to a state's parent, if the puzzle knows it.
    #[inline]
    fn undo(&self, id: Id) -> Option<P::Move> {
        let link = &self.store[id].data;
        (link.mv).and_then(|mv| self.puzzle.undo(self.state(link.parent), mv))
    }

    /// Its own function, so that the compiler knows that neither puzzle nor state changes.
    #[inline]
    fn successors(
        puzzle: &P,
        parent: Id,
        state: &P::State,
        undo: Option<P::Move>,
        children: &mut Vec<Child<P>>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        for mv in puzzle.moves(state) {
            let is_new = Some(mv) != undo;
            if is_new || Self::IS_CHEAP {
                Self::generate(
                    children,
                    parent,
                    (puzzle.apply(state, mv), mv),
                    is_new,
                    meter,
                )?;
            }
        }
        Ok(())
    }

    /// Appends the predecessors of a state to `children`, but for the one that it was reached from.
    #[inline]
    pub(super) fn expand_backward(
        &self,
        parent: Id,
        children: &mut Vec<Child<P>>,
        meter: &mut Meter,
    ) -> Result<(), Limit>
    where
        P: Reversible,
    {
        meter.expand()?;
        let Entry { state, data: link } = &self.store[parent];
        let came_from = link.mv.map(|_| self.state(link.parent));
        for predecessor in self.puzzle.predecessors(state) {
            let is_new = Some(&predecessor.0) != came_from;
            Self::generate(children, parent, predecessor, is_new, meter)?;
        }
        Ok(())
    }

    /// Pushing in any case is faster than a branch on `keep`, which cannot be predicted.
    #[inline(always)]
    fn generate(
        children: &mut Vec<Child<P>>,
        parent: Id,
        (state, mv): (P::State, P::Move),
        keep: bool,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        meter.push(children, Child { state, parent, mv })?;
        children.truncate(children.len() - usize::from(!keep));

        Ok(())
    }

    /// Takes the children to [`add`](Self::add). In a large tree, the memory for their look-ups is
    /// on its way by then.
    #[inline]
    pub(super) fn ready<'c>(
        &self,
        children: &'c mut Vec<Child<P>>,
        meter: &mut Meter,
    ) -> std::vec::Drain<'c, Child<P>> {
        meter.stats.generated += children.len() as u64;
        if self.store.is_large() {
            for child in &*children {
                self.store.prefetch_look_up(self.puzzle, &child.state);
            }
            for child in &*children {
                self.store.prefetch_match(&child.state);
            }
        }
        children.drain(..)
    }

    /// Takes from `layer` the states to expand together, so that the look-ups of their children
    /// overlap. Small searches go one by one.
    #[inline]
    pub(super) fn batch(&self, layer: &mut Range<Id>) -> Range<Id> {
        let batch = layer.start..layer.end.min(layer.start + (self.len() / 64).clamp(1, 16));
        layer.start = batch.end;
        batch
    }

    /// The moves on the way from a state to its root, nearest first.
    pub(super) fn moves_to_root(&self, mut id: Id) -> Vec<P::Move> {
        let mut moves = Vec::new();
        while let Some(mv) = self.store[id].data.mv {
            moves.push(mv);
            id = self.store[id].data.parent;
        }
        moves
    }

    /// The moves from the start to a state.
    pub(super) fn moves_from_root(&self, id: Id) -> Vec<P::Move> {
        let mut moves = self.moves_to_root(id);
        moves.reverse();
        moves
    }
}

/// The parent and the move of a child that is one of some watched states, and that state.
type Meeting<P> = (Id, <P as Puzzle>::Move, Id);

impl<P: Puzzle> Tree<'_, P> {
    /// Expands `parents`, and adds the successors that are new. `children` is room to work in.
    #[inline]
    pub(super) fn add_successors(
        &mut self,
        parents: Range<Id>,
        children: &mut Vec<Child<P>>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        if self.store.is_tiny() {
            return self.add_successors_singly(parents, meter);
        }
        for parent in parents {
            self.expand(parent, children, meter)?;
        }
        self.add_all(children, &(0..0), meter).map(drop)
    }

    /// Looks each child up as soon as it is made.
    #[inline(never)]
    fn add_successors_singly(
        &mut self,
        parents: Range<Id>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let puzzle = self.puzzle;
        for parent in parents {
            meter.expand()?;
            let (state, undo) = (self.state(parent).clone(), self.undo(parent));
            let mut generated = 0;
            for mv in puzzle.moves(&state) {
                if Some(mv) != undo {
                    let state = puzzle.apply(&state, mv);
                    generated += 1;
                    if !self.store.has_copy(&state) {
                        self.add(Child { state, parent, mv }, (), meter)?;
                    }
                }
            }
            meter.stats.generated += generated;
        }
        Ok(())
    }

    /// Adds the children that are new, until one turns out to be among the `watched` states.
    #[inline(never)]
    pub(super) fn add_all(
        &mut self,
        children: &mut Vec<Child<P>>,
        watched: &Range<Id>,
        meter: &mut Meter,
    ) -> Result<Option<Meeting<P>>, Limit> {
        let count = watched.end - watched.start;
        for child in self.ready(children, meter) {
            let (parent, mv) = (child.parent, child.mv);
            let Seen { id, .. } = self.add(child, (), meter)?;
            if id.wrapping_sub(watched.start) < count {
                return Ok(Some((parent, mv, id)));
            }
        }
        Ok(None)
    }
}
