//! The work on one board. [`Job::next`] is the one place that decides what runs.
//!
//! A board gets a short search on one thread. If that is not enough, it gets searches on all threads,
//! each until the next table is due. IDA* goes on at the bound that it had reached.

use std::time::Duration;

use super::cache::{self, AnyPuzzle, Cache, Outlook, Plan, Tables, invalid};
use super::method::{Answer, Method, Request};
use super::settings::Solver;
use crate::budget::{Limits, Watch};
use crate::engine::bounds::Bounds;
use crate::error::{Limit, SearchError};
use crate::puzzle::Cost;
use crate::solution::{Guarantee, Solution};
use crate::stats::Stats;
use crate::threads::Threads;
use crate::tiles::board::Board;

/// The expansions of the first search by IDA*: a few milliseconds.
pub(super) const SHORT_WORK: u64 = 1 << 15;
/// The memory of a search beside others: enough for any on 3×3.
const SHARED_MEMORY: usize = 8 << 20;
/// A table is skipped if it is likely to take longer than the timeout divided by this.
const TIMEOUTS_PER_TABLE: u32 = 3;

/// The conditions under which a job runs.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub solver: &'a Solver,
    pub method: Method,
    /// For all of the job's searches and tables together.
    pub limits: &'a Limits<'static>,
    pub threads: Threads,
    /// The boards of its size that are still to be solved, this one included.
    pub waiting: usize,
    /// Whether other jobs run on the other threads. It then does no more than its first search.
    pub is_shared: bool,
}

impl<'a> Terms<'a> {
    /// The solver's own, for a single board.
    pub(super) fn new(solver: &'a Solver) -> Self {
        Self {
            solver,
            method: solver.method,
            limits: &solver.limits,
            threads: solver.threads,
            waiting: 1,
            is_shared: false,
        }
    }

    /// The table that is due first, and the expansions until then.
    fn next_table(&self, cache: &Cache) -> Option<(Plan, u64)> {
        let time = self.limits.time.unwrap_or(Duration::MAX);
        let outlook = Outlook {
            waiting: self.waiting,
            max_price: cache::expansions_in(time / TIMEOUTS_PER_TABLE, self.threads.count()),
            free_bytes: self.solver.free_memory() as u64,
        };
        let list = || cache::priced_plans(&cache.goal, |groups| self.solver.is_saved(groups));
        let next = cache.contents().schedule.next(outlook, list);
        next.filter(|(plan, _)| *plan != Plan::Distances || self.method.may_look_up())
    }
}

pub(super) struct Job<'a> {
    board: &'a Board,
    /// What it has spent. Time is counted only if there is a timeout.
    pub stats: Stats,
    pub time: Duration,
    has_searched: bool,
    bounds: Bounds,
}

enum Action {
    /// Read the answer from the table of all distances.
    LookUp,
    /// Make the pattern tables that the caller asked for.
    BuildStrongest,
    Build(Plan),
    /// Search for at most so many expansions.
    Search(u64, Threads),
}

impl<'a> Job<'a> {
    pub(super) fn new(board: &'a Board) -> Self {
        Self {
            board,
            stats: Stats::default(),
            time: Duration::ZERO,
            has_searched: false,
            bounds: Bounds::default(),
        }
    }

    /// No solution is shorter, as far as IDA* has got.
    pub(super) fn lower_bound(&self) -> Cost {
        self.bounds.proved()
    }

    /// Works until there is an answer or a limit is reached. After a limit it can go on under others.
    pub(super) fn finish(&mut self, terms: &Terms) -> Answer {
        loop {
            if let Some(answer) = self.step(terms) {
                return answer;
            }
        }
    }

    /// Makes the table that earlier boards have made due, if there is one, on this job's clock.
    pub(super) fn prepare(&mut self, terms: &Terms) {
        if let Ok(cache) = terms.solver.cache(self.board.size())
            && let Action::Build(plan) = self.next(terms, &cache, &cache.tables())
        {
            self.build(terms, &cache, &plan);
        }
    }

    /// Does the next thing, and gives the answer if that settles the board.
    pub(super) fn step(&mut self, terms: &Terms) -> Option<Answer> {
        let cache = &match terms.solver.cache(self.board.size()) {
            Ok(cache) => cache,
            Err(error) => return Some(Err(error)),
        };
        let tables = cache.tables();
        let mut answer = match self.next(terms, cache, &tables) {
            Action::LookUp => self.look_up(terms, cache, &tables),
            Action::BuildStrongest | Action::Build(_) if terms.is_shared => return None,
            Action::BuildStrongest => {
                drop(tables);
                Err(terms.solver.build_strongest(cache).err()?)
            }
            Action::Build(plan) => Err(self.build(terms, cache, &plan)?),
            Action::Search(work, threads) => self.search(terms, cache, &tables, work, threads)?,
        };
        if let Ok(Solution { stats, .. }) | Err(SearchError::Stopped { stats, .. }) = &mut answer {
            *stats = self.stats;
        }
        Some(answer)
    }

    fn next(&self, terms: &Terms, cache: &Cache, tables: &Tables) -> Action {
        let method = terms.method;
        let is_solvable = || self.board.can_reach(&cache.goal);
        if method.may_look_up() && tables.distances.is_some() {
            return Action::LookUp;
        }
        if method.requires_patterns() && !tables.are_strongest && is_solvable() {
            return Action::BuildStrongest;
        }
        let may_build = method.schedules_tables()
            && !terms.is_shared
            && (self.has_searched || cache.contents().schedule.may_be_due());
        // Stopping loses part of an iteration, so it needs a table, threads or other boards to gain from.
        let may_change =
            || method.schedules_tables() || terms.is_shared || terms.threads.count() > 1;
        match may_build.then(|| terms.next_table(cache)).flatten() {
            Some((plan, 0)) if is_solvable() => Action::Build(plan),
            _ if method.is_idastar() && !self.has_searched && may_change() => {
                Action::Search(SHORT_WORK, Threads::ONE)
            }
            // Threads may stop just short of a node limit. The margin saves a further short search.
            Some((_, due)) => {
                Action::Search(due.saturating_add(due / 8 + SHORT_WORK), terms.threads)
            }
            None => Action::Search(u64::MAX, terms.threads),
        }
    }

    fn look_up(&self, terms: &Terms, cache: &Cache, tables: &Tables) -> Answer {
        let (Some(table), AnyPuzzle::Packed16(puzzle)) = (&tables.distances, &cache.puzzle) else {
            unreachable!("only a small board has all distances listed");
        };
        let (start, stats) = (puzzle.state(self.board), self.stats);
        let moves = table.moves(puzzle, start.map_err(|error| invalid(&error))?);
        let moves = moves.ok_or(SearchError::Unsolvable { stats })?;
        let length = moves.len() as Cost;
        if terms.limits.cost.is_some_and(|most| length > most) {
            return Err(SearchError::stopped(Limit::Cost, stats));
        }
        Ok(Solution::new(moves, length, Guarantee::LeastCost, stats))
    }

    /// The board can do without the table, so only cancelling ends the job.
    ///
    /// A table that is due before the first search is built for the sake of other boards. This board
    /// must still get its answer, so the table gets half the time, and cancelling stops only it.
    fn build(&mut self, terms: &Terms, cache: &Cache, plan: &Plan) -> Option<SearchError> {
        let share = if self.has_searched { 1 } else { 2 };
        let time = self.time_left(terms).map(|time| time / share);
        let watch = stopwatch(terms);
        let error = terms.solver.build_due(cache, plan, time).err();
        self.time += watch.elapsed();
        error.filter(|error| self.has_searched && limit_of(error) == Some(Limit::Cancelled))
    }

    /// `None` if the search was stopped by a limit that is lower than the job's.
    fn search(
        &mut self,
        terms: &Terms,
        cache: &Cache,
        tables: &Tables,
        work: u64,
        threads: Threads,
    ) -> Option<Answer> {
        let work_left = terms.limits.expanded.saturating_sub(self.stats.expanded);
        let mut limits = Limits {
            expanded: work.min(work_left),
            time: self.time_left(terms),
            memory: Some(terms.solver.free_memory()),
            ..terms.limits.clone()
        };
        let shares_memory = terms.is_shared && terms.threads.count() > 1;
        if shares_memory {
            // An allocator keeps some of what each thread has freed, so threads get little.
            limits.memory =
                Some(SHARED_MEMORY.min(limits.memory_or_default() / 8 / terms.threads.count()));
        }
        let request = Request {
            method: terms.method,
            board: self.board,
            tables,
            threads,
            bounds: &mut self.bounds,
        };
        let watch = stopwatch(terms);
        let answer = request.run(&cache.puzzle, limits);
        let stats = stats_of(&answer);
        self.stats = self.stats.then(stats);
        self.time += watch.elapsed();
        self.has_searched = true;
        if terms.method.schedules_tables() {
            cache
                .contents()
                .schedule
                .record(stats.expanded, answer.is_ok());
        }
        match answer.as_ref().err().and_then(limit_of) {
            Some(Limit::Expanded) if work < work_left => None,
            Some(Limit::Memory) if shares_memory => None,
            _ => Some(answer),
        }
    }

    fn time_left(&self, terms: &Terms) -> Option<Duration> {
        terms.limits.time.map(|time| time.saturating_sub(self.time))
    }
}

/// It runs only if there is a timeout.
fn stopwatch(terms: &Terms) -> Watch<'static> {
    Watch::new(&Limits {
        time: terms.limits.time,
        ..Limits::NONE
    })
}

pub(super) fn limit_of(error: &SearchError) -> Option<Limit> {
    match error {
        SearchError::Stopped { limit, .. } => Some(*limit),
        _ => None,
    }
}

fn stats_of(answer: &Answer) -> Stats {
    answer
        .as_ref()
        .map_or_else(SearchError::stats, Solution::stats)
}
