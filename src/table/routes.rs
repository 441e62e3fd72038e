//! Following a table's best moves: one solution, or the count of all.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use super::DistanceTable;
use crate::Puzzle;
use crate::search::Id;

impl<P: Puzzle> DistanceTable<'_, P> {
    /// The best moves of a state, and where they lead. A goal has none.
    #[inline]
    pub(super) fn downhill(&self, id: Id) -> impl Iterator<Item = (P::Move, Id)> {
        let (puzzle, state) = (self.puzzle(), &self.states[id].state);
        let distance = self.distances.get(id).filter(|_| !puzzle.is_goal(state));
        puzzle.moves(state).into_iter().filter_map(move |mv| {
            let left = distance?.checked_sub(self.metric.cost(puzzle, state, mv))?;
            let next = self.states.find(puzzle, &puzzle.apply(state, mv))?;
            (self.distances.get(next)? == left).then_some((mv, next))
        })
    }

    /// The first way to a goal in move order. Only moves that cost nothing can lead in a circle or
    /// into a dead end, so only their ends are remembered.
    pub(super) fn first_route(&self, mut id: Id) -> Option<Vec<P::Move>> {
        let (mut route, mut visited) = (Vec::with_capacity(32), BTreeSet::new());
        while !self.puzzle().is_goal(&self.states[id].state) {
            let is_new = |&(_, next): &_| next != id && !visited.contains(&next);
            let step = self.downhill(id).find(is_new);
            if let Some((mv, next)) = step {
                if self.distances.get(next) == self.distances.get(id) {
                    visited.extend([id, next]);
                }
                route.push((id, mv));
                id = next;
            } else {
                visited.insert(id);
                id = route.pop()?.0;
            }
        }
        Some(route.into_iter().map(|(_, mv)| mv).collect())
    }

    /// Counts each state after those that it leads to. `None` at a cycle or on overflow.
    pub(super) fn count_routes(&self, start: Id) -> Option<u128> {
        // A state that has been entered and not yet counted is on the path.
        let mut counts = BTreeMap::<Id, Option<u128>>::new();
        let mut stack = vec![(start, false)];
        while let Some((id, is_entered)) = stack.pop() {
            let mut next = self.downhill(id).map(|(_, next)| next);
            if is_entered {
                let own = u128::from(self.puzzle().is_goal(&self.states[id].state));
                let count = next.try_fold(own, |sum, next| sum.checked_add(counts[&next]?))?;
                counts.insert(id, Some(count));
            } else if let Entry::Vacant(entry) = counts.entry(id) {
                entry.insert(None);
                stack.push((id, true));
                stack.extend(next.map(|next| (next, false)));
            }
        }
        counts[&start]
    }
}
