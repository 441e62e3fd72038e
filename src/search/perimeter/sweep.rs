//! Fills a filter with the states within a radius of the goals, depth-first.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Poll;

use super::crew::Outward;
use super::filter::{Filter, key};
use crate::budget::{Budget, Limits, Memory};
use crate::threads::{Threads, lock};
use crate::{Limit, Puzzle};

/// So many keys wait between their prefetch and their entry, so that their cache misses overlap.
const WAITING: usize = 32;
/// A thread reports to the search's budget after so many expansions.
const STRIDE: u64 = 1 << 10;

struct Spot<S> {
    state: S,
    /// How many moves it is from its goal, and the state of the pruning automaton after them.
    depth: u32,
    history: u32,
}

pub(crate) struct Sweeper<P: Puzzle> {
    radius: u32,
    /// The states that are in the filter, and whose neighbours are yet to be.
    stack: Vec<Spot<P::State>>,
    /// Some of those on the way to the top of the stack.
    path: Vec<Spot<P::State>>,
}

impl<P: Puzzle> Sweeper<P> {
    pub(super) fn new(radius: u32) -> Self {
        Self {
            radius,
            stack: Vec::new(),
            path: Vec::new(),
        }
    }

    pub(super) fn add_goal(
        &mut self,
        puzzle: &P,
        state: P::State,
        filter: &Filter,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        filter.insert(key(puzzle, &state));
        if self.radius == 0 {
            return Ok(());
        }
        let (depth, history) = (0, 0);
        let goal = Spot {
            state,
            depth,
            history,
        };
        push(puzzle, &mut self.stack, goal, memory)
    }

    /// Sweeps until the stack is empty, or until its top is at `end_depth`.
    pub(super) fn sweep(
        &mut self,
        puzzle: &P,
        outward: &impl Outward<P>,
        filter: &Filter,
        end_depth: u32,
        budget: &mut Budget,
    ) -> Poll<Result<(), Limit>> {
        // The keys that it begins with stand for no state, which a filter may claim all the same.
        let mut waiting = [0; WAITING];
        let mut count = 0;
        let mut outcome = Poll::Ready(Ok(()));
        while let Some(spot) = self.stack.pop_if(|spot| spot.depth < end_depth) {
            if budget.pause().is_pending() {
                self.stack.push(spot);
                outcome = Poll::Pending;
                break;
            }
            budget.expand()?;
            while let Some(left) = self.path.pop_if(|last| last.depth >= spot.depth) {
                budget.memory.refund(puzzle.heap_bytes(&left.state));
            }
            let depth = spot.depth + 1;
            let is_inner = depth < self.radius;
            outward.each(puzzle, &spot.state, spot.history, |state, history| {
                let key = key(puzzle, &state);
                filter.prefetch(key);
                filter.insert(std::mem::replace(&mut waiting[count % WAITING], key));
                count += 1;
                // No shortest way stays where it is, or steps back.
                let is_here = |spot: &Spot<_>| spot.state == state;
                if is_inner && !is_here(&spot) && !self.path.last().is_some_and(is_here) {
                    let next = Spot {
                        state,
                        depth,
                        history,
                    };
                    push(puzzle, &mut self.stack, next, &mut budget.memory)?;
                }
                Ok(())
            })?;
            budget.memory.push(&mut self.path, spot)?;
        }
        for &key in waiting.iter().take(count) {
            filter.insert(key);
        }
        budget.counts.generated += count as u64;
        outcome
    }

    /// Sweeps to the end on several `threads`. Each takes the next state at half the radius.
    pub(super) fn sweep_on(
        &mut self,
        threads: Threads,
        puzzle: &P,
        outward: &(impl Outward<P> + Sync),
        filter: &Filter,
        budget: &mut Budget,
    ) -> Result<(), Limit>
    where
        P: Puzzle<State: Send> + Sync,
    {
        let radius = self.radius;
        let share = budget.memory.left() / (threads.count() + 1);
        let shared = Mutex::new((self, budget, Ok(())));
        // Moves a thread's counts to the search's budget, and says whether it has more to do.
        let settle = |own: &mut Self, spent: &mut Budget| {
            let (all, budget, outcome) = &mut *lock(&shared);
            (*outcome)?;
            let counts = std::mem::take(&mut spent.counts);
            (0..counts.expanded).try_for_each(|_| budget.expand())?;
            budget.counts.generated += counts.generated;
            budget
                .memory
                .note_beside(spent.memory.peak() * threads.count());
            if own.stack.is_empty() {
                let _ = all.sweep(puzzle, outward, filter, radius / 2, budget)?;
                if let Some(spot) = all.stack.pop() {
                    budget.memory.refund(puzzle.heap_bytes(&spot.state));
                    push(puzzle, &mut own.stack, spot, &mut spent.memory)?;
                }
            }
            Ok(!own.stack.is_empty())
        };
        threads.run(|has_panicked| {
            let mut own = Self::new(radius);
            let mut spent = Budget::new(&Limits::NONE);
            spent.memory.set_limit(share);
            let mut work = || {
                while !has_panicked.load(Relaxed) && settle(&mut own, &mut spent)? {
                    spent.pause_after(STRIDE);
                    let _ = own.sweep(puzzle, outward, filter, radius, &mut spent)?;
                }
                Ok(())
            };
            if let Err(limit) = work() {
                lock(&shared).2 = Err(limit);
            }
        });
        lock(&shared).2
    }
}

#[inline]
fn push<P: Puzzle>(
    puzzle: &P,
    stack: &mut Vec<Spot<P::State>>,
    spot: Spot<P::State>,
    memory: &mut Memory,
) -> Result<(), Limit> {
    memory.charge(puzzle.heap_bytes(&spot.state))?;
    memory.push(stack, spot)
}

#[cfg(test)]
mod tests {
    use super::super::crew::Alone;
    use super::{Budget, Filter, Limits, Sweeper, Threads, key};

    #[test]
    fn threads_sweep_exactly_the_states_within_the_radius() {
        // The states at distance `d` from 1 are those from 2^d to 2^(d + 1) - 1.
        let tree = crate::from_unit_fn(|&n: &u32| [n / 2], |&n| n == 1);
        let tree = tree.with_predecessors([1], |&n: &u32| [2 * n, 2 * n + 1]);
        for (threads, radius) in [(1, 1), (3, 1), (3, 2), (3, 13)] {
            let budget = &mut Budget::new(&Limits::NONE);
            let mut filter = Filter::new(1 << 18, &mut budget.memory).unwrap();
            assert!(filter.clear(budget).is_ready());
            let mut sweeper = Sweeper::new(radius);
            let added = sweeper.add_goal(&tree, 1, &filter, &mut budget.memory);
            added.unwrap();
            let outward = Alone::new(None);
            let swept = sweeper.sweep_on(Threads::Own(threads), &tree, &outward, &filter, budget);
            swept.unwrap();

            let end: u32 = 2 << radius;
            let has = |state: &u32| filter.contains(key(&tree, state));
            assert!((1..end).all(|state| has(&state)));
            assert!((end..2 * end).filter(has).count() < 20);
            assert_eq!(budget.counts.generated, u64::from(end) - 2);
        }
    }
}
