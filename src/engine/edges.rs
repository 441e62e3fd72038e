//! Listing what is next to a state, forwards or backwards, for the searches that store states and for
//! tables. IDA* lists only the moves that its pruning leaves.

use std::borrow::Cow;

use super::measure::Measure;
use crate::{Cost, Metric, Puzzle, Reversible};

/// A way to play a puzzle.
pub(crate) trait Edges<P: Puzzle>: Copy {
    /// Calls `visit` with each neighbour of `state`, the move between them if the puzzle tells it,
    /// and that move's length, until `visit` fails.
    fn each<E>(
        self,
        puzzle: &P,
        state: &P::State,
        visit: impl FnMut(P::State, Option<P::Move>, Cost) -> Result<(), E>,
    ) -> Result<(), E>;

    /// Whether it pays to ask if a neighbour is the state from which `state` was reached.
    fn may_go_back(self, puzzle: &P, state: &P::State, mv: Option<P::Move>) -> bool;

    /// A legal move from `state` to its `neighbour`, given the move that is between them.
    fn move_to(
        self,
        puzzle: &P,
        state: &P::State,
        neighbour: &P::State,
        mv: P::Move,
    ) -> Option<P::Move>;
}

/// From a state to its children.
#[derive(Clone, Copy)]
pub(crate) struct Forward<M>(pub M);

/// From a state to its predecessors.
#[derive(Clone, Copy)]
pub(crate) struct Backward<M>(pub M);

/// Forwards if the flag says so, and else backwards, for a search from both ends.
#[derive(Clone, Copy)]
pub(crate) struct EitherWay<M>(pub bool, pub M);

/// Calls `visit` with each move of `state`, in move order, with its child and its length, until
/// `visit` fails.
#[inline(always)]
pub(crate) fn each_child<P: Puzzle, E>(
    puzzle: &P,
    state: &P::State,
    measure: impl Measure,
    mut visit: impl FnMut(P::Move, P::State, Cost) -> Result<(), E>,
) -> Result<(), E> {
    match puzzle.list_children(state) {
        Some(children) => try_each(
            children,
            #[inline(always)]
            move |(mv, child, cost)| visit(mv, child, measure.metric().length(|| cost)),
        ),
        None => try_each(
            puzzle.moves(state),
            #[inline(always)]
            move |mv| {
                let length = measure.metric().length(|| puzzle.cost(state, mv));
                visit(mv, puzzle.apply(state, mv), length)
            },
        ),
    }
}

/// Loops over a user's `items`. `for` keeps a plain loop in one function and in registers, but takes
/// twice as long over a `flat_map`, which shows itself by not knowing its length.
#[inline(always)]
fn try_each<T, E>(
    items: impl IntoIterator<Item = T>,
    mut visit: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let mut items = items.into_iter();
    if items.size_hint().1.is_none() {
        return items.try_for_each(visit);
    }
    for item in items {
        visit(item)?;
    }
    Ok(())
}

/// The child and the cost of a move, if it is legal.
pub(crate) fn play<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    mv: P::Move,
) -> Option<(P::State, Cost)> {
    if let Some(children) = puzzle.list_children(state) {
        let mut children = children.into_iter();
        return children.find_map(|(legal, child, cost)| (legal == mv).then_some((child, cost)));
    }
    let is_legal = puzzle.moves(state).into_iter().any(|legal| legal == mv);
    is_legal.then(|| (puzzle.apply(state, mv), puzzle.cost(state, mv)))
}

/// Of a closure's `children`, the one that `mv` led to before. A move is only a place in that list,
/// whose order may have changed since. So this takes the child in that place if it `fits`, and else
/// the first that does.
pub(crate) fn recognise<M: Eq, S>(
    children: impl IntoIterator<Item = (M, S, Cost)>,
    mv: &M,
    fits: impl Fn(&S, Cost) -> bool,
) -> Option<(M, S, Cost)> {
    let mut first = None;
    for child in children {
        if child.0 == *mv && fits(&child.1, child.2) {
            return Some(child);
        } else if first.is_none() && fits(&child.1, child.2) {
            first = Some(child);
        }
    }
    first
}

/// [`play`] for a move that a search took, to a child that [`fits`](recognise).
pub(crate) fn play_again<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    mv: P::Move,
    fits: impl Fn(&P::State, Cost) -> bool,
) -> Option<(P::Move, P::State, Cost)> {
    match puzzle.list_children(state) {
        Some(children) => recognise(children, &mv, fits),
        None => play(puzzle, state, mv).map(|(child, cost)| (mv, child, cost)),
    }
}

/// The state that is stored for `state`.
#[inline]
pub(crate) fn stored_form<'s, P: Puzzle>(puzzle: &P, state: &'s P::State) -> Cow<'s, P::State> {
    puzzle
        .canonical(state)
        .map_or(Cow::Borrowed(state), Cow::Owned)
}

impl<P: Puzzle, M: Measure> Edges<P> for Forward<M> {
    #[inline(always)]
    fn each<E>(
        self,
        puzzle: &P,
        state: &P::State,
        mut visit: impl FnMut(P::State, Option<P::Move>, Cost) -> Result<(), E>,
    ) -> Result<(), E> {
        each_child(
            puzzle,
            state,
            self.0,
            #[inline(always)]
            move |mv, child, length| visit(child, Some(mv), length),
        )
    }

    #[inline]
    fn may_go_back(self, puzzle: &P, state: &P::State, mv: Option<P::Move>) -> bool {
        matches!(mv, Some(mv) if puzzle.undo(state, mv).is_some())
    }

    #[inline]
    fn move_to(self, _: &P, _: &P::State, _: &P::State, mv: P::Move) -> Option<P::Move> {
        Some(mv)
    }
}

impl<P: Reversible, M: Measure> Edges<P> for Backward<M> {
    #[inline(always)]
    fn each<E>(
        self,
        puzzle: &P,
        state: &P::State,
        mut visit: impl FnMut(P::State, Option<P::Move>, Cost) -> Result<(), E>,
    ) -> Result<(), E> {
        let metric = self.0.metric();
        if metric == Metric::Moves
            && let Some(parents) = puzzle.list_unpriced_parents(state)
        {
            for previous in parents {
                visit(previous, None, 1)?;
            }
        } else if let Some(parents) = puzzle.list_parents(state) {
            for (previous, cost) in parents {
                visit(previous, None, metric.length(|| cost))?;
            }
        } else {
            for (previous, mv) in puzzle.predecessors(state) {
                let length = metric.length(|| puzzle.cost(&previous, mv));
                visit(previous, Some(mv), length)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn may_go_back(self, _: &P, _: &P::State, _: Option<P::Move>) -> bool {
        true
    }

    #[inline]
    fn move_to(
        self,
        puzzle: &P,
        state: &P::State,
        neighbour: &P::State,
        mv: P::Move,
    ) -> Option<P::Move> {
        let undo = puzzle.undo(neighbour, mv)?;
        puzzle.moves(state).into_iter().find(|&legal| legal == undo)
    }
}

impl<P: Reversible, M: Measure> Edges<P> for EitherWay<M> {
    #[inline(always)]
    fn each<E>(
        self,
        puzzle: &P,
        state: &P::State,
        visit: impl FnMut(P::State, Option<P::Move>, Cost) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.0 {
            Forward(self.1).each(puzzle, state, visit)
        } else {
            Backward(self.1).each(puzzle, state, visit)
        }
    }

    #[inline]
    fn may_go_back(self, puzzle: &P, state: &P::State, mv: Option<P::Move>) -> bool {
        !self.0 || Forward(self.1).may_go_back(puzzle, state, mv)
    }

    #[inline]
    fn move_to(
        self,
        puzzle: &P,
        state: &P::State,
        neighbour: &P::State,
        mv: P::Move,
    ) -> Option<P::Move> {
        if self.0 {
            Some(mv)
        } else {
            Backward(self.1).move_to(puzzle, state, neighbour, mv)
        }
    }
}
