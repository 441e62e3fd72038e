//! The k cheapest paths without loops, by Yen's algorithm as Lawler divides it.
//!
//! A path that has been found is the cheapest of a class: those that share its states up to a *fork*, and
//! then go to no *barred* state. Each other path of that class leaves it somewhere from the fork on. So they
//! fall into one new class for each such place, and one search finds the cheapest of each. No two classes
//! overlap, so no path comes twice.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::{hash::Hash, mem, slice};

use super::adapter::{found, ids_to, out_of_memory, priced, reaches_goal, reuse, unlimited};
use super::cost::{EdgeCost, answer, overflow};
use super::models::Exact;
use crate::collections::FastHash;
use crate::engine::guide::{Guide, Zero};
use crate::puzzle::{Cost, Puzzle};
use crate::search::astar::BestFirst;

/// Yen's algorithm: the `k` cheapest paths from `start` to a state that `is_goal`, with their costs, or
/// all if there are fewer. They come cheapest first, and among equals shortest first.
///
/// No path repeats a state, and each ends at its first goal. Two moves between the same states make one
/// path, at the cheaper cost. A state is expanded many times, once for each detour that comes to it.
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
    if k == 0 {
        return Vec::new();
    }
    let mut dijkstra = Dijkstra::new();
    let first = dijkstra.run::<C>(&priced(&mut successors, &mut is_goal), (start, 0), None);
    let mut paths = Vec::from_iter(first);
    let mut detours = Detours::new();
    let mut fork = 0;
    let mut barred = HashSet::default();

    while let Some(path) = paths.last().filter(|_| paths.len() < k) {
        let wanted = k - paths.len();
        let places: HashMap<&N, usize, FastHash> =
            path.iter().map(|(state, _)| state).zip(0..).collect();
        for fork in fork..path.len() - 1 {
            let bound = detours.bound(wanted);
            if bound.is_some_and(|bound| bound <= cost_of(path)) {
                break;
            }
            let mut barred = mem::take(&mut barred);
            barred.insert(path[fork + 1].0.clone());
            let moves = |state: &N| {
                // The states before the fork are dead ends, so that no detour comes back through one.
                let place = places.get(state).copied().unwrap_or(usize::MAX);
                let barred = (place == fork).then_some(&barred);
                let moves = (place >= fork).then(|| successors(state));
                let moves = moves.into_iter().flatten();
                moves.filter(move |(to, _)| !barred.is_some_and(|barred| barred.contains(to)))
            };
            let (state, g) = &path[fork];
            let rest = dijkstra.run::<C>(&priced(moves, &mut is_goal), (state, *g), bound);
            if let Some(rest) = rest {
                let detour = Detour {
                    parent: paths.len() - 1,
                    fork,
                    barred,
                    rest,
                };
                detours.add(detour, wanted);
            }
        }
        let Some((_, best)) = detours.by_cost.pop_first() else {
            break;
        };
        let shared = paths[best.parent][..best.fork].iter().cloned();
        paths.push(shared.chain(best.rest).collect());
        fork = best.fork;
        barred = best.barred;
    }

    if paths.len() < k && dijkstra.has_overflowed {
        overflow::<C>();
    }
    paths.sort_by_key(|path| (cost_of(path), path.len()));
    let answer = |path: Path<N>| {
        let cost = answer(cost_of(&path));
        (path.into_iter().map(|(state, _)| state).collect(), cost)
    };
    paths.into_iter().map(answer).collect()
}

/// States, each with the key of the cost from the start.
type Path<N> = Vec<(N, Cost)>;

fn cost_of<N>(path: &Path<N>) -> Cost {
    path.last().map_or(0, |&(_, g)| g)
}

/// The cheapest path of a class.
struct Detour<N> {
    /// The place of the path that it leaves, and the place in that path of the last state that they share.
    parent: usize,
    fork: usize,
    barred: HashSet<N, FastHash>,
    /// From the fork on.
    rest: Path<N>,
}

/// The detours that may yet be among the answers.
struct Detours<N> {
    /// By cost and length. The parent and the fork tell equals apart.
    by_cost: BTreeMap<(Cost, usize, usize, usize), Detour<N>>,
}

impl<N> Detours<N> {
    fn new() -> Self {
        let by_cost = BTreeMap::new();
        Self { by_cost }
    }

    /// What a further one must cost less than, once there are as many as are `wanted`.
    fn bound(&self, wanted: usize) -> Option<Cost> {
        let (&(dearest, ..), _) = self.by_cost.last_key_value()?;
        (self.by_cost.len() >= wanted).then_some(dearest)
    }

    fn add(&mut self, detour: Detour<N>, wanted: usize) {
        let length = detour.fork + detour.rest.len();
        let order = (cost_of(&detour.rest), length, detour.parent, detour.fork);
        self.by_cost.insert(order, detour);
        if self.by_cost.len() > wanted {
            self.by_cost.pop_last();
        }
    }
}

/// One search after another, in the same memory.
struct Dijkstra<N> {
    search: Option<BestFirst<N, ()>>,
    /// Whether one of them has missed its goal only since the cost overflows.
    has_overflowed: bool,
}

impl<N: Clone + Eq + Hash> Dijkstra<N> {
    fn new() -> Self {
        Self {
            search: None,
            has_overflowed: false,
        }
    }

    /// The cheapest path to a goal from a `start` that has cost `g` already, if it stays below the `bound`.
    /// To go on from `g` keeps a sum of floats in the order of the path.
    fn run<C: EdgeCost>(
        &mut self,
        puzzle: &impl Puzzle<State = N>,
        (start, g): (&N, Cost),
        bound: Option<Cost>,
    ) -> Option<Path<N>> {
        let guide = Guide::new(puzzle, &Zero).with(Exact::<C>::MODEL);
        let budget = &mut unlimited();
        let starts = slice::from_ref(start);
        let search = self.search.get_or_insert_with(|| {
            BestFirst::new(guide, &[], budget).unwrap_or_else(|_| out_of_memory())
        });
        reuse(search, budget);
        found(search.open_starts(guide, starts, budget))?;
        search.tree.store.label_mut(0).g = g;

        while let Some(id) = found(search.close_best(puzzle, budget)) {
            let store = &search.tree.store;
            let (state, label) = store.node(id);
            if bound.is_some_and(|bound| label.g >= bound) {
                return None;
            }
            if puzzle.is_goal(state) {
                let nodes = ids_to(store, id).into_iter();
                let nodes = nodes.map(|id| (store.state(id).clone(), store.label(id).g));
                return Some(nodes.collect());
            }
            found(search.expand(guide, id, budget))?;
        }
        self.has_overflowed |= budget.ceiling.has_dropped() && reaches_goal(puzzle, starts);
        None
    }
}
