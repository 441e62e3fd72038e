//! The maximum and the sum of heuristics.

use crate::{Cost, Heuristic, Puzzle};

/// The greatest of several heuristics' estimates. It is admissible if each of them is.
///
/// The parts are a tuple of two to eight heuristics, or an array. Each keeps its own memo, and
/// prefetches as it would alone. A `Max` or a [`Sum`] can be a part in turn.
///
/// ```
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
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Max<T>(T);

/// The sum of several heuristics' estimates, whose parts are given as those of a [`Max`].
///
/// It is admissible if the cost of each move is split among the parts, so that they charge no more
/// for it together than the puzzle does. That holds when each move moves one piece, and each part
/// counts only the moves of its own pieces, as in Hanoi. It fails when two parts count the same
/// move, as on Rubik's cube. [`Check::admissible`](crate::Check::admissible) tests it.
#[derive(Clone, Copy, Debug)]
pub struct Sum<T>(T);

/// A borrowed heuristic as a part of a [`Max`] or a [`Sum`], which own their parts.
#[derive(Debug)]
pub struct ByRef<'a, H: ?Sized>(&'a H);

impl<T> Max<T> {
    /// The maximum of a tuple or an array of heuristics.
    pub const fn new(parts: T) -> Self {
        Self(parts)
    }
}

impl<T> Sum<T> {
    /// The sum of a tuple or an array of heuristics.
    pub const fn new(parts: T) -> Self {
        Self(parts)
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

            #[inline(always)]
            fn memo(&self, puzzle: &P, state: &P::State) -> T::Memos {
                self.0.memos(puzzle, state)
            }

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

            /// A part that is above a cutoff takes the whole above it.
            #[inline(always)]
            fn prepare(&self, puzzle: &P, memos: &mut dyn Iterator<Item = (&mut T::Memos, Cost)>) {
                loop {
                    let mut batch: [_; PREPARED_TOGETHER] = std::array::from_fn(|_| memos.next());
                    self.0.prepare(puzzle, &mut batch);
                    if batch[PREPARED_TOGETHER - 1].is_none() {
                        break;
                    }
                }
            }

            #[inline(always)]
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
#[inline(always)]
fn add(a: Cost, b: Cost) -> Cost {
    a.saturating_add(b).min(Cost::MAX - 1).max(a.max(b))
}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> Heuristic<P> for ByRef<'_, H> {
    type Memo = H::Memo;

    #[inline(always)]
    fn memo(&self, puzzle: &P, state: &P::State) -> H::Memo {
        self.0.memo(puzzle, state)
    }

    #[inline(always)]
    fn update(&self, puzzle: &P, memo: &mut H::Memo, from: &P::State, mv: P::Move, to: &P::State) {
        self.0.update(puzzle, memo, from, mv, to);
    }

    #[inline(always)]
    fn prepare(&self, puzzle: &P, memos: &mut dyn Iterator<Item = (&mut H::Memo, Cost)>) {
        self.0.prepare(puzzle, memos);
    }

    #[inline(always)]
    fn estimate(&self, puzzle: &P, state: &P::State, memo: &H::Memo) -> Cost {
        self.0.estimate(puzzle, state, memo)
    }

    fn validate(&self, puzzle: &P) -> Result<(), String> {
        self.0.validate(puzzle)
    }
}

/// The methods of [`Heuristic`], for all the parts of a combination at once.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple or an array of heuristics for `{P}`",
    note = "write `Max::new((a, b))` or `Max::new([a, b])`, with `ByRef::new(&a)` for `&a`"
)]
pub trait Parts<P: Puzzle> {
    type Memos: Copy;

    fn memos(&self, puzzle: &P, state: &P::State) -> Self::Memos;

    fn prepare(&self, puzzle: &P, batch: &mut [Option<(&mut Self::Memos, Cost)>]);

    fn update(
        &self,
        puzzle: &P,
        memos: &mut Self::Memos,
        parent: &P::State,
        mv: P::Move,
        child: &P::State,
    );

    fn estimate(
        &self,
        puzzle: &P,
        state: &P::State,
        memos: &Self::Memos,
        join: impl Fn(Cost, Cost) -> Cost,
    ) -> Cost;

    fn validate(&self, puzzle: &P) -> Result<(), String>;
}

impl<P: Puzzle, H: Heuristic<P>, const N: usize> Parts<P> for [H; N] {
    type Memos = [H::Memo; N];

    #[inline(always)]
    fn memos(&self, puzzle: &P, state: &P::State) -> Self::Memos {
        std::array::from_fn(|nth| self[nth].memo(puzzle, state))
    }

    #[inline(always)]
    fn update(
        &self,
        puzzle: &P,
        memos: &mut Self::Memos,
        parent: &P::State,
        mv: P::Move,
        child: &P::State,
    ) {
        for (part, memo) in self.iter().zip(memos) {
            part.update(puzzle, memo, parent, mv, child);
        }
    }

    #[inline(always)]
    fn prepare(&self, puzzle: &P, batch: &mut [Option<(&mut Self::Memos, Cost)>]) {
        for (nth, part) in self.iter().enumerate() {
            let memos = batch.iter_mut().flatten();
            part.prepare(
                puzzle,
                &mut memos.map(|(memos, cutoff)| (&mut memos[nth], *cutoff)),
            );
        }
    }

    #[inline(always)]
    fn estimate(
        &self,
        puzzle: &P,
        state: &P::State,
        memos: &Self::Memos,
        join: impl Fn(Cost, Cost) -> Cost,
    ) -> Cost {
        let mut joined = 0;
        for (part, memo) in self.iter().zip(memos) {
            joined = join(joined, part.estimate(puzzle, state, memo));
        }
        joined
    }

    fn validate(&self, puzzle: &P) -> Result<(), String> {
        self.iter().try_for_each(|part| part.validate(puzzle))
    }
}

/// Implements [`Parts`] for tuples, given the type and the position of each field.
macro_rules! tuples {
    ($(($($part:ident $nth:tt),+))+) => {$(
        impl<P: Puzzle, $($part: Heuristic<P>),+> Parts<P> for ($($part,)+) {
            type Memos = ($($part::Memo,)+);

            #[inline(always)]
            fn memos(&self, puzzle: &P, state: &P::State) -> Self::Memos {
                ($(self.$nth.memo(puzzle, state),)+)
            }

            #[inline(always)]
            fn update(
                &self,
                puzzle: &P,
                memos: &mut Self::Memos,
                parent: &P::State,
                mv: P::Move,
                child: &P::State,
            ) {
                $(self.$nth.update(puzzle, &mut memos.$nth, parent, mv, child);)+
            }

            #[inline(always)]
            fn prepare(&self, puzzle: &P, batch: &mut [Option<(&mut Self::Memos, Cost)>]) {
                $(
                    let memos = batch.iter_mut().flatten();
                    let mut memos = memos.map(|(memos, cutoff)| (&mut memos.$nth, *cutoff));
                    self.$nth.prepare(puzzle, &mut memos);
                )+
            }

            #[inline(always)]
            fn estimate(
                &self,
                puzzle: &P,
                state: &P::State,
                memos: &Self::Memos,
                join: impl Fn(Cost, Cost) -> Cost,
            ) -> Cost {
                let mut joined = 0;
                $(joined = join(joined, self.$nth.estimate(puzzle, state, &memos.$nth));)+
                joined
            }

            fn validate(&self, puzzle: &P) -> Result<(), String> {
                $(self.$nth.validate(puzzle)?;)+
                Ok(())
            }
        }
    )+};
}

tuples! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
