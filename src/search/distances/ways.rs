//! The ways to many states of one tree. They share most of their steps, so once more steps have been
//! asked for than there are states, each step's move is remembered.

use std::sync::Mutex;

use crate::collections::{Id, NO_ID};
use crate::engine::Task;
use crate::engine::route::{Route, move_towards};
use crate::engine::tree::Tree;
use crate::{Cost, Metric, Puzzle};

type TreeOf<P> = Tree<<P as Puzzle>::State, <P as Puzzle>::Move, ()>;

/// What is remembered, for a walk that threads may share.
pub(super) struct Ways<M>(Mutex<KnownSteps<M>>);

#[expect(
    unsafe_code,
    reason = "a `Mutex` alone would ask that moves be `Send` too"
)]
// SAFETY: the lock lets one thread in at a time. It can only copy moves in and out, as it could through a
// shared reference, which `Sync` allows. A `Copy` type runs no code when it is dropped.
unsafe impl<M: Copy + Sync> Sync for Ways<M> {}

impl<M: Copy> Ways<M> {
    pub(super) const fn new() -> Self {
        Self(Mutex::new(KnownSteps::new()))
    }

    /// The way to a stored state. What is remembered keeps within `spare` bytes.
    pub(super) fn route_to<P: Puzzle<Move = M>>(
        &self,
        task: Task<P>,
        tree: &TreeOf<P>,
        id: Id,
        metric: Metric,
        spare: usize,
    ) -> Option<Route<P>> {
        match self.0.try_lock() {
            Ok(mut known) => known.route_to(task, tree, id, metric, spare),
            Err(_) => Route::through(task, &tree.path_to(id), metric).ok(),
        }
    }
}

struct KnownSteps<M> {
    steps_asked: usize,
    /// The move to each closed state from its parent, with its cost.
    known: Vec<Option<(M, Cost)>>,
    /// The states of one way, from its end.
    path: Vec<Id>,
}

impl<M: Copy> KnownSteps<M> {
    const fn new() -> Self {
        Self {
            steps_asked: 0,
            known: Vec::new(),
            path: Vec::new(),
        }
    }

    fn route_to<P: Puzzle<Move = M>>(
        &mut self,
        task: Task<P>,
        tree: &TreeOf<P>,
        id: Id,
        metric: Metric,
        spare: usize,
    ) -> Option<Route<P>> {
        let states = tree.store().len() as usize;
        let fits = states <= spare / 2 / size_of::<Option<(M, Cost)>>();
        if self.steps_asked > states && fits && self.known.len() < states {
            self.known.resize(states, None);
        }
        let remembered = self.remembered(task, tree, id, metric);
        let route = remembered.or_else(|| Route::through(task, &tree.path_to(id), metric).ok())?;
        self.steps_asked += route.moves.len();
        Some(route)
    }

    /// `None` unless there is room for every step, and the way leads through the stored states
    /// themselves and not through symmetric ones.
    fn remembered<P: Puzzle<Move = M>>(
        &mut self,
        task: Task<P>,
        tree: &TreeOf<P>,
        mut id: Id,
        metric: Metric,
    ) -> Option<Route<P>> {
        let store = tree.store();
        // An open state may yet get another parent.
        self.known
            .get(id as usize)
            .filter(|_| !store.label(id).is_open())?;
        self.path.clear();
        while id != NO_ID {
            self.path.push(id);
            id = store.label(id).parent();
        }
        let mut here = store.state(self.path.pop()?);
        let start = task.starts.iter().position(|start| start == here)?;
        let mut route = Route::at(start, here, self.path.len());
        for &id in self.path.iter().rev() {
            let next = store.state(id);
            let known = self.known.get_mut(id as usize)?;
            if known.is_none() {
                let (mv, child, cost) = move_towards(task.puzzle, here, next, metric)?;
                *known = (child == *next).then_some((mv, cost));
            }
            let (mv, cost) = (*known)?;
            route.push(mv, next, cost);
            here = next;
        }
        Some(route)
    }
}
