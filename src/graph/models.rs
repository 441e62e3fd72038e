//! How the engine adds and compares the [keys](super::number) of costs.

use std::marker::PhantomData;

use super::cost::EdgeCost;
use super::number::{F32_ROUNDING, F64_ROUNDING, Keyed};
use crate::budget::Ceiling;
use crate::engine::guide::{CostModel, WholeCosts};
use crate::puzzle::Cost;

/// Adds keys exactly as `C` would add their costs, except that an integer may grow up to the highest key.
pub(super) struct Exact<C>(PhantomData<C>);

/// The same, but floats are added as `f64`s, and are equal if they differ by a rounding error.
pub(super) struct Tolerant<C>(PhantomData<C>);

/// For a search that lists the paths that tie, and so must miss none of them. Floats are added as `f64`s,
/// and are equal if rounding each move's cost can explain their difference.
pub(super) struct AllTies<C>(PhantomData<C>);

macro_rules! markers {
    ($($marker:ident),*) => {$(
        impl<C> $marker<C> {
            pub(super) const MODEL: Self = Self(PhantomData);
        }

        impl<C> Clone for $marker<C> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<C> Copy for $marker<C> {}
    )*};
}

markers!(Exact, Tolerant, AllTies);

impl<C: EdgeCost> CostModel for Exact<C> {
    #[inline]
    fn add(self, a: Cost, b: Cost) -> Option<Cost> {
        C::Number::add_keys(a, b)
    }

    #[inline]
    fn f(self, g: Cost, h: Cost, _: &mut Ceiling) -> Option<Cost> {
        Some(self.add(g, h).unwrap_or(Cost::MAX))
    }

    #[inline]
    fn mean(self, a: Cost, b: Cost) -> Cost {
        match C::Number::ROUNDING {
            Some(_) => {
                // A priority that has overflowed is only known to be past the highest cost.
                let [a, b] = [a, b].map(|key| f64::from_bits(key.min(C::Number::HIGHEST)));
                a.midpoint(b).to_bits()
            }
            None => WholeCosts.mean(a, b),
        }
    }
}

impl<C: EdgeCost> CostModel for Tolerant<C> {
    #[inline]
    fn add(self, a: Cost, b: Cost) -> Option<Cost> {
        match C::Number::ROUNDING {
            Some(_) => f64::add_keys(a, b),
            None => a.checked_add(b),
        }
    }

    #[inline]
    fn f(self, g: Cost, h: Cost, _: &mut Ceiling) -> Option<Cost> {
        Some(self.add(g, h).unwrap_or(Cost::MAX))
    }

    #[inline]
    fn is_shorter(self, new: Cost, old: Cost) -> bool {
        match C::Number::ROUNDING {
            Some(_) => new + F64_ROUNDING < old,
            None => new < old,
        }
    }

    #[inline]
    fn rank(self, f: Cost, h: Cost, reached: Cost) -> (Cost, Cost) {
        let Some(rounding) = C::Number::ROUNDING else {
            return (f, h);
        };
        // The queue takes an estimate for a share of the priority, and a float's bits are none.
        let share = f64::from_bits(h) / f64::from_bits(f);
        #[expect(
            clippy::cast_possible_truncation,
            clippy::cast_sign_loss,
            reason = "it is from 0 to 1"
        )]
        let tie = Cost::from((share * f64::from(1_u32 << 31)) as u32) << u32::BITS;
        // Rounded to a step, and then to the priority in front if that is a step away.
        let step = rounding / 2;
        let f = (f + step / 2) / step * step;
        let is_tied = f.abs_diff(reached) <= step;
        (if is_tied { reached } else { f }, tie)
    }
}

impl<C: EdgeCost> Tolerant<C> {
    /// The key of a path's cost as `C` would add it up, from the `g` of each of its states.
    pub(super) fn total(mut g: impl DoubleEndedIterator<Item = Cost>) -> Cost {
        if C::Number::ROUNDING != Some(F32_ROUNDING) {
            return g.next_back().unwrap_or(0);
        }
        let mut before = 0.0;
        g.map(f64::from_bits).fold(0, |sum, g| {
            let step = g - std::mem::replace(&mut before, g);
            C::Number::add_keys(sum, step.to_bits()).unwrap_or(Cost::MAX)
        })
    }
}

/// Rounding moves an `f32` by less than 2⁻²⁴ of itself, and so it does an exact sum of them. Two sums that
/// should be equal are thus less than 2 units of an `f32`'s last place apart.
const F32_TIE: Cost = F32_ROUNDING / 2 - 1;

impl<C: EdgeCost> CostModel for AllTies<C> {
    #[inline]
    fn add(self, a: Cost, b: Cost) -> Option<Cost> {
        Tolerant::<C>::MODEL.add(a, b)
    }

    /// An estimate that was rounded up would put a state of a best path after the goal, so it is lowered.
    #[inline]
    fn f(self, g: Cost, h: Cost, ceiling: &mut Ceiling) -> Option<Cost> {
        let h = h.saturating_sub(C::Number::ROUNDING.unwrap_or(0));
        Tolerant::<C>::MODEL.f(g, h, ceiling)
    }

    #[inline]
    fn is_shorter(self, new: Cost, old: Cost) -> bool {
        match C::Number::ROUNDING {
            Some(F32_ROUNDING) => new + F32_TIE < old,
            _ => Tolerant::<C>::MODEL.is_shorter(new, old),
        }
    }
}
