//! Breadth-first search. States are numbered as they come, so a layer is a range of numbers and no
//! queue is needed.

use std::ops::Range;
use std::task::{Poll, ready};

use crate::budget::Budget;
use crate::collections::{Id, NO_ID, Recall, Store};
use crate::engine::edges::{ByMoves, Forward, stored_form};
use crate::engine::explorer::{Child, Edge, Explorer, Visitor};
use crate::engine::route::Route;
use crate::engine::tree::path_to_root;
use crate::engine::{Engine, Run, Step, Stop, Task};
use crate::{Cost, Guarantee, Limit, Metric, Puzzle, Search, SearchError, Solution};

/// New states are tested for goals so many at a time, which is faster than one by one.
const MAX_UNTESTED: Id = 32;

impl<P: Puzzle> Search<'_, P> {
    /// Breadth-first search: of the solutions with the fewest moves, the first in move order. With a
    /// [canonical form](Puzzle::canonical) it is any one of them.
    ///
    /// ```
    /// let puzzle = fewest::from_unit_fn(|&n: &u32| [n + 1, n * 2], |&n| n == 100);
    /// assert_eq!(fewest::Search::new(&puzzle).bfs(&1)?.cost(), 8);
    /// # Ok::<(), fewest::SearchError>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn bfs(&self, start: &P::State) -> Result<Solution<P::Move>, SearchError> {
        self.run_from(Bfs, start)
    }
}

/// The algorithm of [`Search::bfs`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Bfs;

pub(crate) struct BfsRun<P: Puzzle> {
    /// The label of a state is its parent.
    seen: Explorer<P, Id>,
    /// The states at `depth - 1` that have yet to be expanded.
    layer: Range<Id>,
    depth: Cost,
    /// The states before this one are no goals.
    tested: Id,
}

impl<P: Puzzle> Engine<P> for Bfs {
    type Run = BfsRun<P>;

    fn begin(
        self,
        Task { puzzle, starts }: Task<P>,
        budget: &mut Budget,
    ) -> Result<BfsRun<P>, Stop> {
        let mut seen = Explorer::new(puzzle, Recall::Presence);
        for start in starts {
            seen.add_root(
                puzzle,
                stored_form(puzzle, start).into_owned(),
                NO_ID,
                budget,
            )?;
        }
        Ok(BfsRun {
            seen,
            layer: 0..0,
            depth: 0,
            tested: 0,
        })
    }
}

impl<P: Puzzle> Run<P> for BfsRun<P> {
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)> {
        let (puzzle, seen) = (task.puzzle, &mut self.seen);
        let mut keep_new = KeepNew(|_| {});
        loop {
            if self.layer.is_empty()
                || seen.store.len() >= self.tested + MAX_UNTESTED.min(self.tested)
            {
                if let Some(goal) = first_goal(puzzle, &seen.store, self.tested) {
                    let path = path_to_root(&seen.store, goal, |&parent| parent);
                    let route = Route::through(task, path.into_iter().rev(), Metric::Moves)?;
                    return Poll::Ready(Ok((route, Guarantee::FewestMoves)));
                }
                self.tested = seen.store.len();
            }
            if self.layer.is_empty() {
                self.layer.end = seen.store.len();
                deepen(&mut self.depth, !self.layer.is_empty(), budget)?;
            }
            ready!(seen.ready(puzzle, budget))?;
            let layer = &mut self.layer;
            seen.expand_some(puzzle, Forward(ByMoves), layer, &mut keep_new, budget)?;
            if self.layer.is_empty() {
                seen.flush(puzzle, &mut keep_new, budget)?;
            }
        }
    }

    fn lower_bound(&self) -> Cost {
        self.depth
    }
}

/// The first goal among the states from `first` on.
#[inline(never)]
pub(super) fn first_goal<P: Puzzle>(
    puzzle: &P,
    store: &Store<P::State, Id>,
    first: Id,
) -> Option<Id> {
    (first..store.len()).find(|&id| puzzle.is_goal(store.state(id)))
}

/// Goes on to solutions of one more move, if there is a layer to expand and the limit allows.
pub(super) fn deepen(depth: &mut Cost, has_layer: bool, budget: &mut Budget) -> Result<(), Stop> {
    let deeper = has_layer.then(|| budget.ceiling.add(*depth, 1)).flatten();
    *depth = deeper.ok_or(Stop::Exhausted)?;
    budget.bound = *depth;
    Ok(())
}

/// Stores each child that is new, with its parent. It tells a function each parent and child.
pub(super) struct KeepNew<F>(pub F);

impl<P: Puzzle, F: FnMut([Id; 2])> Visitor<P, Id> for KeepNew<F> {
    #[inline(always)]
    fn came_from(&parent: &Id) -> Id {
        parent
    }

    #[inline(always)]
    fn label(&mut self, edge: Edge<P::Move>, _: impl FnOnce() -> Id, _: &mut Budget) -> Option<Id> {
        Some(edge.parent)
    }

    #[inline(always)]
    fn visit(
        &mut self,
        _: &P,
        _: &mut Store<P::State, Id>,
        child: Child<P, Id>,
        _: &mut Budget,
    ) -> Result<(), Limit> {
        self.0([child.edge.parent, child.seen.id]);
        Ok(())
    }
}
