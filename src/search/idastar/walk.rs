//! One iteration of IDA*: a depth-first walk, in move order, over the nodes within a bound.
//!
//! It expands a *batch* of nodes at a time.
//! With a batch of one node this is the textbook walk. A wider one is faster, because each step of
//! an expansion becomes a loop over independent nodes: table look-ups overlap, and whether a child
//! is kept becomes arithmetic instead of a branch that cannot be predicted. Goals are still found
//! in move order, since a batch ends before a goal, which is thus reached only when everything
//! before it is done. Checking for cycles needs a single path, and so batches of one.

use std::task::{Poll, ready};

use super::Iteration;
use super::level::{Branching, NodeOf, Only, Rules};
use super::stack::{Find, Level, Stack};
use crate::budget::{Budget, Memory};
use crate::collections::Ancestors;
use crate::engine::Step;
use crate::{Cost, Heuristic, Limit, Puzzle};

/// The most that the nodes of a batch take, so that they and their children stay in the cache.
const BATCH_BYTES: usize = 8 << 10;
/// Fewer nodes would not overlap their misses, however large they are.
const MIN_FULL_BATCH: usize = 64;
const MIN_BATCH: usize = 4;
/// Learned pruning tells how many moves a node has. The look-ups of more children than this would
/// push each other out of the cache.
const LEARNED_CHILDREN: usize = 128;
/// A batch has one node for so many expansions of the last iteration, and so many bytes left.
const WORK_PER_NODE: u64 = 64;
const BYTES_PER_NODE: usize = 1 << 16;

/// How an iteration ends.
pub(crate) enum Ending<T> {
    Solved(T),
    /// There is no goal within the bound, and this is the least total cost beyond it.
    Beyond(Option<Cost>),
    GivenUp,
}

/// Where a walk has come to.
pub(super) enum Reached<M> {
    Node(Find<M>),
    End,
    GivenUp,
}

pub(crate) struct Walk<P: Puzzle, Memo> {
    pub stack: Stack<P, Memo>,
    ancestors: Ancestors<P>,
    checks_cycles: bool,
    batch: usize,
    pub(super) iteration: Iteration,
    is_paused: bool,
    /// The cheapest goal so far. The bound falls below its cost.
    best: Option<Find<P::Move>>,
}

impl<P: Puzzle, Memo: Copy> Walk<P, Memo> {
    pub(crate) fn new() -> Self {
        Self {
            stack: Stack::new(),
            ancestors: Ancestors::new(),
            checks_cycles: true,
            batch: 1,
            iteration: Iteration::default(),
            is_paused: false,
            best: None,
        }
    }

    /// Sets out from the roots.
    pub(super) fn begin<H: Heuristic<P, Memo = Memo> + ?Sized>(
        &mut self,
        rules: Rules<P, H, impl Branching<P>>,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        // Nodes that come after the first goal are wasted, so a batch stays small beside the work
        // that is to be expected, and beside the memory allowed.
        let cached = (BATCH_BYTES / size_of::<NodeOf<P, Memo>>()).max(MIN_FULL_BATCH);
        let cached = (rules.branching.learned()).map_or(cached, |learned| {
            (LEARNED_CHILDREN / learned.moves.max(1)).clamp(MIN_BATCH, cached)
        });
        let repaid = usize::try_from(iteration.last_work / WORK_PER_NODE).unwrap_or(usize::MAX);
        let affordable = (budget.memory.left() / BYTES_PER_NODE).max(1);
        self.checks_cycles = rules.puzzle.needs_cycle_check()
            && !(rules.branching.learned())
                .is_some_and(|l| l.replaces_cycle_check(iteration.last_work));
        self.batch = if self.checks_cycles {
            1
        } else {
            repaid.clamp(MIN_BATCH, cached).min(affordable)
        };
        (self.iteration, self.best) = (iteration, None);
        self.stack.reset(rules, iteration, budget)
    }

    /// Sets out on the subtree of the node that `way` leads to.
    pub(super) fn begin_at<H: Heuristic<P, Memo = Memo> + ?Sized>(
        &mut self,
        rules: Rules<P, H, impl Branching<P>>,
        iteration: Iteration,
        way: &Find<P::Move>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let Rules {
            puzzle, heuristic, ..
        } = rules;
        self.begin(rules, iteration, budget)?;
        let Some(roots) = self.stack.levels.first_mut() else {
            return Ok(());
        };
        let open = &self.stack.open[..roots.end];
        roots.next = open.partition_point(|&root| (root as usize) < way.root);
        roots.end = open.partition_point(|&root| root as usize <= way.root);
        for (depth, &mv) in way.moves.iter().enumerate() {
            let Some(level) = self.stack.levels.get_mut(depth).filter(|l| l.next < l.end) else {
                break;
            };
            let only = level.next;
            level.next = level.end;
            self.is_new_on_path(puzzle, self.stack.open[only], depth, &mut budget.memory)?;
            self.stack.descend(
                Rules::new(puzzle, heuristic, &Only(mv, rules.branching.learned())),
                only..only + 1,
                budget,
            )?;
        }
        Ok(())
    }

    /// Begins an iteration, or goes on with it if it was paused.
    pub(crate) fn iterate<H: Heuristic<P, Memo = Memo> + ?Sized>(
        &mut self,
        rules: Rules<P, H, impl Branching<P>>,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Step<Ending<Find<P::Move>>> {
        if !self.is_paused {
            self.begin(rules, iteration, budget)?;
        }
        let ending = self.go_on(rules, budget);
        self.is_paused = ending.is_pending();
        ending
    }

    /// Walks on to the first of the cheapest goals within the bound.
    pub(super) fn go_on<H: Heuristic<P, Memo = Memo> + ?Sized>(
        &mut self,
        rules: Rules<P, H, impl Branching<P>>,
        budget: &mut Budget,
    ) -> Step<Ending<Find<P::Move>>> {
        let is_goal = |state: &P::State, _| rules.puzzle.is_goal(state);
        Poll::Ready(Ok(loop {
            match ready!(self.advance(rules, is_goal, budget))? {
                Reached::Node(goal) if goal.cost <= self.iteration.proved => {
                    break Ending::Solved(goal);
                }
                Reached::Node(goal) if goal.cost <= self.stack.bound => {
                    self.stack.bound = goal.cost - 1;
                    self.best = Some(goal);
                }
                // It was opened before the bound fell.
                Reached::Node(_) => {}
                Reached::End => {
                    break (self.best.take())
                        .map_or(Ending::Beyond(self.stack.beyond), Ending::Solved);
                }
                Reached::GivenUp => break Ending::GivenUp,
            }
        }))
    }

    /// Walks on to the next node that `is_end` accepts, given its state and depth.
    pub(super) fn advance<H: Heuristic<P, Memo = Memo> + ?Sized>(
        &mut self,
        rules: Rules<P, H, impl Branching<P>>,
        is_end: impl Fn(&P::State, usize) -> bool,
        budget: &mut Budget,
    ) -> Step<Reached<P::Move>> {
        while let Some(&Level { next, end, .. }) = self.stack.levels.last() {
            let depth = self.stack.levels.len() - 1;
            if next == end {
                self.stack.levels.pop();
                continue;
            }
            ready!(budget.pause());
            if budget.counts.expanded >= self.iteration.give_up_at {
                return Poll::Ready(Ok(Reached::GivenUp));
            }
            if !self.is_new_on_path(
                rules.puzzle,
                self.stack.open[next],
                depth,
                &mut budget.memory,
            )? {
                self.stack.levels[depth].next += 1;
                continue;
            }
            // A short remainder joins the batch before it.
            let wanted = if end - next < 2 * self.batch {
                end - next
            } else {
                self.batch
            };
            let inner = self.stack.open[next..][..wanted].iter();
            let inner =
                inner.take_while(|&&node| !is_end(&self.stack.nodes[node as usize].state, depth));
            let inner = inner.count();
            if inner == 0 {
                self.stack.levels[depth].next += 1;
                return Poll::Ready(Ok(Reached::Node(
                    self.stack.way_to(self.stack.open[next] as usize),
                )));
            }
            let batch = budget.expand_up_to(inner)?;
            self.stack.levels[depth].next += batch;
            budget.counts.generated +=
                self.stack.descend(rules, next..next + batch, budget)? as u64;
        }
        Poll::Ready(Ok(Reached::End))
    }

    #[inline]
    fn is_new_on_path(
        &mut self,
        puzzle: &P,
        node: u32,
        depth: usize,
        memory: &mut Memory,
    ) -> Result<bool, Limit> {
        if !(puzzle.needs_cycle_check() && self.checks_cycles) {
            return Ok(true);
        }
        let state = &self.stack.nodes[node as usize].state;
        self.ancestors.enter(puzzle, state, depth, memory)
    }
}
