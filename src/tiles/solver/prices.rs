//! Which tables a solver may build, and what each costs.
//!
//! A price is the number of expansions that take as long as making the table. Counting those rather
//! than time makes the choice of tables the same on every run.

use std::time::Duration;

use crate::tiles::Board;
use crate::tiles::pattern::Groups;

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
pub(super) fn list(goal: &Board, is_saved: impl Fn(&Groups) -> bool) -> Vec<(Plan, u64)> {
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
