//! Getting a solver its tables: from its folder or by building them, within its memory.

use std::{fs, io, sync::Arc, sync::TryLockError};

use super::ladder::{AnyPuzzle, Ladder, Plan, Tables, lock};
use super::{Algorithm, Solver};
use crate::budget::{Budget, Limits};
use crate::tiles::pattern::{self, Groups};
use crate::tiles::{DEFAULT_MEMORY, PatternDb, PatternDbError};
use crate::{DistanceTable, Limit, Metric, Search, SearchError, Stats};

/// Roughly, with the heuristics that a solver picks.
const NANOS_PER_EXPANSION: u128 = 100;

impl Solver {
    /// The memory that the tables of all sizes leave.
    pub(super) fn free_memory(&self) -> usize {
        let ladders = lock(&self.ladders);
        let held = ladders
            .iter()
            .map(|l| l.position().tables.bytes())
            .sum::<u64>();
        (self.limits.memory).saturating_sub(held.try_into().unwrap_or(usize::MAX))
    }

    /// The dearest table that a board can wait for: one that takes about a third of its timeout.
    fn max_price(&self) -> u64 {
        let nanos = self.limits.time.map_or(u128::MAX, |time| time.as_nanos());
        let expansions =
            (nanos / 3 / NANOS_PER_EXPANSION).saturating_mul(self.threads.count() as u128);
        expansions.try_into().unwrap_or(u64::MAX)
    }

    /// The expansions that may pass before a stronger table is due, and the strongest that will be
    /// due then. `None` if there is none left that fits.
    pub(super) fn next_rung(&self, ladder: &Ladder, waiting: usize) -> Option<(u64, Plan)> {
        let budget = self.free_memory() as u64;
        let max_price = self.max_price();
        let mut position = ladder.position();
        let is_saved = |groups: &Groups| {
            (self.folder.as_ref()).is_some_and(|folder| folder.join(groups.file_name()).exists())
        };
        let mut rungs = (position.rungs.take()).unwrap_or_else(|| ladder.list_rungs(is_saved));
        let next = loop {
            let left = |price| {
                position
                    .due_at(price, waiting)
                    .saturating_sub(position.work)
            };
            let in_time = (0..rungs.len())
                .rev()
                .filter(|&i| rungs[i].price <= max_price);
            let soonest = in_time.min_by_key(|&i| left(rungs[i].price));
            let Some(soonest) = soonest else { break None };
            let rung = &mut rungs[soonest];
            rung.fits = rung.fits
                || match &rung.plan {
                    Plan::Patterns(groups) => groups.peak_bytes(budget) <= budget,
                    Plan::Distances => true,
                };
            if rung.fits {
                break Some((left(rung.price), rung.plan.clone()));
            }
            rungs.truncate(soonest);
        };
        position.rungs = Some(rungs);
        next.filter(|(_, plan)| *plan != Plan::Distances || self.algorithm == Algorithm::Auto)
    }

    /// Makes the table of `plan`, unless another thread is at that. A table that does not come
    /// about is tried again after as much work once more, or never if memory was short.
    pub(super) fn climb(&self, ladder: &Ladder, plan: &Plan, limits: &Limits) -> Result<(), Limit> {
        let climbing = ladder.climbing.try_lock();
        let made = match climbing {
            Err(TryLockError::WouldBlock) => Ok(None),
            _ => self.make(ladder, plan, limits).map(Some),
        };
        let mut position = ladder.position();
        match made {
            Ok(Some(tables)) => position.reach(plan, tables),
            Err(Limit::Memory) => position
                .rungs
                .iter_mut()
                .for_each(|r| r.retain(|r| r.plan != *plan)),
            Ok(None) | Err(_) => {
                (position.work, position.boards) = (0, 0);
                for rung in position
                    .rungs
                    .iter_mut()
                    .flatten()
                    .filter(|r| r.plan == *plan)
                {
                    rung.price = rung.price.saturating_mul(2);
                }
                made?;
            }
        }
        Ok(())
    }

    /// Sees to the strongest preset that fits, for a caller who asked for pattern tables.
    pub(super) fn require_patterns(&self, ladder: &Ladder) -> Result<(), SearchError> {
        let stats = Stats::default();
        let stopped = |limit| SearchError::stopped(limit, stats);
        let _climbing = lock(&ladder.climbing);
        if ladder.position().has_strongest {
            return Ok(());
        }
        let presets = Groups::presets(&ladder.goal).map_err(|error| {
            let reason = error.to_string();
            SearchError::WrongHeuristic { reason }
        })?;
        ladder.position().tables.patterns = None;
        let groups = pattern::strongest_within(presets, self.free_memory().min(DEFAULT_MEMORY));
        let plan = Plan::Patterns(groups.map_err(|_| stopped(Limit::Memory))?);
        let limits = Limits {
            time: None,
            ..self.limits.clone()
        };
        let tables = self.make(ladder, &plan, &limits).map_err(stopped)?;
        let mut position = ladder.position();
        position.reach(&plan, tables);
        (position.has_strongest, position.rungs) = (true, Some(Vec::new()));
        Ok(())
    }

    fn make(&self, ladder: &Ladder, plan: &Plan, limits: &Limits) -> Result<Tables, Limit> {
        // The limits on nodes and cost are for boards.
        let limits = Limits {
            expanded: u64::MAX,
            cost: None,
            memory: self.free_memory(),
            ..limits.clone()
        };
        let mut tables = Tables::default();
        match (plan, &ladder.puzzle) {
            (Plan::Patterns(groups), _) => {
                tables.patterns = Some(Arc::new(self.patterns(groups, &mut Budget::new(&limits))?));
            }
            (Plan::Distances, AnyPuzzle::Packed16(puzzle)) => {
                match DistanceTable::from_goals(&Search { puzzle, limits }, Metric::Cost) {
                    Ok(table) => tables.distances = Some(Arc::new(table.into_owned())),
                    Err(SearchError::Stopped { limit, .. }) => return Err(limit),
                    Err(_) => {}
                }
            }
            (Plan::Distances, _) => {}
        }
        Ok(tables)
    }

    fn patterns(&self, groups: &Groups, budget: &mut Budget) -> Result<PatternDb, Limit> {
        let build = |budget: &mut Budget| pattern::build(groups.clone(), self.threads, budget);
        let Some(folder) = &self.folder else {
            return build(budget);
        };
        let notify = |error| self.notice.iter().for_each(|notice| notice(&error));
        let path = folder.join(groups.file_name());
        match pattern::load(&path, Some(groups), budget) {
            Ok(db) => return Ok(db),
            Err(PatternDbError::Stopped { limit }) => return Err(limit),
            Err(PatternDbError::Io { error, .. }) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => notify(error),
        }
        budget.memory.refund(usize::MAX);
        let db = build(budget)?;
        let created = fs::create_dir_all(folder)
            .map_err(|error| PatternDbError::not_saved(folder.clone(), error));
        created.and_then(|()| db.save(path)).unwrap_or_else(notify);
        Ok(db)
    }
}
