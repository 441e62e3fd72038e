//! The life of one board: a quick try on one thread, then searches on all threads, each until the
//! next table is due.

use std::{sync::Arc, time::Duration};

use super::ladder::{AnyPuzzle, Ladder, Tables, lock};
use super::{Algorithm, Answer, HeuristicKind, Solver};
use crate::budget::{Budget, Limits};
use crate::threads::Threads;
use crate::tiles::{Board, LinearConflict, Manhattan, Packing, PuzzleError, SlidingPuzzle};
use crate::{Heuristic, Limit, Search, SearchError, Stats};

/// The expansions of a quick try at IDA*: a few milliseconds.
const QUICK_WORK: u64 = 1 << 15;
/// The memory of a quick try beside others: enough for any search on 3×3.
const QUICK_MEMORY: usize = 8 << 20;

/// What has gone into a board that is not answered yet.
#[derive(Clone, Copy, Default)]
pub(super) struct Spent {
    pub stats: Stats,
    time: Duration,
}

fn invalid(error: &PuzzleError) -> SearchError {
    let reason = error.to_string();
    SearchError::InvalidStart { reason }
}

impl Solver {
    fn is_idastar(&self) -> bool {
        matches!(self.algorithm, Algorithm::Auto | Algorithm::IdaStar)
    }

    /// Whether the solver chooses its tables itself.
    fn climbs(&self) -> bool {
        self.is_idastar() && self.heuristic == HeuristicKind::Auto
    }

    fn wants_patterns(&self) -> bool {
        self.heuristic == HeuristicKind::PatternDb
            && !matches!(self.algorithm, Algorithm::Bfs | Algorithm::BidirectionalBfs)
    }

    fn ladder(&self, board: &Board) -> Result<Arc<Ladder>, SearchError> {
        let mut ladders = lock(&self.ladders);
        if let Some(ladder) = ladders.iter().find(|l| l.goal.size() == board.size()) {
            return Ok(Arc::clone(ladder));
        }
        let ladder = Ladder::new(self.goal.board(board.size())).map_err(|e| invalid(&e))?;
        let (goal, board) = (ladder.goal.size(), board.size());
        if goal != board {
            return Err(invalid(&PuzzleError::WrongSize { board, goal }));
        }
        let ladder = Arc::new(ladder);
        ladders.push(Arc::clone(&ladder));
        Ok(ladder)
    }

    /// Answers a board that is easy with the tables at hand. `sharers` such tries run at once.
    pub(super) fn try_quickly(&self, board: &Board, sharers: usize) -> Result<Answer, Spent> {
        let ladder = match self.ladder(board) {
            Ok(ladder) => ladder,
            Err(error) => return Ok(Err(error)),
        };
        let (tables, is_ready) = {
            let position = ladder.position();
            (
                position.tables.clone(),
                position.has_strongest || !self.wants_patterns(),
            )
        };
        if let Some(answer) = self.look_up(&ladder, &tables, board) {
            return Ok(answer);
        }
        if !is_ready && board.can_reach(&ladder.goal) {
            return Err(Spent::default());
        }
        let (clock, mut limits) = (Budget::new(&self.limits), self.limits.clone());
        limits.memory = self.free_memory();
        if sharers > 1 {
            // An allocator keeps some of what each thread has freed, so threads get little.
            limits.memory = (limits.memory / 8 / sharers).min(QUICK_MEMORY);
        }
        if self.is_idastar() {
            limits.expanded = limits.expanded.min(QUICK_WORK);
        }
        let is_capped = limits.expanded < self.limits.expanded;
        match self.search(&ladder, &tables, board, limits, Threads::ONE) {
            Err(SearchError::Stopped { limit, stats, .. })
                if limit == Limit::Expanded && is_capped
                    || limit == Limit::Memory && sharers > 1 =>
            {
                let time = clock.watch.elapsed();
                Err(Spent { stats, time })
            }
            answer => Ok(answer),
        }
    }

    /// Makes the table that the boards so far have made due for those of this size, if any. That is
    /// not on the account of `board`, one of `waiting`, which is tried whatever comes of it.
    pub(super) fn catch_up(&self, board: &Board, waiting: usize) {
        if self.climbs()
            && let Ok(ladder) = self.ladder(board)
            && ladder.has_worked()
            && let Some((0, plan)) = self.next_rung(&ladder, waiting)
        {
            let _ = self.climb(&ladder, &plan, &self.limits);
        }
    }

    /// Answers a board, however long that takes. It is one of `waiting` boards.
    pub(super) fn persevere(&self, board: &Board, spent: Spent, waiting: usize) -> Answer {
        let ladder = self.ladder(board)?;
        if self.wants_patterns() {
            self.require_patterns(&ladder)?;
        }
        let (clock, mut stats) = (Budget::new(&self.limits), spent.stats);
        loop {
            let mut limits = Limits {
                expanded: self.limits.expanded - stats.expanded,
                time: (self.limits.time)
                    .map(|t| t.saturating_sub(spent.time + clock.watch.elapsed())),
                memory: self.free_memory(),
                ..self.limits.clone()
            };
            let tables = ladder.position().tables.clone();
            if let Some(answer) = self.look_up(&ladder, &tables, board) {
                return with_earlier(stats, answer);
            }
            let next = self
                .climbs()
                .then(|| self.next_rung(&ladder, waiting))
                .flatten();
            let mut is_capped = false;
            match next {
                Some((0, plan)) if board.can_reach(&ladder.goal) => {
                    let stopped = |limit| SearchError::stopped(limit, stats);
                    self.climb(&ladder, &plan, &limits).map_err(stopped)?;
                    continue;
                }
                Some((left, _)) if left < limits.expanded => {
                    // Threads may stop just short of a limit, which must not take another round.
                    limits.expanded = limits.expanded.min(left + left / 8 + QUICK_WORK);
                    is_capped = limits.expanded < self.limits.expanded - stats.expanded;
                }
                _ => {}
            }
            match self.search(&ladder, &tables, board, limits, self.threads) {
                Err(SearchError::Stopped {
                    limit: Limit::Expanded,
                    stats: more,
                    ..
                }) if is_capped => {
                    stats = stats.then(more);
                }
                answer => return with_earlier(stats, answer),
            }
        }
    }

    /// The answer from the table of all distances, if there is one and it may be used.
    fn look_up(&self, ladder: &Ladder, tables: &Tables, board: &Board) -> Option<Answer> {
        let may = self.climbs() && self.algorithm == Algorithm::Auto;
        let (Some(table), AnyPuzzle::Packed16(puzzle), true) =
            (&tables.distances, &ladder.puzzle, may)
        else {
            return None;
        };
        Some(
            table
                .solution(&puzzle.state(board).ok()?)
                .and_then(|solution| {
                    if self.limits.cost.is_some_and(|most| solution.cost() > most) {
                        let (limit, stats) = (Limit::Cost, solution.stats());
                        return Err(SearchError::stopped(limit, stats));
                    }
                    Ok(solution)
                }),
        )
    }

    /// One search, whose work the ladder hears of.
    fn search(
        &self,
        ladder: &Ladder,
        tables: &Tables,
        board: &Board,
        limits: Limits,
        threads: Threads,
    ) -> Answer {
        let answer = match &ladder.puzzle {
            AnyPuzzle::Packed16(puzzle) => {
                self.search_packed(&Search { puzzle, limits }, tables, board, threads)
            }
            AnyPuzzle::Packed25(puzzle) => {
                self.search_packed(&Search { puzzle, limits }, tables, board, threads)
            }
            AnyPuzzle::Packed256(puzzle) => {
                self.search_packed(&Search { puzzle, limits }, tables, board, threads)
            }
        };
        if self.climbs() {
            let mut position = ladder.position();
            position.work += stats_of(&answer).expanded;
            position.boards += u64::from(answer.is_ok());
        }
        answer
    }

    fn search_packed<S: Packing>(
        &self,
        search: &Search<SlidingPuzzle<S>>,
        tables: &Tables,
        board: &Board,
        threads: Threads,
    ) -> Answer {
        let start = &search.puzzle.state(board).map_err(|e| invalid(&e))?;
        match &tables.patterns {
            Some(db) if self.climbs() || self.wants_patterns() => {
                self.run(search, start, &**db, threads)
            }
            _ if self.heuristic == HeuristicKind::Manhattan => {
                self.run(search, start, &Manhattan, threads)
            }
            _ => self.run(search, start, &LinearConflict, threads),
        }
    }

    fn run<S: Packing, H: Heuristic<SlidingPuzzle<S>> + Sync>(
        &self,
        search: &Search<SlidingPuzzle<S>>,
        start: &S,
        heuristic: &H,
        threads: Threads,
    ) -> Answer {
        match self.algorithm {
            Algorithm::Bfs => search.bfs(start),
            Algorithm::BidirectionalBfs => search.bidirectional_bfs(start),
            Algorithm::AStar => search.astar(start, heuristic),
            Algorithm::WeightedAStar(weight) => search.weighted_astar(start, heuristic, weight),
            Algorithm::Auto | Algorithm::IdaStar => {
                #[cfg(feature = "parallel")]
                if threads.count() > 1 {
                    return search.parallel_idastar(start, heuristic);
                }
                let _ = threads;
                search.idastar(start, heuristic)
            }
        }
    }
}

pub(super) fn stats_of(answer: &Answer) -> Stats {
    answer
        .as_ref()
        .map_or_else(SearchError::stats, crate::Solution::stats)
}

fn with_earlier(earlier: Stats, mut answer: Answer) -> Answer {
    if let Ok(crate::Solution { stats, .. }) | Err(SearchError::Stopped { stats, .. }) = &mut answer
    {
        *stats = earlier.then(*stats);
    }
    answer
}
