//! Scrambles and solutions as text.

#[path = "../../src/tiles/text/decode.rs"]
mod decode;

use std::{error::Error, io::BufRead};

use decode::{Characters, is_line_end};

use crate::puzzle::Turn;

const FACES: [char; 6] = ['U', 'R', 'F', 'D', 'L', 'B'];
/// What keyboards and word processors make of an apostrophe.
const PRIMES: [char; 7] = ['\'', '’', '‘', '′', 'ʼ', '´', '`'];
const MAX_LINE: usize = 4096;
/// A message quotes no more of a word.
const MAX_QUOTED: usize = 20;

/// The number of turns, and then the turns.
pub(crate) fn format(turns: &[Turn]) -> String {
    let mut text = turns.len().to_string();
    for turn in turns.iter().copied().map(usize::from) {
        text.extend([' ', FACES[turn % 6]]);
        text.push_str(["", "2", "'"][turn / 6]);
    }
    text
}

pub(crate) struct Scrambles<R> {
    characters: Characters<R>,
    previous: Option<char>,
    /// The number of the line that was read last.
    pub line: u64,
}

impl<R: BufRead> Scrambles<R> {
    pub(crate) fn new(input: R) -> Self {
        Self {
            characters: Characters::new(input),
            previous: None,
            line: 0,
        }
    }

    /// The turns of the next line that has any.
    pub(crate) fn next(&mut self) -> Result<Option<Vec<Turn>>, Box<dyn Error>> {
        while let Some(line) = self.read_line()? {
            let turns = parse(&line).map_err(|error| format!("line {}, {error}", self.line))?;
            if !turns.is_empty() {
                return Ok(Some(turns));
            }
        }
        Ok(None)
    }

    fn read_line(&mut self) -> Result<Option<Vec<char>>, Box<dyn Error>> {
        self.line += 1;
        let mut line = Vec::new();
        while let Some(character) = self.characters.next()? {
            match (self.previous.replace(character), character) {
                (Some('\r'), '\n') => {}
                _ if is_line_end(character) => return Ok(Some(line)),
                _ if line.len() < MAX_LINE => line.push(character),
                _ => {
                    return Err(format!("line {} has over {MAX_LINE} characters", self.line).into());
                }
            }
        }
        Ok(Some(line).filter(|line| !line.is_empty()))
    }
}

/// Turns may stand apart or together, as in `R U2 F'` and `RU2F'`.
fn parse(line: &[char]) -> Result<Vec<Turn>, String> {
    let is_gap = |c: &char| c.is_whitespace() || [',', '#', '\u{FEFF}'].contains(c);
    let (mut turns, mut at) = (Vec::new(), 0);
    while let Some(first) = line.get(at).filter(|&&c| c != '#') {
        if is_gap(first) {
            at += 1;
            continue;
        }
        let suffix = (line[at + 1..].iter()).take_while(|c| !is_gap(c) && !FACES.contains(c));
        let word = &line[at..=at + suffix.count()];
        turns.push(turn(word).ok_or_else(|| {
            let (column, word) = (at + 1, word.iter().take(MAX_QUOTED).collect::<String>());
            format!("column {column}: {word:?} is no turn; write U, R, F, D, L or B, alone or with 2 or '")
        })?);
        at += word.len();
    }
    Ok(turns)
}

fn turn(word: &[char]) -> Option<Turn> {
    let face = (0..).zip(FACES).find(|&(_, face)| face == word[0])?.0;
    let quarters = match word[1..] {
        [] | ['1'] => 1,
        ['2'] => 2,
        ['2', prime] | [prime, '2'] if PRIMES.contains(&prime) => 2,
        ['3'] => 3,
        [prime] if PRIMES.contains(&prime) => 3,
        _ => return None,
    };
    Some(face + 6 * (quarters - 1))
}
