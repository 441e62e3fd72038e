//! One shortest path.

use std::hash::{Hash, Hasher};
use std::{iter, slice};

use super::adapter::{
    found, found_by_cost, heuristic, keyed, owned, priced, shared, unlimited, unpriced,
};
use super::cost::{EdgeCost, answer, overflow};
use super::models::Exact;
use super::node_refs::NodeRefs;
use crate::budget::Stop;
use crate::closures::{from_fn, from_unit_fn};
use crate::engine::bounds::Bounds;
use crate::engine::guide::{CostModel, Guide, Zero};
use crate::puzzle::{Cost, Puzzle};
use crate::search::astar::BestFirst;
use crate::search::bfs::BreadthFirst;
use crate::search::bidirectional_astar::{BidirectionalAStar, BidirectionalRun};
use crate::search::bidirectional_bfs::BothEnds;
use crate::search::idastar::IdaStarRun;

/// Breadth-first search: a path of the fewest moves from `start` to a state that `is_goal`. `start` is
/// `&state`, or several in a [`NodeRefs`].
///
/// ```
/// let path = fewest::graph::bfs(&1, |&n| [n + 1, n * 2], |&n| n == 100);
/// assert_eq!(path.unwrap(), [1, 2, 3, 6, 12, 24, 25, 50, 100]);
/// ```
pub fn bfs<'a, N, I>(
    start: impl Into<NodeRefs<'a, N>>,
    successors: impl FnMut(&N) -> I,
    is_goal: impl FnMut(&N) -> bool,
) -> Option<Vec<N>>
where
    N: Clone + Eq + Hash + 'a,
    I: IntoIterator<Item = N>,
{
    let puzzle = &unpriced(successors, is_goal);
    let budget = &mut unlimited();
    let mut search = found(BreadthFirst::new(puzzle, &start.into(), budget))?;
    let goal = found(search.find_goal(puzzle, budget))?;
    Some(owned(search.seen.path_to(goal)))
}

/// A shortest way from `start` back to it, of at least one move. The path has `start` at both ends. From
/// several starts in a [`NodeRefs`], it is the shortest way from any of them to any.
///
/// ```
/// let path = fewest::graph::bfs_loop(&1, |&n| [(n + 1) % 7, n * 2 % 7]);
/// assert_eq!(path.unwrap(), [1, 2, 4, 1]);
/// ```
pub fn bfs_loop<'a, N, I>(
    start: impl Into<NodeRefs<'a, N>>,
    mut successors: impl FnMut(&N) -> I,
) -> Option<Vec<N>>
where
    N: Clone + Eq + Hash + 'a,
    I: IntoIterator<Item = N>,
{
    // The search sets out one move later, so that a start is new to it.
    let starts = start.into();
    let mut first_moves = Vec::new();
    for start in &starts {
        first_moves.extend(iter::repeat(start).zip(successors(start)));
    }
    let puzzle = &unpriced(successors, |state| starts.contains(state));
    let budget = &mut unlimited();
    let roots = first_moves.iter().map(|(_, to)| to);
    let mut search = found(BreadthFirst::new(puzzle, roots, budget))?;
    let goal = found(search.find_goal(puzzle, budget))?;
    let rest = search.seen.path_to(goal);
    let &(start, _) = first_moves.iter().find(|(_, to)| to == rest[0])?;
    Some(iter::once(start).chain(rest).cloned().collect())
}

/// Breadth-first search from both ends: a path of the fewest moves from `start` to `end`.
/// `predecessors` lists the states that have a move to the given one. Either end is `&state`, or several
/// in a [`NodeRefs`].
///
/// ```
/// let steps = |&n: &i32| [n + 7, n - 7, n + 3, n - 3];
/// assert_eq!(fewest::graph::bfs_bidirectional(&0, &100, steps, steps).unwrap().len(), 17);
/// ```
pub fn bfs_bidirectional<'a, N, I, J>(
    start: impl Into<NodeRefs<'a, N>>,
    end: impl Into<NodeRefs<'a, N>>,
    successors: impl FnMut(&N) -> I,
    predecessors: impl FnMut(&N) -> J,
) -> Option<Vec<N>>
where
    N: Clone + Eq + Hash + 'a,
    I: IntoIterator<Item = N>,
    J: IntoIterator<Item = N>,
{
    let ends = end.into();
    let puzzle = from_unit_fn(shared(successors), |state| ends.contains(state));
    let puzzle = &puzzle.with_predecessors(ends.iter().copied().cloned(), shared(predecessors));
    let budget = &mut unlimited();
    let mut search = found(BothEnds::new(puzzle, &start.into(), budget))?;
    found(search.find_path(puzzle, budget)).map(owned)
}

/// Dijkstra's algorithm: a cheapest path from `start` to a state that `is_goal`, and its cost.
/// `successors` lists each state with the cost of the move there.
///
/// ```
/// let found = fewest::graph::dijkstra(&1, |&n| [(n + 1, 0.5), (n * 2, 1.75)], |&n| n == 24);
/// assert_eq!(found.unwrap(), (vec![1, 2, 3, 4, 5, 6, 12, 24], 6.0));
/// ```
///
/// # Panics
/// On a [bad cost](super#panics).
pub fn dijkstra<N, C, I>(
    start: &N,
    successors: impl FnMut(&N) -> I,
    is_goal: impl FnMut(&N) -> bool,
) -> Option<(Vec<N>, C)>
where
    N: Clone + Eq + Hash,
    C: EdgeCost,
    I: IntoIterator<Item = (N, C)>,
{
    cheapest_path(slice::from_ref(start), &priced(successors, is_goal))
}

/// [`dijkstra`] from several `starts` at once: the cheapest path from any of them. Its first state says which.
///
/// ```
/// let found = fewest::graph::dijkstra_multi([0, 7, 11], |&n| [(n + 1, 0.5), (n - 1, 2.0)], |&n| n == 10);
/// assert_eq!(found.unwrap(), (vec![7, 8, 9, 10], 1.5));
/// ```
///
/// # Panics
/// On a [bad cost](super#panics).
pub fn dijkstra_multi<N, C, I>(
    starts: impl IntoIterator<Item = N>,
    successors: impl FnMut(&N) -> I,
    is_goal: impl FnMut(&N) -> bool,
) -> Option<(Vec<N>, C)>
where
    N: Clone + Eq + Hash,
    C: EdgeCost,
    I: IntoIterator<Item = (N, C)>,
{
    cheapest_path(&Vec::from_iter(starts), &priced(successors, is_goal))
}

fn cheapest_path<N: Clone + Eq + Hash, C: EdgeCost>(
    starts: &[N],
    puzzle: &impl Puzzle<State = N>,
) -> Option<(Vec<N>, C)> {
    let guide = Guide::new(puzzle, &Zero).with(Exact::<C>::MODEL);
    let budget = &mut unlimited();
    let mut search = found(BestFirst::new(guide, starts, budget))?;
    let goal = found_by_cost::<C, _, _>(search.find_goal(guide, budget), puzzle, starts, budget)?;
    let cost = answer(search.tree.store.label(goal).g);
    Some((owned(search.tree.path_to(goal)), cost))
}

/// Dijkstra's algorithm from both ends: a cheapest path from `start` to `end`, and its cost.
/// `predecessors` lists the states that have a move to the given one, each with the cost of *that* move.
///
/// ```
/// let steps = |&n: &i32| [(n + 7, 5), (n - 7, 5), (n + 3, 3), (n - 3, 3)];
/// assert_eq!(fewest::graph::dijkstra_bidirectional(&0, &100, steps, steps).unwrap().1, 74);
/// ```
///
/// # Panics
/// On a [bad cost](super#panics).
pub fn dijkstra_bidirectional<N, C, I, J>(
    start: &N,
    end: &N,
    successors: impl FnMut(&N) -> I,
    predecessors: impl FnMut(&N) -> J,
) -> Option<(Vec<N>, C)>
where
    N: Clone + Eq + Hash,
    C: EdgeCost,
    I: IntoIterator<Item = (N, C)>,
    J: IntoIterator<Item = (N, C)>,
{
    let puzzle = from_fn(keyed(successors), |state| state == end);
    let puzzle = &puzzle.with_predecessors([end.clone()], keyed(predecessors));
    let starts = slice::from_ref(start);
    let budget = &mut unlimited();
    let algorithm = BidirectionalAStar::new(&Zero, &Zero);
    let mut search = found(BidirectionalRun::new(
        algorithm,
        Exact::<C>::MODEL,
        puzzle,
        starts,
        budget,
    ))?;
    found(search.search(puzzle, budget))?;
    let best = search.best_path().ok_or(Stop::Exhausted);
    let (path, cost) = found_by_cost::<C, _, _>(best, puzzle, starts, budget)?;
    Some((owned(path), answer(cost)))
}

/// IDA\*: as [`astar`](super::astar), but it remembers only its path. So it takes next to no memory, and is slow
/// where many paths lead to one state.
///
/// ```
/// let steps = |&n: &i32| [(n + 7, 1), (n - 3, 1)];
/// let found = fewest::graph::idastar(&0, steps, |n| n.abs_diff(29) / 7, |&n| n == 29);
/// assert_eq!(found.unwrap().1, 7);
/// ```
///
/// # Panics
/// On a [bad cost or estimate](super#panics).
pub fn idastar<N, C, I>(
    start: &N,
    successors: impl FnMut(&N) -> I,
    estimate: impl FnMut(&N) -> C,
    is_goal: impl FnMut(&N) -> bool,
) -> Option<(Vec<N>, C)>
where
    N: Clone + Eq + Hash,
    C: EdgeCost,
    I: IntoIterator<Item = (N, C)>,
{
    // IDA* adds whole numbers. So a node carries its key, and each step is told as the rise of that key.
    let successors = keyed(successors);
    let estimate = heuristic(estimate);
    let is_goal = shared(is_goal);
    let add = |g: Option<Cost>, length| Exact::<C>::MODEL.add(g?, length);
    let rise =
        |from: Option<Cost>, to: Option<Cost>| to.unwrap_or(Cost::MAX) - from.unwrap_or(Cost::MAX);
    let steps = |&Costed { ref state, g: from }: &Costed<N>| {
        let step = |(state, length)| {
            let g = add(from, length);
            (Costed { state, g }, rise(from, g))
        };
        // Of two moves to one state, an estimate that is too high must not let the dearer win.
        let mut steps: Vec<_> = successors(state).map(step).collect();
        steps.sort_by_key(|&(_, length)| length);
        steps
    };
    let puzzle = &from_fn(steps, |node| is_goal(&node.state));
    let estimate = |node: &Costed<N>| rise(node.g, add(node.g, estimate(&node.state)));

    let starts = &[Costed {
        state: start.clone(),
        g: Some(0),
    }];
    let budget = &mut unlimited();
    let mut search = IdaStarRun::new(&estimate, Bounds::default(), budget);
    let path = found(search.find_goal(puzzle, starts, budget))?.stages;
    let cost = path.last()?.state.g.map_or_else(|| overflow::<C>(), answer);
    Some((
        path.into_iter().map(|stage| stage.state.state).collect(),
        cost,
    ))
}

/// A state with the key of the cost of the way to it, unless that overflows. Only the state counts for
/// equality.
#[derive(Clone)]
struct Costed<N> {
    state: N,
    g: Option<Cost>,
}

impl<N: Eq> PartialEq for Costed<N> {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl<N: Eq> Eq for Costed<N> {}

impl<N: Hash> Hash for Costed<N> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}
