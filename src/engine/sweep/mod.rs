//! Breadth-first search a whole layer at a time, on several threads.
//!
//! States lie in [shards], by their hashes. A layer is a range of numbers in each shard, and its order is
//! shard by shard. The calling thread expands a thin layer alone, and threads share a wide one in
//! [rounds](round). Either way a shard takes in children in the order of their parents, so nothing depends on
//! how a layer was divided.

mod children;
mod round;
mod shards;

use std::hash::Hash;
use std::mem;
use std::ops::Range;

use children::{Child, Children, Goal};
use round::{Outbox, Round};
pub(crate) use shards::{Link, Place, Unlinked};
use shards::{NOWHERE, SHARDS, Shard, node};

use crate::budget::{Budget, Stop, owned_bytes};
use crate::puzzle::Puzzle;

/// The calling thread expands so many parents of a layer before it asks whether the rest is worth sharing.
/// They show how many children a parent has.
const SAMPLE: usize = 32;

pub(crate) struct Sweep<S, L> {
    seen: Sharded<S, L>,
    /// The places of the last layer that is whole.
    layer: Vec<Range<Place>>,
}

/// The states that a sweep has seen, and the two ways to add to them.
struct Sharded<S, L> {
    shards: Vec<Shard<S, L>>,
    len: usize,
    /// A bit for each shard that may have states of an unfinished layer, so that a thin one visits few.
    grown: u64,
    /// The calling thread's list.
    children: Children<S, L>,
    /// The lists of the rounds, which keep their capacity.
    outboxes: Vec<Outbox<S, L>>,
}

impl<S: Clone + Eq + Hash, L: Link> Sweep<S, L> {
    /// A sweep whose first layer is the `starts`.
    pub(crate) fn new(
        puzzle: &impl Puzzle<State = S>,
        starts: &[S],
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let mut shards = Vec::new();
        budget.memory.reserve(&mut shards, SHARDS.into())?;
        shards.extend((0..SHARDS).map(Shard::new));
        let mut sweep = Self {
            seen: Sharded {
                shards,
                len: 0,
                grown: 0,
                children: Children::new(),
                outboxes: Vec::new(),
            },
            layer: Vec::new(),
        };
        let no_goal = Goal::new(|_: &S| false);
        for start in starts {
            budget.upkeep()?;
            let mut child = Child::new(puzzle, start.clone(), NOWHERE);
            child.hash();
            let seen = &mut sweep.seen;
            seen.grown |= 1 << child.shard();
            let shard = &mut seen.shards[child.shard()];
            seen.len += usize::from(child.enter(puzzle, shard, &no_goal, budget)?);
            budget.hold(seen.len);
        }
        sweep.finish_layer();
        Ok(sweep)
    }

    /// The number of states in the layer.
    #[inline]
    pub(crate) fn width(&self) -> usize {
        self.layer.iter().map(Range::len).sum()
    }

    /// The places of the layer's states.
    #[inline]
    pub(crate) fn places(&self) -> impl Iterator<Item = Place> + Clone {
        self.layer.iter().cloned().flatten()
    }

    #[inline]
    pub(crate) fn state(&self, place: Place) -> &S {
        &node(&self.seen.shards, place).0
    }

    /// Goes on to the next layer, unless it meets a new state that `is_goal`. It then gives its place, even if
    /// a limit came right after it was stored. After a goal or a stop the sweep cannot go on.
    #[inline]
    pub(crate) fn advance(
        &mut self,
        puzzle: &(impl Puzzle<State = S> + Sync),
        is_goal: impl Fn(&S) -> bool + Sync,
        budget: &mut Budget,
    ) -> Result<Option<Place>, Stop>
    where
        S: Send + Sync,
    {
        let mut goal = Goal::new(is_goal);
        let expanded = self.expand_layer(puzzle, &mut goal, budget);
        if goal.found().is_none() {
            expanded?;
            self.finish_layer();
        }
        Ok(goal.found())
    }

    #[inline]
    fn expand_layer(
        &mut self,
        puzzle: &(impl Puzzle<State = S> + Sync),
        goal: &mut Goal<L, impl Fn(&S) -> bool + Sync>,
        budget: &mut Budget,
    ) -> Result<(), Stop>
    where
        S: Send + Sync,
    {
        let width = self.width();
        let before = budget.counts.generated;
        let mut parents = self.layer.iter().cloned().flatten();
        let mut done = 0;
        while done < width && goal.found().is_none() {
            let children = budget.counts.generated - before;
            let bytes_each = self.bytes_each(puzzle, done, children);
            if let Some(round) = bytes_each.and_then(|each| Round::plan(width - done, each, budget))
            {
                self.seen
                    .expand_together(puzzle, &round, parents.clone(), goal, budget)?;
                parents.nth(round.parents - 1);
                done += round.parents;
            } else {
                let count = SAMPLE.min(width - done);
                self.seen
                    .expand_alone(puzzle, &mut parents, count, goal, budget)?;
                done += count;
            }
        }
        Ok(())
    }

    /// About how many bytes the children of one state take, if so many `parents` of the layer have had so many
    /// `children`.
    #[inline]
    fn bytes_each(
        &self,
        puzzle: &impl Puzzle<State = S>,
        parents: usize,
        children: u64,
    ) -> Option<usize> {
        let each = usize::try_from(children.checked_div(parents as u64)? + 1).ok()?;
        let sample = self.state(self.places().next()?);
        each.checked_mul(size_of::<Child<S, L>>() + owned_bytes(puzzle, sample))
    }

    /// Makes the states that have come since the last call the layer.
    #[inline]
    fn finish_layer(&mut self) {
        self.layer.clear();
        let mut grown = mem::take(&mut self.seen.grown);
        while grown != 0 {
            let new = self.seen.shards[grown.trailing_zeros() as usize].finish_layer();
            if !new.is_empty() {
                self.layer.push(new);
            }
            grown &= grown - 1;
        }
    }
}

impl<S: Eq + Hash> Sweep<S, Place> {
    /// The states from its start to the one in a `place`.
    pub(crate) fn path_to(&self, mut place: Place) -> Vec<&S> {
        let mut path = Vec::new();
        while place != NOWHERE {
            let (state, parent) = node(&self.seen.shards, place);
            path.push(state);
            place = *parent;
        }
        path.reverse();
        path
    }
}

impl<S: Eq + Hash, L: Link> Sharded<S, L> {
    /// Expands the first `count` of the `parents` on the calling thread, or those up to a `goal`.
    #[inline]
    fn expand_alone(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        parents: &mut impl Iterator<Item = Place>,
        mut count: usize,
        goal: &mut Goal<L, impl Fn(&S) -> bool>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let Self {
            shards, children, ..
        } = self;
        while count > 0 && goal.found().is_none() {
            count -= children.list(puzzle, shards, parents, count, budget)?;
            children.prefetch(shards);
            for child in children.drain(&mut budget.memory) {
                let number = child.shard();
                let shard = &mut shards[number];
                if child.enter(puzzle, shard, goal, budget)? {
                    self.grown |= 1 << number;
                    self.len += 1;
                }
            }
            budget.hold(self.len);
        }
        Ok(())
    }

    /// Expands the first of the `parents` in a `round`.
    fn expand_together(
        &mut self,
        puzzle: &(impl Puzzle<State = S> + Sync),
        round: &Round,
        parents: impl Iterator<Item = Place> + Clone + Send,
        goal: &Goal<L, impl Fn(&S) -> bool + Sync>,
        budget: &mut Budget,
    ) -> Result<(), Stop>
    where
        S: Clone + Send + Sync,
    {
        let Self {
            shards, outboxes, ..
        } = self;
        let outcome = round.run(puzzle, parents, shards, outboxes, goal, budget);
        self.len = self.shards.iter().map(Shard::len).sum();
        self.grown = u64::MAX;
        budget.hold(self.len);
        outcome
    }
}
