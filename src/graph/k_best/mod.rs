//! The k cheapest paths without loops, by Yen's algorithm as Lawler divides it.
//!
//! A path that has been found is the cheapest of a class: those that share its states up to a *fork*, and
//! then go to no *barred* state. Each other path of that class leaves it somewhere from the fork on. So they
//! fall into one new class for each such place, and one search finds the cheapest of each. No two classes
//! overlap, so no path comes twice.
//!
//! Those searches run in the *region* around the start that has been explored, where the exact distance to a
//! goal guides them. The region grows until no path that leaves it can be among the best.

mod frontier;
mod region;

use std::{collections::BTreeMap, hash::Hash, mem};

use self::frontier::{Frontier, Path, Sum, add};
use self::region::{Graph, Region, START};
use super::cost::{EdgeCost, answer, overflow};
use super::shortest::dijkstra;
use crate::collections::{Id, NO_ID};

/// Yen's algorithm: the `k` cheapest paths from `start` to a state that `is_goal`, with their costs, or
/// all if there are fewer. They come cheapest first, and among equals shortest first.
///
/// No path repeats a state, and each ends at its first goal. Two moves between the same states make one
/// path, at the cheaper cost. Floats that differ by rounding alone may count as equal. No state is expanded
/// twice.
///
/// ```
/// let roads = |&town: &char| match town {
///     'a' => vec![('b', 2), ('c', 4), ('d', 9)],
///     'b' => vec![('c', 1), ('d', 5)],
///     _ => vec![('d', 1)],
/// };
/// let best = fewest::graph::yen(&'a', roads, |&town| town == 'd', 2);
/// assert_eq!(best, [(vec!['a', 'b', 'c', 'd'], 4), (vec!['a', 'c', 'd'], 5)]);
/// ```
///
/// # Panics
/// On a [bad cost](super#panics).
pub fn yen<N, C, I>(
    start: &N,
    mut successors: impl FnMut(&N) -> I,
    mut is_goal: impl FnMut(&N) -> bool,
    k: usize,
) -> Vec<(Vec<N>, C)>
where
    N: Clone + Eq + Hash,
    C: EdgeCost,
    I: IntoIterator<Item = (N, C)>,
{
    match k {
        0 => return Vec::new(),
        1 => return Vec::from_iter(dijkstra(start, successors, is_goal)),
        _ => {}
    }
    let mut region = Region::new(start.clone());
    let mut grow =
        |region: &mut Region<N>, below| region.grow(below, &mut successors, &mut is_goal);
    while region.graph.goals.is_empty() && grow(&mut region, Sum::MAX) {}

    let mut search = Yen::default();
    let mut paths = loop {
        let paths = search.best_paths::<C>(&region.graph, k);
        let enough = paths.get(k - 1).map_or(Sum::MAX, cost_of);
        if enough <= region.radius() {
            break paths;
        }
        // It doubles at most, since far cheaper paths may lie just outside.
        let most = 2 * region.size;
        while region.size < most && grow(&mut region, enough) {}
    };

    paths.sort_by_key(|path| (cost_of(path), path.len()));
    let answer = |path: &Path| {
        let cost = cost_of(path).try_into().unwrap_or_else(|_| overflow::<C>());
        let states = path.iter().map(|&(id, _)| region.state(id).clone());
        (states.collect(), answer(cost))
    };
    paths.iter().map(answer).collect()
}

fn cost_of(path: &Path) -> Sum {
    path.last().map_or(0, |&(_, g)| g)
}

/// The cheapest path of a class.
struct Detour {
    /// The place of the path that it leaves, and the place in that path of the last state that they share.
    parent: usize,
    fork: usize,
    /// Sorted.
    barred: Vec<Id>,
    /// From the fork on.
    rest: Path,
}

/// The memory that the searches share.
#[derive(Default)]
struct Yen {
    /// Its `g` is the least cost from a state to a goal.
    to_goal: Frontier,
    frontier: Frontier,
    /// Whether a state comes before the fork, in the path that is being left.
    is_before_fork: Vec<bool>,
}

impl Yen {
    /// The `k` cheapest paths within a `graph`.
    fn best_paths<C: EdgeCost>(&mut self, graph: &Graph, k: usize) -> Vec<Path> {
        graph.measure::<C>(&mut self.to_goal);
        self.is_before_fork.resize(graph.states(), false);
        let mut paths = Vec::from_iter(self.cheapest::<C>(graph, (START, 0), &[], Sum::MAX));
        // No more than are still wanted, by cost and length. The parent and the fork tell equals apart.
        let mut detours = BTreeMap::<(Sum, usize, usize, usize), Detour>::new();
        let mut fork = 0;
        let mut barred = Vec::new();

        while let Some(path) = paths.last().filter(|_| paths.len() < k) {
            let parent = paths.len() - 1;
            let wanted = k - paths.len();
            for (place, (&here, &(next, _))) in path.iter().zip(&path[1..]).enumerate() {
                let dearest = detours.last_key_value().filter(|_| detours.len() == wanted);
                let below = dearest.map_or(Sum::MAX, |(&(cost, ..), _)| cost);
                if place >= fork && cost_of(path) < below {
                    barred.insert(barred.partition_point(|&id| id < next), next);
                    if let Some(rest) = self.cheapest::<C>(graph, here, &barred, below) {
                        let order = (cost_of(&rest), place + rest.len(), parent, place);
                        let detour = Detour {
                            parent,
                            fork: place,
                            barred: mem::take(&mut barred),
                            rest,
                        };
                        detours.insert(order, detour);
                    }
                    barred.clear();
                    if detours.len() > wanted {
                        detours.pop_last();
                    }
                }
                self.is_before_fork[here.0 as usize] = true;
            }
            for &(id, _) in path {
                self.is_before_fork[id as usize] = false;
            }

            let Some((_, best)) = detours.pop_first() else {
                break;
            };
            paths.push([&paths[best.parent][..best.fork], &best.rest].concat());
            fork = best.fork;
            barred = best.barred;
        }
        paths
    }

    /// A*: the cheapest way on from a `fork` that has cost `g` already, unless it cannot stay `below` a bound.
    fn cheapest<C: EdgeCost>(
        &mut self,
        graph: &Graph,
        (fork, g): (Id, Sum),
        barred: &[Id],
        below: Sum,
    ) -> Option<Path> {
        self.frontier.clear();
        self.frontier.offer(fork, NO_ID, g, g);
        loop {
            let (from, g) = self.frontier.close_best(below)?;
            if graph.is_goal(from) {
                return Some(self.frontier.path_to(from));
            }
            // The last offer comes first among equals, so the first move does.
            for (to, cost) in graph.successors(from).rev() {
                let is_barred = from == fork && barred.binary_search(&to).is_ok();
                if !(is_barred || self.is_before_fork[to as usize])
                    && let Some(h) = self.to_goal.g(to)
                {
                    let g = add::<C>(g, cost);
                    self.frontier.offer(to, from, g, add::<C>(g, h));
                }
            }
        }
    }
}
