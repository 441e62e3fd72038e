//! The maximum and the sum of heuristics.

use super::parts::Parts;
use crate::heuristic::Heuristic;
use crate::puzzle::{Cost, Puzzle};

/// The greatest of several heuristics' estimates. It is admissible if each of them is.
///
/// The parts are a tuple of two to eight heuristics, or an array. Each keeps its own memo, and
/// prefetches as it would alone. A `Max` or a [`Sum`] can be a part in turn.
///
/// If their number is known only at run time, the parts can be a `Vec` or a slice. Those keep no
/// memos, so each estimate is made from scratch. With no parts it is 0.
///
/// ```
/// # #[cfg(feature = "tiles")] {
/// use fewest::Search;
/// use fewest::pattern::{ByRef, Max};
/// use fewest::tiles::{LinearConflict, PatternDb, SlidingPuzzle};
///
/// let puzzle = SlidingPuzzle::new(&"123804765".parse()?)?;
/// let tables = PatternDb::builder(puzzle.goal()).groups([[1, 2, 3, 4]]).build()?;
/// let both = Max::new((LinearConflict, ByRef::new(&tables)));
///
/// let start = puzzle.state(&"270683451".parse()?)?;
/// assert_eq!(Search::new(&puzzle).idastar(&start, &both)?.cost(), 22);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Max<T>(T);

/// The sum of several heuristics' estimates, whose parts are given as those of a [`Max`].
///
/// It is admissible if the cost of each move is split among the parts, so that they charge no more
/// for it together than the puzzle does. That holds when each move moves one piece, and each part
/// counts only the moves of its own pieces, as in Hanoi. It fails when two parts count the same
/// move, as on Rubik's cube; see [`divided_by`](Self::divided_by) for such puzzles.
/// [`Check::admissible`](crate::Check::admissible) tests it.
#[derive(Clone, Copy, Debug)]
pub struct Sum<T>(T);

/// A heuristic divided by a number and rounded up; [`Sum::divided_by`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Divided<H> {
    whole: H,
    divisor: Cost,
}

/// A borrowed heuristic as a part of a [`Max`] or a [`Sum`], which own their parts.
#[derive(Debug)]
pub struct ByRef<'a, H: ?Sized>(&'a H);

impl<T> Max<T> {
    /// The maximum of a tuple, an array, a `Vec` or a slice of heuristics.
    pub const fn new(parts: T) -> Self {
        Self(parts)
    }
}

impl<T> Sum<T> {
    /// The sum of a tuple, an array, a `Vec` or a slice of heuristics.
    pub const fn new(parts: T) -> Self {
        Self(parts)
    }

    /// The sum divided by `divisor` and rounded up. It is admissible if the parts together charge no
    /// move more than `divisor` times its cost. A dead end stays one, and a search refuses a
    /// `divisor` of 0.
    ///
    /// This adds tables where one move shifts several pieces. Give each table its own pieces, let a
    /// move cost it the number of those that it shifts, and divide by the most that any move shifts.
    ///
    /// ```
    /// use fewest::pattern::Sum;
    /// use fewest::{Cost, Search, from_unit_fn};
    ///
    /// // A switch toggles three lamps in a ring of 16. Each part counts the lit ones in its half.
    /// let toggles = |&lit: &u16| (0..16).map(move |at| lit ^ 0b111_u16.rotate_left(at));
    /// let lamps = from_unit_fn(toggles, |&lit| lit == 0);
    /// let count = |half: u16| move |lit: &u16| Cost::from((lit & half).count_ones());
    /// let switches = Sum::new([0x00FF, 0xFF00].map(count)).divided_by(3);
    ///
    /// assert_eq!(Search::new(&lamps).idastar(&0x7FFF, &switches)?.cost(), 5);
    /// # Ok::<(), fewest::SearchError>(())
    /// ```
    pub const fn divided_by(self, divisor: Cost) -> Divided<Self> {
        Divided {
            whole: self,
            divisor,
        }
    }
}

impl<'a, H: ?Sized> ByRef<'a, H> {
    /// Borrows `heuristic`.
    pub const fn new(heuristic: &'a H) -> Self {
        Self(heuristic)
    }
}

/// Each part prepares so many memos at a time, which is enough to overlap their cache misses.
const PREPARED_TOGETHER: usize = 32;

/// Implements [`Heuristic`] for a combination of parts, given how two estimates are joined.
macro_rules! combination {
    ($name:ident, $join:path) => {
        impl<P: Puzzle, T: Parts<P>> Heuristic<P> for $name<T> {
            type Memo = T::Memos;

            #[inline]
            fn memo(&self, puzzle: &P, state: &P::State) -> T::Memos {
                self.0.memos(puzzle, state)
            }

            // Out of line, making the children of a node in IDA* takes 7% more instructions.
            #[inline(always)]
            fn update(
                &self,
                puzzle: &P,
                memos: &mut T::Memos,
                parent: &P::State,
                mv: P::Move,
                child: &P::State,
            ) {
                self.0.update(puzzle, memos, parent, mv, child);
            }

            /// If one part's estimate is above a cutoff, so is the whole, so each part gets the same.
            #[inline]
            fn prepare(&self, puzzle: &P, memos: &mut dyn Iterator<Item = (&mut T::Memos, Cost)>) {
                loop {
                    let mut batch: [_; PREPARED_TOGETHER] = std::array::from_fn(|_| memos.next());
                    self.0.prepare(puzzle, &mut batch);
                    if batch[PREPARED_TOGETHER - 1].is_none() {
                        break;
                    }
                }
            }

            #[inline]
            fn estimate(&self, puzzle: &P, state: &P::State, memos: &T::Memos) -> Cost {
                self.0.estimate(puzzle, state, memos, $join)
            }

            fn validate(&self, puzzle: &P) -> Result<(), String> {
                self.0.validate(puzzle)
            }
        }
    };
}

combination!(Max, Cost::max);
combination!(Sum, add);

/// Only a part can call a state a dead end, so a sum that is merely too large stays below that.
#[inline]
fn add(a: Cost, b: Cost) -> Cost {
    a.saturating_add(b).min(Cost::MAX - 1).max(a.max(b))
}

impl<P: Puzzle, H: Heuristic<P>> Heuristic<P> for Divided<H> {
    type Memo = H::Memo;

    #[inline]
    fn memo(&self, puzzle: &P, state: &P::State) -> H::Memo {
        self.whole.memo(puzzle, state)
    }

    #[inline]
    fn update(&self, puzzle: &P, memo: &mut H::Memo, from: &P::State, mv: P::Move, to: &P::State) {
        self.whole.update(puzzle, memo, from, mv, to);
    }

    #[inline]
    fn prepare(&self, puzzle: &P, memos: &mut dyn Iterator<Item = (&mut H::Memo, Cost)>) {
        let mut scaled = memos.map(|(memo, cutoff)| (memo, cutoff.saturating_mul(self.divisor)));
        self.whole.prepare(puzzle, &mut scaled);
    }

    #[inline]
    fn estimate(&self, puzzle: &P, state: &P::State, memo: &H::Memo) -> Cost {
        match self.whole.estimate(puzzle, state, memo) {
            Cost::MAX => Cost::MAX,
            whole => whole.div_ceil(self.divisor.max(1)),
        }
    }

    fn validate(&self, puzzle: &P) -> Result<(), String> {
        if self.divisor == 0 {
            return Err("a sum is divided by 0".to_owned());
        }
        self.whole.validate(puzzle)
    }
}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> Heuristic<P> for ByRef<'_, H> {
    type Memo = H::Memo;

    #[inline]
    fn memo(&self, puzzle: &P, state: &P::State) -> H::Memo {
        self.0.memo(puzzle, state)
    }

    #[inline]
    fn update(&self, puzzle: &P, memo: &mut H::Memo, from: &P::State, mv: P::Move, to: &P::State) {
        self.0.update(puzzle, memo, from, mv, to);
    }

    #[inline]
    fn prepare(&self, puzzle: &P, memos: &mut dyn Iterator<Item = (&mut H::Memo, Cost)>) {
        self.0.prepare(puzzle, memos);
    }

    #[inline]
    fn estimate(&self, puzzle: &P, state: &P::State, memo: &H::Memo) -> Cost {
        self.0.estimate(puzzle, state, memo)
    }

    fn validate(&self, puzzle: &P) -> Result<(), String> {
        self.0.validate(puzzle)
    }
}
