//! [`FromFn`]: a puzzle from closures.

use std::{fmt, hash::Hash};

use super::parts::{Absent, Backwards, Hook, Neighbours, Undirected, Unit, WithU64Cost};
use crate::puzzle::{Cost, Puzzle, Reversible};

/// A puzzle from two closures: the `successors` of a state, each with the cost of the move there, and
/// whether a state `is_goal`.
///
/// A move is a [`Successor`]: the state that it leads to, with its cost. So the successors may come in
/// any order, even in another at each call. Solvers call `successors` once an expansion, and once more for
/// each move of the solution.
///
/// ```
/// use fewest::{Search, from_fn};
///
/// let puzzle = from_fn(|&n: &u32| [(n + 1, 2), (n * 2, 7)], |&n| n == 100);
/// let found = Search::new(&puzzle).dijkstra(&1)?;
///
/// assert_eq!(found.cost(), 40);
/// assert!(found.states(&puzzle, &1).eq([1, 2, 3, 4, 5, 6, 12, 24, 25, 50, 100]));
/// # Ok::<(), fewest::SearchError>(())
/// ```
pub fn from_fn<S, F, I, G>(successors: F, is_goal: G) -> FromFn<S, F, G>
where
    S: Clone + Eq + Hash,
    F: Fn(&S) -> I,
    I: IntoIterator<Item: WithU64Cost<S>>,
    I: IntoIterator<Item = (S, Cost)>,
    G: Fn(&S) -> bool,
{
    FromFn::new(successors, is_goal)
}

/// [`from_fn`] for moves that all cost 1: `successors` lists the states alone.
///
/// ```
/// use fewest::{Search, from_unit_fn};
///
/// let words = ["cold", "cord", "card", "ward", "warm", "word", "worm"].map(String::from);
/// let is_near = |a: &str, b: &str| a.chars().zip(b.chars()).filter(|(a, b)| a != b).count() == 1;
/// let next = |word: &String| Vec::from_iter(words.iter().filter(|w| is_near(w, word)).cloned());
///
/// let ladder = from_unit_fn(next, |word| word == "warm");
/// assert_eq!(Search::new(&ladder).bfs(&words[0])?.cost(), 4);
/// # Ok::<(), fewest::SearchError>(())
/// ```
pub fn from_unit_fn<S, F, I, G>(successors: F, is_goal: G) -> FromFn<S, Unit<F>, G>
where
    S: Clone + Eq + Hash,
    F: Fn(&S) -> I,
    I: IntoIterator<Item = S>,
    G: Fn(&S) -> bool,
{
    FromFn::new(Unit(successors), is_goal)
}

/// A move of a puzzle from closures: the state that it leads to, and its cost.
///
/// ```
/// let puzzle = fewest::from_fn(|&n: &u32| [(n + 1, 2), (n * 2, 7)], |&n| n == 16);
/// let found = fewest::Search::new(&puzzle).dijkstra(&7)?;
///
/// let steps: Vec<_> = found.moves().iter().map(|mv| (*mv.state(), mv.cost())).collect();
/// assert_eq!(steps, [(8, 2), (16, 7)]);
/// # Ok::<(), fewest::SearchError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Successor<S> {
    state: S,
    cost: Cost,
}

impl<S> Successor<S> {
    /// The move to `state` at this `cost`, as for [`replay`](crate::replay).
    #[inline]
    pub fn new(state: S, cost: Cost) -> Self {
        Self { state, cost }
    }

    /// The state that it leads to.
    #[inline]
    pub fn state(&self) -> &S {
        &self.state
    }

    /// That state, to keep.
    #[inline]
    pub fn into_state(self) -> S {
        self.state
    }

    /// What it costs.
    #[inline]
    pub fn cost(&self) -> Cost {
        self.cost
    }
}

/// The [`Puzzle`] that [`from_fn`] makes. Its methods add what a puzzle's hooks would.
///
/// To keep one in a struct, call [`into_shared`](Self::into_shared). Or box its closures: the type is
/// then `FromFn<S, Box<dyn Fn(&S) -> Vec<(S, Cost)>>, Box<dyn Fn(&S) -> bool>>`. From
/// [`from_unit_fn`], the first closure is in a [`Unit`].
#[derive(Clone)]
#[must_use = "a puzzle does nothing until it is searched"]
pub struct FromFn<S, F, G, B = Absent, C = Absent, X = Absent> {
    successors: F,
    is_goal: G,
    backwards: B,
    canonical: C,
    index: X,
    plain: Plain<S>,
}

/// The parts whose types are always the same.
#[derive(Clone)]
struct Plain<S> {
    goals: Vec<S>,
    index_count: usize,
    heap_bytes: Option<fn(&S) -> usize>,
}

/// The result of a method of [`FromFn`] that fills in one of the last three parts.
macro_rules! with {
    ($old:ident, $backwards:expr, $canonical:expr, $index:expr) => {
        FromFn {
            successors: $old.successors,
            is_goal: $old.is_goal,
            backwards: $backwards,
            canonical: $canonical,
            index: $index,
            plain: $old.plain,
        }
    };
}

impl<S, F, G> FromFn<S, F, G> {
    fn new(successors: F, is_goal: G) -> Self {
        Self {
            successors,
            is_goal,
            backwards: Absent,
            canonical: Absent,
            index: Absent,
            plain: Plain {
                goals: Vec::new(),
                index_count: 0,
                heap_bytes: None,
            },
        }
    }
}

impl<S, F: Neighbours<S>, G, B, C, X> FromFn<S, F, G, B, C, X> {
    /// Makes it [`Reversible`], for a puzzle in which each move can be taken back. The `goals` are all
    /// the states that `is_goal` accepts.
    ///
    /// The way back may cost more or less, as on a grid where a step costs the cell entered. So a
    /// backward search by cost looks that up among the successors of each neighbour. If both ways always
    /// cost the same, `with_predecessors(goals, successors)` saves those calls.
    ///
    /// A search or a table that meets a move with no way back gives
    /// [`BrokenRule`](crate::SearchError::BrokenRule), and [`check`](crate::check()) says which move it is. A
    /// step off a cell that cannot be entered is one. The claim cannot be tested where no search goes, so if some
    /// moves may be one-way, use [`with_predecessors`](Self::with_predecessors).
    pub fn undirected(
        mut self,
        goals: impl IntoIterator<Item = S>,
    ) -> FromFn<S, F, G, Undirected, C, X> {
        self.plain.goals = goals.into_iter().collect();
        with!(self, Undirected, self.canonical, self.index)
    }

    /// Makes it [`Reversible`] with one-way moves. `predecessors` lists the states that have a move
    /// to the given one, in the same form as `successors`: with costs or without. The `goals` are all
    /// the states that `is_goal` accepts.
    ///
    /// ```
    /// use fewest::{Search, from_unit_fn};
    ///
    /// let before = |&n: &u32| n.checked_sub(1).into_iter().chain((n % 2 == 0).then_some(n / 2));
    /// let puzzle = from_unit_fn(|&n: &u32| [n + 1, n * 2], |&n| n == 100);
    /// let puzzle = puzzle.with_predecessors([100], before);
    /// assert_eq!(Search::new(&puzzle).bidirectional_bfs(&1)?.cost(), 8);
    /// # Ok::<(), fewest::SearchError>(())
    /// ```
    pub fn with_predecessors<R, I>(
        mut self,
        goals: impl IntoIterator<Item = S>,
        predecessors: R,
    ) -> FromFn<S, F, G, R, C, X>
    where
        R: Fn(&S) -> I,
        I: IntoIterator<Item = F::Item>,
    {
        self.plain.goals = goals.into_iter().collect();
        with!(self, predecessors, self.canonical, self.index)
    }

    /// Stores one state for all that have the same [canonical form](Puzzle::canonical).
    pub fn with_canonical<K: Fn(&S) -> S>(self, form: K) -> FromFn<S, F, G, B, K, X> {
        with!(self, self.backwards, form, self.index)
    }

    /// Gives each state a [dense index](Puzzle::index) below `count`.
    pub fn with_index<K: Fn(&S) -> usize>(
        mut self,
        count: usize,
        index: K,
    ) -> FromFn<S, F, G, B, C, K> {
        self.plain.index_count = count;
        with!(self, self.backwards, self.canonical, index)
    }

    /// Tells memory limits the [bytes that a state owns](Puzzle::heap_bytes), as with `String::capacity`.
    pub fn with_heap_bytes(mut self, bytes: fn(&S) -> usize) -> Self {
        self.plain.heap_bytes = Some(bytes);
        self
    }
}

impl<S, F, G, B, C, X> Puzzle for FromFn<S, F, G, B, C, X>
where
    S: Clone + Eq + Hash,
    F: Neighbours<S>,
    G: Fn(&S) -> bool,
    C: Hook<S, S>,
    X: Hook<S, usize>,
{
    type State = S;
    type Move = Successor<S>;

    #[inline]
    fn moves(&self, state: &S) -> impl IntoIterator<Item = Successor<S>> {
        let successors = self.successors.of(state);
        successors.map(|(state, cost)| Successor { state, cost })
    }

    #[inline]
    fn apply(&self, _: &S, mv: Successor<S>) -> S {
        mv.state
    }

    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        (self.is_goal)(state)
    }

    #[inline]
    fn cost(&self, _: &S, mv: Successor<S>) -> Cost {
        mv.cost
    }

    #[inline]
    fn index_count(&self) -> Option<usize> {
        X::IS_GIVEN.then_some(self.plain.index_count)
    }

    #[inline]
    fn index(&self, state: &S) -> usize {
        self.index.call(state).unwrap_or(0)
    }

    #[inline]
    fn canonical(&self, state: &S) -> Option<S> {
        self.canonical.call(state)
    }

    #[inline]
    fn as_successor(mv: &Successor<S>) -> Option<(&S, Cost)> {
        Some((&mv.state, mv.cost))
    }

    #[inline]
    fn heap_bytes(&self, state: &S) -> usize {
        let bytes = self
            .plain
            .heap_bytes
            .filter(|_| std::mem::needs_drop::<S>());
        bytes.map_or(0, |bytes| bytes(state))
    }
}

impl<S, F, G, B, C, X> Reversible for FromFn<S, F, G, B, C, X>
where
    S: Clone + Eq + Hash,
    F: Neighbours<S>,
    G: Fn(&S) -> bool,
    B: Backwards<S, F>,
    C: Hook<S, S>,
    X: Hook<S, usize>,
{
    fn goals(&self) -> impl IntoIterator<Item = S> {
        self.plain.goals.iter().cloned()
    }

    /// The moves are found among the successors of each predecessor.
    fn predecessors(&self, state: &S) -> impl IntoIterator<Item = (S, Successor<S>)> {
        let mut ways: Vec<(S, Successor<S>)> = Vec::new();
        for (previous, _) in self.backwards.before(&self.successors, state, false) {
            if ways.iter().all(|way| way.0 != previous) {
                let moves = self.moves(&previous).into_iter();
                let moves = moves.filter(|mv| mv.state == *state);
                ways.extend(moves.map(|mv| (previous.clone(), mv)));
            }
        }
        ways
    }

    #[inline]
    fn list_parents(
        &self,
        state: &S,
        is_priced: bool,
    ) -> impl IntoIterator<Item = (S, Option<Successor<S>>, Option<Cost>)> {
        let parents = self.backwards.before(&self.successors, state, is_priced);
        parents.map(|(previous, cost)| (previous, None, cost))
    }

    #[inline]
    fn assumes_ways_back(&self) -> bool {
        B::IS_ASSUMED
    }
}

impl<S, F, G, B, C, X> fmt::Debug for FromFn<S, F, G, B, C, X> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FromFn").finish_non_exhaustive()
    }
}
