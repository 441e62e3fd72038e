//! The labels and the queue of a best-first search over states that are numbers already.
//!
//! Yen's algorithm makes thousands of such searches, most of a few steps. So they hash nothing, and to begin
//! one clears only what the last has touched.

use std::{cmp::Reverse, collections::BinaryHeap, iter};

use crate::collections::{Id, NO_ID};
use crate::graph::cost::EdgeCost;
use crate::graph::number::Keyed;
use crate::puzzle::Cost;

/// A sum of keys. It is wide, so that a path too dear for its type still has its place in the order.
pub(super) type Sum = u128;

#[inline]
#[expect(clippy::cast_possible_truncation, reason = "a float's sum is a key")]
pub(super) fn add<C: EdgeCost>(a: Sum, b: Sum) -> Sum {
    match C::Number::ROUNDING {
        Some(_) => C::Number::add_keys(a as Cost, b as Cost).map_or(Sum::MAX, Sum::from),
        None => a + b,
    }
}

/// States, each with the cost from the start.
pub(super) type Path = Vec<(Id, Sum)>;

#[derive(Clone, Copy)]
struct Label {
    g: Sum,
    parent: Id,
    is_closed: bool,
}

const UNSEEN: Label = Label {
    g: Sum::MAX,
    parent: NO_ID,
    is_closed: false,
};

#[derive(Default)]
pub(super) struct Frontier {
    labels: Vec<Label>,
    /// The state of each offer that was taken, in order.
    offers: Vec<Id>,
    /// The priority and the place of each. The newest of equals comes first, which heads straight for a goal.
    open: BinaryHeap<(Reverse<Sum>, usize)>,
}

impl Frontier {
    pub(super) fn clear(&mut self) {
        for id in self.offers.drain(..) {
            self.labels[id as usize] = UNSEEN;
        }
        self.open.clear();
    }

    /// Opens a state with priority `f`, if the way from this `parent` at cost `g` is its best so far.
    #[inline]
    pub(super) fn offer(&mut self, id: Id, parent: Id, g: Sum, f: Sum) {
        if id as usize >= self.labels.len() {
            self.labels.resize(2 * id as usize + 1, UNSEEN);
        }
        let label = &mut self.labels[id as usize];
        if g < label.g && !label.is_closed {
            label.g = g;
            label.parent = parent;
            self.open.push((Reverse(f), self.offers.len()));
            self.offers.push(id);
        }
    }

    /// Closes the open state with the lowest priority, if that is `below` a bound, and gives it with its `g`.
    #[inline]
    pub(super) fn close_best(&mut self, below: Sum) -> Option<(Id, Sum)> {
        while self.lowest() < below {
            let id = self.offers[self.open.pop()?.1];
            let label = &mut self.labels[id as usize];
            if !label.is_closed {
                label.is_closed = true;
                return Some((id, label.g));
            }
        }
        None
    }

    /// What no open state's priority is below. `Sum::MAX` once the queue is empty.
    #[inline]
    pub(super) fn lowest(&self) -> Sum {
        self.open.peek().map_or(Sum::MAX, |&(Reverse(f), _)| f)
    }

    /// The cost of the way to a state, if it has been seen.
    #[inline]
    pub(super) fn g(&self, id: Id) -> Option<Sum> {
        let label = self.labels.get(id as usize)?;
        (label.g != UNSEEN.g).then_some(label.g)
    }

    pub(super) fn path_to(&self, id: Id) -> Path {
        let label = |id: Id| &self.labels[id as usize];
        let parent = |&id: &Id| Some(label(id).parent).filter(|&parent| parent != NO_ID);
        let ids = iter::successors(Some(id), parent);
        let mut path: Path = ids.map(|id| (id, label(id).g)).collect();
        path.reverse();
        path
    }
}
