//! One scramble in the usual notation: `R U2 F'`, `Rw` or `r`, `M`, `x`, `(R U)3`, the commutator
//! `[R, U]` and the conjugate `[R: U]`.

use crate::common::{console::quote, remarks::is_gap};
use crate::turns::{FACES, LayerTurn};

/// Each opening bracket with its closing one. A spreadsheet's quotes count too.
const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('{', '}'), ('"', '"')];
/// Nested brackets multiply, so a short line can stand for any number of turns.
const MAX_TURNS: usize = 100_000;

#[derive(Debug, thiserror::Error)]
#[error("column {column}: {} {fault}", quote(word))]
pub(crate) struct NotationError {
    column: usize,
    word: String,
    fault: Fault,
}

/// What is wrong with a word.
#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("is no turn; write U, R, F, D, L, B, Rw, M, E, S, x, y or z, alone or with 2 or '")]
    NoTurn,
    #[error("opens a bracket that is not closed")]
    Unclosed,
    #[error("closes a bracket that is not open")]
    Unopened,
    #[error("begins a third part; write [A, B] or [A: B]")]
    ThirdPart,
    #[error("ends what may be a rotation; write x, y or z, or no brackets")]
    WideOrRotation,
    #[error("has an x after it that may mean times; write (R U)2 to repeat")]
    TimesOrRotation,
    #[error("makes more than the limit of {MAX_TURNS} turns")]
    TooLong,
}

/// Turns may stand apart or together, as in `RU2F'`.
pub(crate) fn parse(scramble: &str) -> Result<Vec<LayerTurn>, NotationError> {
    let mut parser = Parser {
        scramble,
        rest: scramble,
        turns: Vec::new(),
        groups: Vec::new(),
    };
    parser.read_all().map_err(|(rest, fault)| {
        let column = scramble.chars().count() - rest.chars().count() + 1;
        let word = rest.split(char::is_whitespace).next().unwrap_or_default();
        NotationError {
            column,
            word: word.to_owned(),
            fault,
        }
    })?;
    Ok(parser.turns)
}

struct Parser<'a> {
    scramble: &'a str,
    rest: &'a str,
    turns: Vec<LayerTurn>,
    /// The brackets that are open.
    groups: Vec<Group<'a>>,
}

struct Group<'a> {
    /// The text from its opening bracket on.
    text: &'a str,
    closer: char,
    /// How many turns stand before it.
    first: usize,
    /// The comma of a commutator or the colon of a conjugate, and how many turns stand before that.
    middle: Option<(char, usize)>,
}

impl<'a> Parser<'a> {
    /// A fault comes with the text from its place on.
    fn read_all(&mut self) -> Result<(), (&'a str, Fault)> {
        while let Some(character) = self.rest.chars().next() {
            let text = self.rest;
            self.read(character).map_err(|fault| (text, fault))?;
        }
        match self.groups.pop() {
            Some(group) => Err((group.text, Fault::Unclosed)),
            None => Ok(()),
        }
    }

    /// Reads the turn or the mark that begins with `character`.
    fn read(&mut self, character: char) -> Result<(), Fault> {
        let text = self.rest;
        self.rest = &text[character.len_utf8()..];
        if let Some(group) = self.groups.pop_if(|group| group.closer == character) {
            return self.close(&group);
        }
        // After a turn, a quote may be meant as two primes.
        let before = &self.scramble[..self.scramble.len() - text.len()];
        let may_open = character != '"' || !before.ends_with(|c| !is_gap(c));
        let bracket = BRACKETS.iter().find(|pair| pair.0 == character && may_open);
        match (character, bracket, self.groups.last_mut()) {
            (_, Some(&(_, closer)), _) => self.groups.push(Group {
                text,
                closer,
                first: self.turns.len(),
                middle: None,
            }),
            (',' | ':', _, Some(group)) if group.closer == ']' => {
                if group
                    .middle
                    .replace((character, self.turns.len()))
                    .is_some()
                {
                    return Err(Fault::ThirdPart);
                }
            }
            (')' | ']' | '}', ..) => return Err(Fault::Unopened),
            _ if is_gap(character) => {}
            _ => {
                let turn = self.turn(character);
                self.turns.push(turn.ok_or(Fault::NoTurn)?);
            }
        }
        Ok(())
    }

    fn turn(&mut self, letter: char) -> Option<LayerTurn> {
        let (face, quarters) = match letter {
            'M' => ('L', [0, 1, 0]),
            'E' => ('D', [0, 1, 0]),
            'S' => ('F', [0, 1, 0]),
            'x' | 'X' => ('R', [1, 1, 1]),
            'y' | 'Y' => ('U', [1, 1, 1]),
            'z' | 'Z' => ('F', [1, 1, 1]),
            'a'..='z' => (letter.to_ascii_uppercase(), [1, 1, 0]),
            _ if self.take(&['w']) => (letter, [1, 1, 0]),
            _ => (letter, [1, 0, 0]),
        };
        let face = FACES.find(face)?.try_into().ok()?;
        let (count, is_inverse) = self.suffix();
        let count = u8::try_from(count).ok().filter(|n| (1..4).contains(n))?;
        let count = if is_inverse { 4 - count } else { count };
        // Any other character would be refused too, but not as part of this word.
        let goes_on = |c: char| !is_gap(c) && !"URFDLBurfdlbMESxyzXYZ()[]{}:\"".contains(c);
        (!self.rest.starts_with(goes_on)).then(|| LayerTurn { face, quarters }.times(count))
    }

    /// Replaces the turns in a pair of brackets by those that the brackets and their suffix mean.
    fn close(&mut self, group: &Group) -> Result<(), Fault> {
        let inside = group.text[1..group.text.len() - self.rest.len() - 1].trim();
        let is_lone_wide =
            inside.starts_with(char::is_lowercase) && !inside.starts_with(['x', 'y', 'z']);
        if group.closer == ']' && is_lone_wide && self.turns.len() == group.first + 1 {
            return Err(Fault::WideOrRotation);
        }
        // `x2` is a rotation only where it stands alone, with something after it to rotate.
        let after = self.rest.trim_start();
        let is_rotation = after.len() < self.rest.len()
            && after
                .strip_prefix("x2")
                .is_some_and(|rest| rest.contains(char::is_alphabetic));
        let times = after.strip_prefix(['x', 'X']);
        if times.is_some_and(|rest| rest.starts_with(char::is_numeric)) && !is_rotation {
            return Err(Fault::TimesOrRotation);
        }

        let mut turns = self.turns.split_off(group.first);
        if let Some((mark, before)) = group.middle {
            let (a, b) = turns.split_at(before - group.first);
            let b = if mark == ',' { b } else { &[] };
            turns.extend([inverse(a), inverse(b)].concat());
        }
        if self
            .rest
            .trim_start_matches(['*', '×', '^'])
            .starts_with(char::is_numeric)
        {
            self.take(&['*', '×', '^']);
        }
        let (count, is_inverse) = self.suffix();
        if turns.len().saturating_mul(count) > MAX_TURNS.saturating_sub(self.turns.len()) {
            return Err(Fault::TooLong);
        }
        let turns = if is_inverse { inverse(&turns) } else { turns };
        self.turns.extend(turns.repeat(count));
        Ok(())
    }

    /// Reads a count, which is 1 if there is none, and whether a prime stands before or after it.
    fn suffix(&mut self) -> (usize, bool) {
        let is_inverse = self.take(&['\'']);
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let count = match &self.rest[..self.rest.len() - rest.len()] {
            "" => 1,
            digits => digits.parse().unwrap_or(usize::MAX),
        };
        self.rest = rest;
        (count, is_inverse || self.take(&['\'']))
    }

    /// Skips the next character if it is one of these, and says whether it was.
    fn take(&mut self, characters: &[char]) -> bool {
        let rest = self.rest.strip_prefix(characters);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }
}

fn inverse(turns: &[LayerTurn]) -> Vec<LayerTurn> {
    turns.iter().rev().map(|turn| turn.times(3)).collect()
}
