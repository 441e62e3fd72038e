//! [`Definition`]: the sets and the moves of a puzzle, checked as they are given.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::cycles::Cycles;
use super::effect::{Action, Effect};
use super::error::PermutationError;
use super::legality::{Ban, Restrictions};
use super::mechanism::Mechanism;
use super::notation::{Named, Notebook, Power};
use super::pieces::{Kind, MAX_MODULUS, MAX_PIECES, Set, Stock};
use super::puzzle::PermutationPuzzle;

/// The rules of a [`PermutationPuzzle`] while they are written. [The module](super) has examples.
#[derive(Clone, Debug, Default)]
pub struct Definition {
    stocks: Vec<Stock>,
    /// The sets whose pieces a rule has named by their numbers, which may then no longer change.
    numbered: Vec<Set>,
    notebook: Notebook,
    /// The moves of a solution, unless those are all.
    chosen: Option<Vec<Power>>,
    restrictions: Restrictions,
    is_quarter_turns: bool,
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
        static DEFINED: AtomicUsize = AtomicUsize::new(0);
        let refuse = |fault: String| PermutationError::definition(format!("set {name:?}: {fault}"));
        let within = |count: usize, most: usize, what: &str| match u8::try_from(count) {
            Ok(small) if (1..=most).contains(&count) => Ok(small),
            _ => Err(refuse(format!("{count} {what}, but a set has 1 to {most}"))),
        };
        let last = self.stocks.last().map(|stock| stock.set);
        let set = Set {
            serial: DEFINED.fetch_add(1, Relaxed),
            first_place: last.map_or(0, |set| set.first_place + u16::from(set.len)),
            first_byte: last.map_or(0, Set::end_byte),
            len: within(pieces, u8::MAX.into(), "pieces")?,
            orientations: within(orientations, MAX_MODULUS, "orientations")?,
        };
        if self.stocks.iter().any(|stock| stock.name == name) {
            return Err(refuse("it is defined twice".to_owned()));
        } else if set.places().end > MAX_PIECES {
            return Err(refuse(format!("it makes over {MAX_PIECES} pieces in all")));
        }
        self.stocks.push(Stock::new(set, name));
        self.notebook.widen(set);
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
    /// If a list has the wrong length, an orientation is out of range, or pieces of the set have
    /// been ignored, forbidden or glued by their earlier numbers.
    pub fn solved(
        &mut self,
        set: Set,
        pieces: &[usize],
        orientations: &[usize],
    ) -> Result<(), PermutationError> {
        let place = Stock::find(&self.stocks, set).map_err(PermutationError::definition)?;
        let mut stock = self.stocks[place].clone();
        if self.numbered.contains(&set) {
            let fault = "say what is solved before you ignore, forbid or glue pieces";
            return Err(PermutationError::definition(stock.blame(fault)));
        }
        stock.kinds.clear();
        for &label in pieces.iter().take(set.len()) {
            if stock.kinds.iter().all(|kind| kind.label != label) {
                stock.kinds.push(Kind::new(label));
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
        self.add_cycles(name, &Vec::from_iter(cycles), true)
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
        self.add_cycles(name, &Vec::from_iter(cycles), false)
    }

    /// Adds a move with the effect of some earlier `moves` or rotations, as in `"R U R'"`. It counts as
    /// one move, and so does each of its powers.
    ///
    /// # Errors
    /// If the name is taken, empty or holds white space, or a word is no move.
    pub fn sequence(&mut self, name: &str, moves: &str) -> Result<(), PermutationError> {
        self.add(name, self.compose(moves)?, true)
    }

    /// Lets `name` stand for some earlier `moves` in a scramble. Like a rotation, it is no move of a
    /// solution.
    ///
    /// # Errors
    /// As for [`sequence`](Self::sequence).
    pub fn alias(&mut self, name: &str, moves: &str) -> Result<(), PermutationError> {
        self.add(name, self.compose(moves)?, false)
    }

    /// Leaves solutions only these `moves` and their powers, as in `"R U"` or `"U D R2 L2 F2 B2"`. A
    /// scramble may still hold any move. [The module](super#some-moves-and-some-pieces) has an example.
    ///
    /// # Errors
    /// If a word is no move that has been added.
    pub fn only_moves(&mut self, moves: &str) -> Result<(), PermutationError> {
        self.chosen = Some(self.notebook.read_all(moves)?);
        Ok(())
    }

    /// Counts only each move and its inverse as one move, and no other power: the quarter-turn
    /// metric. A scramble may still hold any power.
    pub fn quarter_turns(&mut self) {
        self.is_quarter_turns = true;
    }

    /// Ignores both the places and the orientations of some `pieces`, by the numbers that they have
    /// [when solved](Self::solved). [The module](super#some-moves-and-some-pieces) has an example.
    ///
    /// # Errors
    /// If the set has no such piece, or is another definition's.
    pub fn ignore(
        &mut self,
        set: Set,
        pieces: impl IntoIterator<Item = usize>,
    ) -> Result<(), PermutationError> {
        self.change(set, pieces, |kind| {
            kind.ignores_place = true;
            kind.ignores_twist |= set.orientations > 1;
        })
    }

    /// Lets these `pieces` end in each other's places, and in those of earlier calls. They must still
    /// be oriented, so they trade no places with pieces that are [wholly ignored](Self::ignore).
    ///
    /// # Errors
    /// As for [`ignore`](Self::ignore).
    pub fn ignore_places(
        &mut self,
        set: Set,
        pieces: impl IntoIterator<Item = usize>,
    ) -> Result<(), PermutationError> {
        self.change(set, pieces, |kind| kind.ignores_place = true)
    }

    /// Lets these `pieces` end in any orientation.
    ///
    /// # Errors
    /// As for [`ignore`](Self::ignore).
    pub fn ignore_orientations(
        &mut self,
        set: Set,
        pieces: impl IntoIterator<Item = usize>,
    ) -> Result<(), PermutationError> {
        self.change(set, pieces, |kind| {
            kind.ignores_twist |= set.orientations > 1;
        })
    }

    /// Makes every move illegal that would leave one of these `pieces` in a `place` of the set, as on
    /// Square-1. [The module](super#illegal-moves) has an example.
    ///
    /// # Errors
    /// If the set has no such place or piece, has one of the pieces there when it is solved, or is
    /// another definition's.
    pub fn forbid(
        &mut self,
        set: Set,
        place: usize,
        pieces: impl IntoIterator<Item = usize>,
    ) -> Result<(), PermutationError> {
        let (index, kinds) = self.kinds(set, pieces)?;
        let ban = Ban::new(&self.stocks[index], place, kinds);
        self.restrictions
            .ban(ban.map_err(PermutationError::definition)?);
        Ok(())
    }

    /// Joins some `pieces`, each given as its set and its number, as on a bandaged cube. A move is then
    /// legal only if it shifts or twists all of them or none.
    ///
    /// # Errors
    /// If a set has no such piece, or is another definition's.
    pub fn glue(
        &mut self,
        pieces: impl IntoIterator<Item = (Set, usize)>,
    ) -> Result<(), PermutationError> {
        let mut block = Vec::new();
        for (set, piece) in pieces {
            let (_, kinds) = self.kinds(set, [piece])?;
            block.push((set, kinds[0]));
        }
        self.restrictions.glue(&block);
        Ok(())
    }

    /// The puzzle.
    ///
    /// # Errors
    /// If it has no set or over 4,096 moves, other moves have taken every name for some power, or
    /// [pieces that look alike differ in what is legal](super#illegal-moves).
    pub fn build(&self) -> Result<PermutationPuzzle, PermutationError> {
        if self.stocks.is_empty() {
            let reason = "a puzzle needs a set of pieces".to_owned();
            return Err(PermutationError::definition(reason));
        }
        let restrictions = self.restrictions.clone();
        let checked = restrictions.check(&self.stocks);
        checked.map_err(PermutationError::definition)?;
        let mut notebook = self.notebook.clone();
        if !restrictions.has_glue() {
            notebook.forget_spins();
        }
        let chosen = self.chosen.clone().unwrap_or_else(|| notebook.moves());
        let turns = notebook.turns(&chosen, self.is_quarter_turns);
        let turns = turns.map_err(PermutationError::definition)?;
        let stocks = self.stocks.clone();
        let mechanism = Mechanism::new(stocks, notebook, chosen, turns, restrictions);
        Ok(PermutationPuzzle(mechanism.into()))
    }

    /// The place of `set` among the stocks, and the kinds of the `pieces`.
    fn kinds(
        &mut self,
        set: Set,
        pieces: impl IntoIterator<Item = usize>,
    ) -> Result<(usize, Vec<u8>), PermutationError> {
        let index = Stock::find(&self.stocks, set).map_err(PermutationError::definition)?;
        let kinds = pieces
            .into_iter()
            .map(|label| self.stocks[index].kind(label));
        let kinds: Result<_, _> = kinds.collect();
        let kinds = kinds.map_err(PermutationError::definition)?;
        if !self.numbered.contains(&set) {
            self.numbered.push(set);
        }
        Ok((index, kinds))
    }

    fn change(
        &mut self,
        set: Set,
        pieces: impl IntoIterator<Item = usize>,
        change: impl Fn(&mut Kind),
    ) -> Result<(), PermutationError> {
        let (index, kinds) = self.kinds(set, pieces)?;
        for kind in kinds {
            change(&mut self.stocks[index].kinds[usize::from(kind)]);
        }
        Ok(())
    }

    fn rest(&self) -> Action {
        let points = self.stocks.iter().flat_map(|stock| stock.set.points());
        Action::new(Effect(points.collect()), Vec::new())
    }

    fn compose(&self, moves: &str) -> Result<Action, PermutationError> {
        let powers = self.notebook.read_all(moves)?.into_iter();
        let actions = powers.map(|power| self.notebook.action(power));
        Ok(actions.fold(self.rest(), |so_far, next| so_far.then(&next)))
    }

    fn add_cycles(
        &mut self,
        name: &str,
        cycles: &[Cycles],
        is_move: bool,
    ) -> Result<(), PermutationError> {
        let mut action = self.rest();
        let mut is_left = vec![false; action.spins.len()];
        for cycles in cycles {
            Stock::find(&self.stocks, cycles.set)
                .and_then(|index| cycles.enter(&self.stocks[index], &mut action, &mut is_left))
                .map_err(|fault| blame_move(name, &fault))?;
        }
        self.add(name, Action::new(action.effect, action.spins), is_move)
    }

    fn add(&mut self, name: &str, action: Action, is_move: bool) -> Result<(), PermutationError> {
        let named = Named {
            name: name.to_owned(),
            action,
            is_move,
        };
        let added = self.notebook.add(named);
        added.map_err(|fault| blame_move(name, &fault))
    }
}

fn blame_move(name: &str, fault: &str) -> PermutationError {
    PermutationError::definition(format!("move {name:?}: {fault}"))
}
