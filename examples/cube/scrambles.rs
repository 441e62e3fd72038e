//! Finds the scramble in each line, and refuses lines that describe a cube in the same letters.

use std::collections::{HashMap, HashSet};
use std::io::BufRead;

use crate::common::console::{Result, complain};
use crate::common::lines::Lines;
use crate::common::remarks::{self, LengthError, is_gap};
use crate::notation::{self, NotationError};
use crate::puzzle::Turn;
use crate::turns::{self, FACES, face_turns};

const STICKERS: usize = 54;
/// Where the centres stand among stickers that are listed face by face, and in an unfolded cube.
const CENTRES: [[usize; 6]; 2] = [[4, 13, 22, 31, 40, 49], [4, 22, 25, 28, 31, 49]];
/// The shortest list of pieces is that of the corners.
const CORNERS: usize = 8;

/// What is wrong with the line of this number.
#[derive(Debug, thiserror::Error)]
enum ScrambleError {
    #[error("line {0}: this lists pieces, not turns; give the turns that mixed the cube")]
    Pieces(u64),
    #[error("line {0}: this lists stickers, not turns; give the turns that mixed the cube")]
    Stickers(u64),
    #[error("line {0}: {1}")]
    Length(u64, #[source] LengthError),
    #[error("line {0}, {1}")]
    Notation(u64, #[source] NotationError),
}

pub(crate) struct Scrambles<R> {
    lines: Lines<R>,
    /// The last letters of the lines just read that had only letters. They may prove to be stickers.
    letters: Vec<char>,
}

impl<R: BufRead> Scrambles<R> {
    pub(crate) fn new(input: R) -> Self {
        Self {
            lines: Lines::new(input),
            letters: Vec::new(),
        }
    }

    /// The number and the face turns of the next line that has any turns.
    pub(crate) fn next(&mut self) -> Result<Option<(u64, Vec<Turn>)>> {
        while let Some(line) = self.lines.next()? {
            let number = self.lines.number;
            let lengths = |text: &str| Some(turns::lengths(&notation::parse(text).ok()?));
            let scramble = &remarks::without_length(&remarks::strip(&line), lengths)
                .map_err(|error| ScrambleError::Length(number, error))?;
            let words = scramble.split(|c| is_gap(c) || "()[]{}\"/|".contains(c));
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            if are_pieces(&words, scramble.contains(['(', '['])) {
                return Err(ScrambleError::Pieces(number).into());
            } else if self.are_stickers(&words) {
                return Err(ScrambleError::Stickers(number).into());
            }
            let turns = match notation::parse(scramble) {
                Ok(turns) => turns,
                // A number before it makes the line a scramble.
                Err(_) if remarks::is_title(&line, is_turns) => continue,
                Err(error) => return Err(ScrambleError::Notation(number, error).into()),
            };
            if scramble.contains(['u', 'r', 'f', 'd', 'l', 'b'])
                && !scramble.contains(char::is_uppercase)
            {
                complain(format_args!(
                    "line {number}: small letters are read as wide turns"
                ));
            }
            if !turns.is_empty() || !words.is_empty() {
                return Ok(Some((number, face_turns(&turns))));
            }
        }
        Ok(None)
    }

    /// Whether these words are a cube's stickers, or end a list of them that began on earlier lines.
    fn are_stickers(&mut self, words: &[&str]) -> bool {
        let line: Vec<_> = words.concat().chars().collect();
        if !line.iter().all(|c| c.is_alphabetic()) {
            self.letters.clear();
            return false;
        }
        self.letters.extend(&line);
        self.letters
            .drain(..self.letters.len().saturating_sub(STICKERS));
        let differ = |centres: &[usize; 6]| {
            let colours: HashSet<_> = centres.iter().map(|&at| self.letters[at]).collect();
            colours.len() == centres.len()
        };
        let is_cube = self.letters.len() == STICKERS && CENTRES.iter().any(differ);
        // Written together, they are taken for stickers also with a typing error or without centres.
        is_cube && has_six_colours(&self.letters, 0)
            || words.len() < line.len() && has_six_colours(&line, 1)
    }
}

fn is_turns(word: &str) -> bool {
    notation::parse(&remarks::strip(word)).is_ok_and(|turns| !turns.is_empty())
}

/// Whether there are six different letters, and nine of each give or take `slack`.
fn has_six_colours(letters: &[char], slack: u32) -> bool {
    let mut counts = HashMap::new();
    for letter in letters {
        *counts.entry(letter).or_insert(0_u32) += 1;
    }
    counts.len() == 6 && counts.values().all(|count| count.abs_diff(9) <= slack)
}

/// Whether the words all name edges or corners, such as `UF` and `URB`, and make a list of them or,
/// in brackets, a cycle.
fn are_pieces(words: &[&str], has_brackets: bool) -> bool {
    let piece = |word: &&str| {
        let mut faces = [None; 3];
        for letter in word.chars() {
            let face = FACES.find(letter.to_ascii_uppercase())?;
            if faces[face % 3].replace(face).is_some() {
                return None;
            }
        }
        (word.len() > 1).then_some(faces)
    };
    let pieces: Option<HashSet<_>> = words.iter().map(piece).collect();
    pieces.is_some_and(|pieces| pieces.len() >= if has_brackets { 2 } else { CORNERS })
}
