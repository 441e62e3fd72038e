//! All optimal solutions at once, as a graph.
//!
//! A* goes on until every state that could lie on one has been expanded, and notes each further
//! parent that ties with a state's first. The states from which those links lead on to a goal are
//! then walked again from the real starts, which gives their moves.

use std::fmt;

use super::astar::AStarRun;
use super::count_paths;
use crate::budget::Budget;
use crate::collections::{Arena, Id, NO_ID, Store};
use crate::engine::edges::{ByCost, each_child, stored_form};
use crate::engine::route::Route;
use crate::engine::{self, Stop, Task, finish};
use crate::{
    Cost, Guarantee, Heuristic, Limit, Metric, Puzzle, Search, SearchError, Solution, Stats,
};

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
    /// let (_start, first) = best.solutions().next().unwrap()?;
    /// assert_eq!(first.moves(), [0, 0, 0, 1, 1]);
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
        let (puzzle, mut starts) = (self.puzzle, Vec::from_iter(starts));
        engine::validate_heuristic(puzzle, heuristic)?;
        engine::screen(puzzle, &mut starts)?;
        let budget = &mut Budget::new(&self.limits);
        budget.counts.iterations = 1;
        search(puzzle, &starts, heuristic, budget).map_err(|stop| stop.into_error(budget))
    }
}

/// All the solutions of least cost. [`Search::best_paths`] finds them.
pub struct BestPaths<'a, P: Puzzle> {
    puzzle: &'a P,
    /// Each with the end of its moves in `moves`. Only goals have none.
    states: Store<P::State, usize>,
    moves: Arena<(P::Move, Id)>,
    /// So many of the states, from the first, are starts.
    starts: Id,
    cost: Cost,
    stats: Stats,
}

fn search<'a, P: Puzzle, H: Heuristic<P> + ?Sized>(
    puzzle: &'a P,
    starts: &[P::State],
    heuristic: &H,
    budget: &mut Budget,
) -> Result<BestPaths<'a, P>, Stop> {
    let mut astar = AStarRun::<_, _, _, true>::new(puzzle, heuristic, ByCost);
    astar.plant(puzzle, starts, budget)?;
    let (mut goals, mut least) = (Vec::new(), None);
    while let Some(id) = finish(|| astar.close_next(puzzle, budget))? {
        if least.is_some_and(|least| astar.lower_bound > least) {
            break;
        } else if puzzle.is_goal(astar.tree.store.state(id)) {
            least.get_or_insert(astar.tree.store.label(id).cost);
            budget.memory.push(&mut goals, id)?;
        } else {
            astar.expand(puzzle, id, budget)?;
        }
    }
    let cost = least.ok_or(Stop::Exhausted)?;
    let is_on_a_path = mark_ancestors(&astar, goals, budget)?;
    let store = &astar.tree.store;
    // The cost from the starts of a state that lies on a path.
    let cost_of = |state: &P::State| {
        let id = store.find(puzzle, &stored_form(puzzle, state))?;
        is_on_a_path[id as usize].then_some(store.label(id).cost)
    };

    let (mut states, mut moves) = (Store::hashed(), Arena::new());
    for start in starts.iter().filter(|start| cost_of(start) == Some(0)) {
        states.add(puzzle, start.clone(), 0, &mut budget.memory)?;
    }
    let (starts, mut id) = (states.len(), 0);
    while let Some(state) = states.get(id).cloned() {
        budget.expand()?;
        let (so_far, first) = (cost_of(&state), moves.len());
        if !puzzle.is_goal(&state) {
            each_child(puzzle, &state, Metric::Cost, |mv, child, length| {
                if cost_of(&child).is_some_and(|cost| cost.checked_sub(length) == so_far) {
                    let child = states.add(puzzle, child, 0, &mut budget.memory)?;
                    moves.push((mv, child.id), &mut budget.memory)?;
                }
                Ok::<_, Limit>(())
            })?;
            if moves.len() == first {
                return Err(Route::<P>::lost().into());
            }
        }
        *states.label_mut(id) = moves.len();
        id += 1;
    }
    Ok(BestPaths {
        puzzle,
        states,
        moves,
        starts,
        cost,
        stats: budget.stats(),
    })
}

/// For each state, whether it is one of `found` or lies on a cheapest way to one.
fn mark_ancestors<P: Puzzle, H: Heuristic<P> + ?Sized>(
    astar: &AStarRun<P, &H, ByCost, true>,
    mut found: Vec<Id>,
    budget: &mut Budget,
) -> Result<Vec<bool>, Limit> {
    let (store, mut ties) = (&astar.tree.store, Vec::new());
    for &(id, parent, cost) in astar.open.ties.iter() {
        if cost == store.label(id).cost {
            budget.memory.push(&mut ties, (id, parent))?;
        }
    }
    ties.sort_unstable();
    let mut is_marked = budget.memory.filled(false, store.len() as usize)?;
    while let Some(id) = found.pop() {
        if id != NO_ID && !std::mem::replace(&mut is_marked[id as usize], true) {
            let others = ties[ties.partition_point(|tie| tie.0 < id)..].iter();
            let others = others.take_while(|tie| tie.0 == id).map(|tie| tie.1);
            for parent in others.chain([store.label(id).parent()]) {
                budget.memory.push(&mut found, parent)?;
            }
        }
    }
    Ok(is_marked)
}

impl<P: Puzzle> BestPaths<'_, P> {
    /// The cost of each.
    #[must_use]
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// How many there are. `None` if they are too many to count: more than a `u128` holds, or
    /// endlessly many because they can go round a cycle that costs nothing.
    #[must_use]
    pub fn count(&self) -> Option<u128> {
        count_paths(0..self.starts, |id, next| {
            next.extend(self.places(id).map(|place| self.moves[place].1));
        })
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
        let mut starts = 0..self.starts;
        // The states of a path, each with the places of the moves that are still to be tried.
        let mut path: Vec<(Id, std::ops::Range<usize>)> = Vec::new();
        // Free cycles make dead ends: states that lead on only through the path. They stay blocked
        // until a state before them that did lead to a goal leaves the path (Tarjan, 1973).
        let (mut blocked, mut is_blocked) = (Vec::new(), vec![false; self.states.len() as usize]);
        // So many states of the path, from the first, have led to a goal.
        let mut fruitful = 0;
        std::iter::from_fn(move || {
            loop {
                let next = match path.last_mut().map(|(id, places)| (*id, places.next())) {
                    None => starts.next()?,
                    Some((_, Some(place))) => self.moves[place].1,
                    Some((id, None)) => {
                        path.pop();
                        while fruitful > path.len() && is_blocked[id as usize] {
                            is_blocked[blocked.pop()? as usize] = false;
                        }
                        fruitful = fruitful.min(path.len());
                        continue;
                    }
                };
                if self.places(next).is_empty() {
                    fruitful = path.len();
                    let moves = path
                        .iter()
                        .map(|(_, places)| self.moves[places.start - 1].0);
                    let start = self
                        .states
                        .state(path.first().map_or(next, |first| first.0));
                    return Some(self.solution(start, &moves.collect::<Vec<_>>()));
                }
                if !std::mem::replace(&mut is_blocked[next as usize], true) {
                    blocked.push(next);
                    path.push((next, self.places(next)));
                }
            }
        })
    }

    /// The work that finding them took.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }

    fn solution<'s>(
        &self,
        start: &'s P::State,
        moves: &[P::Move],
    ) -> Result<(&'s P::State, Solution<P::Move>), SearchError> {
        let (puzzle, starts) = (self.puzzle, std::slice::from_ref(start));
        let route = Route::by_moves(Task { puzzle, starts }, 0, moves)?;
        Ok((
            start,
            route.into_solution(Guarantee::LeastCost, self.stats)?,
        ))
    }

    fn places(&self, id: Id) -> std::ops::Range<usize> {
        let first = id
            .checked_sub(1)
            .map_or(0, |before| *self.states.label(before));
        first..*self.states.label(id)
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
