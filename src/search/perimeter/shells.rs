//! The filters around the goals, and what a side of the search has cost and will cost at its next depth.

use std::sync::Arc;

use super::filter::Filter;

/// Depth-first search makes a node about this much faster than BFS stores a state, if the repeats of
/// earlier depths are counted in.
const MOST_NODES_PER_STATE: f64 = 16.0;
/// So many nodes take as long as the first trial of BFS did, and are never a waste.
const FREE_NODES: f64 = 131_072.0;
/// The growth that is assumed until there are two depths to compare.
const FIRST_GROWTH: f64 = 16.0;

/// A number that grows by about the same factor with each move of depth.
#[derive(Clone, Copy, Default)]
pub(super) struct Trend {
    last: f64,
    before: f64,
}

impl Trend {
    pub(super) fn growth(self) -> f64 {
        if self.before == 0.0 {
            return FIRST_GROWTH;
        }
        (self.last / self.before).max(1.0)
    }

    pub(super) fn next(self) -> f64 {
        self.last * self.growth()
    }

    fn push(&mut self, value: f64) {
        self.before = std::mem::replace(&mut self.last, value.max(1.0));
    }
}

/// The walks from the starts, or the sweeps from the goals.
#[derive(Clone, Copy, Default)]
pub(super) struct Effort {
    /// The nodes that the deepest made, and how many different states those were.
    pub nodes: Trend,
    pub states: Trend,
    depth: Option<u32>,
    /// The nodes of all together.
    total: f64,
}

impl Effort {
    /// Notes a walk or a sweep that visited all nodes to a `depth`.
    pub(super) fn record(&mut self, depth: u32, nodes: f64, states: f64) {
        self.total += nodes;
        if Some(depth) > self.depth {
            self.depth = Some(depth);
            self.nodes.push(nodes);
            self.states.push(states);
        }
    }

    /// Whether BFS would reach the next depth much sooner.
    pub(super) fn is_wasteful(&self) -> bool {
        self.total + self.nodes.next() > MOST_NODES_PER_STATE * self.states.next() + FREE_NODES
    }
}

/// What is known of the goals. It serves any start.
#[derive(Clone, Default)]
pub(crate) struct Shells {
    /// For each radius from 0 on, the states that are at most so many moves from a goal.
    pub(super) filters: Vec<Arc<Filter>>,
    pub(super) sweeps: Effort,
    /// The nodes that walks have made since the last sweep.
    pub(super) unspent: f64,
    /// Whether another filter has proved not to fit.
    pub(super) is_full: bool,
}

impl Shells {
    pub(crate) fn bytes(&self) -> usize {
        self.filters.iter().map(|filter| filter.bytes()).sum()
    }

    /// Takes those of a search in their place, unless another search has got farther meanwhile.
    pub(super) fn offer(&mut self, other: &Self) {
        if other.filters.len() >= self.filters.len() || other.is_full {
            self.clone_from(other);
        }
    }

    pub(super) fn next_radius(&self) -> u32 {
        u32::try_from(self.filters.len()).unwrap_or(u32::MAX)
    }
}
