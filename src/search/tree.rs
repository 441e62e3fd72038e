//! The states that BFS or A* has seen, each with the move that led to it.

use std::ops::Range;

use super::{Id, Meter, NO_ID, Seen, Store};
use crate::{Limit, Puzzle, Reversible};

/// How a state was reached: by `mv` from `parent`, or from nowhere if it is a root. In a backward
/// search, `mv` leads from the state to its parent.
#[derive(Clone, Copy)]
pub(super) struct Link<M> {
    pub parent: Id,
    pub mv: Option<M>,
}

/// A state that has been generated and not yet looked up.
pub(super) struct Child<P: Puzzle> {
    pub state: P::State,
    pub parent: Id,
    pub mv: P::Move,
}

pub(super) struct Tree<'a, P: Puzzle> {
    puzzle: &'a P,
    pub states: Store<P::State>,
    links: Vec<Link<P::Move>>,
}

impl<'a, P: Puzzle> Tree<'a, P> {
    pub(super) fn new(puzzle: &'a P) -> Self {
        Self {
            puzzle,
            states: Store::new(puzzle.index_count()),
            links: Vec::new(),
        }
    }

    pub(super) fn add_root(&mut self, state: P::State, meter: &mut Meter) -> Result<Seen, Limit> {
        let (parent, mv) = (NO_ID, None);
        self.insert(state, Link { parent, mv }, meter)
    }

    /// Adds a child, unless its state has been seen.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it is the inner loop of its callers")]
    pub(super) fn add(&mut self, child: Child<P>, meter: &mut Meter) -> Result<Seen, Limit> {
        let (parent, mv) = (child.parent, Some(child.mv));
        self.insert(child.state, Link { parent, mv }, meter)
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it is the inner loop of its callers")]
    fn insert(
        &mut self,
        state: P::State,
        link: Link<P::Move>,
        meter: &mut Meter,
    ) -> Result<Seen, Limit> {
        let seen = self.states.insert(self.puzzle, state, meter)?;
        if let Seen::New(_) = seen {
            meter.push(&mut self.links, link)?;
        }
        Ok(seen)
    }

    /// Records a better way to a state.
    #[inline]
    pub(super) fn relink(&mut self, id: Id, parent: Id, mv: P::Move) {
        let mv = Some(mv);
        self.links[id as usize] = Link { parent, mv };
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
        let (puzzle, state) = (self.puzzle, &self.states[parent]);
        let link = self.links[parent as usize];
        let undo = (link.mv).and_then(|mv| puzzle.undo(&self.states[link.parent], mv));
        let moves = puzzle.moves(state).into_iter();
        let successors = moves
            .filter(|&mv| Some(mv) != undo)
            .map(|mv| (puzzle.apply(state, mv), mv));
        self.generate(parent, successors, children, meter)
    }

    /// Appends the predecessors of a state to `children`.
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
        let predecessors = self.puzzle.predecessors(&self.states[parent]);
        self.generate(parent, predecessors.into_iter(), children, meter)
    }

    #[inline]
    fn generate(
        &self,
        parent: Id,
        mut neighbours: impl Iterator<Item = (P::State, P::Move)>,
        children: &mut Vec<Child<P>>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let before = children.len();
        neighbours.try_for_each(|(state, mv)| meter.push(children, Child { state, parent, mv }))?;
        meter.stats.generated += (children.len() - before) as u64;
        if self.states.is_large() {
            for child in &children[before..] {
                self.states.prefetch(self.puzzle, &child.state);
            }
        }
        Ok(())
    }

    /// Takes from `layer` the states to expand together before their children are looked up: one,
    /// or several when the look-ups would wait for memory and so had better overlap.
    #[inline]
    pub(super) fn batch(&self, layer: &mut Range<Id>) -> Range<Id> {
        let size = if self.states.is_large() { 16 } else { 1 };
        let batch = layer.start..layer.end.min(layer.start.saturating_add(size));
        layer.start = batch.end;
        batch
    }

    /// The moves on the way from a state to its root, nearest first.
    pub(super) fn moves_to_root(&self, mut id: Id) -> Vec<P::Move> {
        let mut moves = Vec::new();
        while let Link {
            parent,
            mv: Some(mv),
        } = self.links[id as usize]
        {
            moves.push(mv);
            id = parent;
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
