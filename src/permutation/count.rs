//! A number of positions.

use std::fmt;

/// A digit holds so many decimal ones.
const DECIMALS: usize = 9;
const BASE: u64 = 1_000_000_000;

/// A number of positions, which may be too large for any integer type. It displays in decimal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Count {
    /// The least significant comes first.
    digits: Vec<u64>,
}

impl Count {
    /// The product of some `factors`, each from 1 to a billion.
    pub(super) fn product(factors: impl Iterator<Item = usize>) -> Self {
        let mut digits = vec![1];
        for factor in factors {
            let mut carry = 0;
            for digit in &mut digits {
                let product = *digit * factor as u64 + carry;
                *digit = product % BASE;
                carry = product / BASE;
            }
            digits.extend((carry > 0).then_some(carry));
        }
        Self { digits }
    }

    /// The number, if it fits.
    #[must_use]
    pub fn to_u128(&self) -> Option<u128> {
        self.to_string().parse().ok()
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.digits.iter().rev();
        let digits: Vec<_> = digits.map(|digit| format!("{digit:0DECIMALS$}")).collect();
        f.pad_integral(true, "", digits.concat().trim_start_matches('0'))
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
