//! Distances to the nearest of some goals: Dijkstra's order, backwards, over numbered states.

use crate::search::{Id, Meter, Queue};
use crate::{Cost, Limit, collections};

const NO_WAY: Cost = Cost::MAX;

/// How many states are expanded together, so that their look-ups overlap.
const BATCH: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct Distances {
    of: Vec<Cost>,
    /// The states that can reach a goal, nearest first.
    order: Vec<Id>,
    /// Each distance that occurs, and where its states begin in `order`.
    levels: Vec<(Cost, usize)>,
    /// Whether some state's distance is past the cost limit or overflows, and so is missing.
    pub is_cut_off: bool,
}

impl Distances {
    /// `predecessors` appends, for a batch of states, each state one move before with that move's
    /// cost. It may number new states as it goes.
    pub(crate) fn sweep(
        goals: impl IntoIterator<Item = Id>,
        mut predecessors: impl FnMut(&[Id], &mut Vec<(Id, Cost)>, &mut Meter) -> Result<(), Limit>,
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        let (mut table, mut queue) = (Self::default(), Queue::new());
        for goal in goals {
            table.improve(goal, 0, &mut queue, meter)?;
        }
        let (mut found, mut dropped) = (Vec::new(), Vec::new());
        while let Some(lowest) = queue.lowest() {
            let (distance, first) = (lowest.priority(), table.order.len());
            for id in std::iter::from_fn(|| queue.pop_at(lowest)).take(BATCH) {
                if table.of[id as usize] == distance {
                    meter.push(&mut table.order, id)?;
                }
            }
            if first < table.order.len() && table.levels.last().is_none_or(|l| l.0 < distance) {
                meter.push(&mut table.levels, (distance, first))?;
                meter.bound = distance;
            }
            predecessors(&table.order[first..], &mut found, meter)?;
            for &(id, _) in &found {
                collections::prefetch(&table.of, id as usize);
            }
            for (id, step) in found.drain(..) {
                match meter.add_cost(distance, step) {
                    Some(total) if total != NO_WAY => {
                        table.improve(id, total, &mut queue, meter)?;
                    }
                    _ => meter.push(&mut dropped, id)?,
                }
            }
        }
        table.is_cut_off = dropped.iter().any(|&id| table.get(id).is_none());
        Ok(table)
    }

    #[inline]
    fn improve(
        &mut self,
        id: Id,
        distance: Cost,
        queue: &mut Queue,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        while self.of.len() <= id as usize {
            meter.push(&mut self.of, NO_WAY)?;
        }
        if distance < self.of[id as usize] {
            self.of[id as usize] = distance;
            queue.push(distance, 0, id, meter)?;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn get(&self, id: Id) -> Option<Cost> {
        self.of.get(id as usize).copied().filter(|&d| d != NO_WAY)
    }

    /// Each distance that occurs, ascending, with its states.
    pub(super) fn levels(&self) -> impl Iterator<Item = (Cost, &[Id])> {
        (0..self.levels.len()).map(|level| (self.levels[level].0, self.level(level)))
    }

    pub(super) fn at(&self, distance: Cost) -> &[Id] {
        let level = self.levels.binary_search_by_key(&distance, |level| level.0);
        level.map_or(&[], |level| self.level(level))
    }

    fn level(&self, level: usize) -> &[Id] {
        let end = self.levels.get(level + 1).map_or(self.order.len(), |l| l.1);
        &self.order[self.levels[level].1..end]
    }
}
