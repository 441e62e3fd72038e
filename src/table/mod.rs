//! [`DistanceTable`]: a whole puzzle, solved once.

mod explore;
mod graph;
mod routes;
mod sweep;

use std::fmt;

use explore::States;
pub(crate) use graph::Graph;
pub(crate) use sweep::Distances;

use crate::search::{Id, Meter};
use crate::{Cost, Guarantee, Limit, Puzzle, Reversible, Search, SearchError, Solution, Stats};

/// What the distances of a [`DistanceTable`] count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// Moves, whatever they cost.
    Moves,
    /// The sum of the moves' [costs](Puzzle::cost).
    Cost,
}

impl Metric {
    #[inline]
    fn cost<P: Puzzle>(self, puzzle: &P, state: &P::State, mv: P::Move) -> Cost {
        match self {
            Self::Moves => 1,
            Self::Cost => puzzle.cost(state, mv),
        }
    }
}

/// The distance from every state of a finite puzzle to its nearest goal: for hints, for levels of a
/// chosen difficulty, and for many solutions with no further search.
///
/// It is built under the limits of a [`Search`], and uses the puzzle's
/// [dense index](Puzzle::index) if there is one.
///
/// ```
/// use fewest::tiles::{Direction, SlidingPuzzle};
/// use fewest::{DistanceTable, Metric, Search};
///
/// let puzzle = SlidingPuzzle::new(&"1 2 3/4 5 0".parse()?)?;
/// let table = DistanceTable::from_goals(&Search::new(&puzzle), Metric::Moves)?;
/// assert_eq!(table.state_count(), 360);
///
/// // A level as hard as can be, and a hint for it.
/// let level = table.states_at(21).next().unwrap();
/// assert_eq!(puzzle.board(level)?.to_string(), "4 5 0/1 2 3");
/// assert_eq!(table.best_moves(level), [Direction::Left, Direction::Down]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # As a heuristic
///
/// Forget part of a large puzzle's state, so that every move of it is still a move of the small
/// puzzle that is left. Distances in the small one then never overestimate those in the large one.
/// Here the five smallest of ten pancakes lose their sizes, which leaves 30,240 states of 3,628,800:
///
/// ```
/// use fewest::{Cost, DistanceTable, Metric, Puzzle, Search};
///
/// struct Pancakes;
///
/// impl Puzzle for Pancakes {
///     type State = [u8; 10];
///     type Move = usize;
///
///     fn moves(&self, _: &[u8; 10]) -> impl IntoIterator<Item = usize> { 2..=10 }
///     fn apply(&self, &(mut stack): &[u8; 10], count: usize) -> [u8; 10] {
///         stack[..count].reverse();
///         stack
///     }
///     fn is_goal(&self, stack: &[u8; 10]) -> bool { stack.is_sorted() }
/// }
///
/// let project = |stack: &[u8; 10]| stack.map(|size| size.max(5));
/// let start = [3, 1, 10, 6, 2, 8, 5, 9, 4, 7];
///
/// let search = Search::new(&Pancakes);
/// let table = DistanceTable::from_start(&search, &project(&start), Metric::Cost)?;
/// let heuristic = |stack: &[u8; 10]| table.distance(&project(stack)).unwrap_or(Cost::MAX);
///
/// assert_eq!(table.state_count(), 30_240);
/// assert_eq!(search.astar(&start, &heuristic)?.cost(), 10);
/// # Ok::<(), fewest::SearchError>(())
/// ```
pub struct DistanceTable<'a, P: Puzzle> {
    puzzle: Held<'a, P>,
    metric: Metric,
    states: States<P>,
    distances: Distances,
    /// Whether the table holds every state that can reach a goal.
    is_from_goals: bool,
    stats: Stats,
}

enum Held<'a, P> {
    Borrowed(&'a P),
    Owned(P),
}

impl<'a, P: Puzzle> DistanceTable<'a, P> {
    /// Explores backwards from the goals, over every state that can reach one.
    ///
    /// # Errors
    /// If a limit is reached, a distance is past the cost limit, or one does not fit a [`Cost`].
    pub fn from_goals(search: &Search<'a, P>, metric: Metric) -> Result<Self, SearchError>
    where
        P: Reversible,
    {
        Self::new(search, metric, true, |meter| {
            explore::from_goals(search.puzzle, metric, meter)
        })
    }

    /// Explores every state that `start` can reach, past the goals too. This needs only the three
    /// required methods, but holds about 8 bytes for each move while it works.
    ///
    /// # Errors
    /// As [`from_goals`](Self::from_goals), or if the puzzle refuses the start. A start that cannot
    /// reach a goal is no error.
    pub fn from_start(
        search: &Search<'a, P>,
        start: &P::State,
        metric: Metric,
    ) -> Result<Self, SearchError> {
        search.validate(start)?;
        Self::new(search, metric, false, |meter| {
            explore::from_start(search.puzzle, start, metric, meter)
        })
    }

    fn new(
        search: &Search<'a, P>,
        metric: Metric,
        is_from_goals: bool,
        explore: impl FnOnce(&mut Meter) -> Result<(States<P>, Distances), Limit>,
    ) -> Result<Self, SearchError> {
        let mut meter = Meter::new(search.limits.clone());
        meter.stats.iterations = 1;
        let (states, distances) = explore(&mut meter).map_err(|limit| meter.stopped(limit))?;
        if distances.is_cut_off {
            meter.drop_path();
            return Err(meter.exhausted());
        }
        Ok(Self {
            puzzle: Held::Borrowed(search.puzzle),
            metric,
            states,
            distances,
            is_from_goals,
            stats: meter.stats,
        })
    }

    /// The same table with its own copy of the puzzle, so that it can be kept anywhere.
    #[must_use]
    pub fn into_owned(self) -> DistanceTable<'static, P>
    where
        P: Clone + 'static,
    {
        DistanceTable {
            puzzle: Held::Owned(self.puzzle().clone()),
            metric: self.metric,
            states: self.states,
            distances: self.distances,
            is_from_goals: self.is_from_goals,
            stats: self.stats,
        }
    }

    /// Whether distances count moves or cost.
    #[must_use]
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The work that building the table took.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The number of states explored. From a start, some may be unable to reach a goal.
    #[must_use]
    pub fn state_count(&self) -> usize {
        self.states.len() as usize
    }

    /// Whether `state` was explored.
    pub fn contains(&self, state: &P::State) -> bool {
        self.states.find(self.puzzle(), state).is_some()
    }

    /// The distance to the nearest goal. `None` if there is no way to one, or if the table was
    /// built from a start and does not [contain](Self::contains) the state.
    #[inline]
    pub fn distance(&self, state: &P::State) -> Option<Cost> {
        self.distances.get(self.states.find(self.puzzle(), state)?)
    }

    /// Every move that begins an optimal solution, in move order. There are none at a goal, nor
    /// where there is no [`distance`](Self::distance).
    ///
    /// Moves that cost nothing may lead in a circle if you always take the first;
    /// [`solution`](Self::solution) avoids that.
    pub fn best_moves(&self, state: &P::State) -> Vec<P::Move> {
        let steps = self
            .solvable(state)
            .into_iter()
            .flat_map(|id| self.downhill(id));
        steps.map(|(mv, _)| mv).collect()
    }

    /// Of the optimal solutions that repeat no state, the first in move order. Its statistics are
    /// all zero, since nothing is searched.
    ///
    /// # Errors
    /// If no goal can be reached, if the state is outside what the table explored, or if the cost
    /// of the fewest moves overflows.
    pub fn solution(&self, state: &P::State) -> Result<Solution<P::Move>, SearchError> {
        let no_work = Stats::default();
        if let Some(moves) = self.solvable(state).and_then(|id| self.first_route(id)) {
            let guarantee = match self.metric {
                Metric::Moves => Guarantee::FewestMoves,
                Metric::Cost => Guarantee::LeastCost,
            };
            return Solution::new(self.puzzle(), state, moves, guarantee, no_work);
        }
        Search::new(self.puzzle()).validate(state)?;
        if self.is_from_goals || self.contains(state) {
            return Err(SearchError::Unsolvable { stats: no_work });
        }
        let reason = "the start of the table does not reach this state".to_owned();
        Err(SearchError::InvalidStart { reason })
    }

    /// The number of optimal solutions: 1 at a goal, and 0 where there is no
    /// [`distance`](Self::distance). It visits only the states that lie on them.
    ///
    /// `None` if they are too many to count: more than a `u128` holds, or endlessly many because
    /// they can go round a cycle that costs nothing.
    pub fn solution_count(&self, state: &P::State) -> Option<u128> {
        self.solvable(state)
            .map_or(Some(0), |id| self.count_routes(id))
    }

    /// Each distance that occurs, ascending, with the number of states at it.
    pub fn counts_by_distance(&self) -> impl Iterator<Item = (Cost, usize)> {
        (self.distances.levels()).map(|(distance, states)| (distance, states.len()))
    }

    /// The states at exactly `distance` from their nearest goal, in the same order on every run.
    pub fn states_at(&self, distance: Cost) -> impl ExactSizeIterator<Item = &P::State> {
        let ids = self.distances.at(distance).iter();
        ids.map(|&id| &self.states[id].state)
    }

    #[inline]
    fn puzzle(&self) -> &P {
        match &self.puzzle {
            Held::Borrowed(puzzle) => puzzle,
            Held::Owned(puzzle) => puzzle,
        }
    }

    fn solvable(&self, state: &P::State) -> Option<Id> {
        let id = self.states.find(self.puzzle(), state)?;
        self.distances.get(id).and(Some(id))
    }
}

impl<P: Puzzle> fmt::Debug for DistanceTable<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DistanceTable")
            .field("metric", &self.metric)
            .field("states", &self.state_count())
            .finish_non_exhaustive()
    }
}
