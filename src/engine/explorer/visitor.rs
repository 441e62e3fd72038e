//! An algorithm's part in an expansion.

use crate::budget::Budget;
use crate::collections::{Id, NO_ID, Seen, Store};
use crate::{Cost, Limit, Puzzle};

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

/// What an algorithm does with each child. `L` is the label that it keeps with each state.
pub(crate) trait Visitor<P: Puzzle, L> {
    /// Whether it needs the move of an [`Edge`].
    const USES_MOVES: bool = false;
    /// Whether it branches on whether a child is new, so that a look-up may as well.
    const BRANCHES: bool = false;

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
