//! The command line, and what it changes in a puzzle's rules.

use std::{path::PathBuf, time::Duration};

use fewest::permutation::PermutationError;

use crate::common::console::{self, quote};
use crate::rules::Rules;

/// Solves any twisty puzzle in the fewest moves.
///
/// Reads scrambles on stdin: one a line, as in R U2 F', or as the Scramble and ScrambleAlg blocks of
/// the ksolve format.
#[derive(clap::Parser)]
#[command(name = "twisty", version, after_help = AFTER_HELP)]
#[expect(clippy::doc_markdown, reason = "these comments are the help text")]
pub(crate) struct Options {
    /// The puzzle, as a file in the ksolve format (.tws or .def)
    pub definition: PathBuf,

    /// List every shortest solution, in one order of the moves that commute
    #[arg(long)]
    pub all: bool,

    /// Read no scrambles, but count the positions at each depth and show one of the farthest
    #[arg(long, conflicts_with = "all")]
    pub layers: bool,

    /// Solve with only these moves and their powers, as in R,U or U,D,R2,F2
    #[arg(long, value_name = "MOVES", value_delimiter = ',')]
    moves: Vec<String>,

    /// Ignore the places and the orientations of these pieces
    #[arg(long, value_name = "PIECES")]
    ignore: Vec<String>,

    /// Let these pieces end in each other's places
    #[arg(long, value_name = "PIECES")]
    ignore_places: Vec<String>,

    /// Let these pieces end in any orientation
    #[arg(long, value_name = "PIECES")]
    ignore_orientations: Vec<String>,

    /// Count only each move and its inverse as one move, and no other power
    #[arg(long)]
    pub quarter_turns: bool,

    /// The time for each scramble
    #[arg(long, value_name = "SECONDS", value_parser = console::seconds)]
    pub timeout: Option<Duration>,

    /// Memory for the whole process; with less it is slower
    #[arg(long, value_name = "MIB", default_value_t = 2048, value_parser = clap::value_parser!(u64).range(1..))]
    pub max_memory: u64,
}

const AFTER_HELP: &str = "PIECES is a set, as in CORNERS, or some of its pieces by their numbers in \
                          Solved, as in EDGES:1-4,9. Repeat the option for another set.\n\n\
                          Exit codes: 2 for bad input, else 3 if a limit stopped a scramble, \
                          else 1 if one was unsolvable, else 0.";

#[derive(Debug, thiserror::Error)]
pub(crate) enum OptionError {
    #[error("--moves: {0}")]
    Moves(#[source] PermutationError),
    #[error("--moves names no move")]
    NoMoves,
    #[error("there is no set {} to ignore; the puzzle has {}", quote(.0), .1)]
    Set(String, String),
    #[error("{} is no piece to ignore; write SET, or as in SET:1-4,9", quote(.0))]
    Piece(String),
    #[error("cannot ignore that: {0}")]
    Ignore(#[source] PermutationError),
}

impl Options {
    /// Leaves the `rules` the moves and the pieces that were asked for.
    pub(crate) fn narrow(&self, rules: &mut Rules) -> Result<(), OptionError> {
        let definition = &mut rules.definition;
        let moves = self.moves.join(" ");
        if !moves.trim().is_empty() {
            definition.only_moves(&moves).map_err(OptionError::Moves)?;
        } else if !self.moves.is_empty() {
            return Err(OptionError::NoMoves);
        }
        for text in self.ignore.iter().chain(&self.ignore_places) {
            let (name, pieces) = pieces(text, rules)?;
            let ignored = rules.definition.ignore_places(rules.sets[name].set, pieces);
            ignored.map_err(OptionError::Ignore)?;
        }
        for text in self.ignore.iter().chain(&self.ignore_orientations) {
            let (name, pieces) = pieces(text, rules)?;
            let ignored = rules
                .definition
                .ignore_orientations(rules.sets[name].set, pieces.clone());
            ignored.map_err(OptionError::Ignore)?;
            rules
                .sets
                .entry(name.to_owned())
                .and_modify(|set| set.unoriented.extend(pieces));
        }
        Ok(())
    }
}

/// The name of the set and the numbers of the pieces in `SET` or `SET:1-4,9`.
fn pieces<'t>(text: &'t str, rules: &Rules) -> Result<(&'t str, Vec<usize>), OptionError> {
    if let Some(whole) = rules.sets.get(text) {
        return Ok((text, whole.solved.clone()));
    }
    let (name, numbers) = text.rsplit_once(':').unwrap_or((text, ""));
    let Some(set) = rules.sets.get(name) else {
        let mut names: Vec<_> = rules.sets.keys().map(|name| quote(name)).collect();
        names.sort_unstable();
        return Err(OptionError::Set(name.to_owned(), names.join(", ")));
    };
    let mut pieces = Vec::new();
    for item in numbers.split(',') {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        match [first, last].map(|number| number.trim().parse::<usize>()) {
            // A longer range has a piece too many in any case.
            [Ok(first), Ok(last)] if first <= last => {
                pieces.extend((first..=last).take(set.solved.len() + 1));
            }
            _ => return Err(OptionError::Piece(item.to_owned())),
        }
    }
    Ok((name, pieces))
}
