//! Checks of the backward rules against the forward ones.

use std::{collections::HashSet, fmt::Debug};

use super::{Check, Counterexample, Coverage, Mistake};
use crate::Reversible;

impl<P: Reversible<State: Debug, Move: Debug>> Check<'_, P> {
    /// Checks that [`goals`](Reversible::goals) and [`predecessors`](Reversible::predecessors)
    /// list all that the forward rules imply, and nothing else.
    ///
    /// # Errors
    /// The first counterexample found.
    pub fn reversible(&self) -> Result<Coverage, Counterexample> {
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
        for (id, node) in self.nodes() {
            if has_all_goals && puzzle.is_goal(&node.state) && !listed.contains(&node.state) {
                let what = format_args!("`is_goal` is true, but `goals` does not list it");
                return self.fail(Mistake::Goals, id, what);
            }
            for &(mv, ..) in &node.moves {
                let child = puzzle.apply(&node.state, mv);
                let mut ways_in = puzzle.predecessors(&child).into_iter();
                if !ways_in.any(|way| way.1 == mv && way.0 == node.state) {
                    let what =
                        format_args!("{mv:?} leads to {child:?}, whose `predecessors` omit that");
                    return self.fail(Mistake::Predecessors, id, what);
                }
            }
        }

        self.no_false_predecessors(goals)?;
        let mut coverage = self.coverage();
        coverage.is_complete &= has_all_goals;
        Ok(coverage)
    }

    /// A backward search also meets states that the start cannot reach, so this goes on into those.
    fn no_false_predecessors(&self, goals: Vec<P::State>) -> Result<(), Counterexample> {
        let puzzle = self.puzzle;
        let mut queue: Vec<_> = self
            .nodes
            .iter()
            .map(|n| n.state.clone())
            .chain(goals)
            .collect();
        let mut beyond = HashSet::new();
        let mut next = 0;
        while let Some(state) = queue.get(next).cloned() {
            for (previous, mv) in puzzle.predecessors(&state) {
                let is_legal = puzzle.moves(&previous).into_iter().any(|legal| legal == mv);
                let fault = match is_legal.then(|| puzzle.apply(&previous, mv)) {
                    None => "is not legal there".to_owned(),
                    Some(end) if end != state => format!("leads to {end:?}"),
                    Some(_) => {
                        let is_beyond = !self.numbers.contains_key(&previous);
                        if is_beyond
                            && beyond.len() < self.max_states
                            && beyond.insert(previous.clone())
                        {
                            queue.push(previous);
                        }
                        continue;
                    }
                };
                let story = format!(
                    "The `predecessors` of {state:?} list {previous:?} with {mv:?}, but that move {fault}."
                );
                let mistake = Mistake::Predecessors;
                return Err(Counterexample { mistake, story });
            }
            next += 1;
        }
        Ok(())
    }
}
