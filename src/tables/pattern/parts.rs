//! The lists of heuristics that a maximum or a sum can be made of.

use crate::heuristic::Heuristic;
use crate::puzzle::{Cost, Puzzle};

/// The methods of [`Heuristic`], for all the parts of a combination at once.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple, an array or a `Vec` of heuristics for `{P}`",
    note = "write `Max::new((a, b))` or `Max::new([a, b])`, with `ByRef::new(&a)` for `&a`"
)]
pub trait Parts<P: Puzzle> {
    type Memos: Copy;

    fn memos(&self, puzzle: &P, state: &P::State) -> Self::Memos;

    fn prepare(&self, puzzle: &P, batch: &mut [Option<(&mut Self::Memos, Cost)>]);

    /// Those that do any work are always inlined, for the reason that their caller is.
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

    #[inline]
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
            part.update(puzzle, memo, parent, mv.clone(), child);
        }
    }

    #[inline]
    fn prepare(&self, puzzle: &P, batch: &mut [Option<(&mut Self::Memos, Cost)>]) {
        for (nth, part) in self.iter().enumerate() {
            let memos = batch.iter_mut().flatten();
            part.prepare(
                puzzle,
                &mut memos.map(|(memos, cutoff)| (&mut memos[nth], *cutoff)),
            );
        }
    }

    #[inline]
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

/// Implements [`Parts`] for lists whose length is known only at run time. A memo has a fixed size,
/// so theirs is empty, and each estimate is made from scratch.
macro_rules! lists {
    ($($list:ty),+) => {$(
        impl<P: Puzzle, H: Heuristic<P>> Parts<P> for $list {
            type Memos = ();

            #[inline]
            fn memos(&self, _: &P, _: &P::State) {}

            #[inline]
            fn update(&self, _: &P, (): &mut (), _: &P::State, _: P::Move, _: &P::State) {}

            #[inline]
            fn prepare(&self, _: &P, _: &mut [Option<(&mut (), Cost)>]) {}

            #[inline]
            fn estimate(
                &self,
                puzzle: &P,
                state: &P::State,
                (): &(),
                join: impl Fn(Cost, Cost) -> Cost,
            ) -> Cost {
                let estimate = |part: &H| part.estimate(puzzle, state, &part.memo(puzzle, state));
                self.iter().map(estimate).fold(0, join)
            }

            fn validate(&self, puzzle: &P) -> Result<(), String> {
                self.iter().try_for_each(|part| part.validate(puzzle))
            }
        }
    )+};
}

lists!(Vec<H>, &Vec<H>, Box<[H]>, &[H]);

/// Implements [`Parts`] for tuples, given the type and the position of each field.
macro_rules! tuples {
    ($(($($part:ident $nth:tt),+))+) => {$(
        impl<P: Puzzle, $($part: Heuristic<P>),+> Parts<P> for ($($part,)+) {
            type Memos = ($($part::Memo,)+);

            #[inline]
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
                $(self.$nth.update(puzzle, &mut memos.$nth, parent, mv.clone(), child);)+
            }

            #[inline]
            fn prepare(&self, puzzle: &P, batch: &mut [Option<(&mut Self::Memos, Cost)>]) {
                $(
                    let memos = batch.iter_mut().flatten();
                    let mut memos = memos.map(|(memos, cutoff)| (&mut memos.$nth, *cutoff));
                    self.$nth.prepare(puzzle, &mut memos);
                )+
            }

            #[inline]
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
