//! Looks up the last moves of many memos together.
//!
//! A look-up is a chain of reads, of which the last two miss the cache: the placement, and then the
//! bit. Each link is a short loop over all the memos, which prefetches for the next. The second
//! view is looked up only where the first leaves the estimate within its cutoff.

use std::hint::select_unpredictable;

use super::cells::Cells;
use super::groups::Mirror;
use super::views::{Move, SLOTS};
use super::{PatternDb, layout};
use crate::{Cost, collections::prefetch};

/// The last two bits of a group's distance are the top two of its cells.
pub(super) const DISTANCE_SHIFT: u32 = Cells::BITS - 2;

/// The memo of a [`PatternDb`]: where the groups of both views stand before the `pending` move.
#[derive(Clone, Copy, Debug)]
pub struct Standings {
    pub(super) cells: [Cells; SLOTS],
    pub(super) orders: [u16; SLOTS],
    /// The sum of the distances in each view.
    pub(super) sums: [u16; 2],
    pub(super) pending: Move,
}

/// A look-up on its way.
struct Probe<'a> {
    memo: Option<&'a mut Standings>,
    /// `None` if the tile is in no group, and there is nothing to read.
    placement: Option<&'a u64>,
    /// The entry's bit, at first as if it were in class 0, and the bits that a class takes.
    bit: u64,
    class_bits: u32,
    cutoff: u16,
    slot: u8,
    region_shift: u8,
}

impl Probe<'_> {
    const IDLE: Self = Self {
        memo: None,
        placement: None,
        bit: 0,
        class_bits: 0,
        cutoff: 0,
        slot: 0,
        region_shift: 0,
    };
}

impl PatternDb {
    /// Plays the pending moves of the next `N` memos.
    #[inline]
    #[expect(
        clippy::needless_bitwise_bool,
        reason = "a branch could not be predicted"
    )]
    pub(super) fn settle<'a, const N: usize>(
        &'a self,
        memos: impl Iterator<Item = (&'a mut Standings, Cost)>,
    ) {
        let mut probes = [const { Probe::IDLE }; N];
        let (mirror, mut count) = (self.views.mirror, 0);
        let memos = memos.filter(|(memo, _)| memo.pending != Move::NONE);
        for (probe, (memo, cutoff)) in probes.iter_mut().zip(memos) {
            probe.cutoff = cutoff.try_into().unwrap_or(u16::MAX);
            self.begin(probe, memo, 0, mirror != Mirror::Transposed);
            count += 1;
        }
        self.locate(&mut probes[..count]);

        let mut kept = 0;
        for i in 0..count {
            let Some(memo) = probes[i].memo.take() else {
                continue;
            };
            let sum = self.read(&probes[i], memo);
            // The two views' sums have the same parity, and a move changes each by 1. So if this sum
            // is at least the other's old value, the other's new value cannot be larger.
            let is_enough =
                (sum > probes[i].cutoff) & (sum >= memo.sums[usize::from(!probes[i].slot % 2)]);
            let goes_on = !is_enough & (mirror != Mirror::None);
            memo.pending = select_unpredictable(goes_on, memo.pending, Move::NONE);
            probes[kept].memo = Some(memo);
            kept += usize::from(goes_on);
        }

        let probes = &mut probes[..kept];
        for probe in &mut *probes {
            let Some(memo) = probe.memo.take() else {
                continue;
            };
            self.begin(probe, memo, 1, true);
        }
        self.locate(probes);
        for probe in probes {
            let Some(memo) = probe.memo.take() else {
                continue;
            };
            self.read(probe, memo);
            memo.pending = Move::NONE;
        }
    }

    /// Moves the tile in the view of one `turn`, and prefetches its group's placement.
    #[inline]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "a class has 8! bits at most"
    )]
    fn begin<'a>(
        &'a self,
        probe: &mut Probe<'a>,
        memo: &'a mut Standings,
        turn: usize,
        may_reorder: bool,
    ) {
        let (step, mover) = self.views.see(turn, memo.pending);
        if let Some(mover) = mover {
            let (layout, slot) = (&*mover.layout, usize::from(mover.slot) % SLOTS);
            let cells = memo.cells[slot] ^ step.both;
            let placement = layout.placement(cells);
            prefetch(std::slice::from_ref(placement), 0);
            let mut order = memo.orders[slot];
            if may_reorder {
                let [from, to] = layout::places(cells, step.before);
                order = layout.shifts.shift(from, to)(order);
                memo.orders[slot] = order;
            }
            memo.cells[slot] = cells;
            (probe.placement, probe.region_shift) = (Some(placement), step.region_shift);
            (probe.bit, probe.slot) = (mover.first_bit + u64::from(order), mover.slot);
            probe.class_bits = layout.words as u32 * 64;
        } else {
            let sum = &mut memo.sums[usize::from(step.view % 2)];
            *sum = sum.wrapping_add_signed(self.views.change_in_distance(memo.pending));
            (probe.placement, probe.slot) = (None, step.view);
        }
        probe.memo = Some(memo);
    }

    /// Reads the placements, and prefetches the bits.
    #[inline]
    fn locate(&self, probes: &mut [Probe]) {
        let bits = self.bits.as_slice();
        for probe in probes {
            let Some(&placement) = probe.placement else {
                continue;
            };
            let class = layout::class_in(placement, probe.region_shift);
            probe.bit += u64::from(class) * u64::from(probe.class_bits);
            prefetch(bits, word_of(probe.bit));
        }
    }

    /// Reads the bit, which tells whether the group is one move nearer to home or farther, and
    /// returns the view's new sum.
    #[inline]
    fn read(&self, probe: &Probe, memo: &mut Standings) -> u16 {
        let sum = &mut memo.sums[usize::from(probe.slot % 2)];
        if probe.placement.is_some() {
            let cells = &mut memo.cells[usize::from(probe.slot) % SLOTS];
            let bit = Cells::from(self.bits[word_of(probe.bit)] >> (probe.bit % 64) & 1 == 1);
            let if_nearer = cells.wrapping_sub(1 << DISTANCE_SHIFT);
            let more = (if_nearer ^ bit << (DISTANCE_SHIFT + 1)) & 2 << DISTANCE_SHIFT;
            *cells = if_nearer ^ more;
            *sum = sum
                .wrapping_add((more >> DISTANCE_SHIFT) as u16)
                .wrapping_sub(1);
        }
        *sum
    }
}

#[inline]
fn word_of(bit: u64) -> usize {
    (bit / 64) as usize
}
