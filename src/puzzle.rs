//! The traits that describe a puzzle.

use std::hash::Hash;

/// The cost of a move or a solution. Whole numbers keep "optimal" exact, so scale fractions up.
pub type Cost = u64;

/// The rules of a one-player puzzle.
///
/// [`moves`](Self::moves), [`apply`](Self::apply) and [`is_goal`](Self::is_goal) are enough for
/// every solver that goes forwards; the others need [`Reversible`] too. The optional methods give
/// moves a cost or make searches faster, and [`Check`](crate::Check) tests the claims that they make.
///
/// Solvers ask about a state more than once, and rely on two rules:
///
/// - Each method gives the same answer each time, for as long as a search or a table is in use. So
///   [`moves`](Self::moves) cannot iterate over a fresh `HashSet`, nor [`apply`](Self::apply) roll dice.
/// - States that are equal have the same moves, costs and goal status.
///
/// ```
/// use fewest::{Puzzle, Search};
///
/// /// Reach a number by adding one or doubling.
/// struct Reach(u32);
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq)]
/// enum Step { AddOne, Double }
///
/// impl Puzzle for Reach {
///     type State = u32;
///     type Move = Step;
///
///     fn moves(&self, &n: &u32) -> impl IntoIterator<Item = Step> {
///         [Step::AddOne, Step::Double].into_iter().filter(move |_| n < self.0)
///     }
///     fn apply(&self, &n: &u32, step: Step) -> u32 {
///         match step { Step::AddOne => n + 1, Step::Double => n * 2 }
///     }
///     fn is_goal(&self, &n: &u32) -> bool {
///         n == self.0
///     }
/// }
///
/// assert_eq!(Search::new(&Reach(100)).bfs(&1)?.cost(), 8);
/// # Ok::<(), fewest::SearchError>(())
/// ```
#[expect(unused_variables, reason = "the names document the defaulted methods")]
pub trait Puzzle {
    /// A position. Solvers clone, hash and compare many, so keep it small.
    type State: Clone + Eq + Hash;
    /// A step from one position to the next. Solvers clone it for each child, so it is best `Copy`.
    type Move: Clone + Eq;

    /// The legal moves, always in the same order. That is the *move order*, which settles ties
    /// between solutions.
    fn moves(&self, state: &Self::State) -> impl IntoIterator<Item = Self::Move>;

    /// The state after `mv`, which is one of [`moves(state)`](Self::moves).
    fn apply(&self, state: &Self::State, mv: Self::Move) -> Self::State;

    /// Whether the puzzle is solved. A solution ends at the first such state.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// The cost of playing `mv` in `state`: 1 by default. Zero is allowed.
    #[inline]
    fn cost(&self, state: &Self::State, mv: Self::Move) -> Cost {
        1
    }

    /// Refuses a start that is no position of this puzzle. Solvers ask once, before they search.
    ///
    /// # Errors
    /// The reason, which comes back in [`InvalidStart`](crate::SearchError::InvalidStart).
    fn validate(&self, state: &Self::State) -> Result<(), String> {
        Ok(())
    }

    /// `true` if it is certain that no goal can be reached, by a parity argument for instance;
    /// `false` if in doubt. Solvers ask once, before they search.
    fn is_unsolvable(&self, state: &Self::State) -> bool {
        false
    }

    /// A move that leads straight back to exactly `state` once `mv` has been played there, which
    /// IDA\* and beam search then skip. Stepping left does not undo a step right that pushed a box.
    #[inline]
    fn undo(&self, state: &Self::State, mv: Self::Move) -> Option<Self::Move> {
        None
    }

    /// The moves that IDA\* tries, each with the *history* of the state that it leads to. By default
    /// they are all the [`moves`](Self::moves).
    ///
    /// A history is the state of an automaton over the moves so far, with which a puzzle can drop
    /// sequences that only repeat the effect of others. The moves must stay in move order, and from
    /// every start the first optimal solution in that order must survive. Only IDA\* and the
    /// depth-first phase of [`solve`](crate::Search::solve) use this.
    #[inline]
    fn pruned_moves(
        &self,
        state: &Self::State,
        history: u32,
    ) -> impl IntoIterator<Item = (Self::Move, u32)> {
        self.moves(state).into_iter().map(|mv| (mv, 0))
    }

    /// The history of `start`, for [`pruned_moves`](Self::pruned_moves).
    ///
    /// IDA\* asks before each iteration, with the number of nodes that the last one `expanded`, so
    /// that a puzzle can put off building a large automaton until the search has proved to be long.
    fn start_pruning(&self, start: &Self::State, expanded: u64) -> u32 {
        0
    }

    /// Whether IDA\* has to watch for a state that is already on its path.
    ///
    /// `false` saves a hash a node. It is safe if no cycle costs 0 and
    /// [`is_unsolvable`](Self::is_unsolvable) recognises every unsolvable start; otherwise IDA\*
    /// may run until a limit stops it.
    #[inline]
    fn needs_cycle_check(&self) -> bool {
        true
    }

    /// How many values [`index`](Self::index) takes, if the puzzle has a dense index.
    #[inline]
    fn index_count(&self) -> Option<usize> {
        None
    }

    /// A number below [`index_count`](Self::index_count) that no other state has.
    ///
    /// It replaces hashing once a search has stored enough states to be worth an array over all
    /// indices: one bit each for BFS, and four bytes for the rest. Two states that share an index
    /// can make BFS miss a solution, so test it with [`Check`](crate::Check).
    #[inline]
    fn index(&self, state: &Self::State) -> usize {
        0
    }

    /// The one state that stands for all those symmetric to `state`, such as the smaller of a board
    /// and its mirror image. `None`, the default, means `state` itself.
    ///
    /// Solvers and tables then store one state for each class, and still return moves that are legal
    /// from the real start. Symmetric states must be goals alike, and have moves of the same costs
    /// to states that are symmetric in turn; for a backward search, so must their predecessors be.
    /// IDA\* stores no states, and ignores this.
    #[inline]
    fn canonical(&self, state: &Self::State) -> Option<Self::State> {
        None
    }

    /// The bytes that a state owns on the heap, such as a `Vec`'s capacity, for
    /// [memory limits](crate::Search::max_memory).
    ///
    /// With 0, the default, they count the bytes that a state's `Hash` reads, which is right for a `Vec`
    /// of numbers or a `String`. Give the true number where that is far off: for a map or a set, for a
    /// `Vec` of enums, or for data that states share.
    #[inline]
    fn heap_bytes(&self, state: &Self::State) -> usize {
        0
    }

    /// The state and the cost that a move holds, if it is a [`Successor`](crate::closures::Successor).
    /// Solvers then read it where they would clone it.
    #[doc(hidden)]
    #[inline]
    fn as_successor(mv: &Self::Move) -> Option<(&Self::State, Cost)> {
        None
    }
}

/// A puzzle that can be played backwards from its goals, as
/// [`bidirectional_bfs`](crate::Search::bidirectional_bfs),
/// [`bidirectional_astar`](crate::Search::bidirectional_astar) and
/// [`DistanceTable::from_goals`](crate::DistanceTable::from_goals) do. Its moves may be one-way.
pub trait Reversible: Puzzle {
    /// Exactly the states that [`is_goal`](Puzzle::is_goal) accepts.
    fn goals(&self) -> impl IntoIterator<Item = Self::State>;

    /// Every `(previous, mv)` with `mv` in `moves(&previous)` and
    /// `apply(&previous, mv) == *state`.
    fn predecessors(
        &self,
        state: &Self::State,
    ) -> impl IntoIterator<Item = (Self::State, Self::Move)>;

    /// The [`predecessors`](Self::predecessors) as solvers take them: each with its move if that is at
    /// hand, and with the move's cost, or 1 unless `is_priced`. One that has no move to `state` after all
    /// has no cost.
    #[doc(hidden)]
    #[inline]
    fn list_parents(
        &self,
        state: &Self::State,
        is_priced: bool,
    ) -> impl IntoIterator<Item = (Self::State, Option<Self::Move>, Option<Cost>)> {
        let predecessors = self.predecessors(state).into_iter();
        predecessors.map(move |(previous, mv)| {
            let cost = if is_priced {
                self.cost(&previous, mv.clone())
            } else {
                1
            };
            (previous, Some(mv), Some(cost))
        })
    }

    /// Whether the successors are taken for the predecessors, which solvers then verify as they go.
    #[doc(hidden)]
    #[inline]
    fn assumes_ways_back(&self) -> bool {
        false
    }
}
