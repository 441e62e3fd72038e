//! Following the best moves that known distances imply.

use std::collections::BTreeSet;

use super::GoalDistances;
use crate::collections::Id;
use crate::engine::moves::each_child;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};

/// Most solutions are no longer, so their steps take one allocation.
const USUAL_MOVES: usize = 32;

/// A move that begins an optimal solution, and where it leads.
pub(crate) struct Step<P: Puzzle> {
    pub mv: P::Move,
    pub state: P::State,
    pub id: Id,
    pub distance: Cost,
}

/// A puzzle with the distances of the states that `find` has a number for.
pub(crate) struct Routes<'r, P, F> {
    pub puzzle: &'r P,
    pub metric: Metric,
    pub distances: &'r GoalDistances,
    pub find: F,
}

impl<P: Puzzle, F: Fn(&P::State) -> Option<Id>> Routes<'_, P, F> {
    /// The first of the best moves of a state at this `distance` that `accept` takes. A goal has none.
    #[inline]
    fn best_move(
        &self,
        state: &P::State,
        distance: Cost,
        mut accept: impl FnMut(&Step<P>) -> bool,
    ) -> Option<Step<P>> {
        if self.puzzle.is_goal(state) {
            return None;
        }
        let accepted = each_child(self.puzzle, state, self.metric, |mv, state, length| {
            let step = (self.find)(&state).and_then(|id| {
                let distance = distance.checked_sub(length)?;
                (self.distances.get(id)? == distance).then_some(Step {
                    mv,
                    state,
                    id,
                    distance,
                })
            });
            step.filter(&mut accept).map_or(Ok(()), Err)
        });
        accepted.err()
    }

    pub(super) fn each_best_move(
        &self,
        state: &P::State,
        distance: Cost,
        mut visit: impl FnMut(&Step<P>),
    ) {
        self.best_move(state, distance, |step| {
            visit(step);
            false
        });
    }

    /// The first way to a goal in move order, or its steps up to the first state that is nearer to
    /// one than `until`. Only moves that cost nothing can lead in a circle or into a dead end, so
    /// only their ends are remembered.
    pub(crate) fn first(&self, start: &P::State, until: Cost) -> Option<Vec<Step<P>>> {
        let id = (self.find)(start)?;
        let start = (start, id, self.distances.get(id)?);
        let (mut route, mut visited) = (Vec::<Step<P>>::new(), BTreeSet::new());
        route.reserve(if until == 0 { USUAL_MOVES } else { 1 });
        loop {
            let (state, id, distance) =
                route.last().map_or(start, |s| (&s.state, s.id, s.distance));
            if distance < until || self.puzzle.is_goal(state) {
                return Some(route);
            }
            let is_new = |step: &Step<P>| step.id != id && !visited.contains(&step.id);
            if let Some(step) = self.best_move(state, distance, is_new) {
                if step.distance == distance {
                    visited.extend([id, step.id]);
                }
                route.push(step);
            } else {
                visited.insert(id);
                route.pop()?;
            }
        }
    }
}
