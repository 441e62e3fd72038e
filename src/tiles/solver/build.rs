//! Making tables: loading them from the solver's folder or building them, within its memory.

use std::sync::{Arc, TryLockError};
use std::{fs, io, time::Duration};

use super::Solver;
use super::cache::{AnyPuzzle, Cache};
use super::distances::AllDistances;
use super::prices::Plan;
use crate::budget::{Budget, Limits};
use crate::threads::lock;
use crate::tiles::pattern::{self, Groups};
use crate::tiles::{DEFAULT_MEMORY, PatternDb, PatternDbError};
use crate::{Limit, SearchError, Stats};

impl Solver {
    /// Makes a table that is due, unless another thread is making one, and updates the schedule.
    pub(super) fn build_due(
        &self,
        cache: &Cache,
        plan: &Plan,
        time: Option<Duration>,
    ) -> Result<(), SearchError> {
        let building = cache.building.try_lock();
        if let Err(TryLockError::WouldBlock) = building {
            cache.contents().schedule.postpone(plan);
            return Ok(());
        }
        let built = self.build(cache, plan, time);
        let schedule = &mut cache.contents().schedule;
        match built {
            Ok(()) => schedule.complete(plan),
            Err(SearchError::Stopped {
                limit: Limit::Memory,
                ..
            }) => schedule.cancel(plan),
            Err(_) => schedule.postpone(plan),
        }
        built
    }

    /// Makes the strongest preset that fits, for a caller who asked for pattern tables.
    pub(super) fn build_strongest(&self, cache: &Cache) -> Result<(), SearchError> {
        let _building = lock(&cache.building);
        if cache.contents().tables.are_strongest {
            return Ok(());
        }
        let presets =
            Groups::presets(&cache.goal, |groups| self.is_saved(groups)).map_err(|error| {
                let reason = error.to_string();
                SearchError::WrongHeuristic { reason }
            })?;
        cache.contents().tables.patterns = None;
        let groups = pattern::strongest_within(presets, self.free_memory().min(DEFAULT_MEMORY))
            .map_err(|_| SearchError::stopped(Limit::Memory, Stats::default()))?;
        self.build(cache, &Plan::Patterns(groups), None)?;
        let mut contents = cache.contents();
        contents.tables.are_strongest = true;
        contents.schedule.close();
        Ok(())
    }

    pub(super) fn is_saved(&self, groups: &Groups) -> bool {
        self.folder
            .as_ref()
            .is_some_and(|folder| folder.join(groups.file_name()).exists())
    }

    /// Puts a table into the cache. The limits on nodes and cost are for boards, and do not apply.
    fn build(&self, cache: &Cache, plan: &Plan, time: Option<Duration>) -> Result<(), SearchError> {
        let limits = Limits {
            time,
            memory: Some(self.free_memory()),
            progress: self.limits.progress.clone(),
            ..Limits::NONE
        };
        let budget = &mut Budget::new(&limits);
        match (plan, &cache.puzzle) {
            (Plan::Patterns(groups), _) => {
                let db = self.load_or_build(groups, budget);
                let db = db.map_err(|limit| budget.error(limit))?;
                cache.contents().tables.patterns = Some(Arc::new(db));
            }
            (Plan::Distances, AnyPuzzle::Packed16(puzzle)) => {
                let table =
                    AllDistances::build(puzzle, budget).map_err(|limit| budget.error(limit))?;
                cache.contents().tables.distances = Some(Arc::new(table));
            }
            (Plan::Distances, _) => unreachable!("no board that large has all distances listed"),
        }
        Ok(())
    }

    fn load_or_build(&self, groups: &Groups, budget: &mut Budget) -> Result<PatternDb, Limit> {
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
        // Loading has complained of it, and saving to a pipe would wait for a reader.
        if path.metadata().is_ok_and(|there| !there.is_file()) {
            return Ok(db);
        }
        let created = fs::create_dir_all(folder)
            .map_err(|error| PatternDbError::not_saved(folder.clone(), error));
        created.and_then(|()| db.save(path)).unwrap_or_else(notify);
        Ok(db)
    }
}
