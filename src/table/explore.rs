//! The two ways to visit a whole puzzle.

use super::{Distances, Graph, Metric};
use crate::search::{Id, Meter, Recall, Store};
use crate::{Cost, Limit, Puzzle, Reversible};

pub(super) type States<P> = Store<<P as Puzzle>::State, ()>;

/// A neighbour whose look-up has been prefetched, and the cost of the move between.
type Neighbour<P> = (<P as Puzzle>::State, Cost);

#[inline]
fn number<P: Puzzle>(
    puzzle: &P,
    states: &mut States<P>,
    state: P::State,
    meter: &mut Meter,
) -> Result<Id, Limit> {
    Ok(states.insert(puzzle, state, (), meter)?.id)
}

/// Every state that can reach a goal.
pub(super) fn from_goals<P: Reversible>(
    puzzle: &P,
    metric: Metric,
    meter: &mut Meter,
) -> Result<(States<P>, Distances), Limit> {
    let mut states = Store::new(puzzle, Recall::Number);
    for (count, goal) in puzzle.goals().into_iter().enumerate() {
        meter.idle(count)?;

        number(puzzle, &mut states, goal, meter)?;
    }
    let goals = 0..states.len();

    let mut neighbours: Vec<Neighbour<P>> = Vec::new();
    let predecessors = |batch: &[Id], found: &mut Vec<_>, meter: &mut Meter| {
        for &id in batch {
            meter.expand()?;
            for (previous, mv) in puzzle.predecessors(&states[id].state) {
                let cost = metric.cost(puzzle, &previous, mv);
                states.prefetch_look_up(puzzle, &previous);
                meter.push(&mut neighbours, (previous, cost))?;
            }
        }
        meter.stats.generated += neighbours.len() as u64;
        for (previous, _) in &neighbours {
            states.prefetch_match(previous);
        }
        for (previous, cost) in neighbours.drain(..) {
            let id = number(puzzle, &mut states, previous, meter)?;
            meter.push(found, (id, cost))?;
        }
        Ok(())
    };
    let distances = Distances::sweep(goals, predecessors, meter)?;
    Ok((states, distances))
}

/// Every state that `start` can reach, also by way of a goal.
pub(super) fn from_start<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    metric: Metric,
    meter: &mut Meter,
) -> Result<(States<P>, Distances), Limit> {
    let (mut states, mut graph) = (Store::new(puzzle, Recall::Number), Graph::default());

    let mut next = number(puzzle, &mut states, start.clone(), meter)?;

    let mut neighbours: Vec<Neighbour<P>> = Vec::new();
    while next < states.len() {
        meter.expand()?;
        let state = &states[next].state;
        for mv in puzzle.moves(state) {
            let child = puzzle.apply(state, mv);
            states.prefetch_look_up(puzzle, &child);
            meter.push(&mut neighbours, (child, metric.cost(puzzle, state, mv)))?;
        }
        meter.stats.generated += neighbours.len() as u64;
        for (child, _) in &neighbours {
            states.prefetch_match(child);
        }
        for (child, cost) in neighbours.drain(..) {
            graph.add_edge(number(puzzle, &mut states, child, meter)?, cost, meter)?;
        }
        graph.end_state(meter)?;
        next += 1;
    }
    let goals = (0..states.len()).filter(|&id| puzzle.is_goal(&states[id].state));
    let distances = graph.distances_to(goals, meter)?;
    Ok((states, distances))
}
