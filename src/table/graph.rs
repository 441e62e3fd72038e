//! The moves between numbered states, written down so that they can be followed backwards.

use std::ops::Range;

use super::Distances;
use crate::search::{Id, Meter};
use crate::{Cost, Limit};

/// The edges of states 0, 1, 2, … end to end.
#[derive(Default)]
pub(crate) struct Graph {
    ends: Vec<usize>,
    targets: Vec<Id>,
    /// The edges past the end of this cost 1, so that most puzzles need none of it.
    costs: Vec<Cost>,
}

impl Graph {
    /// Adds an edge from the state that is being written.
    #[inline]
    pub(crate) fn add_edge(
        &mut self,
        target: Id,
        cost: Cost,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        if cost != 1 {
            while self.costs.len() < self.targets.len() {
                meter.push(&mut self.costs, 1)?;
            }
            meter.push(&mut self.costs, cost)?;
        }
        meter.push(&mut self.targets, target)
    }

    #[inline]
    pub(crate) fn end_state(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        meter.push(&mut self.ends, self.targets.len())
    }

    fn span(&self, state: Id) -> Range<usize> {
        let start = state
            .checked_sub(1)
            .map_or(0, |before| self.ends[before as usize]);
        start..self.ends[state as usize]
    }

    /// The target and the cost of each edge of a state.
    #[inline]
    pub(crate) fn edges(&self, state: Id) -> impl Iterator<Item = (Id, Cost)> {
        let cost = |edge| self.costs.get(edge).copied().unwrap_or(1);
        self.span(state)
            .map(move |edge| (self.targets[edge], cost(edge)))
    }

    /// The distance along the edges from each state to the nearest of `goals`.
    pub(crate) fn distances_to(
        &self,
        goals: impl IntoIterator<Item = Id>,
        meter: &mut Meter,
    ) -> Result<Distances, Limit> {
        let (reversed, mut batches) = (self.reversed(meter)?, 0);
        let predecessors = |batch: &[Id], found: &mut Vec<_>, meter: &mut Meter| {
            batches += 1;
            meter.idle(batches)?;
            let mut edges = batch.iter().flat_map(|&state| reversed.edges(state));
            edges.try_for_each(|edge| meter.push(found, edge))
        };
        Distances::sweep(goals, predecessors, meter)
    }

    /// A counting sort of the edges by their targets.
    fn reversed(&self, meter: &mut Meter) -> Result<Self, Limit> {
        let costs = if self.costs.is_empty() {
            0
        } else {
            self.targets.len()
        };
        let mut reversed = Self {
            ends: meter.filled(0, self.ends.len())?,
            targets: meter.filled(0, self.targets.len())?,
            costs: meter.filled(1, costs)?,
        };
        for &target in &self.targets {
            reversed.ends[target as usize] += 1;
        }
        // Each state's count becomes its start, and grows into its end as its edges are placed.
        let mut start = 0;
        for count in &mut reversed.ends {
            start += std::mem::replace(count, start);
        }
        for source in (0..).take(self.ends.len()) {
            meter.idle(source as usize)?;
            for (target, cost) in self.edges(source) {
                let place = &mut reversed.ends[target as usize];
                reversed.targets[*place] = source;
                if let Some(slot) = reversed.costs.get_mut(*place) {
                    *slot = cost;
                }
                *place += 1;
            }
        }
        Ok(reversed)
    }
}
