//! What exploring notes of the states: what the puzzle said of each, and their ways to some others.

use crate::budget::{Budget, Stop};
use crate::collections::{Arena, Id, hash};
use crate::puzzle::{Cost, Puzzle};
use crate::tables::distance::{GoalDistances, Graph};

/// A hash of what the puzzle said of a state, which takes far less memory than the answers would.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Answers(u32);

impl Answers {
    pub(super) fn new(is_goal: bool) -> Self {
        Self(is_goal.into())
    }

    /// The order of the moves counts, unless they are the successors of closures.
    pub(super) fn add<P: Puzzle>(&mut self, mv: &P::Move, child: &P::State, cost: Cost) {
        self.0 = match P::as_successor(mv) {
            Some(_) => self.0.wrapping_add(hash(&(child, cost))),
            None => hash(&(self.0, child, cost)),
        };
    }
}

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
