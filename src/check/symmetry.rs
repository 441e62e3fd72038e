//! Checks of a canonical form.
//!
//! If each state has its form's goal status, and moves of the same costs to states with the same
//! forms, then by induction it has its form's distance too. That can be tested one state at a time,
//! so it does not matter how much of the puzzle was seen.

use std::fmt::Debug;

use super::{Check, Counterexample, Mistake, children};
use crate::engine::moves::stored_form;
use crate::puzzle::{Cost, Puzzle, Reversible};

impl<P: Puzzle<State: Debug, Move: Debug>> Check<'_, P> {
    pub(super) fn symmetry(&self) -> Result<(), Counterexample> {
        for (id, state) in self.states() {
            if let Some(form) = self.puzzle.canonical(state).filter(|form| form != state)
                && let Some(fault) = self.asymmetry(state, &form)
            {
                let what = format_args!("the canonical form is {form:?}, but {fault}");
                return self.fail(Mistake::Symmetry, id, what);
            }
        }
        Ok(())
    }

    fn asymmetry(&self, state: &P::State, form: &P::State) -> Option<String> {
        let puzzle = self.puzzle;
        if let Some(again) = puzzle.canonical(form).filter(|again| again != form) {
            return Some(format!("the form of that is {again:?}"));
        }
        if puzzle.is_goal(state) != puzzle.is_goal(form) {
            return Some("only one of the two is a goal".to_owned());
        }
        let [real, stored] = [state, form].map(|state| self.forms_of_children(state));
        let unmatched = |ours: &[(P::State, Cost)], theirs: &[_], owner| {
            let (child, cost) = ours.iter().find(|way| !theirs.contains(*way))?;
            Some(format!(
                "only the {owner} has a move of cost {cost} to a state whose form is {child:?}"
            ))
        };
        unmatched(&real, &stored, "state").or_else(|| unmatched(&stored, &real, "form"))
    }

    fn forms_of_children(&self, state: &P::State) -> Vec<(P::State, Cost)> {
        let form = |(_, child, cost)| (self.puzzle.canonical(&child).unwrap_or(child), cost);
        children(self.puzzle, state).into_iter().map(form).collect()
    }
}

impl<P: Reversible<State: Debug, Move: Debug>> Check<'_, P> {
    /// A backward search lists the predecessors of forms alone, so those must stand for all others.
    pub(super) fn backward_symmetry(&self) -> Result<(), Counterexample> {
        let puzzle = self.puzzle;
        for (id, state) in self.states() {
            let before = stored_form(puzzle, state);
            for (mv, child, cost) in children(puzzle, state) {
                let Some(form) = puzzle.canonical(&child).filter(|form| *form != child) else {
                    continue;
                };
                let mut parents = puzzle.list_parents(&form, true).into_iter();
                if !parents.any(|(previous, _, price)| {
                    price == Some(cost) && stored_form(puzzle, &previous) == before
                }) {
                    let what = format_args!(
                        "{mv:?} leads to {child:?}, but no symmetric state has a move of the same \
                         cost to its canonical form, {form:?}"
                    );
                    return self.fail(Mistake::Symmetry, id, what);
                }
            }
        }
        Ok(())
    }
}
