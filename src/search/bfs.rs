//! Breadth-first search: take the first state of the queue, and append its children that are new.
//!
//! States are numbered as they come, so the queue is a range of numbers.

use std::task::{Poll, ready};
use std::{hash::Hash, ops::Range};

use crate::budget::Budget;
use crate::collections::{Id, NO_ID, Recall, Seen, Store};
use crate::engine::edges::{Edges, Forward, stored_form};
use crate::engine::explorer::{Child, Explorer};
use crate::engine::measure::ByMoves;
use crate::engine::route::Route;
use crate::engine::tree::path_to;
use crate::engine::{Engine, Run, Step, Stop, Task};
use crate::{Cost, Guarantee, Limit, Metric, Puzzle, Search, SearchError, Solution};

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

pub(crate) struct BreadthFirst<S> {
    pub seen: Parents<S>,
    /// The front of the queue: the states at `depth - 1` that have yet to be expanded. All the states
    /// after them are at `depth`, and are the rest of the queue.
    pub queue: Range<Id>,
    depth: Cost,
    goal: Option<Id>,
}

impl<S: Clone + Eq + Hash> BreadthFirst<S> {
    /// A search in which the starts are queued.
    pub(crate) fn new<P: Puzzle<State = S>>(
        task: Task<P>,
        budget: &mut Budget,
    ) -> Result<Self, Limit> {
        let mut seen = Parents::new(task.puzzle, Recall::Presence);
        let goal = seen.add_starts(task, budget)?;
        Ok(Self {
            seen,
            queue: 0..0,
            depth: 0,
            goal,
        })
    }

    /// Expands states until one of their children is a goal.
    pub(crate) fn find_goal(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        budget: &mut Budget,
    ) -> Step<Id> {
        loop {
            if let Some(goal) = self.goal {
                return Poll::Ready(Ok(goal));
            }
            ready!(self.advance(puzzle, budget))?;
        }
    }

    /// Expands the front of the queue.
    #[inline]
    pub(crate) fn advance(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        budget: &mut Budget,
    ) -> Step<()> {
        if self.queue.is_empty() {
            self.queue.end = self.seen.store().len();
            deepen(&mut self.depth, !self.queue.is_empty(), budget)?;
        }
        let first_new = self.seen.store().len();
        let expanded = ready!(self.seen.expand_front(
            puzzle,
            Forward(ByMoves),
            &mut self.queue,
            budget,
            |_, _| {}
        ));
        let store = self.seen.store();
        self.goal = (first_new..store.len()).find(|&id| puzzle.is_goal(store.state(id)));
        // A goal counts even if a later state found no room.
        if self.goal.is_none() {
            expanded?;
        }
        Poll::Ready(Ok(()))
    }
}

/// Goes on to solutions of one more move, if there is a layer to expand and the limit allows.
pub(super) fn deepen(depth: &mut Cost, has_layer: bool, budget: &mut Budget) -> Result<(), Stop> {
    let deeper = has_layer.then(|| budget.ceiling.add(*depth, 1)).flatten();
    *depth = deeper.ok_or(Stop::Exhausted)?;
    budget.bound = *depth;
    Ok(())
}

/// The states that a breadth-first search has seen, each with the one from which it was reached.
pub(crate) struct Parents<S>(Explorer<S, Id, Id>);

impl<S: Clone + Eq + Hash> Parents<S> {
    pub(super) fn new(puzzle: &impl Puzzle<State = S>, recall: Recall) -> Self {
        Self(Explorer::new(puzzle, recall))
    }

    #[inline]
    pub(crate) fn store(&self) -> &Store<S, Id> {
        &self.0.store
    }

    /// Adds a state that has no parent. It is in its stored form.
    pub(super) fn add_root(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        root: S,
        budget: &mut Budget,
    ) -> Result<Seen, Limit> {
        self.0.add_root(puzzle, root, NO_ID, budget)
    }

    /// Adds the starts, up to the first that is a goal, and gives that one.
    pub(super) fn add_starts<P: Puzzle<State = S>>(
        &mut self,
        task: Task<P>,
        budget: &mut Budget,
    ) -> Result<Option<Id>, Limit> {
        let puzzle = task.puzzle;
        for start in task.starts {
            let root = self.add_root(puzzle, stored_form(puzzle, start).into_owned(), budget)?;
            if root.is_new && puzzle.is_goal(self.store().state(root.id)) {
                return Ok(Some(root.id));
            }
        }
        Ok(None)
    }

    /// Takes the first few states of the `queue`, and stores their new neighbours. `visit` sees each
    /// neighbour after its parent.
    #[inline]
    pub(super) fn expand_front<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        queue: &mut Range<Id>,
        budget: &mut Budget,
        visit: impl Fn(Id, Seen) + Copy,
    ) -> Poll<Result<(), Limit>> {
        let seen = &mut self.0;
        ready!(seen.ready(puzzle, budget))?;
        let insert = {
            #[inline(always)]
            move |store: &mut Store<S, Id>,
                  Child {
                      state,
                      key,
                      way: parent,
                  },
                  _: Option<&S>,
                  budget: &mut Budget| {
                let seen = store.see(puzzle, key, (state, parent), &mut budget.memory);
                visit(parent, seen.ok_or(Limit::Memory)?);
                Ok(())
            }
        };
        // Many children that own memory would run the allocator's caches dry.
        let wanted = if std::mem::needs_drop::<S>() {
            1
        } else {
            seen.batch_size().clamp(1, queue.len())
        };
        for parent in queue.by_ref().take(wanted) {
            let back = *seen.store.label(parent);
            seen.expand(
                puzzle,
                edges,
                [parent, back],
                budget,
                move |_, _, _| Some(parent),
                insert,
            )?;
            if !budget.has_more() {
                break;
            }
        }
        Poll::Ready(seen.flush(puzzle, budget, insert))
    }

    /// The states from its root to this one.
    pub(crate) fn path_to(&self, id: Id) -> Vec<&S> {
        path_to(self.store(), id, |&parent| parent)
    }
}

impl<P: Puzzle> Engine<P> for Bfs {
    type Run = BreadthFirst<P::State>;

    fn begin(self, task: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        Ok(BreadthFirst::new(task, budget)?)
    }
}

impl<P: Puzzle> Run<P> for BreadthFirst<P::State> {
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)> {
        let goal = ready!(self.find_goal(task.puzzle, budget))?;
        let route = Route::through(task, &self.seen.path_to(goal), Metric::Moves)?;
        Poll::Ready(Ok((route, Guarantee::FewestMoves)))
    }

    fn lower_bound(&self) -> Cost {
        self.depth
    }
}
