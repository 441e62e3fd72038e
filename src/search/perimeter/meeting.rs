//! The depth-first search: when it adds a filter, and when it walks from the starts.

use std::sync::Arc;

use super::crew::Crew;
use super::filter::{Filter, Lookout, SAMPLED, Sighting};
use super::shells::{Effort, Shells};
use super::sweep::Sweeper;
use crate::budget::{Budget, Memory, Stop};
use crate::engine::bounds::Iteration;
use crate::engine::guide::Guide;
use crate::engine::route::Route;
use crate::error::Limit;
use crate::puzzle::{Puzzle, Reversible};
use crate::search::idastar::{Ending, Walk};
use crate::stats::Stats;

/// What a filter gets for each state, and the least with which it still leaves out most others.
const AMPLE_BYTES: f64 = 2.0;
const SCANT_BYTES: f64 = 0.4;
/// A filter leaves one part in so many of the memory to the walks.
const RESERVE_PARTS: usize = 8;
/// A sweep must save so many times its own nodes. The last walk ends halfway, on average.
const REPAYMENT: f64 = 3.0;
/// The look-ups of more children at once would push each other's pages out of the address cache.
const BATCH_CHILDREN: f64 = 400.0;
/// A filter has room for so many states more than are expected, since small numbers vary widely.
const SPARE_STATES: f64 = 32.0;

/// A sweep or a walk that is under way.
struct Leg<P: Puzzle> {
    work: Work<P>,
    /// The filter that a sweep fills, or the census of a walk.
    filter: Filter,
    /// How many goals or starts it has been given.
    roots: usize,
    counts_before: Stats,
}

#[expect(clippy::large_enum_variant, reason = "there is only one")]
enum Work<P: Puzzle> {
    Sweep(Sweeper<P>),
    Walk(Walk<P, Sighting>),
}

pub(super) struct Meeting<P: Puzzle> {
    /// No solution has fewer moves.
    pub bound: u32,
    shells: Shells,
    leg: Option<Leg<P>>,
    walks: Effort,
    /// How many nodes the last walk expanded.
    last_work: u64,
    /// Whether a filter has been added since that walk.
    has_widened: bool,
}

impl<P: Reversible> Meeting<P> {
    pub(super) fn new(shells: Shells) -> Self {
        Self {
            bound: 0,
            shells,
            leg: None,
            walks: Effort::default(),
            last_work: 0,
            has_widened: false,
        }
    }

    pub(super) fn is_wasteful(&self) -> bool {
        self.walks.is_wasteful() || self.shells.sweeps.is_wasteful()
    }

    /// Gives back all memory but that of the filters. The caller has dropped its own.
    pub(super) fn release(&mut self, memory: &mut Memory) {
        self.leg = None;
        memory.refund(memory.held().saturating_sub(self.shells.bytes()));
    }

    /// Finishes one sweep or one walk, which may find a solution.
    pub(super) fn advance(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        crew: &impl Crew<P>,
        budget: &mut Budget,
    ) -> Result<Option<Route<P::Move>>, Stop> {
        let is_sweep = match &self.leg {
            Some(leg) => matches!(leg.work, Work::Sweep(_)),
            None => self.is_worth_widening(&budget.memory),
        };
        let outcome = self.run_leg(is_sweep, puzzle, starts, crew, budget);
        if matches!(outcome, Err(Stop::Paused)) {
            return outcome;
        }
        // A sweep that does not fit is left out, and a walk that does not takes a filter's place.
        let may_retry = matches!(outcome, Err(Stop::Limit(Limit::Memory)))
            && (is_sweep || self.shells.filters.pop().is_some());
        self.shells.is_full |= may_retry;
        self.release(&mut budget.memory);
        crew.keep(&self.shells);
        if may_retry { Ok(None) } else { outcome }
    }

    fn is_worth_widening(&self, memory: &Memory) -> bool {
        let shells = &self.shells;
        // The walks for earlier starts count too, but do not make an easy one wait.
        let next_walk = self.walks.nodes.next();
        let saved = next_walk + shells.unspent.min(REPAYMENT * next_walk);
        REPAYMENT * shells.sweeps.nodes.next() <= saved
            && whole(SCANT_BYTES * shells.sweeps.states.next()) <= affordable(memory)
            && !shells.is_full
            && !self.has_widened
    }

    fn begin_leg(
        &self,
        is_sweep: bool,
        puzzle: &P,
        crew: &impl Crew<P>,
        budget: &mut Budget,
    ) -> Result<Leg<P>, Limit> {
        let (work, states) = match self.shells.next_radius() {
            _ if !is_sweep => {
                let sampled = self.walks.nodes.next() / f64::from(SAMPLED);
                (Work::Walk(Walk::new(crew.pruning())), sampled)
            }
            0 => (Work::Sweep(Sweeper::new(0)), count_goals(puzzle, budget)?),
            radius => {
                let states = self.shells.sweeps.states.next();
                (Work::Sweep(Sweeper::new(radius)), states)
            }
        };
        let size = whole(AMPLE_BYTES * (states + SPARE_STATES)).min(affordable(&budget.memory));
        Ok(Leg {
            work,
            filter: Filter::new(size, &mut budget.memory)?,
            roots: 0,
            counts_before: budget.counts,
        })
    }

    fn run_leg(
        &mut self,
        is_sweep: bool,
        puzzle: &P,
        starts: &[P::State],
        crew: &impl Crew<P>,
        budget: &mut Budget,
    ) -> Result<Option<Route<P::Move>>, Stop> {
        let mut leg = match self.leg.take() {
            Some(leg) => leg,
            None => self.begin_leg(is_sweep, puzzle, crew, budget)?,
        };
        let found = match self.work_on(&mut leg, puzzle, starts, crew, budget) {
            Err(Stop::Paused) => {
                self.leg = Some(leg);
                return Err(Stop::Paused);
            }
            found => found?,
        };
        let nodes = budget.counts.generated - leg.counts_before.generated + leg.roots as u64;
        #[expect(clippy::cast_precision_loss, reason = "it is for an estimate")]
        let nodes = nodes as f64;
        let radius = self.shells.next_radius();
        self.has_widened = is_sweep;
        if is_sweep {
            self.shells.sweeps.record(radius, nodes, leg.filter.count());
            self.shells.filters.push(Arc::new(leg.filter));
            self.shells.unspent = 0.0;
            return Ok(None);
        }
        budget.counts.iterations += 1;
        self.shells.unspent += nodes;
        if found.is_none() {
            self.bound += 1;
            self.last_work = budget.counts.expanded - leg.counts_before.expanded;
            let states = leg.filter.count() * f64::from(SAMPLED);
            let depth = self.bound.saturating_sub(radius);
            self.walks.record(depth, nodes, states);
        }
        Ok(found)
    }

    fn work_on(
        &self,
        leg: &mut Leg<P>,
        puzzle: &P,
        starts: &[P::State],
        crew: &impl Crew<P>,
        budget: &mut Budget,
    ) -> Result<Option<Route<P::Move>>, Stop> {
        leg.filter.clear(budget)?;
        let walk = match &mut leg.work {
            Work::Walk(walk) => walk,
            Work::Sweep(sweeper) => {
                if leg.roots == 0 {
                    for goal in puzzle.goals() {
                        budget.upkeep()?;
                        sweeper.add_goal(puzzle, goal, &leg.filter, &mut budget.memory)?;
                        leg.roots += 1;
                    }
                }
                let nodes = self.shells.sweeps.nodes.next();
                crew.sweep(sweeper, puzzle, &leg.filter, nodes, budget)?;
                return Ok(None);
            }
        };
        let lookout = Lookout {
            filters: &self.shells.filters,
            bound: self.bound,
            census: &leg.filter,
        };
        let guide = Guide::new(puzzle, &lookout);
        walk.stack.add_roots(guide, starts, budget)?;
        leg.roots = starts.len();
        let iteration = Iteration {
            bound: self.bound.into(),
            proved: self.bound.into(),
            give_up_at: u64::MAX,
            last_work: self.last_work,
            max_batch: Some(whole(BATCH_CHILDREN / self.shells.sweeps.nodes.growth())),
        };
        match crew.walk(walk, guide, iteration, budget)? {
            Ending::Reached(route) => Ok(Some(route)),
            Ending::Beyond(Some(_)) => Ok(None),
            Ending::Beyond(None) => Err(Stop::Exhausted),
            Ending::Abandoned => unreachable!("the iteration has no such limit"),
        }
    }
}

/// The number of goals, unless no filter can hold them.
fn count_goals<P: Reversible>(puzzle: &P, budget: &mut Budget) -> Result<f64, Limit> {
    let mut count = 0.0;
    for _ in puzzle.goals() {
        budget.upkeep()?;
        count += 1.0;
        if whole(SCANT_BYTES * count) > affordable(&budget.memory) {
            return Err(Limit::Memory);
        }
    }
    Ok(count)
}

/// The most that another filter may take.
fn affordable(memory: &Memory) -> usize {
    memory.left() - memory.left() / RESERVE_PARTS
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "it is an estimate, and saturates"
)]
fn whole(estimate: f64) -> usize {
    estimate as usize
}
