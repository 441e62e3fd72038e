//! [`DistanceTable`]: a whole puzzle, solved once.

mod explore;
#[cfg(feature = "serde")]
mod format;
mod heuristic;
#[cfg(feature = "serde")]
mod load;
mod origin;
mod routes;
#[cfg(feature = "serde")]
mod save;
mod sweep;

use std::fmt;

use explore::Explored;
use origin::Origin;
pub(crate) use routes::Routes;
pub(crate) use sweep::{GoalDistances, Graph};

use crate::budget::{Budget, Stop};
use crate::collections::{Id, Store};
use crate::engine::driver::validate_start;
use crate::engine::moves::{cost_of, stored_form};
use crate::engine::paths::count_paths;
use crate::error::{Limit, SearchError};
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle, Reversible};
use crate::search::Search;
use crate::solution::Solution;
use crate::stats::Stats;

/// What a [`DistanceTable`] knows of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Distance {
    /// The nearest goal is this far.
    Exactly(Cost),
    /// No goal is within this radius. There may be one farther away.
    Beyond(Cost),
    /// No goal can be reached.
    NoWay,
    /// The table was built from starts that do not reach the state.
    Unexplored,
}

/// The distance from every state of a finite puzzle to its nearest goal: for hints, for levels of a
/// chosen difficulty, and for many solutions with no further search.
///
/// It is built under the limits of a [`Search`], and uses the puzzle's
/// [dense index](Puzzle::index) if there is one.
///
/// ```
/// # #[cfg(feature = "tiles")] {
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
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # As a heuristic
///
/// A table is a [`Heuristic`](crate::Heuristic) for its own puzzle. It can guide a larger one too.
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
    states: Store<P::State, ()>,
    distances: GoalDistances,
    /// What holds for the states that it does not have.
    outside: Distance,
    origin: Origin<P>,
    /// Whether a move that was listed while it was built or loaded costs nothing.
    has_free_move: bool,
    stats: Stats,
}

enum Held<'a, P> {
    Borrowed(&'a P),
    /// With the way to clone it, so that a table can be cloned whether or not its puzzle can.
    Owned(P, fn(&P) -> P),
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
        Self::new(search, metric, Distance::NoWay, Origin::goals(), |budget| {
            explore::from_goals(search.puzzle, metric, search.limits.cost, budget)
        })
    }

    /// Explores backwards from the goals, over the states that are at most `radius` from one. The
    /// puzzle may be far too large for a whole table. The search's cost limit does not apply.
    ///
    /// ```
    /// # #[cfg(feature = "tiles")] {
    /// use fewest::tiles::{Board, Goal, Size, SlidingPuzzle};
    /// use fewest::{Distance, DistanceTable, Metric, Search};
    ///
    /// let goal = Goal::BlankLast.board(Size::new(4, 4)?);
    /// let puzzle = SlidingPuzzle::new(&goal)?;
    /// let table = DistanceTable::within(&Search::new(&puzzle), Metric::Moves, 10)?;
    ///
    /// assert_eq!(table.states_at(10).len(), 1948);
    /// assert_eq!(table.look_up(&puzzle.state(&Board::random(&goal, 1))?), Distance::Beyond(10));
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a limit is reached.
    pub fn within(search: &Search<'a, P>, metric: Metric, radius: Cost) -> Result<Self, SearchError>
    where
        P: Reversible,
    {
        let radius = radius.min(Cost::MAX - 1);
        Self::new(
            search,
            metric,
            Distance::Beyond(radius),
            Origin::goals(),
            |budget| explore::from_goals(search.puzzle, metric, Some(radius), budget),
        )
    }

    /// The distances *to the nearest goal*, of every state that `start` can reach. For distances
    /// from a start, use [`Search::distances`].
    ///
    /// It explores forwards, past the goals too. That needs only the three required methods, but
    /// holds 8 bytes for each move while it works, or 16 if costs differ.
    ///
    /// # Errors
    /// As [`from_goals`](Self::from_goals), or if the puzzle refuses the start. A start that cannot
    /// reach a goal is no error.
    pub fn from_start(
        search: &Search<'a, P>,
        start: &P::State,
        metric: Metric,
    ) -> Result<Self, SearchError> {
        Self::from_starts(search, [start.clone()], metric)
    }

    /// The distances *to the nearest goal*, of every state that any of the `starts` can reach; see
    /// [`from_start`](Self::from_start).
    ///
    /// # Errors
    /// As [`from_start`](Self::from_start).
    pub fn from_starts(
        search: &Search<'a, P>,
        starts: impl IntoIterator<Item = P::State>,
        metric: Metric,
    ) -> Result<Self, SearchError> {
        let starts = Vec::from_iter(starts);
        Self::new(
            search,
            metric,
            Distance::Unexplored,
            Origin::Starts(starts.clone()),
            |budget| explore::from_starts(search.puzzle, &starts, metric, budget),
        )
    }

    fn new(
        search: &Search<'a, P>,
        metric: Metric,
        outside: Distance,
        origin: Origin<P>,
        explore: impl FnOnce(&mut Budget) -> Result<Explored<P>, Stop>,
    ) -> Result<Self, SearchError> {
        let budget = &mut Budget::new(&search.limits);
        budget.counts.iterations = 1;
        if let Origin::Starts(starts) = &origin {
            for start in starts {
                budget.upkeep().map_err(|limit| budget.error(limit))?;
                validate_start(search.puzzle, start)?;
            }
        }
        let explored = explore(budget).map_err(|stop| budget.error(stop))?;
        let outside = match (outside, explored.is_cut_off) {
            (Distance::Beyond(_), false) => Distance::NoWay,
            (Distance::Beyond(_), true) | (_, false) => outside,
            (_, true) => {
                budget.ceiling.drop_path();
                return Err(budget.error(Stop::Exhausted));
            }
        };
        Ok(Self {
            puzzle: Held::Borrowed(search.puzzle),
            metric,
            states: explored.states,
            distances: explored.distances,
            outside,
            origin,
            has_free_move: explored.has_free_move,
            stats: budget.stats(),
        })
    }

    /// The same table with its own copy of the puzzle, so that it can be kept anywhere.
    #[must_use]
    pub fn into_owned(self) -> DistanceTable<'static, P>
    where
        P: Clone + 'static,
    {
        DistanceTable {
            puzzle: Held::Owned(self.puzzle().clone(), P::clone),
            metric: self.metric,
            states: self.states,
            distances: self.distances,
            outside: self.outside,
            origin: self.origin,
            has_free_move: self.has_free_move,
            stats: self.stats,
        }
    }

    /// The puzzle that the table is of.
    #[inline]
    #[must_use]
    pub fn puzzle(&self) -> &P {
        match &self.puzzle {
            Held::Borrowed(puzzle) => puzzle,
            Held::Owned(puzzle, _) => puzzle,
        }
    }

    /// Whether distances count moves or cost.
    #[must_use]
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The work that building or loading the table took.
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
        self.find(state).is_some()
    }

    /// The distance to the nearest goal, if the table has one. [`look_up`](Self::look_up) says why it
    /// has none.
    #[inline]
    pub fn distance(&self, state: &P::State) -> Option<Cost> {
        self.distances.get(self.find(state)?)
    }

    /// The distance to the nearest goal, or what is known in its place.
    #[inline]
    pub fn look_up(&self, state: &P::State) -> Distance {
        match self.find(state) {
            Some(id) => self
                .distances
                .get(id)
                .map_or(Distance::NoWay, Distance::Exactly),
            None if self.puzzle().is_unsolvable(state) => Distance::NoWay,
            None => self.outside,
        }
    }

    /// Every move that begins an optimal solution, in move order. There are none at a goal, nor
    /// where there is no [`distance`](Self::distance).
    ///
    /// Moves that cost nothing may lead in a circle if you always take the first;
    /// [`solution`](Self::solution) avoids that.
    pub fn best_moves(&self, state: &P::State) -> Vec<P::Move> {
        let mut moves = Vec::new();
        if let Some(distance) = self.distance(state) {
            self.routes()
                .each_best_move(state, distance, |step| moves.push(step.mv.clone()));
        }
        moves
    }

    /// Of the optimal solutions that repeat no state, the first in move order. Its statistics are
    /// all zero, since nothing is searched.
    ///
    /// # Errors
    /// If no goal can be reached, if the state is outside what the table explored, or if the cost
    /// of the fewest moves overflows. A state beyond the radius gives [`Limit::Cost`].
    pub fn solution(&self, state: &P::State) -> Result<Solution<P::Move>, SearchError> {
        let puzzle = self.puzzle();
        let no_work = Stats::default();
        if let Some(steps) = self.routes().first(state, 0) {
            let froms = std::iter::once(state).chain(steps.iter().map(|step| &step.state));
            let mut costs = froms
                .zip(&steps)
                .map(|(from, step)| cost_of(puzzle, from, &step.mv));
            let cost = costs.try_fold(0, Cost::checked_add);
            let cost = cost.ok_or(SearchError::CostOverflow { stats: no_work })?;
            if !puzzle.is_goal(steps.last().map_or(state, |step| &step.state)) {
                return Err(SearchError::no_goal());
            }
            let moves = steps.into_iter().map(|step| step.mv).collect();
            return Ok(Solution::new(moves, cost, self.metric.guarantee(), no_work));
        }
        validate_start(puzzle, state)?;
        Err(match self.look_up(state) {
            Distance::NoWay => SearchError::Unsolvable { stats: no_work },
            Distance::Beyond(_) => SearchError::stopped(Limit::Cost, no_work),
            Distance::Unexplored => SearchError::InvalidStart {
                reason: "the start of the table does not reach this state".to_owned(),
            },
            Distance::Exactly(_) => SearchError::broken_rule(
                "no move leads nearer to a goal. `predecessors` must agree with `moves`, and \
                 `goals` with `is_goal`",
            ),
        })
    }

    /// The number of optimal solutions: 1 at a goal, and 0 where there is no
    /// [`distance`](Self::distance). It visits only the states that lie on them.
    ///
    /// `None` if they are too many to count: more than a `u128` holds, or endlessly many because
    /// they can go round a cycle that costs nothing.
    pub fn solution_count(&self, state: &P::State) -> Option<u128> {
        let Self {
            states, distances, ..
        } = self;
        let Some(id) = self.find(state).filter(|&id| distances.get(id).is_some()) else {
            return Some(0);
        };
        count_paths(id..id + 1, |id, next| {
            let distance = distances.get(id).unwrap_or(0);
            self.routes()
                .each_best_move(states.state(id), distance, |step| next.push(step.id));
        })
    }

    /// Each distance that occurs, ascending, with the number of states at it.
    pub fn counts_by_distance(&self) -> impl Iterator<Item = (Cost, usize)> {
        self.distances.counts()
    }

    /// The states at exactly `distance` from their nearest goal, in the same order on every run.
    pub fn states_at(&self, distance: Cost) -> impl ExactSizeIterator<Item = &P::State> {
        self.distances.at(distance).map(|id| self.states.state(id))
    }

    fn routes(&self) -> Routes<'_, P, impl Fn(&P::State) -> Option<Id>> {
        Routes {
            puzzle: self.puzzle(),
            metric: self.metric,
            distances: &self.distances,
            find: |state: &P::State| self.find(state),
        }
    }

    /// The number of `state`, or of the state that stands for it.
    #[inline]
    fn find(&self, state: &P::State) -> Option<Id> {
        let puzzle = self.puzzle();
        self.states.find(puzzle, &stored_form(puzzle, state))
    }
}

impl<P: Puzzle> Clone for DistanceTable<'_, P> {
    fn clone(&self) -> Self {
        Self {
            puzzle: match &self.puzzle {
                Held::Borrowed(puzzle) => Held::Borrowed(puzzle),
                Held::Owned(puzzle, clone) => Held::Owned(clone(puzzle), *clone),
            },
            states: self.states.clone(),
            distances: self.distances.clone(),
            origin: self.origin.clone(),
            ..*self
        }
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
