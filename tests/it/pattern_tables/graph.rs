//! Large graphs whose states have a ranking, with distances by a method that shares no code with the library.

use std::{cmp::Reverse, collections::BinaryHeap};

use fewest::rank::Digits;
use fewest::{Cost, Puzzle, Reversible};

use crate::support::graph::random_edges;

pub(crate) struct Graph {
    /// The ends and the cost of each move, which is named by its place here.
    pub edges: Vec<(usize, usize, Cost)>,
    pub goals: Vec<usize>,
    leaving: Vec<Vec<usize>>,
    entering: Vec<Vec<usize>>,
}

impl Graph {
    pub(crate) fn new(size: usize, edges: Vec<(usize, usize, Cost)>, goals: Vec<usize>) -> Self {
        let (mut leaving, mut entering) = (vec![Vec::new(); size], vec![Vec::new(); size]);
        for (edge, &(from, to, _)) in edges.iter().enumerate() {
            leaving[from].push(edge);
            entering[to].push(edge);
        }
        Self {
            edges,
            goals,
            leaving,
            entering,
        }
    }

    /// A line of states with the goal at its start.
    pub(crate) fn line(costs: &[Cost]) -> Self {
        let edges = (0..).zip(costs).map(|(to, &cost)| (to + 1, to, cost));
        Self::new(costs.len() + 1, edges.collect(), vec![0])
    }

    pub(crate) fn random(seed: usize, size: usize, costs: &[Cost], is_undirected: bool) -> Self {
        let mut below = crate::support::dice(seed);
        let count = size * (1 + below(3));
        let mut edges = random_edges(&mut below, size, count, costs);
        if is_undirected {
            edges.extend(edges.clone().into_iter().map(|(a, b, cost)| (b, a, cost)));
        }
        Self::new(size, edges, (0..below(4)).map(|_| below(size)).collect())
    }

    pub(crate) fn ranking(&self) -> Digits<usize, 1> {
        Digits::new([self.leaving.len()]).unwrap()
    }

    pub(crate) fn distances(&self) -> Vec<Option<Cost>> {
        let mut distances = vec![None; self.leaving.len()];
        let mut queue: BinaryHeap<_> = self.goals.iter().map(|&goal| Reverse((0, goal))).collect();
        while let Some(Reverse((distance, state))) = queue.pop() {
            if distances[state].is_none() {
                distances[state] = Some(distance);
                let edges = self.entering[state].iter().map(|&edge| self.edges[edge]);
                queue.extend(edges.map(|(from, _, cost)| Reverse((distance + cost, from))));
            }
        }
        distances
    }
}

impl Puzzle for Graph {
    type State = [usize; 1];
    type Move = usize;

    fn moves(&self, &[state]: &[usize; 1]) -> impl IntoIterator<Item = usize> {
        self.leaving[state].iter().copied()
    }

    fn apply(&self, _: &[usize; 1], edge: usize) -> [usize; 1] {
        [self.edges[edge].1]
    }

    fn is_goal(&self, [state]: &[usize; 1]) -> bool {
        self.goals.contains(state)
    }

    fn cost(&self, _: &[usize; 1], edge: usize) -> Cost {
        self.edges[edge].2
    }
}

impl Reversible for Graph {
    fn goals(&self) -> impl IntoIterator<Item = [usize; 1]> {
        self.goals.iter().map(|&goal| [goal])
    }

    fn predecessors(&self, &[state]: &[usize; 1]) -> impl IntoIterator<Item = ([usize; 1], usize)> {
        (self.entering[state].iter()).map(|&edge| ([self.edges[edge].0], edge))
    }
}
