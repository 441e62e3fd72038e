//! The factor by which weighted A* may miss the optimum.

use std::{fmt, str::FromStr};

use crate::puzzle::Cost;

/// The factor of [weighted A\*](crate::Search::weighted_astar): from 1 to 1,000,000, held exactly
/// in thousandths.
///
/// ```
/// use fewest::Weight;
///
/// assert_eq!("1.25".parse::<Weight>()?, Weight::new(1.25)?);
/// assert!(Weight::new(0.5).is_err());
/// # Ok::<(), fewest::WeightError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "f64", into = "f64")
)]
pub struct Weight {
    thousandths: u32,
}

/// A [`Weight`] was not a number from 1 to 1,000,000.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a weight is a number from 1 to 1000000")]
#[non_exhaustive]
pub struct WeightError;

impl Weight {
    pub(crate) const ONE: Self = Self { thousandths: 1000 };

    /// The weight `factor`, rounded down to a thousandth.
    ///
    /// # Errors
    /// Unless `factor` is from 1 to 1,000,000.
    pub fn new(factor: f64) -> Result<Self, WeightError> {
        if !(1.0..=1e6).contains(&factor) {
            return Err(WeightError);
        }
        // Going by the nearest thousandth keeps 1.001, which is 1.000999… in binary, what it says.
        #[expect(
            clippy::cast_possible_truncation,
            clippy::cast_sign_loss,
            reason = "the range is checked above"
        )]
        let nearest = (factor * 1000.0).round() as u32;
        let thousandths = nearest - u32::from(f64::from(nearest) / 1000.0 > factor);
        Ok(Self { thousandths })
    }

    /// The weight of so many `thousandths`, for constants.
    ///
    /// ```
    /// const QUICK: fewest::Weight = fewest::Weight::from_thousandths(1500).unwrap();
    /// assert_eq!(QUICK.to_string(), "1.5");
    /// ```
    #[must_use]
    pub const fn from_thousandths(thousandths: u32) -> Option<Self> {
        match thousandths {
            1000..=1_000_000_000 => Some(Self { thousandths }),
            _ => None,
        }
    }

    /// `cost` divided by the weight, rounded up.
    pub(crate) fn unscale(self, cost: Cost) -> Cost {
        let quotient = (u128::from(cost) * 1000).div_ceil(self.thousandths.into());
        quotient.try_into().unwrap_or(cost)
    }

    /// `cost` times the weight, rounded down and capped at `Cost::MAX`.
    #[inline]
    pub(crate) fn scale(self, cost: Cost) -> Cost {
        if let Some(product) = cost.checked_mul(self.thousandths.into()) {
            return product / 1000;
        }
        let scaled = u128::from(cost) * u128::from(self.thousandths) / 1000;
        scaled.try_into().unwrap_or(Cost::MAX)
    }
}

impl From<Weight> for f64 {
    fn from(weight: Weight) -> Self {
        Self::from(weight.thousandths) / 1000.0
    }
}

impl TryFrom<f64> for Weight {
    type Error = WeightError;

    fn try_from(factor: f64) -> Result<Self, WeightError> {
        Self::new(factor)
    }
}

impl FromStr for Weight {
    type Err = WeightError;

    fn from_str(text: &str) -> Result<Self, WeightError> {
        Self::new(text.parse().map_err(|_| WeightError)?)
    }
}

impl fmt::Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&f64::from(*self), f)
    }
}

impl fmt::Debug for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Weight({self})")
    }
}
