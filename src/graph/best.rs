//! Every cheapest path.

use std::{fmt, hash::Hash, iter::FusedIterator, slice};

use super::adapter::{found, found_by_cost, heuristic, ids_to, priced, unlimited};
use super::cost::{EdgeCost, answer};
use super::models::{AllTies, Tolerant};
use crate::engine::guide::Guide;
use crate::engine::paths::{Links, PathCursor};
use crate::search::astar::BestFirst;
use crate::search::best_paths::AtGoal;

/// Every cheapest path from `start` to a state that `is_goal`, lazily, and their cost. The arguments
/// are those of [`astar`](super::astar). No path repeats a state, and none comes twice.
///
/// Float costs that differ by [rounding](super#costs) alone are ties. The cost is then that of one of the paths.
///
/// ```
/// let steps = |&(x, y): &(u8, u8)| [((x + 1, y), 1), ((x, y + 1), 1)];
/// let (paths, cost) = fewest::graph::astar_bag(&(0, 0), steps, |_| 0, |&at| at == (3, 2)).unwrap();
/// assert_eq!((paths.count(), cost), (10, 5));
/// ```
///
/// # Panics
/// On a [bad cost or estimate](super#panics).
pub fn astar_bag<N, C, I>(
    start: &N,
    successors: impl FnMut(&N) -> I,
    estimate: impl FnMut(&N) -> C,
    is_goal: impl FnMut(&N) -> bool,
) -> Option<(AstarSolution<N>, C)>
where
    N: Clone + Eq + Hash,
    C: EdgeCost,
    I: IntoIterator<Item = (N, C)>,
{
    let puzzle = &priced(successors, is_goal);
    let estimate = &heuristic(estimate);
    let guide = Guide::new(puzzle, estimate).with(AllTies::<C>::MODEL);
    let budget = &mut unlimited();
    let starts = slice::from_ref(start);
    let mut search = found(BestFirst::new(guide, starts, budget))?;
    let ancestry = search.find_all(guide, AtGoal::GoOn, budget);
    let ancestry = found_by_cost::<C, _, _>(ancestry, puzzle, starts, budget)?;
    let store = &search.tree.store;
    let path = ids_to(store, ancestry.states[0]);
    let cost = Tolerant::<C>::total(path.iter().map(|&id| store.label(id).g));
    let paths = AstarSolution {
        states: ancestry
            .states
            .iter()
            .map(|&id| store.state(id).clone())
            .collect(),
        cursor: PathCursor::new(&ancestry.links),
        links: ancestry.links,
    };
    Some((paths, answer(cost)))
}

/// [`astar_bag`], with the paths in a vector. There may be very many.
///
/// # Panics
/// On a [bad cost or estimate](super#panics).
pub fn astar_bag_collect<N, C, I>(
    start: &N,
    successors: impl FnMut(&N) -> I,
    estimate: impl FnMut(&N) -> C,
    is_goal: impl FnMut(&N) -> bool,
) -> Option<(Vec<Vec<N>>, C)>
where
    N: Clone + Eq + Hash,
    C: EdgeCost,
    I: IntoIterator<Item = (N, C)>,
{
    astar_bag(start, successors, estimate, is_goal).map(|(paths, cost)| (paths.collect(), cost))
}

/// The iterator of [`astar_bag`].
#[derive(Clone)]
pub struct AstarSolution<N> {
    states: Vec<N>,
    /// From the goals back to the start.
    links: Links,
    cursor: PathCursor,
}

impl<N: Clone> Iterator for AstarSolution<N> {
    type Item = Vec<N>;

    fn next(&mut self) -> Option<Vec<N>> {
        let path = self.cursor.advance(&self.links)?.states().rev();
        Some(path.map(|id| self.states[id as usize].clone()).collect())
    }
}

impl<N: Clone> FusedIterator for AstarSolution<N> {}

impl<N> fmt::Debug for AstarSolution<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AstarSolution").finish_non_exhaustive()
    }
}
