//! Fills a filter with the states within a radius of the goals, depth-first.

use std::sync::Mutex;

use super::filter::{Filter, key};
use crate::budget::{Budget, Memory, Stop};
use crate::engine::moves::{Direction, Side};
use crate::engine::pruning::Pruning;
use crate::error::Limit;
use crate::metric::Metric;
use crate::puzzle::{Puzzle, Reversible};
use crate::threads::lock;

/// So many keys wait between their prefetch and their entry, so that their cache misses overlap.
const WAITING: usize = 32;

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

impl<P: Reversible> Sweeper<P> {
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
        let goal = Spot {
            state,
            depth: 0,
            history: 0,
        };
        push(puzzle, &mut self.stack, goal, memory)
    }

    /// Sweeps until the stack is empty, or until its top is at `end_depth`.
    pub(super) fn sweep(
        &mut self,
        puzzle: &P,
        pruning: &Pruning,
        filter: &Filter,
        end_depth: u32,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        // The keys that it begins with stand for no state, which a filter may claim all the same.
        let mut waiting = [0; WAITING];
        let mut count = 0;
        let mut outcome = Ok(());
        while let Some(spot) = self.stack.pop_if(|spot| spot.depth < end_depth) {
            outcome = budget.pause();
            if outcome.is_err() {
                self.stack.push(spot);
                break;
            }
            budget.expand()?;
            while let Some(left) = self.path.pop_if(|last| last.depth >= spot.depth) {
                budget
                    .memory
                    .refund(budget.memory.passing_bytes(puzzle, &left.state));
            }
            let depth = spot.depth + 1;
            let is_inner = depth < self.radius;
            each_outward(
                puzzle,
                pruning,
                &spot,
                // It has several callers there, and a call for each state slows the sweep down.
                #[inline(always)]
                |state, history| {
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
                },
            )?;
            budget.memory.push(&mut self.path, spot)?;
        }
        for &key in waiting.iter().take(count) {
            filter.insert(key);
        }
        budget.counts.generated += count as u64;
        outcome
    }

    /// Sweeps to the end on the budget's threads. Each takes the next state at half the radius.
    pub(super) fn sweep_on_threads(
        &mut self,
        puzzle: &P,
        pruning: &Pruning,
        filter: &Filter,
        budget: &mut Budget,
    ) -> Result<(), Stop>
    where
        P: Puzzle<State: Send> + Sync,
    {
        let radius = self.radius;
        let inner = Mutex::new(self);
        budget.on_threads(&|budget| {
            let mut own = Self::new(radius);
            loop {
                let mut inner = lock(&inner);
                inner.sweep(puzzle, pruning, filter, radius / 2, budget)?;
                let Some(spot) = inner.stack.pop() else {
                    return Ok(());
                };
                drop(inner);
                budget.memory.push(&mut own.stack, spot)?;
                own.sweep(puzzle, pruning, filter, radius, budget)?;
            }
        })
    }
}

/// Calls `visit` with the predecessors of a `spot` that are not pruned, and their histories. Pruning reads moves
/// forwards, so it serves only where the predecessors are the children.
#[inline]
fn each_outward<P: Reversible>(
    puzzle: &P,
    pruning: &Pruning,
    &Spot {
        ref state, history, ..
    }: &Spot<P::State>,
    mut visit: impl FnMut(P::State, u32) -> Result<(), Stop>,
) -> Result<(), Stop> {
    match pruning {
        Pruning::ByPuzzle => {
            for (mv, history) in puzzle.pruned_moves(state, history) {
                visit(puzzle.apply(state, mv), history)?;
            }
            Ok(())
        }
        Pruning::Learned(learned) if learned.is_undirected => {
            for (mv, history) in learned.keep(history, puzzle.moves(state)) {
                visit(puzzle.apply(state, mv), history)?;
            }
            Ok(())
        }
        _ => Side::Backward.each(puzzle, state, Metric::Moves, false, |previous, _, _| {
            visit(previous, 0)
        }),
    }
}

#[inline]
fn push<P: Puzzle>(
    puzzle: &P,
    stack: &mut Vec<Spot<P::State>>,
    spot: Spot<P::State>,
    memory: &mut Memory,
) -> Result<(), Limit> {
    memory.charge(memory.passing_bytes(puzzle, &spot.state))?;
    memory.push(stack, spot)
}

#[cfg(test)]
mod tests {
    use super::{Budget, Filter, Pruning, Sweeper, key};
    use crate::budget::Limits;
    use crate::threads::Threads;

    #[test]
    fn threads_sweep_exactly_the_states_within_the_radius() {
        // The states at distance `d` from 1 are those from 2^d to 2^(d + 1) - 1.
        let tree = crate::from_unit_fn(|&n: &u32| [n / 2], |&n| n == 1);
        let tree = tree.with_predecessors([1], |&n: &u32| [2 * n, 2 * n + 1]);
        for (threads, radius) in [(1, 1), (3, 1), (3, 2), (3, 13)] {
            let budget = &mut Budget::new(&Limits::NONE);
            let mut filter = Filter::new(1 << 18, &mut budget.memory).unwrap();
            filter.clear(budget).unwrap();
            let mut sweeper = Sweeper::new(radius);
            let added = sweeper.add_goal(&tree, 1, &filter, &mut budget.memory);
            added.unwrap();
            budget.threads = Threads::new(threads);
            let swept = sweeper.sweep_on_threads(&tree, &Pruning::Off, &filter, budget);
            swept.unwrap();

            let end: u32 = 2 << radius;
            let has = |state: &u32| filter.contains(key(&tree, state));
            assert!((1..end).all(|state| has(&state)));
            assert!((end..2 * end).filter(has).count() < 20);
            assert_eq!(budget.counts.generated, u64::from(end) - 2);
        }
    }
}
