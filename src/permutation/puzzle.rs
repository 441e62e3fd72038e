//! [`PermutationPuzzle`]: the rules, as every solver takes them.

use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::effect::Effect;
use super::group::Invariants;
use super::notation::Notebook;
use super::pieces::{Piece, Stock};
use super::shuffle::Shuffle;
use super::{Count, PermutationError, Position, Set};
use crate::{Puzzle, Reversible};

/// A move of a [`PermutationPuzzle`], which can [name](PermutationPuzzle::name) it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Turn(pub(super) u16);

/// A puzzle whose moves permute and twist pieces, built by a [`Definition`](super::Definition).
///
/// Every solver of [`Search`](crate::Search) works on it, and a
/// [`PermutationSolver`](super::PermutationSolver) is the fastest. Clones share their tables.
#[derive(Clone)]
pub struct PermutationPuzzle(pub(super) Arc<Mechanism>);

pub(super) struct Mechanism {
    pub stocks: Vec<Stock>,
    pub solved: Box<[u8]>,
    /// For each turn, in move order: what it does, its inverse and its name.
    pub shuffles: Vec<Shuffle>,
    pub inverses: Vec<Turn>,
    names: Vec<String>,
    /// A number that no other puzzle has.
    serial: usize,
    notebook: Notebook,
    invariants: OnceLock<Invariants>,
}

/// The bytes of the position in which each set is solved.
pub(super) fn solved_bytes(stocks: &[Stock]) -> Box<[u8]> {
    let mut bytes = vec![0; stocks.last().map_or(0, |stock| stock.set.bytes().end)];
    for stock in stocks {
        stock.set.write(&mut bytes, &stock.solved);
    }
    bytes.into()
}

impl PermutationPuzzle {
    /// The inverse of each of the `turns` is one of them.
    pub(super) fn new(
        stocks: Vec<Stock>,
        notebook: Notebook,
        turns: Vec<(String, Effect)>,
    ) -> Self {
        static BUILT: AtomicUsize = AtomicUsize::new(0);
        let (names, effects): (Vec<_>, Vec<_>) = turns.into_iter().unzip();
        let numbers: HashMap<_, _> = effects.iter().zip((0..).map(Turn)).collect();
        let shuffle = |effect| Shuffle::new(stocks.iter().map(|stock| stock.set), effect);
        Self(Arc::new(Mechanism {
            solved: solved_bytes(&stocks),
            shuffles: effects.iter().map(shuffle).collect(),
            inverses: effects.iter().map(|e| numbers[&e.inverse()]).collect(),
            names,
            serial: BUILT.fetch_add(1, Relaxed),
            notebook,
            stocks,
            invariants: OnceLock::new(),
        }))
    }

    /// The solved position.
    #[must_use]
    pub fn solved(&self) -> Position {
        Position {
            bytes: self.0.solved.clone(),
            scrambled_by: Some(self.0.serial),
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
    /// If a word is no move, or `start` is a position of another puzzle.
    pub fn play(&self, start: &Position, moves: &str) -> Result<Position, PermutationError> {
        self.validate(start).map_err(PermutationError::position)?;
        let mut position = start.clone();
        for (index, word) in moves.split_whitespace().enumerate() {
            let Some((named, exponent)) = self.0.notebook.read(word) else {
                let word = word.to_owned();
                return Err(PermutationError::UnknownMove { word, index });
            };
            let sets = self.0.stocks.iter().map(|stock| stock.set);
            let shuffle = Shuffle::new(sets, &named.effect.power(exponent));
            shuffle.apply(&position.bytes.clone(), &mut position.bytes);
            position.scrambled_by.take_if(|_| !named.is_move);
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
    /// If those are not the set's pieces, an orientation is out of range, or the position or the set
    /// is another puzzle's.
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
        set.write(&mut bytes, &pieces);
        Ok(Position {
            bytes,
            scrambled_by: None,
        })
    }

    /// The number and the orientation of the piece in each place of `set`.
    ///
    /// # Errors
    /// If the position or the set is another puzzle's.
    pub fn pieces(
        &self,
        position: &Position,
        set: Set,
    ) -> Result<Vec<(usize, usize)>, PermutationError> {
        let labels = &self.stock(position, set)?.labels;
        let numbers = |piece: Piece| (labels[usize::from(piece.kind)], piece.twist.into());
        Ok(set.read(&position.bytes).into_iter().map(numbers).collect())
    }

    /// The name of a move, as [`play`](Self::play) reads it.
    ///
    /// # Panics
    /// It may, if the move is another puzzle's.
    #[must_use]
    pub fn name(&self, turn: Turn) -> &str {
        &self.0.names[usize::from(turn.0)]
    }

    /// The [names](Self::name) of some moves, with spaces between them.
    #[must_use]
    pub fn format(&self, turns: &[Turn]) -> String {
        let names: Vec<_> = turns.iter().map(|&turn| self.name(turn)).collect();
        names.join(" ")
    }

    /// How many positions can be solved. `None` if some pieces look alike.
    #[must_use]
    pub fn count(&self) -> Option<Count> {
        let all_differ = self.0.stocks.iter().all(Stock::all_differ);
        all_differ.then(|| self.invariants().count())
    }

    fn stock(&self, position: &Position, set: Set) -> Result<&Stock, PermutationError> {
        let stocks = &self.0.stocks;
        let place = self
            .validate(position)
            .and_then(|()| Stock::find(stocks, set));
        Ok(&stocks[place.map_err(PermutationError::position)?])
    }

    fn invariants(&self) -> &Invariants {
        self.0.invariants.get_or_init(|| {
            let moves = self.0.notebook.named.iter().filter(|named| named.is_move);
            let effects: Vec<_> = moves.map(|named| &named.effect).collect();
            Invariants::new(&self.0.stocks, &effects)
        })
    }
}

impl Puzzle for PermutationPuzzle {
    type State = Position;
    type Move = Turn;

    #[inline]
    fn moves(&self, _: &Position) -> impl IntoIterator<Item = Turn> {
        (0..).map(Turn).take(self.0.shuffles.len())
    }

    #[inline]
    fn apply(&self, position: &Position, turn: Turn) -> Position {
        let mut child = position.clone();
        self.0.shuffles[usize::from(turn.0)].apply(&position.bytes, &mut child.bytes);
        child
    }

    #[inline]
    fn is_goal(&self, position: &Position) -> bool {
        position.bytes == self.0.solved
    }

    fn validate(&self, position: &Position) -> Result<(), String> {
        if position.bytes.len() != self.0.solved.len() {
            return Err("the position is of another puzzle".to_owned());
        }
        let check = |stock: &Stock| stock.check(&stock.set.read(&position.bytes));
        self.0.stocks.iter().try_for_each(check)
    }

    fn is_unsolvable(&self, position: &Position) -> bool {
        position.scrambled_by != Some(self.0.serial)
            && self.validate(position).is_ok()
            && !self.invariants().allow(&self.0.stocks, &position.bytes)
    }

    #[inline]
    fn undo(&self, _: &Position, turn: Turn) -> Option<Turn> {
        Some(self.0.inverses[usize::from(turn.0)])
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
        let turns = (0..).map(Turn).zip(&self.0.inverses);
        turns.map(|(turn, &inverse)| (self.apply(position, turn), inverse))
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
