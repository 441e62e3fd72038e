//! Bidirectional A*, as BAE* (Sadhukhan, 2012).
//!
//! Each side orders its states by cost plus estimate, as A* does, plus the *error* of the other
//! heuristic on the way so far: the cost, less that heuristic's estimate of the way back. With
//! consistent heuristics that priority never falls along a path, and no solution costs less than half
//! the sum of the two sides' lowest priorities. The search ends when its best meeting does not.

mod side;

use std::ops::Deref;
use std::task::{Poll, ready};

use crate::budget::Budget;
use crate::collections::{Id, NO_ID, Recall};
use crate::engine::edges::{Backward, ByCost, Forward};
use crate::engine::route::Route;
use crate::engine::tree::Tree;
use crate::engine::{Engine, Run, Step, Stop, Task, validate_heuristic};
use crate::{
    Cost, Guarantee, Heuristic, Limit, Metric, Puzzle, Reversible, Search, SearchError, Solution,
};
use side::{Both, Memos, Open, Side};

impl<P: Puzzle> Search<'_, P> {
    /// A\* from both ends: a solution of least cost. `to_goal` estimates the cost from a state to the
    /// nearest goal, and `to_start` that from the start to a state. With both always 0, this is
    /// bidirectional Dijkstra.
    ///
    /// **Both must be consistent:** 0 at their own end, and changed by no move by more than it
    /// costs, in the direction of that end. With a [canonical form](Puzzle::canonical), they must
    /// also be the same for symmetric states.
    ///
    /// ```
    /// use fewest::Search;
    /// use fewest::tiles::{Manhattan, SlidingPuzzle};
    ///
    /// let (puzzle, board) = (SlidingPuzzle::new(&"123804765".parse()?)?, "270683451".parse()?);
    /// let (start, to_start) = (puzzle.state(&board)?, Manhattan::towards(&board));
    /// let found = Search::new(&puzzle).bidirectional_astar(&start, &Manhattan, &to_start)?;
    /// assert_eq!(found.cost(), 22);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up. It is
    /// [`WrongHeuristic`](SearchError::WrongHeuristic) at the first inconsistent move that is met.
    pub fn bidirectional_astar<G: Heuristic<P> + ?Sized, S: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        to_goal: &G,
        to_start: &S,
    ) -> Result<Solution<P::Move>, SearchError>
    where
        P: Reversible,
    {
        self.run_from(BidirectionalAStar::new(to_goal, to_start), start)
    }
}

/// The algorithm of [`Search::bidirectional_astar`]. `G` and `S` [point to](crate::algorithms) the
/// heuristics. With several starts, `to_start` estimates the cost from the nearest.
#[derive(Clone, Copy, Debug)]
pub struct BidirectionalAStar<G, S>(Both<G, S>);

impl<G, S> BidirectionalAStar<G, S> {
    /// Bidirectional A\* with the heuristics that these point to.
    pub fn new(to_goal: G, to_start: S) -> Self {
        Self(Both(to_goal, to_start))
    }
}

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

type SideTree<P, G, S> = Tree<P, Memos<P, G, S>>;

pub(crate) struct BidirectionalRun<P: Puzzle, G, S>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    heuristics: Both<G, S>,
    trees: [SideTree<P, G, S>; 2],
    open: [Open; 2],
    /// The side that expands.
    side: usize,
    /// The cheapest meeting so far, with its state's number on each side.
    best: Option<(Cost, [Id; 2])>,
}

impl<P: Reversible, G, S> Run<P> for BidirectionalRun<P, G, S>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)> {
        let puzzle = task.puzzle;
        loop {
            // Only equally good states of one side share a batch.
            if !self.trees[self.side].has_batch() || self.open[self.side].queue.tied().is_none() {
                self.look_for_meetings(puzzle, budget)?;
                let [forward, backward] = self.open.each_ref().map(|open| open.queue.len());
                self.side = if forward <= backward {
                    FORWARD
                } else {
                    BACKWARD
                };
            }
            let (tree, open) = (&mut self.trees[self.side], &mut self.open[self.side]);
            ready!(tree.ready(puzzle, budget))?;
            let Some((priority, id)) = ready!(open.queue.pop(budget))? else {
                break;
            };
            open.lowest = open.lowest.max(priority);
            let is_open = tree.store.label_mut(id).close();
            let is_optimal = self.best.is_some_and(|(cost, _)| cost <= self.proved());
            if is_optimal || budget.ceiling.add(self.proved(), 0).is_none() {
                break;
            }
            if is_open {
                self.expand(puzzle, id, budget)?;
            }
        }
        Poll::Ready(
            self.best_route(task)
                .map(|route| (route, Guarantee::LeastCost)),
        )
    }

    fn lower_bound(&self) -> Cost {
        self.best
            .map_or(self.proved(), |(cost, _)| cost.min(self.proved()))
    }

    fn nearest(&self, task: Task<P>) -> Option<Route<P>> {
        let path = self.trees[FORWARD].path_to_root(self.open[FORWARD].nearest.get()?);
        Route::through(task, path.into_iter().rev(), Metric::Cost).ok()
    }

    fn best(&self, task: Task<P>) -> Option<(Route<P>, Guarantee)> {
        Some(self.best_route(task).ok()?.bounded_by(self.lower_bound()))
    }
}

impl<P: Reversible, G, S> BidirectionalRun<P, G, S>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    /// No solution that is still to be found costs less.
    fn proved(&self) -> Cost {
        let [forward, backward] = self.open.each_ref().map(|open| open.lowest);
        forward / 2 + backward / 2 + (forward | backward) % 2
    }

    fn side<'s>(
        &'s mut self,
        puzzle: &'s P,
        side: usize,
    ) -> (&'s mut SideTree<P, G, S>, Side<'s, P, G, S>) {
        let visitor = Side {
            puzzle,
            heuristics: &self.heuristics,
            is_forward: side == FORWARD,
            open: &mut self.open[side],
            best: self.best.map(|(cost, _)| cost),
            parent: (NO_ID, [0; 2]),
        };
        (&mut self.trees[side], visitor)
    }

    fn expand(&mut self, puzzle: &P, id: Id, budget: &mut Budget) -> Result<(), Limit> {
        budget.bound = self.lower_bound();
        let (tree, side) = &mut self.side(puzzle, self.side);
        if side.is_forward {
            tree.expand(puzzle, Forward(ByCost), id, side, budget)
        } else {
            tree.expand(puzzle, Backward(ByCost), id, side, budget)
        }
    }

    /// Ends the batch, and asks the other side for each state that this one has improved.
    fn look_for_meetings(&mut self, puzzle: &P, budget: &mut Budget) -> Result<(), Stop> {
        let (tree, side) = &mut self.side(puzzle, self.side);
        tree.flush(puzzle, side, budget)?;
        if let Some(reason) = side.open.fault.take() {
            return Err(SearchError::WrongHeuristic { reason }.into());
        }
        let (own, other) = (
            &self.trees[self.side].store,
            &self.trees[1 - self.side].store,
        );
        let improved = &mut self.open[self.side].improved;
        for &id in improved.iter().filter(|_| other.is_large()) {
            other.prefetch_look_up(own.state(id));
        }
        for id in improved.drain(..) {
            if let Some(twin) = other.find(puzzle, own.state(id))
                && let Some(cost) = budget
                    .ceiling
                    .add(own.label(id).cost, other.label(twin).cost)
                && self.best.is_none_or(|(best, _)| cost < best)
            {
                self.best = Some((
                    cost,
                    if self.side == FORWARD {
                        [id, twin]
                    } else {
                        [twin, id]
                    },
                ));
            }
        }
        budget.hold(own.len() as usize + other.len() as usize);
        Ok(())
    }

    fn best_route(&self, task: Task<P>) -> Result<Route<P>, Stop> {
        let (_, ids) = self.best.ok_or(Stop::Exhausted)?;
        let [before, after] =
            [FORWARD, BACKWARD].map(|side| self.trees[side].path_to_root(ids[side]));
        let states = before.into_iter().rev().chain(after.into_iter().skip(1));
        Ok(Route::through(task, states, Metric::Cost)?)
    }
}

impl<P: Reversible, G, S> Engine<P> for BidirectionalAStar<G, S>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    type Run = BidirectionalRun<P, G, S>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.0.0)?;
        validate_heuristic(puzzle, &*self.0.1)
    }

    fn begin(
        self,
        Task { puzzle, starts }: Task<P>,
        budget: &mut Budget,
    ) -> Result<Self::Run, Stop> {
        let mut run = BidirectionalRun {
            heuristics: self.0,
            trees: [(); 2].map(|()| Tree::new(puzzle, Recall::Number)),
            open: [(); 2].map(|()| Open::new()),
            side: FORWARD,
            best: None,
        };
        let starts = starts.iter().map(|start| (FORWARD, start.clone()));
        for (side, root) in starts.chain(puzzle.goals().into_iter().map(|goal| (BACKWARD, goal))) {
            run.side = side;
            let (tree, side) = &mut run.side(puzzle, side);
            side.plant(tree, &root, budget)?;
            run.look_for_meetings(puzzle, budget)?;
        }
        Ok(run)
    }
}
