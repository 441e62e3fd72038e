//! Choosing groups and building their tables.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::db::{PatternDb, plan};
use super::edges::Tally;
use super::error::PatternDbError;
use super::fill;
use super::groups::Groups;
use crate::budget::{Budget, DEFAULT_MEMORY, Limits};
use crate::error::Limit;
use crate::stats::Progress;
use crate::threads::Threads;
use crate::tiles::board::Board;

/// Settings for building a [`PatternDb`]; [`PatternDb::builder`] makes one.
#[derive(Clone, Debug)]
#[must_use = "nothing is built until `build` is called"]
pub struct PatternDbBuilder<'a> {
    goal: Board,
    groups: Option<Vec<Vec<u8>>>,
    limits: Limits<'a>,
    threads: Threads,
}

impl PatternDb {
    /// Begins to set up tables for `goal`. Left as it is, the builder makes the strongest preset
    /// that fits 2 GiB, which takes a second or two on 4×4 and 5×5, and longer on some narrow boards.
    pub fn builder<'a>(goal: &Board) -> PatternDbBuilder<'a> {
        PatternDbBuilder::new(goal)
    }
}

impl<'a> PatternDbBuilder<'a> {
    fn new(goal: &Board) -> Self {
        Self {
            goal: goal.clone(),
            groups: None,
            limits: Limits {
                memory: Some(DEFAULT_MEMORY),
                ..Limits::NONE
            },
            threads: Threads::ALL,
        }
    }

    /// Uses these groups of tiles, numbered as in the goal, in place of a preset.
    ///
    /// A group has at most 8 tiles, and at most 8 groups have more than one. A tile that is alone
    /// or in no group counts with its Manhattan distance.
    pub fn groups(mut self, groups: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        self.groups = Some(groups.into_iter().map(|g| g.as_ref().to_vec()).collect());
        self
    }

    /// The most memory that building may take: 2 GiB by default. The finished tables take about
    /// half of their peak or more. This picks the preset, which is the strongest that fits.
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// Builds on `count` threads, as [`Search::threads`](crate::Search::threads) does, and with the same default.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = Threads::new(count);
        self
    }

    /// Gives up after `time`.
    pub fn timeout(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Calls `callback` often, from any of the threads, with the share that is
    /// [built](Progress::built). It cancels by returning [`ControlFlow::Break`].
    pub fn on_progress(
        mut self,
        callback: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'a,
    ) -> Self {
        self.limits.progress = Some(Arc::new(callback));
        self
    }

    /// Builds the tables.
    ///
    /// # Errors
    /// If the board or the groups are not valid, the tables do not fit the budget, or a limit stops
    /// the work.
    pub fn build(&self) -> Result<PatternDb, PatternDbError> {
        let mut budget = Budget::new(&self.limits);
        let candidates = match &self.groups {
            Some(groups) => vec![Groups::of_tiles(&self.goal, groups)?],
            None => Groups::presets(&self.goal, |_| false)?,
        };
        let groups = strongest_within(candidates, self.limits.memory_or_default())?;
        build(groups, self.threads, &mut budget).map_err(PatternDbError::stopped)
    }
}

/// The last of `candidates` that can be built in `budget` bytes.
pub(crate) fn strongest_within(
    candidates: Vec<Groups>,
    budget: usize,
) -> Result<Groups, PatternDbError> {
    let (budget, mut needed) = (budget as u64, 0);
    for groups in candidates.into_iter().rev() {
        needed = groups.peak_bytes(budget);
        if needed <= budget {
            return Ok(groups);
        }
    }
    Err(PatternDbError::OverBudget { needed, budget })
}

pub(in crate::tiles) fn build(
    groups: Groups,
    threads: Threads,
    budget: &mut Budget,
) -> Result<PatternDb, Limit> {
    budget.watch.report_built(0.0)?;
    let (tables, words) = plan(&groups, budget)?;
    let tally = Tally::new(tables.iter().map(|t| fill::entries(&t.layout)).sum());
    let mut bits = budget.memory.table(words)?;
    for alike in tables.chunk_by(|a, b| a.layout.tiles == b.layout.tiles) {
        bits.resize(bits.len() + alike.len() * alike[0].layout.table_words(), 0);
        fill::fill(alike, groups.blank_home, &mut bits, threads, &tally, budget)?;
    }
    budget.watch.report_built(1.0)?;
    Ok(PatternDb::new(groups, tables, bits))
}
