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
use crate::collections::Id;
use crate::engine::edges::EitherWay;
use crate::engine::guide::Guide;
use crate::engine::measure::{ByCost, Measure};
use crate::engine::route::Route;
use crate::engine::tree::{Labelled, Tree};
use crate::engine::{Engine, Run, Step, Stop, Task, validate_heuristic};
use crate::{
    Cost, Guarantee, Heuristic, Limit, Metric, Puzzle, Reversible, Search, SearchError, Solution,
};
use side::{Both, Memos, Side};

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

type SideTree<P, G, S> = Tree<<P as Puzzle>::State, <P as Puzzle>::Move, Memos<P, G, S>>;

pub(crate) struct BidirectionalRun<P: Puzzle, G, S, M = ByCost>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    heuristics: Both<G, S>,
    measure: M,
    trees: [SideTree<P, G, S>; 2],
    sides: [Side; 2],
    /// The side that expands.
    side: usize,
    /// The cheapest meeting so far, with its state's number on each side.
    best: Option<(Cost, [Id; 2])>,
}

impl<P: Reversible, G, S, M: Measure> BidirectionalRun<P, G, S, M>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    /// A search in which the starts and the goals are open.
    pub(crate) fn new(
        BidirectionalAStar(heuristics): BidirectionalAStar<G, S>,
        measure: M,
        Task { puzzle, starts, .. }: Task<P>,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let mut run = Self {
            heuristics,
            measure,
            trees: [Tree::new(puzzle), Tree::new(puzzle)],
            sides: [Side::new(true, budget)?, Side::new(false, budget)?],
            side: FORWARD,
            best: None,
        };
        let starts = starts.iter().map(|start| (FORWARD, start.clone()));
        for (side, root) in starts.chain(puzzle.goals().into_iter().map(|goal| (BACKWARD, goal))) {
            run.side = side;
            let tree = &mut run.trees[side];
            let root = tree.plant(Guide::new(puzzle, &run.heuristics, measure), &root, budget)?;
            let best = run.best.map(|(cost, _)| cost);
            run.sides[side].visit(
                (puzzle, &run.heuristics, measure),
                tree.store(),
                root,
                best,
                budget,
            )?;
            run.look_for_meetings(puzzle, budget)?;
        }
        Ok(run)
    }

    /// Expands states until the best meeting is proved optimal, or a side has none left.
    pub(crate) fn search(&mut self, puzzle: &P, budget: &mut Budget) -> Step<()> {
        loop {
            let tree = &self.trees[self.side];
            if tree.seen.batch() == 0 || !tree.can_wait(&self.sides[self.side].queue, budget) {
                self.relax(puzzle, None, budget)?;
                self.look_for_meetings(puzzle, budget)?;
                self.side =
                    usize::from(self.sides[FORWARD].queue.len() > self.sides[BACKWARD].queue.len());
            }
            ready!(self.trees[self.side].ready(puzzle, budget))?;
            let side = &mut self.sides[self.side];
            let Some((priority, id)) = ready!(side.queue.pop(budget))? else {
                return Poll::Ready(Ok(()));
            };
            side.lowest = side.lowest.max(priority);
            let proved = self.proved();
            if self.best.is_some_and(|(cost, _)| cost <= proved)
                || budget.ceiling.add(proved, 0).is_none()
            {
                return Poll::Ready(Ok(()));
            }
            budget.bound = proved;
            match self.trees[self.side].close(id) {
                Some(_) => self.relax(puzzle, Some(id), budget)?,
                None => budget.upkeep()?,
            }
        }
    }

    /// No solution that is still to be found costs less.
    fn proved(&self) -> Cost {
        self.measure
            .mean(self.sides[FORWARD].lowest, self.sides[BACKWARD].lowest)
    }

    /// On the side that expands: relaxes the ways to the neighbours of a `parent`, or else to those that
    /// wait.
    #[inline]
    fn relax(&mut self, puzzle: &P, parent: Option<Id>, budget: &mut Budget) -> Result<(), Limit> {
        let guide = Guide::new(puzzle, &self.heuristics, self.measure);
        let edges = EitherWay(self.side == FORWARD, self.measure);
        let best = self.best.map(|(cost, _)| cost);
        let side = &mut self.sides[self.side];
        let visit = {
            #[inline(always)]
            move |store: &Labelled<_, _>, child, budget: &mut Budget| {
                side.visit(
                    (puzzle, guide.heuristic, guide.measure),
                    store,
                    child,
                    best,
                    budget,
                )
            }
        };
        let tree = &mut self.trees[self.side];
        match parent {
            Some(parent) => tree.expand(guide, edges, parent, budget, visit),
            None => tree.flush(guide, edges, budget, visit),
        }
    }

    /// Asks the other side for each state that this one has improved.
    fn look_for_meetings(&mut self, puzzle: &P, budget: &mut Budget) -> Result<(), Stop> {
        let side = &mut self.sides[self.side];
        if let Some(reason) = side.fault.take() {
            return Err(SearchError::WrongHeuristic { reason }.into());
        }
        let own = self.trees[self.side].store();
        let other = self.trees[1 - self.side].store();
        for &id in side
            .improved
            .iter()
            .filter(|_| self.trees[self.side].seen.is_large())
        {
            other.key(puzzle, own.state(id));
        }
        for id in side.improved.drain(..) {
            if let Some(twin) = other.find(puzzle, own.state(id))
                && let Some(cost) =
                    self.measure
                        .join(own.label(id).g, other.label(twin).g, &mut budget.ceiling)
                && budget.ceiling.admit(Some(cost)).is_some()
                && self.best.is_none_or(|(best, _)| cost < best)
            {
                let ids = if self.side == FORWARD {
                    [id, twin]
                } else {
                    [twin, id]
                };
                self.best = Some((cost, ids));
            }
        }
        budget.hold(own.len() as usize + other.len() as usize);
        Ok(())
    }

    /// The stored states from a start to a goal by the best meeting, and its cost.
    pub(crate) fn best_path(&self) -> Option<(Vec<&P::State>, Cost)> {
        let (cost, [before, after]) = self.best?;
        let mut path = self.trees[FORWARD].path_to(before);
        path.extend(
            self.trees[BACKWARD]
                .path_to(after)
                .into_iter()
                .rev()
                .skip(1),
        );
        Some((path, cost))
    }

    fn best_route(&self, task: Task<P>) -> Result<Route<P>, Stop> {
        let (path, _) = self.best_path().ok_or(Stop::Exhausted)?;
        Ok(Route::through(task, &path, Metric::Cost)?)
    }
}

impl<P: Reversible, G, S> Run<P> for BidirectionalRun<P, G, S>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)> {
        ready!(self.search(task.puzzle, budget))?;
        Poll::Ready(Ok((self.best_route(task)?, Guarantee::LeastCost)))
    }

    fn lower_bound(&self) -> Cost {
        self.best
            .map_or(self.proved(), |(cost, _)| cost.min(self.proved()))
    }

    fn nearest(&self, task: Task<P>) -> Option<Route<P>> {
        let path = self.trees[FORWARD].path_to(self.sides[FORWARD].nearest.get()?);
        Route::through(task, &path, Metric::Cost).ok()
    }

    fn best(&self, task: Task<P>) -> Option<(Route<P>, Guarantee)> {
        Some(self.best_route(task).ok()?.bounded_by(self.lower_bound()))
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

    fn begin(self, task: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        BidirectionalRun::new(self, ByCost, task, budget)
    }
}
