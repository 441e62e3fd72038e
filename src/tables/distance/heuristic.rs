//! A [`DistanceTable`] as a [`Heuristic`].

use std::{ptr, sync::Arc};

use super::{Distance, DistanceTable, Origin};
use crate::{Cost, Heuristic, Metric, Puzzle};

/// Each search compares so many goals and so many other states, which takes some microseconds.
const COMPARED: usize = 64;

/// The estimate is the distance, the radius plus one beyond that, [`Cost::MAX`] where there is no
/// way, and 0 for a state that was not explored.
///
/// The puzzle searched may have fewer or dearer moves than the table's, but must have the same goals.
/// A sample of them is compared.
///
/// A table of [`Metric::Moves`] is refused if a move that it counted costs nothing. Beyond its
/// radius it looks at the state's own moves, and estimates only the radius if one of them is free.
impl<P: Puzzle> Heuristic<P> for DistanceTable<'_, P> {
    type Memo = ();

    #[inline]
    fn memo(&self, _: &P, _: &P::State) {}

    #[inline]
    fn estimate(&self, puzzle: &P, state: &P::State, (): &()) -> Cost {
        match (self.find(state), self.contents.outside) {
            (Some(id), _) => self.contents.distances.get(id).unwrap_or(Cost::MAX),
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
        if !ptr::eq(puzzle, self.puzzle()) && !self.has_goals_of(puzzle) {
            return Err("the table was made for a puzzle with other goals".to_owned());
        }
        if self.metric() == Metric::Moves && self.contents.has_free_move {
            let reason = "the table counts moves, but some cost nothing, so it may overestimate; \
                          build it with `Metric::Cost`";
            return Err(reason.to_owned());
        }
        Ok(())
    }
}

impl<P: Puzzle> DistanceTable<'_, P> {
    fn has_goals_of(&self, other: &P) -> bool {
        let (ours, states) = (self.puzzle(), &self.contents.states);
        let their_goals = match self.contents.origin {
            Origin::Goals { goals, .. } => goals(other, COMPARED),
            Origin::Starts(_) => Vec::new(),
        };
        let spread = (0..states.len()).step_by(self.state_count() / COMPARED + 1);
        let mut sample = (self.states_at(0).take(COMPARED))
            .chain(&their_goals)
            .chain(spread.map(|id| states.state(id)));
        sample.all(|state| {
            ours.validate(state).is_ok() == other.validate(state).is_ok()
                && ours.is_goal(state) == other.is_goal(state)
        })
    }
}

/// Where every move costs 1, this compiles to `false`.
#[inline]
fn has_free_move<P: Puzzle>(puzzle: &P, state: &P::State) -> bool {
    if let Some(children) = puzzle.list_children(state) {
        return children.into_iter().any(|(_, _, cost)| cost == 0);
    }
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
