//! [`FlowField`]: the best step from every state.

use std::{fmt, hash::Hash, iter, marker::PhantomData};

use super::adapter::{found, out_of_memory, priced, unlimited};
use super::cost::{EdgeCost, answer, overflow};
use super::models::Exact;
use crate::engine::guide::{Guide, Zero};
use crate::engine::tree::{Label, Labelled};
use crate::search::astar::BestFirst;

/// For every state that can reach one of the `goals`: its next state on a cheapest path to the nearest,
/// and the cost of that path. Any number of agents can then follow the one field.
///
/// It searches backwards. So `predecessors` lists the states that have a move *to* the given one, each
/// with the cost of that move. Where every move can be taken back at the same cost, those are the
/// successors. Only finitely many states may reach a goal.
///
/// ```
/// // A one-way ring of ten stops, with exits at 0 and 6.
/// let field = fewest::graph::flow_field([0, 6], |&stop| [((stop + 9) % 10, 1.5)]);
///
/// assert_eq!((field.next_state(&7), field.distance(&7)), (Some(&8), Some(4.5)));
/// assert!(field.path_from(&7).eq(&[7, 8, 9, 0]));
/// ```
///
/// # Panics
/// On a [bad cost](super#panics).
pub fn flow_field<N, C, I>(
    goals: impl IntoIterator<Item = N>,
    predecessors: impl FnMut(&N) -> I,
) -> FlowField<N, C>
where
    N: Clone + Eq + Hash,
    C: EdgeCost,
    I: IntoIterator<Item = (N, C)>,
{
    let puzzle = &priced(predecessors, |_| false);
    let guide = Guide::new(puzzle, &Zero).with(Exact::<C>::MODEL);
    let budget = &mut unlimited();
    let search = BestFirst::new(guide, &Vec::from_iter(goals), budget);
    let mut search = search.unwrap_or_else(|_| out_of_memory());
    found(search.find_goal(guide, budget));
    if found(search.has_closed_all(puzzle, budget)) == Some(false) {
        overflow::<C>();
    }
    // The highest distance must fit now, so that no look-up panics later.
    answer::<C>(search.lower_bound);
    FlowField {
        store: search.tree.store,
        cost: PhantomData,
    }
}

/// What [`flow_field`] finds. It borrows nothing, so it can be kept beside its map, and shared between
/// threads. A look-up takes one hash and no allocation.
#[derive(Clone)]
#[must_use]
pub struct FlowField<N, C> {
    /// The search went backwards, so a state's parent is its next state.
    store: Labelled<N, ()>,
    cost: PhantomData<C>,
}

impl<N: Eq + Hash, C: EdgeCost> FlowField<N, C> {
    /// Where to go from `state`. `None` at a goal, and where no goal can be reached.
    #[inline]
    pub fn next_state(&self, state: &N) -> Option<&N> {
        self.store.get(self.node(state)?.1.parent())
    }

    /// The least cost from `state` to a goal, if one can be reached.
    #[inline]
    pub fn distance(&self, state: &N) -> Option<C> {
        Some(answer(self.node(state)?.1.g))
    }

    /// A cheapest path from `state` to a goal, with both its ends. It is empty if there is none.
    pub fn path_from<'f>(&'f self, state: &N) -> impl Iterator<Item = &'f N> + use<'f, N, C> {
        let nodes = iter::successors(self.node(state), |(_, label)| {
            let next = label.parent();
            self.store.get(next).map(|_| self.store.node(next))
        });
        nodes.map(|(state, _)| state)
    }

    /// Each state that can reach a goal, with its [distance](Self::distance), in no set order.
    #[must_use]
    pub fn distances(&self) -> impl ExactSizeIterator<Item = (&N, C)> {
        let nodes = (0..self.store.len()).map(|id| self.store.node(id));
        nodes.map(|(state, label)| (state, answer(label.g)))
    }

    #[inline]
    fn node(&self, state: &N) -> Option<&(N, Label<()>)> {
        Some(self.store.node(self.store.find_hashed(state)?))
    }
}

impl<N, C> fmt::Debug for FlowField<N, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FlowField").finish_non_exhaustive()
    }
}
