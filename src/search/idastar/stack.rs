//! IDA*'s stack. It is explicit, so depth is limited by memory alone, and a walk can go on after a
//! goal or a pause. Each level holds the children of one batch of nodes from the level above.

use std::ops::Range;

use super::Iteration;
use super::level::{Branching, Node, NodeOf, Rules, generate, prepare, sift};
use crate::budget::{Budget, Memory};
use crate::engine::Task;
use crate::engine::route::Route;
use crate::{Cost, Heuristic, Limit, Puzzle, SearchError};

/// The way to a node.
#[derive(Clone)]
pub(crate) struct Find<M> {
    /// The place of its root.
    pub root: usize,
    pub moves: Vec<M>,
    pub cost: Cost,
}

impl<M: Copy> Find<M> {
    pub(crate) fn route<P: Puzzle<Move = M>>(
        &self,
        task: Task<P>,
    ) -> Result<Route<P>, SearchError> {
        Route::by_moves(task, self.root, &self.moves)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Level {
    /// The part of `open` that has not been visited.
    pub next: usize,
    pub end: usize,
    /// The level's nodes end here.
    pub top: usize,
}

pub(crate) struct Stack<P: Puzzle, Memo> {
    pub(super) levels: Vec<Level>,
    // These two never shrink. Spent items stay, as places to write to.
    /// The roots, and then the children of each level.
    pub(super) nodes: Vec<NodeOf<P, Memo>>,
    /// The nodes that are within the bound.
    pub(super) open: Vec<u32>,
    roots: usize,
    pub(super) bound: Cost,
    /// The least total cost seen beyond the bound.
    pub(super) beyond: Option<Cost>,
    /// Where it is tracked, the lowest estimate so far, and its node.
    lowest_estimate: Option<Cost>,
    nearest: Option<Nearest<P::Move>>,
}

/// The way to a node is written out only when the node is about to be overwritten, or a descent
/// would take quadratic time.
enum Nearest<M> {
    OnStack(usize),
    Saved(Find<M>),
}

impl<P: Puzzle, Memo: Copy> Stack<P, Memo> {
    pub(super) fn new() -> Self {
        Self {
            levels: Vec::new(),
            nodes: Vec::new(),
            open: Vec::new(),
            roots: 0,
            bound: 0,
            beyond: None,
            lowest_estimate: None,
            nearest: None,
        }
    }

    /// Makes `starts` the roots, and returns their lowest estimate, unless all are ruled out.
    pub(super) fn plant(
        &mut self,
        puzzle: &P,
        heuristic: &(impl Heuristic<P, Memo = Memo> + ?Sized),
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Option<Cost>, Limit> {
        let mut lowest = None;
        for (place, start) in starts.iter().enumerate() {
            let memo = heuristic.memo(puzzle, start);
            let estimate = heuristic.estimate(puzzle, start, &memo);
            lowest = least(lowest, budget.ceiling.add_estimate(0, estimate));
            self.set_root(puzzle, place, (start, memo, 0), &mut budget.memory)?;
        }
        budget.hold(self.roots);
        Ok(lowest)
    }

    /// Makes a state, with its memo and the cost of reaching it, the last of the roots.
    pub(crate) fn set_root(
        &mut self,
        puzzle: &P,
        place: usize,
        (state, memo, cost): (&P::State, Memo, Cost),
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        let root = Node {
            state: state.clone(),
            memo,
            cost,
            history: 0,
            parent: 0,
            mv: None,
            undo: None,
        };
        memory.charge(puzzle.heap_bytes(&root.state))?;
        if let Some(old) = self.nodes.get_mut(place) {
            memory.refund(puzzle.heap_bytes(&old.state));
            *old = root;
        } else {
            memory.push(&mut self.nodes, root)?;
            memory.push(&mut self.open, 0)?;
        }
        self.roots = place + 1;
        Ok(())
    }

    /// Leaves one level: the roots that are within the iteration's bound.
    pub(super) fn reset<H: Heuristic<P, Memo = Memo> + ?Sized>(
        &mut self,
        rules: Rules<P, H, impl Branching<P>>,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        for root in &mut self.nodes[..self.roots] {
            root.history = match rules.branching.learned() {
                Some(_) => 0,
                None => rules.puzzle.start_pruning(&root.state, iteration.last_work),
            };
        }
        (self.bound, self.beyond) = (iteration.bound, None);
        self.levels.clear();
        self.add_level(rules, 0, 0..self.roots, budget)
    }

    pub(super) fn track_nearest(&mut self) {
        self.lowest_estimate = Some(Cost::MAX);
    }

    pub(super) fn nearest(&self) -> Option<Find<P::Move>> {
        self.nearest.as_ref().map(|nearest| match nearest {
            Nearest::OnStack(node) => self.way_to(*node),
            Nearest::Saved(way) => way.clone(),
        })
    }

    /// Expands a batch of `open`, and makes a level of its children. Returns their number.
    #[inline]
    pub(super) fn descend<H: Heuristic<P, Memo = Memo> + ?Sized>(
        &mut self,
        rules: Rules<P, H, impl Branching<P>>,
        batch: Range<usize>,
        budget: &mut Budget,
    ) -> Result<usize, Limit> {
        let Rules {
            puzzle,
            heuristic,
            branching,
        } = rules;
        let Level { end, top, .. } = self.levels[self.levels.len() - 1];
        if matches!(self.nearest, Some(Nearest::OnStack(node)) if node >= top) {
            self.nearest = self.nearest().map(Nearest::Saved);
        }
        let generate = match branching.learned() {
            Some(_) => generate::<_, _, _, true>,
            None => generate::<_, _, _, false>,
        };
        let count = loop {
            let (parents, room) = self.nodes.split_at_mut(top);
            let batch = &self.open[batch.clone()];
            match generate(puzzle, heuristic, branching, batch, parents, room, budget) {
                Some(count) => break count,
                None => self.make_room(puzzle, &mut budget.memory)?,
            }
        };
        budget.hold(top + count);
        budget.memory.check()?;
        // Finding the nearest node takes whole estimates.
        let bound = self.lowest_estimate.map_or(self.bound, |_| Cost::MAX);
        prepare(puzzle, heuristic, &mut self.nodes[top..][..count], bound);
        self.add_level(rules, end, top..top + count, budget)?;
        Ok(count)
    }

    /// Makes a level of those `nodes` that are within the bound, from the place `next` in `open`.
    #[inline(always)]
    fn add_level<H: Heuristic<P, Memo = Memo> + ?Sized, B: Branching<P>>(
        &mut self,
        Rules {
            puzzle,
            heuristic,
            branching,
        }: Rules<P, H, B>,
        next: usize,
        nodes: Range<usize>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        if self.lowest_estimate.is_some() {
            self.note_nearest(puzzle, heuristic, nodes.clone());
        }
        #[expect(clippy::cast_possible_truncation, reason = "`make_room` sees to it")]
        let (first, top, bound) = (nodes.start as u32, nodes.end, self.bound);
        let (children, open) = (&self.nodes[nodes], &mut self.open[next..]);
        let (mut kept, beyond) = sift(
            puzzle,
            heuristic,
            children,
            first,
            bound,
            open,
            &mut budget.ceiling,
        );
        self.beyond = least(self.beyond, beyond);
        if B::CUTS && first > 0 {
            for place in 0..std::mem::take(&mut kept) {
                let node = &self.nodes[open[place] as usize];
                open[kept] = open[place];
                kept += usize::from(!branching.is_cut(puzzle, &node.state, node.cost));
            }
        }
        if kept > 0 {
            let end = next + kept;
            (budget.memory).push(&mut self.levels, Level { next, end, top })?;
        }
        Ok(())
    }

    #[inline(never)]
    fn note_nearest<H>(&mut self, puzzle: &P, heuristic: &H, nodes: Range<usize>)
    where
        H: Heuristic<P, Memo = Memo> + ?Sized,
    {
        for node in nodes {
            let Node { state, memo, .. } = &self.nodes[node];
            let estimate = heuristic.estimate(puzzle, state, memo);
            if Some(estimate) < self.lowest_estimate {
                (self.lowest_estimate, self.nearest) =
                    (Some(estimate), Some(Nearest::OnStack(node)));
            }
        }
    }

    #[cold]
    fn make_room(&mut self, puzzle: &P, memory: &mut Memory) -> Result<(), Limit> {
        if self.nodes.len() == self.nodes.capacity() {
            memory.grow(&mut self.nodes)?;
        }
        u32::try_from(self.nodes.capacity() + 1).map_err(|_| Limit::Memory)?;
        // Fillers that own memory take at most as much as the nodes so far, and half of what is left.
        let (len, bytes) = (self.nodes.len(), puzzle.heap_bytes(&self.nodes[0].state));
        let affordable = (memory.left() / 2)
            .checked_div(bytes)
            .map_or(usize::MAX, |n| n.clamp(1, len));
        for _ in 0..affordable.min(self.nodes.capacity() - len) {
            let filler = self.nodes[0].clone();
            memory.charge(puzzle.heap_bytes(&filler.state))?;
            memory.push(&mut self.open, 0)?;
            self.nodes.push(filler);
        }
        Ok(())
    }

    pub(super) fn way_to(&self, mut node: usize) -> Find<P::Move> {
        let (mut moves, cost) = (Vec::with_capacity(self.levels.len()), self.nodes[node].cost);
        while let Some(mv) = self.nodes[node].mv {
            moves.push(mv);
            node = self.nodes[node].parent as usize;
        }
        moves.reverse();
        Find {
            root: node,
            moves,
            cost,
        }
    }
}

/// The lower of two bounds, either of which may be missing.
#[inline]
pub(super) fn least(a: Option<Cost>, b: Option<Cost>) -> Option<Cost> {
    a.zip(b).map(|(a, b)| a.min(b)).or(a).or(b)
}
