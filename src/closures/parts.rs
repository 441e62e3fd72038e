//! The forms that the parts of a [`FromFn`](super::FromFn) take. They are types, so that a part which
//! is absent costs nothing.

use crate::puzzle::Cost;

/// A part that was not given.
#[derive(Clone, Copy, Debug)]
pub struct Absent;

/// A closure that lists states without costs.
#[derive(Clone, Copy, Debug)]
pub struct Unit<F>(pub(super) F);

/// The predecessors are the successors, each at the cost of its own move back.
#[derive(Clone, Copy, Debug)]
pub struct Undirected;

/// A state with a cost. It is a trait only so that the compiler can say what to do about other costs.
#[diagnostic::on_unimplemented(
    message = "`from_fn` takes successors as `(state, u64)`, not as `{Self}`",
    label = "the costs of a `Search` are `u64`",
    note = "cast an integer cost with `as u64`; for moves without costs, use `from_unit_fn`",
    note = "`fewest::graph` takes floats and every integer as they are; for several starts it has \
            `dijkstra_multi` and `astar_multi`"
)]
pub trait WithU64Cost<S> {
    /// Itself.
    fn pair(self) -> (S, Cost);
}

impl<S> WithU64Cost<S> for (S, Cost) {
    #[inline]
    fn pair(self) -> Self {
        self
    }
}

/// A closure that lists successors.
pub trait Neighbours<S> {
    /// What it lists.
    type Item;

    /// Whether its moves have costs of their own.
    const IS_PRICED: bool = true;

    /// The state and the cost of an item.
    fn priced(item: Self::Item) -> (S, Cost);

    /// The successors of `state`, with their costs.
    fn of(&self, state: &S) -> impl Iterator<Item = (S, Cost)>;
}

impl<S, F: Fn(&S) -> I, I: IntoIterator<Item: WithU64Cost<S>>> Neighbours<S> for F {
    type Item = (S, Cost);

    #[inline]
    fn priced(item: (S, Cost)) -> (S, Cost) {
        item
    }

    #[inline]
    fn of(&self, state: &S) -> impl Iterator<Item = (S, Cost)> {
        self(state).into_iter().map(WithU64Cost::pair)
    }
}

impl<S, F: Fn(&S) -> I, I: IntoIterator<Item = S>> Neighbours<S> for Unit<F> {
    type Item = S;

    const IS_PRICED: bool = false;

    #[inline]
    fn priced(state: S) -> (S, Cost) {
        (state, 1)
    }

    #[inline]
    fn of(&self, state: &S) -> impl Iterator<Item = (S, Cost)> {
        self.0(state).into_iter().map(Self::priced)
    }
}

/// What lists predecessors, in a puzzle whose successors `F` lists.
#[diagnostic::on_unimplemented(
    message = "this puzzle from closures cannot be played backwards",
    note = "call `undirected` or `with_predecessors` on it",
    note = "to keep it in a struct for forward searches only, call `into_shared_forwards`"
)]
pub trait Backwards<S, F> {
    /// Whether the predecessors are only taken to be the successors.
    const IS_ASSUMED: bool = false;

    /// The predecessors of `state`, as [`list_parents`](crate::Reversible::list_parents) gives them.
    fn before(
        &self,
        successors: &F,
        state: &S,
        is_priced: bool,
    ) -> impl Iterator<Item = (S, Option<Cost>)>;
}

impl<S: Eq, F: Neighbours<S>> Backwards<S, F> for Undirected {
    const IS_ASSUMED: bool = true;

    #[inline]
    fn before(
        &self,
        successors: &F,
        state: &S,
        is_priced: bool,
    ) -> impl Iterator<Item = (S, Option<Cost>)> {
        successors.of(state).map(move |(previous, _)| {
            if !(F::IS_PRICED && is_priced) {
                return (previous, Some(1));
            }
            let moves_back = successors.of(&previous).filter(|(next, _)| next == state);
            let cost = moves_back.map(|(_, cost)| cost).min();
            (previous, cost)
        })
    }
}

// Or the compiler would ask for a closure in the place of `Absent`, and hide the hint above.
#[diagnostic::do_not_recommend]
impl<S, F: Neighbours<S>, R: Fn(&S) -> I, I: IntoIterator<Item = F::Item>> Backwards<S, F> for R {
    #[inline]
    fn before(&self, _: &F, state: &S, is_priced: bool) -> impl Iterator<Item = (S, Option<Cost>)> {
        let parents = self(state).into_iter().map(F::priced);
        parents.map(move |(previous, cost)| (previous, Some(if is_priced { cost } else { 1 })))
    }
}

/// A closure that may be [`Absent`].
pub trait Hook<S, T> {
    /// Whether it is a closure.
    const IS_GIVEN: bool;

    /// Its value, if so.
    fn call(&self, state: &S) -> Option<T>;
}

impl<S, T> Hook<S, T> for Absent {
    const IS_GIVEN: bool = false;

    #[inline]
    fn call(&self, _: &S) -> Option<T> {
        None
    }
}

impl<S, T, F: Fn(&S) -> T> Hook<S, T> for F {
    const IS_GIVEN: bool = true;

    #[inline]
    fn call(&self, state: &S) -> Option<T> {
        Some(self(state))
    }
}
