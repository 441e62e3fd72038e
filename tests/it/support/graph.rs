//! A puzzle that is a list of edges, and plain references for it.

use std::ops::Range;

use fewest::{Cost, Puzzle, Reversible};
use proptest::{collection::vec, strategy::Strategy};

/// A move is the place of an edge in the list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    pub edges: Vec<(usize, usize, Cost)>,
    pub goals: Vec<usize>,
}

impl Graph {
    pub(crate) fn new(edges: &[(usize, usize, Cost)], goals: &[usize]) -> Self {
        let (edges, goals) = (edges.to_vec(), goals.to_vec());
        Self { edges, goals }
    }

    /// Bellman-Ford, in numbers that cannot overflow.
    pub(crate) fn distance(&self, start: usize, price: impl Fn(Cost) -> Cost) -> Option<u128> {
        let mut distances = [None; 64];
        for &goal in &self.goals {
            distances[goal] = Some(0);
        }
        loop {
            let mut has_changed = false;
            for &(from, to, cost) in &self.edges {
                if let Some(rest) = distances[to] {
                    let through = rest + u128::from(price(cost));
                    if distances[from].is_none_or(|old| through < old) {
                        distances[from] = Some(through);
                        has_changed = true;
                    }
                }
            }
            if !has_changed {
                return distances[start];
            }
        }
    }

    pub(crate) fn reaches(&self, from: usize, to: usize) -> bool {
        Self::new(&self.edges, &[to])
            .distance(from, |_| 1)
            .is_some()
    }

    /// Every cheapest path that repeats no state and ends at its first goal, in move order.
    pub(crate) fn best_paths(&self, start: usize, price: impl Fn(Cost) -> Cost) -> Vec<Vec<usize>> {
        let mut paths = self.paths(&[start]);
        let total = |path: &[usize]| {
            path.iter()
                .map(|&e| u128::from(price(self.edges[e].2)))
                .sum::<u128>()
        };
        let least = paths.iter().map(|path| total(path)).min();
        paths.retain(|path| Some(total(path)) == least);
        paths
    }

    fn paths(&self, visited: &[usize]) -> Vec<Vec<usize>> {
        let here = visited[visited.len() - 1];
        if self.goals.contains(&here) {
            return vec![Vec::new()];
        }
        let mut paths = Vec::new();
        for (edge, &(from, to, _)) in self.edges.iter().enumerate() {
            if from == here && !visited.contains(&to) {
                let rests = self.paths(&[visited, &[to]].concat());
                paths.extend(rests.iter().map(|rest| [&[edge], &rest[..]].concat()));
            }
        }
        paths
    }
}

impl Puzzle for Graph {
    type State = usize;
    type Move = usize;

    fn moves(&self, state: &usize) -> impl IntoIterator<Item = usize> {
        (0..self.edges.len()).filter(|&edge| self.edges[edge].0 == *state)
    }

    fn apply(&self, _: &usize, edge: usize) -> usize {
        self.edges[edge].1
    }

    fn is_goal(&self, state: &usize) -> bool {
        self.goals.contains(state)
    }

    fn cost(&self, _: &usize, edge: usize) -> Cost {
        self.edges[edge].2
    }
}

impl Reversible for Graph {
    fn goals(&self) -> impl IntoIterator<Item = usize> {
        self.goals.iter().copied()
    }

    fn predecessors(&self, state: &usize) -> impl IntoIterator<Item = (usize, usize)> {
        let edges = self.edges.iter().enumerate();
        edges
            .filter(|(_, edge)| edge.1 == *state)
            .map(|(mv, edge)| (edge.0, mv))
    }
}

/// Graphs for property tests, which can shrink them. The states are those below the end of `goals`,
/// and up to two of that range are goals.
pub(crate) fn graphs(
    goals: Range<usize>,
    edge_count: Range<usize>,
    cost: impl Strategy<Value = Cost>,
) -> impl Strategy<Value = Graph> {
    let edges = vec((0..goals.end, 0..goals.end, cost), edge_count);
    (edges, vec(goals, 0..3)).prop_map(|(edges, goals)| Graph { edges, goals })
}

/// So many edges between any of the `states`, for seeded tests. `below` rolls the dice.
pub(crate) fn random_edges<C: Copy>(
    below: &mut impl FnMut(usize) -> usize,
    states: usize,
    count: usize,
    costs: &[C],
) -> Vec<(usize, usize, C)> {
    let edge = |_| (below(states), below(states), costs[below(costs.len())]);
    (0..count).map(edge).collect()
}

/// Walks right and down to a corner, or for ever if that is `(u32::MAX, u32::MAX)`.
pub(crate) struct Grid {
    pub corner: (u32, u32),
    pub needs_cycle_check: bool,
}

impl Grid {
    pub(crate) const ENDLESS: Self = Self {
        corner: (u32::MAX, u32::MAX),
        needs_cycle_check: true,
    };
}

impl Puzzle for Grid {
    type State = (u32, u32);
    /// Whether it goes right.
    type Move = bool;

    fn moves(&self, &(x, y): &(u32, u32)) -> impl IntoIterator<Item = bool> {
        let moves = [
            (x < self.corner.0).then_some(true),
            (y < self.corner.1).then_some(false),
        ];
        moves.into_iter().flatten()
    }

    fn apply(&self, &(x, y): &(u32, u32), right: bool) -> (u32, u32) {
        if right { (x + 1, y) } else { (x, y + 1) }
    }

    fn is_goal(&self, state: &(u32, u32)) -> bool {
        *state == self.corner
    }

    fn needs_cycle_check(&self) -> bool {
        self.needs_cycle_check
    }
}

impl Reversible for Grid {
    fn goals(&self) -> impl IntoIterator<Item = (u32, u32)> {
        [self.corner]
    }

    fn predecessors(&self, &(x, y): &(u32, u32)) -> impl IntoIterator<Item = ((u32, u32), bool)> {
        let left = x.checked_sub(1).map(|x| ((x, y), true));
        left.into_iter()
            .chain(y.checked_sub(1).map(|y| ((x, y), false)))
    }
}
