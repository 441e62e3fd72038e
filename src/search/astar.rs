//! A*, of which Dijkstra's algorithm is a special case.
//!
//! A state that is reached more cheaply is opened again, so the heuristic need not be consistent.

use std::ops::Deref;
use std::task::{Poll, ready};

use crate::budget::Budget;
use crate::collections::{Arena, Id, NO_ID, Queue, Recall, Store, cold_path};
use crate::engine::edges::{ByCost, Forward, Measure};
use crate::engine::explorer::{Child, Edge, Visitor};
use crate::engine::route::Route;
use crate::engine::tree::{Label, Nearest, Tree, Zero, relax};
use crate::engine::{Engine, Run, Step, Stop, Task, validate_heuristic};
use crate::{Cost, Guarantee, Heuristic, Limit, Puzzle, Search, SearchError, Solution};

/// A search that expands fewer states than this for each unit of cost heads straight for the goal.
const WIDE: u64 = 4;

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

pub(crate) struct AStarRun<
    P: Puzzle,
    H: Deref<Target: Heuristic<P>>,
    M = ByCost,
    const TIES: bool = false,
> {
    pub tree: Tree<P, MemoOf<P, H>>,
    pub open: Open<H, TIES>,
    pub measure: M,
    /// The highest priority that has come first. No solution is below it.
    pub lower_bound: Cost,
}

/// The memo of the heuristic that `H` points to.
pub(crate) type MemoOf<P, H> = <<H as Deref>::Target as Heuristic<P>>::Memo;

/// The states that wait, by cost plus estimate.
pub(crate) struct Open<H, const TIES: bool> {
    pub heuristic: H,
    pub queue: Queue,
    pub nearest: Nearest,
    /// If `TIES` says that all best ways are wanted: a state, a further parent, and the cost by that parent.
    pub ties: Arena<(Id, Id, Cost)>,
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Run<P> for AStarRun<P, H> {
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)> {
        let puzzle = task.puzzle;
        while let Some(id) = ready!(self.close_next(puzzle, budget))? {
            if puzzle.is_goal(self.tree.store.state(id)) {
                return Poll::Ready(Ok((self.route_to(task, id)?, Guarantee::LeastCost)));
            }
            self.expand(puzzle, id, budget)?;
        }
        Poll::Ready(Err(Stop::Exhausted))
    }

    fn lower_bound(&self) -> Cost {
        self.lower_bound
    }

    fn nearest(&self, task: Task<P>) -> Option<Route<P>> {
        self.route_to(task, self.open.nearest.get()?).ok()
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>, M: Measure, const TIES: bool>
    AStarRun<P, H, M, TIES>
{
    pub(crate) fn new(puzzle: &P, heuristic: H, measure: M) -> Self {
        Self {
            tree: Tree::new(puzzle, Recall::Number),
            open: Open {
                heuristic,
                queue: Queue::new(),
                nearest: Nearest::NONE,
                ties: Arena::new(),
            },
            measure,
            lower_bound: 0,
        }
    }

    /// Opens the starts.
    pub(crate) fn plant(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        starts.iter().try_for_each(|start| {
            let root = self
                .tree
                .plant(puzzle, &*self.open.heuristic, start, budget)?;
            self.open.push(root.id, 0, root.estimate, budget)
        })
    }

    /// Closes the open state with the lowest cost plus estimate, if there is one.
    #[inline(always)]
    pub(crate) fn close_next(
        &mut self,
        puzzle: &P,
        budget: &mut Budget,
    ) -> Poll<Result<Option<Id>, Limit>> {
        loop {
            if self.tree.has_batch() {
                cold_path();
                self.extend_batch(puzzle, budget)?;
            }
            ready!(self.tree.ready(puzzle, budget))?;
            let Some((priority, id)) = ready!(self.open.queue.pop(budget))? else {
                return Poll::Ready(Ok(None));
            };
            let label = self.tree.store.label_mut(id);
            if label.close() {
                budget.bound = budget.bound.max(label.cost);
                self.lower_bound = self.lower_bound.max(priority);
                return Poll::Ready(Ok(Some(id)));
            }
            cold_path();
        }
    }

    /// Only equally good states share a batch. A search that is not [`WIDE`] would waste most of one,
    /// and goes state by state.
    #[inline(always)]
    fn extend_batch(&mut self, puzzle: &P, budget: &mut Budget) -> Result<(), Limit> {
        match self.open.queue.tied() {
            Some(next) if budget.counts.expanded / WIDE > budget.bound => {
                self.tree.store.prefetch(next);
            }
            _ => (self.tree).flush(puzzle, &mut self.open, budget)?,
        }
        Ok(())
    }

    /// Opens the children of a state to which it is the cheapest way so far.
    #[inline(always)]
    pub(crate) fn expand(&mut self, puzzle: &P, id: Id, budget: &mut Budget) -> Result<(), Limit> {
        (self.tree).expand(puzzle, Forward(self.measure), id, &mut self.open, budget)
    }

    pub(crate) fn route_to(&self, task: Task<P>, id: Id) -> Result<Route<P>, SearchError> {
        Route::through(
            task,
            self.tree.path_to_root(id).into_iter().rev(),
            self.measure.metric(),
        )
    }
}

impl<H, const TIES: bool> Open<H, TIES> {
    /// Queues a state, unless no solution through it is possible or allowed.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        id: Id,
        cost: Cost,
        estimate: Cost,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        self.nearest.offer(id, estimate);
        match budget.ceiling.add_estimate(cost, estimate) {
            Some(total) => self.queue.push(total, estimate, id, &mut budget.memory),
            None => Ok(()),
        }
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>, const TIES: bool> Visitor<P, Label<MemoOf<P, H>>>
    for Open<H, TIES>
{
    const USES_MOVES: bool = size_of::<MemoOf<P, H>>() > 0;
    const BRANCHES: bool = true;

    #[inline(always)]
    fn came_from(label: &Label<MemoOf<P, H>>) -> Id {
        // A free move back may be a tie.
        if TIES { NO_ID } else { label.parent() }
    }

    #[inline(always)]
    fn label(
        &mut self,
        edge: Edge<P::Move>,
        parent: impl FnOnce() -> Label<MemoOf<P, H>>,
        budget: &mut Budget,
    ) -> Option<Label<MemoOf<P, H>>> {
        parent().extended(edge, &mut budget.ceiling)
    }

    #[inline(always)]
    fn visit(
        &mut self,
        puzzle: &P,
        store: &mut Store<P::State, Label<MemoOf<P, H>>>,
        child: Child<P, Label<MemoOf<P, H>>>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let (id, cost) = (child.seen.id, child.label.cost);
        if let Some(improved) = relax(puzzle, &*self.heuristic, store, &child) {
            self.push(id, cost, improved.estimate, budget)
        } else if TIES && cost == store.label(id).cost {
            self.ties
                .push((id, child.edge.parent, cost), &mut budget.memory)
        } else {
            Ok(())
        }
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Engine<P> for AStar<H> {
    type Run = AStarRun<P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.0)
    }

    fn begin(self, task: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        let mut run = AStarRun::new(task.puzzle, self.0, ByCost);
        run.plant(task.puzzle, task.starts, budget)?;
        Ok(run)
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
        self.0.lower_bound
    }
}
