//! Plays a move on all the orders of a class at once, by permuting the bits of a set of orders.
//!
//! A tile that passes others trades places with each in turn. Trades among the last five places
//! permute the bits of every [`Lane`] alike, those among the earlier places move whole lanes, and
//! the one in between transposes the three-byte fields of six lanes. So a move is at most three
//! passes, none of which looks at single orders. They are forced inline, so that [`Kernel::run`]
//! compiles them with its instructions.

use super::order::{MAX_TILES, factorial, moves, shift, swap_neighbours};
use crate::budget::Memory;
use crate::error::Limit;
use crate::tiles::size::Size;

/// A bit for each of the 120 orders that differ only in the last five places, and a byte of zeros.
pub(super) type Lane = [u8; 16];

const LANE_TILES: usize = 5;
const LANE_BITS: usize = factorial(LANE_TILES);
pub(super) const LANE_BYTES: usize = LANE_BITS / 8;
/// The lanes of the orders that differ only in the last six places.
pub(super) const BLOCK: usize = LANE_TILES + 1;

/// The length of a set of orders.
pub(super) fn lanes(tiles: usize) -> usize {
    factorial(tiles).div_ceil(LANE_BITS)
}

/// The lane and the byte of a block that a transposition exchanges with the given ones.
pub(super) const fn transposed(lane: usize, byte: usize) -> (usize, usize) {
    let order = swap_neighbours(lane * LANE_BITS + 8 * byte, 0, BLOCK);
    (order / LANE_BITS, order % LANE_BITS / 8)
}

/// The passes that vector instructions speed up.
pub(super) trait Kernel: Copy + Sync {
    type Permutation: Sync;

    /// Prepares to fill each bit of a lane from the one that `sources` names.
    fn prepare(self, sources: impl Iterator<Item = usize>) -> Self::Permutation;

    fn permute(self, permutation: &Self::Permutation, source: &[Lane], target: &mut [Lane]);

    fn transpose(self, source: &[Lane], target: &mut [Lane]);

    /// Calls `work`, and compiles what is inlined into it with this kernel's instructions.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;
}

/// The kernel for any processor.
#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Kernel for Portable {
    /// What becomes of each value of each half byte.
    type Permutation = [[u128; 16]; 2 * LANE_BYTES];

    fn prepare(self, sources: impl Iterator<Item = usize>) -> Self::Permutation {
        let mut images = [[0; _]; _];
        for (bit, source) in sources.enumerate() {
            for (value, image) in (0_u128..).zip(&mut images[source / 4]) {
                *image |= (value >> (source % 4) & 1) << bit;
            }
        }
        images
    }

    #[inline]
    fn permute(self, images: &Self::Permutation, source: &[Lane], target: &mut [Lane]) {
        for (target, source) in target.iter_mut().zip(source) {
            let mut lane = 0;
            if *source != [0; _] {
                for (&byte, [low, high]) in source.iter().zip(images.as_chunks().0) {
                    lane |= low[usize::from(byte % 16)] | high[usize::from(byte / 16)];
                }
            }
            *target = lane.to_le_bytes();
        }
    }

    #[inline]
    fn transpose(self, source: &[Lane], target: &mut [Lane]) {
        const FIELD: usize = LANE_BYTES / LANE_TILES;
        let targets = target.as_chunks_mut::<BLOCK>().0;
        for (target, source) in targets.iter_mut().zip(source.as_chunks::<BLOCK>().0) {
            for (lane, target) in target.iter_mut().enumerate() {
                for (i, field) in target.as_chunks_mut::<FIELD>().0.iter_mut().enumerate() {
                    let (lane, byte) = transposed(lane, i * FIELD);
                    field.copy_from_slice(&source[lane][byte..][..FIELD]);
                }
            }
        }
    }

    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// One pass over a set. An index says which of the prepared ones it is.
#[derive(Clone, Copy)]
enum Pass {
    MoveLanes(usize),
    Transpose,
    Permute(usize),
}

/// What moves do to the sets of orders of a number of tiles.
pub(super) struct Shuffles<K: Kernel> {
    kernel: K,
    /// For each place that a tile leaves and each that it takes.
    passes: [[[Option<Pass>; 3]; MAX_TILES]; MAX_TILES],
    /// For each way to move lanes, the source of every lane.
    lane_sources: Vec<u16>,
    permutations: Vec<K::Permutation>,
}

/// The moves among the places in a lane, the first of those being place 0.
fn lane_moves(size: Size, tiles: usize) -> impl Iterator<Item = (usize, usize)> {
    moves(size, tiles.min(LANE_TILES))
}

/// The moves among the places before those.
fn earlier_moves(size: Size, tiles: usize) -> impl Iterator<Item = (usize, usize)> {
    moves(size, tiles.saturating_sub(LANE_TILES))
}

/// The most memory that [`Shuffles`] take, whatever the kernel.
pub(super) fn bytes(size: Size, tiles: usize) -> usize {
    earlier_moves(size, tiles).count() * lanes(tiles) * size_of::<u16>()
        + lane_moves(size, tiles).count() * size_of::<<Portable as Kernel>::Permutation>()
}

impl<K: Kernel> Shuffles<K> {
    #[expect(
        clippy::cast_possible_truncation,
        reason = "there are 336 lanes at most"
    )]
    pub(super) fn new(
        kernel: K,
        size: Size,
        tiles: usize,
        memory: &mut Memory,
    ) -> Result<Self, Limit> {
        let (in_lane, earlier) = (tiles.min(LANE_TILES), tiles.saturating_sub(LANE_TILES));
        // An order comes from the one that the reverse move makes of it.
        let mut permutations = memory.table(lane_moves(size, tiles).count())?;
        permutations.extend(lane_moves(size, tiles).map(|(from, to)| {
            kernel.prepare((0..factorial(in_lane)).map(|order| shift(order, to, from, in_lane)))
        }));
        let mut lane_sources = memory.table(earlier_moves(size, tiles).count() * lanes(tiles))?;
        for (from, to) in earlier_moves(size, tiles) {
            let source = |lane| shift(lane * LANE_BITS, to, from, tiles) / LANE_BITS;
            lane_sources.extend((0..lanes(tiles)).map(|lane| source(lane) as u16));
        }

        let mut passes = [[[None; _]; _]; _];
        for (from, to) in moves(size, tiles) {
            let before = |place: usize| place.min(earlier.saturating_sub(1));
            let within = |place: usize| place.saturating_sub(earlier);
            let moved = earlier_moves(size, tiles).position(|m| m == (before(from), before(to)));
            let permuted = lane_moves(size, tiles).position(|m| m == (within(from), within(to)));
            passes[from][to] = [
                moved.map(|index| Pass::MoveLanes(index * lanes(tiles))),
                ((from < earlier) != (to < earlier)).then_some(Pass::Transpose),
                permuted.map(Pass::Permute),
            ];
            if from > to {
                passes[from][to].reverse();
            }
        }
        Ok(Self {
            kernel,
            passes,
            lane_sources,
            permutations,
        })
    }

    /// What becomes of a `set` when the tile in place `from` goes to place `to`. The `spare` sets
    /// are as long, and the last byte of each of their lanes is 0.
    #[inline(always)]
    pub(super) fn play<'a>(
        &self,
        [from, to]: [u8; 2],
        set: &'a [Lane],
        [mut done, mut spare]: [&'a mut [Lane]; 2],
    ) -> &'a [Lane] {
        let mut passes = self.passes[usize::from(from)][usize::from(to)]
            .iter()
            .flatten();
        let Some(&first) = passes.next() else {
            return set;
        };
        self.pass(first, set, done);
        for &pass in passes {
            self.pass(pass, done, spare);
            (done, spare) = (spare, done);
        }
        done
    }

    #[inline(always)]
    fn pass(&self, pass: Pass, source: &[Lane], target: &mut [Lane]) {
        match pass {
            Pass::MoveLanes(start) => {
                for (target, &lane) in target.iter_mut().zip(&self.lane_sources[start..]) {
                    *target = source[usize::from(lane)];
                }
            }
            Pass::Transpose => self.kernel.transpose(source, target),
            Pass::Permute(index) => self
                .kernel
                .permute(&self.permutations[index], source, target),
        }
    }

    pub(super) fn free(self, memory: &mut Memory) {
        memory.free(self.lane_sources);
        memory.free(self.permutations);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Set `digit` holds the orders whose number has that binary digit, so that the sets together
    /// show where each order goes.
    fn moves_every_order_as_a_shift_does(kernel: impl Kernel, tiles: usize) {
        let size = Size::new(12, 2).unwrap();
        let shuffles = Shuffles::new(kernel, size, tiles, &mut Memory::new(usize::MAX)).unwrap();
        let set_of = |orders: &[usize], digit: u32| {
            let mut set = vec![[0; 16]; lanes(tiles)];
            for (&order, number) in orders.iter().zip(1_u32..) {
                let bit = order % LANE_BITS;
                set[order / LANE_BITS][bit / 8] |= u8::from(number >> digit & 1 == 1) << (bit % 8);
            }
            set
        };
        let before: Vec<_> = (0..factorial(tiles)).collect();
        let [mut a, mut b] = [(); 2].map(|()| set_of(&[], 0));
        for (from, to) in moves(size, tiles).chain([(1, 1)]) {
            let after: Vec<_> = before.iter().map(|&o| shift(o, from, to, tiles)).collect();
            let places = [from, to].map(|place| place.try_into().unwrap());
            for digit in 0..16 {
                let set = set_of(&before, digit);
                let played = shuffles.play(places, &set, [&mut a, &mut b]);
                assert_eq!(
                    played,
                    set_of(&after, digit),
                    "{tiles} tiles, {from} to {to}"
                );
            }
        }
    }

    #[test]
    fn every_kernel_moves_every_order_as_a_shift_does() {
        for tiles in 2..=MAX_TILES {
            moves_every_order_as_a_shift_does(Portable, tiles);
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = crate::tiles::pattern::avx2::Avx2::new(tiles) {
                moves_every_order_as_a_shift_does(avx2, tiles);
            }
        }
    }
}
