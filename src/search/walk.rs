//! One iteration of IDA*: a depth-first walk, in move order, over the nodes within a bound.
//!
//! The stack is explicit, so depth is limited by memory alone, and a walk can go on after a goal or
//! a pause. Each level of it holds the children of one *batch* of nodes from the level above.
//!
//! With a batch of one node this is the textbook walk. A wider one is faster, because each step of
//! an expansion becomes a loop over independent nodes: table look-ups overlap, and whether a child
//! is kept becomes arithmetic instead of a branch that cannot be predicted. Goals are still found
//! in move order, since a batch ends before a goal, which is thus reached only when everything
//! before it is done. Checking for cycles needs a single path, and so batches of one.

use super::Meter;
use super::ancestors::Ancestors;
use super::idastar::Iteration;
use super::level::{Branching, Node, NodeOf, generate, sift};
use crate::{Cost, Heuristic, Limit, Puzzle};
use std::ops::Range;

#[derive(Clone, Copy)]
struct Level {
    /// The part of `open` that has not been visited.
    next: usize,
    end: usize,
    /// The level's nodes end here.
    top: usize,
}

pub(super) struct Walk<'a, P: Puzzle, H: Heuristic<P> + ?Sized> {
    pub puzzle: &'a P,
    pub heuristic: &'a H,
    levels: Vec<Level>,
    // These two never shrink. Spent items stay, as places to write to.
    nodes: Vec<NodeOf<P, H>>,
    /// The nodes that are within the bound.
    open: Vec<u32>,

    ancestors: Ancestors<P>,
    batch: usize,
    bound: Cost,
    /// The least total cost seen beyond the bound.
    next_bound: Option<Cost>,
}

impl<'a, P: Puzzle, H: Heuristic<P> + ?Sized> Walk<'a, P, H> {
    pub(super) fn new(puzzle: &'a P, heuristic: &'a H) -> Self {
        Self {
            puzzle,
            heuristic,
            levels: Vec::new(),
            nodes: Vec::new(),
            open: Vec::new(),

            ancestors: Ancestors::new(),
            batch: 1,
            bound: 0,
            next_bound: None,
        }
    }

    /// Plants the start, for all iterations, and returns the first bound, unless the heuristic or
    /// the cost limit rules the start out.
    pub(super) fn plant(
        &mut self,
        start: &P::State,
        meter: &mut Meter,
    ) -> Result<Option<Cost>, Limit> {
        let root = Node {
            state: start.clone(),
            memo: self.heuristic.memo(self.puzzle, start),
            cost: 0,
            history: 0,
            parent: 0,
            mv: None,
            undo: None,
        };
        let estimate = self.heuristic.estimate(self.puzzle, start, &root.memo);
        meter.charge(self.puzzle.heap_bytes(&root.state))?;
        self.nodes = meter.filled(root, 1)?;
        meter.push(&mut self.open, 0)?;
        meter.hold(1);
        Ok(meter.add_estimate(0, estimate))
    }

    /// Sets out from the start.
    pub(super) fn begin(&mut self, iteration: Iteration, meter: &mut Meter) -> Result<(), Limit> {
        (self.bound, self.next_bound) = (iteration.bound, None);
        self.batch = if self.puzzle.needs_cycle_check() {
            1
        } else {
            iteration.batch(size_of::<NodeOf<P, H>>(), meter)
        };
        let root = &mut self.nodes[0];
        root.history = self.puzzle.start_pruning(&root.state, iteration.last_work);
        self.levels.clear();
        let (next, end, top) = (0, 1, 1);
        meter.push(&mut self.levels, Level { next, end, top })
    }

    /// Narrows a walk that has just begun to the subtree that `prefix` leads to.
    #[cfg(feature = "parallel")]
    pub(super) fn follow(&mut self, prefix: &[P::Move], meter: &mut Meter) -> Result<(), Limit> {
        for (depth, &mv) in prefix.iter().enumerate() {
            let Some(level) = self.levels.get_mut(depth) else {
                break;
            };
            let only = level.next..level.end;
            level.next = level.end;
            self.is_new_on_path(self.open[only.start], depth, meter)?;
            self.descend(only, &super::level::Only(mv), meter)?;
        }
        Ok(())
    }

    /// Walks on to the next node that `is_end` accepts, given its state and depth, and returns the
    /// moves to it. After [`Limit::Expanded`], the walk can go on under a higher limit.
    pub(super) fn advance(
        &mut self,
        is_end: impl Fn(&P::State, usize) -> bool,
        branching: &impl Branching<P>,
        meter: &mut Meter,
    ) -> Result<Option<Vec<P::Move>>, Limit> {
        while let Some(&Level { next, end, .. }) = self.levels.last() {
            let depth = self.levels.len() - 1;
            if next == end {
                self.levels.pop();
                continue;
            }
            if !self.is_new_on_path(self.open[next], depth, meter)? {
                self.levels[depth].next += 1;
                continue;
            }
            // A short remainder joins the batch before it.
            let wanted = if end - next < 2 * self.batch {
                end - next
            } else {
                self.batch
            };
            let inner = self.open[next..][..wanted].iter();
            let inner = inner.take_while(|&&node| !is_end(&self.nodes[node as usize].state, depth));
            let inner = inner.count();
            if inner == 0 {
                self.levels[depth].next += 1;
                return Ok(Some(self.moves_to(self.open[next])));
            }
            let batch = meter.expand_up_to(inner)?;
            self.levels[depth].next += batch;
            meter.stats.generated += self.descend(next..next + batch, branching, meter)? as u64;
        }
        Ok(None)
    }

    /// The least total cost that the walk has seen beyond its bound.
    pub(super) fn next_bound(&self) -> Option<Cost> {
        self.next_bound
    }

    #[inline]
    fn is_new_on_path(
        &mut self,
        node: u32,
        depth: usize,
        meter: &mut Meter,
    ) -> Result<bool, Limit> {
        if !self.puzzle.needs_cycle_check() {
            return Ok(true);
        }
        let state = &self.nodes[node as usize].state;
        self.ancestors.enter(self.puzzle, state, depth, meter)
    }

    /// Expands a batch of `open`, and makes a level of the children that are within the bound.
    /// Returns the number of children.
    #[inline]
    fn descend(
        &mut self,
        batch: Range<usize>,
        branching: &impl Branching<P>,
        meter: &mut Meter,
    ) -> Result<usize, Limit> {
        let (puzzle, heuristic) = (self.puzzle, self.heuristic);
        let Level { end, top, .. } = self.levels[self.levels.len() - 1];
        let count = loop {
            let (parents, room) = self.nodes.split_at_mut(top);
            let batch = &self.open[batch.clone()];
            match generate(puzzle, heuristic, branching, batch, parents, room, meter) {
                Some(count) => break count,
                None => self.make_room(meter)?,
            }
        };
        meter.hold(top + count);
        meter.check_memory()?;

        #[expect(clippy::cast_possible_truncation, reason = "`make_room` sees to it")]
        let first = top as u32;
        let (children, open) = (&self.nodes[top..][..count], &mut self.open[end..]);
        let (kept, beyond) = sift(puzzle, heuristic, children, first, self.bound, open, meter);
        self.next_bound = least(self.next_bound, beyond);
        if kept > 0 {
            let (next, end, top) = (end, end + kept, top + count);
            meter.push(&mut self.levels, Level { next, end, top })?;
        }
        Ok(count)
    }

    #[cold]
    fn make_room(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        meter.grow(&mut self.nodes)?;
        u32::try_from(self.nodes.capacity() + 1).map_err(|_| Limit::Memory)?;
        while self.nodes.len() < self.nodes.capacity() {
            let filler = self.nodes[0].clone();
            meter.charge(self.puzzle.heap_bytes(&filler.state))?;
            self.nodes.push(filler);
            meter.push(&mut self.open, 0)?;
        }
        Ok(())
    }

    fn moves_to(&self, node: u32) -> Vec<P::Move> {
        let mut moves = Vec::with_capacity(self.levels.len());
        let mut node = &self.nodes[node as usize];
        while let Some(mv) = node.mv {
            moves.push(mv);
            node = &self.nodes[node.parent as usize];
        }
        moves.reverse();
        moves
    }
}

/// The lower of two bounds, either of which may be missing.
#[inline]
pub(super) fn least(a: Option<Cost>, b: Option<Cost>) -> Option<Cost> {
    a.zip(b).map(|(a, b)| a.min(b)).or(a).or(b)
}
