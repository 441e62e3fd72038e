//! [`PermutationPuzzle`] and its positions: the rules, as every solver takes them.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::count::Count;
use super::error::PermutationError;
use super::mechanism::{Mechanism, Turn};
use super::meter::Meter;
use super::pieces::{Piece, Set, Stock};
use super::shuffle::Shuffle;
use crate::budget::{Budget, Limits};
use crate::puzzle::{Puzzle, Reversible};

/// Which piece is in each place of a [`PermutationPuzzle`], and how it is twisted. The puzzle makes
/// positions and [reads](PermutationPuzzle::pieces) them. Only it and its clones take them.
#[derive(Clone, Debug)]
pub struct Position {
    pub(super) bytes: Box<[u8]>,
    /// The serial number of its puzzle.
    puzzle: usize,
    /// Whether moves of a solution alone have led here, so that it is in the group.
    pub(super) is_scrambled: bool,
}

impl PartialEq for Position {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for Position {}

impl Hash for Position {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(&self.bytes);
    }
}

/// A puzzle whose moves permute and twist pieces, built by a [`Definition`](super::Definition).
///
/// Every solver of [`Search`](crate::Search) works on it, and a
/// [`PermutationSolver`](super::PermutationSolver) is the fastest. Clones share their tables.
#[derive(Clone)]
pub struct PermutationPuzzle(pub(super) Arc<Mechanism>);

impl PermutationPuzzle {
    /// The solved position.
    #[must_use]
    pub fn solved(&self) -> Position {
        Position {
            bytes: self.0.solved.clone(),
            puzzle: self.0.serial,
            is_scrambled: true,
        }
    }

    /// The position after some `moves` from the solved one, as in `"R U2 F'"`.
    ///
    /// # Errors
    /// As for [`play`](Self::play).
    pub fn scramble(&self, moves: &str) -> Result<Position, PermutationError> {
        self.play(&self.solved(), moves)
    }

    /// The position after some `moves` from `start`. White space parts them, and each is the name of
    /// a move or a rotation, then an optional exponent, and then a `'` for the inverse. Where that can
    /// be read in two ways, the longer name wins.
    ///
    /// # Errors
    /// If a word is no move or is illegal where it stands, or `start` is a position of another puzzle.
    pub fn play(&self, start: &Position, moves: &str) -> Result<Position, PermutationError> {
        self.validate(start).map_err(PermutationError::position)?;
        let mut position = start.clone();
        let Mechanism {
            notebook,
            restrictions,
            ..
        } = &*self.0;
        let words = moves.split_whitespace().enumerate();
        for ((index, word), power) in words.zip(notebook.read_all(moves)?) {
            let action = notebook.action(power);
            // A rotation parts no pieces, even if it leaves some of them in their places.
            let is_legal = if notebook.is_move(power) {
                restrictions.allow(&position.bytes, &action)
            } else {
                restrictions.keep_places(&position.bytes, &action)
            };
            if !is_legal {
                let word = word.to_owned();
                return Err(PermutationError::IllegalMove { word, index });
            }
            let sets = self.0.stocks.iter().map(|stock| stock.set);
            position.bytes = Shuffle::new(sets, &action.effect).child(&position.bytes);
            position.is_scrambled &= self.0.chosen.iter().any(|&chosen| power.repeats(chosen));
        }
        Ok(position)
    }

    /// `position`, but with these `pieces` in the places of `set`, by the numbers that they have
    /// [when solved](super::Definition::solved). No `orientations` at all means 0 for each.
    ///
    /// ```
    /// use fewest::SearchError;
    /// use fewest::permutation::{Definition, PermutationSolver};
    ///
    /// let mut rules = Definition::new();
    /// let balls = rules.set("balls", 5, 1)?;
    /// rules.turn("A", [balls.cycle([0, 1, 2])])?;
    /// rules.turn("B", [balls.cycle([2, 3, 4])])?;
    /// let puzzle = rules.build()?;
    ///
    /// let swapped = puzzle.arrange(&puzzle.solved(), balls, &[1, 0, 2, 3, 4], &[])?;
    /// let answer = PermutationSolver::new(&puzzle).solve(&swapped);
    /// assert!(matches!(answer, Err(SearchError::Unsolvable { .. })));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If those are not the set's pieces, one is in a forbidden place, an orientation is out of range, or
    /// the position or the set is another puzzle's.
    pub fn arrange(
        &self,
        position: &Position,
        set: Set,
        pieces: &[usize],
        orientations: &[usize],
    ) -> Result<Position, PermutationError> {
        let stock = self.stock(position, set)?;
        let pieces = stock.pieces(pieces, orientations);
        let pieces = pieces.map_err(PermutationError::position)?;
        stock.check(&pieces).map_err(PermutationError::position)?;
        let mut bytes = position.bytes.clone();
        set.write(&mut bytes, &stock.seen(&pieces));
        let checked = self.0.restrictions.check_places(stock, &bytes);
        checked.map_err(PermutationError::position)?;
        Ok(Position {
            bytes,
            puzzle: self.0.serial,
            is_scrambled: false,
        })
    }

    /// The number and the orientation of the piece in each place of `set`. An ignored orientation is
    /// given as 0, and pieces that may trade places all have the number of the first.
    ///
    /// # Errors
    /// If the position or the set is another puzzle's.
    pub fn pieces(
        &self,
        position: &Position,
        set: Set,
    ) -> Result<Vec<(usize, usize)>, PermutationError> {
        let stock = self.stock(position, set)?;
        let numbers = |piece: Piece| (stock.label(piece.kind), piece.twist.unwrap_or(0).into());
        Ok(set.read(&position.bytes).into_iter().map(numbers).collect())
    }

    /// The name of a move, as [`play`](Self::play) reads it.
    ///
    /// # Panics
    /// It may, if the move is another puzzle's.
    #[must_use]
    pub fn name(&self, turn: Turn) -> &str {
        &self.0.names[turn.index()]
    }

    /// The [names](Self::name) of some moves, with spaces between them.
    #[must_use]
    pub fn format(&self, turns: &[Turn]) -> String {
        let names: Vec<_> = turns.iter().map(|&turn| self.name(turn)).collect();
        names.join(" ")
    }

    /// How many positions can be solved. `None` if some pieces look alike, something is ignored, or
    /// moves can be illegal.
    ///
    /// It works out the whole [group](super#what-is-proved-unsolvable), however long that takes.
    /// [`PermutationSolver::count`](super::PermutationSolver::count) does so under limits.
    ///
    /// # Panics
    /// If the system has no memory for the group.
    #[must_use]
    pub fn count(&self) -> Option<Count> {
        self.0.is_countable().then(|| {
            let mut budget = Budget::new(&Limits::NONE);
            let found = self
                .0
                .find_invariants(&mut Meter::new(&mut budget, u64::MAX));
            found.expect("there is memory for the group").count()
        })
    }

    fn stock(&self, position: &Position, set: Set) -> Result<&Stock, PermutationError> {
        let stocks = &self.0.stocks;
        let place = self
            .validate(position)
            .and_then(|()| Stock::find(stocks, set));
        Ok(&stocks[place.map_err(PermutationError::position)?])
    }
}

impl Puzzle for PermutationPuzzle {
    type State = Position;
    type Move = Turn;

    #[inline]
    fn moves(&self, position: &Position) -> impl IntoIterator<Item = Turn> {
        let turns = self.0.turns();
        turns.filter(|&turn| self.0.is_legal(&position.bytes, turn))
    }

    #[inline]
    fn apply(&self, position: &Position, turn: Turn) -> Position {
        Position {
            bytes: self.0.shuffles[turn.index()].child(&position.bytes),
            ..*position
        }
    }

    #[inline]
    fn is_goal(&self, position: &Position) -> bool {
        position.bytes == self.0.solved
    }

    fn validate(&self, position: &Position) -> Result<(), String> {
        if position.puzzle != self.0.serial {
            return Err("the position is of another puzzle".to_owned());
        }
        Ok(())
    }

    fn is_unsolvable(&self, position: &Position) -> bool {
        !position.is_scrambled
            && self.validate(position).is_ok()
            && self.0.is_quickly_refused(&position.bytes)
    }

    #[inline]
    fn undo(&self, _: &Position, turn: Turn) -> Option<Turn> {
        Some(self.0.inverses[turn.index()])
    }

    #[inline]
    fn heap_bytes(&self, position: &Position) -> usize {
        position.bytes.len()
    }
}

impl Reversible for PermutationPuzzle {
    fn goals(&self) -> impl IntoIterator<Item = Position> {
        [self.solved()]
    }

    #[inline]
    fn predecessors(&self, position: &Position) -> impl IntoIterator<Item = (Position, Turn)> {
        let turns = self.moves(position).into_iter();
        turns.map(|turn| (self.apply(position, turn), self.0.inverses[turn.index()]))
    }
}

impl fmt::Debug for PermutationPuzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sets: Vec<_> = self.0.stocks.iter().map(|stock| &stock.name).collect();
        f.debug_struct("PermutationPuzzle")
            .field("sets", &sets)
            .field("moves", &self.0.names)
            .finish_non_exhaustive()
    }
}
