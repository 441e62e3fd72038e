//! What steers a search: the puzzle, its heuristic, and the way in which costs add up.

use std::ops::Deref;

use super::moves::{cost_of, stored_form};
use super::route::Route;
use crate::budget::Ceiling;
use crate::heuristic::Heuristic;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};

/// The memo of the heuristic that `H` points to.
pub(crate) type MemoOf<P, H> = <<H as Deref>::Target as Heuristic<P>>::Memo;

/// A puzzle with its heuristic. A search is handed it at each call, so that it can be kept without them.
pub(crate) struct Guide<'g, P, H: ?Sized, C = WholeCosts> {
    pub puzzle: &'g P,
    pub heuristic: &'g H,
    pub costs: C,
}

impl<'g, P: Puzzle, H: Heuristic<P> + ?Sized> Guide<'g, P, H> {
    #[inline]
    pub(crate) fn new(puzzle: &'g P, heuristic: &'g H) -> Self {
        Self {
            puzzle,
            heuristic,
            costs: WholeCosts,
        }
    }

    /// The same with another model of costs.
    #[inline]
    pub(crate) fn with<C: CostModel>(self, costs: C) -> Guide<'g, P, H, C> {
        Guide {
            puzzle: self.puzzle,
            heuristic: self.heuristic,
            costs,
        }
    }

    /// The estimate for a state, from scratch.
    pub(crate) fn estimate(self, state: &P::State) -> Cost {
        let memo = self.heuristic.memo(self.puzzle, state);
        self.heuristic.estimate(self.puzzle, state, &memo)
    }

    /// Whether the estimate exceeds the cost that is left, anywhere on a `route` from one of the `starts`.
    pub(crate) fn overestimates(self, starts: &[P::State], route: &Route<P::Move>) -> bool {
        any_on_route(self.puzzle, starts, route, |state, g| {
            self.estimate(state) > route.cost - g
        })
    }

    /// The same for a search that stores its states, and so asks about their stored forms.
    pub(crate) fn overestimates_stored(self, starts: &[P::State], route: &Route<P::Move>) -> bool {
        any_on_route(self.puzzle, starts, route, |state, g| {
            self.estimate(&stored_form(self.puzzle, state)) > route.cost - g
        })
    }
}

/// Whether some state of a route, with the cost of the way to it, passes a `test`.
pub(crate) fn any_on_route<P: Puzzle>(
    puzzle: &P,
    starts: &[P::State],
    route: &Route<P::Move>,
    test: impl Fn(&P::State, Cost) -> bool,
) -> bool {
    let mut here = starts[route.start].clone();
    let mut g: Cost = 0;
    for mv in &route.moves {
        if test(&here, g) {
            return true;
        }
        g = g.saturating_add(cost_of(puzzle, &here, mv)).min(route.cost);
        here = puzzle.apply(&here, mv.clone());
    }
    test(&here, g)
}

impl<P, H: ?Sized, C: Copy> Clone for Guide<'_, P, H, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, H: ?Sized, C: Copy> Copy for Guide<'_, P, H, C> {}

/// The heuristic that makes A* Dijkstra's algorithm.
#[derive(Clone, Copy)]
pub(crate) struct Zero;

impl<P: Puzzle> Heuristic<P> for Zero {
    type Memo = ();

    #[inline]
    fn memo(&self, _: &P, _: &P::State) {}

    #[inline]
    fn estimate(&self, _: &P, _: &P::State, (): &()) -> Cost {
        0
    }

    fn is_consistent(&self) -> bool {
        true
    }
}

/// What the length of a move is, and how lengths add up. The defaults are for whole numbers. `graph` has
/// models for floats, whose bits it keeps in a [`Cost`].
pub(crate) trait CostModel: Copy {
    #[inline]
    fn metric(self) -> Metric {
        Metric::Cost
    }

    /// `a + b`, unless that overflows.
    #[inline]
    fn add(self, a: Cost, b: Cost) -> Option<Cost> {
        a.checked_add(b)
    }

    /// `g + h`, unless no solution through such a state is possible or allowed.
    #[inline]
    fn f(self, g: Cost, h: Cost, ceiling: &mut Ceiling) -> Option<Cost> {
        ceiling.add_estimate(g, h)
    }

    /// Half of `a + b`, rounded up.
    #[inline]
    fn mean(self, a: Cost, b: Cost) -> Cost {
        a / 2 + b / 2 + (a | b) % 2
    }

    /// Whether a `new` way to a state is worth taking in place of the `old` one. If neither is shorter,
    /// they tie.
    #[inline]
    fn is_shorter(self, new: Cost, old: Cost) -> bool {
        new < old
    }

    /// The priority in the queue for `f = g + h`, and what breaks ties there. The highest priority that
    /// has been popped is `reached`.
    #[inline]
    fn rank(self, f: Cost, h: Cost, _reached: Cost) -> (Cost, Cost) {
        (f, h)
    }
}

/// The puzzle's own costs. As a type of its own it costs an inner loop nothing, where a [`Metric`] is
/// tested for each move.
#[derive(Clone, Copy)]
pub(crate) struct WholeCosts;

impl CostModel for WholeCosts {}

impl CostModel for Metric {
    #[inline]
    fn metric(self) -> Metric {
        self
    }
}
