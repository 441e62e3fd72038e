//! Work on a table in blocks: sharing them among threads, and keeping each within the time limit.

use std::ops::Range;

use super::BuildError;
use crate::budget::Watch;
use crate::error::Limit;
use crate::stats::Stats;
use crate::threads::Threads;

/// The entries in a block. It is a multiple of the entries in a word.
pub(super) const BLOCK: usize = 1 << 12;
/// A thread takes so many blocks in a row, so that it reads in sequence and apart from the others.
const RUN: usize = 16;

/// The numbers of a block, among those below `count`.
pub(super) fn block(block: usize, count: usize) -> Range<usize> {
    let start = block * BLOCK;
    start..start + BLOCK.min(count - start)
}

/// How many threads [`in_parallel`] can keep busy with so many `jobs`.
pub(super) fn threads_for(threads: Threads, jobs: usize) -> usize {
    match jobs.div_ceil(RUN) {
        0 | 1 => 1,
        runs => runs.min(threads.count()),
    }
}

/// Shares out `jobs` among the threads, each of which is about a block of work.
pub(super) fn in_parallel(
    threads: Threads,
    jobs: usize,
    work: impl Fn(usize) -> Result<(), BuildError> + Sync,
) -> Result<(), BuildError> {
    if jobs <= RUN {
        return (0..jobs).try_for_each(work);
    }
    threads.try_for_each((0..jobs).step_by(RUN), |first| {
        (first..jobs).take(RUN).try_for_each(&work)
    })
}

/// One thread's look at the clock, in a loop that calls the puzzle's methods. Those may take
/// nanoseconds or milliseconds, so the states between two looks adapt.
pub(super) struct Pacer<'a> {
    watch: Watch<'a>,
    /// The states that the last look allowed, and how many of those are left.
    stride: u64,
    left: u64,
}

impl<'a> Pacer<'a> {
    pub(super) fn new(watch: &Watch<'a>) -> Self {
        Self {
            watch: watch.without_callback(),
            stride: u64::MAX,
            left: if watch.is_needed() { 0 } else { u64::MAX },
        }
    }

    /// Counts a state. It calls `report` for the first, and then whenever the stride has stopped
    /// growing, which is about once a millisecond.
    #[inline]
    pub(super) fn tick(
        &mut self,
        report: impl Fn() -> Result<(), Limit>,
    ) -> Result<(), BuildError> {
        if self.left == 0 {
            self.look(&report).map_err(BuildError::stopped)?;
        }
        self.left -= 1;
        Ok(())
    }

    #[cold]
    fn look(&mut self, report: &dyn Fn() -> Result<(), Limit>) -> Result<(), Limit> {
        self.left = self.watch.pace(Stats::default(), 0)?;
        if self.left <= std::mem::replace(&mut self.stride, self.left) {
            report()?;
        }
        Ok(())
    }
}
