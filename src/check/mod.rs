//! [`check`]: tests of a user's puzzle and heuristics against the plain rules.

mod cycles;
mod heuristic;
mod notes;
mod pruning;
mod report;
mod reverse;
mod rules;
mod symmetry;

use std::convert::Infallible;
use std::fmt::{self, Debug};

use notes::{Answers, Ways};
pub use report::{Counterexample, Coverage, Mistake};

use crate::budget::{Budget, Limits, Stop};
use crate::collections::{Arena, Id, NO_ID, Store};
use crate::engine::moves::each_child;
use crate::engine::pruning::Pruning;
use crate::error::SearchError;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};
use crate::search::Search;
use crate::tables::distance::Graph;

/// A counterexample lists the moves that lead to it, if they are no more than this.
const MAX_MOVES_SHOWN: usize = 50;

/// Explores up to `max_states` states from `start`, so that the puzzle and its heuristics can be
/// checked on them. Call it from a test.
///
/// The exploration trusts only the three required methods and `cost`, or a puzzle's closures. A counterexample is always a real
/// mistake, also when the space is larger than what was seen. To judge estimates, though, a goal
/// must be among the states seen, so in a large puzzle start at or near one.
///
/// A million states of Rubik's cube, of 20 bytes each, take about 120 MiB at the peak. That includes
/// 8 bytes for each move between two states seen, which become 16 if costs differ.
///
/// ```
/// # #[cfg(feature = "tiles")] {
/// use fewest::tiles::{Manhattan, Packed16, SlidingPuzzle};
/// use fewest::{Cost, Mistake, Puzzle};
///
/// let puzzle = SlidingPuzzle::new(&"1 2 3/4 5 0".parse()?)?;
/// let check = fewest::check(&puzzle, &puzzle.state(puzzle.goal())?, 100_000);
///
/// assert!(check.rules()?.is_complete());
/// check.reversible()?;
/// check.admissible(&Manhattan)?;
///
/// let gloomy = |state: &Packed16| -> Cost { if puzzle.is_goal(state) { 0 } else { 2 } };
/// assert_eq!(check.admissible(&gloomy).unwrap_err().mistake(), Mistake::Overestimate);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
/// If memory runs out. [`Search::check`] has limits, and gives an error.
pub fn check<'a, P>(puzzle: &'a P, start: &P::State, max_states: usize) -> Check<'a, P>
where
    P: Puzzle<State: Debug, Move: Debug>,
{
    let explored = Search::new(puzzle).check(start, max_states);
    explored.expect("the states to check fit in memory")
}

impl<'a, P: Puzzle<State: Debug, Move: Debug>> Search<'a, P> {
    /// [`check`] under the search's limits, except the cost limit. If the search has
    /// [learned pruning](Self::learn_pruning), [`Check::rules`] tests that too.
    ///
    /// The limits hold for exploring, which takes the most memory in most puzzles. The methods of
    /// [`Check`] then run to their end, with working memory in proportion to the states.
    ///
    /// ```
    /// use fewest::{Search, SearchError};
    ///
    /// let endless = fewest::from_unit_fn(|&n: &u64| [n + 1], |&n| n == 100);
    /// let search = Search::new(&endless).max_memory(1 << 20);
    ///
    /// assert!(!search.check(&0, 1000)?.rules()?.is_complete());
    /// assert!(matches!(search.check(&0, usize::MAX), Err(SearchError::Stopped { .. })));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a limit is reached, or the system has no more memory.
    pub fn check(&self, start: &P::State, max_states: usize) -> Result<Check<'a, P>, SearchError> {
        let budget = &mut Budget::new(&Limits {
            cost: None,
            ..self.limits.clone()
        });
        let mut check = Check {
            puzzle: self.puzzle,
            pruning: self.pruning.clone(),
            max_states: max_states.clamp(1, NO_ID as usize),
            seen: Store::hashed(),
            answers: Arena::new(),
            to_goal: Ways::default(),
            to_edge: Ways::default(),
            is_complete: true,
        };
        (check.explore(start, budget)).map_err(|stop| budget.error(stop))?;
        Ok(check)
    }
}

/// An explored puzzle, whose methods each look for one family of mistakes. [`check`] makes one.
#[must_use = "nothing is checked until one of its methods is called"]
pub struct Check<'a, P: Puzzle> {
    puzzle: &'a P,
    pruning: Pruning,
    max_states: usize,
    /// The states in breadth-first order, each with the one that first led to it. Their moves would
    /// take far more memory, so each check lists them again.
    seen: Store<P::State, Id>,
    /// What the puzzle said of each when it was first asked.
    answers: Arena<Answers>,
    /// To a goal, by way of the states seen. The true distances may be shorter.
    to_goal: Ways,
    /// To a state with a move that leaves the states seen.
    to_edge: Ways,
    is_complete: bool,
}

/// Each move of `state` with its child and its cost, as the solvers see them.
fn children<P: Puzzle>(puzzle: &P, state: &P::State) -> Vec<(P::Move, P::State, Cost)> {
    let mut children = Vec::new();
    let Ok(()) = each_child(puzzle, state, Metric::Cost, |mv, child, cost| {
        children.push((mv, child, cost));
        Ok::<_, Infallible>(())
    });
    children
}

impl<P: Puzzle<State: Debug, Move: Debug>> Check<'_, P> {
    fn explore(&mut self, start: &P::State, budget: &mut Budget) -> Result<(), Stop> {
        let puzzle = self.puzzle;
        let mut graph = Graph::default();
        let mut goals = Arena::new();
        let mut edge = Arena::new();
        self.seen
            .add(puzzle, start.clone(), NO_ID, &mut budget.memory)?;
        graph.add_state(&mut budget.memory)?;
        let mut id = 0;
        while let Some(state) = self.seen.get(id).cloned() {
            budget.expand()?;
            let (memory, mut is_on_edge) = (&mut budget.memory, false);
            let is_goal = puzzle.is_goal(&state);
            let mut answers = Answers::new(is_goal);
            each_child(puzzle, &state, Metric::Cost, |mv, child, cost| {
                answers.add::<P>(&mv, &child, cost);
                budget.counts.generated += 1;
                let target = if (self.seen.len() as usize) < self.max_states {
                    let seen = self.seen.add(puzzle, child, id, memory)?;
                    if seen.is_new {
                        graph.add_state(memory)?;
                    }
                    Some(seen.id)
                } else {
                    self.find(&child)
                };
                is_on_edge |= target.is_none();
                target.map_or(Ok(()), |target| graph.add_edge([id, target], cost, memory))
            })?;
            self.answers.push(answers, memory)?;
            if is_goal {
                goals.push(id, memory)?;
            }
            if is_on_edge {
                edge.push(id, memory)?;
            }
            budget.hold(self.seen.len() as usize);
            id += 1;
        }
        self.is_complete = edge.len() == 0;
        self.to_goal = Ways::new(&graph, self.seen.len(), &goals, budget)?;
        if !self.is_complete {
            self.to_edge = Ways::new(&graph, self.seen.len(), &edge, budget)?;
        }
        Ok(())
    }

    fn find(&self, state: &P::State) -> Option<Id> {
        self.seen.find(self.puzzle, state)
    }

    fn states(&self) -> impl Iterator<Item = (Id, &P::State)> {
        (0..self.seen.len()).map(|id| (id, self.seen.state(id)))
    }

    fn coverage(&self) -> Coverage {
        let solvable = self.states().filter(|&(id, _)| self.to_goal.exist_from(id));
        Coverage {
            states: self.seen.len() as usize,
            solvable: solvable.count(),
            is_complete: self.is_complete,
        }
    }

    /// A counterexample at a state, with the way there.
    fn fail<T>(&self, mistake: Mistake, id: Id, what: fmt::Arguments) -> Result<T, Counterexample> {
        let parent = |&id: &Id| Some(*self.seen.label(id)).filter(|&id| id != NO_ID);
        let path: Vec<_> = std::iter::successors(Some(id), parent).collect();
        let first_move = |pair: &[Id]| {
            let mut ways = children(self.puzzle, self.seen.state(pair[1])).into_iter();
            ways.find_map(|(mv, child, _)| (child == *self.seen.state(pair[0])).then_some(mv))
        };
        let way = match path.len() - 1 {
            0 => "That state is the start.".to_owned(),
            1..=MAX_MOVES_SHOWN => {
                let moves: Vec<_> = path.windows(2).rev().filter_map(first_move).collect();
                format!("The moves {moves:?} lead there from the start.")
            }
            count => format!("That state is {count} moves from the start."),
        };
        let story = format!("In the state {:?}, {what}. {way}", self.seen.state(id));
        Err(Counterexample { mistake, story })
    }
}

impl<P: Puzzle> Debug for Check<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Check")
            .field("states", &self.seen.len())
            .field("is_complete", &self.is_complete)
            .finish_non_exhaustive()
    }
}
