//! Short solutions for boards of any size, found a row or column at a time.
//!
//! Each line that is solved leaves a smaller rectangle, and the last is solved whole. A line is a
//! small puzzle, so a beam of a few hundred states does well where one over all the tiles gets stuck.
//!
//! A board near its goal is the exception. Solving a line disturbs tiles that were at home, so there
//! a beam over all the tiles does better.

mod score;
mod stage;

use std::time::Duration;

use super::board::Board;
use super::heuristics::LinearConflict;
use super::moves::Direction;
use super::packing::Packed256;
use super::puzzle::SlidingPuzzle;
use super::size::Size;
use crate::budget::{Budget, Stop};
use crate::engine::driver::{Begin, Run};
use crate::error::Limit;
use crate::heuristic::Heuristic;
use crate::puzzle::Puzzle;
use crate::search::algorithms::Beam;
use score::{Score, Weights};
use stage::{Cell, Region, Stage};

/// A region is solved whole once no side is longer than this. A beam of fewer than `WIDE` states
/// goes on by lines until the region also has at most `NARROW_AREA` cells.
const WHOLE_SIDE: usize = 6;
const NARROW_AREA: usize = 25;
const WIDE: usize = 2000;
/// A narrower beam is seldom better than construction.
pub(super) const MIN_WIDTH: usize = 32;
/// A beam is stuck once it has taken this many times the moves of construction. It may take more and
/// still gain, since it brings the other tiles nearer too.
const PATIENCE: usize = 2;
/// The expansions after which the width is adjusted.
const STEP: u64 = 1 << 12;
/// What a step is taken to need before any has been timed.
const STEP_TIME: Duration = Duration::from_millis(1);

/// A solution by construction alone, for a board that can reach `goal`.
pub(super) fn construct(board: &Board, goal: &Board) -> Vec<Direction> {
    let mut region = Region::new(board, goal);
    stage::finish(&mut region);
    region.moves
}

/// What the beams of a pass bring home.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// One line after another.
    Lines,
    /// All tiles at once, guided by linear conflicts. That beam may find nothing.
    AllTiles,
}

impl Scope {
    /// The widest beam that fits in so many bytes, while it looks for a solution of this `length`.
    pub(super) fn widest_within(self, bytes: usize, size: Size, length: usize) -> usize {
        /// A line seldom takes more moves.
        const DEEPEST: usize = 1000;
        /// What a state takes once it is kept, and while it is in the last layer with its children.
        const KEPT_BYTES: usize = 88;
        const LAYER_BYTES: usize = 2 << 10;
        let kept = match self {
            Self::Lines => KEPT_BYTES,
            Self::AllTiles => KEPT_BYTES + size.cells(),
        };
        bytes / (kept * length.min(DEEPEST) + LAYER_BYTES)
    }
}

/// One attempt to solve a board by beams.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub scope: Scope,
    /// Passes of different numbers find different solutions. The odd ones go backwards from the goal.
    pub number: usize,
    /// The beams get narrower than this if the pass would otherwise not end within its budget.
    pub max_width: usize,
    /// The length to beat, which also tells how many layers the budget must last for.
    pub length: usize,
    /// The budget's timeout.
    pub time: Option<Duration>,
}

impl Pass {
    /// A solution for a board that can reach `goal`, if the pass finds one, and the limit that cut
    /// the beams short, if one did. Lines that the beams leave are constructed.
    pub(super) fn run(
        self,
        board: &Board,
        goal: &Board,
        budget: &mut Budget,
    ) -> (Option<Vec<Direction>>, Result<(), Limit>) {
        let is_backwards = self.number % 2 == 1;
        let [from, to] = if is_backwards {
            [goal, board]
        } else {
            [board, goal]
        };
        let (mut found, ending) = match self.scope {
            Scope::Lines => {
                let mut region = Region::new(from, to);
                let ending = self.solve_lines(&mut region, budget);
                stage::finish(&mut region);
                (Some(region.moves), ending)
            }
            Scope::AllTiles => match self.solve_all_tiles(from, to, budget) {
                Ok(found) => (found, Ok(())),
                Err(limit) => (None, Err(limit)),
            },
        };
        if is_backwards {
            found = found.map(|moves| moves.iter().rev().map(|mv| mv.opposite()).collect());
        }
        (found, ending)
    }

    fn solve_all_tiles(
        self,
        from: &Board,
        to: &Board,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Direction>>, Limit> {
        let puzzle = SlidingPuzzle::<Packed256>::with_packing(to).expect("it holds any board");
        let start = puzzle.state(from).expect("the boards are of one size");
        self.beam(&puzzle, &start, &LinearConflict, 0, self.length, budget)
    }

    fn solve_lines(self, region: &mut Region, budget: &mut Budget) -> Result<(), Limit> {
        while !self.takes_whole(region, budget) {
            let line = region.next_line();
            let weights = Weights::for_line(line.len(), self.number / 2);
            self.bring_home(region, &line, weights, stage::solve_line, budget)?;
            region.shrink();
        }
        let (tiles, weights) = (region.all_tiles(), Weights::for_whole(self.number / 2));
        self.bring_home(region, &tiles, weights, stage::finish, budget)
    }

    fn takes_whole(self, region: &Region, budget: &Budget) -> bool {
        let is_wide = self.width_after(region.moves.len(), budget) >= WIDE;
        region.longer_side() <= WHOLE_SIDE && (is_wide || region.area() <= NARROW_AREA)
    }

    /// Brings the `wanted` tiles home by a beam, or by `construct` if that gets stuck.
    fn bring_home(
        self,
        region: &mut Region,
        wanted: &[Cell],
        weights: Weights,
        construct: fn(&mut Region),
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let mut constructed = region.clone();
        construct(&mut constructed);
        let played = region.moves.len();
        let max_depth = (PATIENCE * constructed.moves.len().saturating_sub(played))
            .min(self.length.saturating_sub(played));
        let stage = Stage::new(region, wanted, &[]);
        // A beam copies the tiles for every child, so small regions get a small grid.
        let found = if region.longer_side() <= 8 {
            let score = Score::<8>::new(region, wanted, weights);
            self.beam(&stage, &stage.start, &score, played, max_depth, budget)
        } else {
            let score = Score::<16>::new(region, wanted, weights);
            self.beam(&stage, &stage.start, &score, played, max_depth, budget)
        };
        match found? {
            Some(moves) => region.play(&moves),
            None => *region = constructed,
        }
        Ok(())
    }

    /// The moves of a beam search that begins after so many have been `played`, unless it gets stuck.
    fn beam<P: Puzzle<Move = Direction>>(
        self,
        puzzle: &P,
        start: &P::State,
        score: &impl Heuristic<P>,
        played: usize,
        max_depth: usize,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Direction>>, Limit> {
        let starts = std::slice::from_ref(start);
        let begun = Beam::new(score, self.max_width).begin(puzzle, starts, budget);
        let outcome = begun.and_then(|mut beam| {
            while beam.depth() <= max_depth {
                budget.pause_after(STEP);
                match beam.step(puzzle, starts, budget) {
                    Err(Stop::Paused) => {
                        beam.width = self.width_after(played + beam.depth(), budget);
                    }
                    found => return found,
                }
            }
            Err(Stop::Exhausted)
        });
        budget.memory.refund(budget.memory.held());
        match outcome {
            Ok((route, _)) => Ok(Some(route.moves)),
            Err(Stop::Limit(limit)) if !matches!(limit, Limit::Width | Limit::Memory) => Err(limit),
            Err(_) => Ok(None),
        }
    }

    /// The width at which the budget lasts for the layers that are left after so many `moves`.
    fn width_after(self, moves: usize, budget: &Budget) -> usize {
        let expansions = usize::try_from(self.expansions_left(budget)).unwrap_or(usize::MAX);
        let layers = self.length.saturating_sub(moves) + 1;
        (expansions / layers).max(MIN_WIDTH).min(self.max_width)
    }

    /// How many more expansions the limits allow, at the speed so far.
    fn expansions_left(self, budget: &Budget) -> u64 {
        let by_time = self.time.and_then(|time| {
            let elapsed = budget.watch.elapsed();
            let left = time.saturating_sub(elapsed).as_nanos();
            let work = left.saturating_mul((budget.counts.expanded + STEP).into());
            u64::try_from(work / (elapsed + STEP_TIME).as_nanos()).ok()
        });
        budget.expansions_left().min(by_time.unwrap_or(u64::MAX))
    }
}
