//! The four moves of the blank.

use std::fmt;

/// Where the **blank** goes. The tile that it trades places with goes the
/// [opposite](Self::opposite) way.
///
/// Solvers try moves in the order of [`ALL`](Self::ALL), which is also how directions compare.
///
/// A direction prints as its letter, and parses from that or its name, in any case.
///
/// ```
/// use fewest::tiles::Direction;
///
/// assert_eq!("u".parse(), Ok(Direction::Up));
/// assert_eq!("Left".parse::<Direction>()?.to_string(), "L");
/// # Ok::<(), fewest::tiles::ParseMovesError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Direction {
    /// Towards the first row; `U` in text.
    Up,
    /// Towards the first column; `L` in text.
    Left,
    /// Towards the last row; `D` in text.
    Down,
    /// Towards the last column; `R` in text.
    Right,
}

impl Direction {
    /// Every direction, in move order.
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Down, Self::Right];

    /// The move that undoes this one, which is also the way that the tile slides.
    #[must_use]
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::numbered(self as u32 ^ 2)
    }

    /// The direction in a place of the move order, modulo 4. Unlike indexing, it compiles to nothing.
    #[inline]
    pub(super) const fn numbered(place: u32) -> Self {
        match place % 4 {
            0 => Self::Up,
            1 => Self::Left,
            2 => Self::Down,
            _ => Self::Right,
        }
    }

    /// The directions whose bits are clear, in move order.
    #[inline]
    pub(super) fn all_but(bits: u32) -> impl Iterator<Item = Self> {
        let mut bits = !bits & 0b1111;
        std::iter::from_fn(move || {
            let first = (bits != 0).then(|| bits.trailing_zeros())?;
            bits &= bits - 1;
            Some(Self::numbered(first))
        })
    }

    #[inline]
    pub(super) const fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    pub(super) const fn letter(self) -> char {
        match self {
            Self::Up => 'U',
            Self::Left => 'L',
            Self::Down => 'D',
            Self::Right => 'R',
        }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}
