//! A puzzle seen through a ranking, as a graph over the numbers below a count.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::BuildError;
use super::jobs::{BLOCK, Pacer, block, in_parallel};
use crate::budget::{Stop, Watch};
use crate::engine::moves::{Direction, Forward, each_child, stored_form};
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};
use crate::search::Search;
use crate::tables::hash::hash;
use crate::tables::rank::Ranking;
use crate::threads::Threads;

/// A fingerprint covers the moves of so many states. All those of a larger puzzle would take as
/// long to list as its table takes to build. This figure and [`RankedGraph::sample`] are part of the
/// file format.
const FINGERPRINTED: usize = 1 << 20;
/// A ranking is tested on the children of so many states, which is enough to catch a slip.
const RANKS_TESTED: usize = 1 << 10;

/// Why the listing of a state's neighbours ends early.
enum Break {
    Done,
    OutOfRange(usize),
}

/// Only a puzzle that assumes its ways back can fail to list them, and such a one is not asked.
impl From<Stop> for Break {
    fn from(_: Stop) -> Self {
        Self::Done
    }
}

pub(super) struct RankedGraph<'a, P, R> {
    puzzle: &'a P,
    ranking: &'a R,
    count: usize,
    threads: Threads,
}

impl<'a, P: Puzzle + Sync, R: Ranking<Item = P::State> + Sync> RankedGraph<'a, P, R> {
    pub(super) fn new(search: &Search<'a, P>, ranking: &'a R) -> Self {
        let count = ranking.count();
        Self {
            puzzle: search.puzzle,
            ranking,
            count,
            threads: search.limits.threads,
        }
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub(super) fn state(self, index: usize) -> P::State {
        self.ranking.unrank(index)
    }

    /// Calls `visit` with the number of each neighbour of `state` and the cost between them, until
    /// it breaks.
    #[inline]
    pub(super) fn each(
        self,
        edges: impl Direction<P>,
        state: &P::State,
        mut visit: impl FnMut(usize, Cost) -> ControlFlow<()>,
    ) -> Result<(), BuildError> {
        let visited = edges.each(
            self.puzzle,
            state,
            Metric::Cost,
            false,
            |neighbour, _, cost| match self.ranking.rank(&neighbour) {
                rank if rank >= self.count => Err(Break::OutOfRange(rank)),
                rank => visit(rank, cost).continue_value().ok_or(Break::Done),
            },
        );
        match visited {
            Err(Break::OutOfRange(rank)) => Err(out_of_range(rank, self.count)),
            _ => Ok(()),
        }
    }

    /// The same for the children, in the innermost loop. Their numbers may be out of range.
    #[inline]
    pub(super) fn each_child_unchecked(
        self,
        state: &P::State,
        mut visit: impl FnMut(usize, Cost) -> ControlFlow<()>,
    ) {
        let _ = each_child(self.puzzle, state, Metric::Cost, |_, child, cost| {
            visit(self.ranking.rank(&child), cost)
                .continue_value()
                .ok_or(())
        });
    }

    /// The least that a move costs in `state`. Where all cost the same, this compiles to a constant.
    #[inline]
    pub(super) fn least_cost(self, state: &P::State) -> Cost {
        let moves = self.puzzle.moves(state).into_iter();
        moves
            .map(|mv| self.puzzle.cost(state, mv))
            .min()
            .unwrap_or(0)
    }

    /// Tests on a sample that numbers and states lead back to each other, up to symmetry.
    pub(super) fn test_ranking(&self, watch: &Watch) -> Result<(), BuildError> {
        let stride = self.count.div_ceil(RANKS_TESTED);
        let (mut shares, mut splits) = (false, false);
        let mut pacer = Pacer::new(watch);
        for index in self.sample(0..RANKS_TESTED, stride) {
            pacer.tick(|| watch.report_built(0.0))?;
            let rank = self.ranking.rank(&self.state(index));
            if rank != index {
                return Err(BuildError::wrong_ranking(format_args!(
                    "`unrank({index})` gives a state with the number {rank}"
                )));
            }
            each_child(
                self.puzzle,
                &self.state(index),
                Metric::Moves,
                |_, child, _| {
                    let rank = self.ranking.rank(&child);
                    if rank >= self.count {
                        return Err(out_of_range(rank, self.count));
                    }
                    let (owner, form) = (self.state(rank), stored_form(self.puzzle, &child));
                    shares |= owner != child;
                    splits |= self.ranking.rank(&form) != rank;
                    if stored_form(self.puzzle, &owner) != form {
                        return Err(BuildError::wrong_ranking(format_args!(
                            "a child of state {index} has the number {rank}, but `unrank({rank})` \
                         gives another state"
                        )));
                    }
                    Ok(())
                },
            )?;
        }
        if shares && splits {
            let reason = format_args!("some symmetric states share a number, and others do not");
            return Err(BuildError::wrong_ranking(reason));
        }
        Ok(())
    }

    /// A hash of the goals and the moves, which is part of the file format. It calls `on_goal` with
    /// each goal.
    pub(super) fn fingerprint(
        &self,
        on_goal: impl Fn(usize) + Sync,
        watch: &Watch,
    ) -> Result<u64, BuildError> {
        let goals = AtomicU64::new(0);
        in_blocks(self.threads, self.count, watch, |indices, mut pacer| {
            let mut sum = 0_u64;
            for index in indices {
                pacer.tick(|| watch.report_built(0.0))?;
                if self.puzzle.is_goal(&self.state(index)) {
                    on_goal(index);
                    sum = sum.wrapping_add(hash([index as u64, 0, 0]));
                }
            }
            goals.fetch_add(sum, Relaxed);
            Ok(())
        })?;
        let [up, down] = self.hash_moves(self.count.div_ceil(FINGERPRINTED), watch)?;
        Ok(hash([goals.into_inner(), up, down]))
    }

    /// Whether each move has one back at the same cost, so that children are predecessors too. The
    /// chance that two sums of hashes agree by accident is 2⁻⁶⁴.
    pub(super) fn is_undirected(&self, watch: &Watch) -> Result<bool, BuildError> {
        self.hash_moves(1, watch).map(|[up, down]| up == down)
    }

    /// The sums of the hashes of the moves to higher numbers and to lower ones, from one state in
    /// each `stride`. A move and its reverse hash alike.
    fn hash_moves(&self, stride: usize, watch: &Watch) -> Result<[u64; 2], BuildError> {
        let sums = [AtomicU64::new(0), AtomicU64::new(0)];
        in_blocks(
            self.threads,
            self.count.div_ceil(stride.max(1)),
            watch,
            |strides, mut pacer| {
                let (mut up, mut down) = (0_u64, 0_u64);
                for from in self.sample(strides, stride) {
                    pacer.tick(|| watch.report_built(0.0))?;
                    self.each(Forward, &self.state(from), |to, cost| {
                        let hash = hash([from.min(to) as u64, from.max(to) as u64, cost]);
                        up = up.wrapping_add(hash * u64::from(to > from));
                        down = down.wrapping_add(hash * u64::from(to < from));
                        ControlFlow::Continue(())
                    })?;
                }
                sums[0].fetch_add(up, Relaxed);
                sums[1].fetch_add(down, Relaxed);
                Ok(())
            },
        )?;
        Ok(sums.map(AtomicU64::into_inner))
    }

    /// One number in each of the `strides`, at an offset that follows no pattern of the ranking.
    #[expect(clippy::cast_possible_truncation, reason = "it is below the stride")]
    fn sample(&self, strides: Range<usize>, stride: usize) -> impl Iterator<Item = usize> {
        let offset = move |nth: usize| match stride {
            0 | 1 => 0,
            _ => (hash([nth as u64, 0, 0]) % stride as u64) as usize,
        };
        let indices = strides.map(move |nth| (nth * stride).saturating_add(offset(nth)));
        indices.filter(|&index| index < self.count)
    }
}

impl<P, R> Clone for RankedGraph<'_, P, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, R> Copy for RankedGraph<'_, P, R> {}

#[cold]
fn out_of_range(rank: usize, count: usize) -> BuildError {
    BuildError::wrong_ranking(format_args!(
        "a move leads to a state with the number {rank}, but the count is {count}"
    ))
}

/// Shares out the numbers below `count` among the threads, each block with a pacer of its own.
fn in_blocks(
    threads: Threads,
    count: usize,
    watch: &Watch,
    work: impl Fn(Range<usize>, Pacer) -> Result<(), BuildError> + Sync,
) -> Result<(), BuildError> {
    in_parallel(threads, count.div_ceil(BLOCK), |nth| {
        work(block(nth, count), Pacer::new(watch))
    })
}
