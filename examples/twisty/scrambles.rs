//! Positions to solve: a line of moves, or a `Scramble` or `ScrambleAlg` block.

use std::io::BufRead;

use fewest::permutation::{PermutationPuzzle, Position};

use crate::common::{console::Result, lines::Lines, remarks};
use crate::ksolve::{self, Sets, at};

/// The next position, and the number of its first line.
pub(crate) fn next(
    lines: &mut Lines<impl BufRead>,
    puzzle: &PermutationPuzzle,
    sets: &Sets,
) -> Result<Option<(u64, Position)>> {
    while let Some(text) = lines.next()? {
        let first = lines.number;
        let mut position = puzzle.solved();
        let words: Vec<_> = text.split_whitespace().collect();
        match words[..] {
            ["Scramble", ..] => {
                for part in ksolve::block(lines, sets)? {
                    position = puzzle
                        .arrange(&position, part.set, &part.pieces, &part.orientations)
                        .map_err(|error| at(part.line, error))?;
                }
            }
            ["ScrambleAlg", ..] => {
                let mut text = words.get(2..).unwrap_or_default().join(" ");
                while text.split_whitespace().last() != Some("End") {
                    position = play(puzzle, &position, &text, lines.number)?;
                    let next = ksolve::next_line(lines)?;
                    text = next.ok_or_else(|| at(first, "this block has no End"))?;
                }
                let moves = text.trim_end().trim_end_matches("End");
                position = play(puzzle, &position, moves, lines.number)?;
            }
            _ if moves(&text).trim().is_empty() => continue,
            _ => position = play(puzzle, &position, &text, first)?,
        }
        return Ok(Some((first, position)));
    }
    Ok(None)
}

/// A move can have any name, so nothing is taken for a remark unless it is no move.
fn play(puzzle: &PermutationPuzzle, start: &Position, text: &str, line: u64) -> Result<Position> {
    let played = puzzle.play(start, text);
    let played = played.or_else(|_| puzzle.play(start, &moves(text)));
    played.map_err(|error| at(line, error))
}

fn moves(text: &str) -> String {
    remarks::strip(text).replace(|c| remarks::is_gap(c) || c == '"', " ")
}
