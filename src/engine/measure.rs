//! What the length of a move is, and how lengths add up.

use crate::budget::Ceiling;
use crate::{Cost, Metric};

/// The defaults are for costs that are whole numbers. A measure that is a type of its own is known at
/// compile time, and costs an inner loop nothing.
pub(crate) trait Measure: Copy {
    /// What a path costs whose sum has overflowed, if it is kept at all.
    const OVERFLOW: Option<Cost> = None;

    #[inline]
    fn metric(self) -> Metric {
        Metric::Cost
    }

    /// `a + b`, unless that overflows.
    #[inline]
    fn add(self, a: Cost, b: Cost) -> Option<Cost> {
        a.checked_add(b)
    }

    /// The cost of a path of these two parts. An overflow is noted in the `ceiling`.
    #[inline]
    fn join(self, a: Cost, b: Cost, ceiling: &mut Ceiling) -> Option<Cost> {
        let sum = self.add(a, b);
        if sum.is_none() {
            ceiling.drop_path();
            return Self::OVERFLOW;
        }
        sum
    }

    /// `g + h`, unless no solution through such a state is possible or allowed.
    #[inline]
    fn f(self, g: Cost, h: Cost, ceiling: &mut Ceiling) -> Option<Cost> {
        if h == Cost::MAX {
            return None;
        }
        ceiling.admit(self.add(g, h))
    }

    /// Half of `a + b`, rounded up.
    #[inline]
    fn mean(self, a: Cost, b: Cost) -> Cost {
        a / 2 + b / 2 + (a | b) % 2
    }

    /// Whether a `new` way to a state is worth taking in place of the `old` one.
    #[inline]
    fn is_shorter(self, new: Cost, old: Cost) -> bool {
        new < old
    }

    /// The priority in the queue for `f = g + h`, and what breaks ties there. The highest priority that
    /// has come first is `reached`.
    #[inline]
    fn rank(self, f: Cost, h: Cost, _reached: Cost) -> (Cost, Cost) {
        (f, h)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ByMoves;

#[derive(Clone, Copy)]
pub(crate) struct ByCost;

impl Measure for ByMoves {
    #[inline]
    fn metric(self) -> Metric {
        Metric::Moves
    }
}

impl Measure for ByCost {}

impl Measure for Metric {
    #[inline]
    fn metric(self) -> Metric {
        self
    }
}
