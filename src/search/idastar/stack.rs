//! IDA*'s stack. It is explicit, so depth is limited by memory alone, and a walk can go on after a
//! goal or a pause. Each level holds the children of one batch of nodes from the level above.

use std::{hash::Hash, ops::Range};

use super::children::{Branching, ByPuzzle, Rules, generate};
use super::nearest::NearestNode;
use crate::budget::{Budget, Memory};
use crate::collections::fingerprint;
use crate::engine::Task;
use crate::engine::route::Route;
use crate::{Cost, Heuristic, Limit, Puzzle, SearchError};

#[derive(Clone)]
pub(super) struct Node<S, M, Memo> {
    pub state: S,
    pub memo: Memo,
    /// The cost of the way here.
    pub g: Cost,
    /// The state of the pruning automaton.
    pub history: u32,
    pub parent: u32,
    /// The move that led here, and the one that would take it back.
    pub mv: Option<M>,
    pub undo: Option<M>,
}

pub(super) type NodeOf<P, Memo> = Node<<P as Puzzle>::State, <P as Puzzle>::Move, Memo>;

/// The way to a node.
#[derive(Clone)]
pub(crate) struct Find<M> {
    /// The place of its root.
    pub root: usize,
    /// The number of its last node, while that is on the stack.
    pub(super) node: usize,
    pub moves: Vec<M>,
    /// The fingerprint of each move's child and cost, by which a closure's move is known again.
    trail: Vec<u64>,
    pub cost: Cost,
}

impl<M: Copy> Find<M> {
    pub(crate) fn route<P: Puzzle<Move = M>>(
        &self,
        task: Task<P>,
    ) -> Result<Route<P>, SearchError> {
        Route::by_moves(task, self.root, &self.moves, |step, child, cost| {
            self.fits(step, child, cost)
        })
    }

    /// Whether the move in this place led to `child` at this `cost`.
    pub(crate) fn fits(&self, step: usize, child: &impl Hash, cost: Cost) -> bool {
        self.trail[step] == fingerprint(&(child, cost))
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.moves.capacity() * size_of::<M>() + self.trail.capacity() * size_of::<u64>()
    }
}

pub(super) struct Level {
    /// The part of `open` that has not been visited.
    pub unvisited: Range<usize>,
    /// The level's nodes end here.
    pub nodes_end: usize,
}

pub(crate) struct Stack<P: Puzzle, Memo> {
    pub(super) levels: Vec<Level>,
    // These two have one length, and never shrink. Spent items stay, as places to write to.
    /// The roots, and then the nodes of each level.
    pub(super) nodes: Vec<NodeOf<P, Memo>>,
    /// The numbers of the nodes that are within the bound, level by level.
    pub(super) open: Vec<u32>,
    pub(super) root_count: usize,
    /// `None` unless it is tracked.
    pub(super) nearest: Option<NearestNode<P::Move>>,
}

impl<P: Puzzle, Memo: Copy> Stack<P, Memo> {
    pub(super) fn new() -> Self {
        Self {
            levels: Vec::new(),
            nodes: Vec::new(),
            open: Vec::new(),
            root_count: 0,
            nearest: None,
        }
    }

    /// Makes a state, with its memo and the cost of reaching it, the last of the roots.
    pub(crate) fn set_root(
        &mut self,
        puzzle: &P,
        place: usize,
        (state, memo, g): (&P::State, Memo, Cost),
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        let root = Node {
            state: state.clone(),
            memo,
            g,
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
        self.root_count = place + 1;
        Ok(())
    }

    /// Makes a level of the nodes in these places of `open`, unless there are none.
    #[inline]
    pub(super) fn push(
        &mut self,
        unvisited: Range<usize>,
        nodes_end: usize,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        if unvisited.is_empty() {
            return Ok(());
        }
        let level = Level {
            unvisited,
            nodes_end,
        };
        memory.push(&mut self.levels, level)
    }

    /// Drops the levels that are done, and gives the depth of the next node, if there is one.
    #[inline]
    pub(super) fn backtrack(&mut self) -> Option<usize> {
        while self.levels.last()?.unvisited.is_empty() {
            self.levels.pop();
        }
        Some(self.levels.len() - 1)
    }

    /// The states of the next `count` nodes of the last level, and of a short remainder after them.
    #[inline]
    pub(super) fn peek(&self, count: usize) -> impl Iterator<Item = &P::State> {
        let level = &self.levels[self.levels.len() - 1];
        let mut open = &self.open[level.unvisited.clone()];
        if open.len() >= 2 * count {
            open = &open[..count];
        }
        open.iter().map(|&node| &self.nodes[node as usize].state)
    }

    /// Takes the next `count` nodes of the last level, and gives their places in `open`.
    #[inline]
    pub(super) fn pop(&mut self, count: usize) -> Range<usize> {
        let depth = self.levels.len() - 1;
        let next = &mut self.levels[depth].unvisited.start;
        *next += count;
        *next - count..*next
    }

    /// Takes the next node, and gives the way to it.
    pub(super) fn pop_way(&mut self) -> Find<P::Move> {
        let place = self.pop(1).start;
        self.way_to(self.open[place] as usize)
    }

    /// Takes the next `count` nodes, and gives the numbers of their children.
    #[inline]
    pub(super) fn expand<H: Heuristic<P, Memo = Memo> + ?Sized, B: Branching<P>>(
        &mut self,
        rules: Rules<P, H, B>,
        count: usize,
        budget: &mut Budget,
    ) -> Result<Range<usize>, Limit> {
        let Rules {
            puzzle, heuristic, ..
        } = rules;
        let batch = self.pop(count);
        let first = self.levels[self.levels.len() - 1].nodes_end;
        if self.nearest.is_some() {
            self.save_nearest(first);
        }
        loop {
            let (parents, room) = self.nodes.split_at_mut(first);
            let batch = &self.open[batch.clone()];
            let written = if B::IS_PRUNED
                && let Some(learned) = rules.branching.learned()
            {
                generate::<P, H, B>(puzzle, heuristic, learned, batch, parents, room, budget)
            } else if !B::IS_PRUNED || B::COUNTS_MOVES {
                generate::<P, H, B>(puzzle, heuristic, (), batch, parents, room, budget)
            } else {
                generate::<P, H, B>(puzzle, heuristic, ByPuzzle, batch, parents, room, budget)
            };
            if let Some(count) = written {
                budget.hold(first + count);
                budget.memory.check()?;
                return Ok(first..first + count);
            }
            self.make_room(puzzle, &mut budget.memory)?;
        }
    }

    #[cold]
    fn make_room(&mut self, puzzle: &P, memory: &mut Memory) -> Result<(), Limit> {
        if self.nodes.len() == self.nodes.capacity() {
            memory.grow(&mut self.nodes)?;
        }
        u32::try_from(self.nodes.capacity() + 1).map_err(|_| Limit::Memory)?;
        // Fillers that own memory take at most as much as the nodes so far, and half of what is left.
        let len = self.nodes.len();
        let affordable = (memory.left() / 2)
            .checked_div(puzzle.heap_bytes(&self.nodes[0].state))
            .map_or(usize::MAX, |n| n.clamp(1, len));
        for _ in 0..affordable.min(self.nodes.capacity() - len) {
            let filler = self.nodes[0].clone();
            memory.charge(puzzle.heap_bytes(&filler.state))?;
            memory.push(&mut self.open, 0)?;
            self.nodes.push(filler);
        }
        Ok(())
    }

    /// The states from its root to a node.
    pub(super) fn states_to(&self, node: usize) -> Vec<P::State> {
        let parent = |node: &&NodeOf<P, Memo>| node.mv.map(|_| &self.nodes[node.parent as usize]);
        let nodes = std::iter::successors(Some(&self.nodes[node]), parent);
        let mut states: Vec<_> = nodes.map(|node| node.state.clone()).collect();
        states.reverse();
        states
    }

    pub(super) fn way_to(&self, mut node: usize) -> Find<P::Move> {
        let last = node;
        let cost = self.nodes[node].g;
        let mut moves = Vec::with_capacity(self.levels.len());
        let mut trail = Vec::with_capacity(self.levels.len());
        while let Node {
            state,
            g,
            parent,
            mv: Some(mv),
            ..
        } = &self.nodes[node]
        {
            node = *parent as usize;
            moves.push(*mv);
            trail.push(fingerprint(&(state, g - self.nodes[node].g)));
        }
        moves.reverse();
        trail.reverse();
        Find {
            root: node,
            node: last,
            moves,
            trail,
            cost,
        }
    }
}
