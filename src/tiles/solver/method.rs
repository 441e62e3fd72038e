//! The algorithms and heuristics that a solver offers, and the search that each pair stands for.

use super::cache::{AnyPuzzle, Tables, invalid};
use crate::budget::Limits;
use crate::engine::bounds::Bounds;
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::search::Search;
use crate::search::parallel_idastar::ResumedIdaStar;
use crate::solution::Solution;
use crate::threads::Threads;
use crate::tiles::board::Board;
use crate::tiles::heuristics::{LinearConflict, Manhattan, Towards};
use crate::tiles::moves::Direction;
use crate::tiles::packing::Packing;
use crate::tiles::puzzle::SlidingPuzzle;
use crate::weight::Weight;

pub(super) type Answer = Result<Solution<Direction>, SearchError>;

/// The algorithm that a [`Solver`](crate::tiles::Solver) uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// IDA\*, or a table of all distances once many small boards repay one.
    #[default]
    Auto,
    /// [Breadth-first search](crate::Search::bfs).
    Bfs,
    /// [Bidirectional search](crate::Search::bidirectional_bfs). Its solution need not be the first
    /// in move order.
    BidirectionalBfs,
    /// [A\*](crate::Search::astar). Its solution need not be the first in move order.
    AStar,
    /// [Weighted A\*](crate::Search::weighted_astar). Its solution need not be optimal.
    WeightedAStar(Weight),
    /// [IDA\*](crate::Search::idastar).
    IdaStar,
    /// [Bidirectional A\*](crate::Search::bidirectional_astar). Its solution need not be the first in
    /// move order. Pattern tables guide only the search from the board, and linear conflicts the
    /// one from the goal.
    BidirectionalAStar,
}

/// The heuristic that a [`Solver`](crate::tiles::Solver) uses. The BFS algorithms ignore it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HeuristicKind {
    /// Linear conflicts; then, for IDA\*, ever larger pattern tables as the work repays them.
    #[default]
    Auto,
    /// [`Manhattan`].
    Manhattan,
    /// [`LinearConflict`].
    LinearConflict,
    /// The strongest preset [`PatternDb`](crate::tiles::PatternDb) that fits both 2 GiB and the memory
    /// limit. It is built or loaded for the first solvable board, outside that board's timeout.
    PatternDb,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Method {
    pub algorithm: Algorithm,
    pub heuristic: HeuristicKind,
}

impl Method {
    pub(super) fn is_idastar(self) -> bool {
        matches!(self.algorithm, Algorithm::Auto | Algorithm::IdaStar)
    }

    /// Whether tables are built as the work repays them.
    pub(super) fn schedules_tables(self) -> bool {
        self.is_idastar() && self.heuristic == HeuristicKind::Auto
    }

    /// Whether one of those may be a table of all distances.
    pub(super) fn may_look_up(self) -> bool {
        self.algorithm == Algorithm::Auto && self.heuristic == HeuristicKind::Auto
    }

    /// Whether the strongest pattern tables must be there before any search.
    pub(super) fn requires_patterns(self) -> bool {
        self.heuristic == HeuristicKind::PatternDb
            && !matches!(self.algorithm, Algorithm::Bfs | Algorithm::BidirectionalBfs)
    }
}

/// One search for one board.
pub(super) struct Request<'a> {
    pub method: Method,
    pub board: &'a Board,
    pub tables: &'a Tables,
    pub threads: Threads,
    /// IDA* goes on from these, and leaves here what it has proved.
    pub bounds: &'a mut Bounds,
}

impl Request<'_> {
    pub(super) fn run(self, puzzle: &AnyPuzzle, limits: Limits) -> Answer {
        match puzzle {
            AnyPuzzle::Packed16(puzzle) => self.with_tables(&Search::with_limits(puzzle, limits)),
            AnyPuzzle::Packed25(puzzle) => self.with_tables(&Search::with_limits(puzzle, limits)),
            AnyPuzzle::Packed256(puzzle) => {
                self.without_tables(&Search::with_limits(puzzle, limits))
            }
        }
    }

    fn with_tables<S: Packing>(self, search: &Search<SlidingPuzzle<S>>) -> Answer {
        let method = self.method;
        match &self.tables.patterns {
            Some(db) if method.schedules_tables() || method.requires_patterns() => {
                self.with_heuristic(search, &**db, LinearConflict::towards)
            }
            _ => self.without_tables(search),
        }
    }

    fn without_tables<S: Packing>(self, search: &Search<SlidingPuzzle<S>>) -> Answer {
        match self.method.heuristic {
            HeuristicKind::Manhattan => self.with_heuristic(search, &Manhattan, Manhattan::towards),
            _ => self.with_heuristic(search, &LinearConflict, LinearConflict::towards),
        }
    }

    fn with_heuristic<S: Packing, B>(
        self,
        search: &Search<SlidingPuzzle<S>>,
        heuristic: &(impl Heuristic<SlidingPuzzle<S>> + Sync),
        towards: fn(&Board) -> Towards<B>,
    ) -> Answer
    where
        Towards<B>: Heuristic<SlidingPuzzle<S>>,
    {
        let start = &search.puzzle.state(self.board).map_err(|e| invalid(&e))?;
        match self.method.algorithm {
            Algorithm::Bfs => search.bfs(start),
            Algorithm::BidirectionalBfs => search.bidirectional_bfs(start),
            Algorithm::AStar => search.astar(start, heuristic),
            Algorithm::WeightedAStar(weight) => search.weighted_astar(start, heuristic, weight),
            Algorithm::BidirectionalAStar => {
                search.bidirectional_astar(start, heuristic, &towards(self.board))
            }
            Algorithm::Auto | Algorithm::IdaStar => {
                let idastar = ResumedIdaStar {
                    heuristic,
                    threads: self.threads,
                    bounds: self.bounds,
                };
                search.run_from(idastar, start)
            }
        }
    }
}
