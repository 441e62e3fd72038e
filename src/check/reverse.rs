//! Checks of the backward rules against the forward ones.

use std::collections::{HashSet, VecDeque};
use std::fmt::Debug;

use super::{Check, Counterexample, Coverage, Mistake, children};
use crate::engine::moves::play;
use crate::puzzle::{Cost, Reversible};

impl<P: Reversible<State: Debug, Move: Debug>> Check<'_, P> {
    /// Checks that [`goals`](Reversible::goals) and [`predecessors`](Reversible::predecessors)
    /// list all that the forward rules imply and nothing
    /// else, and that a [canonical form](crate::Puzzle::canonical) holds backwards too.
    ///
    /// # Errors
    /// The first counterexample found.
    pub fn reversible(&self) -> Result<Coverage, Counterexample> {
        self.repeatable()?;
        let puzzle = self.puzzle;
        let mut listed = puzzle.goals().into_iter();
        let goals: Vec<_> = listed.by_ref().take(self.max_states).collect();
        let has_all_goals = listed.next().is_none();
        if let Some(goal) = goals.iter().find(|goal| !puzzle.is_goal(goal)) {
            let story = format!("`goals` lists {goal:?}, which `is_goal` does not accept.");
            let mistake = Mistake::Goals;
            return Err(Counterexample { mistake, story });
        }

        let listed: HashSet<_> = goals.iter().collect();
        for (id, state) in self.states() {
            if has_all_goals && puzzle.is_goal(state) && !listed.contains(state) {
                let what = format_args!("`is_goal` is true, but `goals` does not list it");
                return self.fail(Mistake::Goals, id, what);
            }
            for (mv, child, _) in children(puzzle, state) {
                let mut ways_in = puzzle.predecessors(&child).into_iter();
                if !ways_in.any(|way| way.1 == mv && way.0 == *state) {
                    let what =
                        format_args!("{mv:?} leads to {child:?}, whose `predecessors` omit that");
                    return self.fail(Mistake::Predecessors, id, what);
                }
            }
        }

        self.no_false_predecessors(goals)?;
        self.backward_symmetry()?;
        let mut coverage = self.coverage();
        coverage.is_complete &= has_all_goals;
        Ok(coverage)
    }

    /// A backward search also meets states that the start cannot reach, so this goes on into those.
    fn no_false_predecessors(&self, goals: Vec<P::State>) -> Result<(), Counterexample> {
        let mut seen = self.states().map(|(_, state)| state.clone()).chain(goals);
        let (mut queue, mut beyond) = (VecDeque::new(), HashSet::new());
        while let Some(state) = seen.next().or_else(|| queue.pop_front()) {
            let mistake = Mistake::Predecessors;
            let ways = self.true_predecessors(&state);
            for (previous, _) in ways.map_err(|story| Counterexample { mistake, story })? {
                if beyond.len() < self.max_states
                    && self.find(&previous).is_none()
                    && beyond.insert(previous.clone())
                {
                    queue.push_back(previous);
                }
            }
        }
        Ok(())
    }

    /// The predecessors of `state` with the costs of their moves, or what is wrong with them.
    fn true_predecessors(&self, state: &P::State) -> Result<Vec<(P::State, Cost)>, String> {
        let puzzle = self.puzzle;
        let mut parents = Vec::new();
        for (previous, _, cost) in puzzle.list_parents(state, true) {
            let Some(cost) = cost else {
                return Err(format!(
                    "{state:?} has a move to {previous:?} with no way back, so the puzzle is not `undirected`."
                ));
            };
            parents.push((previous, cost));
        }
        let mut ways = Vec::new();
        for (previous, mv) in puzzle.predecessors(state) {
            let fault = match play(puzzle, &previous, &mv) {
                None => "is not legal there".to_owned(),
                Some((end, _)) if end != *state => format!("leads to {end:?}"),
                Some((_, cost)) => {
                    ways.push((previous, cost));
                    continue;
                }
            };
            return Err(format!(
                "The `predecessors` of {state:?} list {previous:?} with {mv:?}, but that move {fault}."
            ));
        }
        if let Some((previous, cost)) = parents.iter().find(|parent| !ways.contains(parent)) {
            return Err(format!(
                "{previous:?} is listed as a predecessor of {state:?} at the cost {cost}, but has no move \
                 there at that cost."
            ));
        }
        // Of several moves between two states, a search needs only the cheapest.
        let is_listed = |(state, cost): &(P::State, Cost)| {
            parents
                .iter()
                .any(|parent| parent.0 == *state && parent.1 <= *cost)
        };
        match ways.iter().find(|way| !is_listed(way)) {
            Some((previous, cost)) => Err(format!(
                "{previous:?} has a move to {state:?} at the cost {cost}, but is not listed as its \
                 predecessor at that cost."
            )),
            None => Ok(ways),
        }
    }
}
