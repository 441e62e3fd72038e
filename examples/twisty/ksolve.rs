//! What definitions and scrambles in the ksolve format share: comments, numbers and blocks.

use std::collections::{HashMap, HashSet};
use std::io::BufRead;

use fewest::permutation::{PermutationError, Set};

use crate::common::console::{Result, quote};
use crate::common::lines::Lines;
use crate::common::remarks::LengthError;

/// What is wrong with a line.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error(transparent)]
    Rules(#[from] PermutationError),
    #[error(transparent)]
    Length(#[from] LengthError),
    #[error("write {0}")]
    Form(&'static str),
    #[error("{} is not supported; {}", quote(.0), .1)]
    Unsupported(String, &'static str),
    #[error("{} is not a whole number of {} or more", quote(.0), .1)]
    Number(String, usize),
    #[error("there is no set {}", quote(.0))]
    NoSet(String),
    #[error("this block has no End")]
    NoEnd,
    #[error("this End closes no block")]
    StrayEnd,
    #[error("{} is no set's name and no End", quote(.0))]
    StrayLine(String),
    #[error("this set has no line of pieces")]
    NoPieces,
    #[error("this block has the set {} already", quote(.0))]
    SetTwice(String),
    #[error("there is a Solved block already")]
    SolvedTwice,
    #[error("a move must list each of {first} to {last} once, but {missing} is missing")]
    Missing {
        first: usize,
        last: usize,
        missing: usize,
    },
    #[error("piece {0}, counted from 1, has ? in one place and an orientation in another")]
    PartlyUnoriented(usize),
    #[error("? stands only for the orientation of a piece that has ? in Solved")]
    Wildcard,
    #[error("this leaves out the set {}, which may mean solved or all orientations 0; list it", quote(.0))]
    LeftOut(String),
    #[error("{} may be a move or the scramble's number; write only moves and blanks", quote(.0))]
    Numbered(String),
}

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {fault}")]
pub(crate) struct KsolveError {
    line: u64,
    #[source]
    fault: Fault,
}

pub(crate) fn at(line: u64, fault: impl Into<Fault>) -> KsolveError {
    let fault = fault.into();
    KsolveError { line, fault }
}

/// The two programs whose files differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// `.def`
    KsolvePlus,
    /// `.tws`
    Twsearch,
}

/// A set as its definition gives it. Pieces count from 1 here, however the file counts.
pub(crate) struct Pieces {
    pub set: Set,
    pub orientations: usize,
    pub solved: Vec<usize>,
    /// Whether some orientation is not 0 when it is solved.
    pub is_twisted: bool,
    /// The pieces whose orientation never matters.
    pub unoriented: HashSet<usize>,
}

/// A puzzle's sets, by name.
pub(crate) type Sets = HashMap<String, Pieces>;

/// What a block says of one set.
pub(crate) struct Part {
    /// The line of the set's name.
    pub line: u64,
    pub name: String,
    /// Counted from 1.
    pub pieces: Vec<usize>,
    /// Empty if they are left out. `None` stands for `?`.
    pub orientations: Vec<Option<usize>>,
}

impl Part {
    /// The orientations of a position, with 0 for those that mean nothing.
    pub(crate) fn twists(&self, pieces: &Pieces) -> Vec<usize> {
        let twist = |twist: &Option<usize>| twist.filter(|_| pieces.orientations > 1).unwrap_or(0);
        self.orientations.iter().map(twist).collect()
    }

    /// The pieces that have `?` as their orientation.
    pub(crate) fn unoriented(&self) -> impl Iterator<Item = usize> {
        let pieces = self.pieces.iter().zip(&self.orientations);
        pieces.filter_map(|(&piece, twist)| twist.is_none().then_some(piece))
    }
}

/// The number of the first piece in a block that begins with this `keyword`.
pub(crate) fn first_piece(keyword: &str) -> usize {
    usize::from(!matches!(
        keyword,
        "StartState" | "MoveTransformation" | "ScrambleState"
    ))
}

/// Reads a block whose first line, with its `keyword`, was the last one read, up to its `End`.
pub(crate) fn block(
    keyword: &str,
    lines: &mut Lines<impl BufRead>,
    sets: &Sets,
) -> Result<Vec<Part>> {
    let first = lines.number;
    let mut parts: Vec<Part> = Vec::new();
    loop {
        let text = next_line(lines)?.ok_or_else(|| at(first, Fault::NoEnd))?;
        if text != "End" {
            let added = add_line(
                &mut parts,
                (lines.number, &text),
                first_piece(keyword),
                sets,
            );
            added.map_err(|fault| at(lines.number, fault))?;
        } else if let Some(part) = parts.iter().find(|part| part.pieces.is_empty()) {
            return Err(at(part.line, Fault::NoPieces).into());
        } else {
            return Ok(parts);
        }
    }
}

/// Takes a line of a block: a set's name, its pieces or its orientations.
fn add_line(
    parts: &mut Vec<Part>,
    (line, text): (u64, &str),
    first_piece: usize,
    sets: &Sets,
) -> Result<(), Fault> {
    if parts.iter().any(|part| part.name == text) {
        return Err(Fault::SetTwice(text.to_owned()));
    } else if sets.contains_key(text) {
        parts.push(Part {
            line,
            name: text.to_owned(),
            pieces: Vec::new(),
            orientations: Vec::new(),
        });
        return Ok(());
    }
    let words = text.split_whitespace();
    let is_numbers = !text.starts_with(char::is_alphabetic);
    match parts.last_mut().filter(|_| is_numbers) {
        Some(part) if part.pieces.is_empty() => {
            let piece = |word: &str| {
                if word.starts_with('?') {
                    return Err(Fault::Unsupported(
                        word.to_owned(),
                        "give every piece, and see --ignore",
                    ));
                }
                Ok(number(word, 0)?.saturating_add(1 - first_piece))
            };
            part.pieces = words.map(piece).collect::<Result<_, _>>()?;
        }
        Some(part) if part.orientations.is_empty() => {
            let twist = |word| (word != "?").then(|| number(word, 0)).transpose();
            part.orientations = words.map(twist).collect::<Result<_, _>>()?;
        }
        _ => return Err(Fault::StrayLine(text.to_owned())),
    }
    Ok(())
}

/// The next line that has words, without its comment and the blanks around it.
pub(crate) fn next_line(lines: &mut Lines<impl BufRead>) -> Result<Option<String>> {
    while let Some(line) = lines.next_whole()? {
        let text = line[..comment(&line).unwrap_or(line.len())].trim();
        if !text.is_empty() {
            return Ok(Some(text.to_owned()));
        }
    }
    Ok(None)
}

/// Where the line's comment begins. Within a word, `#` is part of a name.
pub(crate) fn comment(line: &str) -> Option<usize> {
    let mut marks = line.match_indices('#').map(|(place, _)| place);
    marks.find(|&place| place == 0 || line[..place].ends_with(char::is_whitespace))
}

pub(crate) fn number(word: &str, least: usize) -> Result<usize, Fault> {
    let number = word.parse().ok().filter(|&number| number >= least);
    number.ok_or_else(|| Fault::Number(word.to_owned(), least))
}
