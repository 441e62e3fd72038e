//! Listing what is next to a state, forwards or backwards.

use std::borrow::Cow;

use crate::budget::Stop;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle, Reversible};

/// A way to play a puzzle.
pub(crate) trait Direction<P: Puzzle>: Copy {
    /// Calls `visit` with each neighbour of `state` and the length of the move between them, until it fails.
    /// `with_moves` asks for a move from `state` to the neighbour too, where one is known.
    fn each<E: From<Stop>>(
        self,
        puzzle: &P,
        state: &P::State,
        metric: Metric,
        with_moves: bool,
        visit: impl FnMut(P::State, Option<P::Move>, Cost) -> Result<(), E>,
    ) -> Result<(), E>;

    /// Whether the search relies on each state having a move back to its parent.
    #[inline]
    fn needs_way_back(self, _: &P) -> bool {
        false
    }
}

/// From a state to its children.
#[derive(Clone, Copy)]
pub(crate) struct Forward;

/// Either way, in a puzzle that can be played backwards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Forward,
    /// From a state to its predecessors.
    Backward,
}

impl Side {
    #[inline]
    pub(crate) fn other(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}

impl<P: Puzzle> Direction<P> for Forward {
    #[inline(always)]
    fn each<E: From<Stop>>(
        self,
        puzzle: &P,
        state: &P::State,
        metric: Metric,
        with_moves: bool,
        mut visit: impl FnMut(P::State, Option<P::Move>, Cost) -> Result<(), E>,
    ) -> Result<(), E> {
        try_each(
            puzzle.moves(state),
            #[inline(always)]
            move |mv| {
                let length = metric.length(|| cost_of(puzzle, state, &mv));
                let kept = with_moves.then(|| mv.clone());
                visit(puzzle.apply(state, mv), kept, length)
            },
        )
    }
}

impl<P: Reversible> Direction<P> for Side {
    #[inline(always)]
    fn each<E: From<Stop>>(
        self,
        puzzle: &P,
        state: &P::State,
        metric: Metric,
        with_moves: bool,
        mut visit: impl FnMut(P::State, Option<P::Move>, Cost) -> Result<(), E>,
    ) -> Result<(), E> {
        if self == Self::Forward {
            return Forward.each(puzzle, state, metric, with_moves, visit);
        }
        for (previous, mv, length) in puzzle.list_parents(state, metric == Metric::Cost) {
            let undo = mv.filter(|_| with_moves);
            let undo = undo.and_then(|mv| puzzle.undo(&previous, mv));
            let undo = undo.filter(|undo| is_legal(puzzle, state, undo));
            visit(previous, undo, length.ok_or(Stop::OneWayMove)?)?;
        }
        Ok(())
    }

    #[inline]
    fn needs_way_back(self, puzzle: &P) -> bool {
        puzzle.assumes_ways_back()
    }
}

/// Calls `visit` with each move of `state`, in move order, with its child and its length, until
/// `visit` fails.
#[inline(always)]
pub(crate) fn each_child<P: Puzzle, E>(
    puzzle: &P,
    state: &P::State,
    metric: Metric,
    mut visit: impl FnMut(P::Move, P::State, Cost) -> Result<(), E>,
) -> Result<(), E> {
    try_each(
        puzzle.moves(state),
        #[inline(always)]
        move |mv| {
            let length = metric.length(|| cost_of(puzzle, state, &mv));
            visit(mv.clone(), puzzle.apply(state, mv), length)
        },
    )
}

/// Loops over a user's `items`. `for` keeps a plain loop in one function and in registers, but takes
/// twice as long over a `flat_map`, which shows itself by not knowing its length.
#[inline(always)]
pub(crate) fn try_each<T, E>(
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

/// [`Puzzle::cost`] of a move that is borrowed.
#[inline]
pub(crate) fn cost_of<P: Puzzle>(puzzle: &P, state: &P::State, mv: &P::Move) -> Cost {
    match P::as_successor(mv) {
        Some((_, cost)) => cost,
        None => puzzle.cost(state, mv.clone()),
    }
}

/// [`Puzzle::apply`] of a move that is borrowed.
#[inline]
pub(crate) fn child_of<'m, P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    mv: &'m P::Move,
) -> Cow<'m, P::State> {
    match P::as_successor(mv) {
        Some((child, _)) => Cow::Borrowed(child),
        None => Cow::Owned(puzzle.apply(state, mv.clone())),
    }
}

/// [`Puzzle::undo`] of a move that is borrowed.
#[inline]
pub(crate) fn undo_of<P: Puzzle>(puzzle: &P, state: &P::State, mv: &P::Move) -> Option<P::Move> {
    match P::as_successor(mv) {
        Some(_) => None,
        None => puzzle.undo(state, mv.clone()),
    }
}

#[inline]
fn is_legal<P: Puzzle>(puzzle: &P, state: &P::State, mv: &P::Move) -> bool {
    puzzle.moves(state).into_iter().any(|legal| legal == *mv)
}

/// The child and the cost of a move, if it is legal.
pub(crate) fn play<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    mv: &P::Move,
) -> Option<(P::State, Cost)> {
    is_legal(puzzle, state, mv)
        .then(|| (puzzle.apply(state, mv.clone()), cost_of(puzzle, state, mv)))
}

/// Fails if some move of `state` has no move back.
pub(crate) fn check_ways_back<P: Puzzle>(puzzle: &P, state: &P::State) -> Result<(), Stop> {
    try_each(puzzle.moves(state), |mv| {
        let child = puzzle.apply(state, mv);
        let has_way_back = puzzle
            .moves(&child)
            .into_iter()
            .any(|back| puzzle.apply(&child, back) == *state);
        has_way_back.then_some(()).ok_or(Stop::OneWayMove)
    })
}

/// The state that is stored for `state`.
#[inline]
pub(crate) fn stored_form<'s, P: Puzzle>(puzzle: &P, state: &'s P::State) -> Cow<'s, P::State> {
    puzzle
        .canonical(state)
        .map_or(Cow::Borrowed(state), Cow::Owned)
}
