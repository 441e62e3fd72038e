//! One iteration of IDA*: a depth-first walk, in move order, over the nodes within a bound.
//!
//! The stack is explicit, so depth is limited by memory alone, and a walk can go on after a goal or
//! a pause. It holds the children that wait, the next one on top. A child is estimated only when
//! its turn comes, which gives a prefetch time to arrive and spares the siblings of a solution.

use super::Meter;
use super::ancestors::Ancestors;
use crate::{Cost, Heuristic, Limit, Puzzle};

struct Node<P: Puzzle, Memo> {
    state: P::State,
    memo: Memo,
    cost: Cost,
    depth: u32,
    /// The state of the puzzle's pruning automaton.
    history: u32,
    /// The move that led here, and the one that would take it back.
    mv: Option<P::Move>,
    undo: Option<P::Move>,
}

pub(super) struct Walk<'a, P: Puzzle, H: Heuristic<P> + ?Sized> {
    pub puzzle: &'a P,
    pub heuristic: &'a H,
    stack: Vec<Node<P, H::Memo>>,
    /// The moves to the node last entered.
    pub path: Vec<P::Move>,
    ancestors: Ancestors<P>,
    /// The moves of the node that is being expanded.
    moves: Vec<(P::Move, u32)>,
    bound: Cost,
    /// The least total cost seen beyond the bound.
    pub next_bound: Option<Cost>,
}

impl<'a, P: Puzzle, H: Heuristic<P> + ?Sized> Walk<'a, P, H> {
    pub(super) fn new(puzzle: &'a P, heuristic: &'a H) -> Self {
        Self {
            puzzle,
            heuristic,
            stack: Vec::new(),
            path: Vec::new(),
            ancestors: Ancestors::new(),
            moves: Vec::new(),
            bound: 0,
            next_bound: None,
        }
    }

    /// The bound of the first iteration, unless the heuristic or the limit rules out the start.
    pub(super) fn first_bound(&self, start: &P::State, meter: &mut Meter) -> Option<Cost> {
        let memo = self.heuristic.memo(self.puzzle, start);
        meter.add_estimate(0, self.heuristic.estimate(self.puzzle, start, &memo))
    }

    /// Sets out to walk the subtree that `prefix` leads to. An earlier walk with the same bound and
    /// pruning must have found the prefix.
    pub(super) fn begin(
        &mut self,
        start: &P::State,
        prefix: &[P::Move],
        bound: Cost,
        prune: &impl Fn(u32, P::Move) -> Option<u32>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        while self.pop(meter).is_some() {}
        (self.bound, self.next_bound) = (bound, None);
        let mut node = Node {
            state: start.clone(),
            memo: self.heuristic.memo(self.puzzle, start),
            cost: 0,
            depth: 0,
            history: 0,
            mv: None,
            undo: None,
        };
        for &mv in prefix {
            self.enter(&node, meter)?;
            let history = prune(node.history, mv);
            match history.and_then(|history| self.child(&node, mv, history, meter)) {
                Some(child) => node = child,
                None => return Ok(()),
            }
        }
        self.push(node, meter)
    }

    /// Walks on to the next node that `is_end` accepts, given its state and depth, and says whether
    /// there is one. [`path`](Self::path) then leads to it. After [`Limit::Expanded`], the walk can
    /// go on under a higher limit.
    pub(super) fn advance(
        &mut self,
        is_end: impl Fn(&P::State, u32) -> bool,
        prune: &impl Fn(u32, P::Move) -> Option<u32>,
        meter: &mut Meter,
    ) -> Result<bool, Limit> {
        while let Some(node) = self.pop(meter) {
            let estimate = self
                .heuristic
                .estimate(self.puzzle, &node.state, &node.memo);
            let Some(total) = meter.add_estimate(node.cost, estimate) else {
                continue;
            };
            if total > self.bound {
                self.next_bound = Some(self.next_bound.map_or(total, |next| next.min(total)));
                continue;
            }
            if !self.enter(&node, meter)? {
                continue;
            }
            if is_end(&node.state, node.depth) {
                return Ok(true);
            }
            if let Err(limit) = meter.expand() {
                self.push(node, meter)?;
                return Err(limit);
            }
            self.expand(&node, prune, meter)?;
        }
        Ok(false)
    }

    /// Makes `node` the end of the path, unless it closes a cycle.
    #[inline]
    fn enter(&mut self, node: &Node<P, H::Memo>, meter: &mut Meter) -> Result<bool, Limit> {
        if node.depth == u32::MAX {
            return Err(Limit::Memory);
        }
        self.path.truncate(node.depth.saturating_sub(1) as usize);
        if let Some(mv) = node.mv {
            meter.push(&mut self.path, mv)?;
        }
        if !self.puzzle.needs_cycle_check() {
            return Ok(true);
        }
        (self.ancestors).enter(self.puzzle, &node.state, node.depth, meter)
    }

    #[inline]
    fn expand(
        &mut self,
        node: &Node<P, H::Memo>,
        prune: &impl Fn(u32, P::Move) -> Option<u32>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        for mv in self.puzzle.moves(&node.state) {
            if Some(mv) != node.undo
                && let Some(history) = prune(node.history, mv)
            {
                meter.push(&mut self.moves, (mv, history))?;
            }
        }
        while let Some((mv, history)) = self.moves.pop() {
            if let Some(child) = self.child(node, mv, history, meter) {
                self.push(child, meter)?;
            }
        }
        meter.hold(self.path.len() + 1 + self.stack.len());
        Ok(())
    }

    #[inline]
    fn child(
        &self,
        parent: &Node<P, H::Memo>,
        mv: P::Move,
        history: u32,
        meter: &mut Meter,
    ) -> Option<Node<P, H::Memo>> {
        let (puzzle, from) = (self.puzzle, &parent.state);
        let cost = meter.add_cost(parent.cost, puzzle.cost(from, mv))?;
        let state = puzzle.apply(from, mv);
        meter.stats.generated += 1;
        Some(Node {
            memo: (self.heuristic).update(puzzle, &parent.memo, from, mv, &state),
            state,
            cost,
            depth: parent.depth + 1,
            history,
            mv: Some(mv),
            undo: puzzle.undo(from, mv),
        })
    }

    #[inline]
    fn push(&mut self, node: Node<P, H::Memo>, meter: &mut Meter) -> Result<(), Limit> {
        meter.charge(self.puzzle.heap_bytes(&node.state))?;
        meter.push(&mut self.stack, node)
    }

    #[inline]
    fn pop(&mut self, meter: &mut Meter) -> Option<Node<P, H::Memo>> {
        let node = self.stack.pop()?;
        meter.refund(self.puzzle.heap_bytes(&node.state));
        Some(node)
    }
}
