//! [`SharedFn`]: a puzzle from closures whose type can be named.

use std::{fmt, hash::Hash, sync::Arc};

use super::FromFn;
use crate::{Cost, Puzzle, Reversible};

/// A puzzle from closures in an `Arc`. Its type names only the state, and it is `Clone`, `Send` and
/// `Sync`, so it or a table of it can be kept in a struct. [`FromFn::into_shared`] makes one.
///
/// ```
/// use fewest::closures::SharedFn;
/// use fewest::{DistanceTable, Metric, Search, from_fn};
///
/// struct Level {
///     flow_field: DistanceTable<'static, SharedFn<usize>>,
/// }
///
/// // A step along a road costs the cell entered.
/// let road = vec![1, 5, 2, 9];
/// let steps = move |&at: &usize| {
///     let beside = [at.wrapping_sub(1), at + 1].into_iter();
///     Vec::from_iter(beside.filter_map(|to| Some((to, *road.get(to)?))))
/// };
/// let puzzle = from_fn(steps, |&at| at == 0).undirected([0]).into_shared();
/// let flow_field = DistanceTable::from_goals(&Search::new(&puzzle), Metric::Cost)?.into_owned();
///
/// assert_eq!(Level { flow_field }.flow_field.distance(&3), Some(2 + 5 + 1));
/// # Ok::<(), fewest::SearchError>(())
/// ```
pub struct SharedFn<S, const REVERSIBLE: bool = true> {
    forwards: Arc<dyn DynPuzzle<S>>,
    /// The same puzzle again, if it is reversible.
    backwards: Option<Arc<dyn DynReversible<S>>>,
}

impl<S: 'static, F, G, B, C, X> FromFn<S, F, G, B, C, X> {
    /// Hides the types of the closures of a [`Reversible`] puzzle. Each listing of successors then
    /// allocates a vector.
    pub fn into_shared(self) -> SharedFn<S>
    where
        Self: Reversible<State = S, Move = usize> + Send + Sync + 'static,
    {
        let puzzle = Arc::new(self);
        SharedFn {
            forwards: puzzle.clone(),
            backwards: Some(puzzle),
        }
    }

    /// [`into_shared`](Self::into_shared) for a puzzle that is played only forwards.
    pub fn into_shared_forwards(self) -> SharedFn<S, false>
    where
        Self: Puzzle<State = S, Move = usize> + Send + Sync + 'static,
    {
        SharedFn {
            forwards: Arc::new(self),
            backwards: None,
        }
    }
}

/// The methods of [`Puzzle`] that closures can set, for a trait object.
trait DynPuzzle<S>: Send + Sync {
    fn children(&self, state: &S) -> Vec<(usize, S, Cost)>;
    fn solves(&self, state: &S) -> bool;
    fn indices(&self) -> Option<usize>;
    fn index_of(&self, state: &S) -> usize;
    fn form_of(&self, state: &S) -> Option<S>;
    fn bytes_of(&self, state: &S) -> usize;
}

/// The same for [`Reversible`].
trait DynReversible<S>: Send + Sync {
    fn all_goals(&self) -> Vec<S>;
    fn moves_into(&self, state: &S) -> Vec<(S, usize)>;
    fn parents(&self, state: &S) -> Vec<(S, Cost)>;
}

impl<P: Puzzle<Move = usize> + Send + Sync> DynPuzzle<P::State> for P {
    fn children(&self, state: &P::State) -> Vec<(usize, P::State, Cost)> {
        self.list_children(state).map_or(Vec::new(), Vec::from_iter)
    }

    fn solves(&self, state: &P::State) -> bool {
        self.is_goal(state)
    }

    fn indices(&self) -> Option<usize> {
        self.index_count()
    }

    fn index_of(&self, state: &P::State) -> usize {
        self.index(state)
    }

    fn form_of(&self, state: &P::State) -> Option<P::State> {
        self.canonical(state)
    }

    fn bytes_of(&self, state: &P::State) -> usize {
        self.heap_bytes(state)
    }
}

impl<P: Reversible<Move = usize> + Send + Sync> DynReversible<P::State> for P {
    fn all_goals(&self) -> Vec<P::State> {
        Vec::from_iter(self.goals())
    }

    fn moves_into(&self, state: &P::State) -> Vec<(P::State, usize)> {
        Vec::from_iter(self.predecessors(state))
    }

    fn parents(&self, state: &P::State) -> Vec<(P::State, Cost)> {
        self.list_parents(state).map_or(Vec::new(), Vec::from_iter)
    }
}

impl<S: Clone + Eq + Hash, const REVERSIBLE: bool> Puzzle for SharedFn<S, REVERSIBLE> {
    type State = S;
    type Move = usize;

    fn moves(&self, state: &S) -> impl IntoIterator<Item = usize> {
        0..self.forwards.children(state).len()
    }

    fn apply(&self, state: &S, place: usize) -> S {
        self.forwards.children(state).swap_remove(place).1
    }

    fn is_goal(&self, state: &S) -> bool {
        self.forwards.solves(state)
    }

    fn cost(&self, state: &S, place: usize) -> Cost {
        self.forwards.children(state)[place].2
    }

    fn index_count(&self) -> Option<usize> {
        self.forwards.indices()
    }

    fn index(&self, state: &S) -> usize {
        self.forwards.index_of(state)
    }

    fn canonical(&self, state: &S) -> Option<S> {
        self.forwards.form_of(state)
    }

    fn list_children(&self, state: &S) -> Option<impl IntoIterator<Item = (usize, S, Cost)>> {
        Some(self.forwards.children(state))
    }

    fn heap_bytes(&self, state: &S) -> usize {
        self.forwards.bytes_of(state)
    }
}

impl<S: Clone + Eq + Hash> Reversible for SharedFn<S> {
    fn goals(&self) -> impl IntoIterator<Item = S> {
        self.backwards.iter().flat_map(|puzzle| puzzle.all_goals())
    }

    fn predecessors(&self, state: &S) -> impl IntoIterator<Item = (S, usize)> {
        self.backwards
            .iter()
            .flat_map(|puzzle| puzzle.moves_into(state))
    }

    fn list_parents(&self, state: &S) -> Option<impl IntoIterator<Item = (S, Cost)>> {
        self.backwards.as_ref().map(|puzzle| puzzle.parents(state))
    }
}

impl<S, const REVERSIBLE: bool> Clone for SharedFn<S, REVERSIBLE> {
    fn clone(&self) -> Self {
        Self {
            forwards: self.forwards.clone(),
            backwards: self.backwards.clone(),
        }
    }
}

impl<S, const REVERSIBLE: bool> fmt::Debug for SharedFn<S, REVERSIBLE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedFn").finish_non_exhaustive()
    }
}
