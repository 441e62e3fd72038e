//! What a solver keeps for each size: the puzzle, the tables, and the schedule of stronger ones.
//!
//! A price is the number of expansions that take as long as making the table. Counting those rather
//! than time makes the choice of tables the same on every run.
//!
//! A table is due once the searches without it have taken as long as making it would, which at worst
//! doubles the time of the best choice. If more boards of the size are waiting, it is due as soon as the work so
//! far says that they will repay it.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use crate::budget::Budget;
use crate::error::{Limit, SearchError};
use crate::puzzle::{Puzzle, Reversible};
use crate::threads::lock;
use crate::tiles::board::Board;
use crate::tiles::moves::Direction;
use crate::tiles::packing::{Packed16, Packed25, Packed256};
use crate::tiles::pattern::db::PatternDb;
use crate::tiles::pattern::groups::Groups;
use crate::tiles::puzzle::{PuzzleError, SlidingPuzzle};

pub(super) struct Cache {
    pub goal: Board,
    pub puzzle: AnyPuzzle,
    contents: Mutex<Contents>,
    /// Held while a table is being made.
    pub building: Mutex<()>,
}

/// The puzzle with the smallest packing that holds it.
pub(super) enum AnyPuzzle {
    Packed16(SlidingPuzzle),
    Packed25(SlidingPuzzle<Packed25>),
    Packed256(SlidingPuzzle<Packed256>),
}

#[derive(Default)]
pub(super) struct Contents {
    pub tables: Tables,
    pub schedule: Schedule,
}

#[derive(Clone, Default)]
pub(super) struct Tables {
    pub patterns: Option<Arc<PatternDb>>,
    /// Whether those are the strongest preset that fits.
    pub are_strongest: bool,
    pub distances: Option<Arc<AllDistances>>,
}

impl Cache {
    pub(super) fn new(goal: Board) -> Result<Self, PuzzleError> {
        let puzzle = SlidingPuzzle::new(&goal)
            .map(AnyPuzzle::Packed16)
            .or_else(|_| SlidingPuzzle::with_packing(&goal).map(AnyPuzzle::Packed25))
            .or_else(|_| SlidingPuzzle::with_packing(&goal).map(AnyPuzzle::Packed256))?;
        Ok(Self {
            goal,
            puzzle,
            contents: Mutex::default(),
            building: Mutex::default(),
        })
    }

    pub(super) fn contents(&self) -> MutexGuard<'_, Contents> {
        lock(&self.contents)
    }

    /// The tables at hand, which stay alive for as long as a search holds them.
    pub(super) fn tables(&self) -> Tables {
        self.contents().tables.clone()
    }
}

impl Tables {
    pub(super) fn bytes(&self) -> u64 {
        let patterns = self.patterns.as_ref().map(|db| db.bytes());
        let distances = self.distances.as_ref().map(|t| t.bytes());
        patterns.unwrap_or(0) + distances.unwrap_or(0)
    }
}

pub(super) fn invalid(error: &PuzzleError) -> SearchError {
    let reason = error.to_string();
    SearchError::InvalidStart { reason }
}

/// No board of up to 10 cells needs more than 55 moves.
const UNSOLVABLE: u8 = u8::MAX;
/// The limits are looked at after this many states, which take under a millisecond.
const STATES_PER_LOOK: usize = 1 << 12;

/// The distance of every board of a small size, at a byte for each dense index.
///
/// That is a twentieth of a [`DistanceTable`](crate::DistanceTable). On 3×3 it stays in the cache,
/// where a solution is read without a miss.
pub(super) struct AllDistances(Vec<u8>);

impl AllDistances {
    /// Fills the bytes breadth-first from the goal. They also tell which states have been seen.
    pub(super) fn build(puzzle: &SlidingPuzzle, budget: &mut Budget) -> Result<Self, Limit> {
        let count = puzzle.index_count().unwrap_or(0);
        let solvable = count / 2;
        let mut distances = budget.memory.filled(UNSOLVABLE, count)?;
        let mut queue = budget.memory.table(solvable)?;
        queue.extend(puzzle.goals());
        distances[puzzle.index(&queue[0])] = 0;
        for done in 0..solvable {
            if done.is_multiple_of(STATES_PER_LOOK) {
                #[expect(clippy::cast_precision_loss, reason = "it is only shown")]
                budget.watch.report_built(done as f64 / solvable as f64)?;
            }
            let state = queue[done];
            let distance = distances[puzzle.index(&state)];
            for (parent, _) in puzzle.predecessors(&state) {
                let known = &mut distances[puzzle.index(&parent)];
                if *known == UNSOLVABLE {
                    *known = distance + 1;
                    queue.push(parent);
                }
            }
        }
        budget.watch.report_built(1.0)?;
        Ok(Self(distances))
    }

    pub(super) fn bytes(&self) -> u64 {
        self.0.len() as u64
    }

    /// The first optimal solution in move order, if there is one.
    pub(super) fn moves(
        &self,
        puzzle: &SlidingPuzzle,
        mut state: Packed16,
    ) -> Option<Vec<Direction>> {
        let length = Some(self.0[puzzle.index(&state)]).filter(|&d| d != UNSOLVABLE)?;
        let mut moves: Vec<Direction> = Vec::with_capacity(length.into());
        for left in (0..length).rev() {
            let undo = moves.last().map(|mv| mv.opposite());
            let onward = puzzle
                .moves(&state)
                .into_iter()
                .filter(|&mv| Some(mv) != undo);
            let (mv, next) = onward
                .map(|mv| (mv, puzzle.apply(&state, mv)))
                .find(|(_, next)| self.0[puzzle.index(next)] == left)?;
            moves.push(mv);
            state = next;
        }
        Some(moves)
    }
}

/// No table is cheaper than this, so that an easy board never pays for one.
pub(super) const MIN_PRICE: u64 = 1 << 15;
/// Boards of up to this many cells get a table of all distances, and larger ones pattern tables.
const MAX_TABULATED_CELLS: usize = 10;
/// Smaller groups do little better than linear conflicts.
const MIN_GROUP: usize = 5;
/// Roughly, with the heuristics that a solver picks.
const NANOS_PER_EXPANSION: u128 = 100;

/// A table that could be made.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Plan {
    Patterns(Groups),
    Distances,
}

/// Every table for this goal with its price, weakest first. `is_saved` says which need only be loaded.
pub(super) fn priced_plans(goal: &Board, is_saved: impl Fn(&Groups) -> bool) -> Vec<(Plan, u64)> {
    let cells = goal.size().cells();
    if cells <= MAX_TABULATED_CELLS {
        let states: u64 = (3..=cells as u64).product();
        return vec![(Plan::Distances, states.max(MIN_PRICE))];
    }
    // Measured against an expansion: 28 arrangements take as long to build, and 600 to load. A
    // placement takes ten expansions to build, and two to load.
    let priced = |groups: Groups| {
        let price = if is_saved(&groups) {
            groups.arrangements() / 600 + groups.placements() * 2
        } else {
            groups.arrangements() / 28 + groups.placements() * 10
        };
        (Plan::Patterns(groups), price.max(MIN_PRICE))
    };
    let presets = Groups::presets(goal, &is_saved).into_iter().flatten();
    presets
        .filter(|groups| groups.largest() >= MIN_GROUP)
        .map(priced)
        .collect()
}

/// About how many nodes so many `threads` expand in this `time`.
pub(super) fn expansions_in(time: Duration, threads: usize) -> u64 {
    let expansions = time.as_nanos() / NANOS_PER_EXPANSION * threads as u128;
    expansions.try_into().unwrap_or(u64::MAX)
}

/// However many boards wait, the searches must first have cost a table's price divided by this. Less
/// work may be that of one hard board, which says little about the others.
const MAX_DISCOUNT: u64 = 8;

#[derive(Default)]
pub(super) struct Schedule {
    /// The tables that are stronger than those at hand, weakest first, once they have been listed.
    candidates: Option<Vec<PricedPlan>>,
    /// The expansions since the last new table, and the boards that they solved.
    work: u64,
    solved: u64,
}

struct PricedPlan {
    plan: Plan,
    price: u64,
    /// Whether it is known to fit the memory limit, which takes time to find out.
    fits: bool,
}

/// What a table must meet to be scheduled.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// The boards of this size that are still to be solved, the one at hand included.
    pub waiting: usize,
    pub max_price: u64,
    pub free_bytes: u64,
}

impl Schedule {
    pub(super) fn record(&mut self, expanded: u64, is_solved: bool) {
        self.work += expanded;
        self.solved += u64::from(is_solved);
    }

    /// Whether any table could be due, which is known without listing them.
    pub(super) fn may_be_due(&self) -> bool {
        self.work >= MIN_PRICE / MAX_DISCOUNT
    }

    /// The table that is due first, or the strongest of several, and the expansions until then.
    /// `list` gives all tables with their prices, and is called once.
    pub(super) fn next(
        &mut self,
        outlook: Outlook,
        list: impl FnOnce() -> Vec<(Plan, u64)>,
    ) -> Option<(Plan, u64)> {
        let to_come = (outlook.waiting as u64).saturating_sub(1);
        let until_due = |price: u64| {
            let repaid = price.saturating_mul(self.solved + 1).checked_div(to_come);
            let due = repaid.unwrap_or(price).clamp(price / MAX_DISCOUNT, price);
            due.saturating_sub(self.work)
        };
        let candidates = self.candidates.get_or_insert_with(|| {
            let candidate = |(plan, price)| PricedPlan {
                plan,
                price,
                fits: false,
            };
            list().into_iter().map(candidate).collect()
        });
        loop {
            let strongest_first = candidates.iter_mut().enumerate().rev();
            let (place, first) = strongest_first
                .filter(|(_, candidate)| candidate.price <= outlook.max_price)
                .min_by_key(|(_, candidate)| until_due(candidate.price))?;
            first.fits = first.fits || fits(&first.plan, outlook.free_bytes);
            if first.fits {
                return Some((first.plan.clone(), until_due(first.price)));
            }
            candidates.truncate(place);
        }
    }

    /// The table is there, so neither it nor any weaker one is needed.
    pub(super) fn complete(&mut self, plan: &Plan) {
        let candidates = self.candidates.get_or_insert_default();
        let place = candidates.iter().position(|c| c.plan == *plan);
        candidates.drain(..place.map_or(0, |place| place + 1));
        (self.work, self.solved) = (0, 0);
    }

    /// The table is tried again after twice as much work.
    pub(super) fn postpone(&mut self, plan: &Plan) {
        let mut candidates = self.candidates.iter_mut().flatten();
        if let Some(candidate) = candidates.find(|c| c.plan == *plan) {
            candidate.price = candidate.price.saturating_mul(2);
        }
        (self.work, self.solved) = (0, 0);
    }

    /// The table is never tried again.
    pub(super) fn cancel(&mut self, plan: &Plan) {
        if let Some(candidates) = &mut self.candidates {
            candidates.retain(|c| c.plan != *plan);
        }
    }

    /// No table is ever due again.
    pub(super) fn close(&mut self) {
        self.candidates = Some(Vec::new());
    }
}

/// A table of all distances always passes. If it does not fit, building it fails at once.
fn fits(plan: &Plan, bytes: u64) -> bool {
    match plan {
        Plan::Patterns(groups) => groups.peak_bytes(bytes) <= bytes,
        Plan::Distances => true,
    }
}
