//! The threads of one parallel iteration: who walks which subtree, and what that comes to.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::Poll;
use std::thread::{self, ThreadId};

use super::walk::least;
use super::walker::Walker;
use super::{Ending, Find, Iteration};
use crate::budget::{Budget, Watch};
use crate::engine::Stop;
use crate::threads::lock;
use crate::{Cost, Limit};

type Outcome<M> = Result<Ending<Find<M>>, Stop>;

pub(super) struct Team<'t, 'a, M> {
    subtrees: &'t [Find<M>],
    watch: Watch<'a>,
    shared: Mutex<Shared<'t, 'a, M>>,
}

struct Shared<'t, 'a, M> {
    budget: &'t mut Budget<'a>,
    iteration: Iteration,
    /// Expansions that have been granted to threads and not yet settled.
    granted: u64,
    next_subtree: usize,
    /// Subtrees from this one on no longer matter, because it came to this outcome.
    end: usize,
    outcome: Option<Outcome<M>>,
    /// The cheapest goal so far that is not known to be optimal.
    best: Option<(usize, Find<M>)>,
    next_bound: Option<Cost>,
    /// The thread that is in the progress callback. That runs outside the lock, since it may wait
    /// for other work.
    reporter: Option<ThreadId>,
    /// The peaks of states and of bytes of the threads that have left, added up.
    peaks: [usize; 2],
}

impl<'t, 'a, M: Copy> Team<'t, 'a, M> {
    /// `next_bound` is the least `f` that was cut off above the `subtrees`.
    pub(super) fn new(
        subtrees: &'t [Find<M>],
        iteration: Iteration,
        next_bound: Option<Cost>,
        budget: &'t mut Budget<'a>,
    ) -> Self {
        Self {
            subtrees,
            watch: budget.watch.clone(),
            shared: Mutex::new(Shared {
                budget,
                iteration,
                granted: 0,
                next_subtree: 0,
                end: subtrees.len(),
                outcome: None,
                best: None,
                next_bound,
                reporter: None,
                peaks: [0; 2],
            }),
        }
    }

    /// One thread's share: it walks subtrees until none is left that matters.
    pub(super) fn work(
        &self,
        walker: &mut dyn Walker<M>,
        mut own: Budget,
        has_panicked: &AtomicBool,
    ) {
        // A callback that waits for a pool may be handed this very job meanwhile.
        if lock(&self.shared).reporter == Some(thread::current().id()) {
            return;
        }
        let mut pace = self.watch.without_callback();
        let mut granted = 0;
        own.pause_after(0);
        'subtrees: while let Some((subtree, iteration)) = self.take_subtree() {
            let way = &self.subtrees[subtree];
            let mut outcome = match walker.begin_at(way, iteration, &mut own) {
                Err(stop) => Err(stop),
                Ok(()) => loop {
                    if own.pause().is_ready()
                        && let Poll::Ready(outcome) = walker.cheapest_goal(&mut own)
                    {
                        break outcome;
                    }
                    let stride = self.look(&mut pace);
                    granted = lock(&self.shared).grant(subtree, stride, granted, &mut own);
                    if granted == 0 || has_panicked.load(Relaxed) {
                        break 'subtrees;
                    }
                    own.pause_after(granted);
                },
            };
            if let Ok(Ending::Solved(goal)) = &mut outcome {
                goal.root = way.root;
            }
            lock(&self.shared).record(subtree, outcome);
        }
        lock(&self.shared).leave(granted, &mut own);
    }

    fn take_subtree(&self) -> Option<(usize, Iteration)> {
        let mut shared = lock(&self.shared);
        let (subtree, mut iteration) = (shared.next_subtree, shared.iteration.to_the_end());
        shared.next_subtree += 1;
        if let Some((_, best)) = &shared.best {
            iteration.bound = best.cost - 1;
        }
        (subtree < shared.end).then_some((subtree, iteration))
    }

    /// Looks at the clock, and calls the callback if that is due and no other thread is in it. Says
    /// how many expansions may pass before the next look.
    fn look(&self, pace: &mut Watch) -> Result<u64, Limit> {
        let mut shared = lock(&self.shared);
        let (stats, bound) = (shared.budget.stats(), shared.budget.bound);
        let stride = pace.pace(stats, bound)?;
        if pace.has_just_told() && shared.reporter.is_none() {
            shared.reporter = Some(thread::current().id());
            drop(shared);
            let reported = self.watch.report(stats, bound);
            lock(&self.shared).reporter = None;
            reported?;
        }
        Ok(stride)
    }

    pub(super) fn outcome(&self) -> Outcome<M> {
        let mut shared = lock(&self.shared);
        let [states, bytes] = shared.peaks;
        shared.budget.hold(states);
        shared.budget.memory.note_beside(bytes);
        let best = shared.best.take().map(|(_, best)| Ending::Solved(best));
        let ending = best.unwrap_or(Ending::Beyond(shared.next_bound));
        shared.outcome.take().unwrap_or(Ok(ending))
    }
}

impl<M> Shared<'_, '_, M> {
    fn end_at(&mut self, subtree: usize, outcome: Outcome<M>) {
        if subtree < self.end {
            (self.end, self.outcome) = (subtree, Some(outcome));
        }
    }

    fn record(&mut self, subtree: usize, outcome: Outcome<M>) {
        match outcome {
            Ok(Ending::Beyond(next_bound)) => self.next_bound = least(self.next_bound, next_bound),
            Ok(Ending::Solved(goal)) if goal.cost > self.iteration.proved => {
                let rank = |(subtree, goal): &(usize, Find<M>)| (goal.cost, *subtree);
                self.best = self
                    .best
                    .take()
                    .into_iter()
                    .chain([(subtree, goal)])
                    .min_by_key(rank);
            }
            outcome => self.end_at(subtree, outcome),
        }
    }

    /// Moves a thread's counts to the search's budget, and takes back what it was `granted`.
    fn settle(&mut self, granted: u64, own: &mut Budget) {
        self.granted -= granted;
        self.budget.counts.expanded += std::mem::take(&mut own.counts.expanded);
        self.budget.counts.generated += std::mem::take(&mut own.counts.generated);
    }

    /// The expansions with which a thread may go on: none if `subtree` no longer matters.
    fn grant(
        &mut self,
        subtree: usize,
        stride: Result<u64, Limit>,
        granted: u64,
        own: &mut Budget,
    ) -> u64 {
        self.settle(granted, own);
        let left = self.budget.expansions_left() - self.granted;
        match stride {
            // These stop the earlier subtrees too.
            Err(limit) => self.end_at(0, Err(limit.into())),
            Ok(_) if self.budget.counts.expanded >= self.iteration.give_up_at => {
                self.end_at(0, Ok(Ending::GivenUp));
            }
            Ok(_) if left == 0 => self.end_at(subtree, Err(Limit::Expanded.into())),
            Ok(stride) if subtree < self.end => {
                let grant = stride.min(left.div_ceil(2));
                self.granted += grant;
                return grant;
            }
            Ok(_) => {}
        }
        0
    }

    fn leave(&mut self, granted: u64, own: &mut Budget) {
        self.settle(granted, own);
        if own.ceiling.has_dropped() {
            self.budget.ceiling.drop_path();
        }
        self.peaks[0] += usize::try_from(own.counts.peak_stored).unwrap_or(0);
        self.peaks[1] += own.memory.peak();
    }
}
