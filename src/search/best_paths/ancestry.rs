//! Every cheapest way to a goal, among the stored states.
//!
//! A* goes on until every state that could lie on one has been expanded, and notes each further parent
//! that ties with a state's first. The ways are then followed back from the goals.

use std::hash::Hash;

use crate::budget::{Budget, Memory, Stop};
use crate::collections::{Arena, Id, NO_ID};
use crate::engine::bounds::least;
use crate::engine::guide::{CostModel, Guide};
use crate::engine::paths::Links;
use crate::engine::tree::Tree;
use crate::error::Limit;
use crate::heuristic::Heuristic;
use crate::puzzle::{Cost, Puzzle};
use crate::search::astar::{BestFirst, enqueue};

/// The states on the cheapest ways, numbered anew from the goals.
pub(crate) struct Ancestry {
    pub cost: Cost,
    /// From each to its parents. A root has none.
    pub links: Links,
    /// The stored state for each new number, and the new number, or `NO_ID`, for each stored state.
    pub states: Vec<Id>,
    pub numbers: Vec<Id>,
}

/// Whether a way may go on from one goal to another, which takes moves that cost nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AtGoal {
    Stop,
    GoOn,
}

impl<S: Clone + Eq + Hash, Memo: Copy> BestFirst<S, Memo> {
    /// Runs a search that has just begun to its end.
    pub(crate) fn find_all<P: Puzzle<State = S>>(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        at_goal: AtGoal,
        budget: &mut Budget,
    ) -> Result<Ancestry, Stop> {
        self.tree.ties = Some(Arena::new());
        let mut goals = Vec::new();
        let flush = |Self {
                         tree,
                         open,
                         lower_bound,
                     }: &mut Self,
                     budget: &mut Budget| {
            tree.flush(guide, budget, |_, child, budget| {
                enqueue(open, guide.costs, child, *lower_bound, budget)
            })
        };
        // Gives the cost of the state if it is a goal.
        let visit = |search: &mut Self, id, goals: &mut _, budget: &mut Budget| {
            let (state, label) = search.tree.store.node(id);
            let cost = guide.puzzle.is_goal(state).then_some(label.g);
            if cost.is_some() {
                budget.memory.push(goals, id)?;
            }
            if cost.is_none() || at_goal == AtGoal::GoOn {
                search.expand(guide, id, budget)?;
            } else {
                flush(search, budget)?;
            }
            Ok::<_, Stop>(cost)
        };
        let mut least_cost = None;
        loop {
            let id = match self.close_best(guide.puzzle, budget) {
                Err(Stop::Exhausted) => break,
                closed => closed?,
            };
            if least_cost.is_some_and(|cost| guide.costs.is_shorter(cost, self.lower_bound)) {
                self.tree.reopen(id);
                break;
            }
            least_cost = least(least_cost, visit(self, id, &mut goals, budget)?);
        }

        // A heuristic that overestimates can leave an ancestor open, whose descendants cost less than
        // their labels say.
        loop {
            flush(self, budget)?;
            let held = budget.memory.held();
            let ancestry = Ancestry::new(&self.tree, guide.costs, &goals, &mut budget.memory)?;
            let bytes = budget.memory.held() - held;
            let mut is_final = true;
            for &id in ancestry.states.iter().rev() {
                if self.tree.close(id).is_some() {
                    is_final = false;
                    visit(self, id, &mut goals, budget)?;
                    flush(self, budget)?;
                }
            }
            if is_final {
                return Ok(ancestry);
            }
            budget.memory.refund(bytes);
        }
    }
}

impl Ancestry {
    /// The ways to the cheapest of the `goals`.
    fn new<S: Clone + Eq + Hash>(
        tree: &Tree<S, impl Copy>,
        costs: impl CostModel,
        goals: &[Id],
        memory: &mut Memory,
    ) -> Result<Self, Stop> {
        let label = |id| tree.store.label(id);
        let mut ties = Vec::new();
        for &(id, parent, g) in tree.ties.iter().flat_map(Arena::iter) {
            if !costs.is_shorter(label(id).g, g) && parent != label(id).parent() {
                memory.push(&mut ties, (id, parent))?;
            }
        }
        ties.sort_unstable();
        ties.dedup();

        let mut ancestry = Self {
            cost: goals
                .iter()
                .map(|&id| label(id).g)
                .min()
                .ok_or(Stop::Exhausted)?,
            links: Links::default(),
            states: Vec::new(),
            numbers: memory.repeated(NO_ID, tree.store.len() as usize)?,
        };
        for &goal in goals {
            if !costs.is_shorter(ancestry.cost, label(goal).g) {
                ancestry.links.starts = ancestry
                    .links
                    .starts
                    .max(ancestry.number(goal, memory)? + 1);
            }
        }
        let mut next = 0;
        while let Some(&id) = ancestry.states.get(next) {
            let first = label(id).parent();
            let others = ties[ties.partition_point(|tie| tie.0 < id)..].iter();
            let others = others.take_while(|tie| tie.0 == id).map(|tie| tie.1);
            for parent in others.chain((first != NO_ID).then_some(first)) {
                let parent = ancestry.number(parent, memory)?;
                if first != NO_ID {
                    ancestry.links.add(parent, memory)?;
                }
            }
            ancestry.links.end_state(memory)?;
            next += 1;
        }
        memory.free(ties);
        Ok(ancestry)
    }

    /// The new number of a stored state, which gets the next one if it has none.
    fn number(&mut self, id: Id, memory: &mut Memory) -> Result<Id, Limit> {
        let number = &mut self.numbers[id as usize];
        if *number == NO_ID {
            *number = Id::try_from(self.states.len()).map_err(|_| Limit::Memory)?;
            memory.push(&mut self.states, id)?;
        }
        Ok(*number)
    }
}
