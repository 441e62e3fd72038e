//! The calls that give optimal solutions, for one board or for many.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;

use super::cache::Cache;
use super::job::{Job, Terms};
use super::method::Answer;
use super::settings::Solver;
use crate::error::SearchError;
use crate::solution::Solution;
use crate::tiles::board::Board;
use crate::tiles::moves::Direction;
use crate::tiles::size::Size;

/// A window is sized to take about this many expansions, so that answers keep coming.
const WINDOW_WORK: u64 = 1 << 19;
const MAX_WINDOW: usize = 1 << 12;
/// A window is at most so many times as large as the last, whose boards may have been easy by chance.
const MAX_GROWTH: usize = 4;
/// Boards differ in work, so each thread needs many shares of a window for all to finish together.
const CHUNKS_PER_THREAD: usize = 32;

impl Solver {
    /// Solves one board.
    ///
    /// # Errors
    /// [`Unsolvable`](SearchError::Unsolvable) if parity rules the board out,
    /// [`Stopped`](SearchError::Stopped) at a limit, [`InvalidStart`](SearchError::InvalidStart) if
    /// a custom goal has another size, and [`WrongHeuristic`](SearchError::WrongHeuristic) if
    /// pattern tables are asked for beyond 25 cells.
    pub fn solve(&self, board: &Board) -> Result<Solution<Direction>, SearchError> {
        Job::new(board).finish(&Terms::new(self))
    }

    /// Solves many boards, each as [`solve`](Self::solve) does, and yields the answers in order.
    ///
    /// This is faster than a loop: easy boards spread over the [`threads`](Self::threads), and
    /// a table is built sooner when the boards of its size that wait will repay it. It works only a little
    /// ahead of the answers that have been taken.
    pub fn solve_all<'a>(
        &'a self,
        boards: &'a [Board],
    ) -> impl ExactSizeIterator<Item = Result<Solution<Direction>, SearchError>> {
        Batch::new(self, boards)
    }
}

/// A window of boards gets its first searches side by side, a board to a thread. Those that are left
/// then take turns with all the threads.
struct Batch<'a> {
    solver: &'a Solver,
    /// The boards whose answers have not been taken, and how many of each size those are.
    boards: &'a [Board],
    waiting: Waiting,
    /// The jobs of the first of them, with the answers that the first searches found.
    window: VecDeque<(Job<'a>, Option<Answer>)>,
    next_window: usize,
}

/// A count for each size.
#[derive(Default)]
struct Waiting(Vec<(Size, usize)>);

impl Waiting {
    fn of(&mut self, size: Size) -> &mut usize {
        let place = self.0.iter().position(|&(other, _)| other == size);
        let place = place.unwrap_or_else(|| {
            self.0.push((size, 0));
            self.0.len() - 1
        });
        &mut self.0[place].1
    }
}

impl<'a> Batch<'a> {
    fn new(solver: &'a Solver, boards: &'a [Board]) -> Self {
        let mut waiting = Waiting::default();
        for board in boards {
            *waiting.of(board.size()) += 1;
        }
        Self {
            solver,
            boards,
            waiting,
            window: VecDeque::new(),
            next_window: solver.threads.count(),
        }
    }

    /// How many of the next boards need no search. They go in one window, since each starts threads.
    fn leading_look_ups(&self) -> usize {
        let size = self.boards[0].size();
        let has_table = |cache: Arc<Cache>| cache.tables().distances.is_some();
        if !self.solver.method.may_look_up() || !self.solver.cache(size).is_ok_and(has_table) {
            return 0;
        }
        let boards = self.boards.iter().take(MAX_WINDOW);
        boards.take_while(|board| board.size() == size).count()
    }

    fn open_window(&mut self) {
        let (terms, threads) = (Terms::new(self.solver), self.solver.threads);
        let count = self.next_window.max(self.leading_look_ups());
        let boards = &self.boards[..count.min(self.boards.len())];
        self.window
            .extend(boards.iter().map(|board| (Job::new(board), None)));
        let window = self.window.make_contiguous();
        for &(size, waiting) in &self.waiting.0 {
            if let Some(first) = boards.iter().position(|board| board.size() == size) {
                window[first].0.prepare(&Terms { waiting, ..terms });
            }
        }
        if boards.len() > 1 {
            let shared = Terms {
                is_shared: true,
                ..terms
            };
            let chunk = boards.len().div_ceil(CHUNKS_PER_THREAD * threads.count());
            let Ok(()) = threads.try_for_each(window.chunks_mut(chunk), |chunk| {
                for (job, answer) in chunk {
                    *answer = job.step(&shared);
                }
                Ok::<_, Infallible>(())
            });
        }

        let work: u64 = window.iter().map(|(job, _)| job.stats.expanded).sum();
        let fitting = boards.len() as u64 * WINDOW_WORK / work.max(1);
        let fitting = usize::try_from(fitting).unwrap_or(usize::MAX);
        let most = MAX_WINDOW.min(MAX_GROWTH * boards.len());
        self.next_window = fitting.min(most).max(threads.count());
    }
}

impl Iterator for Batch<'_> {
    type Item = Answer;

    fn next(&mut self) -> Option<Answer> {
        let (board, rest) = self.boards.split_first()?;
        if self.window.is_empty() {
            self.open_window();
        }
        let (mut job, answer) = self.window.pop_front()?;
        let waiting = self.waiting.of(board.size());
        let terms = Terms {
            waiting: *waiting,
            ..Terms::new(self.solver)
        };
        *waiting -= 1;
        self.boards = rest;
        Some(answer.unwrap_or_else(|| job.finish(&terms)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.boards.len(), Some(self.boards.len()))
    }
}

impl ExactSizeIterator for Batch<'_> {}
