//! `FnMut` closures as a puzzle and a heuristic, and the engine's outcomes as these calls give them.

use std::cell::RefCell;
use std::{hash::Hash, iter};

use super::cost::{EdgeCost, estimate_key, move_key, overflow};
use crate::budget::{Budget, Limits, Stop};
use crate::closures::{from_fn, from_unit_fn};
use crate::collections::{Id, NO_ID};
use crate::engine::tree::Labelled;
use crate::puzzle::{Cost, Puzzle};
use crate::search::bfs::BreadthFirst;

/// A closure that the engine can call through a shared reference. It never calls one from inside another.
#[inline]
pub(super) fn shared<N, T>(closure: impl FnMut(&N) -> T) -> impl Fn(&N) -> T {
    let closure = RefCell::new(closure);
    move |state| closure.borrow_mut()(state)
}

/// A closure that lists states with the keys of their costs, and leaves out walls.
#[inline]
pub(super) fn keyed<N, C: EdgeCost, I: IntoIterator<Item = (N, C)>>(
    neighbours: impl FnMut(&N) -> I,
) -> impl Fn(&N) -> WithKeys<I::IntoIter> {
    let neighbours = RefCell::new(neighbours);
    move |state| WithKeys(neighbours.borrow_mut()(state).into_iter())
}

/// The iterator of [`keyed`].
pub(super) struct WithKeys<I>(I);

impl<N, C: EdgeCost, I: Iterator<Item = (N, C)>> Iterator for WithKeys<I> {
    type Item = (N, Cost);

    #[inline]
    fn next(&mut self) -> Option<(N, Cost)> {
        loop {
            let (state, cost) = self.0.next()?;
            if let Some(key) = move_key(cost) {
                return Some((state, key));
            }
        }
    }

    /// Bounded, so that the engine calls `next`: no other way to loop is passed on to the user's list.
    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(usize::MAX))
    }
}

#[inline]
pub(super) fn unpriced<N: Clone + Eq + Hash, I: IntoIterator<Item = N>>(
    successors: impl FnMut(&N) -> I,
    is_goal: impl FnMut(&N) -> bool,
) -> impl Puzzle<State = N> {
    from_unit_fn(shared(successors), shared(is_goal))
}

#[inline]
pub(super) fn priced<N: Clone + Eq + Hash, C: EdgeCost, I: IntoIterator<Item = (N, C)>>(
    successors: impl FnMut(&N) -> I,
    is_goal: impl FnMut(&N) -> bool,
) -> impl Puzzle<State = N> {
    from_fn(keyed(successors), shared(is_goal))
}

#[inline]
pub(super) fn heuristic<N, C: EdgeCost>(estimate: impl FnMut(&N) -> C) -> impl Fn(&N) -> Cost {
    let estimate = RefCell::new(estimate);
    move |state| estimate_key(estimate.borrow_mut()(state))
}

#[inline]
pub(super) fn unlimited() -> Budget<'static> {
    Budget::new(&Limits::NONE)
}

/// A budget with no limits, for a search that can be cloned.
pub(super) struct Unlimited(pub Budget<'static>);

impl Unlimited {
    #[inline]
    pub(super) fn new() -> Self {
        Self(unlimited())
    }
}

impl Clone for Unlimited {
    fn clone(&self) -> Self {
        Self(self.0.telling(None))
    }
}

/// What some work has found, or `None` if there is no path.
#[inline]
pub(super) fn found<T>(outcome: Result<T, impl Into<Stop>>) -> Option<T> {
    match outcome {
        Ok(value) => Some(value),
        Err(stop) => {
            expect_exhausted(stop.into());
            None
        }
    }
}

/// [`found`] for a search by cost, which drops the paths whose cost overflows. So if it has found nothing, a goal
/// may yet lie beyond one of those.
#[inline]
pub(super) fn found_by_cost<C: EdgeCost, T, P: Puzzle>(
    outcome: Result<T, Stop>,
    puzzle: &P,
    starts: &[P::State],
    budget: &Budget,
) -> Option<T> {
    let value = found(outcome);
    if value.is_none() && budget.ceiling.has_dropped() && reaches_goal(puzzle, starts) {
        overflow::<C>();
    }
    value
}

#[cold]
fn reaches_goal<P: Puzzle>(puzzle: &P, starts: &[P::State]) -> bool {
    let budget = &mut unlimited();
    let search = BreadthFirst::new(puzzle, starts, budget);
    found(search.and_then(|mut search| search.find_goal(puzzle, budget))).is_some()
}

/// With no limits and no heuristic to refuse, only memory can stop a search.
fn expect_exhausted(stop: Stop) {
    if !matches!(stop, Stop::Exhausted) {
        out_of_memory();
    }
}

#[cold]
pub(super) fn out_of_memory() -> ! {
    panic!("the search ran out of memory")
}

/// The numbers of the states from a root to this one.
#[inline]
pub(super) fn ids_to<N: Eq + Hash>(store: &Labelled<N, ()>, id: Id) -> Vec<Id> {
    /// Most paths have no more states, and so take one allocation.
    const USUAL_PATH: usize = 64;
    let parent = |&id: &Id| Some(store.label(id).parent()).filter(|&parent| parent != NO_ID);
    let mut path = Vec::with_capacity(USUAL_PATH);
    path.extend(iter::successors(Some(id), parent));
    path.reverse();
    path
}

/// The states of a path, to keep.
#[inline]
pub(super) fn owned<N: Clone>(path: Vec<&N>) -> Vec<N> {
    path.into_iter().cloned().collect()
}
