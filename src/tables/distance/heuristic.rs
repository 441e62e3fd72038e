//! A [`DistanceTable`] as a [`Heuristic`].

use std::{ptr, sync::Arc};

use super::origin::Origin;
use super::{Distance, DistanceTable};
use crate::engine::moves::stored_form;
use crate::heuristic::Heuristic;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};

/// So many states show in some microseconds whether two puzzles are alike.
const SAMPLED: usize = 64;

/// The estimate is the distance, the radius plus one beyond that, [`Cost::MAX`] where there is no
/// way, and 0 for a state that was not explored.
///
/// The puzzle searched may have fewer or dearer moves than the table's, but must have the same goals.
/// To see that, a search lists its puzzle's goals, or tests every state of a table from starts. A search
/// of [`table.puzzle()`](DistanceTable::puzzle) itself needs neither.
///
/// A table of [`Metric::Moves`] is refused if a move that it counted costs nothing. Beyond its
/// radius it looks at the state's own moves, and estimates only the radius if one of them is free.
impl<P: Puzzle> Heuristic<P> for DistanceTable<'_, P> {
    type Memo = ();

    #[inline]
    fn memo(&self, _: &P, _: &P::State) {}

    #[inline]
    fn estimate(&self, puzzle: &P, state: &P::State, (): &()) -> Cost {
        match (self.find(state), self.outside) {
            (Some(id), _) => self.distances.get(id).unwrap_or(Cost::MAX),
            (None, Distance::Beyond(radius)) => {
                // The moves into the outer layer need not have been listed, so one may be free.
                let is_free = self.metric() == Metric::Moves && has_free_move(puzzle, state);
                (radius + Cost::from(!is_free)).min(Cost::MAX - 1)
            }
            (None, Distance::NoWay) => Cost::MAX,
            (None, _) => 0,
        }
    }

    fn validate(&self, puzzle: &P) -> Result<(), String> {
        if !ptr::eq(puzzle, self.puzzle()) {
            self.compare_goals(puzzle)?;
        }
        if self.metric() == Metric::Moves && self.has_free_move {
            let reason = "the table counts moves, but some cost nothing, so it may overestimate; \
                          build it with `Metric::Cost`";
            return Err(reason.to_owned());
        }
        Ok(())
    }
}

impl<P: Puzzle> DistanceTable<'_, P> {
    /// A sample finds a puzzle of another kind. But one more goal anywhere makes the table
    /// overestimate, so that is ruled out in full.
    fn compare_goals(&self, other: &P) -> Result<(), &'static str> {
        let ours = self.puzzle();
        let every = |nth| {
            let ids = (0..self.states.len()).step_by(nth);
            ids.map(|id| self.states.state(id))
        };
        let spread = || every(self.state_count() / SAMPLED + 1);
        let agree = |state: &P::State| {
            ours.validate(state).is_ok() == other.validate(state).is_ok()
                && ours.is_goal(state) == other.is_goal(state)
        };
        let mut sample = self.states_at(0).take(SAMPLED).chain(spread());
        let has_same_goals = sample.all(agree)
            && match self.origin {
                Origin::Goals { goals, .. } => goals(other).all(|goal| agree(&goal)),
                // With no new moves, no way leads out of the table.
                Origin::Starts(_) => every(1).all(|s| !other.is_goal(s) || ours.is_goal(s)),
            };
        if !has_same_goals {
            return Err("the table was made for a puzzle with other goals");
        }
        let is_from_starts = matches!(self.origin, Origin::Starts(_));
        if is_from_starts && !spread().all(|state| self.shares_symmetry(other, state)) {
            return Err(
                "the table stores one of several symmetric states, and the puzzle lacks that \
                 symmetry, so their goals cannot be compared; build the table from its goals",
            );
        }
        Ok(())
    }

    /// Whether each child of `state` is symmetric, in the `other` puzzle too, to the state that is
    /// stored for it. If not, it could be a goal there unseen.
    fn shares_symmetry(&self, other: &P, state: &P::State) -> bool {
        let mut is_shared = true;
        let compare = &mut |child, _| {
            let stored = stored_form(self.puzzle(), &child);
            is_shared &= stored_form(other, &stored) == stored_form(other, &child);
        };
        self.origin.each_neighbour(self.puzzle(), state, compare);
        is_shared
    }
}

/// Where every move costs 1, this compiles to `false`.
#[inline]
fn has_free_move<P: Puzzle>(puzzle: &P, state: &P::State) -> bool {
    let mut moves = puzzle.moves(state).into_iter();
    moves.any(|mv| puzzle.cost(state, mv) == 0)
}

impl<P: Puzzle> Heuristic<P> for Arc<DistanceTable<'_, P>> {
    type Memo = ();

    #[inline]
    fn memo(&self, _: &P, _: &P::State) {}

    #[inline]
    fn estimate(&self, puzzle: &P, state: &P::State, memo: &()) -> Cost {
        DistanceTable::estimate(self, puzzle, state, memo)
    }

    fn validate(&self, puzzle: &P) -> Result<(), String> {
        DistanceTable::validate(self, puzzle)
    }
}
