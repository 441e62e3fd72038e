//! Bidirectional A*. Each side is an A* towards the other's end, and each state that it opens is looked up
//! on the other side. The search ends when its best meeting costs no more than a bound that holds for all
//! other solutions. The order of each side, and that bound, depend on what is known of the heuristics:
//!
//! | Heuristics | Priority | Bound, from the two lowest priorities | Turn |
//! |---|---|---|---|
//! | consistent: BAE* (Sadhukhan, 2012) | `f + g - back` | their mean | the shorter queue |
//! | only admissible: MM (Holte et al., 2016) | `max(f, 2g)` | the lower one | the lower priority |
//!
//! `back` is the other heuristic's estimate of the way so far, so `g - back` is its error. BAE* relies on
//! consistency along paths that neither side has seen, so no search can verify that.

use std::{iter, ops::Deref};

use super::Search;
use super::undirected::Doubting;
use crate::budget::{Budget, Stop};
use crate::collections::{Id, Queue, Store};
use crate::engine::driver::{Begin, Run, validate_heuristic};
use crate::engine::guide::{CostModel, Guide, MemoOf, WholeCosts, any_on_route};
use crate::engine::moves::{Side, stored_form};
use crate::engine::route::Route;
use crate::engine::tree::{Label, Opened, Tree};
use crate::error::{Limit, SearchError};
use crate::heuristic::Heuristic;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle, Reversible};
use crate::solution::{Guarantee, Solution};

impl<P: Puzzle> Search<'_, P> {
    /// A\* from both ends: a solution of least cost. `to_goal` estimates the cost from a state to the
    /// nearest goal, and `to_start` that from the start to a state. With both always 0, this is
    /// bidirectional Dijkstra.
    ///
    /// Neither may overestimate. If both also [say that they are consistent](Heuristic::is_consistent), as
    /// those of `tiles` do and a closure in [`Consistent`](crate::algorithms::Consistent) does, it can stop
    /// much sooner. Otherwise it is often no faster than A\*.
    ///
    /// ```
    /// # #[cfg(feature = "tiles")] {
    /// use fewest::Search;
    /// use fewest::tiles::{Manhattan, SlidingPuzzle};
    ///
    /// let (puzzle, board) = (SlidingPuzzle::new(&"123804765".parse()?)?, "270683451".parse()?);
    /// let (start, to_start) = (puzzle.state(&board)?, Manhattan::towards(&board));
    /// let found = Search::new(&puzzle).bidirectional_astar(&start, &Manhattan, &to_start)?;
    /// assert_eq!(found.cost(), 22);
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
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

/// The heuristics to the goals and to the starts. As one heuristic, it keeps the memos of both.
#[derive(Clone, Copy, Debug)]
struct Both<G, S>(G, S);

type Memos<P, G, S> = (MemoOf<P, G>, MemoOf<P, S>);

impl<P: Puzzle, G, S> Heuristic<P> for Both<G, S>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    type Memo = Memos<P, G, S>;

    fn memo(&self, puzzle: &P, state: &P::State) -> Self::Memo {
        (self.0.memo(puzzle, state), self.1.memo(puzzle, state))
    }

    #[inline]
    fn update(
        &self,
        puzzle: &P,
        memo: &mut Self::Memo,
        parent: &P::State,
        mv: P::Move,
        child: &P::State,
    ) {
        self.0
            .update(puzzle, &mut memo.0, parent, mv.clone(), child);
        self.1.update(puzzle, &mut memo.1, parent, mv, child);
    }

    #[inline]
    fn prepare(&self, puzzle: &P, memos: &mut dyn Iterator<Item = (&mut Self::Memo, Cost)>) {
        for ((ahead, back), _) in memos {
            self.0.prepare(puzzle, &mut iter::once((ahead, Cost::MAX)));
            self.1.prepare(puzzle, &mut iter::once((back, Cost::MAX)));
        }
    }

    #[inline]
    fn estimate(&self, puzzle: &P, state: &P::State, memo: &Self::Memo) -> Cost {
        self.0.estimate(puzzle, state, &memo.0)
    }
}

/// One end of the search.
struct End<S, Memo: Copy> {
    tree: Tree<S, Memo>,
    open: OpenEnd,
}

struct OpenEnd {
    queue: Queue,
    /// No state that waits has a lower priority.
    lowest: Cost,
    /// The states that have been opened since the other side was last asked for them.
    opened: Vec<Id>,
}

pub(crate) struct BidirectionalRun<P: Puzzle, G, S, C = WholeCosts>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    heuristics: Both<G, S>,
    are_consistent: bool,
    costs: C,
    ends: [End<P::State, Memos<P, G, S>>; 2],
    /// The side that expands.
    side: Side,
    /// No solution that is still to be found costs less.
    proved: Cost,
    /// The cheapest meeting so far, with its state's number on each side.
    best: Option<(Cost, [Id; 2])>,
}

impl<P: Reversible, G, S, C: CostModel> BidirectionalRun<P, G, S, C>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    /// A search in which the starts and the goals are open.
    pub(crate) fn new(
        BidirectionalAStar(heuristics): BidirectionalAStar<G, S>,
        costs: C,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let mut end = || {
            let open = OpenEnd {
                queue: Queue::new(&mut budget.memory)?,
                lowest: 0,
                opened: Vec::new(),
            };
            Ok::<_, Limit>(End {
                tree: Tree::new(puzzle, budget),
                open,
            })
        };
        let mut run = Self {
            are_consistent: heuristics.0.is_consistent() && heuristics.1.is_consistent(),
            heuristics,
            costs,
            ends: [end()?, end()?],
            side: Side::Forward,
            proved: 0,
            best: None,
        };
        let starts = starts.iter().map(|start| (Side::Forward, start.clone()));
        let goals = puzzle
            .goals()
            .into_iter()
            .map(|goal| (Side::Backward, goal));
        for (side, root) in starts.chain(goals) {
            run.side = side;
            let terms = run.terms();
            let guide = Guide::new(puzzle, &run.heuristics).with(costs);
            let End { tree, open } = &mut run.ends[side as usize];
            if let Some(root) = tree.add_root(guide, &root, budget)? {
                open.push(guide, terms, &tree.store, root, budget)?;
            }
            run.look_for_meetings(puzzle, budget);
        }
        Ok(run)
    }

    /// Expands states until the best meeting is proved optimal, or a side has none left.
    pub(crate) fn search(&mut self, puzzle: &P, budget: &mut Budget) -> Result<(), Stop> {
        loop {
            if !self.ends[self.side as usize].tree.is_waiting() {
                self.side = self.next_side();
            }
            let End { tree, open } = &mut self.ends[self.side as usize];
            if open.queue.is_empty() {
                return Ok(());
            }
            tree.pause_or_make_room(puzzle, budget)?;
            let (priority, id) = open.queue.pop(budget)?;
            open.lowest = priority;

            let [forward, backward] = self.ends.each_ref().map(|end| end.open.lowest);
            let bound = if self.are_consistent {
                self.costs.mean(forward, backward)
            } else {
                forward.min(backward)
            };
            // Paths past the cost limit are not queued, so the queues prove nothing beyond it.
            let past_limit = budget
                .ceiling
                .limit()
                .map_or(Cost::MAX, |limit| limit.saturating_add(1));
            self.proved = self.proved.max(bound.min(past_limit));
            let is_optimal = self.best.is_some_and(|(cost, _)| cost <= self.proved);
            if is_optimal || budget.ceiling.add(self.proved, 0).is_none() {
                return Ok(());
            }
            budget.bound = self.proved;
            match self.ends[self.side as usize].tree.close(id) {
                Some(_) => self.expand(puzzle, id, budget)?,
                None => budget.upkeep()?,
            }
        }
    }

    fn next_side(&self) -> Side {
        let [forward, backward] = self.ends.each_ref().map(|End { open, .. }| {
            let is_judged_by_priority = !self.are_consistent && !open.queue.is_empty();
            (
                if is_judged_by_priority {
                    open.lowest
                } else {
                    0
                },
                open.queue.len(),
            )
        });
        if forward <= backward {
            Side::Forward
        } else {
            Side::Backward
        }
    }

    fn terms(&self) -> Terms {
        Terms {
            side: self.side,
            are_consistent: self.are_consistent,
            best: self.best.map(|(cost, _)| cost),
        }
    }

    #[inline]
    fn expand(&mut self, puzzle: &P, id: Id, budget: &mut Budget) -> Result<(), Stop> {
        let terms = self.terms();
        let guide = Guide::new(puzzle, &self.heuristics).with(self.costs);
        let End { tree, open } = &mut self.ends[self.side as usize];
        let plan = tree.plan(&open.queue, budget);
        tree.expand(
            guide,
            self.side,
            (id, plan),
            budget,
            #[inline(always)]
            |store, child, budget| open.push(guide, terms, store, child, budget),
        )?;
        if !tree.is_waiting() {
            self.look_for_meetings(puzzle, budget);
        }
        Ok(())
    }

    /// Asks the other side for each state that this one has opened.
    fn look_for_meetings(&mut self, puzzle: &P, budget: &mut Budget) {
        let [forward, backward] = &mut self.ends;
        let (End { tree, open }, other) = match self.side {
            Side::Forward => (forward, &backward.tree.store),
            Side::Backward => (backward, &forward.tree.store),
        };
        let own = &tree.store;
        if open.opened.len() > MAX_UNFETCHED {
            for &id in &open.opened {
                other.prefetch_slot(puzzle, other.key(puzzle, own.state(id)));
            }
        }
        for id in open.opened.drain(..) {
            if let Some(twin) = other.find(puzzle, own.state(id))
                && let Some(cost) = budget
                    .ceiling
                    .admit(self.costs.add(own.label(id).g, other.label(twin).g))
                && self.best.is_none_or(|(best, _)| cost < best)
            {
                let ids = if self.side == Side::Forward {
                    [id, twin]
                } else {
                    [twin, id]
                };
                self.best = Some((cost, ids));
            }
        }
        budget.hold(own.len() as usize + other.len() as usize);
    }

    /// The stored states from a start to a goal by the best meeting, and its cost.
    pub(crate) fn best_path(&self) -> Option<(Vec<&P::State>, Cost)> {
        let (cost, [before, after]) = self.best?;
        let [forward, backward] = &self.ends;
        let mut path = forward.tree.path_to(before);
        path.extend(backward.tree.path_to(after).into_iter().rev().skip(1));
        Some((path, cost))
    }

    /// The best solution so far, with what follows for it from this lower `bound`.
    fn found(
        &self,
        puzzle: &P,
        starts: &[P::State],
        bound: Cost,
    ) -> Result<(Route<P::Move>, Guarantee), Stop> {
        let (path, _) = self.best_path().ok_or(Stop::Exhausted)?;
        let route = Route::through(puzzle, starts, &path, Metric::Cost)?;
        let to_start = Guide::new(puzzle, &*self.heuristics.1);
        let has_overestimated = Guide::new(puzzle, &*self.heuristics.0)
            .overestimates_stored(starts, &route)
            || any_on_route(puzzle, starts, &route, |state, g| {
                to_start.estimate(&stored_form(puzzle, state)) > g
            });
        let guarantee = if has_overestimated {
            Guarantee::Unproved
        } else {
            route.guarantee_by(bound)
        };
        Ok((route, guarantee))
    }
}

/// Look-ups of up to so many states are not worth fetching ahead.
const MAX_UNFETCHED: usize = 4;

/// What a side's priorities depend on.
#[derive(Clone, Copy)]
struct Terms {
    side: Side,
    are_consistent: bool,
    /// The cost of the best meeting so far.
    best: Option<Cost>,
}

impl OpenEnd {
    /// Queues a state that has been opened, unless no solution through it is possible, allowed, or cheaper
    /// than the best so far.
    #[inline(always)]
    fn push<P: Puzzle, G, S>(
        &mut self,
        Guide {
            puzzle,
            heuristic,
            costs,
        }: Guide<P, Both<G, S>, impl CostModel>,
        Terms {
            side,
            are_consistent,
            best,
        }: Terms,
        store: &Store<P::State, Label<Memos<P, G, S>>>,
        Opened {
            id, g, h: to_goal, ..
        }: Opened,
        budget: &mut Budget,
    ) -> Result<(), Limit>
    where
        G: Deref<Target: Heuristic<P>>,
        S: Deref<Target: Heuristic<P>>,
    {
        let &(ref state, Label { memo, .. }) = store.node(id);
        let to_start = heuristic.1.estimate(puzzle, state, &memo.1);
        let [ahead, back] = match side {
            Side::Forward => [to_goal, to_start],
            Side::Backward => [to_start, to_goal],
        };
        let f = costs.f(g, ahead, &mut budget.ceiling);
        let Some(f) = f.filter(|&f| best.is_none_or(|best| f < best)) else {
            return Ok(());
        };
        let priority = if are_consistent {
            costs.add(f, g.saturating_sub(back))
        } else {
            costs.add(g, g).map(|twice| twice.max(f))
        };
        let priority = priority.unwrap_or(Cost::MAX);
        self.lowest = self.lowest.min(priority);
        budget.memory.push(&mut self.opened, id)?;
        self.queue.push(priority, ahead, id, &mut budget.memory)
    }
}

impl<P: Reversible, G, S> Run<P> for BidirectionalRun<P, G, S>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(Route<P::Move>, Guarantee), Stop> {
        self.search(puzzle, budget)?;
        self.found(puzzle, starts, Cost::MAX)
    }

    fn lower_bound(&self) -> Cost {
        self.best
            .map_or(self.proved, |(cost, _)| cost.min(self.proved))
    }

    fn nearest(&self, puzzle: &P, starts: &[P::State]) -> Option<Route<P::Move>> {
        let path = self.ends[Side::Forward as usize].tree.path_to_nearest()?;
        Route::through(puzzle, starts, &path, Metric::Cost).ok()
    }

    fn best(&self, puzzle: &P, starts: &[P::State]) -> Option<(Route<P::Move>, Guarantee)> {
        self.found(puzzle, starts, self.proved).ok()
    }
}

impl<P: Reversible, G, S> Begin<P> for BidirectionalAStar<G, S>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    type Run = Doubting<BidirectionalRun<P, G, S>, P::State>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.0.0)?;
        validate_heuristic(puzzle, &*self.0.1)
    }

    fn begin(
        self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Self::Run, Stop> {
        BidirectionalRun::new(self, WholeCosts, puzzle, starts, budget).map(Doubting::new)
    }
}
