//! The rectangle that tiles slide in.

use std::fmt;
use std::str::FromStr;

use super::moves::Direction;

/// A board's width and height, each from 2 to 16. As text it is `WxH`.
///
/// ```
/// use fewest::tiles::Size;
///
/// let size: Size = "4x3".parse()?;
/// assert_eq!((size.width(), size.height(), size.cells()), (4, 3, 12));
/// assert!(Size::new(17, 2).is_err());
/// # Ok::<(), fewest::tiles::SizeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

/// Why there is no such [`Size`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SizeError {
    /// A side is shorter than 2 or longer than 16.
    #[error("a board of {width}x{height} is outside the limits of 2x2 to 16x16")]
    #[non_exhaustive]
    OutOfRange {
        /// The width asked for.
        width: usize,
        /// The height asked for.
        height: usize,
    },
    /// The text is not two numbers around an `x`.
    #[error("a size is written as width, x, height, from 2x2 to 16x16")]
    #[non_exhaustive]
    Malformed,
}

impl Size {
    /// The longest side.
    pub(super) const MAX_SIDE: usize = 16;

    /// The number of cells in the largest board.
    pub(super) const MAX_CELLS: usize = Self::MAX_SIDE * Self::MAX_SIDE;

    /// A rectangle of `width` columns and `height` rows.
    ///
    /// # Errors
    /// If a side is shorter than 2 or longer than 16.
    pub fn new(width: usize, height: usize) -> Result<Self, SizeError> {
        let side = |n| {
            u8::try_from(n)
                .ok()
                .filter(|_| (2..=Self::MAX_SIDE).contains(&n))
                .ok_or(SizeError::OutOfRange { width, height })
        };
        Ok(Self {
            width: side(width)?,
            height: side(height)?,
        })
    }

    /// The number of columns.
    #[must_use]
    #[inline]
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    #[must_use]
    #[inline]
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// The number of cells, the blank's included.
    #[must_use]
    #[inline]
    pub const fn cells(self) -> usize {
        self.width() * self.height()
    }

    /// Every size with this many cells, the widest first.
    pub(super) fn with_cells(cells: usize) -> impl Iterator<Item = Self> {
        (2..=Self::MAX_SIDE)
            .filter(move |&height| cells.is_multiple_of(height))
            .filter_map(move |height| Self::new(cells / height, height).ok())
    }

    /// The square with this many cells, if there is one.
    #[inline]
    pub(super) fn square(cells: usize) -> Option<Self> {
        let side = (2..=Self::MAX_SIDE).find(|side| side * side == cells)?;
        Self::new(side, side).ok()
    }

    /// The row and column of a cell. Cells are numbered row by row, from 0.
    pub(super) const fn place(self, cell: usize) -> (usize, usize) {
        (cell / self.width(), cell % self.width())
    }

    /// The cell next to `cell`, unless that is over the edge.
    pub(super) fn neighbour(self, cell: usize, direction: Direction) -> Option<usize> {
        let (row, column) = self.place(cell);
        match direction {
            Direction::Up => (row > 0).then(|| cell - self.width()),
            Direction::Left => (column > 0).then(|| cell - 1),
            Direction::Down => (row + 1 < self.height()).then(|| cell + self.width()),
            Direction::Right => (column + 1 < self.width()).then(|| cell + 1),
        }
    }

    /// The number of steps between two cells.
    pub(super) const fn distance(self, a: usize, b: usize) -> usize {
        let (a, b) = (self.place(a), self.place(b));
        a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let side = |text: &str| text.trim().parse().map_err(|_| SizeError::Malformed);
        let (width, height) = text
            .split_once(['x', 'X', '×'])
            .ok_or(SizeError::Malformed)?;
        Self::new(side(width)?, side(height)?)
    }
}
