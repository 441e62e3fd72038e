//! Definitions in the ksolve format. `floppy.tws` explains its core, and `docs/twisty.md` the rest.

use std::collections::{HashSet, VecDeque};
use std::io::BufRead;

use fewest::permutation::{Cycles, Definition};

use crate::common::console::Result;
use crate::common::lines::Lines;
use crate::ksolve::{self, Dialect, Fault, KsolveError, Part, Pieces, Sets, at, number};

pub(crate) struct Rules {
    pub definition: Definition,
    pub sets: Sets,
    pub dialect: Dialect,
}

/// What may name pieces or moves that are defined further down, each with its line.
#[derive(Default)]
struct Postponed {
    /// A set's name, a place and some pieces.
    illegal: Vec<(u64, String, usize, Vec<usize>)>,
    blocks: Vec<(u64, Vec<Part>)>,
    sequences: Vec<Sequence>,
}

/// A `MoveSequence` or a `MoveAlias`.
struct Sequence {
    line: u64,
    name: String,
    moves: String,
    is_move: bool,
}

impl Rules {
    pub(crate) fn read(lines: &mut Lines<impl BufRead>, dialect: Dialect) -> Result<Self> {
        let mut rules = Self {
            definition: Definition::new(),
            sets: Sets::new(),
            dialect,
        };
        let mut later = Postponed::default();
        let mut has_solved = false;
        while let Some(text) = ksolve::next_line(lines)? {
            let line = lines.number;
            let words: Vec<_> = text.split_whitespace().collect();
            let mut block = || ksolve::block(words[0], lines, &rules.sets);
            match words[..] {
                ["Solved" | "StartState"] if has_solved => {
                    return Err(at(line, Fault::SolvedTwice).into());
                }
                ["Solved" | "StartState"] => {
                    has_solved = true;
                    for part in block()? {
                        rules.solve(&part).map_err(|fault| at(part.line, fault))?;
                    }
                }
                [keyword @ ("Move" | "MoveTransformation"), name] => {
                    let parts = block()?;
                    rules.add_move((line, name), &parts, ksolve::first_piece(keyword))?;
                }
                ["Block"] => later.blocks.push((line, block()?)),
                _ => rules
                    .add_line((line, &words), &mut later)
                    .map_err(|fault| at(line, fault))?,
            }
        }
        rules.finish(later)?;
        Ok(rules)
    }

    /// Takes a line that begins no block.
    fn add_line(
        &mut self,
        (line, words): (u64, &[&str]),
        later: &mut Postponed,
    ) -> Result<(), Fault> {
        match *words {
            ["Name", ..] => {}
            ["Set", name, count, orientations] => {
                let count = number(count, 0)?;
                let orientations = number(orientations, 0)?;
                let set = self.definition.set(name, count, orientations)?;
                let pieces = Pieces {
                    set,
                    orientations,
                    solved: (1..=count).collect(),
                    is_twisted: false,
                    unoriented: HashSet::new(),
                };
                self.definition.solved(set, &pieces.solved, &[])?;
                self.sets.insert(name.to_owned(), pieces);
            }
            ["Illegal", name, place, ref pieces @ ..] if !pieces.is_empty() => {
                let pieces = pieces.iter().map(|word| number(word, 0));
                let pieces = pieces.collect::<Result<_, _>>()?;
                later
                    .illegal
                    .push((line, name.to_owned(), number(place, 1)? - 1, pieces));
            }
            [
                keyword @ ("MoveSequence" | "MoveAlias"),
                name,
                ref moves @ ..,
            ] if !moves.is_empty() => {
                later.sequences.push(Sequence {
                    line,
                    name: name.to_owned(),
                    moves: moves.join(" "),
                    is_move: keyword == "MoveSequence" && !self.is_rotation(name),
                });
            }
            _ => return Err(misuse(words[0])),
        }
        Ok(())
    }

    fn solve(&mut self, part: &Part) -> Result<(), Fault> {
        let pieces = self
            .sets
            .get_mut(&part.name)
            .ok_or_else(|| Fault::NoSet(part.name.clone()))?;
        let twists = part.twists(pieces);
        self.definition.solved(pieces.set, &part.pieces, &twists)?;
        self.definition
            .ignore_orientations(pieces.set, part.unoriented())?;
        pieces.solved.clone_from(&part.pieces);
        pieces.is_twisted = twists.iter().any(|&twist| twist > 0);
        pieces.unoriented.extend(part.unoriented());
        let mut given = part.pieces.iter().zip(&part.orientations);
        match given.find(|(piece, twist)| twist.is_some() && pieces.unoriented.contains(piece)) {
            Some((&piece, _)) => Err(Fault::PartlyUnoriented(piece)),
            None => Ok(()),
        }
    }

    fn add_move(
        &mut self,
        (line, name): (u64, &str),
        parts: &[Part],
        first: usize,
    ) -> Result<(), KsolveError> {
        let cycles = |part: &Part| {
            self.cycles(part, first)
                .map_err(|fault| at(part.line, fault))
        };
        let cycles = parts.iter().map(cycles).collect::<Result<Vec<_>, _>>()?;
        let added = if self.is_rotation(name) {
            self.definition.rotation(name, cycles)
        } else {
            self.definition.turn(name, cycles)
        };
        added.map_err(|error| at(line, error))
    }

    /// A move lists, for each place, the place that its piece comes from. Where the `first` of those is
    /// 0, its orientations go by the place that a piece reaches, and else by the one that it leaves.
    fn cycles(&self, part: &Part, first: usize) -> Result<Cycles, Fault> {
        let count = part.pieces.len();
        if let Some(missing) = (0..count).find(|place| !part.pieces.contains(&(place + 1))) {
            return Err(Fault::Missing {
                first,
                last: first + count - 1,
                missing: first + missing,
            });
        }
        let sources = part.pieces.iter().map(|place| place - 1);
        let listed: Option<Vec<_>> = part.orientations.iter().copied().collect();
        let mut twists = listed.ok_or(Fault::Wildcard)?;
        if first == 0 && twists.len() == count {
            for (source, twist) in sources.clone().zip(twists.clone()) {
                twists[source] = twist;
            }
        }
        Ok(self.sets[&part.name].set.permutation(sources).twist(twists))
    }

    fn finish(&mut self, later: Postponed) -> Result<(), KsolveError> {
        for (line, name, place, pieces) in later.illegal {
            let set = self
                .sets
                .get(&name)
                .ok_or_else(|| at(line, Fault::NoSet(name)))?
                .set;
            self.definition
                .forbid(set, place, pieces)
                .map_err(|error| at(line, error))?;
        }
        for (line, parts) in later.blocks {
            if let Some(part) = parts.iter().find(|part| !part.orientations.is_empty()) {
                return Err(at(
                    part.line,
                    Fault::Form("one line of pieces for each set of a Block"),
                ));
            }
            let pieces = parts.iter().flat_map(|part| {
                let set = self.sets[&part.name].set;
                part.pieces.iter().map(move |&piece| (set, piece))
            });
            self.definition
                .glue(pieces)
                .map_err(|error| at(line, error))?;
        }
        self.add_sequences(later.sequences.into())
    }

    /// Adds each after those that it uses.
    fn add_sequences(&mut self, mut waiting: VecDeque<Sequence>) -> Result<(), KsolveError> {
        let mut begun = Vec::new();
        while let Some(next) = begun.pop().or_else(|| waiting.pop_front()) {
            let used = waiting.iter().position(|other| next.uses(&other.name));
            if let Some(used) = used.and_then(|place| waiting.remove(place)) {
                begun.extend([next, used]);
                continue;
            }
            let added = if next.is_move {
                self.definition.sequence(&next.name, &next.moves)
            } else {
                self.definition.alias(&next.name, &next.moves)
            };
            added.map_err(|error| at(next.line, error))?;
        }
        Ok(())
    }

    /// Whether a move of this name turns the whole puzzle, like `x`, `y2` or `UFRv`.
    fn is_rotation(&self, name: &str) -> bool {
        let axis = name.strip_suffix(['2', '\'']).unwrap_or(name);
        let grip = name.strip_suffix('v').filter(|grip| !grip.is_empty());
        let is_grip = |grip: &str| grip.chars().all(|c| c.is_ascii_uppercase() || c == '_');
        self.dialect == Dialect::Twsearch
            && (matches!(axis, "x" | "y" | "z") || grip.is_some_and(is_grip))
    }
}

impl Sequence {
    /// Whether one of its words may be a power of another sequence, which has this `name`.
    fn uses(&self, name: &str) -> bool {
        let mut exponents = self
            .moves
            .split(' ')
            .filter_map(|word| word.strip_prefix(name));
        exponents.any(|rest| rest.chars().all(|c| c.is_ascii_digit() || c == '\''))
    }
}

/// What is wrong with a line that begins with this `keyword` and is not understood.
fn misuse(keyword: &str) -> Fault {
    Fault::Form(match keyword {
        "Set" => "Set NAME PIECES ORIENTATIONS",
        "Move" | "MoveTransformation" => "a move's name as one word",
        "MoveSequence" | "MoveAlias" => "a name and then its moves, on one line",
        "Illegal" => "Illegal SET PLACE PIECE...",
        "Solved" | "StartState" | "Block" => "this keyword on a line of its own",
        _ => {
            let known = "a definition has Name, Set, Solved, StartState, Move, MoveTransformation, \
                         MoveSequence, MoveAlias, Illegal and Block, and scrambles go on stdin";
            return Fault::Unsupported(keyword.to_owned(), known);
        }
    })
}
