//! Estimates of the cost that is left.

use crate::puzzle::{Cost, Puzzle};

/// A lower bound on the cost from a state to the nearest goal, which guides A\* and IDA\*.
///
/// Answers are optimal as long as it never overestimates. A solver that sees it overestimate on the path
/// of its answer calls that [`Unproved`](crate::Guarantee::Unproved).
/// [`Cost::MAX`] means that no goal can be reached, and prunes the state.
///
/// Any `Fn(&State) -> Cost` is a heuristic. Write out the type of a closure's argument, as in
/// `&|n: &u32| …`. Implement the trait yourself to work *incrementally*: the solver keeps a
/// [`Memo`](Self::Memo) with each node, and derives a child's from its parent's.
///
/// ```
/// use fewest::{Cost, Heuristic, Puzzle, Search};
///
/// /// Switch off eight lamps, one at a time.
/// struct Lamps;
/// # impl Puzzle for Lamps {
/// #     type State = [bool; 8];
/// #     type Move = usize;
/// #     fn moves(&self, _: &[bool; 8]) -> impl IntoIterator<Item = usize> { 0..8 }
/// #     fn apply(&self, lamps: &[bool; 8], lamp: usize) -> [bool; 8] {
/// #         std::array::from_fn(|i| lamps[i] ^ (i == lamp))
/// #     }
/// #     fn is_goal(&self, lamps: &[bool; 8]) -> bool { !lamps.contains(&true) }
/// # }
///
/// struct Lit;
///
/// impl Heuristic<Lamps> for Lit {
///     type Memo = u8;
///
///     fn memo(&self, _: &Lamps, lamps: &[bool; 8]) -> u8 {
///         lamps.iter().map(|&on| u8::from(on)).sum()
///     }
///     fn update(&self, _: &Lamps, lit: &mut u8, _: &[bool; 8], lamp: usize, now: &[bool; 8]) {
///         if now[lamp] { *lit += 1 } else { *lit -= 1 }
///     }
///     fn estimate(&self, _: &Lamps, _: &[bool; 8], lit: &u8) -> Cost {
///         Cost::from(*lit)
///     }
/// }
///
/// assert_eq!(Search::new(&Lamps).idastar(&[true; 8], &Lit)?.cost(), 8);
/// # Ok::<(), fewest::SearchError>(())
/// ```
#[expect(unused_variables, reason = "the names document the defaulted methods")]
#[diagnostic::on_unimplemented(
    note = "a heuristic is passed by reference, and a closure needs its types written out: \
            `&|state: &YourState| -> fewest::Cost {{ … }}`",
    note = "a `PatternTable` becomes one by `project`, and a part of a `Max` or a `Sum` is \
            borrowed by `ByRef::new`"
)]
pub trait Heuristic<P: Puzzle> {
    /// What is remembered about a state. It is copied for each node, so keep it small.
    type Memo: Copy;

    /// The memo of a state, from scratch.
    fn memo(&self, puzzle: &P, state: &P::State) -> Self::Memo;

    /// Turns a copy of the memo of `parent` into that of `child`, which `mv` leads to. It must give
    /// the same estimate as a memo from scratch, which is the default.
    #[inline]
    fn update(
        &self,
        puzzle: &P,
        memo: &mut Self::Memo,
        parent: &P::State,
        mv: P::Move,
        child: &P::State,
    ) {
        *memo = self.memo(puzzle, child);
    }

    /// Sees memos between [`update`](Self::update) and [`estimate`](Self::estimate), each with its
    /// *cutoff*: the highest estimate with which the solver would keep that node. IDA\* passes many
    /// at once. It need not be called, so the other methods must work without it.
    ///
    /// A heuristic can put its table reads off until here, where their cache misses overlap. It can
    /// also stop early: once an estimate is above the cutoff, the node is dropped and its memo is never
    /// used for a child, so the estimate need not be finished.
    #[inline]
    fn prepare(&self, puzzle: &P, memos: &mut dyn Iterator<Item = (&mut Self::Memo, Cost)>) {}

    /// The lower bound for a state, given its memo.
    ///
    /// IDA\* updates the memos of many nodes before it asks for an estimate, so a
    /// heuristic with large tables can prefetch in [`update`](Self::update) and read here.
    fn estimate(&self, puzzle: &P, state: &P::State, memo: &Self::Memo) -> Cost;

    /// Refuses a puzzle that the heuristic was not made for. Solvers ask once, before they search.
    ///
    /// # Errors
    /// The reason, which comes back in [`WrongHeuristic`](crate::SearchError::WrongHeuristic).
    fn validate(&self, puzzle: &P) -> Result<(), String> {
        Ok(())
    }

    /// Whether no move lowers the estimate by more than the move costs. If both of its heuristics say so,
    /// [`bidirectional_astar`](crate::Search::bidirectional_astar) can stop much sooner. A closure says so
    /// by way of [`Consistent`](crate::algorithms::Consistent), and [`Check`](crate::Check) tests the claim.
    fn is_consistent(&self) -> bool {
        false
    }
}

impl<P: Puzzle, F: Fn(&P::State) -> Cost + ?Sized> Heuristic<P> for F {
    type Memo = ();

    #[inline]
    fn memo(&self, _: &P, _: &P::State) {}

    #[inline]
    fn estimate(&self, _: &P, state: &P::State, (): &()) -> Cost {
        self(state)
    }
}

/// A closure as a heuristic that [says it is consistent](Heuristic::is_consistent).
///
/// ```
/// use fewest::{Search, algorithms::Consistent, from_unit_fn};
///
/// let line = from_unit_fn(|&n: &i32| [n - 1, n + 1], |&n| n == 9).undirected([9]);
/// let towards = |end: i32| Consistent(move |n: &i32| u64::from(n.abs_diff(end)));
/// assert_eq!(Search::new(&line).bidirectional_astar(&2, &towards(9), &towards(2))?.cost(), 7);
/// # Ok::<(), fewest::SearchError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Consistent<F>(pub F);

impl<P: Puzzle, F: Fn(&P::State) -> Cost> Heuristic<P> for Consistent<F> {
    type Memo = ();

    #[inline]
    fn memo(&self, _: &P, _: &P::State) {}

    #[inline]
    fn estimate(&self, _: &P, state: &P::State, (): &()) -> Cost {
        self.0(state)
    }

    fn is_consistent(&self) -> bool {
        true
    }
}
