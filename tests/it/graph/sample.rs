//! Seeded random graphs, and closures over them that all have one type for each type of cost.

use std::cell::RefCell;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::support::graph::random_edges;

pub(crate) type Next<'a> = &'a mut dyn FnMut(&usize) -> Vec<usize>;
pub(crate) type Priced<'a, C> = &'a mut dyn FnMut(&usize) -> Vec<(usize, C)>;
pub(crate) type Ask<'a, T> = &'a mut dyn FnMut(&usize) -> T;

/// Edges cost 0 to 5, so that every cost type holds every sum exactly. The start is 0.
pub(crate) struct Sample {
    pub states: usize,
    pub edges: Vec<(usize, usize, u8)>,
    pub goals: Vec<usize>,
    random: RefCell<Pcg32>,
}

impl Sample {
    pub(crate) fn new(seed: u64) -> Self {
        let mut random = Pcg32::new(seed, 17);
        let mut below = |n: usize| random.next_u32() as usize % n;
        let states = 1 + below(12);
        let costs = [0, 0, 1, 1, 2, 3, 5];
        let least = 2 * below(2);
        let count = below(3 * states + 1);
        let edges = random_edges(&mut below, states, count, &costs[least..]);
        let goals = (0..=below(2)).map(|_| below(states)).collect();
        let random = RefCell::new(random);
        Self {
            states,
            edges,
            goals,
            random,
        }
    }

    pub(crate) fn below(&self, n: usize) -> usize {
        self.random.borrow_mut().next_u32() as usize % n
    }

    /// The moves out of a state, or into it, in a new order each time.
    pub(crate) fn moves<C>(
        &self,
        state: usize,
        is_forward: bool,
        cost: fn(u8) -> C,
    ) -> Vec<(usize, C)> {
        let mut moves = Vec::new();
        for &(from, to, length) in &self.edges {
            let [near, far] = if is_forward { [from, to] } else { [to, from] };
            if near == state {
                moves.insert(self.below(moves.len() + 1), (far, cost(length)));
            }
        }
        moves
    }

    pub(crate) fn neighbours(&self, state: usize, is_forward: bool) -> Vec<usize> {
        self.moves(state, is_forward, drop)
            .into_iter()
            .map(|(state, ())| state)
            .collect()
    }

    /// The cost of a path from the start, which must be legal and repeat no state.
    pub(crate) fn cost_of(&self, path: &[usize]) -> u8 {
        assert_eq!(path[0], 0);
        assert!(
            (1..path.len()).all(|i| !path[..i].contains(&path[i])),
            "{path:?}"
        );
        let step = |pair: &[usize]| {
            let edges = self.edges.iter().filter(|edge| [edge.0, edge.1] == pair);
            edges.map(|edge| edge.2).min().expect("a legal move")
        };
        path.windows(2).map(step).sum()
    }

    /// The least cost from a state to a goal, by `pathfinding`.
    pub(crate) fn distance(&self, from: usize, goals: &[usize]) -> Option<u8> {
        let moves = |&state: &usize| self.moves(state, true, |cost| cost);
        Some(pathfinding::prelude::dijkstra(&from, moves, |state| goals.contains(state))?.1)
    }

    /// For each state, an estimate that is admissible and mostly inconsistent.
    pub(crate) fn estimates(&self) -> Vec<u8> {
        let estimate = |state| {
            let most = self.distance(state, &self.goals).unwrap_or(20);
            u8::try_from(self.below(usize::from(most) + 1)).unwrap()
        };
        (0..self.states).map(estimate).collect()
    }
}
