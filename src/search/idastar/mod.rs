//! IDA* (Korf, 1985): depth-first walks under a rising bound on `f = g + h`, where `g` is the cost
//! of the way to a node and `h` the estimate of the rest.
//!
//! ```text
//! bound = h(start)                                              deepen
//! repeat:
//!     next_bound = ∞, stack = [start]
//!     while the stack has a node:                               depth_first
//!         if it is a goal, return the way to it
//!         for each child:
//!             if g + h > bound: next_bound = min(next_bound, g + h)    cut_off
//!             else: push the child
//!     bound = next_bound
//! ```
//!
//! This file holds those three functions. They depart from the textbook in two ways:
//!
//! - Nodes are expanded a *batch* at a time, so that each step is a loop over independent nodes.
//!   Table look-ups then overlap, and the cut-off is arithmetic instead of a branch that cannot be
//!   predicted. A batch ends before a goal, so goals are still reached in move order.
//! - Where costs take many values, [`bounds`] raises the bound by more than the least step.

mod bounds;
mod children;
mod nearest;
mod parallel;
mod run;
mod solutions;
mod stack;
mod team;
mod walk;
mod walker;

use std::task::{Poll, ready};

pub(crate) use bounds::{Bounds, Iteration};
pub(super) use children::{Branching, Pruned, Rules};
#[cfg(feature = "parallel")]
pub use parallel::ParallelIdaStar;
pub(crate) use parallel::ResumedIdaStar;
pub use run::IdaStar;
pub(crate) use run::IdaStarRun;
pub use solutions::OptimalSolutions;
pub(super) use stack::Find;
pub(super) use walk::{Ending, Walk, take_start};

use crate::budget::{Budget, Ceiling};
use crate::engine::{Step, Stop};
use crate::{Cost, Heuristic, Puzzle};
use stack::NodeOf;
use walk::Reached;

/// Raises the bound until `iterate` finds a goal or nothing lies beyond.
pub(super) fn deepen<T>(
    bounds: &mut Bounds,
    budget: &mut Budget,
    mut iterate: impl FnMut(Iteration, &mut Budget) -> Step<Ending<T>>,
) -> Step<T> {
    loop {
        let iteration = bounds.iteration(budget).ok_or(Stop::Exhausted)?;
        match ready!(iterate(iteration, budget))? {
            Ending::Solved(goal) => return Poll::Ready(Ok(goal)),
            Ending::Beyond(Some(next_bound)) => bounds.raise(next_bound, budget),
            Ending::Beyond(None) => return Poll::Ready(Err(Stop::Exhausted)),
            Ending::GivenUp => bounds.retreat(iteration.bound),
        }
    }
}

impl<P: Puzzle, Memo: Copy> Walk<P, Memo> {
    /// Walks on to the next node within the bound that is a goal, or is at `max_depth`.
    fn depth_first<H: Heuristic<P, Memo = Memo> + ?Sized>(
        &mut self,
        rules: Rules<P, H, impl Branching<P>>,
        max_depth: usize,
        budget: &mut Budget,
    ) -> Step<Reached<P::Move>> {
        loop {
            let Some(depth) = self.stack.backtrack() else {
                if self.roots_left.is_empty() {
                    return Poll::Ready(Ok(Reached::End));
                }
                ready!(self.push_roots(rules, budget))?;
                continue;
            };
            ready!(budget.pause());
            if budget.counts.expanded >= self.iteration.give_up_at {
                return Poll::Ready(Ok(Reached::GivenUp));
            }
            if self.closes_cycle(rules.puzzle, depth, &mut budget.memory)? {
                self.stack.pop(1);
                continue;
            }
            let batch = self.stack.peek(self.batch_size);
            let before_goal = batch
                .take_while(|state| !rules.puzzle.is_goal(state))
                .count();
            if before_goal == 0 || depth == max_depth {
                return Poll::Ready(Ok(Reached::Node(self.stack.pop_way())));
            }
            let parents = budget.expand_up_to(before_goal)?;
            let children = self.stack.expand(rules, parents, budget)?;
            budget.counts.generated += children.len() as u64;
            self.push_children(rules, children, budget)?;
        }
    }
}

/// Lists in `open` the `nodes` that are within `bound`, by their numbers, which begin at `first`.
/// Returns how many those are, and the least `f` of the others.
// Out of line, the loop keeps its values in registers.
#[inline(never)]
fn cut_off<P: Puzzle, H: Heuristic<P> + ?Sized>(
    puzzle: &P,
    heuristic: &H,
    nodes: &[NodeOf<P, H::Memo>],
    first: u32,
    bound: Cost,
    open: &mut [u32],
    ceiling: &mut Ceiling,
) -> (usize, Option<Cost>) {
    let mut kept = 0;
    // The least of `f - bound - 1`. Within the bound that wraps round, to more than any beyond it.
    let mut least_excess = Cost::MAX;
    for (node, number) in nodes.iter().zip(first..) {
        let g = node.g;
        let h = heuristic.estimate(puzzle, &node.state, &node.memo);
        let may_overflow = (g | h) > Cost::MAX / 2;
        if may_overflow && ceiling.add_estimate(g, h).is_none() {
            continue;
        }
        let is_cut_off = g + h > bound;
        least_excess = least_excess.min((g + h).wrapping_sub(bound).wrapping_sub(1));
        open[kept] = number;
        kept += usize::from(!is_cut_off);
    }
    let next_bound = bound
        .checked_add(least_excess)
        .and_then(|f| f.checked_add(1));
    (kept, next_bound)
}
