//! [`check`]: tests of a user's puzzle and heuristics against the plain rules.

mod cycles;
mod heuristic;
mod pruning;
mod report;
mod reverse;
mod rules;

use std::collections::HashMap;
use std::fmt::{self, Debug};

pub use report::{Counterexample, Coverage, Mistake};

use crate::budget::{Budget, Limits};
use crate::collections::{Id, NO_ID};
use crate::table::{Distances, Graph};
use crate::{Cost, Limit, Puzzle};

/// Explores up to `max_states` states from `start`, so that the puzzle and its heuristics can be
/// checked on them. Call it from a test.
///
/// The exploration trusts only the three required methods and `cost`. A counterexample is always a
/// real mistake, also when the space is larger than what was seen. To judge estimates, though, a
/// goal must be among the states seen, so in a large puzzle start at or near one.
///
/// ```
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
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
/// If memory runs out. Allow some 200 bytes a state, beside the states themselves.
pub fn check<'a, P>(puzzle: &'a P, start: &P::State, max_states: usize) -> Check<'a, P>
where
    P: Puzzle<State: Debug, Move: Debug>,
{
    let max_states = max_states.clamp(1, NO_ID as usize);
    Check::explore(puzzle, start, max_states).expect("the states to check fit in memory")
}

/// An explored puzzle, whose methods each look for one family of mistakes. [`check`] makes one.
#[must_use = "nothing is checked until one of its methods is called"]
pub struct Check<'a, P: Puzzle> {
    puzzle: &'a P,
    max_states: usize,
    nodes: Vec<Node<P>>,
    numbers: HashMap<P::State, Id, foldhash::fast::FixedState>,
    /// To a goal, by way of the states seen. The true distances may be shorter.
    distances: Distances,
    /// To a state with a move that leaves the states seen.
    distances_to_edge: Distances,
    is_complete: bool,
}

struct Node<P: Puzzle> {
    state: P::State,
    /// The state and the move that first led here.
    parent: Option<(Id, P::Move)>,
    /// Each move with its cost, and where it leads if that was seen.
    moves: Vec<(P::Move, Cost, Option<Id>)>,
}

impl<'a, P: Puzzle<State: Debug, Move: Debug>> Check<'a, P> {
    fn explore(puzzle: &'a P, start: &P::State, max_states: usize) -> Result<Self, Limit> {
        let budget = &mut Budget::new(&Limits::NONE);
        let mut check = Self {
            puzzle,
            max_states,
            nodes: Vec::new(),
            numbers: HashMap::default(),
            distances: Distances::default(),
            distances_to_edge: Distances::default(),
            is_complete: true,
        };
        check.number(start.clone(), None);
        let (mut graph, mut edge, mut id) = (Graph::default(), Vec::new(), 0);
        graph.add_state(&mut budget.memory)?;
        while let Some(state) = check.nodes.get(id as usize).map(|n| n.state.clone()) {
            for mv in puzzle.moves(&state) {
                let (cost, known) = (puzzle.cost(&state, mv), check.nodes.len());
                let target = check.number(puzzle.apply(&state, mv), Some((id, mv)));
                check.nodes[id as usize].moves.push((mv, cost, target));
                if check.nodes.len() > known {
                    graph.add_state(&mut budget.memory)?;
                }
                match target {
                    Some(target) => graph.add_edge([id, target], cost, &mut budget.memory)?,
                    None => edge.push(id),
                }
            }
            id += 1;
        }
        let goals = check.nodes().filter(|(_, n)| puzzle.is_goal(&n.state));
        check.distances = graph.distances_to(goals.map(|(id, _)| id), budget)?.0;
        check.is_complete = edge.is_empty();
        check.distances_to_edge = graph.distances_to(edge, budget)?.0;
        Ok(check)
    }

    /// The number of a state, which is added if it is new and there is room.
    fn number(&mut self, state: P::State, parent: Option<(Id, P::Move)>) -> Option<Id> {
        if let Some(&id) = self.numbers.get(&state) {
            return Some(id);
        }
        let id = Id::try_from(self.nodes.len()).ok();
        let id = id.filter(|_| self.nodes.len() < self.max_states)?;
        self.numbers.insert(state.clone(), id);
        let moves = Vec::new();
        self.nodes.push(Node {
            state,
            parent,
            moves,
        });
        Some(id)
    }

    fn nodes(&self) -> impl Iterator<Item = (Id, &Node<P>)> {
        (0..).zip(&self.nodes)
    }

    fn coverage(&self) -> Coverage {
        Coverage {
            states: self.nodes.len(),
            solvable: self
                .nodes()
                .filter_map(|(id, _)| self.distances.get(id))
                .count(),
            is_complete: self.is_complete,
        }
    }

    /// A counterexample at a state, with the way there.
    fn fail<T>(&self, mistake: Mistake, id: Id, what: fmt::Arguments) -> Result<T, Counterexample> {
        let parent = |id: Id| self.nodes[id as usize].parent;
        let links = std::iter::successors(parent(id), |&(id, _)| parent(id));
        let mut moves: Vec<_> = links.map(|(_, mv)| mv).collect();
        moves.reverse();
        let state = &self.nodes[id as usize].state;
        let way = match moves.len() {
            0 => "That state is the start.".to_owned(),
            1..=50 => format!("The moves {moves:?} lead there from the start."),
            count => format!("That state is {count} moves from the start."),
        };
        let story = format!("In the state {state:?}, {what}. {way}");
        Err(Counterexample { mistake, story })
    }
}

impl<P: Puzzle> Debug for Check<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Check")
            .field("states", &self.nodes.len())
            .field("is_complete", &self.is_complete)
            .finish_non_exhaustive()
    }
}
