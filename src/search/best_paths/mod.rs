//! All optimal solutions at once, as a graph.
//!
//! [`ancestry`] finds the stored states that lie on one. Those are then walked again from the real
//! starts, which gives their moves.

mod ancestry;

use std::fmt;

pub(crate) use ancestry::AtGoal;

use super::astar::AStar;
use crate::budget::{Budget, Stop, owned_bytes};
use crate::collections::{Arena, NO_ID, Store};
use crate::engine::driver::least_cost_unless;
use crate::engine::guide::Guide;
use crate::engine::moves::{each_child, stored_form};
use crate::engine::paths::{Links, PathCursor};
use crate::engine::tree::Label;
use crate::error::{Limit, SearchError};
use crate::heuristic::Heuristic;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};
use crate::replay::replay;
use crate::search::Search;
use crate::solution::{Guarantee, Solution};
use crate::stats::Stats;

impl<'a, P: Puzzle> Search<'a, P> {
    /// Every solution of least cost from the best of `starts`, provided that `heuristic` never
    /// overestimates: to count them, to list them, or for the states on any of them.
    ///
    /// It takes about the time and memory of [A\*](Self::astar), however many solutions there are,
    /// and then expands each state on one again. Those are the real states, so a
    /// [canonical form](Puzzle::canonical) saves nothing there.
    /// Without a heuristic, pass `&|_: &State| 0`.
    ///
    /// ```
    /// use fewest::{Search, from_unit_fn};
    ///
    /// let grid = from_unit_fn(|&(x, y): &(u8, u8)| [(x + 1, y), (x, y + 1)], |&at| at == (3, 2));
    /// let best = Search::new(&grid).best_paths([(0, 0)], &|_: &(u8, u8)| 0)?;
    ///
    /// assert_eq!((best.cost(), best.count(), best.states().len()), (5, Some(10), 12));
    /// let (start, first) = best.solutions().next().unwrap()?;
    /// assert!(first.states(&grid, start).eq([(0, 0), (1, 0), (2, 0), (3, 0), (3, 1), (3, 2)]));
    /// # Ok::<(), fewest::SearchError>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn best_paths<H: Heuristic<P> + ?Sized>(
        &self,
        starts: impl IntoIterator<Item = P::State>,
        heuristic: &H,
    ) -> Result<BestPaths<'a, P>, SearchError> {
        let puzzle = self.puzzle;
        let mut driver = self.driver(AStar::new(heuristic), Vec::from_iter(starts));
        driver.search(puzzle, &mut self.budget(), |astar, starts, budget| {
            let ancestry =
                astar
                    .search
                    .find_all(Guide::new(puzzle, heuristic), AtGoal::Stop, budget)?;
            let store = &astar.search.tree.store;
            let has_overestimated = ancestry.states.iter().any(|&id| {
                let &(ref state, Label { g, memo, .. }) = store.node(id);
                g.saturating_add(heuristic.estimate(puzzle, state, &memo)) > ancestry.cost
            });
            let cost_of = |state: &P::State| {
                let id = store.find(puzzle, &stored_form(puzzle, state))?;
                (ancestry.numbers[id as usize] != NO_ID).then_some(store.label(id).g)
            };
            let guarantee = least_cost_unless(has_overestimated);
            BestPaths::new(puzzle, starts, (ancestry.cost, guarantee), cost_of, budget)
        })
    }
}

/// All the solutions of least cost. [`Search::best_paths`] finds them.
pub struct BestPaths<'a, P: Puzzle> {
    puzzle: &'a P,
    states: Store<P::State, ()>,
    /// Only goals have no links.
    links: Links,
    /// The move of each link.
    moves: Arena<P::Move>,
    cost: Cost,
    guarantee: Guarantee,
    stats: Stats,
}

impl<'a, P: Puzzle> BestPaths<'a, P> {
    /// Walks the solutions of this `cost`. `cost_of` gives the cost from the starts of a state that lies
    /// on one.
    fn new(
        puzzle: &'a P,
        starts: &[P::State],
        (cost, guarantee): (Cost, Guarantee),
        cost_of: impl Fn(&P::State) -> Option<Cost>,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let mut states = Store::hashed();
        let mut links = Links::default();
        let mut moves = Arena::new();
        for start in starts {
            budget.upkeep()?;
            if cost_of(start) == Some(0) {
                states.add(puzzle, start.clone(), (), &mut budget.memory)?;
            }
        }
        links.starts = states.len();
        let mut id = 0;
        while let Some(state) = states.get(id).cloned() {
            budget.expand()?;
            let so_far = cost_of(&state);
            let first = moves.len();
            if !puzzle.is_goal(&state) {
                each_child(puzzle, &state, Metric::Cost, |mv, child, length| {
                    if cost_of(&child).is_some_and(|cost| cost.checked_sub(length) == so_far) {
                        let memory = &mut budget.memory;
                        links.add(states.add(puzzle, child, (), memory)?.id, memory)?;
                        memory.charge(
                            P::as_successor(&mv).map_or(0, |(child, _)| owned_bytes(puzzle, child)),
                        )?;
                        moves.push(mv, memory)?;
                    }
                    Ok::<_, Limit>(())
                })?;
                if moves.len() == first {
                    return Err(Stop::LostMove);
                }
            }
            links.end_state(&mut budget.memory)?;
            id += 1;
        }
        Ok(Self {
            puzzle,
            states,
            links,
            moves,
            cost,
            guarantee,
            stats: budget.stats(),
        })
    }

    /// The cost of each.
    #[must_use]
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// [`LeastCost`](Guarantee::LeastCost), or [`Unproved`](Guarantee::Unproved) if the heuristic was seen to
    /// overestimate.
    #[must_use]
    pub fn guarantee(&self) -> Guarantee {
        self.guarantee
    }

    /// How many there are. `None` if they are too many to count: more than a `u128` holds, or
    /// endlessly many because they can go round a cycle that costs nothing.
    #[must_use]
    pub fn count(&self) -> Option<u128> {
        self.links.count()
    }

    /// The states on any of them, starts and goals included, each once. Those on a cycle that costs
    /// nothing are among them.
    #[must_use]
    pub fn states(&self) -> impl ExactSizeIterator<Item = &P::State> {
        (0..self.states.len()).map(|id| self.states.state(id))
    }

    /// Each that repeats no state, with its start: lazily, in the order of the starts and then in move
    /// order. An item is an error only if the puzzle [breaks a rule](SearchError::BrokenRule).
    pub fn solutions(
        &self,
    ) -> impl Iterator<Item = Result<(&P::State, Solution<P::Move>), SearchError>> {
        let mut cursor = PathCursor::new(&self.links);
        std::iter::from_fn(move || Some(self.solution(cursor.advance(&self.links)?)))
    }

    /// The work that finding them took.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }

    fn solution(&self, path: &PathCursor) -> Result<(&P::State, Solution<P::Move>), SearchError> {
        let start = self.states.state(path.start());
        let moves: Vec<_> = path.links().map(|link| self.moves[link].clone()).collect();
        match replay(self.puzzle, start, &moves) {
            Ok(end) if end.is_solved() => Ok((
                start,
                Solution::new(moves, end.cost(), self.guarantee, self.stats),
            )),
            Ok(_) => Err(SearchError::no_goal()),
            Err(_) => Err(SearchError::lost_move()),
        }
    }
}

impl<P: Puzzle> fmt::Debug for BestPaths<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BestPaths")
            .field("cost", &self.cost)
            .field("states", &self.states.len())
            .finish_non_exhaustive()
    }
}
