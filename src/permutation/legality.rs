//! Which moves are legal: forbidden places and glued pieces.
//!
//! From a legal position, the inverse of a legal move is legal: it comes back to a legal position, and
//! touches the same pieces. So these rules, too, can be searched from the solved state outwards.

use std::collections::BTreeSet;

use super::effect::Action;
use super::pieces::{MAX_PIECES, Set, Stock};

/// Some kinds of piece that may not be in a place.
#[derive(Clone, Debug)]
pub(super) struct Ban {
    set: Set,
    place: usize,
    kinds: Vec<u8>,
}

impl Ban {
    pub(super) fn new(stock: &Stock, place: usize, kinds: Vec<u8>) -> Result<Self, String> {
        let set = stock.set;
        let fault = match stock.solved.get(place) {
            None => format!(
                "place {place}, counted from 0, is not one of its {}",
                set.len
            ),
            Some(piece) if kinds.contains(&piece.kind) => {
                let label = stock.label(piece.kind);
                format!("piece {label} is forbidden where it is solved")
            }
            Some(_) => return Ok(Self { set, place, kinds }),
        };
        Err(stock.blame(&fault))
    }
}

/// The rules that make moves illegal. Most puzzles have none.
#[derive(Clone, Debug, Default)]
pub(super) struct Restrictions {
    /// At most one for a place.
    bans: Vec<Ban>,
    /// The sets that have glued pieces.
    glued_sets: Vec<Set>,
    /// Pairs of pieces that move together, each by its [`number`].
    joints: BTreeSet<[usize; 2]>,
}

/// A number below [`MAX_PIECES`] for a kind of piece, which no kind of another set has.
fn number(set: Set, kind: u8) -> usize {
    set.places().start + usize::from(kind)
}

impl Restrictions {
    pub(super) fn ban(&mut self, new: Ban) {
        let mut bans = self.bans.iter_mut();
        match bans.find(|ban| ban.set == new.set && ban.place == new.place) {
            Some(ban) => ban.kinds.extend(new.kinds),
            None => self.bans.push(new),
        }
    }

    /// Joins the pieces of a `block`, each given as its set and its kind.
    pub(super) fn glue(&mut self, block: &[(Set, u8)]) {
        for &(set, kind) in block {
            let (first_set, first_kind) = block[0];
            self.joints
                .insert([number(first_set, first_kind), number(set, kind)]);
            if !self.glued_sets.contains(&set) {
                self.glued_sets.push(set);
            }
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.bans.is_empty() && !self.has_glue()
    }

    #[inline]
    pub(super) fn has_glue(&self) -> bool {
        !self.glued_sets.is_empty()
    }

    /// Refuses rules that tell pieces apart which a position cannot.
    pub(super) fn check(&self, stocks: &[Stock]) -> Result<(), String> {
        let glued: BTreeSet<_> = self.joints.iter().flatten().collect();
        for stock in stocks {
            let seen = stock.seen(&stock.solved);
            let bans: Vec<_> = self.bans_in(stock.set).collect();
            for (piece, look) in stock.solved.iter().zip(&seen) {
                let is_unique = || seen.iter().filter(|other| other.kind == look.kind).count() == 1;
                let parts =
                    |ban: &&Ban| ban.kinds.contains(&piece.kind) != ban.kinds.contains(&look.kind);
                let fault = if glued.contains(&number(stock.set, piece.kind)) && !is_unique() {
                    "is glued, so it may not look like another".to_owned()
                } else if bans.iter().any(parts) {
                    let other = stock.label(look.kind);
                    format!(
                        "and piece {other} are forbidden in different places, so they may not look alike"
                    )
                } else {
                    continue;
                };
                return Err(stock.blame(&format!("piece {} {fault}", stock.label(piece.kind))));
            }
        }
        Ok(())
    }

    /// Refuses a `position` that has a piece of this `stock` in a forbidden place.
    pub(super) fn check_places(&self, stock: &Stock, position: &[u8]) -> Result<(), String> {
        for ban in self.bans_in(stock.set) {
            let kind = ban.set.piece(position, ban.place).kind;
            if ban.kinds.contains(&kind) {
                let fault = format!(
                    "piece {} is in a place where it is forbidden",
                    stock.label(kind)
                );
                return Err(stock.blame(&fault));
            }
        }
        Ok(())
    }

    /// Whether an `action` is legal in a `position`.
    pub(super) fn allow(&self, position: &[u8], action: &Action) -> bool {
        self.keep_places(position, action) && self.keep_blocks(position, action)
    }

    /// Whether an `action` leaves no piece in a forbidden place.
    pub(super) fn keep_places(&self, position: &[u8], action: &Action) -> bool {
        self.bans.iter().all(|Ban { set, place, kinds }| {
            let source = action.effect.0[set.places().start + place].place - set.first_place;
            !kinds.contains(&set.piece(position, source.into()).kind)
        })
    }

    fn keep_blocks(&self, position: &[u8], action: &Action) -> bool {
        if !self.has_glue() {
            return true;
        }
        let mut is_touched = [false; MAX_PIECES];
        for &set in &self.glued_sets {
            for place in (0..set.len()).filter(|place| action.touches(set.places().start + place)) {
                is_touched[number(set, set.piece(position, place).kind)] = true;
            }
        }
        let mut joints = self.joints.iter();
        joints.all(|&[a, b]| is_touched[a] == is_touched[b])
    }

    fn bans_in(&self, set: Set) -> impl Iterator<Item = &Ban> {
        self.bans.iter().filter(move |ban| ban.set == set)
    }
}
