//! A puzzle from closures, and the types that it takes to name one in a struct.

mod parts;
mod shared;

use std::{fmt, hash::Hash};

use crate::{Cost, Puzzle, Reversible};
#[doc(hidden)]
pub use parts::Absent;
use parts::{Backwards, Hook, Neighbours};
pub use parts::{Undirected, Unit};
pub use shared::SharedFn;

/// A puzzle from two closures: the `successors` of a state, each with the cost of the move there, and
/// whether a state `is_goal`.
///
/// A move is a successor's place in that list, from 0. Solvers call `successors` once an expansion,
/// and once more for each move of the solution. If its order changes from call to call, as a fresh
/// `HashSet`'s does, the moves mean nothing, but the cost and the [states](crate::Solution::states) are
/// still right.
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
    /// A move with no way back makes backward searches and tables wrong, and [`check`](crate::check())
    /// finds it. A step off a cell that cannot be entered is one, so a flow field has no way from a wall.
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

    /// Lets memory limits count the [bytes that a state owns](Puzzle::heap_bytes), as with
    /// `String::capacity`.
    pub fn with_heap_bytes(mut self, bytes: fn(&S) -> usize) -> Self {
        self.plain.heap_bytes = Some(bytes);
        self
    }

    fn successor(&self, state: &S, place: usize) -> (S, Cost) {
        let successor = self.successors.of(state).nth(place);
        successor.expect("a move is the place of one of the state's successors")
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
    type Move = usize;

    fn moves(&self, state: &S) -> impl IntoIterator<Item = usize> {
        0..self.successors.of(state).count()
    }

    fn apply(&self, state: &S, place: usize) -> S {
        self.successor(state, place).0
    }

    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        (self.is_goal)(state)
    }

    fn cost(&self, state: &S, place: usize) -> Cost {
        self.successor(state, place).1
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
    fn list_children(&self, state: &S) -> Option<impl IntoIterator<Item = (usize, S, Cost)>> {
        let successors = self.successors.of(state).enumerate();
        Some(successors.map(|(place, (child, cost))| (place, child, cost)))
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

    /// The moves are found among the successors of each predecessor. One that has none to `state`
    /// gets a move that is not legal, for [`check`](crate::check()) to find.
    fn predecessors(&self, state: &S) -> impl IntoIterator<Item = (S, usize)> {
        let mut ways: Vec<(S, usize)> = Vec::new();
        for previous in self.backwards.unpriced(&self.successors, state) {
            if ways.iter().all(|way| way.0 != previous) {
                let successors = self.successors.of(&previous).enumerate();
                let mut places: Vec<_> = successors
                    .filter(|(_, next)| next.0 == *state)
                    .map(|(place, _)| place)
                    .collect();
                if places.is_empty() {
                    places.push(usize::MAX);
                }
                ways.extend(places.into_iter().map(|place| (previous.clone(), place)));
            }
        }
        ways
    }

    #[inline]
    fn list_parents(&self, state: &S) -> Option<impl IntoIterator<Item = (S, Cost)>> {
        Some(self.backwards.before(&self.successors, state))
    }

    #[inline]
    fn list_unpriced_parents(&self, state: &S) -> Option<impl IntoIterator<Item = S>> {
        Some(self.backwards.unpriced(&self.successors, state))
    }
}

impl<S, F, G, B, C, X> fmt::Debug for FromFn<S, F, G, B, C, X> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FromFn").finish_non_exhaustive()
    }
}
