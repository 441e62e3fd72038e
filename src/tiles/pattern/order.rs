//! The order of a group's tiles, read row by row, as a rank among their permutations.
//!
//! The rank has a digit for each place, which counts the smaller tiles that come later. When a tile
//! moves from one place to another, only the digits from the one to the other change. So a table
//! over that window of digits says what to add to the rank, and is small enough for the cache.

use crate::budget::Budget;
use crate::error::Limit;
use crate::tiles::size::Size;

/// The orders of this many tiles still fit a `u16`.
pub(super) const MAX_TILES: usize = 8;

/// The number of orders of up to [`MAX_TILES`] tiles.
#[inline]
pub(super) const fn factorial(tiles: usize) -> usize {
    [1, 1, 2, 6, 24, 120, 720, 5040, 40320][tiles]
}

/// The lexicographic rank of a sequence of distinct items among its permutations.
#[expect(clippy::cast_possible_truncation, reason = "8! fits")]
pub(super) fn rank(items: &[u8]) -> u16 {
    let smaller_later = |i: usize| items[i..].iter().filter(|&&item| item < items[i]).count();
    (0..items.len()).fold(0, |rank, i| rank * (items.len() - i) + smaller_later(i)) as u16
}

/// The digits that one kind of move changes.
#[derive(Clone, Copy, Default)]
struct DigitWindow {
    /// 2^32 divided by the value of the digit above the window, rounded up.
    reciprocal: u32,
    /// The number of values that the window takes.
    values: u32,
    /// Where their changes begin.
    start: usize,
}

/// What moves do to the order of a number of tiles.
pub(super) struct Shifts {
    /// For each place that a tile leaves and each that it takes.
    windows: [[DigitWindow; MAX_TILES]; MAX_TILES],
    changes: Vec<u16>,
}

/// The places that a tile can leave and take. It passes fewer tiles than the board is wide.
pub(super) fn moves(size: Size, tiles: usize) -> impl Iterator<Item = (usize, usize)> {
    let pairs = (0..tiles).flat_map(move |from| (0..tiles).map(move |to| (from, to)));
    pairs.filter(move |&(from, to)| (1..size.width()).contains(&from.abs_diff(to)))
}

/// The number of values of the digits from one place to another.
fn values((from, to): (usize, usize), tiles: usize) -> usize {
    (tiles - from.max(to)..=tiles - from.min(to)).product()
}

impl Shifts {
    /// The number of changes, one of them for the moves that keep the order.
    pub(super) fn len(size: Size, tiles: usize) -> usize {
        1 + moves(size, tiles).map(|m| values(m, tiles)).sum::<usize>()
    }

    #[expect(clippy::cast_possible_truncation, reason = "8! fits, and changes wrap")]
    pub(super) fn new(size: Size, tiles: usize, budget: &mut Budget) -> Result<Self, Limit> {
        let mut windows = [[DigitWindow::default(); _]; _];
        let mut changes = budget.memory.table(Self::len(size, tiles))?;
        changes.push(0);
        for (from, to) in moves(size, tiles) {
            let values = values((from, to), tiles);
            let (first, last) = (from.min(to), from.max(to));
            windows[from][to] = DigitWindow {
                reciprocal: u32::MAX / factorial(tiles - first) as u32 + 1,
                values: values as u32,
                start: changes.len(),
            };
            changes.extend((0..values).map(|value| {
                let before = value * factorial(tiles - 1 - last);
                shift(before, from, to, tiles).wrapping_sub(before) as u16
            }));
        }
        Ok(Self { windows, changes })
    }

    /// What becomes of an order when the tile in place `from` goes to place `to`.
    #[inline]
    pub(super) fn shift(&self, from: usize, to: usize) -> impl Fn(u16) -> u16 {
        let window = self.windows[from % MAX_TILES][to % MAX_TILES];
        let changes = self.changes.as_slice();
        move |order| {
            // The overflow drops the digits above the window, and the shift those below.
            let fraction = u32::from(order).wrapping_mul(window.reciprocal);
            let value = (u64::from(fraction) * u64::from(window.values)) >> 32;
            order.wrapping_add(changes[window.start + value as usize])
        }
    }
}

/// The order after the tile in place `from` has gone to place `to`, computed without tables.
pub(super) fn shift(order: usize, from: usize, to: usize, tiles: usize) -> usize {
    let swap = |order, place| swap_neighbours(order, place, tiles);
    if from < to {
        (from..to).fold(order, swap)
    } else {
        (to..from).rev().fold(order, swap)
    }
}

/// The order after the tiles in `place` and the next have traded places.
#[inline]
pub(super) const fn swap_neighbours(order: usize, place: usize, tiles: usize) -> usize {
    let (radix, unit) = (tiles - place - 1, factorial(tiles - place - 2));
    let digits = order / unit % (radix * (radix + 1));
    let (first, second) = (digits / radix, digits % radix);
    let swapped = if first > second {
        second * radix + first - 1
    } else {
        (second + 1) * radix + first
    };
    order - digits * unit + swapped * unit
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Limits;

    fn unrank(mut order: usize, tiles: u8) -> Vec<u8> {
        let mut left: Vec<_> = (0..tiles).collect();
        let units = (0..left.len()).rev().map(factorial);
        let take = |unit| {
            let tile = left.remove(order / unit);
            order %= unit;
            tile
        };
        units.map(take).collect()
    }

    #[test]
    fn every_shift_of_every_order_matches_moving_the_tile() {
        let size = Size::new(12, 2).unwrap();
        for tiles in 2..=8 {
            let shifts = Shifts::new(size, tiles.into(), &mut Budget::new(&Limits::NONE)).unwrap();
            for order in 0..factorial(tiles.into()) {
                let before = unrank(order, tiles);
                assert_eq!(usize::from(rank(&before)), order);
                for (from, to) in moves(size, tiles.into()).chain([(1, 1)]) {
                    let mut after = before.clone();
                    let tile = after.remove(from);
                    after.insert(to, tile);
                    assert_eq!(shifts.shift(from, to)(rank(&before)), rank(&after));
                    assert_eq!(shift(order, from, to, tiles.into()), rank(&after).into());
                }
            }
        }
    }
}
