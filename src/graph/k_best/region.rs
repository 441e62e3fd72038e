//! The states nearest to the start, numbered, with their moves.

use std::{hash::Hash, iter, ops::Range};

use super::frontier::{Frontier, Sum, add};
use crate::collections::{Id, NO_ID};
use crate::graph::cost::{EdgeCost, move_key};
use crate::graph::states::States;
use crate::puzzle::Cost;

/// The number of the start.
pub(super) const START: Id = 0;

/// What Dijkstra's algorithm has explored. It goes no further from a goal.
pub(super) struct Region<N> {
    states: States<N, ()>,
    frontier: Frontier,
    /// How many states it has closed.
    pub size: usize,
    pub graph: Graph,
}

impl<N: Eq + Hash> Region<N> {
    pub(super) fn new(start: N) -> Self {
        let mut region = Self {
            states: States::new(),
            frontier: Frontier::default(),
            size: 0,
            graph: Graph::default(),
        };
        region.number(start);
        region.frontier.offer(START, NO_ID, 0, 0);
        region
    }

    pub(super) fn state(&self, id: Id) -> &N {
        self.states.store.state(id)
    }

    /// What no path that leaves it costs less than. `Sum::MAX` if it is the whole graph.
    pub(super) fn radius(&self) -> Sum {
        self.frontier.lowest()
    }

    /// Takes in the nearest state outside, if that costs less than `below`, and says whether it did.
    pub(super) fn grow<C: EdgeCost, I: IntoIterator<Item = (N, C)>>(
        &mut self,
        below: Sum,
        successors: impl FnOnce(&N) -> I,
        is_goal: impl FnOnce(&N) -> bool,
    ) -> bool {
        let Some((from, g)) = self.frontier.close_best(below) else {
            return false;
        };
        self.size += 1;
        if is_goal(self.state(from)) {
            self.graph.nodes[from as usize].is_goal = true;
            self.graph.goals.push(from);
            return true;
        }
        let first = self.graph.moves.len();
        for (state, cost) in successors(self.state(from)) {
            if let Some(cost) = move_key(cost) {
                let to = self.number(state);
                self.graph.link(from, to, cost);
                let g = add::<C>(g, cost.into());
                self.frontier.offer(to, from, g, g);
            }
        }
        self.graph.nodes[from as usize].moves = first..self.graph.moves.len();
        true
    }

    #[inline]
    fn number(&mut self, state: N) -> Id {
        let added = self.states.add(state, ());
        if added.is_new {
            self.graph.nodes.push(Node {
                moves: 0..0,
                last_move_in: NO_MOVE,
                is_goal: false,
            });
        }
        added.id
    }
}

/// The moves of a region, which can be listed forwards and backwards.
#[derive(Default)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    moves: Vec<Move>,
    pub goals: Vec<Id>,
}

struct Node {
    moves: Range<usize>,
    last_move_in: usize,
    is_goal: bool,
}

struct Move {
    from: Id,
    to: Id,
    cost: Cost,
    /// The move before it that leads to the same state.
    earlier_move_in: usize,
}

const NO_MOVE: usize = usize::MAX;

impl Graph {
    pub(super) fn states(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(super) fn is_goal(&self, id: Id) -> bool {
        self.nodes[id as usize].is_goal
    }

    #[inline]
    pub(super) fn successors(&self, id: Id) -> impl DoubleEndedIterator<Item = (Id, Sum)> {
        let moves = &self.moves[self.nodes[id as usize].moves.clone()];
        moves.iter().map(|mv| (mv.to, mv.cost.into()))
    }

    /// Finds the least cost from each state to a goal, as its `g` in the `frontier`.
    pub(super) fn measure<C: EdgeCost>(&self, frontier: &mut Frontier) {
        frontier.clear();
        for &goal in &self.goals {
            frontier.offer(goal, NO_ID, 0, 0);
        }
        while let Some((to, g)) = frontier.close_best(Sum::MAX) {
            let last = self.moves.get(self.nodes[to as usize].last_move_in);
            for mv in iter::successors(last, |mv| self.moves.get(mv.earlier_move_in)) {
                let g = add::<C>(g, mv.cost.into());
                frontier.offer(mv.from, to, g, g);
            }
        }
    }

    #[inline]
    fn link(&mut self, from: Id, to: Id, cost: Cost) {
        let last = &mut self.nodes[to as usize].last_move_in;
        let earlier_move_in = std::mem::replace(last, self.moves.len());
        self.moves.push(Move {
            from,
            to,
            cost,
            earlier_move_in,
        });
    }
}
