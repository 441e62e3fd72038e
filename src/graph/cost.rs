//! A user's costs as the engine's. Each becomes a *key*: a `u64` that sorts as the cost does. An integer
//! is its own key, and a float's is its bits as an `f64`. So only addition differs.

use std::{any::type_name, fmt::Debug, marker::PhantomData};

use crate::budget::Ceiling;
use crate::engine::guide::{CostModel, WholeCosts};
use crate::puzzle::Cost;

/// A type for costs: any primitive integer of up to 64 bits, `f32` or `f64`. It cannot be implemented
/// outside this crate.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no type for costs",
    note = "use an integer of up to 64 bits, or a plain `f32` or `f64`: a float needs no wrapper here"
)]
#[expect(private_bounds, reason = "that seals it")]
pub trait EdgeCost: Copy + Debug + PartialOrd + Keyed {}

pub(super) trait Keyed: Sized {
    /// For a float: the keys of a sum and of an estimate may be so far apart by rounding alone.
    const ROUNDING: Option<Cost>;

    /// The key of the type's maximum.
    const HIGHEST: Cost;

    /// The key of a cost that is neither negative, nor NaN, nor a wall.
    fn to_key(cost: Self) -> Option<Cost>;

    fn is_wall(cost: Self) -> bool;

    /// `None` if it does not fit.
    fn from_key(key: Cost) -> Option<Self>;

    /// The sum of two keys, rounded as this type would. `None` if it overflows a key.
    fn add_keys(a: Cost, b: Cost) -> Option<Cost>;
}

/// Two ways of the same moves in another order can differ by so many units of an `f64`'s last place.
const F64_ROUNDING: Cost = 1 << 12;
/// Sums of `f32`s are exact as `f64`s, but an estimate is off by up to 4 units of its own last place.
const F32_ROUNDING: Cost = 4 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS);

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl EdgeCost for $integer {}

        impl Keyed for $integer {
            const ROUNDING: Option<Cost> = None;
            const HIGHEST: Cost = Self::MAX as Cost;

            #[inline]
            fn to_key(cost: Self) -> Option<Cost> {
                match Cost::try_from(cost) {
                    Ok(key) if cost != Self::MAX => Some(key),
                    _ => None,
                }
            }

            fn is_wall(cost: Self) -> bool {
                cost == Self::MAX
            }

            #[inline]
            fn from_key(key: Cost) -> Option<Self> {
                key.try_into().ok()
            }

            #[inline]
            fn add_keys(a: Cost, b: Cost) -> Option<Cost> {
                a.checked_add(b)
            }
        }
    )*};
}

macro_rules! floats {
    ($($float:ty: $rounding:expr),*) => {$(
        impl EdgeCost for $float {}

        #[allow(clippy::allow_attributes, clippy::cast_possible_truncation, reason = "an `f32` is rounded")]
        impl Keyed for $float {
            const ROUNDING: Option<Cost> = Some($rounding);
            const HIGHEST: Cost = (Self::MAX as f64).to_bits();

            #[inline]
            fn to_key(cost: Self) -> Option<Cost> {
                // Adding 0 makes 0 of −0.
                (0.0..Self::MAX).contains(&cost).then_some(f64::from(cost + 0.0).to_bits())
            }

            fn is_wall(cost: Self) -> bool {
                cost >= Self::MAX
            }

            #[inline]
            fn from_key(key: Cost) -> Option<Self> {
                Some(f64::from_bits(key) as Self).filter(|cost| cost.is_finite())
            }

            #[inline]
            fn add_keys(a: Cost, b: Cost) -> Option<Cost> {
                Some(f64::from((f64::from_bits(a) + f64::from_bits(b)) as Self).to_bits())
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);
floats!(f32: F32_ROUNDING, f64: F64_ROUNDING);

/// The key of a move's cost, or `None` for a wall.
#[inline]
pub(super) fn move_key<C: EdgeCost>(cost: C) -> Option<Cost> {
    match C::to_key(cost) {
        None => refuse_unless_wall("cost of a move", cost),
        key => key,
    }
}

/// The key of an estimate. The highest puts a state last, and does not drop it.
#[inline]
pub(super) fn estimate_key<C: EdgeCost>(estimate: C) -> Cost {
    if let Some(key) = C::to_key(estimate) {
        return key;
    }
    refuse_unless_wall("estimate", estimate);
    if C::ROUNDING.is_some() {
        f64::INFINITY.to_bits()
    } else {
        Cost::MAX - 1
    }
}

#[cold]
fn refuse_unless_wall<C: EdgeCost>(what: &str, cost: C) -> Option<Cost> {
    assert!(
        C::is_wall(cost),
        "the {what} is {cost:?}, but must not be negative or NaN"
    );
    None
}

/// The cost for a key that must fit.
#[inline]
pub(super) fn answer<C: EdgeCost>(key: Cost) -> C {
    C::from_key(key).unwrap_or_else(|| overflow::<C>())
}

#[cold]
pub(super) fn overflow<C>() -> ! {
    let name = type_name::<C>();
    panic!("the cost of the path overflows: it does not fit the cost type `{name}`")
}

/// Adds keys exactly as `C` would add their costs, except that an integer may grow up to the highest key.
pub(super) struct Exact<C>(PhantomData<C>);

/// The same, but floats are added as `f64`s, and are equal if they differ by a rounding error.
pub(super) struct Tolerant<C>(PhantomData<C>);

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

markers!(Exact, Tolerant);

impl<C: EdgeCost> CostModel for Exact<C> {
    #[inline]
    fn add(self, a: Cost, b: Cost) -> Option<Cost> {
        C::add_keys(a, b)
    }

    #[inline]
    fn f(self, g: Cost, h: Cost, _: &mut Ceiling) -> Option<Cost> {
        Some(self.add(g, h).unwrap_or(Cost::MAX))
    }

    #[inline]
    fn mean(self, a: Cost, b: Cost) -> Cost {
        match C::ROUNDING {
            Some(_) => {
                // A priority that has overflowed is only known to be past the highest cost.
                let [a, b] = [a, b].map(|key| f64::from_bits(key.min(C::HIGHEST)));
                a.midpoint(b).to_bits()
            }
            None => WholeCosts.mean(a, b),
        }
    }
}

impl<C: EdgeCost> CostModel for Tolerant<C> {
    #[inline]
    fn add(self, a: Cost, b: Cost) -> Option<Cost> {
        match C::ROUNDING {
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
        match C::ROUNDING {
            Some(_) => new + F64_ROUNDING < old,
            None => new < old,
        }
    }

    #[inline]
    fn rank(self, f: Cost, h: Cost, reached: Cost) -> (Cost, Cost) {
        let Some(rounding) = C::ROUNDING else {
            return (f, h);
        };
        // The queue takes an estimate for a share of the priority, and a float's bits are none.
        let share = f64::from_bits(h) / f64::from_bits(f);
        #[expect(
            clippy::cast_possible_truncation,
            clippy::cast_sign_loss,
            reason = "it is from 0 to 1"
        )]
        let tie = Cost::from((share * 32.0) as u8) << (Cost::BITS - 6);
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
        if C::ROUNDING != Some(F32_ROUNDING) {
            return g.next_back().unwrap_or(0);
        }
        let mut before = 0.0;
        g.map(f64::from_bits).fold(0, |sum, g| {
            let step = g - std::mem::replace(&mut before, g);
            C::add_keys(sum, step.to_bits()).unwrap_or(Cost::MAX)
        })
    }
}
