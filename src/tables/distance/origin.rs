//! Where a table was explored from, kept so that its rules can be gone through again.

use crate::engine::moves::cost_of;
use crate::puzzle::{Cost, Puzzle, Reversible};

type Visit<'v, P> = &'v mut dyn FnMut(<P as Puzzle>::State, Cost);

pub(super) enum Origin<P: Puzzle> {
    /// Two methods of [`Reversible`], which a table's own methods cannot ask for.
    Goals {
        goals: fn(&P) -> Box<dyn Iterator<Item = P::State> + '_>,
        parents: fn(&P, &P::State, Visit<P>),
    },
    Starts(Vec<P::State>),
}

impl<P: Puzzle> Origin<P> {
    pub(super) fn goals() -> Self
    where
        P: Reversible,
    {
        Self::Goals {
            goals: |puzzle| Box::new(puzzle.goals().into_iter()),
            parents: |puzzle, state, visit| {
                for (previous, _, cost) in puzzle.list_parents(state, true) {
                    // A table that an earlier version saved may have passed over a one-way move.
                    if let Some(cost) = cost {
                        visit(previous, cost);
                    }
                }
            },
        }
    }

    /// Calls `visit` with each state that exploring meets from `state`, and the cost of the move.
    #[inline]
    pub(super) fn each_neighbour(&self, puzzle: &P, state: &P::State, visit: Visit<P>) {
        match self {
            Self::Goals { parents, .. } => parents(puzzle, state, visit),
            Self::Starts(_) => {
                for mv in puzzle.moves(state) {
                    let cost = cost_of(puzzle, state, &mv);
                    visit(puzzle.apply(state, mv), cost);
                }
            }
        }
    }
}

impl<P: Puzzle> Clone for Origin<P> {
    fn clone(&self) -> Self {
        match *self {
            Self::Goals { goals, parents } => Self::Goals { goals, parents },
            Self::Starts(ref starts) => Self::Starts(starts.clone()),
        }
    }
}
