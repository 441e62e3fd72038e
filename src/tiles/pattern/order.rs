//! The order of a group's tiles, read row by row, as a rank among their permutations.
//!
//! The rank has a digit for each place, which counts the smaller tiles that come later. When a tile
//! moves from one place to another, only the digits from the one to the other change. So a table
//! over that window of digits says what to add to the rank, and is small enough for the cache.

use crate::budget::Budget;
use crate::{Limit, tiles::Size};

/// The orders of this many tiles still fit a `u16`.
pub(super) const MAX_TILES: usize = 8;

pub(super) fn factorial(n: usize) -> usize {
    (1..=n).product()
}

/// The lexicographic rank of a sequence of distinct items among its permutations.
#[expect(clippy::cast_possible_truncation, reason = "8! fits")]
pub(super) fn rank(items: &[u8]) -> u16 {
    let smaller_later = |i: usize| items[i..].iter().filter(|&&item| item < items[i]).count();
    (0..items.len()).fold(0, |rank, i| rank * (items.len() - i) + smaller_later(i)) as u16
}

/// The digits that one kind of move changes.
#[derive(Clone, Copy, Default)]
struct Window {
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
    windows: [[Window; MAX_TILES]; MAX_TILES],
    changes: Vec<u16>,
}

/// The places that a tile can leave and take, with the number of values of the digits from one to
/// the other. It passes fewer tiles than the board is wide.
fn moves(size: Size, tiles: usize) -> impl Iterator<Item = (usize, usize, usize)> {
    let pairs = (0..tiles).flat_map(move |from| (0..tiles).map(move |to| (from, to)));
    let pairs = pairs.filter(move |&(from, to)| (1..size.width()).contains(&from.abs_diff(to)));
    pairs.map(move |(from, to)| {
        (
            from,
            to,
            (tiles - from.max(to)..=tiles - from.min(to)).product(),
        )
    })
}

impl Shifts {
    /// The number of changes, one of them for the moves that keep the order.
    pub(super) fn len(size: Size, tiles: usize) -> usize {
        1 + moves(size, tiles).map(|(.., values)| values).sum::<usize>()
    }

    #[expect(clippy::cast_possible_truncation, reason = "8! fits, and changes wrap")]
    pub(super) fn new(size: Size, tiles: usize, budget: &mut Budget) -> Result<Self, Limit> {
        let mut windows = [[Window::default(); _]; _];
        let mut changes = budget.memory.table(Self::len(size, tiles))?;
        changes.push(0);
        for (from, to, values) in moves(size, tiles) {
            let (first, last) = (from.min(to), from.max(to));
            windows[from][to] = Window {
                reciprocal: u32::MAX / factorial(tiles - first) as u32 + 1,
                values: values as u32,
                start: changes.len(),
            };
            let swap = |order, place| swap_neighbours(order, place, tiles);
            changes.extend((0..values).map(|value| {
                let before = value * factorial(tiles - 1 - last);
                let after = if from < to {
                    (first..last).fold(before, swap)
                } else {
                    (first..last).rev().fold(before, swap)
                };
                after.wrapping_sub(before) as u16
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

/// [`Shifts`] written out for every order, which is faster for a pass over the orders in turn.
pub(super) struct FullShifts {
    starts: [[usize; MAX_TILES]; MAX_TILES],
    pub orders: Vec<u16>,
}

impl FullShifts {
    pub(super) fn len(size: Size, tiles: usize) -> usize {
        moves(size, tiles).count() * factorial(tiles).next_multiple_of(64)
    }

    pub(super) fn new(
        shifts: &Shifts,
        size: Size,
        tiles: usize,
        budget: &mut Budget,
    ) -> Result<Self, Limit> {
        let (mut starts, mut orders) = ([[0; _]; _], budget.memory.table(Self::len(size, tiles))?);
        for (from, to, _) in moves(size, tiles) {
            starts[from][to] = orders.len();
            orders.extend((0..).take(factorial(tiles)).map(shifts.shift(from, to)));
            orders.resize(orders.len().next_multiple_of(64), 0);
        }
        Ok(Self { starts, orders })
    }

    /// What becomes of each order, 64 at a time. The slice runs on past the last.
    pub(super) fn shift(&self, from: usize, to: usize) -> &[[u16; 64]] {
        self.orders[self.starts[from][to]..].as_chunks().0
    }
}

/// The order after the tiles in `place` and the next have traded places.
fn swap_neighbours(order: usize, place: usize, tiles: usize) -> usize {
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
                for (from, to, _) in moves(size, tiles.into()).chain([(1, 1, 0)]) {
                    let mut after = before.clone();
                    let tile = after.remove(from);
                    after.insert(to, tile);
                    assert_eq!(shifts.shift(from, to)(rank(&before)), rank(&after));
                }
            }
        }
    }
}
