//! Numbers as the engine's costs. Each becomes a *key*: a `u64` that sorts as the number does. An integer is
//! its own key, a duration's is its nanoseconds, and a float's is its bits as an `f64`. So only addition differs.

use std::{fmt::Debug, time::Duration};

use crate::puzzle::Cost;

/// What an [`EdgeCost`](super::EdgeCost) is counted in: a primitive integer, `f32`, `f64` or [`Duration`]. It
/// cannot be implemented outside this crate.
#[diagnostic::on_unimplemented(
    message = "costs cannot be counted in `{Self}`",
    note = "use a primitive integer, `f32`, `f64` or `Duration`"
)]
#[expect(private_bounds, reason = "that seals it")]
pub trait CostNumber: Copy + Debug + PartialOrd + Keyed {}

pub(super) trait Keyed: Sized {
    /// For a float: the keys of a sum and of an estimate may be so far apart by rounding alone.
    const ROUNDING: Option<Cost>;

    /// The highest key that stands for a number.
    const HIGHEST: Cost;

    /// Whether the type has numbers too high for a key.
    const IS_WIDE: bool = false;

    const ZERO: Self;

    /// The key of a cost that is neither negative, nor NaN, nor a wall, nor too high for one.
    fn to_key(cost: Self) -> Option<Cost>;

    fn is_wall(cost: Self) -> bool;

    /// `None` if it does not fit.
    fn from_key(key: Cost) -> Option<Self>;

    /// The sum of two keys, rounded as this type would. `None` if it overflows a key.
    fn add_keys(a: Cost, b: Cost) -> Option<Cost>;
}

/// Two ways of the same moves in another order can differ by so many units of an `f64`'s last place.
pub(super) const F64_ROUNDING: Cost = 1 << 12;
/// Sums of `f32`s are exact as `f64`s, but an estimate is off by up to 4 units of its own last place.
pub(super) const F32_ROUNDING: Cost = 4 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS);

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl CostNumber for $integer {}

        #[allow(clippy::allow_attributes, clippy::cast_possible_truncation, reason = "a wide maximum is cut")]
        impl Keyed for $integer {
            const ROUNDING: Option<Cost> = None;
            const HIGHEST: Cost = Self::MAX as Cost;
            const IS_WIDE: bool = Self::BITS > Cost::BITS;
            const ZERO: Self = 0;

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
        impl CostNumber for $float {}

        #[allow(clippy::allow_attributes, clippy::cast_possible_truncation, reason = "an `f32` is rounded")]
        impl Keyed for $float {
            const ROUNDING: Option<Cost> = Some($rounding);
            const HIGHEST: Cost = (Self::MAX as f64).to_bits();
            const ZERO: Self = 0.0;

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

integers!(
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
);
floats!(f32: F32_ROUNDING, f64: F64_ROUNDING);

impl CostNumber for Duration {}

impl Keyed for Duration {
    const ROUNDING: Option<Cost> = None;
    const HIGHEST: Cost = Cost::MAX;
    const IS_WIDE: bool = true;
    const ZERO: Self = Self::ZERO;

    #[inline]
    fn to_key(cost: Self) -> Option<Cost> {
        cost.as_nanos().try_into().ok()
    }

    fn is_wall(cost: Self) -> bool {
        cost == Self::MAX
    }

    #[inline]
    fn from_key(key: Cost) -> Option<Self> {
        Some(Self::from_nanos(key))
    }

    #[inline]
    fn add_keys(a: Cost, b: Cost) -> Option<Cost> {
        a.checked_add(b)
    }
}
