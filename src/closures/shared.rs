//! [`SharedFn`]: a puzzle from closures whose type can be named.

use std::{fmt, hash::Hash, sync::Arc};

use super::from_fn::{FromFn, Successor};
use crate::puzzle::{Cost, Puzzle, Reversible};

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
        Self: Reversible<State = S, Move = Successor<S>> + Send + Sync + 'static,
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
        Self: Puzzle<State = S, Move = Successor<S>> + Send + Sync + 'static,
    {
        SharedFn {
            forwards: Arc::new(self),
            backwards: None,
        }
    }
}

/// The methods of [`Puzzle`] that closures can set, for a trait object.
trait DynPuzzle<S>: Send + Sync {
    fn successors(&self, state: &S) -> Vec<Successor<S>>;
    fn solves(&self, state: &S) -> bool;
    fn indices(&self) -> Option<usize>;
    fn index_of(&self, state: &S) -> usize;
    fn form_of(&self, state: &S) -> Option<S>;
    fn bytes_of(&self, state: &S) -> usize;
}

/// The same for [`Reversible`].
trait DynReversible<S>: Send + Sync {
    fn all_goals(&self) -> Vec<S>;
    fn moves_into(&self, state: &S) -> Vec<(S, Successor<S>)>;
    fn parents(&self, state: &S, is_priced: bool) -> Vec<(S, Option<Cost>)>;
    fn is_undirected(&self) -> bool;
}

impl<S, P: Puzzle<State = S, Move = Successor<S>> + Send + Sync> DynPuzzle<S> for P {
    fn successors(&self, state: &S) -> Vec<Successor<S>> {
        Vec::from_iter(self.moves(state))
    }

    fn solves(&self, state: &S) -> bool {
        self.is_goal(state)
    }

    fn indices(&self) -> Option<usize> {
        self.index_count()
    }

    fn index_of(&self, state: &S) -> usize {
        self.index(state)
    }

    fn form_of(&self, state: &S) -> Option<S> {
        self.canonical(state)
    }

    fn bytes_of(&self, state: &S) -> usize {
        self.heap_bytes(state)
    }
}

impl<S, P: Reversible<State = S, Move = Successor<S>> + Send + Sync> DynReversible<S> for P {
    fn all_goals(&self) -> Vec<S> {
        Vec::from_iter(self.goals())
    }

    fn moves_into(&self, state: &S) -> Vec<(S, Successor<S>)> {
        Vec::from_iter(self.predecessors(state))
    }

    fn parents(&self, state: &S, is_priced: bool) -> Vec<(S, Option<Cost>)> {
        let parents = self.list_parents(state, is_priced).into_iter();
        parents
            .map(|(previous, _, cost)| (previous, cost))
            .collect()
    }

    fn is_undirected(&self) -> bool {
        self.assumes_ways_back()
    }
}

impl<S: Clone + Eq + Hash, const REVERSIBLE: bool> Puzzle for SharedFn<S, REVERSIBLE> {
    type State = S;
    type Move = Successor<S>;

    fn moves(&self, state: &S) -> impl IntoIterator<Item = Successor<S>> {
        self.forwards.successors(state)
    }

    fn apply(&self, _: &S, mv: Successor<S>) -> S {
        mv.into_state()
    }

    fn is_goal(&self, state: &S) -> bool {
        self.forwards.solves(state)
    }

    fn cost(&self, _: &S, mv: Successor<S>) -> Cost {
        mv.cost()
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

    fn as_successor(mv: &Successor<S>) -> Option<(&S, Cost)> {
        Some((mv.state(), mv.cost()))
    }

    fn heap_bytes(&self, state: &S) -> usize {
        self.forwards.bytes_of(state)
    }
}

impl<S: Clone + Eq + Hash> Reversible for SharedFn<S> {
    fn goals(&self) -> impl IntoIterator<Item = S> {
        self.backwards.iter().flat_map(|puzzle| puzzle.all_goals())
    }

    fn predecessors(&self, state: &S) -> impl IntoIterator<Item = (S, Successor<S>)> {
        self.backwards
            .iter()
            .flat_map(|puzzle| puzzle.moves_into(state))
    }

    fn list_parents(
        &self,
        state: &S,
        is_priced: bool,
    ) -> impl IntoIterator<Item = (S, Option<Successor<S>>, Option<Cost>)> {
        let parents = self
            .backwards
            .as_ref()
            .map(|puzzle| puzzle.parents(state, is_priced));
        let parents = parents.unwrap_or_default().into_iter();
        parents.map(|(previous, cost)| (previous, None, cost))
    }

    fn assumes_ways_back(&self) -> bool {
        self.backwards.iter().any(|puzzle| puzzle.is_undirected())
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
