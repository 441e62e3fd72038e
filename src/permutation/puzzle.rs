//! [`PermutationPuzzle`] and its positions: the rules, as every solver takes them.

use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::count::Count;
use super::effect::Action;
use super::error::PermutationError;
use super::group::Meter;
use super::invariants::Invariants;
use super::legality::Restrictions;
use super::notation::{Notebook, Power};
use super::pieces::{Piece, Set, Stock, solved_bytes};
use super::shuffle::Shuffle;
use crate::budget::{Budget, Limits};
use crate::error::Limit;
use crate::puzzle::{Puzzle, Reversible};

/// What [`Puzzle::is_unsolvable`], which knows no limits, may spend on the group: some hundredths of a
/// second, and a mebibyte.
pub(super) const QUICK_STEPS: u64 = 1 << 24;
const QUICK_BYTES: usize = 1 << 20;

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

/// A move of a [`PermutationPuzzle`], which can [name](PermutationPuzzle::name) it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Turn(pub(super) u16);

impl Turn {
    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

/// A puzzle whose moves permute and twist pieces, built by a [`Definition`](super::Definition).
///
/// Every solver of [`Search`](crate::Search) works on it, and a
/// [`PermutationSolver`](super::PermutationSolver) is the fastest. Clones share their tables.
#[derive(Clone)]
pub struct PermutationPuzzle(pub(super) Arc<Mechanism>);

pub(super) struct Mechanism {
    pub stocks: Vec<Stock>,
    pub solved: Box<[u8]>,
    /// A position whose pieces all differ. Sequences that agree there have one effect, and so agree on
    /// every position, whichever pieces look alike.
    pub distinct: Box<[u8]>,
    /// For each turn, in move order: what it does, its inverse and its name.
    pub shuffles: Vec<Shuffle>,
    pub inverses: Vec<Turn>,
    names: Vec<String>,
    /// The same for the `restrictions`. Empty if every move is always legal.
    pub actions: Vec<Action>,
    restrictions: Restrictions,
    /// A number that no other puzzle has.
    serial: usize,
    notebook: Notebook,
    /// The moves whose powers the turns are.
    chosen: Vec<Power>,
    pub invariants: OnceLock<Invariants>,
    /// Set once the invariants have had their quick try.
    has_tried: OnceLock<()>,
}

impl Mechanism {
    #[inline]
    pub(super) fn turns(&self) -> impl Iterator<Item = Turn> + use<> {
        (0..).map(Turn).take(self.shuffles.len())
    }

    /// Whether moves can be illegal.
    pub(super) fn is_restricted(&self) -> bool {
        !self.actions.is_empty()
    }

    #[inline]
    pub(super) fn is_legal(&self, position: &[u8], turn: Turn) -> bool {
        let action = self.actions.get(turn.index());
        action.is_none_or(|action| self.restrictions.allow(position, action))
    }

    /// Whether two turns in a row can always trade places. Where moves can be illegal, the position
    /// between them matters, and is sure to be legal only if they touch no place in common.
    pub(super) fn commute(&self, a: Turn, b: Turn) -> bool {
        if let [Some(a), Some(b)] = [a, b].map(|turn| self.actions.get(turn.index())) {
            return !(0..a.spins.len()).any(|place| a.touches(place) && b.touches(place));
        }
        let [a, b] = [a, b].map(|turn| &self.shuffles[turn.index()]);
        b.child(&a.child(&self.distinct)) == a.child(&b.child(&self.distinct))
    }

    /// Whether the group's order is the number of positions.
    pub(super) fn is_countable(&self) -> bool {
        let is_plain = |stock: &Stock| stock.all_differ() && stock.is_oriented();
        self.restrictions.is_empty() && self.stocks.iter().all(is_plain)
    }

    /// Works out the invariants, unless they are known.
    pub(super) fn find_invariants(&self, meter: &mut Meter) -> Result<&Invariants, Limit> {
        if let Some(known) = self.invariants.get() {
            return Ok(known);
        }
        let moves = self
            .chosen
            .iter()
            .map(|&power| self.notebook.action(power).effect);
        let found = Invariants::new(&self.stocks, moves, meter)?;
        Ok(self.invariants.get_or_init(|| found))
    }
}

impl PermutationPuzzle {
    /// The inverse of each of the `turns` is one of them.
    pub(super) fn new(
        stocks: Vec<Stock>,
        notebook: Notebook,
        chosen: Vec<Power>,
        turns: Vec<(String, Action)>,
        restrictions: Restrictions,
    ) -> Self {
        static BUILT: AtomicUsize = AtomicUsize::new(0);
        let (names, actions): (Vec<_>, Vec<_>) = turns.into_iter().unzip();
        let numbers: HashMap<_, _> = actions.iter().zip((0..).map(Turn)).collect();
        let sets = || stocks.iter().map(|stock| stock.set);
        let shuffle = |action: &Action| Shuffle::new(sets(), &action.effect);
        let inverse = |action: &Action| numbers[&action.power(-1)];
        let distinct: Vec<_> = sets().map(|set| Stock::new(set, "")).collect();
        Self(Arc::new(Mechanism {
            solved: solved_bytes(&stocks),
            distinct: solved_bytes(&distinct),
            shuffles: actions.iter().map(shuffle).collect(),
            inverses: actions.iter().map(inverse).collect(),
            names,
            actions: if restrictions.is_empty() {
                Vec::new()
            } else {
                actions
            },
            restrictions,
            serial: BUILT.fetch_add(1, Relaxed),
            notebook,
            chosen,
            stocks,
            invariants: OnceLock::new(),
            has_tried: OnceLock::new(),
        }))
    }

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
        if position.is_scrambled || self.validate(position).is_err() {
            return false;
        }
        let mut budget = Budget::new(&Limits::NONE);
        budget.memory.set_limit(QUICK_BYTES);
        self.0.has_tried.get_or_init(|| {
            // If they take longer, every position stays in doubt.
            let _ = self
                .0
                .find_invariants(&mut Meter::new(&mut budget, QUICK_STEPS));
        });
        let meter = &mut Meter::new(&mut budget, QUICK_STEPS);
        let invariants = self.0.invariants.get();
        invariants
            .is_some_and(|known| known.allow(&self.0.stocks, &position.bytes, meter) == Ok(false))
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
