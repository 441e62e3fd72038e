//! [`Definition`]: the sets and the moves of a puzzle, checked as they are given.

use super::effect::{Effect, Point};
use super::notation::{MAX_TURNS, Named, Notebook};
use super::pieces::{MAX_MODULUS, Stock};
use super::{PermutationError, PermutationPuzzle, Set};

/// A longer list of places or twists is wrong in any case, so no more of it is read.
const MAX_PIECES: usize = 1000;

/// The rules of a [`PermutationPuzzle`] while they are written. [The module](super) has examples.
#[derive(Clone, Debug, Default)]
pub struct Definition {
    stocks: Vec<Stock>,
    /// An effect covers the sets that there were when it was given.
    named: Vec<Named>,
    is_quarter_turns: bool,
}

/// What a move does to some pieces of one set, from [`Set::cycle`] or [`Set::permutation`].
#[derive(Clone, Debug)]
#[must_use = "cycles do nothing until they are given to a definition"]
pub struct Cycles {
    set: Set,
    places: Vec<usize>,
    twists: Vec<usize>,
    /// Whether the places are the sources of all places, and not one cycle.
    are_sources: bool,
}

impl Set {
    /// The piece in each of these places goes to the next, and the last to the first. A cycle of one
    /// place can [twist](Cycles::twist) a piece where it is.
    pub fn cycle(self, places: impl IntoIterator<Item = usize>) -> Cycles {
        Cycles {
            set: self,
            places: places.into_iter().take(MAX_PIECES).collect(),
            twists: Vec::new(),
            are_sources: false,
        }
    }

    /// All cycles of the set at once: place `i` takes the piece from place `sources[i]`.
    pub fn permutation(self, sources: impl IntoIterator<Item = usize>) -> Cycles {
        Cycles {
            are_sources: true,
            ..self.cycle(sources)
        }
    }
}

impl Cycles {
    /// What each piece gains in orientation, by the place that it *leaves*: in the order of a
    /// [cycle](Set::cycle)'s places, or from place 0 on for a [permutation](Set::permutation).
    pub fn twist(mut self, amounts: impl IntoIterator<Item = usize>) -> Self {
        self.twists = amounts.into_iter().take(MAX_PIECES).collect();
        self
    }

    /// Enters them in `effect`. No piece may leave a place that `is_left` already.
    fn enter(
        &self,
        stock: &Stock,
        effect: &mut Effect,
        is_left: &mut [bool],
    ) -> Result<(), String> {
        let (given, len) = (self.places.len(), self.set.len());
        if self.are_sources && given != len {
            return Err(stock.blame(&format!("{given} pieces for {len} places")));
        }
        let is_left = &mut is_left[self.set.places()];
        for &place in &self.places {
            let fault = match is_left.get_mut(place).map(|is| std::mem::replace(is, true)) {
                Some(false) => continue,
                Some(true) => "is listed twice".to_owned(),
                None => format!("is not one of its {len}"),
            };
            return Err(stock.blame(&format!("place {place}, counted from 0, {fault}")));
        }
        let twists = stock.twists(&self.twists, given)?;
        let points: Vec<Point> = self.set.points().collect();
        for (i, &from) in self.places.iter().enumerate() {
            let (to, twist) = if self.are_sources {
                (i, twists[from])
            } else {
                (self.places[(i + 1) % given], twists[i])
            };
            effect.0[self.set.places()][to] = points[from].twisted(twist);
        }
        Ok(())
    }
}

impl Definition {
    /// No sets and no moves.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a set of so many `pieces`, each of which has so many `orientations`: 1 if it cannot be
    /// twisted. When it is solved, piece `i` is in place `i` with orientation 0.
    ///
    /// # Errors
    /// If the name is taken, or a number is 0 or past a [limit](super#limits).
    pub fn set(
        &mut self,
        name: &str,
        pieces: usize,
        orientations: usize,
    ) -> Result<Set, PermutationError> {
        let refuse = |fault: String| PermutationError::definition(format!("set {name:?}: {fault}"));
        let within = |count: usize, most: usize, what: &str| match u8::try_from(count) {
            Ok(small) if (1..=most).contains(&count) => Ok(small),
            _ => Err(refuse(format!("{count} {what}, but a set has 1 to {most}"))),
        };
        let last = self.stocks.last().map(|stock| stock.set);
        let set = Set {
            first_place: last.map_or(0, |set| set.first_place + u16::from(set.len)),
            first_byte: last.map_or(0, |set| set.bytes().end),
            len: within(pieces, u8::MAX.into(), "pieces")?,
            orientations: within(orientations, MAX_MODULUS, "orientations")?,
        };
        if self.stocks.iter().any(|stock| stock.name == name) {
            return Err(refuse("it is defined twice".to_owned()));
        } else if set.places().end > MAX_PIECES {
            return Err(refuse(format!("it makes over {MAX_PIECES} pieces in all")));
        }
        self.stocks.push(Stock::new(set, name));
        Ok(set)
    }

    /// Says which piece is in each place of a solved `set`, and in which orientation; no
    /// `orientations` at all means 0 for each. Pieces can have any numbers, and those with equal
    /// numbers look alike.
    ///
    /// ```
    /// use fewest::permutation::Definition;
    ///
    /// let mut rules = Definition::new();
    /// let beads = rules.set("beads", 4, 1)?;
    /// rules.solved(beads, &[1, 2, 1, 2], &[])?;
    /// rules.turn("R", [beads.cycle(0..4)])?;
    /// let necklace = rules.build()?;
    /// assert_eq!(necklace.scramble("R2")?, necklace.solved());
    /// # Ok::<(), fewest::permutation::PermutationError>(())
    /// ```
    ///
    /// # Errors
    /// If a list has the wrong length, or an orientation is out of range.
    pub fn solved(
        &mut self,
        set: Set,
        pieces: &[usize],
        orientations: &[usize],
    ) -> Result<(), PermutationError> {
        let place = Stock::find(&self.stocks, set).map_err(PermutationError::definition)?;
        let mut stock = self.stocks[place].clone();
        stock.labels.clear();
        for &label in pieces.iter().take(set.len()) {
            if !stock.labels.contains(&label) {
                stock.labels.push(label);
            }
        }
        let solved = stock.pieces(pieces, orientations);
        stock.solved = solved.map_err(PermutationError::definition)?;
        self.stocks[place] = stock;
        Ok(())
    }

    /// Adds a move, which does all its `cycles` at once. Each of its powers is a move too: `M2` is
    /// `M` twice, `M'` its inverse, and `M2'` the inverse twice.
    ///
    /// # Errors
    /// If the name is taken, empty or holds white space, a place is out of range or listed twice, or
    /// the twists do not fit.
    pub fn turn(
        &mut self,
        name: &str,
        cycles: impl IntoIterator<Item = Cycles>,
    ) -> Result<(), PermutationError> {
        self.add(name, &Vec::from_iter(cycles), true)
    }

    /// Adds a rotation of the whole puzzle. A scramble may hold it, and it moves the pieces as its
    /// `cycles` say, but it is no move of a solution. A solved puzzle that has been rotated does not count
    /// as solved: the turns have to bring it back.
    ///
    /// # Errors
    /// As for [`turn`](Self::turn).
    pub fn rotation(
        &mut self,
        name: &str,
        cycles: impl IntoIterator<Item = Cycles>,
    ) -> Result<(), PermutationError> {
        self.add(name, &Vec::from_iter(cycles), false)
    }

    /// Counts only each move and its inverse as one move, and no other power: the quarter-turn
    /// metric. A scramble may still hold any power.
    pub fn quarter_turns(&mut self) {
        self.is_quarter_turns = true;
    }

    /// The puzzle.
    ///
    /// # Errors
    /// If it has no set or over 4,096 moves, or other moves have taken every name for some power.
    pub fn build(&self) -> Result<PermutationPuzzle, PermutationError> {
        if self.stocks.is_empty() {
            let reason = "a puzzle needs a set of pieces".to_owned();
            return Err(PermutationError::definition(reason));
        }
        let (mut named, identity) = (self.named.clone(), self.identity());
        for Named { effect, .. } in &mut named {
            effect.0.extend_from_slice(&identity.0[effect.0.len()..]);
        }
        let notebook = Notebook::new(named);
        let turns = notebook.turns(self.is_quarter_turns);
        let turns = turns.map_err(PermutationError::definition)?;
        Ok(PermutationPuzzle::new(self.stocks.clone(), notebook, turns))
    }

    fn identity(&self) -> Effect {
        Effect(self.stocks.iter().flat_map(|s| s.set.points()).collect())
    }

    fn add(
        &mut self,
        name: &str,
        cycles: &[Cycles],
        is_move: bool,
    ) -> Result<(), PermutationError> {
        let refuse = |fault: &str| PermutationError::definition(format!("move {name:?}: {fault}"));
        if name.is_empty() || name.contains(|c: char| c.is_whitespace() || c.is_control()) {
            return Err(refuse("a name is one word"));
        } else if self.named.iter().any(|named| named.name == name) {
            return Err(refuse("it is defined twice"));
        } else if self.named.len() == MAX_TURNS {
            return Err(refuse(&format!("it makes over {MAX_TURNS} moves")));
        }
        let mut effect = self.identity();
        let mut is_left = vec![false; effect.0.len()];
        for cycles in cycles {
            Stock::find(&self.stocks, cycles.set)
                .and_then(|place| cycles.enter(&self.stocks[place], &mut effect, &mut is_left))
                .map_err(|fault| refuse(&fault))?;
        }
        self.named.push(Named {
            name: name.to_owned(),
            effect,
            is_move,
        });
        Ok(())
    }
}
