//! The command line.

use std::{num::NonZeroUsize, path::PathBuf, time::Duration};

use clap::{Parser, ValueEnum};
use fewest::Weight;
use fewest::tiles::{Algorithm, Goal, HeuristicKind, ParseBoardError, Reader, Size, Solver};

use crate::common::console;

#[derive(Debug, thiserror::Error)]
pub(crate) enum UsageError {
    #[error("--show goes only with --format text")]
    Show,
    #[error("--compare goes only with --format text or json")]
    CompareFormat,
    #[error("--compare goes with no --algorithm but bidirectional-astar")]
    CompareAlgorithm,
    #[error("--weight goes only with --algorithm astar")]
    Weight,
    #[error("--goal: {0}{advice}", advice = size_advice(.0.possible_sizes()))]
    Goal(#[from] ParseBoardError),
    #[error("--goal {0} is not of the --size {1}")]
    GoalSize(Goal, Size),
}

/// Finds the fewest moves that solve sliding-tile boards, from 2x2 to 16x16.
#[derive(Parser)]
#[command(name = "solve", version, after_help = EXIT_CODES)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct Options {
    /// Files of boards; stdin if there are none, or for `-`
    #[arg(default_value = "-", hide_default_value = true)]
    pub files: Vec<PathBuf>,

    /// `last` (123456780), `first` (012345678), `spiral` (123804765), or a board [default: the
    /// board labelled as the goal, or `last`]
    #[arg(long, allow_hyphen_values = true)]
    pub goal: Option<String>,

    /// Read the boards in twos, each start before its own goal; goes with any option but --goal
    #[arg(long, conflicts_with = "goal")]
    pub pairs: bool,

    /// The size of every board, for flat lists that are not square
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,

    /// `auto` is IDA*, or a table of all distances for many small boards
    #[arg(long, value_enum, default_value = "auto")]
    algorithm: AlgorithmName,

    /// For A* and IDA* [default: linear conflicts, then pattern tables once the searches are long]
    #[arg(long, value_enum)]
    heuristic: Option<HeuristicName>,

    /// Settle for at most W times the fewest moves, found by weighted A*; no --algorithm but astar
    #[arg(long, value_name = "W")]
    pub weight: Option<Weight>,

    /// Settle for the shortest solution found within --timeout (1 s by default), on any board;
    /// not with --algorithm, --heuristic, --weight or --compare
    #[arg(long, conflicts_with_all = ["algorithm", "heuristic", "weight", "compare"])]
    pub best_effort: bool,

    /// `length` and `json` print one line a board
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,

    /// Draw the boards along the solution, the moved tile in brackets
    #[arg(long)]
    pub show: bool,

    /// Print a table of the algorithms and heuristics on each board, and their means; bidirectional
    /// A* is in it only with `--algorithm bidirectional-astar`
    #[arg(long, conflicts_with_all = ["heuristic", "show"])]
    pub compare: bool,

    /// Give up on a board after this long, not counting the set-up of `pattern-db`
    #[arg(long, value_name = "SECONDS", value_parser = console::seconds)]
    timeout: Option<Duration>,

    /// Give up on a board after this many expansions; makes --best-effort repeatable
    #[arg(long, value_name = "N")]
    max_nodes: Option<u64>,

    /// Memory for the whole process
    #[arg(long, value_name = "MIB", default_value_t = 2048, value_parser = clap::value_parser!(u64).range(1..))]
    pub max_memory: u64,

    /// Keep pattern tables in this folder, and load them from there
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,

    /// The number of threads [default: one for each core, or one for the searches of --compare]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

const EXIT_CODES: &str = "Exit code: 2 for bad input or usage, else 3 if a board was stopped, \
                          else 1 if one was unsolvable, else 0.";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Text,
    Length,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum AlgorithmName {
    Auto,
    Bfs,
    Bidirectional,
    Astar,
    Idastar,
    BidirectionalAstar,
}

#[derive(Clone, Copy, ValueEnum)]
enum HeuristicName {
    Manhattan,
    LinearConflict,
    PatternDb,
}

/// Left alone, glibc keeps blocks of up to 32 MiB that a search has freed, and the next search then
/// takes the process past its memory limit.
pub(crate) fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code, reason = "the standard library cannot tune the allocator")]
    // SAFETY: these only set thresholds of the allocator, and are called before any other thread runs.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 1 << 20);
    }
}

/// The advice for a board whose shape is unknown.
pub(crate) fn size_advice(possible: &[Size]) -> String {
    possible.first().map_or(String::new(), |size| {
        format!("; give --size, as in --size {size}")
    })
}

impl Options {
    /// Refuses the combinations of options that depend on their values, which clap does not check.
    pub(crate) fn validate(&self) -> Result<(), UsageError> {
        if self.show && self.format != Format::Text {
            return Err(UsageError::Show);
        }
        if self.compare && self.format == Format::Length {
            return Err(UsageError::CompareFormat);
        }
        if self.compare
            && !matches!(self.algorithm, AlgorithmName::Auto)
            && !self.is_bidirectional_astar()
        {
            return Err(UsageError::CompareAlgorithm);
        }
        if self.weight.is_some()
            && !self.compare
            && !matches!(self.algorithm, AlgorithmName::Auto | AlgorithmName::Astar)
        {
            return Err(UsageError::Weight);
        }
        Ok(())
    }

    pub(crate) fn is_bidirectional_astar(&self) -> bool {
        matches!(self.algorithm, AlgorithmName::BidirectionalAstar)
    }

    pub(crate) fn stores_states(&self) -> bool {
        !matches!(self.algorithm, AlgorithmName::Auto | AlgorithmName::Idastar)
    }

    /// What `--goal` gives.
    pub(crate) fn goal(&self) -> Result<Option<Goal>, UsageError> {
        let Some(text) = &self.goal else {
            return Ok(None);
        };
        let goal = text.parse();
        let is_name = |goal: &Goal| Goal::NAMED.contains(goal);
        if let (Some(size), false) = (self.size, goal.as_ref().is_ok_and(is_name)) {
            let boards: Result<Vec<_>, _> = Reader::new(text.as_bytes()).size(size).collect();
            return match boards.as_deref() {
                Ok([board]) => Ok(Some(board.into())),
                _ => Err(UsageError::GoalSize(goal?, size)),
            };
        }
        Ok(Some(goal?))
    }

    /// The size that every board must have, if one is known.
    pub(crate) fn size(&self, goal: Option<&Goal>) -> Option<Size> {
        match goal {
            Some(Goal::Custom(board)) => Some(board.size()),
            _ => self.size,
        }
    }

    pub(crate) fn solver(&self, goal: &Goal) -> Solver {
        let algorithm = match (self.weight, self.algorithm) {
            (Some(weight), _) => Algorithm::WeightedAStar(weight),
            (_, AlgorithmName::Auto) => Algorithm::Auto,
            (_, AlgorithmName::Bfs) => Algorithm::Bfs,
            (_, AlgorithmName::Bidirectional) => Algorithm::BidirectionalBfs,
            (_, AlgorithmName::Astar) => Algorithm::AStar,
            (_, AlgorithmName::Idastar) => Algorithm::IdaStar,
            (_, AlgorithmName::BidirectionalAstar) => Algorithm::BidirectionalAStar,
        };
        let heuristic = match self.heuristic {
            None => HeuristicKind::Auto,
            Some(HeuristicName::Manhattan) => HeuristicKind::Manhattan,
            Some(HeuristicName::LinearConflict) => HeuristicKind::LinearConflict,
            Some(HeuristicName::PatternDb) => HeuristicKind::PatternDb,
        };
        let mut solver = Solver::new(goal.clone())
            .algorithm(algorithm)
            .heuristic(heuristic)
            .max_expanded(self.max_nodes.unwrap_or(u64::MAX))
            .max_memory(console::solver_bytes(self.max_memory))
            .threads(self.threads.map_or(0, usize::from));
        if let Some(time) = self.timeout {
            solver = solver.timeout(time);
        }
        if let Some(folder) = &self.tables {
            solver = solver.table_folder(folder);
        }
        solver
    }
}
