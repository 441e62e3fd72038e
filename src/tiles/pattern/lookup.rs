//! The tables as an incremental heuristic.
//!
//! `update` only notes the move, and `prepare` looks up the moves of a whole batch. A memo that was
//! not prepared is looked up alone when it is next used.
//!
//! A look-up is a chain of reads, of which the last two miss the cache: the placement, and then the
//! bit. Each link is a short loop over all the memos, which prefetches for the next. The second
//! view is looked up only where the first leaves the estimate within its cutoff.

use std::hint::select_unpredictable;
use std::iter;
use std::sync::Arc;

use super::db::{Move, PatternDb, SLOTS};
use super::groups::Mirror;
use super::layout::{self, Cells, members};
use super::order;
use crate::collections::prefetch;
use crate::heuristic::Heuristic;
use crate::puzzle::Cost;
use crate::tiles::heuristics;
use crate::tiles::moves::Direction;
use crate::tiles::packing::Packing;
use crate::tiles::puzzle::{Slide, SlidingPuzzle};
use crate::tiles::size::Size;

/// The distance of a group that has no way home. What later moves add to it means nothing, but on
/// an unsolvable board no estimate is too high.
const LOST: u16 = 1 << 12;

/// How many memos are looked up together. The array of probes is cleared for each batch, so a small
/// batch takes a small array.
const FEW: usize = 16;
const SOME: usize = 48;
const MANY: usize = 160;

impl PatternDb {
    /// Adds one view of a state to an empty memo.
    fn measure<S: Packing>(
        &self,
        view: usize,
        puzzle: &SlidingPuzzle<S>,
        state: &S,
        memo: &mut Standings,
    ) {
        let image = |cell| self.views.images[view][usize::from(cell)];
        // For each cell of the view, the home of the tile in it.
        let (mut homes, mut blank) = ([0; 32], 0);
        for (tile, cell) in puzzle.tiles(state).zip(0..) {
            let home = image(puzzle.homes().cell(tile));
            homes[usize::from(image(cell))] = home;
            match self.tables.iter().position(|t| t.homes >> home & 1 == 1) {
                Some(group) => memo.cells[2 * group + view] |= 1 << image(cell),
                None if tile == 0 => blank = image(cell),
                None => memo.sums[view] += heuristics::distance(puzzle, puzzle.homes(), tile, cell),
            }
        }
        for (table, slot) in self.tables.iter().zip((view..).step_by(2)) {
            let cells = memo.cells[slot];
            let tiles: Vec<_> = members(cells).map(|c| homes[usize::from(c)]).collect();
            let order = order::rank(&tiles);
            let distance =
                table.distance(&self.bits, (cells, order, blank), self.groups.blank_home);
            let distance = distance.unwrap_or(LOST);
            memo.orders[slot] = order;
            memo.cells[slot] |= Cells::from(distance) << DISTANCE_SHIFT;
            memo.sums[view] += distance;
        }
    }

    fn settle_alone(&self, memo: &mut Standings) {
        self.settle::<1>(iter::once((memo, Cost::MAX)));
    }

    #[cold]
    #[inline(never)]
    fn catch_up(&self, memo: &mut Standings) {
        self.settle_alone(memo);
    }

    #[cold]
    fn sums_alone(&self, memo: &Standings) -> [u16; 2] {
        let mut memo = *memo;
        self.settle_alone(&mut memo);
        memo.sums
    }
}

impl<S: Packing> Heuristic<SlidingPuzzle<S>> for PatternDb {
    type Memo = Standings;

    fn memo(&self, puzzle: &SlidingPuzzle<S>, state: &S) -> Standings {
        let mut memo = Standings {
            cells: [0; _],
            orders: [0; _],
            sums: [0; _],
            pending: Move::NONE,
        };
        for view in 0..self.views.count() {
            self.measure(view, puzzle, state, &mut memo);
        }
        memo
    }

    #[inline]
    fn update(
        &self,
        puzzle: &SlidingPuzzle<S>,
        memo: &mut Standings,
        parent: &S,
        direction: Direction,
        _: &S,
    ) {
        let Slide { tile, to, .. } = puzzle.slide(parent, direction);
        if memo.pending != Move::NONE {
            self.catch_up(memo);
        }
        memo.pending = Move::new(puzzle.homes().cell(tile), to, direction);
    }

    #[inline]
    fn prepare(
        &self,
        _: &SlidingPuzzle<S>,
        memos: &mut dyn Iterator<Item = (&mut Standings, Cost)>,
    ) {
        #[expect(
            clippy::map_identity,
            reason = "it shortens each memo's borrow to that of the tables"
        )]
        let mut memos = memos.map(|(memo, cutoff)| (memo, cutoff));
        loop {
            match memos.size_hint().0 {
                ..=1 => return memos.for_each(|(memo, _)| self.settle_alone(memo)),
                2..=FEW => self.settle::<FEW>(&mut memos),
                left if left <= SOME => self.settle::<SOME>(&mut memos),
                _ => self.settle::<MANY>(&mut memos),
            }
        }
    }

    #[inline]
    fn estimate(&self, _: &SlidingPuzzle<S>, _: &S, memo: &Standings) -> Cost {
        let [first, second] = match memo.pending {
            Move::NONE => memo.sums,
            _ => self.sums_alone(memo),
        };
        first.max(second).into()
    }

    fn is_consistent(&self) -> bool {
        true
    }

    fn validate(&self, puzzle: &SlidingPuzzle<S>) -> Result<(), String> {
        let made_for = (self.groups.size, self.groups.blank_home);
        let given = (puzzle.size(), puzzle.homes().cell(0));
        if made_for == given {
            return Ok(());
        }
        let describe = |(size, home): (Size, u8)| {
            let (row, column) = size.place(home.into());
            format!(
                "{size} with the blank's home in row {}, column {}",
                row + 1,
                column + 1
            )
        };
        let (made_for, given) = (describe(made_for), describe(given));
        Err(format!(
            "the pattern tables are for {made_for}, but the puzzle is {given}"
        ))
    }
}

impl<S: Packing> Heuristic<SlidingPuzzle<S>> for Arc<PatternDb> {
    type Memo = Standings;

    fn memo(&self, puzzle: &SlidingPuzzle<S>, state: &S) -> Standings {
        PatternDb::memo(self, puzzle, state)
    }

    #[inline]
    fn update(
        &self,
        puzzle: &SlidingPuzzle<S>,
        memo: &mut Standings,
        parent: &S,
        direction: Direction,
        child: &S,
    ) {
        PatternDb::update(self, puzzle, memo, parent, direction, child);
    }

    #[inline]
    fn prepare(
        &self,
        puzzle: &SlidingPuzzle<S>,
        memos: &mut dyn Iterator<Item = (&mut Standings, Cost)>,
    ) {
        PatternDb::prepare(self, puzzle, memos);
    }

    #[inline]
    fn estimate(&self, puzzle: &SlidingPuzzle<S>, state: &S, memo: &Standings) -> Cost {
        PatternDb::estimate(self, puzzle, state, memo)
    }

    fn is_consistent(&self) -> bool {
        true
    }

    fn validate(&self, puzzle: &SlidingPuzzle<S>) -> Result<(), String> {
        PatternDb::validate(self, puzzle)
    }
}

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
