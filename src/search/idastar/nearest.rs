//! The most promising node that IDA* has seen, for a `Stepper` to show.

use std::ops::Range;

use super::stack::{Find, Node, Stack};
use crate::{Cost, Heuristic, Puzzle};

/// The node with the lowest `h`, and among those the lowest `g`.
pub(super) struct NearestNode<M> {
    h_and_g: (Cost, Cost),
    place: Place<M>,
}

/// The way to a node is written out only when the node is about to be overwritten, or a descent
/// would take quadratic time.
enum Place<M> {
    Nowhere,
    OnStack(usize),
    Saved(Find<M>),
}

impl<M> NearestNode<M> {
    pub(super) fn offer(&mut self, node: usize, h: Cost, g: Cost) {
        if (h, g) < self.h_and_g {
            self.h_and_g = (h, g);
            self.place = Place::OnStack(node);
        }
    }
}

impl<P: Puzzle, Memo: Copy> Stack<P, Memo> {
    pub(super) fn track_nearest(&mut self) {
        self.nearest = Some(NearestNode {
            h_and_g: (Cost::MAX, 0),
            place: Place::Nowhere,
        });
    }

    pub(super) fn way_to_nearest(&self) -> Option<Find<P::Move>> {
        match &self.nearest.as_ref()?.place {
            Place::Nowhere => None,
            Place::OnStack(node) => Some(self.way_to(*node)),
            Place::Saved(way) => Some(way.clone()),
        }
    }

    /// The nodes from `first` on are about to be overwritten.
    #[inline(never)]
    pub(super) fn save_nearest(&mut self, first: usize) {
        if let Some(mut nearest) = self.nearest.take() {
            if let Place::OnStack(node) = nearest.place
                && node >= first
            {
                nearest.place = Place::Saved(self.way_to(node));
            }
            self.nearest = Some(nearest);
        }
    }

    #[inline(never)]
    pub(super) fn look_for_nearest<H>(&mut self, puzzle: &P, heuristic: &H, nodes: Range<usize>)
    where
        H: Heuristic<P, Memo = Memo> + ?Sized,
    {
        let Some(nearest) = &mut self.nearest else {
            return;
        };
        for node in nodes {
            let Node { state, memo, g, .. } = &self.nodes[node];
            nearest.offer(node, heuristic.estimate(puzzle, state, memo), *g);
        }
    }
}
