//! A position of the puzzle, as a plain value.

use std::cmp::Ordering;
use std::{fmt, mem};

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::moves::Direction;
use super::size::Size;

/// An arrangement of the tiles `1..cells` and the blank, `0`, in a rectangle.
///
/// A board parses from most ways of writing one: digits run together, numbers with separators,
/// rows split by lines or `/`, nested lists. A flat list is taken to be square. For files with
/// titles or many boards, and for flat lists of other shapes, use a [`Reader`](super::Reader).
///
/// `{}` prints one line and `{:#}` an aligned grid. Both parse back to the same board. Boards are
/// ordered by width, then height, then their tiles row by row.
///
/// ```
/// use fewest::tiles::{Board, Direction};
///
/// let board: Board = "283104765".parse()?;
/// assert_eq!(board, "[[2, 8, 3], [1, _, 4], [7, 6, 5]]".parse()?);
/// assert_eq!(board.to_string(), "2 8 3/1 0 4/7 6 5");
///
/// let next = board.slide(Direction::Up).unwrap();
/// assert_eq!(format!("{next:#}"), "2 0 3\n1 8 4\n7 6 5");
/// # Ok::<(), fewest::tiles::ParseBoardError>(())
/// ```
///
/// With the `serde` feature a board is `{"width":2,"height":2,"tiles":[1,2,3,0]}`, and is
/// validated when it is deserialised.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    tiles: Box<[u8]>,
}

/// Why some tiles are not a [`Board`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// There are more or fewer tiles than cells.
    #[error("a {size} board has {} tiles with the blank, not {found}", size.cells())]
    #[non_exhaustive]
    WrongCount {
        /// The size asked for.
        size: Size,
        /// The number of tiles given.
        found: usize,
    },
    /// The tiles are not each of `0..cells` once. Each list is in ascending order.
    #[error("{}", describe(repeated, out_of_range, missing))]
    #[non_exhaustive]
    NotPermutation {
        /// The tiles that stand more than once.
        repeated: Vec<usize>,
        /// The numbers that are too large for the board.
        out_of_range: Vec<usize>,
        /// The tiles that stand nowhere.
        missing: Vec<usize>,
    },
}

/// Words like "tile 5 is repeated and 6 is missing".
fn describe(repeated: &[usize], out_of_range: &[usize], missing: &[usize]) -> String {
    const MOST_NAMED: usize = 8;
    let name = |&tile: &usize| match tile {
        0 => "0 (the blank)".to_owned(),
        _ => tile.to_string(),
    };
    let mut clauses = Vec::new();
    for (tiles, fault) in [
        (repeated, "repeated"),
        (out_of_range, "too large"),
        (missing, "missing"),
    ] {
        let mut names: Vec<_> = tiles.iter().take(MOST_NAMED).map(name).collect();
        if tiles.len() > MOST_NAMED {
            names.push(format!("{} more", tiles.len() - MOST_NAMED));
        }
        let (noun, verb) = match tiles.len() {
            0 => continue,
            1 => ("tile ", "is"),
            _ => ("tiles ", "are"),
        };
        let noun = if clauses.is_empty() { noun } else { "" };
        clauses.push(format!("{noun}{} {verb} {fault}", names.join(", ")));
    }
    clauses.join(" and ")
}

/// Whether `numbers` are each of `0..numbers.len()` once, and no more than a board can hold.
pub(super) fn is_permutation(mut numbers: impl ExactSizeIterator<Item = usize>) -> bool {
    let mut seen = [false; Size::MAX_CELLS];
    let Some(seen) = seen.get_mut(..numbers.len()) else {
        return false;
    };
    numbers.all(|tile| {
        seen.get_mut(tile)
            .is_some_and(|seen| !mem::replace(seen, true))
    })
}

impl BoardError {
    /// Sorts out what keeps `numbers` from being a permutation.
    fn not_permutation(numbers: impl Iterator<Item = usize>) -> Self {
        let mut sorted: Vec<_> = numbers.collect();
        sorted.sort_unstable();
        let cells = sorted.len();
        let runs = || sorted.chunk_by(usize::eq).map(|run| (run[0], run.len()));
        Self::NotPermutation {
            repeated: runs()
                .filter_map(|(tile, times)| (tile < cells && times > 1).then_some(tile))
                .collect(),
            out_of_range: runs()
                .filter_map(|(tile, _)| (tile >= cells).then_some(tile))
                .collect(),
            missing: (0..cells)
                .filter(|tile| sorted.binary_search(tile).is_err())
                .collect(),
        }
    }
}

impl Board {
    /// A board from its tiles row by row, with 0 for the blank.
    ///
    /// # Errors
    /// Unless each of `0..size.cells()` stands exactly once.
    pub fn new(size: Size, tiles: &[u8]) -> Result<Self, BoardError> {
        Self::from_numbers(size, tiles.iter().copied().map(usize::from))
    }

    /// [`new`](Self::new) for numbers that may not even fit a byte.
    pub(super) fn from_numbers(
        size: Size,
        numbers: impl ExactSizeIterator<Item = usize> + Clone,
    ) -> Result<Self, BoardError> {
        let found = numbers.len();
        if found != size.cells() {
            return Err(BoardError::WrongCount { size, found });
        }
        if !is_permutation(numbers.clone()) {
            return Err(BoardError::not_permutation(numbers));
        }
        #[expect(clippy::cast_possible_truncation, reason = "tiles are below 256")]
        let tiles = numbers.map(|tile| tile as u8).collect();
        Ok(Self::from_permutation(size, tiles))
    }

    /// For tiles that the caller knows to be a permutation of `0..size.cells()`.
    pub(super) fn from_permutation(size: Size, tiles: Box<[u8]>) -> Self {
        Self { size, tiles }
    }

    /// The width and height.
    #[must_use]
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The tiles row by row, with 0 for the blank.
    #[must_use]
    #[inline]
    pub fn tiles(&self) -> &[u8] {
        &self.tiles
    }

    /// The blank's place in [`tiles`](Self::tiles).
    #[must_use]
    pub fn blank(&self) -> usize {
        self.tiles.iter().take_while(|&&tile| tile != 0).count()
    }

    /// The board after the blank has moved, or `None` if it would cross the edge.
    #[must_use]
    pub fn slide(&self, direction: Direction) -> Option<Self> {
        let blank = self.blank();
        let to = self.size.neighbour(blank, direction)?;
        let mut next = self.clone();
        next.tiles.swap(blank, to);
        Some(next)
    }

    /// Whether some moves turn this board into `goal`. Parity decides that, with no search.
    #[must_use]
    pub fn can_reach(&self, goal: &Self) -> bool {
        self.size == goal.size && parity(self.size, &self.tiles) == parity(goal.size, &goal.tiles)
    }
}

impl Ord for Board {
    fn cmp(&self, other: &Self) -> Ordering {
        let sides = |board: &Self| (board.size.width(), board.size.height());
        (sides(self), &self.tiles).cmp(&(sides(other), &other.tiles))
    }
}

impl PartialOrd for Board {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (row_break, digits) = if f.alternate() {
            ("\n", (self.tiles.len() - 1).ilog10() as usize + 1)
        } else {
            ("/", 1)
        };
        for (cell, tile) in self.tiles.iter().enumerate() {
            let before = match self.size.place(cell) {
                (0, 0) => "",
                (_, 0) => row_break,
                _ => " ",
            };
            write!(f, "{before}{tile:digits$}")?;
        }
        Ok(())
    }
}

/// The parity of the permutation, plus that of the blank's row and column. A move flips both.
/// Boards of one size reach each other exactly when this is equal.
pub(super) fn parity(size: Size, tiles: &[u8]) -> bool {
    let mut seen = [false; Size::MAX_CELLS];
    let mut swaps = 0;
    for first in 0..tiles.len() {
        if tiles[first] == 0 {
            swaps += size.distance(0, first);
        }
        // A cycle of n cells is n - 1 swaps.
        seen[first] = true;
        let mut cell = usize::from(tiles[first]);
        while !seen[cell] {
            seen[cell] = true;
            swaps += 1;
            cell = usize::from(tiles[cell]);
        }
    }
    swaps % 2 == 1
}

#[cfg(feature = "serde")]
mod serde_form {
    use std::borrow::Cow;

    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use super::{Board, Size};

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "Board", expecting = "a board with width, height and tiles")]
    struct Form<'a> {
        width: usize,
        height: usize,
        tiles: Cow<'a, [u8]>,
    }

    impl Serialize for Board {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let form = Form {
                width: self.size.width(),
                height: self.size.height(),
                tiles: self.tiles().into(),
            };
            form.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Board {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let form = Form::deserialize(deserializer)?;
            let size = Size::new(form.width, form.height).map_err(D::Error::custom)?;
            Self::new(size, &form.tiles).map_err(D::Error::custom)
        }
    }
}

/// The default stream of PCG's reference implementation. Every seed's board depends on it.
const STREAM: u64 = 0x0a02_bdbf_7bb3_c0a7;

impl Board {
    /// A board drawn uniformly from those that can reach `goal`, the goal itself included.
    ///
    /// The same goal and seed give the same board on every platform. Seeds need not be random
    /// themselves: `0..n` will do for a batch.
    ///
    /// ```
    /// use fewest::tiles::Board;
    ///
    /// let goal: Board = "123804765".parse()?;
    /// assert!(Board::random(&goal, 7).can_reach(&goal));
    /// # Ok::<(), fewest::tiles::ParseBoardError>(())
    /// ```
    #[must_use]
    pub fn random(goal: &Self, seed: u64) -> Self {
        let mut rng = Pcg32::new(seed, STREAM);
        let size = goal.size();
        let mut tiles: Box<[u8]> = goal.tiles().into();
        for (cell, choices) in (1..tiles.len()).zip(2..) {
            tiles.swap(cell, below(&mut rng, choices) as usize);
        }
        if parity(size, &tiles) != parity(size, goal.tiles()) {
            // Swapping two tiles pairs each unsolvable board with one solvable board.
            let first = if tiles[..2].contains(&0) { 2 } else { 0 };
            tiles.swap(first, first + 1);
        }
        Self::from_permutation(size, tiles)
    }
}

/// A uniform number in `0..bound`. Draws from the last, incomplete run of `bound` are rejected.
fn below(rng: &mut Pcg32, bound: u32) -> u32 {
    let limit = u32::MAX - u32::MAX % bound;
    loop {
        let draw = rng.next_u32();
        if draw < limit {
            return draw % bound;
        }
    }
}
