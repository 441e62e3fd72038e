//! Finds the scramble in each line, and refuses lines that describe a cube in the same letters.

use std::collections::{HashMap, HashSet};
use std::io::BufRead;

use crate::common::{Result, complain, lines::Lines};
use crate::notation;
use crate::puzzle::Turn;
use crate::remarks::{self, is_gap};
use crate::turns::{FACES, face_turns};

const STICKERS: usize = 54;
/// Where the centres stand among stickers that are listed face by face, and in an unfolded cube.
const CENTRES: [[usize; 6]; 2] = [[4, 13, 22, 31, 40, 49], [4, 22, 25, 28, 31, 49]];
/// The shortest list of pieces is that of the corners.
const CORNERS: usize = 8;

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
            let scramble = &remarks::strip(&line);
            let words = scramble.split(|c| is_gap(c) || "()[]{}\"/|".contains(c));
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            if are_pieces(&words, scramble.contains(['(', '['])) {
                return Err(no_turns(number, "pieces").into());
            } else if self.are_stickers(&words) {
                return Err(no_turns(number, "stickers").into());
            }
            let turns =
                notation::parse(scramble).map_err(|error| format!("line {number}, {error}"))?;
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

fn no_turns(line: u64, what: &str) -> String {
    format!("line {line}: this lists {what}, not turns; give the turns that mixed the cube")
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
