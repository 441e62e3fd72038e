//! The moves between numbered states, written down so that they can be followed backwards.

use super::sweep::{GoalDistances, Sweep};
use crate::budget::{Budget, Memory, Stop};
use crate::collections::{Arena, Id};
use crate::{Cost, Limit};

/// The edges into each state, as linked lists.
#[derive(Default)]
pub(crate) struct Graph {
    /// The last edge into each state.
    last: Arena<u32>,
    /// The source of each edge, and the edge into the same state before it.
    edges: Arena<(Id, u32)>,
    /// The edges past the end of this cost 1, so that most puzzles need none of it.
    costs: Arena<Cost>,
}

const NO_EDGE: u32 = u32::MAX;

impl Graph {
    /// Numbers the next state.
    #[inline]
    pub(crate) fn add_state(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        self.last.push(NO_EDGE, memory)
    }

    #[inline]
    pub(crate) fn add_edge(
        &mut self,
        [source, target]: [Id; 2],
        cost: Cost,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        if cost != 1 {
            while self.costs.len() < self.edges.len() {
                self.costs.push(1, memory)?;
            }
            self.costs.push(cost, memory)?;
        }
        let edge = u32::try_from(self.edges.len())
            .ok()
            .filter(|&edge| edge != NO_EDGE);
        let earlier =
            std::mem::replace(&mut self.last[target as usize], edge.ok_or(Limit::Memory)?);
        self.edges.push((source, earlier), memory)
    }

    /// The source and the cost of each edge into a state.
    #[inline]
    pub(crate) fn edges_into(&self, state: Id) -> impl Iterator<Item = (Id, Cost)> {
        let mut edge = self.last[state as usize] as usize;
        std::iter::from_fn(move || {
            let &(source, earlier) = self.edges.get(edge)?;
            let cost = self.costs.get(edge).copied().unwrap_or(1);
            edge = earlier as usize;
            Some((source, cost))
        })
    }

    /// The distance along the edges from each state to the nearest of `goals`, and whether some state
    /// has none only because it would overflow or pass the cost limit.
    pub(crate) fn distances_to(
        &self,
        goals: impl IntoIterator<Item = Id>,
        budget: &mut Budget,
    ) -> Result<(GoalDistances, bool), Stop> {
        let mut sweep = Sweep::new(budget.ceiling.limit(), &mut budget.memory)?;
        for _ in 0..self.last.len() {
            sweep.add_state(&mut budget.memory)?;
        }
        for goal in goals {
            sweep.offer(goal, 0, &mut budget.memory)?;
        }
        while let Some((distance, id)) = sweep.next_nearest(budget)? {
            budget.upkeep()?;
            for (source, cost) in self.edges_into(id) {
                if let Some(total) = sweep.extend(distance, cost) {
                    sweep.offer(source, total, &mut budget.memory)?;
                }
            }
        }
        let has_way = |id| sweep.distances.get(id).is_some();
        let mut reached = (0..).take(self.last.len()).filter(|&id| has_way(id));
        let is_cut_off = sweep.has_dropped
            && reached.any(|id| self.edges_into(id).any(|(source, _)| !has_way(source)));
        Ok((sweep.finish(&mut budget.memory), is_cut_off))
    }
}
