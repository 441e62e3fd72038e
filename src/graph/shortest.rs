//! One shortest path.

use std::hash::{Hash, Hasher};
use std::slice;

use super::PausedAstar;
use super::adapter::{
    finished, found, heuristic, keyed, owned, priced, shared, unlimited, unpriced,
};
use super::cost::{EdgeCost, Exact, answer, overflow};
use crate::algorithms::{BidirectionalAStar, BidirectionalBfs};
use crate::engine::guide::{Guide, Zero};
use crate::engine::measure::Measure;
use crate::engine::{Engine, Task, finish};
use crate::search::{BestFirst, BidirectionalRun, BreadthFirst, IdaStarRun};
use crate::{Cost, from_fn, from_unit_fn};

/// Breadth-first search: a path of the fewest moves from `start` to a state that `is_goal`.
///
/// ```
/// let path = fewest::graph::bfs(&1, |&n| [n + 1, n * 2], |&n| n == 100);
/// assert_eq!(path.unwrap(), [1, 2, 3, 6, 12, 24, 25, 50, 100]);
/// ```
pub fn bfs<N, I>(
    start: &N,
    successors: impl FnMut(&N) -> I,
    is_goal: impl FnMut(&N) -> bool,
) -> Option<Vec<N>>
where
    N: Clone + Eq + Hash,
    I: IntoIterator<Item = N>,
{
    let puzzle = &unpriced(successors, is_goal);
    let budget = &mut unlimited();
    let mut search = found(BreadthFirst::new(
        Task::new(puzzle, slice::from_ref(start)),
        budget,
    ))?;
    let goal = finished(|| search.find_goal(puzzle, budget))?;
    Some(owned(search.seen.path_to(goal)))
}

/// Breadth-first search from both ends: a path of the fewest moves from `start` to `end`.
/// `predecessors` lists the states that have a move to the given one.
///
/// ```
/// let steps = |&n: &i32| [n + 7, n - 7, n + 3, n - 3];
/// assert_eq!(fewest::graph::bfs_bidirectional(&0, &100, steps, steps).unwrap().len(), 17);
/// ```
pub fn bfs_bidirectional<N, I, J>(
    start: &N,
    end: &N,
    successors: impl FnMut(&N) -> I,
    predecessors: impl FnMut(&N) -> J,
) -> Option<Vec<N>>
where
    N: Clone + Eq + Hash,
    I: IntoIterator<Item = N>,
    J: IntoIterator<Item = N>,
{
    let puzzle = from_unit_fn(shared(successors), |state| state == end);
    let puzzle = &puzzle.with_predecessors([end.clone()], shared(predecessors));
    let budget = &mut unlimited();
    let mut search =
        found(BidirectionalBfs.begin(Task::new(puzzle, slice::from_ref(start)), budget))?;
    finished(|| search.find_path(puzzle, budget).map_ok(owned))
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
    let puzzle = &priced(successors, is_goal);
    let guide = Guide::new(puzzle, &Zero, Exact::<C>::MEASURE);
    let budget = &mut unlimited();
    let mut search = found(BestFirst::new(guide, slice::from_ref(start), budget))?;
    let goal = finished(|| search.find_goal(guide, budget))?;
    let cost = answer(search.tree.store().label(goal).g, budget);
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
    let task = Task::new(puzzle, slice::from_ref(start));
    let budget = &mut unlimited();
    let algorithm = BidirectionalAStar::new(&Zero, &Zero);
    let mut search = found(BidirectionalRun::new(
        algorithm,
        Exact::<C>::MEASURE,
        task,
        budget,
    ))?;
    finished(|| search.search(puzzle, budget))?;
    let (path, cost) = search.best_path()?;
    Some((owned(path), answer(cost, budget)))
}

/// A\*: a cheapest path from `start` to a state that `is_goal`, and its cost. `estimate` guesses the
/// cost from a state to the nearest goal, and should never guess too high.
///
/// ```
/// let steps = |&n: &i32| [(n + 7, 1), (n - 3, 1)];
/// let found = fewest::graph::astar(&0, steps, |n| n.abs_diff(100) / 7, |&n| n == 100);
/// assert_eq!(found.unwrap().1, 20);
/// ```
///
/// # Panics
/// On a [bad cost or estimate](super#panics).
pub fn astar<N, C, I>(
    start: &N,
    mut successors: impl FnMut(&N) -> I,
    mut estimate: impl FnMut(&N) -> C,
    mut is_goal: impl FnMut(&N) -> bool,
) -> Option<(Vec<N>, C)>
where
    N: Clone + Eq + Hash,
    C: EdgeCost,
    I: IntoIterator<Item = (N, C)>,
{
    let mut search = PausedAstar::new(start.clone());
    finish(|| search.step(u64::MAX, &mut successors, &mut estimate, &mut is_goal))
}

/// IDA\*: as [`astar`], but it remembers only its path. So it takes next to no memory, and is slow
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
    let add = |g: Option<Cost>, length| Exact::<C>::MEASURE.add(g?, length);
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
    let path = found(IdaStarRun::find_path(
        Task::new(puzzle, starts),
        &estimate,
        budget,
    ))?;
    let cost = path
        .last()?
        .g
        .and_then(C::from_key)
        .unwrap_or_else(|| overflow::<C>());
    Some((path.into_iter().map(|node| node.state).collect(), cost))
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
