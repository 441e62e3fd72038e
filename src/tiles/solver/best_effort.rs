//! The best solution that the time allows: beams shorten it, while IDA* raises the lower bound.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::cache;
use super::job::{Job, SHORT_WORK, Terms, limit_of};
use super::method::{Answer, HeuristicKind, Method};
use super::settings::Solver;
use crate::budget::{Budget, Limits, Watch};
use crate::error::{Limit, SearchError};
use crate::puzzle::Cost;
use crate::solution::{Guarantee, Solution};
use crate::stats::{Progress, Stats};
use crate::threads::Threads;
use crate::tiles::board::Board;
use crate::tiles::lines::{self, Pass, Scope};
use crate::tiles::moves::Direction;

/// The time for a board when the solver has neither a timeout nor a node limit.
const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// Shares of the time, or of the node limit, are counted in thousandths.
const WHOLE: u32 = 1000;
/// The most that the first short search and the narrow beams are meant to take.
const OPENING: u32 = 150;
/// What IDA* gets of the rest, before the widest beams, if it is likely to finish and if not.
const HOPEFUL: u32 = 850;
const DOUBTFUL: u32 = 100;
/// On a board near its goal IDA* gets at most this much, and the widest beam over all tiles this
/// much of the rest. That beam then has at least a quarter of the time.
const NEAR_PROOF: u32 = 450;
const NEAR_BEAM: u32 = 750;
/// The width of the first beam over all tiles. It tells the widest how deep it will have to go.
const NEAR_WIDTH: usize = 512;
/// From a higher lower bound than this, a beam over all tiles has not been seen to arrive.
const MAX_NEAR_BOUND: Cost = 256;
/// Up to so many cells, the beams of a pass by lines cover all tiles anyway.
const SMALL_CELLS: usize = 25;
/// Each round of narrow beams is this many times as wide as the last.
const WIDENING: u32 = 16;
/// Under a node limit there is one pass in each direction, whatever the number of threads.
const REPEATABLE_PASSES: usize = 2;
/// With pattern tables, IDA* soon solves most boards of up to so many cells.
const EASY_CELLS: usize = 16;
/// It has not been seen to finish from a higher lower bound than this in a short time.
const MAX_HOPEFUL_BOUND: Cost = 128;

impl Solver {
    /// The shortest solution that can be found within the [`timeout`](Self::timeout), for a board of
    /// any size. Without that or a [node limit](Self::max_expanded), the time is one second.
    ///
    /// A first solution takes a few milliseconds, whatever the limits. Beam searches on all
    /// [`threads`](Self::threads) then shorten it, while IDA\* proves a
    /// [lower bound](Solution::lower_bound). If the two meet, the call ends early with
    /// [`Guarantee::LeastCost`], and otherwise the guarantee is [`Guarantee::LowerBound`]. Cancelling
    /// also returns the best so far.
    ///
    /// Under a node limit and no timeout, the answer is the same on every run and with any number of
    /// threads. The [`algorithm`](Self::algorithm) and the [`heuristic`](Self::heuristic) are ignored.
    ///
    /// ```
    /// use fewest::tiles::{Board, Goal, Size, Solver};
    ///
    /// let board = Board::random(&Goal::BlankLast.board(Size::new(7, 7)?), 1);
    /// let solution = Solver::new(Goal::BlankLast).max_expanded(100_000).solve_best_effort(&board)?;
    ///
    /// println!("{} moves, and at least {} are needed", solution.cost(), solution.lower_bound());
    /// assert!(solution.cost() < 2 * solution.lower_bound());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Unsolvable`](SearchError::Unsolvable) and [`InvalidStart`](SearchError::InvalidStart) as for
    /// [`solve`](Self::solve). [`Stopped`](SearchError::Stopped) only if the best solution is longer
    /// than [`max_cost`](Self::max_cost), or if the target has [no clock](Limit::NoClock) to time it by.
    pub fn solve_best_effort(&self, board: &Board) -> Result<Solution<Direction>, SearchError> {
        let goal = &self.cache(board.size())?.goal;
        if !board.can_reach(goal) {
            let stats = Stats::default();
            return Err(SearchError::Unsolvable { stats });
        }
        let mut effort = BestEffort::new(self, board, goal);
        let ending = effort.improve();
        effort.into_answer(ending.err())
    }
}

struct BestEffort<'a> {
    solver: &'a Solver,
    board: &'a Board,
    goal: &'a Board,
    /// The timeout, and the clock that it is measured by.
    time: Option<Duration>,
    watch: Watch<'static>,
    best: Vec<Direction>,
    /// No solution is shorter.
    bound: Cost,
    exact: Job<'a>,
    beam_stats: Stats,
}

/// Why there is no use in going on.
#[derive(Clone, Copy)]
enum End {
    /// No solution is both shorter than the best and within the cost limit.
    Proved,
    Stopped(Limit),
}

impl<'a> BestEffort<'a> {
    fn new(solver: &'a Solver, board: &'a Board, goal: &'a Board) -> Self {
        let has_node_limit = solver.limits.expanded != u64::MAX;
        let time = solver
            .limits
            .time
            .or((!has_node_limit).then_some(DEFAULT_TIME));
        Self {
            solver,
            board,
            goal,
            time,
            watch: Watch::new(&Limits {
                time,
                ..Limits::NONE
            }),
            best: lines::construct(board, goal),
            bound: 0,
            exact: Job::new(board),
            beam_stats: Stats::default(),
        }
    }

    fn improve(&mut self) -> Result<(), End> {
        self.prove(OPENING / 2, SHORT_WORK)?;
        let mut width = lines::MIN_WIDTH;
        loop {
            let before = self.spent();
            self.shorten(Scope::Lines, width, WHOLE)?;
            let next_round = (self.spent() - before) * WIDENING;
            let is_enough =
                width > lines::MIN_WIDTH && self.is_hopeful() || width >= self.widest(Scope::Lines);
            if is_enough || before + next_round > OPENING {
                break;
            }
            width = width.saturating_mul(WIDENING as usize);
        }
        if self.is_near() {
            self.shorten(Scope::AllTiles, NEAR_WIDTH, OPENING)?;
            self.prove(self.share_for_proof().min(NEAR_PROOF), u64::MAX)?;
            self.shorten(Scope::AllTiles, usize::MAX, NEAR_BEAM)?;
        } else {
            self.prove(self.share_for_proof(), u64::MAX)?;
        }
        self.shorten(Scope::Lines, usize::MAX, WHOLE)?;
        self.prove(WHOLE, u64::MAX)
    }

    /// Lets IDA* go on for a `share` of what is left, and for at most so much `work`.
    fn prove(&mut self, share: u32, work: u64) -> Result<(), End> {
        // All solutions of a board have the same parity.
        let shorter = (self.best.len() as Cost)
            .checked_sub(2)
            .ok_or(End::Proved)?;
        let most = shorter.min(self.solver.limits.cost.unwrap_or(Cost::MAX));
        let left = self.left();
        let work = work.min(left.expanded / u64::from(WHOLE) * u64::from(share));
        let limits = &Limits {
            expanded: self.exact.stats.expanded.saturating_add(work),
            time: left
                .time
                .map(|time| self.exact.time.saturating_add(time / WHOLE * share)),
            cost: Some(most),
            ..left
        };
        let mut terms = Terms {
            method: Method::default(),
            limits,
            ..Terms::new(self.solver)
        };
        if self.time.is_none() {
            // Neither threads nor the tables of earlier boards may change how far it gets.
            (terms.method.heuristic, terms.threads) = (HeuristicKind::LinearConflict, Threads::ONE);
        }
        let answer = self.exact.finish(&terms);
        self.bound = self.bound.max(self.exact.lower_bound());
        match answer.map_err(|error| limit_of(&error)) {
            Ok(solution) => (self.bound, self.best) = (solution.cost(), solution.into_moves()),
            Err(Some(Limit::Cost)) => self.bound = self.bound.max(most + 1),
            Err(Some(limit @ (Limit::Cancelled | Limit::NoClock))) => {
                return Err(End::Stopped(limit));
            }
            Err(_) => return Ok(()),
        }
        Err(End::Proved)
    }

    /// Runs a pass of beams on each thread, as wide as `width` and a `share` of what is left allow.
    fn shorten(&mut self, scope: Scope, width: usize, share: u32) -> Result<(), End> {
        if self.spent() == WHOLE {
            return Ok(());
        }
        let (count, left) = (self.passes(), cancelled_together(self.left()));
        let limits = Limits {
            expanded: left.expanded / u64::from(WHOLE) * u64::from(share) / count as u64,
            time: left.time.map(|time| time / WHOLE * share),
            memory: Some(left.memory_or_default() / count),
            cost: None,
            ..left
        };
        let (max_width, length) = (width.min(self.widest(scope)), self.best.len());
        // All clocks start now, since a pass may have to wait for a thread.
        let mut passes: Vec<_> = (0..count).map(|_| (Budget::new(&limits), None)).collect();
        let numbered = passes.iter_mut().enumerate();
        let Ok(()) = self
            .solver
            .threads
            .try_for_each(numbered, |(number, (budget, outcome))| {
                let pass = Pass {
                    scope,
                    number,
                    max_width,
                    length,
                    time: limits.time,
                };
                *outcome = Some(pass.run(self.board, self.goal, budget));
                Ok::<_, Infallible>(())
            });

        let mut round = Stats::default();
        let mut ending = Ok(());
        for (budget, outcome) in passes {
            round = beside(round, budget.stats());
            let Some((moves, stopped)) = outcome else {
                continue;
            };
            if let Some(moves) = moves.filter(|moves| moves.len() < self.best.len()) {
                self.best = moves;
            }
            if let Err(limit @ Limit::Cancelled) = stopped {
                ending = Err(End::Stopped(limit));
            }
        }
        self.beam_stats = self.beam_stats.then(round);
        ending
    }

    /// Whether IDA* is likely to finish: the board is small, or much nearer its goal than a random
    /// one, or few iterations lie between the bound and the best length. Each iteration is taken only
    /// to double the work, since tables will help.
    fn is_hopeful(&self) -> bool {
        let (size, left) = (self.board.size(), self.left());
        let threads = self.solver.threads.count();
        let work = left
            .time
            .map_or(u64::MAX, |time| cache::expansions_in(time, threads));
        let doublings = (work.min(left.expanded) / SHORT_WORK).max(1).ilog2();
        size.cells() <= EASY_CELLS
            || self.bound <= MAX_HOPEFUL_BOUND.min(self.random_distance() * 3 / 4)
            || self.best.len() as Cost <= self.bound + 2 * Cost::from(doublings)
    }

    fn share_for_proof(&self) -> u32 {
        if self.is_hopeful() { HOPEFUL } else { DOUBTFUL }
    }

    /// Whether a beam over all tiles may do better than beams by lines.
    fn is_near(&self) -> bool {
        self.board.size().cells() > SMALL_CELLS
            && self.bound <= MAX_NEAR_BOUND.min(self.random_distance() / 2)
    }

    /// About the Manhattan distance of a random board of this size.
    fn random_distance(&self) -> Cost {
        let size = self.board.size();
        (size.cells() * (size.width() + size.height()) / 3) as Cost
    }

    fn passes(&self) -> usize {
        self.time
            .map_or(REPEATABLE_PASSES, |_| self.solver.threads.count())
    }

    fn widest(&self, scope: Scope) -> usize {
        let bytes = self.solver.free_memory() / self.passes();
        scope.widest_within(bytes, self.board.size(), self.best.len())
    }

    fn stats(&self) -> Stats {
        self.exact.stats.then(self.beam_stats)
    }

    /// What is left of the limits.
    fn left(&self) -> Limits<'static> {
        Limits {
            expanded: self.solver.limits.expanded - self.stats().expanded,
            time: self
                .time
                .map(|time| time.saturating_sub(self.watch.elapsed())),
            memory: Some(self.solver.free_memory()),
            ..self.solver.limits.clone()
        }
    }

    /// The share of the time or of the node limit that is spent, whichever is more.
    fn spent(&self) -> u32 {
        let share = |part: u128, all: u128| (part * u128::from(WHOLE)).checked_div(all);
        let nodes = share(
            self.stats().expanded.into(),
            self.solver.limits.expanded.into(),
        );
        let time = self.time.map_or(Some(0), |time| {
            share(self.watch.elapsed().as_nanos(), time.as_nanos())
        });
        let most = nodes
            .zip(time)
            .and_then(|(nodes, time)| u32::try_from(nodes.max(time)).ok());
        most.map_or(WHOLE, |most| most.min(WHOLE))
    }

    fn into_answer(self, end: Option<End>) -> Answer {
        let (length, stats) = (self.best.len() as Cost, self.stats());
        // All solutions of a board have the same parity.
        let bound = self.bound + (self.bound ^ length) % 2;
        if let Some(End::Stopped(limit @ Limit::NoClock)) = end {
            return Err(SearchError::stopped(limit, stats));
        }
        if let Some(most) = self.solver.limits.cost.filter(|&most| length > most) {
            let limit = match end {
                _ if bound > most => Limit::Cost,
                Some(End::Stopped(limit)) => limit,
                _ if self.left().time.is_some_and(|time| time.is_zero()) => Limit::Time,
                _ => Limit::Expanded,
            };
            return Err(SearchError::stopped(limit, stats));
        }
        let guarantee = if bound >= length {
            Guarantee::LeastCost
        } else {
            Guarantee::LowerBound(bound)
        };
        Ok(Solution::new(self.best, length, guarantee, stats))
    }
}

/// The same limits for several searches, which all stop once the callback has cancelled one.
fn cancelled_together(mut limits: Limits<'static>) -> Limits<'static> {
    if let Some(callback) = limits.progress {
        let is_cancelled = AtomicBool::new(false);
        limits.progress = Some(Arc::new(move |progress: &Progress| {
            if is_cancelled.load(Relaxed) || callback(progress).is_break() {
                is_cancelled.store(true, Relaxed);
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        }));
    }
    limits
}

/// The total of two searches that may have run at the same time.
fn beside(a: Stats, b: Stats) -> Stats {
    Stats {
        peak_stored: a.peak_stored + b.peak_stored,
        peak_bytes: a.peak_bytes + b.peak_bytes,
        ..a.then(b)
    }
}
