//! The tables as an incremental heuristic.
//!
//! `update` only notes the move, and `prepare` looks up the moves of a whole batch. A memo that was
//! not prepared is looked up alone when it is next used.

use std::{iter, sync::Arc};

use super::cells::{Cells, members};
use super::probe::{DISTANCE_SHIFT, Standings};
use super::views::Move;
use super::{PatternDb, order};
use crate::tiles::puzzle::Slide;
use crate::tiles::{Direction, Packing, Size, SlidingPuzzle, heuristics};
use crate::{Cost, Heuristic};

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
