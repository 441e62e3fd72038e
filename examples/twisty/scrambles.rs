//! Positions to solve: lines of moves, the blocks of the ksolve format, and its settings between them.

use std::io::BufRead;

use fewest::Cost;
use fewest::permutation::{PermutationError, PermutationPuzzle, Position};

use crate::common::console::{Result, complain};
use crate::common::lines::Lines;
use crate::common::remarks::{self, is_gap};
use crate::ksolve::{self, Dialect, Fault, Part, at};
use crate::rules::Rules;

/// A puzzle in one metric.
#[derive(Clone)]
pub(crate) struct Variant {
    pub puzzle: PermutationPuzzle,
    pub is_quarter_turns: bool,
}

impl Variant {
    pub(crate) fn new(rules: &Rules, is_quarter_turns: bool) -> Result<Self, PermutationError> {
        let mut definition = rules.definition.clone();
        if is_quarter_turns {
            definition.quarter_turns();
        }
        let puzzle = definition.build()?;
        Ok(Self {
            puzzle,
            is_quarter_turns,
        })
    }
}

pub(crate) struct Scramble {
    pub variant: Variant,
    pub position: Position,
    pub max_depth: Option<Cost>,
}

pub(crate) struct Scrambles<'r, R> {
    lines: Lines<R>,
    rules: &'r Rules,
    /// The metric at hand, and the other if it has been used.
    variant: Variant,
    other: Option<Variant>,
    max_depth: Option<Cost>,
}

impl<'r, R: BufRead> Scrambles<'r, R> {
    pub(crate) fn new(input: R, rules: &'r Rules, variant: Variant) -> Self {
        Self {
            lines: Lines::new(input),
            rules,
            variant,
            other: None,
            max_depth: None,
        }
    }

    /// The next scramble, and the number of its first line.
    pub(crate) fn next(&mut self) -> Result<Option<(u64, Scramble)>> {
        while let Some(text) = self.lines.next_before(ksolve::comment)? {
            let line = self.lines.number;
            let words: Vec<_> = text.split_whitespace().collect();
            let position = match words[..] {
                [keyword @ ("Scramble" | "ScrambleState"), ..] => {
                    let parts = ksolve::block(keyword, &mut self.lines, &self.rules.sets)?;
                    Some(self.arrange(line, &parts)?)
                }
                ["ScrambleAlg", ..] => Some(self.play_block()?),
                ["RandomScramble", ..] => {
                    ksolve::block(words[0], &mut self.lines, &self.rules.sets)?;
                    complain(format_args!("line {line}: a RandomScramble is skipped"));
                    None
                }
                _ => self
                    .read_line(&text, &words)
                    .map_err(|fault| at(line, fault))?,
            };
            if let Some(position) = position {
                let scramble = Scramble {
                    variant: self.variant.clone(),
                    position,
                    max_depth: self.max_depth,
                };
                return Ok(Some((line, scramble)));
            }
        }
        Ok(None)
    }

    /// Takes a line that begins no block: a scramble, a setting or a title.
    fn read_line(&mut self, text: &str, words: &[&str]) -> Result<Option<Position>, Fault> {
        let keyword = words.first().filter(|word| !self.are_moves(word));
        // In small letters, a setting would pass for a title.
        let keyword = keyword.map(|word| word.to_lowercase());
        match (keyword.as_deref(), words) {
            (Some(metric @ ("htm" | "qtm")), [_]) => self.choose_metric(metric == "qtm")?,
            (Some("maxdepth"), [_, depth]) => {
                self.max_depth = Some(ksolve::number(depth, 0)? as Cost);
            }
            (Some("slack"), [_, slack]) => _ = ksolve::number(slack, 0)?,
            (Some("htm" | "qtm" | "maxdepth" | "slack"), _) => {
                return Err(Fault::Form(
                    "HTM, QTM, MaxDepth N or Slack N on a line of its own",
                ));
            }
            (Some("movelimits"), _) => {
                return Err(Fault::Unsupported(words[0].to_owned(), "see --moves"));
            }
            (Some("end"), [_]) => return Err(Fault::StrayEnd),
            _ => {
                let moves = self.moves(text)?;
                let is_move = |word: &str| self.are_moves(&spaced(&remarks::strip(word)));
                if !moves.trim().is_empty()
                    && (self.are_moves(&moves) || !remarks::is_title(text, is_move))
                {
                    return Ok(Some(self.variant.puzzle.scramble(&moves)?));
                }
            }
        }
        Ok(None)
    }

    fn choose_metric(&mut self, is_quarter_turns: bool) -> Result<(), PermutationError> {
        if is_quarter_turns != self.variant.is_quarter_turns {
            let build = || Variant::new(self.rules, is_quarter_turns);
            let chosen = self.other.take().map_or_else(build, Ok)?;
            self.other = Some(std::mem::replace(&mut self.variant, chosen));
        }
        Ok(())
    }

    /// The position of a `Scramble` block that begins in this `line`.
    fn arrange(&self, line: u64, parts: &[Part]) -> Result<Position> {
        let puzzle = &self.variant.puzzle;
        let mut position = puzzle.solved();
        for (name, pieces) in &self.rules.sets {
            if pieces.is_twisted && parts.iter().all(|part| part.name != *name) {
                if self.rules.dialect == Dialect::KsolvePlus {
                    return Err(at(line, Fault::LeftOut(name.clone())).into());
                }
                position = puzzle.arrange(&position, pieces.set, &pieces.solved, &[])?;
            }
        }
        for part in parts {
            let pieces = &self.rules.sets[&part.name];
            if part
                .unoriented()
                .any(|piece| !pieces.unoriented.contains(&piece))
            {
                return Err(at(part.line, Fault::Wildcard).into());
            }
            let arranged =
                puzzle.arrange(&position, pieces.set, &part.pieces, &part.twists(pieces));
            position = arranged.map_err(|error| at(part.line, error))?;
        }
        Ok(position)
    }

    /// The position of a `ScrambleAlg` block. The rest of its first line was its name.
    fn play_block(&mut self) -> Result<Position> {
        let first = self.lines.number;
        let mut position = self.variant.puzzle.solved();
        loop {
            let text =
                ksolve::next_line(&mut self.lines)?.ok_or_else(|| at(first, Fault::NoEnd))?;
            let is_last = text.split_whitespace().last() == Some("End");
            let text = text
                .strip_suffix("End")
                .filter(|_| is_last)
                .unwrap_or(&text);
            let played = self
                .moves(text)
                .and_then(|moves| Ok(self.variant.puzzle.play(&position, &moves)?));
            position = played.map_err(|fault| at(self.lines.number, fault))?;
            if is_last {
                return Ok(position);
            }
        }
    }

    /// The moves of a line, between blanks. A move can have any name, so nothing is taken for a remark
    /// unless it is no move.
    fn moves(&self, text: &str) -> Result<String, Fault> {
        let mut as_written = [text.to_owned(), spaced(text)].into_iter();
        if let Some(moves) = as_written.find(|moves| self.are_moves(moves)) {
            return Ok(moves);
        }
        let stripped = remarks::strip(text);
        let first = |text: &str| spaced(text).split_whitespace().next().map(str::to_owned);
        let dropped = first(text).filter(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
        if let Some(word) =
            dropped.filter(|word| self.are_moves(word) && first(&stripped).as_ref() != Some(word))
        {
            return Err(Fault::Numbered(word));
        }
        Ok(spaced(&remarks::without_length(&stripped, |text| {
            self.lengths(&spaced(text))
        })?))
    }

    /// The number of some `moves`, and that number if `R2` counts as two.
    fn lengths(&self, moves: &str) -> Option<Vec<usize>> {
        let quarters = |word: &str| {
            let word = word.trim_end_matches('\'');
            let name = word.trim_end_matches(|c: char| c.is_ascii_digit());
            word[name.len()..]
                .parse()
                .ok()
                .filter(|_| self.are_moves(name))
                .unwrap_or(1)
        };
        let words = moves.split_whitespace();
        self.are_moves(moves).then(|| {
            vec![
                words.clone().count(),
                words.map(quarters).fold(0, usize::saturating_add),
            ]
        })
    }

    /// Whether each word is a move, legal or not.
    fn are_moves(&self, text: &str) -> bool {
        let played = self.variant.puzzle.scramble(text);
        !matches!(played, Err(PermutationError::UnknownMove { .. }))
    }
}

/// With blanks in place of a spreadsheet's separators and quotes.
fn spaced(text: &str) -> String {
    text.replace(|c| is_gap(c) || c == '"', " ")
}
