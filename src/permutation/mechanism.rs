//! What a built puzzle knows of its moves, which its clones and its solvers share.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::effect::Action;
use super::invariants::Invariants;
use super::legality::Restrictions;
use super::meter::Meter;
use super::notation::{Notebook, Power};
use super::pieces::{Stock, solved_bytes};
use super::shuffle::Shuffle;
use crate::budget::{Budget, Limits};
use crate::error::Limit;

/// What `Puzzle::is_unsolvable`, which knows no limits, may spend on the group: some hundredths of a
/// second, and a mebibyte.
pub(super) const QUICK_STEPS: u64 = 1 << 24;
const QUICK_BYTES: usize = 1 << 20;

/// A move of a [`PermutationPuzzle`](super::PermutationPuzzle), which can [name](super::PermutationPuzzle::name) it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Turn(pub(super) u16);

impl Turn {
    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

pub(super) struct Mechanism {
    pub stocks: Vec<Stock>,
    pub solved: Box<[u8]>,
    /// A position whose pieces all differ. Sequences that agree there have one effect, and so agree on
    /// every position, whichever pieces look alike.
    pub distinct: Box<[u8]>,
    /// For each turn, in move order: what it does, its inverse and its name.
    pub shuffles: Vec<Shuffle>,
    pub inverses: Vec<Turn>,
    pub names: Vec<String>,
    /// The same for the `restrictions`. Empty if every move is always legal.
    pub actions: Vec<Action>,
    pub restrictions: Restrictions,
    /// A number that no other puzzle has.
    pub serial: usize,
    pub notebook: Notebook,
    /// The moves whose powers the turns are.
    pub chosen: Vec<Power>,
    pub invariants: OnceLock<Invariants>,
    /// Set once the invariants have had their quick try.
    has_tried: OnceLock<()>,
}

impl Mechanism {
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
        Self {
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
        }
    }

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

    /// Whether the invariants rule out a `position`, if they are known or quick to find.
    pub(super) fn is_quickly_refused(&self, position: &[u8]) -> bool {
        let mut budget = Budget::new(&Limits::NONE);
        budget.memory.set_limit(QUICK_BYTES);
        self.has_tried.get_or_init(|| {
            // If they take longer, every position stays in doubt.
            let _ = self.find_invariants(&mut Meter::new(&mut budget, QUICK_STEPS));
        });
        let meter = &mut Meter::new(&mut budget, QUICK_STEPS);
        let invariants = self.invariants.get();
        invariants.is_some_and(|known| known.allow(&self.stocks, position, meter) == Ok(false))
    }
}
