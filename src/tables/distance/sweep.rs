//! Distances to the nearest of some goals: Dijkstra's order, backwards, over numbered states. Their
//! moves are listed by the puzzle, or were written down in a [`Graph`].

use std::ops::Range;

use crate::budget::{Budget, Memory, Stop};
use crate::collections::{Arena, Id, Queue};
use crate::error::Limit;
use crate::puzzle::Cost;

/// The distance of a state that has none. No state has it as its true distance.
pub(super) const NO_WAY: Cost = Cost::MAX;

#[derive(Clone, Default)]
pub(crate) struct GoalDistances {
    of: Arena<Cost>,
    /// The states that can reach a goal, nearest first.
    order: Arena<Id>,
    /// Each distance that occurs, and where its states begin in `order`.
    levels: Vec<(Cost, usize)>,
}

/// The distances while they are being found.
pub(super) struct Sweep {
    pub distances: GoalDistances,
    queue: Queue,
    /// No state has a higher distance so far, so a way this long improves none.
    highest: Cost,
    /// Longer ways are dropped.
    radius: Cost,
    pub has_dropped: bool,
}

impl Sweep {
    pub(super) fn new(radius: Option<Cost>, memory: &mut Memory) -> Result<Self, Limit> {
        let mut queue = Queue::new(memory)?;
        queue.fit_to(0);
        Ok(Self {
            distances: GoalDistances::default(),
            queue,
            highest: 0,
            radius: radius.unwrap_or(NO_WAY).min(NO_WAY - 1),
            has_dropped: false,
        })
    }

    /// `distance + length`, if that is within the radius.
    #[inline]
    pub(super) fn extend(&mut self, distance: Cost, length: Cost) -> Option<Cost> {
        let total = distance.saturating_add(length);
        self.has_dropped |= total > self.radius;
        (total <= self.radius).then_some(total)
    }

    /// Numbers the next state, which has no distance yet.
    pub(super) fn add_state(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        self.highest = NO_WAY;
        self.distances.of.push(NO_WAY, memory)
    }

    /// Takes a way to a state, which may be the next to be numbered, if it is the shortest so far.
    #[inline]
    pub(super) fn offer(
        &mut self,
        id: Id,
        distance: Cost,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        let of = &mut self.distances.of;
        if id as usize == of.len() {
            self.highest = self.highest.max(distance);
            of.push(distance, memory)?;
        } else if distance < self.highest && distance < of[id as usize] {
            of[id as usize] = distance;
        } else {
            return Ok(());
        }
        self.queue.push(distance, 0, id, memory)
    }

    /// The nearest state whose distance was not final yet, with that distance.
    #[inline]
    pub(super) fn next_nearest(&mut self, budget: &mut Budget) -> Result<Option<(Cost, Id)>, Stop> {
        while !self.queue.is_empty() {
            let (distance, id) = self.queue.pop(budget)?;
            if self.distances.of[id as usize] == distance {
                self.distances.append(id, distance, &mut budget.memory)?;
                budget.bound = distance;
                return Ok(Some((distance, id)));
            }
        }
        Ok(None)
    }

    /// Whether the next state is certain to be at this `distance`, which the last one had.
    #[inline]
    pub(super) fn has_another_at(&self, distance: Cost) -> bool {
        let next = self.queue.tied().next();
        next.is_some_and(|id| self.distances.of[id as usize] == distance)
    }

    pub(super) fn finish(mut self, memory: &mut Memory) -> GoalDistances {
        self.queue.clear(memory);
        self.distances
    }
}

impl GoalDistances {
    /// So many `states` with no distance, until it is [restored](Self::restore).
    #[cfg(feature = "serde")]
    pub(super) fn unknown(states: Id, memory: &mut Memory) -> Result<Self, Limit> {
        let mut distances = Self::default();
        (0..states).try_for_each(|_| distances.of.push(NO_WAY, memory))?;
        Ok(distances)
    }

    /// Gives the next nearest state its distance.
    #[cfg(feature = "serde")]
    #[inline]
    pub(super) fn restore(
        &mut self,
        id: Id,
        distance: Cost,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        self.of[id as usize] = distance;
        self.append(id, distance, memory)
    }

    #[inline]
    fn append(&mut self, id: Id, distance: Cost, memory: &mut Memory) -> Result<(), Limit> {
        if self.levels.last().is_none_or(|level| level.0 < distance) {
            memory.push(&mut self.levels, (distance, self.order.len()))?;
        }
        self.order.push(id, memory)
    }

    #[inline]
    pub(crate) fn get(&self, id: Id) -> Option<Cost> {
        self.of.get(id as usize).copied().filter(|&d| d != NO_WAY)
    }

    /// Each distance that occurs, ascending, with the number of its states.
    pub(super) fn counts(&self) -> impl Iterator<Item = (Cost, usize)> {
        (0..self.levels.len()).map(|level| (self.levels[level].0, self.level(level).len()))
    }

    pub(super) fn at(&self, distance: Cost) -> impl ExactSizeIterator<Item = Id> {
        let level = self.levels.binary_search_by_key(&distance, |level| level.0);
        let places = level.map_or(0..0, |level| self.level(level));
        places.map(|place| self.order[place])
    }

    fn level(&self, level: usize) -> Range<usize> {
        let end = self.levels.get(level + 1).map_or(self.order.len(), |l| l.1);
        self.levels[level].1..end
    }
}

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
