//! Following a table's best moves.

use std::collections::BTreeSet;

use super::DistanceTable;
use crate::collections::Id;
use crate::edges::each_child;
use crate::{Cost, Puzzle};

/// A move that begins an optimal solution, and where it leads.
pub(super) struct Step<P: Puzzle> {
    pub mv: P::Move,
    state: P::State,
    pub id: Id,
    distance: Cost,
}

impl<P: Puzzle> DistanceTable<'_, P> {
    /// The first of the best moves of a state at this `distance` that `accept` takes. A goal has none.
    #[inline]
    fn best_move(
        &self,
        state: &P::State,
        distance: Cost,
        mut accept: impl FnMut(&Step<P>) -> bool,
    ) -> Option<Step<P>> {
        if self.puzzle().is_goal(state) {
            return None;
        }
        let accepted = each_child(self.puzzle(), state, self.metric(), |mv, state, length| {
            let step = self.find(&state).and_then(|id| {
                let distance = distance.checked_sub(length)?;
                (self.contents.distances.get(id)? == distance).then_some(Step {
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

    /// The first way to a goal in move order. Only moves that cost nothing can lead in a circle or
    /// into a dead end, so only their ends are remembered.
    pub(super) fn first_route(&self, start: &P::State) -> Option<Vec<P::Move>> {
        let id = self.find(start)?;
        let start = (start, id, self.contents.distances.get(id)?);
        let (mut route, mut visited) = (Vec::<Step<P>>::with_capacity(32), BTreeSet::new());
        loop {
            let (state, id, distance) =
                route.last().map_or(start, |s| (&s.state, s.id, s.distance));
            if self.puzzle().is_goal(state) {
                return Some(route.iter().map(|step| step.mv).collect());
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
