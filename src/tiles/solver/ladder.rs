//! The tables that a solver has for one size, and when stronger ones are due.
//!
//! Work and prices are counted in expansions, never in time. A table is due once the work done
//! without it has reached its price, which at worst doubles the best total. When more boards are
//! known to be waiting, it is due sooner, if the work so far says that they will repay it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::DistanceTable;
use crate::tiles::pattern::Groups;
use crate::tiles::{Board, Packed25, Packed256, PatternDb, PuzzleError, SlidingPuzzle};

/// No table is cheaper than this, so that an easy board never pays for one.
const MIN_PRICE: u64 = 1 << 15;
/// However many boards wait, this share of a table's price must have been spent.
const MIN_STAKE: u64 = 16;
/// Boards of up to this many cells get a table of all distances, and larger ones pattern tables.
const MAX_TABULATED_CELLS: usize = 10;
/// Smaller groups do little better than linear conflicts.
const MIN_GROUP: usize = 5;

pub(super) struct Ladder {
    pub goal: Board,
    pub puzzle: AnyPuzzle,
    position: Mutex<Position>,
    /// Held while a table is being made.
    pub climbing: Mutex<()>,
}

pub(super) enum AnyPuzzle {
    Packed16(SlidingPuzzle),
    Packed25(SlidingPuzzle<Packed25>),
    Packed256(SlidingPuzzle<Packed256>),
}

#[derive(Clone, Default)]
pub(super) struct Tables {
    pub patterns: Option<Arc<PatternDb>>,
    pub distances: Option<Arc<DistanceTable<'static, SlidingPuzzle>>>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Plan {
    Patterns(Groups),
    Distances,
}

pub(super) struct Rung {
    pub plan: Plan,
    pub price: u64,
    /// Whether it is known to fit the memory limit.
    pub fits: bool,
}

#[derive(Default)]
pub(super) struct Position {
    pub tables: Tables,
    /// Whether the pattern tables are the strongest preset that fits.
    pub has_strongest: bool,
    /// The tables that are stronger than these, weakest first, once they have been listed.
    pub rungs: Option<Vec<Rung>>,
    /// The expansions since the last new table, and the boards that they finished.
    pub work: u64,
    pub boards: u64,
}

impl Ladder {
    pub(super) fn new(goal: Board) -> Result<Self, PuzzleError> {
        let puzzle = SlidingPuzzle::new(&goal)
            .map(AnyPuzzle::Packed16)
            .or_else(|_| SlidingPuzzle::with_packing(&goal).map(AnyPuzzle::Packed25))
            .or_else(|_| SlidingPuzzle::with_packing(&goal).map(AnyPuzzle::Packed256))?;
        Ok(Self {
            goal,
            puzzle,
            position: Mutex::default(),
            climbing: Mutex::default(),
        })
    }

    pub(super) fn position(&self) -> MutexGuard<'_, Position> {
        lock(&self.position)
    }

    /// Whether any table could be due, which is known without listing them.
    pub(super) fn has_worked(&self) -> bool {
        self.position().work >= MIN_PRICE / MIN_STAKE
    }

    /// Every table for this goal, weakest first. `is_saved` says which need only be loaded.
    pub(super) fn list_rungs(&self, is_saved: impl Fn(&Groups) -> bool) -> Vec<Rung> {
        let rung = |plan, price: u64| Rung {
            plan,
            price: price.max(MIN_PRICE),
            fits: false,
        };
        let cells = self.goal.size().cells();
        if cells <= MAX_TABULATED_CELLS {
            return vec![rung(Plan::Distances, (3..=cells as u64).product())];
        }
        // Measured against an expansion: an arrangement takes a sixth to build and a six-hundredth
        // to load, and a placement ten and two.
        let priced = |groups: Groups| {
            let price = if is_saved(&groups) {
                groups.arrangements() / 600 + groups.placements() * 2
            } else {
                groups.arrangements() / 6 + groups.placements() * 10
            };
            rung(Plan::Patterns(groups), price)
        };
        let presets = Groups::presets(&self.goal).into_iter().flatten();
        presets
            .filter(|g| g.largest() >= MIN_GROUP)
            .map(priced)
            .collect()
    }
}

impl Position {
    /// The work at which a table of this `price` is due, when `waiting` boards are still to be
    /// solved, the one at hand included.
    pub(super) fn due_at(&self, price: u64, waiting: usize) -> u64 {
        // The boards to come are taken to be twice as hard as those so far: a few very hard ones
        // make most of the work, and a small sample tends to miss them.
        let to_come = 2 * (waiting as u64).saturating_sub(1);
        let repaid = price.saturating_mul(self.boards + 1).checked_div(to_come);
        repaid.unwrap_or(price).clamp(price / MIN_STAKE, price)
    }

    /// Takes a new table, and forgets the rungs up to it.
    pub(super) fn reach(&mut self, plan: &Plan, tables: Tables) {
        let rungs = self.rungs.get_or_insert_default();
        let reached = rungs.iter().position(|rung| rung.plan == *plan);
        rungs.drain(..reached.map_or(0, |reached| reached + 1));
        self.tables.patterns = tables.patterns.or(self.tables.patterns.take());
        self.tables.distances = tables.distances.or(self.tables.distances.take());
        (self.work, self.boards) = (0, 0);
    }
}

impl Tables {
    pub(super) fn bytes(&self) -> u64 {
        self.patterns.as_ref().map_or(0, |db| db.bytes())
            + self
                .distances
                .as_ref()
                .map_or(0, |t| t.stats().peak_bytes())
    }
}

/// What these locks guard is whole between any two statements, so poison means nothing.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
