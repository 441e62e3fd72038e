//! Definitions in the ksolve format. `floppy.tws` explains it.

use std::{collections::HashMap, error::Error, fmt::Display, io::BufRead};

use fewest::permutation::{Cycles, Definition, Set};

use crate::common::console::{Result, quote};
use crate::common::lines::Lines;

/// A puzzle's sets, by name.
pub(crate) type Sets = HashMap<String, Set>;

/// What a block says of one set.
pub(crate) struct Part {
    /// The line of the set's name.
    pub line: u64,
    pub set: Set,
    pub pieces: Vec<usize>,
    /// Empty if they are left out.
    pub orientations: Vec<usize>,
}

/// An error in a line.
pub(crate) fn at(line: u64, cause: impl Display) -> Box<dyn Error> {
    format!("line {line}: {cause}").into()
}

pub(crate) fn definition(lines: &mut Lines<impl BufRead>) -> Result<(Definition, Sets)> {
    let mut rules = Definition::new();
    let mut sets = Sets::new();
    let mut has_solved = false;
    while let Some(text) = next_line(lines)? {
        let line = lines.number;
        let words: Vec<_> = text.split_whitespace().collect();
        match words[..] {
            ["Name", ..] => {}
            ["Set", name, pieces, orientations] => {
                let pieces = number(line, pieces)?;
                let set = rules.set(name, pieces, number(line, orientations)?);
                let set = set.map_err(|error| at(line, error))?;
                rules.solved(set, &(1..=pieces).collect::<Vec<_>>(), &[])?;
                sets.insert(name.to_owned(), set);
            }
            ["Solved"] if has_solved => return Err(at(line, "there is a Solved block already")),
            ["Solved"] => {
                has_solved = true;
                for part in block(lines, &sets)? {
                    let solved = rules.solved(part.set, &part.pieces, &part.orientations);
                    solved.map_err(|error| at(part.line, error))?;
                }
            }
            ["Move", name] => {
                let parts = block(lines, &sets)?.into_iter().map(cycles);
                let parts = parts.collect::<Result<Vec<_>>>()?;
                let added = if is_rotation(name) {
                    rules.rotation(name, parts)
                } else {
                    rules.turn(name, parts)
                };
                added.map_err(|error| at(line, error))?;
            }
            ["Set", ..] => return Err(at(line, "write Set NAME PIECES ORIENTATIONS")),
            ["Move", ..] => return Err(at(line, "write Move NAME, with a name of one word")),
            ["Solved", ..] => return Err(at(line, "write Solved on a line of its own")),
            _ => {
                let known =
                    "a definition has Name, Set, Solved and Move, and scrambles go on stdin";
                return Err(at(
                    line,
                    format!("{} is not supported; {known}", quote(words[0])),
                ));
            }
        }
    }
    Ok((rules, sets))
}

/// Reads a block whose first line was the last one read, up to its `End`.
pub(crate) fn block(lines: &mut Lines<impl BufRead>, sets: &Sets) -> Result<Vec<Part>> {
    let first = lines.number;
    let mut parts: Vec<Part> = Vec::new();
    loop {
        let text = next_line(lines)?.ok_or_else(|| at(first, "this block has no End"))?;
        let line = lines.number;
        let text = text.trim();
        if text == "End" {
            return match parts.iter().find(|part| part.pieces.is_empty()) {
                Some(part) => Err(at(part.line, "this set has no line of pieces")),
                None => Ok(parts),
            };
        } else if let Some(&set) = sets.get(text) {
            if parts.iter().any(|part| part.set == set) {
                return Err(at(
                    line,
                    format!("this block has the set {} already", quote(text)),
                ));
            }
            parts.push(Part {
                line,
                set,
                pieces: Vec::new(),
                orientations: Vec::new(),
            });
            continue;
        }
        let is_numbers = !text.starts_with(char::is_alphabetic);
        let list = match parts.last_mut().filter(|_| is_numbers) {
            Some(part) if part.pieces.is_empty() => &mut part.pieces,
            Some(part) if part.orientations.is_empty() => &mut part.orientations,
            _ => {
                return Err(at(
                    line,
                    format!("{} is no set's name and no End", quote(text)),
                ));
            }
        };
        let numbers = text.split_whitespace().map(|word| number(line, word));
        *list = numbers.collect::<Result<_>>()?;
    }
}

/// The next line that has words, without its comment.
pub(crate) fn next_line(lines: &mut Lines<impl BufRead>) -> Result<Option<String>> {
    while let Some(mut text) = lines.next_whole()? {
        text.truncate(text.find('#').unwrap_or(text.len()));
        if !text.trim().is_empty() {
            return Ok(Some(text));
        }
    }
    Ok(None)
}

fn number(line: u64, word: &str) -> Result<usize> {
    let cause = if word.contains('?') {
        "is not supported; every piece and orientation must be given"
    } else {
        "is not a whole number of 0 or more"
    };
    word.parse()
        .map_err(|_| at(line, format!("{} {cause}", quote(word))))
}

/// A move lists, for each place, the place that its piece comes from. The format counts from 1.
fn cycles(part: Part) -> Result<Cycles> {
    let count = part.pieces.len();
    if let Some(missing) = (1..=count).find(|place| !part.pieces.contains(place)) {
        let cause = format!("a move must list each of 1 to {count} once, but {missing} is missing");
        return Err(at(part.line, cause));
    }
    let sources = part.pieces.iter().map(|place| place - 1);
    Ok(part.set.permutation(sources).twist(part.orientations))
}

/// Whether a move of this name turns the whole puzzle, like `x` or `UFRv`.
fn is_rotation(name: &str) -> bool {
    let grip = name.strip_suffix('v').filter(|grip| !grip.is_empty());
    matches!(name, "x" | "y" | "z")
        || grip.is_some_and(|grip| grip.chars().all(|c| c.is_ascii_uppercase() || c == '_'))
}
