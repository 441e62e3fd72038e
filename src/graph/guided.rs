//! A* in one call.

use std::{hash::Hash, slice};

use super::adapter::{found, found_by_cost, heuristic, ids_to, priced, unlimited};
use super::cost::{EdgeCost, answer};
use super::models::Tolerant;
use crate::budget::{Budget, Stop};
use crate::collections::Id;
use crate::engine::guide::Guide;
use crate::puzzle::{Cost, Puzzle};
use crate::search::astar::BestFirst;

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
    successors: impl FnMut(&N) -> I,
    estimate: impl FnMut(&N) -> C,
    is_goal: impl FnMut(&N) -> bool,
) -> Option<(Vec<N>, C)>
where
    N: Clone + Eq + Hash,
    C: EdgeCost,
    I: IntoIterator<Item = (N, C)>,
{
    let puzzle = &priced(successors, is_goal);
    find_path(slice::from_ref(start), puzzle, &heuristic(estimate))
}

/// [`astar`] from several `starts` at once: the cheapest path from any of them. Its first state says which.
///
/// ```
/// let steps = |&n: &i32| [(n + 1, 0.5), (n - 1, 2.0)];
/// let estimate = |&n: &i32| f64::from(n.abs_diff(10)) / 2.0;
/// let found = fewest::graph::astar_multi([0, 7, 11], steps, estimate, |&n| n == 10);
/// assert_eq!(found.unwrap(), (vec![7, 8, 9, 10], 1.5));
/// ```
///
/// # Panics
/// On a [bad cost or estimate](super#panics).
pub fn astar_multi<N, C, I>(
    starts: impl IntoIterator<Item = N>,
    successors: impl FnMut(&N) -> I,
    estimate: impl FnMut(&N) -> C,
    is_goal: impl FnMut(&N) -> bool,
) -> Option<(Vec<N>, C)>
where
    N: Clone + Eq + Hash,
    C: EdgeCost,
    I: IntoIterator<Item = (N, C)>,
{
    let puzzle = &priced(successors, is_goal);
    find_path(&Vec::from_iter(starts), puzzle, &heuristic(estimate))
}

fn find_path<N: Clone + Eq + Hash, C: EdgeCost>(
    starts: &[N],
    puzzle: &impl Puzzle<State = N>,
    estimate: &impl Fn(&N) -> Cost,
) -> Option<(Vec<N>, C)> {
    let guide = Guide::new(puzzle, estimate).with(Tolerant::<C>::MODEL);
    let budget = &mut unlimited();
    let mut search = found(BestFirst::new(guide, starts, budget))?;
    let goal = found_by_cost::<C, _, _>(search.find_goal(guide, budget), puzzle, starts, budget)?;
    found(path_and_cost(&mut search, guide, goal, budget))
}

/// The answer of a search that has come to its `goal`.
pub(super) fn path_and_cost<N: Clone + Eq + Hash, C: EdgeCost>(
    search: &mut BestFirst<N, ()>,
    guide: Guide<impl Puzzle<State = N>, impl Fn(&N) -> Cost, Tolerant<C>>,
    goal: Id,
    budget: &mut Budget,
) -> Result<(Vec<N>, C), Stop> {
    // A heuristic that overestimates can leave a state of the path open, with a cheaper way that those after
    // it have yet to hear of. Until they have, the goal's `g` is not the cost of the path.
    loop {
        if search.tree.is_waiting() {
            pass_on(search, guide, None, budget)?;
        }
        let store = &search.tree.store;
        let path = ids_to(store, goal);
        let before_goal = &path[..path.len() - 1];
        let Some(open) = before_goal.iter().position(|&id| store.label(id).is_open()) else {
            let cost = Tolerant::<C>::total(path.iter().map(|&id| store.label(id).g));
            let states = path.iter().map(|&id| store.state(id).clone());
            return Ok((states.collect(), answer(cost)));
        };
        for &id in &before_goal[open..] {
            pass_on(search, guide, Some(id), budget)?;
        }
    }
}

/// Opens the children that wait, after those of the state `id` if that is open.
#[cold]
fn pass_on<N: Clone + Eq + Hash, C: EdgeCost>(
    search: &mut BestFirst<N, ()>,
    guide: Guide<impl Puzzle<State = N>, impl Fn(&N) -> Cost, Tolerant<C>>,
    id: Option<Id>,
    budget: &mut Budget,
) -> Result<(), Stop> {
    if let Some(id) = id {
        search.tree.pause_or_make_room(guide.puzzle, budget)?;
        if search.tree.close(id).is_some() {
            search.expand(guide, id, budget)?;
        }
    }
    // The goal has been found, so they need not be queued.
    search.tree.flush(guide, budget, |_, _, _| Ok(()))
}
