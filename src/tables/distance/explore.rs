//! The two ways to visit a whole puzzle.

use super::sweep::Sweep;
use super::{Distances, Graph};
use crate::budget::Budget;
use crate::collections::{Recall, Store};
use crate::engine::edges::{Backward, ByCost, Forward, stored_form};
use crate::search::{Child, Edge, Explorer, Visitor, finish};
use crate::{Cost, Limit, Metric, Puzzle, Reversible};

pub(super) type States<P> = Store<<P as Puzzle>::State, ()>;

pub(super) struct Explored<P: Puzzle> {
    pub states: States<P>,
    pub distances: Distances,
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
    let (mut seen, edges) = (Explorer::new(puzzle, Recall::Number), Backward(ByCost));
    let mut offer = Offer {
        sweep: Sweep::new(radius),
        distance: 0,
        metric,
        has_free_move: false,
    };
    for goal in puzzle.goals() {
        let goal = seen.add_root(puzzle, puzzle.canonical(&goal).unwrap_or(goal), (), budget)?;
        offer.sweep.offer(goal.id, 0, &mut budget.memory)?;
    }
    while let Some((distance, id)) = offer.sweep.settle_next(budget)? {
        offer.distance = distance;
        finish(|| seen.ready(puzzle, budget))?;
        seen.expand(puzzle, edges, id, &mut offer, budget)?;
        if !offer.sweep.has_another_at(distance) {
            seen.flush(puzzle, &mut offer, budget)?;
        }
    }

    // A state that was dropped may have come by a shorter way since.
    let is_cut_off = offer.sweep.has_dropped && seen.has_missed_any(puzzle, edges, budget)?;
    Ok(Explored {
        states: seen.store,
        distances: offer.sweep.finish(&mut budget.memory),
        is_cut_off,
        has_free_move: offer.has_free_move,
    })
}

/// Numbers each predecessor of some states at one `distance`, and offers it the way through them.
struct Offer {
    sweep: Sweep,
    distance: Cost,
    metric: Metric,
    has_free_move: bool,
}

impl<P: Puzzle> Visitor<P, ()> for Offer {
    #[inline(always)]
    fn label(&mut self, edge: Edge<P::Move>, _: impl FnOnce(), _: &mut Budget) -> Option<()> {
        self.has_free_move |= edge.length == 0;
        let length = self.metric.length(|| edge.length);
        self.sweep.extend(self.distance, length).map(drop)
    }

    #[inline(always)]
    fn visit(
        &mut self,
        _: &P,
        _: &mut States<P>,
        child: Child<P, ()>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let distance = self.distance + self.metric.length(|| child.edge.length);
        self.sweep
            .offer(child.seen.id, distance, &mut budget.memory)
    }
}

/// Every state that the `starts` can reach, also by way of a goal.
pub(super) fn from_starts<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    metric: Metric,
    budget: &mut Budget,
) -> Result<Explored<P>, Limit> {
    let mut seen = Explorer::new(puzzle, Recall::Number);
    let mut record = Record {
        graph: Graph::default(),
        metric,
        has_free_move: false,
    };
    for start in starts {
        if seen
            .add_root(puzzle, stored_form(puzzle, start).into_owned(), (), budget)?
            .is_new
        {
            record.graph.add_state(&mut budget.memory)?;
        }
    }
    let mut next = 0;
    while next < seen.store.len() {
        finish(|| seen.ready(puzzle, budget))?;
        seen.expand(puzzle, Forward(ByCost), next, &mut record, budget)?;
        next += 1;
        if next == seen.store.len() {
            seen.flush(puzzle, &mut record, budget)?;
        }
    }
    let states = seen.store;
    let goals = (0..states.len()).filter(|&id| puzzle.is_goal(states.state(id)));
    let (distances, is_cut_off) = record.graph.distances_to(goals, budget)?;
    Ok(Explored {
        states,
        distances,
        is_cut_off,
        has_free_move: record.has_free_move,
    })
}

/// Numbers each child, and writes down the move to it.
struct Record {
    graph: Graph,
    metric: Metric,
    has_free_move: bool,
}

impl<P: Puzzle> Visitor<P, ()> for Record {
    #[inline(always)]
    fn label(&mut self, _: Edge<P::Move>, _: impl FnOnce(), _: &mut Budget) -> Option<()> {
        Some(())
    }

    #[inline(always)]
    fn visit(
        &mut self,
        _: &P,
        _: &mut States<P>,
        child: Child<P, ()>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        if child.seen.is_new {
            self.graph.add_state(&mut budget.memory)?;
        }
        self.has_free_move |= child.edge.length == 0;
        self.graph.add_edge(
            [child.edge.parent, child.seen.id],
            self.metric.length(|| child.edge.length),
            &mut budget.memory,
        )
    }
}
