//! A*, of which Dijkstra's algorithm is a special case. It expands the open state with the lowest
//! `f = g + h`, until that is a goal.
//!
//! A state that is reached more cheaply is opened again, so the heuristic need not be consistent.

use std::task::{Poll, ready};
use std::{hash::Hash, ops::Deref};

use crate::budget::Budget;
use crate::collections::{Id, Queue};
use crate::engine::edges::Forward;
use crate::engine::guide::{Guide, Nearest, Zero};
use crate::engine::measure::{ByCost, Measure};
use crate::engine::route::Route;
use crate::engine::tree::{Relaxed, Tree};
use crate::engine::{Engine, Run, Step, Stop, Task, validate_heuristic};
use crate::{Cost, Guarantee, Heuristic, Limit, Metric, Puzzle, Search, SearchError, Solution};

impl<P: Puzzle> Search<'_, P> {
    /// Dijkstra's algorithm, which is A\* with no heuristic: a solution of least cost.
    ///
    /// ```
    /// let puzzle = fewest::from_fn(|&n: &u32| [(n + 1, 2), (n * 2, 7)], |&n| n == 100);
    /// assert_eq!(fewest::Search::new(&puzzle).dijkstra(&1)?.cost(), 40);
    /// # Ok::<(), fewest::SearchError>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn dijkstra(&self, start: &P::State) -> Result<Solution<P::Move>, SearchError> {
        self.run_from(Dijkstra, start)
    }

    /// A\*: a solution of least cost, provided that `heuristic` never overestimates.
    ///
    /// ```
    /// let puzzle = fewest::from_unit_fn(|&n: &i32| [n + 7, n - 3], |&n| n == 100);
    /// let steps_left = |&n: &i32| u64::from(n.abs_diff(100) / 7);
    /// assert_eq!(fewest::Search::new(&puzzle).astar(&0, &steps_left)?.cost(), 20);
    /// # Ok::<(), fewest::SearchError>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn astar<H: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &H,
    ) -> Result<Solution<P::Move>, SearchError> {
        self.run_from(AStar::new(heuristic), start)
    }
}

/// The algorithm of [`Search::dijkstra`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Dijkstra;

/// The algorithm of [`Search::astar`]. `H` [points to](crate::algorithms) the heuristic.
#[derive(Clone, Copy, Debug)]
pub struct AStar<H>(H);

impl<H> AStar<H> {
    /// A\* with the heuristic that `heuristic` points to.
    pub fn new(heuristic: H) -> Self {
        Self(heuristic)
    }
}

/// A* under way. It is given the puzzle and the heuristic at each call, so its type names neither.
pub(crate) struct BestFirst<S, Mv, Memo> {
    pub tree: Tree<S, Mv, Memo>,
    pub open: OpenList,
}

/// The open states, by `f`.
pub(crate) struct OpenList {
    pub queue: Queue,
    /// The highest `f` that has come first. No solution is below it.
    pub lower_bound: Cost,
    pub nearest: Nearest,
}

impl<S: Clone + Eq + Hash, Mv: Copy, Memo: Copy> BestFirst<S, Mv, Memo> {
    /// A search in which the `starts` are open.
    pub(crate) fn new<P: Puzzle<State = S>>(
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl Measure>,
        starts: &[S],
        budget: &mut Budget,
    ) -> Result<Self, Limit> {
        let mut tree = Tree::new(guide.puzzle);
        let mut open = OpenList {
            queue: Queue::new(&mut budget.memory)?,
            lower_bound: 0,
            nearest: Nearest::NONE,
        };
        for start in starts {
            let root = tree.plant(guide, start, budget)?;
            open.push(guide.measure, root, budget)?;
        }
        Ok(Self { tree, open })
    }

    /// Expands states until a goal comes first.
    // Inlined, this loop is optimised again in each caller, which slows a rebuild.
    #[inline(never)]
    pub(crate) fn find_goal<P: Puzzle<State = S, Move = Mv>>(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl Measure>,
        budget: &mut Budget,
    ) -> Step<Id> {
        while let Some(id) = ready!(self.close_next(guide, budget))? {
            if guide.puzzle.is_goal(self.tree.store().state(id)) {
                return Poll::Ready(Ok(id));
            }
            self.expand(guide, id, budget)?;
        }
        Poll::Ready(Err(Stop::Exhausted))
    }

    /// Sees to it that the `g` of a `goal` is the cost of the path to it, and gives that path. A heuristic
    /// that overestimates can leave one of its states open, with a cheaper way that those after it
    /// have yet to hear of.
    pub(crate) fn settle<P: Puzzle<State = S, Move = Mv>>(
        &mut self,
        goal: Id,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl Measure>,
        budget: &mut Budget,
    ) -> Step<Vec<Id>> {
        let mut path = Vec::new();
        let mut unchecked = 0..0;
        let mut is_settled = false;
        loop {
            self.flush(guide, budget)?;
            if let Some(step) =
                unchecked.find(|&step| self.tree.store().label(path[step]).is_open())
            {
                ready!(self.tree.ready(guide.puzzle, budget))?;
                self.tree.close(path[step]);
                self.expand(guide, path[step], budget)?;
                is_settled = false;
            } else if is_settled {
                return Poll::Ready(Ok(path));
            } else {
                path = self.tree.ids_to(goal);
                unchecked = 0..path.len() - 1;
                is_settled = true;
            }
        }
    }

    /// Closes the open state with the lowest `f`, if there is one.
    #[inline]
    pub(crate) fn close_next<P: Puzzle<State = S, Move = Mv>>(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl Measure>,
        budget: &mut Budget,
    ) -> Poll<Result<Option<Id>, Limit>> {
        loop {
            if self.tree.seen.batch() > 0 && !self.tree.can_wait(&self.open.queue, budget) {
                self.flush(guide, budget)?;
            }
            ready!(self.tree.ready(guide.puzzle, budget))?;
            let Some((f, id)) = ready!(self.open.queue.pop(budget))? else {
                return Poll::Ready(Ok(None));
            };
            if let Some(g) = self.tree.close(id) {
                budget.bound = budget.bound.max(g);
                self.open.lower_bound = self.open.lower_bound.max(f);
                return Poll::Ready(Ok(Some(id)));
            }
            budget.upkeep()?;
        }
    }

    /// Opens the children of a state to which it is the cheapest way so far. Some may wait for that.
    #[inline(always)]
    pub(crate) fn expand<P: Puzzle<State = S, Move = Mv>>(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl Measure>,
        id: Id,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let open = &mut self.open;
        self.tree.expand(
            guide,
            Forward(guide.measure),
            id,
            budget,
            #[inline(always)]
            move |_, child, budget| open.push(guide.measure, child, budget),
        )
    }

    /// The same for the children that wait.
    #[inline(never)]
    pub(crate) fn flush<P: Puzzle<State = S, Move = Mv>>(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl Measure>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let open = &mut self.open;
        self.tree.flush(
            guide,
            Forward(guide.measure),
            budget,
            #[inline(always)]
            move |_, child, budget| open.push(guide.measure, child, budget),
        )
    }
}

impl OpenList {
    /// Queues a state that has been opened, unless no solution through it is possible or allowed.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        measure: impl Measure,
        state: Relaxed,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let Relaxed {
            id, g, h: Some(h), ..
        } = state
        else {
            return Ok(());
        };
        self.nearest.offer(id, g, h);
        let Some(f) = measure.f(g, h, &mut budget.ceiling) else {
            return Ok(());
        };
        let (priority, tie) = measure.rank(f, h, self.lower_bound);
        self.queue.push(priority, tie, id, &mut budget.memory)
    }
}

/// The memo of the heuristic that `H` points to.
pub(crate) type MemoOf<P, H> = <<H as Deref>::Target as Heuristic<P>>::Memo;

pub(crate) struct AStarRun<P: Puzzle, H: Deref<Target: Heuristic<P>>> {
    pub heuristic: H,
    pub search: BestFirst<P::State, P::Move, MemoOf<P, H>>,
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Run<P> for AStarRun<P, H> {
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)> {
        let guide = Guide::new(task.puzzle, &*self.heuristic, ByCost);
        let goal = ready!(self.search.find_goal(guide, budget))?;
        let route = Route::through(task, &self.search.tree.path_to(goal), Metric::Cost)?;
        Poll::Ready(Ok((route, Guarantee::LeastCost)))
    }

    fn lower_bound(&self) -> Cost {
        self.search.open.lower_bound
    }

    fn nearest(&self, task: Task<P>) -> Option<Route<P>> {
        let path = self.search.tree.path_to(self.search.open.nearest.get()?);
        Route::through(task, &path, Metric::Cost).ok()
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Engine<P> for AStar<H> {
    type Run = AStarRun<P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.0)
    }

    fn begin(self, task: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        let search = BestFirst::new(
            Guide::new(task.puzzle, &*self.0, ByCost),
            task.starts,
            budget,
        )?;
        Ok(AStarRun {
            heuristic: self.0,
            search,
        })
    }
}

/// A* without estimates, and so without a nearest state.
pub(crate) struct DijkstraRun<P: Puzzle>(AStarRun<P, &'static Zero>);

impl<P: Puzzle> Engine<P> for Dijkstra {
    type Run = DijkstraRun<P>;

    fn begin(self, task: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        AStar(&Zero).begin(task, budget).map(DijkstraRun)
    }
}

impl<P: Puzzle> Run<P> for DijkstraRun<P> {
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)> {
        self.0.step(task, budget)
    }

    fn lower_bound(&self) -> Cost {
        self.0.lower_bound()
    }
}
