//! The two ways to visit a whole puzzle.

use super::sweep::{GoalDistances, Graph, Sweep};
use crate::budget::{Budget, Stop};
use crate::collections::{NO_ID, Store, fingerprint};
use crate::engine::batch::{Batch, Child, Listing, batch_size, has_missed_any};
use crate::engine::moves::{Forward, Side, check_ways_back, stored_form};
use crate::error::Limit;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle, Reversible};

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
) -> Result<Explored<P>, Stop> {
    let mut states = Store::new(puzzle);
    let mut batch = Batch::new();
    let mut sweep = Sweep::new(radius, &mut budget.memory)?;
    let mut has_free_move = false;
    // Each move adds a hash here, and its reverse takes that off again.
    let mut balance = 0_u64;
    for goal in puzzle.goals() {
        budget.upkeep()?;
        let goal = states.add(
            puzzle,
            puzzle.canonical(&goal).unwrap_or(goal),
            (),
            &mut budget.memory,
        )?;
        sweep.offer(goal.id, 0, &mut budget.memory)?;
        budget.hold(states.len() as usize);
    }
    // By moves, every move from the outer layer leaves the table.
    let is_outer = |distance| metric == Metric::Moves && Some(distance) == radius;
    while let Some((distance, id)) = sweep.next_nearest(budget)? {
        if is_outer(distance) {
            sweep.has_dropped = true;
            budget.upkeep()?;
            continue;
        }
        states.make_room(puzzle, budget)?;
        budget.expand()?;
        let listing = Listing::new(puzzle, Side::Backward, Metric::Cost);
        batch.list(listing, &states, [id, NO_ID], budget, |_, _, _, cost| {
            has_free_move |= cost == 0;
            Some((id, sweep.extend(distance, metric.length(|| cost))?))
        })?;
        if batch.parents < batch_size(&states) && sweep.has_another_at(distance) {
            continue;
        }
        batch.drain(
            puzzle,
            &mut states,
            budget,
            |states,
             Child {
                 state,
                 key,
                 way: (id, distance),
             },
             budget| {
                let added = states.see(puzzle, key, (state, ()), &mut budget.memory);
                let added = added.ok_or(Limit::Memory)?.id;
                if puzzle.assumes_ways_back() {
                    balance = balance
                        .wrapping_add(fingerprint(&(id, added)))
                        .wrapping_sub(fingerprint(&(added, id)));
                }
                Ok(sweep.offer(added, distance, &mut budget.memory)?)
            },
        )?;
    }

    // A radius, symmetry or a move that is listed twice can upset the balance too.
    if puzzle.assumes_ways_back() && balance != 0 {
        for id in (0..states.len()).filter(|&id| !sweep.distances.get(id).is_some_and(is_outer)) {
            budget.upkeep()?;
            check_ways_back(puzzle, states.state(id))?;
        }
    }
    // A state that was dropped may have come by a shorter way since.
    let is_cut_off = sweep.has_dropped && has_missed_any(puzzle, Side::Backward, &states, budget)?;
    Ok(Explored {
        states,
        distances: sweep.finish(&mut budget.memory),
        is_cut_off,
        has_free_move,
    })
}

/// Every state that the `starts` can reach, also by way of a goal.
pub(super) fn from_starts<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    metric: Metric,
    budget: &mut Budget,
) -> Result<Explored<P>, Stop> {
    let mut states = Store::new(puzzle);
    let mut batch = Batch::new();
    let mut graph = Graph::default();
    let mut has_free_move = false;
    for start in starts {
        budget.upkeep()?;
        let start = stored_form(puzzle, start).into_owned();
        if states.add(puzzle, start, (), &mut budget.memory)?.is_new {
            graph.add_state(&mut budget.memory)?;
        }
    }
    let mut next = 0;
    while next < states.len() {
        states.make_room(puzzle, budget)?;
        let count = budget.expand_up_to(batch_size(&states).min((states.len() - next) as usize))?;
        for id in (next..).take(count) {
            let listing = Listing::new(puzzle, Forward, Metric::Cost);
            batch.list(listing, &states, [id, NO_ID], budget, |_, _, _, cost| {
                has_free_move |= cost == 0;
                Some((id, metric.length(|| cost)))
            })?;
            next += 1;
        }
        batch.drain(
            puzzle,
            &mut states,
            budget,
            |states,
             Child {
                 state,
                 key,
                 way: (parent, length),
             },
             budget| {
                let added = states.see(puzzle, key, (state, ()), &mut budget.memory);
                let added = added.ok_or(Limit::Memory)?;
                if added.is_new {
                    graph.add_state(&mut budget.memory)?;
                }
                Ok(graph.add_edge([parent, added.id], length, &mut budget.memory)?)
            },
        )?;
    }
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
