//! The ways from the states seen to some of them.

use crate::budget::{Budget, Stop};
use crate::collections::{Arena, Id};
use crate::tables::distance::{GoalDistances, Graph};

#[derive(Default)]
pub(super) struct Ways {
    pub distances: GoalDistances,
    /// Which states have a way, if some have one whose cost does not fit. Otherwise it is empty.
    has_way: Vec<bool>,
}

impl Ways {
    /// The ways to the `ends`, in a graph of so many `states`.
    pub(super) fn new(
        graph: &Graph,
        states: Id,
        ends: &Arena<Id>,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let (distances, has_overflowed) = graph.distances_to(ends.iter().copied(), budget)?;
        let mut has_way = Vec::new();
        if has_overflowed {
            has_way = budget.memory.repeated(false, states as usize)?;
            let mut stack = Vec::new();
            for &end in ends.iter() {
                has_way[end as usize] = true;
                budget.memory.push(&mut stack, end)?;
            }
            while let Some(id) = stack.pop() {
                budget.upkeep()?;
                for (source, _) in graph.edges_into(id) {
                    if !std::mem::replace(&mut has_way[source as usize], true) {
                        budget.memory.push(&mut stack, source)?;
                    }
                }
            }
            budget.memory.free(stack);
        }
        Ok(Self { distances, has_way })
    }

    /// Whether there is a way from a state, whatever it costs.
    pub(super) fn exist_from(&self, id: Id) -> bool {
        self.distances.get(id).is_some() || self.has_way.get(id as usize) == Some(&true)
    }
}
