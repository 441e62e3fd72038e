//! The two ways to visit a whole puzzle.

use super::sweep::Sweep;
use super::{GoalDistances, Graph};
use crate::budget::Budget;
use crate::collections::{Id, NO_ID, Recall, Store};
use crate::engine::edges::{Backward, Forward, stored_form};
use crate::engine::explorer::Explorer;
use crate::engine::finish;
use crate::engine::measure::ByCost;
use crate::{Cost, Limit, Metric, Puzzle, Reversible};

pub(super) type States<P> = Store<<P as Puzzle>::State, ()>;

pub(super) struct Explored<P: Puzzle> {
    pub states: States<P>,
    pub distances: GoalDistances,
    /// Whether some state that can reach a goal is too far from it to have a distance.
    pub is_cut_off: bool,
    /// Whether a move that was listed costs nothing, whatever the metric.
    pub has_free_move: bool,
}

/// Every state that can reach a goal within the `radius`.
pub(super) fn from_goals<P: Reversible>(
    puzzle: &P,
    metric: Metric,
    radius: Option<Cost>,
    budget: &mut Budget,
) -> Result<Explored<P>, Limit> {
    let mut seen = Explorer::new(puzzle, Recall::Number);
    let mut sweep = Sweep::new(radius, &mut budget.memory)?;
    let mut has_free_move = false;
    for goal in puzzle.goals() {
        let goal = seen.add_root(puzzle, puzzle.canonical(&goal).unwrap_or(goal), (), budget)?;
        sweep.offer(goal.id, 0, &mut budget.memory)?;
    }
    while let Some((distance, id)) = sweep.settle_next(budget)? {
        // Every move from the outer layer leaves the table.
        if metric == Metric::Moves && sweep.extend(distance, 1).is_none() {
            budget.upkeep()?;
            continue;
        }
        finish(|| seen.ready(puzzle, budget))?;
        seen.list(
            puzzle,
            Backward(ByCost),
            [id, NO_ID],
            budget,
            |_, cost, _| {
                has_free_move |= cost == 0;
                sweep.extend(distance, metric.length(|| cost))
            },
        )?;
        if !(can_wait(&seen, puzzle, id, budget) && sweep.has_another_at(distance)) {
            seen.flush(puzzle, budget, |states, child, _, budget| {
                let seen = states
                    .see(puzzle, child.key, (child.state, ()), &mut budget.memory)
                    .ok_or(Limit::Memory)?;
                sweep.offer(seen.id, child.way, &mut budget.memory)
            })?;
        }
    }

    // A state that was dropped may have come by a shorter way since.
    let is_cut_off = sweep.has_dropped && seen.has_missed_any(puzzle, Backward(metric), budget)?;
    Ok(Explored {
        states: seen.store,
        distances: sweep.finish(&mut budget.memory),
        is_cut_off,
        has_free_move,
    })
}

/// Whether the predecessors that wait, the last of them those of `id`, may wait for the next state's.
/// Where moves are free, that decides the order of `states_at`, so these figures must never change.
fn can_wait<P: Puzzle>(
    seen: &Explorer<P::State, (), Cost>,
    puzzle: &P,
    id: Id,
    budget: &Budget,
) -> bool {
    let states = seen.store.len();
    let frontier = u64::from(states) - budget.counts.expanded.min(id.into());
    let is_indexed =
        seen.store.is_dense(puzzle) && (states >= 1 << 18 || puzzle.index_count() <= Some(1 << 21));
    let is_cached =
        frontier <= 1 << 13 && (is_indexed || states < 1 << 17 && seen.store.is_one_chunk());
    let is_quick = is_cached && seen.batch() == 1 && !std::mem::needs_drop::<P::State>();
    !is_quick && seen.has_room_in_batch()
}

/// Every state that the `starts` can reach, also by way of a goal.
pub(super) fn from_starts<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    metric: Metric,
    budget: &mut Budget,
) -> Result<Explored<P>, Limit> {
    let mut seen = Explorer::new(puzzle, Recall::Number);
    let mut graph = Graph::default();
    let mut has_free_move = false;
    for start in starts {
        let start = stored_form(puzzle, start).into_owned();
        if seen.add_root(puzzle, start, (), budget)?.is_new {
            graph.add_state(&mut budget.memory)?;
        }
    }
    let mut next = 0;
    while next < seen.store.len() {
        finish(|| seen.ready(puzzle, budget))?;
        seen.list(
            puzzle,
            Forward(ByCost),
            [next, NO_ID],
            budget,
            |_, cost, _| {
                has_free_move |= cost == 0;
                Some((next, metric.length(|| cost)))
            },
        )?;
        next += 1;
        if next == seen.store.len() || !seen.has_room_in_batch() {
            seen.flush(puzzle, budget, |states, child, _, budget| {
                let (parent, length) = child.way;
                let seen = states
                    .see(puzzle, child.key, (child.state, ()), &mut budget.memory)
                    .ok_or(Limit::Memory)?;
                if seen.is_new {
                    graph.add_state(&mut budget.memory)?;
                }
                graph.add_edge([parent, seen.id], length, &mut budget.memory)
            })?;
        }
    }
    let states = seen.store;
    let mut goals = Vec::new();
    for id in 0..states.len() {
        budget.upkeep()?;
        if puzzle.is_goal(states.state(id)) {
            budget.memory.push(&mut goals, id)?;
        }
    }
    let (distances, is_cut_off) = graph.distances_to(goals, budget)?;
    Ok(Explored {
        states,
        distances,
        is_cut_off,
        has_free_move,
    })
}
