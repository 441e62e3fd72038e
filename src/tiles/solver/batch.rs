//! Many boards. A window of them gets its quick tries side by side, a board to a thread; those that
//! are left then take turns with all the threads.

use std::{collections::VecDeque, convert::Infallible};

use super::attempt::{Spent, stats_of};
use super::{Answer, Solver};
use crate::tiles::Board;

/// A window is sized to take about this many expansions, so that answers keep coming.
const WINDOW_WORK: u64 = 1 << 19;
const MAX_WINDOW: usize = 1 << 12;

pub(super) struct Batch<'a> {
    solver: &'a Solver,
    /// The boards that have not been answered.
    boards: &'a [Board],
    /// What the quick tries at the first of them came to.
    tried: VecDeque<Result<Answer, Spent>>,
    window: usize,
}

impl<'a> Batch<'a> {
    pub(super) fn new(solver: &'a Solver, boards: &'a [Board]) -> Self {
        Self {
            solver,
            boards,
            tried: VecDeque::new(),
            window: solver.threads.count(),
        }
    }

    fn try_window(&mut self) {
        let (solver, threads) = (self.solver, self.solver.threads.count());
        let boards = &self.boards[..self.window.min(self.boards.len())];
        solver.catch_up(&boards[0], self.boards.len());
        if let [board] = boards {
            self.tried.push_back(solver.try_quickly(board, 1));
        } else {
            self.tried.resize(boards.len(), Err(Spent::default()));
            let chunk = boards.len().div_ceil(32 * threads);
            let chunks = boards
                .chunks(chunk)
                .zip(self.tried.make_contiguous().chunks_mut(chunk));
            let Ok(()) = solver.threads.try_for_each(chunks, |(boards, tried)| {
                for (board, tried) in boards.iter().zip(tried) {
                    *tried = solver.try_quickly(board, threads);
                }
                Ok::<_, Infallible>(())
            });
        }

        let stats =
            |tried: &Result<Answer, Spent>| tried.as_ref().map_or_else(|s| s.stats, stats_of);
        let work: u64 = self.tried.iter().map(|tried| stats(tried).expanded).sum();
        let fitting = boards.len() as u64 * WINDOW_WORK / work.max(1);
        let fitting = usize::try_from(fitting).unwrap_or(usize::MAX);
        self.window = fitting.min(4 * boards.len()).min(MAX_WINDOW).max(threads);
    }
}

impl Iterator for Batch<'_> {
    type Item = Answer;

    fn next(&mut self) -> Option<Answer> {
        let (board, rest) = self.boards.split_first()?;
        if self.tried.is_empty() {
            self.try_window();
        }
        let (tried, waiting) = (self.tried.pop_front()?, self.boards.len());
        self.boards = rest;
        Some(tried.unwrap_or_else(|spent| self.solver.persevere(board, spent, waiting)))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.boards.len(), Some(self.boards.len()))
    }
}

impl ExactSizeIterator for Batch<'_> {}
