//! The one way in which solvers and tables list what is next to a state, forwards or backwards.

use std::borrow::Cow;

use crate::{Cost, Metric, Puzzle, Reversible};

/// What the length of a move is. The types that settle it spare an inner loop the question.
pub(crate) trait Measure: Copy {
    fn metric(self) -> Metric;
}

#[derive(Clone, Copy)]
pub(crate) struct ByMoves;

#[derive(Clone, Copy)]
pub(crate) struct ByCost;

impl Measure for ByMoves {
    #[inline(always)]
    fn metric(self) -> Metric {
        Metric::Moves
    }
}

impl Measure for ByCost {
    #[inline(always)]
    fn metric(self) -> Metric {
        Metric::Cost
    }
}

impl Measure for Metric {
    #[inline(always)]
    fn metric(self) -> Metric {
        self
    }
}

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
    #[inline(always)]
    fn may_go_back(self, _: &P, _: &P::State, _: Option<P::Move>) -> bool {
        true
    }
}

/// From a state to its children.
#[derive(Clone, Copy)]
pub(crate) struct Forward<M>(pub M);

/// From a state to its predecessors.
#[derive(Clone, Copy)]
pub(crate) struct Backward<M>(pub M);

/// Whether a puzzle's states are made and hashed in one register.
pub(crate) const fn is_narrow<P: Puzzle>() -> bool {
    size_of::<P::State>() <= size_of::<u64>()
}

/// Loops over a puzzle's `moves`. `for` keeps a short loop in one function and in registers. A wide
/// state tends to have a `flat_map` of moves, which only `try_for_each` turns into plain nested loops.
#[inline(always)]
fn try_each<P: Puzzle, T, E>(
    moves: impl IntoIterator<Item = T>,
    mut visit: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    if !is_narrow::<P>() {
        return moves.into_iter().try_for_each(visit);
    }
    for mv in moves {
        visit(mv)?;
    }
    Ok(())
}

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
        Some(children) => try_each::<P, _, _>(
            children,
            #[inline(always)]
            move |(mv, child, cost)| visit(mv, child, measure.metric().length(|| cost)),
        ),
        None => try_each::<P, _, _>(
            puzzle.moves(state),
            #[inline(always)]
            move |mv| {
                let length = measure.metric().length(|| puzzle.cost(state, mv));
                visit(mv, puzzle.apply(state, mv), length)
            },
        ),
    }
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

/// The state that is stored for `state`.
#[inline]
pub(crate) fn stored_form<'s, P: Puzzle>(puzzle: &P, state: &'s P::State) -> Cow<'s, P::State> {
    (puzzle.canonical(state)).map_or(Cow::Borrowed(state), Cow::Owned)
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

    #[inline(always)]
    fn may_go_back(self, puzzle: &P, state: &P::State, mv: Option<P::Move>) -> bool {
        mv.is_some_and(|mv| puzzle.undo(state, mv).is_some())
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
        match puzzle.list_parents(state) {
            Some(parents) => try_each::<P, _, _>(
                parents,
                #[inline(always)]
                move |(previous, cost)| visit(previous, None, self.0.metric().length(|| cost)),
            ),
            None => try_each::<P, _, _>(
                puzzle.predecessors(state),
                #[inline(always)]
                move |(previous, mv)| {
                    let length = self.0.metric().length(|| puzzle.cost(&previous, mv));
                    visit(previous, Some(mv), length)
                },
            ),
        }
    }
}
