//! What a search returns in place of a solution.

use std::fmt;

use crate::puzzle::Cost;
use crate::stats::Stats;

/// Why a search found no solution.
///
/// ```
/// # #[cfg(feature = "tiles")] {
/// use fewest::tiles::SlidingPuzzle;
/// use fewest::{Limit, Search, SearchError};
///
/// let puzzle = SlidingPuzzle::new(&"123804765".parse()?)?;
/// let search = Search::new(&puzzle).max_expanded(10);
///
/// let hard = search.bfs(&puzzle.state(&"270683451".parse()?)?);
/// assert!(matches!(hard, Err(SearchError::Stopped { limit: Limit::Expanded, .. })));
///
/// let impossible = search.bfs(&puzzle.state(&"123456780".parse()?)?);
/// assert!(matches!(impossible, Err(SearchError::Unsolvable { .. })));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// It is proved that no goal can be reached.
    #[error("there is no solution")]
    #[non_exhaustive]
    Unsolvable {
        /// The work that the proof took.
        stats: Stats,
    },
    /// The search gave up. There may be a solution.
    #[error(
        "stopped by {} after expanding {} nodes{}",
        cause(*limit, *system_refused),
        stats.expanded,
        slowdown(*memory_filled, *lower_bound)
    )]
    #[non_exhaustive]
    Stopped {
        /// What stopped it.
        limit: Limit,
        /// The work until then.
        stats: Stats,
        /// With [`Limit::Memory`]: whether the system had no more to give, so that a higher
        /// [`max_memory`](crate::Search::max_memory) would not help.
        system_refused: bool,
        /// Whether [`solve`](crate::Search::solve) or [`perimeter`](crate::Search::perimeter) had filled
        /// its memory before, and gone on depth-first. More memory may then help more than more time.
        memory_filled: bool,
        /// What a solver had proved: no solution costs less, provided that the heuristic never
        /// overestimates. The breadth-first searches count moves.
        lower_bound: Cost,
    },
    /// The cost of the answer does not fit a [`Cost`](crate::Cost). From A\* and IDA\* it means
    /// that no solution fits.
    #[error("the cost does not fit 64 bits")]
    #[non_exhaustive]
    CostOverflow {
        /// The work done.
        stats: Stats,
    },
    /// The start is no position of this puzzle; see [`Puzzle::validate`](crate::Puzzle::validate).
    #[error("invalid start: {reason}")]
    #[non_exhaustive]
    InvalidStart {
        /// What is wrong with it.
        reason: String,
    },
    /// The heuristic was made for another puzzle; see
    /// [`Heuristic::validate`](crate::Heuristic::validate).
    #[error("wrong heuristic: {reason}")]
    #[non_exhaustive]
    WrongHeuristic {
        /// What does not match.
        reason: String,
    },
    /// The puzzle breaks a rule of its trait, so the way that was found is no solution.
    /// [`check`](crate::check()) finds where.
    #[error("the puzzle breaks a rule: {reason}")]
    #[non_exhaustive]
    BrokenRule {
        /// What went wrong, and which rule can cause that.
        reason: String,
    },
}

fn cause(limit: Limit, system_refused: bool) -> String {
    if system_refused {
        "the system, which had no more memory,".to_owned()
    } else {
        limit.to_string()
    }
}

fn slowdown(memory_filled: bool, lower_bound: Cost) -> String {
    if !memory_filled {
        return String::new();
    }
    format!(
        "; memory had filled first, so the search went on depth-first, which can be far slower. It \
         proved a lower bound of {lower_bound}"
    )
}

/// What made a search give up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// [`max_expanded`](crate::Search::max_expanded) was reached.
    Expanded,
    /// There is no solution within [`max_cost`](crate::Search::max_cost).
    Cost,
    /// The [`timeout`](crate::Search::timeout) passed.
    Time,
    /// [`max_memory`](crate::Search::max_memory) was reached, or the system had no more to give.
    Memory,
    /// The [progress callback](crate::Search::on_progress) asked to stop.
    Cancelled,
    /// A beam search ran out of states after it had dropped some. A wider one may find a solution.
    Width,
    /// A [`timeout`](crate::Search::timeout) was set on a target that has no clock, which is
    /// `wasm32-unknown-unknown`.
    NoClock,
    /// An earlier step of a [`Stepper`](crate::Stepper) or of an iterator panicked, in the puzzle, the
    /// heuristic or the callback. That may have lost paths, so the search does not go on.
    Panicked,
}

impl SearchError {
    pub(crate) fn stopped(limit: Limit, stats: Stats) -> Self {
        Self::Stopped {
            limit,
            stats,
            system_refused: false,
            memory_filled: false,
            lower_bound: 0,
        }
    }

    pub(crate) fn lost_move() -> Self {
        Self::broken_rule(
            "a move that the search took cannot be played again. Equal or symmetric states must \
             have the same moves, `pruned_moves` must keep to `moves`, and `predecessors` must agree \
             with them. If a move is one-way, call `with_predecessors` in place of `undirected`",
        )
    }

    pub(crate) fn no_goal() -> Self {
        Self::broken_rule(
            "the moves that were found end at no goal. Equal or symmetric states must be goals \
             alike, and `goals` must agree with `is_goal`",
        )
    }

    pub(crate) fn one_way_move() -> Self {
        let reason = "it is said to be `undirected`, but one of its moves has no way back. List the \
                      moves into each state by `with_predecessors` instead";
        let reason = reason.to_owned();
        Self::BrokenRule { reason }
    }

    /// The error for a way that cannot be followed. The `reason` names the likely rules, and this adds
    /// the one that any such fault may come from.
    #[cold]
    pub(crate) fn broken_rule(reason: &str) -> Self {
        let reason = format!(
            "{reason}. Also, `moves`, `apply`, `cost` and `is_goal` must answer the same each time"
        );
        Self::BrokenRule { reason }
    }

    /// The work done before the search failed.
    #[must_use]
    pub fn stats(&self) -> Stats {
        match self {
            Self::Unsolvable { stats }
            | Self::Stopped { stats, .. }
            | Self::CostOverflow { stats } => *stats,
            Self::InvalidStart { .. } | Self::WrongHeuristic { .. } | Self::BrokenRule { .. } => {
                Stats::default()
            }
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Expanded => "the node limit",
            Self::Cost => "the cost limit",
            Self::Time => "the time limit",
            Self::Memory => "the memory limit",
            Self::Cancelled => "the progress callback",
            Self::Width => "the beam's width",
            Self::NoClock => "a timeout on a target that has no clock",
            Self::Panicked => "a panic in an earlier step",
        })
    }
}
