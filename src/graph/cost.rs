//! A user's costs as the engine's [keys](super::number) and back, or else a panic that says why not.

use std::{any::type_name, fmt::Debug};

use super::number::{CostNumber, Keyed};
use crate::puzzle::Cost;

/// A type for costs: any primitive integer, `f32`, `f64`, [`Duration`](std::time::Duration), and with the
/// feature `ordered-float` that crate's `OrderedFloat` and `NotNan`.
///
/// A type of your own says which number stands for it. The searches add and compare those numbers, so
/// its own `+` and order play no part.
///
/// ```
/// use fewest::graph::{EdgeCost, dijkstra};
///
/// #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
/// struct Cents(u32);
///
/// impl EdgeCost for Cents {
///     type Number = u32;
///     fn to_number(self) -> u32 { self.0 }
///     fn from_number(number: u32) -> Self { Self(number) }
/// }
///
/// let fares = |&stop: &u8| [(stop + 1, Cents(90)), (stop + 3, Cents(200))];
/// assert_eq!(dijkstra(&0, fares, |&stop| stop == 4).unwrap().1, Cents(290));
/// ```
///
/// Nothing may be lost on the way to the number and back. A search checks that for each cost and answer, and
/// [panics](super#panics) rather than round.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no type for costs",
    note = "use a primitive integer, a plain `f32` or `f64`, or a `Duration`",
    note = "for `OrderedFloat` and `NotNan`, turn on the feature `ordered-float` of `fewest`",
    note = "for a type of your own, implement `fewest::graph::EdgeCost`"
)]
pub trait EdgeCost: Copy + Debug + PartialOrd {
    /// What it is counted in.
    type Number: CostNumber;

    /// The number that stands for this cost.
    fn to_number(self) -> Self::Number;

    /// The cost that a number stands for. That is one from [`to_number`](Self::to_number) or a sum of them,
    /// and never negative or NaN.
    fn from_number(number: Self::Number) -> Self;
}

// Or the compiler would ask for a `CostNumber`, and hide the hints above.
#[diagnostic::do_not_recommend]
impl<T: CostNumber> EdgeCost for T {
    type Number = T;

    #[inline]
    fn to_number(self) -> T {
        self
    }

    #[inline]
    fn from_number(number: T) -> T {
        number
    }
}

#[cfg(feature = "ordered-float")]
mod ordered {
    use ordered_float::{FloatCore, NotNan, OrderedFloat};

    use super::{CostNumber, EdgeCost};

    impl<T: CostNumber + FloatCore> EdgeCost for OrderedFloat<T> {
        type Number = T;

        #[inline]
        fn to_number(self) -> T {
            self.0
        }

        #[inline]
        fn from_number(number: T) -> Self {
            Self(number)
        }
    }

    impl<T: CostNumber + FloatCore> EdgeCost for NotNan<T> {
        type Number = T;

        #[inline]
        fn to_number(self) -> T {
            self.into_inner()
        }

        #[inline]
        fn from_number(number: T) -> Self {
            Self::new(number).expect("a cost is not NaN")
        }
    }
}

/// The key of a move's cost, or `None` for a wall.
#[inline]
pub(super) fn move_key<C: EdgeCost>(cost: C) -> Option<Cost> {
    key_unless_wall("cost of a move", cost)
}

/// The key of an estimate. The highest puts a state last, and does not drop it as `Cost::MAX` would.
#[inline]
pub(super) fn estimate_key<C: EdgeCost>(estimate: C) -> Cost {
    let highest = match C::Number::ROUNDING {
        Some(_) => f64::INFINITY.to_bits(),
        None => Cost::MAX - 1,
    };
    match key_unless_wall("estimate", estimate) {
        Some(key) if C::Number::IS_WIDE => key.min(highest),
        Some(key) => key,
        None => highest,
    }
}

#[inline]
fn key_unless_wall<C: EdgeCost>(what: &str, cost: C) -> Option<Cost> {
    let number = cost.to_number();
    match Keyed::to_key(number) {
        Some(key) if C::from_number(number) == cost => Some(key),
        _ => refuse_unless_wall(what, cost),
    }
}

#[cold]
fn refuse_unless_wall<C: EdgeCost>(what: &str, cost: C) -> Option<Cost> {
    let number = cost.to_number();
    assert!(
        number >= Keyed::ZERO,
        "the {what} is {cost:?}, but must not be negative or NaN"
    );
    // A cost that merely saturates to the highest number is no wall.
    assert!(
        C::from_number(number) == cost,
        "the {what} is {cost:?}, which its number, {number:?}, does not hold exactly"
    );
    assert!(
        Keyed::is_wall(number),
        "the {what} is {cost:?}, which the search cannot hold exactly: it does not fit 64 bits"
    );
    None
}

/// The cost for a key, if the type holds it.
#[inline]
pub(super) fn cost_of_key<C: EdgeCost>(key: Cost) -> Option<C> {
    let number = C::Number::from_key(key)?;
    Some(C::from_number(number)).filter(|cost| cost.to_number() == number)
}

/// The cost for a key that must fit.
#[inline]
pub(super) fn answer<C: EdgeCost>(key: Cost) -> C {
    cost_of_key(key).unwrap_or_else(|| overflow::<C>())
}

#[cold]
pub(super) fn overflow<C: EdgeCost>() -> ! {
    let name = type_name::<C>();
    assert!(
        !C::Number::IS_WIDE,
        "the cost of the path overflows: the search cannot hold it exactly, since it counts `{name}` in 64 bits"
    );
    panic!("the cost of the path overflows: it does not fit the cost type `{name}`")
}
