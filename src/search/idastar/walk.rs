//! One iteration of IDA*: how its walk sets out, what it pushes, and which goal it ends with.

use std::ops::Range;
use std::task::{Poll, ready};

use super::stack::{Find, NodeOf, Stack};
use super::{Branching, Iteration, Rules, cut_off};
use crate::budget::{Budget, Memory};
use crate::collections::Ancestors;
use crate::engine::Step;
use crate::engine::edges::recognise;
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
    /// There is no goal within the bound, and this is the least `f` beyond it.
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
    pub(super) iteration: Iteration,
    /// The iteration's bound, until a goal is found. It then falls below that goal's cost.
    bound: Cost,
    /// The least `f` that has been cut off.
    pub(super) next_bound: Option<Cost>,
    /// The cheapest goal so far.
    best: Option<Find<P::Move>>,
    /// The states on the way to the last goal that was taken, if they are wanted.
    pub(super) path: Option<Vec<P::State>>,
    /// The roots that this iteration has yet to push.
    pub(super) roots_left: Range<usize>,
    pub(super) batch_size: usize,
    checks_cycles: bool,
    ancestors: Ancestors<P>,
    is_paused: bool,
}

impl<P: Puzzle, Memo: Copy> Walk<P, Memo> {
    pub(crate) fn new() -> Self {
        Self {
            stack: Stack::new(),
            iteration: Iteration::default(),
            bound: 0,
            next_bound: None,
            best: None,
            path: None,
            roots_left: 0..0,
            batch_size: 1,
            checks_cycles: true,
            ancestors: Ancestors::new(),
            is_paused: false,
        }
    }

    /// Begins an iteration, or goes on with it if it was paused.
    pub(crate) fn iterate<H: Heuristic<P, Memo = Memo> + ?Sized>(
        &mut self,
        rules: Rules<P, H, impl Branching<P>>,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Step<Ending<Find<P::Move>>> {
        if !self.is_paused {
            self.begin(rules.puzzle, rules.branching, iteration, budget);
        }
        let ending = self.cheapest_goal(rules, budget);
        self.is_paused = ending.is_pending();
        ending
    }

    /// Sets out from the roots.
    pub(super) fn begin(
        &mut self,
        puzzle: &P,
        branching: &impl Branching<P>,
        iteration: Iteration,
        budget: &Budget,
    ) {
        let learned = branching.learned();
        self.checks_cycles = puzzle.needs_cycle_check()
            && !learned.is_some_and(|learned| learned.replaces_cycle_check(iteration.last_work));
        // Checking for cycles needs a single path.
        self.batch_size = if self.checks_cycles {
            1
        } else {
            let moves = learned.map(|learned| learned.moves);
            batch_size(
                size_of::<NodeOf<P, Memo>>(),
                moves,
                iteration,
                &budget.memory,
            )
        };
        self.iteration = iteration;
        self.bound = iteration.bound;
        self.next_bound = None;
        self.best = None;
        self.roots_left = 0..self.stack.root_count;
        self.stack.levels.clear();
    }

    /// Narrows a walk that has just begun, from one root, to the subtree at the end of `way`.
    pub(super) fn descend<H: Heuristic<P, Memo = Memo> + ?Sized>(
        &mut self,
        rules: Rules<P, H, impl Branching<P>>,
        way: &Find<P::Move>,
        budget: &mut Budget,
    ) -> Step<()> {
        ready!(self.push_roots(rules, budget))?;
        for (step, &mv) in way.moves.iter().enumerate() {
            let Some(depth) = self.stack.backtrack() else {
                break;
            };
            self.closes_cycle(rules.puzzle, depth, &mut budget.memory)?;
            let children = self.stack.expand(rules, 1, budget)?;
            let nodes = &self.stack.nodes;
            let children = children.map(|child| {
                let node = &nodes[child];
                (node.mv, child, node.g - nodes[node.parent as usize].g)
            });
            let fits = |&child: &usize, cost| way.fits(step, &nodes[child].state, cost);
            if let Some((_, child, _)) = recognise(children, &Some(mv), fits) {
                self.push_children(rules, child..child + 1, budget)?;
            }
        }
        Poll::Ready(Ok(()))
    }

    /// Walks on to the first of the cheapest goals within the bound.
    pub(super) fn cheapest_goal<H: Heuristic<P, Memo = Memo> + ?Sized>(
        &mut self,
        rules: Rules<P, H, impl Branching<P>>,
        budget: &mut Budget,
    ) -> Step<Ending<Find<P::Move>>> {
        Poll::Ready(Ok(loop {
            match ready!(self.depth_first(rules, usize::MAX, budget))? {
                Reached::Node(goal) if goal.cost <= self.bound.max(self.iteration.proved) => {
                    if let Some(path) = &mut self.path {
                        *path = self.stack.states_to(goal.node);
                    }
                    if goal.cost <= self.iteration.proved {
                        break Ending::Solved(goal);
                    }
                    self.bound = goal.cost - 1;
                    self.best = Some(goal);
                }
                // It was pushed before the bound fell.
                Reached::Node(_) => {}
                Reached::End => {
                    let best = self.best.take();
                    break best.map_or(Ending::Beyond(self.next_bound), Ending::Solved);
                }
                Reached::GivenUp => break Ending::GivenUp,
            }
        }))
    }

    /// Pushes those of the next batch of roots that are within the bound.
    #[inline(never)]
    pub(super) fn push_roots<H: Heuristic<P, Memo = Memo> + ?Sized>(
        &mut self,
        rules: Rules<P, H, impl Branching<P>>,
        budget: &mut Budget,
    ) -> Step<()> {
        let first = self.roots_left.start;
        for place in self.roots_left.clone().take(self.batch_size) {
            if take_start(place, budget)?.is_pending() {
                break;
            }
            let root = &mut self.stack.nodes[place];
            root.history = match rules.branching.learned() {
                Some(_) => 0,
                None => rules
                    .puzzle
                    .start_pruning(&root.state, self.iteration.last_work),
            };
            self.roots_left.start += 1;
        }
        if self.roots_left.start == first {
            return Poll::Pending;
        }
        let roots = first..self.roots_left.start;
        let open = self.sift(rules, roots, 0, budget);
        let pushed = self
            .stack
            .push(open, self.stack.root_count, &mut budget.memory);
        Poll::Ready(Ok(pushed?))
    }

    /// Pushes those `children` that are within the bound.
    #[inline]
    pub(super) fn push_children<H: Heuristic<P, Memo = Memo> + ?Sized, B: Branching<P>>(
        &mut self,
        rules: Rules<P, H, B>,
        children: Range<usize>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let Rules {
            puzzle,
            heuristic,
            branching,
        } = rules;
        let stack = &mut self.stack;
        // Finding the nearest node takes whole estimates.
        let bound = stack.nearest.as_ref().map_or(self.bound, |_| Cost::MAX);
        let nodes = stack.nodes[children.clone()].iter_mut();
        let mut memos = nodes.map(|child| (&mut child.memo, bound.saturating_sub(child.g)));
        heuristic.prepare(puzzle, &mut memos);
        if stack.nearest.is_some() {
            stack.look_for_nearest(puzzle, heuristic, children.clone());
        }

        let first_free = stack.levels[stack.levels.len() - 1].unvisited.end;
        let mut open = self.sift(rules, children.clone(), first_free, budget);
        if B::CUTS {
            for place in std::mem::replace(&mut open, first_free..first_free) {
                let number = self.stack.open[place];
                let node = &self.stack.nodes[number as usize];
                self.stack.open[open.end] = number;
                open.end += usize::from(!branching.is_cut(puzzle, &node.state, node.g));
            }
        }
        self.stack.push(open, children.end, &mut budget.memory)
    }

    /// Lists those `nodes` that are within the bound in `open`, from `place` on, and says where.
    #[inline]
    fn sift<H: Heuristic<P, Memo = Memo> + ?Sized>(
        &mut self,
        rules: Rules<P, H, impl Branching<P>>,
        nodes: Range<usize>,
        place: usize,
        budget: &mut Budget,
    ) -> Range<usize> {
        #[expect(clippy::cast_possible_truncation, reason = "`make_room` sees to it")]
        let first = nodes.start as u32;
        let (kept, next_bound) = cut_off(
            rules.puzzle,
            rules.heuristic,
            &self.stack.nodes[nodes],
            first,
            self.bound,
            &mut self.stack.open[place..],
            &mut budget.ceiling,
        );
        self.next_bound = least(self.next_bound, next_bound);
        place..place + kept
    }

    /// Whether the next node, which is at this `depth`, is on its own path. If not, it joins it.
    #[inline]
    pub(super) fn closes_cycle(
        &mut self,
        puzzle: &P,
        depth: usize,
        memory: &mut Memory,
    ) -> Result<bool, Limit> {
        if !(puzzle.needs_cycle_check() && self.checks_cycles) {
            return Ok(false);
        }
        let node = self.stack.open[self.stack.levels[depth].unvisited.start];
        let state = &self.stack.nodes[node as usize].state;
        Ok(!self.ancestors.enter(puzzle, state, depth, memory)?)
    }
}

/// Asks the budget for the work on the start in this `place`. The first is free, so that a step of
/// a search from one start is all expansions.
pub(crate) fn take_start(place: usize, budget: &mut Budget) -> Poll<Result<(), Limit>> {
    if place > 0 {
        ready!(budget.pause());
        budget.upkeep()?;
    }
    Poll::Ready(Ok(()))
}

/// How many nodes to expand at once. Those that come after the first goal are wasted, so a batch
/// stays small beside the work that is to be expected, and beside the memory allowed.
fn batch_size(
    node_bytes: usize,
    moves: Option<usize>,
    iteration: Iteration,
    memory: &Memory,
) -> usize {
    let cached = (BATCH_BYTES / node_bytes).max(MIN_FULL_BATCH);
    let cached = moves.map_or(cached, |moves| {
        (LEARNED_CHILDREN / moves.max(1)).clamp(MIN_BATCH, cached)
    });
    let cached = iteration
        .max_batch
        .map_or(cached, |most| most.clamp(MIN_BATCH, cached));
    let repaid = usize::try_from(iteration.last_work / WORK_PER_NODE).unwrap_or(usize::MAX);
    let affordable = (memory.left() / BYTES_PER_NODE).max(1);
    repaid.clamp(MIN_BATCH, cached).min(affordable)
}

/// The lower of two bounds, either of which may be missing.
#[inline]
pub(super) fn least(a: Option<Cost>, b: Option<Cost>) -> Option<Cost> {
    a.zip(b).map(|(a, b)| a.min(b)).or(a).or(b)
}
