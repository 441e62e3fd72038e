//! All the states that a start reaches.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::iter::{self, FusedIterator};
use std::{fmt, marker::PhantomData, slice};

use super::adapter::{Unlimited, found, priced, unlimited, unpriced};
use super::cost::{EdgeCost, answer, cost_of_key, overflow};
use super::models::Exact;
use crate::collections::Id;
use crate::engine::guide::{Guide, Zero};
use crate::search::astar::BestFirst;
use crate::search::bfs::BreadthFirst;

/// The states that `start` reaches, in the order of a breadth-first search, from `start` itself on.
/// States are expanded only as more are asked for, so the graph may be endless.
///
/// ```
/// let multiples = fewest::graph::bfs_reach(1, |&n| [n * 2, n * 3]);
/// assert!(multiples.take(6).eq([1, 2, 3, 4, 6, 9]));
/// ```
#[expect(clippy::needless_pass_by_value, reason = "`pathfinding` takes it so")]
pub fn bfs_reach<N, F, I>(start: N, mut successors: F) -> BfsReachable<N, F>
where
    N: Clone + Eq + Hash,
    F: FnMut(&N) -> I,
    I: IntoIterator<Item = N>,
{
    let mut budget = unlimited();
    let search = found(BreadthFirst::new(
        &unpriced(&mut successors, |_| false),
        [&start],
        &mut budget,
    ));
    BfsReachable {
        successors,
        search,
        budget: Unlimited(budget),
        given: 0,
    }
}

/// The iterator of [`bfs_reach`].
#[derive(Clone)]
#[must_use = "the search goes on only as states are taken"]
pub struct BfsReachable<N, F> {
    successors: F,
    search: Option<BreadthFirst<N>>,
    budget: Unlimited,
    given: Id,
}

impl<N: Clone + Eq + Hash, F> BfsReachable<N, F> {
    /// The number of states that have been found and not yet given. At least so many are to come. It looks for
    /// more only when it has given them all, so 0 does not mean that it has ended.
    pub fn remaining_nodes_low_bound(&self) -> usize {
        let found = self.search.as_ref().map_or(0, |search| search.seen.len());
        (found - self.given) as usize
    }
}

impl<N, F, I> Iterator for BfsReachable<N, F>
where
    N: Clone + Eq + Hash,
    F: FnMut(&N) -> I,
    I: IntoIterator<Item = N>,
{
    type Item = N;

    #[inline]
    fn next(&mut self) -> Option<N> {
        let search = self.search.as_mut()?;
        while self.given == search.seen.len() {
            let puzzle = &unpriced(&mut self.successors, |_| false);
            found(search.find_new(puzzle, &mut self.budget.0, |_| true))?;
        }
        self.given += 1;
        Some(search.seen.state(self.given - 1).clone())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining_nodes_low_bound(), None)
    }
}

impl<N, F> FusedIterator for BfsReachable<N, F> where Self: Iterator {}

impl<N, F> fmt::Debug for BfsReachable<N, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BfsReachable").finish_non_exhaustive()
    }
}

/// The states that `start` reaches, cheapest first, from `start` itself on. States are expanded only as
/// more are asked for, so the graph may be endless.
///
/// ```
/// // How far can a unit go for 5, if steps to the left cost 2?
/// let reached = fewest::graph::dijkstra_reach(&0, |&x| [(x - 1, 2), (x + 1, 1)]);
/// let range: Vec<i32> = reached.take_while(|item| item.total_cost <= 5).map(|item| item.node).collect();
/// assert_eq!((range.iter().min(), range.iter().max()), (Some(&-2), Some(&5)));
/// ```
///
/// # Panics
/// The iterator panics on a [bad cost](super#panics).
pub fn dijkstra_reach<N, C, F, I>(start: &N, mut successors: F) -> DijkstraReachable<N, C, F>
where
    N: Clone + Eq + Hash,
    C: EdgeCost,
    F: FnMut(&N) -> I,
    I: IntoIterator<Item = (N, C)>,
{
    let mut budget = unlimited();
    let starts = slice::from_ref(start);
    let search = found(BestFirst::new(
        Guide::new(&priced(&mut successors, |_| false), &Zero).with(Exact::<C>::MODEL),
        starts,
        &mut budget,
    ));
    DijkstraReachable {
        successors,
        search,
        last: None,
        budget: Unlimited(budget),
        cost: PhantomData,
    }
}

/// The iterator of [`dijkstra_reach`].
#[derive(Clone)]
#[must_use = "the search goes on only as states are taken"]
pub struct DijkstraReachable<N, C, F> {
    successors: F,
    search: Option<BestFirst<N, ()>>,
    /// The state that was given last, which has yet to be expanded.
    last: Option<Id>,
    budget: Unlimited,
    cost: PhantomData<C>,
}

/// A state that [`dijkstra_reach`] has come to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DijkstraReachableItem<N, C> {
    /// The state.
    pub node: N,
    /// The state before it on a cheapest path. The start has none.
    pub parent: Option<N>,
    /// The cost of that path.
    pub total_cost: C,
}

impl<N, C, F, I> Iterator for DijkstraReachable<N, C, F>
where
    N: Clone + Eq + Hash,
    C: EdgeCost,
    F: FnMut(&N) -> I,
    I: IntoIterator<Item = (N, C)>,
{
    type Item = DijkstraReachableItem<N, C>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let search = self.search.as_mut()?;
        let puzzle = &priced(&mut self.successors, |_| false);
        let next = search.next_nearest(
            puzzle,
            Exact::<C>::MODEL,
            self.last.take(),
            &mut self.budget.0,
        );
        // Only a cost that overflows leaves states out.
        self.last = found(next).unwrap_or_else(|| overflow::<C>());
        let store = &search.tree.store;
        let (state, label) = store.node(self.last?);
        Some(DijkstraReachableItem {
            node: state.clone(),
            parent: store.get(label.parent()).cloned(),
            total_cost: answer(label.g),
        })
    }
}

impl<N, C, F> FusedIterator for DijkstraReachable<N, C, F> where Self: Iterator {}

impl<N, C, F> fmt::Debug for DijkstraReachable<N, C, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DijkstraReachable").finish_non_exhaustive()
    }
}

/// Every state that `start` reaches, but `start` itself, with its parent on a cheapest path and the
/// cost of that path. [`build_path`] follows the parents.
///
/// ```
/// use fewest::graph::{build_path, dijkstra_all};
///
/// let ways = dijkstra_all(&1, |&n| [(n + 1, 2), (n * 2, 3)].into_iter().filter(|&(to, _)| to <= 20));
/// assert_eq!(ways[&20], (10, 13));
/// assert_eq!(build_path(&20, &ways), [1, 2, 4, 5, 10, 20]);
/// ```
///
/// # Panics
/// On a [bad cost](super#panics).
pub fn dijkstra_all<N, C, I>(start: &N, successors: impl FnMut(&N) -> I) -> HashMap<N, (N, C)>
where
    N: Clone + Eq + Hash,
    C: EdgeCost,
    I: IntoIterator<Item = (N, C)>,
{
    dijkstra_partial(start, successors, |_| false).0
}

/// [`dijkstra_all`], until it comes to a state at which `stop` says so. That state is given too.
///
/// `stop` sees the states cheapest first, and each that it saw has a cheapest path in the map. Their
/// neighbours are there too, with the best path *so far*.
///
/// # Panics
/// On a [bad cost](super#panics).
pub fn dijkstra_partial<N, C, I>(
    start: &N,
    successors: impl FnMut(&N) -> I,
    stop: impl FnMut(&N) -> bool,
) -> (HashMap<N, (N, C)>, Option<N>)
where
    N: Clone + Eq + Hash,
    C: EdgeCost,
    I: IntoIterator<Item = (N, C)>,
{
    let puzzle = &priced(successors, stop);
    let guide = Guide::new(puzzle, &Zero).with(Exact::<C>::MODEL);
    let budget = &mut unlimited();
    let Some(mut search) = found(BestFirst::new(guide, slice::from_ref(start), budget)) else {
        return (HashMap::new(), None);
    };
    let last = found(search.find_goal(guide, budget));
    found(search.tree.flush(guide, budget, |_, _, _| Ok(())));
    if last.is_none() && found(search.has_closed_all(puzzle, budget)) == Some(false) {
        overflow::<C>();
    }

    let store = &search.tree.store;
    let mut parents = HashMap::with_capacity(store.len() as usize);
    for (state, label) in (1..store.len()).map(|id| store.node(id)) {
        // A way that is only the best so far may be too dear for the cost type, and is no answer.
        if !label.is_open() || cost_of_key::<C>(label.g).is_some() {
            parents.insert(
                state.clone(),
                (store.state(label.parent()).clone(), answer(label.g)),
            );
        }
    }
    (parents, last.map(|id| store.state(id).clone()))
}

/// The path to `target` by the `parents` that [`dijkstra_all`] or [`dijkstra_partial`] gave. It begins
/// at the first state that has no parent, so for a target that was not reached it is that state alone.
///
/// # Panics
/// If the parents lead in a circle.
pub fn build_path<N, C, S>(target: &N, parents: &HashMap<N, (N, C), S>) -> Vec<N>
where
    N: Clone + Eq + Hash,
    S: BuildHasher,
{
    let ancestors = iter::successors(Some(target), |&state| Some(&parents.get(state)?.0));
    let mut path: Vec<N> = ancestors.take(parents.len() + 2).cloned().collect();
    assert!(
        path.len() <= parents.len() + 1,
        "the parents lead in a circle"
    );
    path.reverse();
    path
}
