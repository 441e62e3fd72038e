//! Sets of pieces, and how each is written in the bytes of a position.
//!
//! A place has one byte, `orientation × pieces + kind`, where that stays below 128. A move then adds
//! a multiple of `pieces` and wraps around, which never overflows. A larger set has a byte for each
//! kind and, after those, one for each orientation.

use std::ops::Range;

use super::effect::Point;

/// The highest modulus of a byte. Two values below it have a sum that fits.
pub(super) const MAX_MODULUS: usize = 128;

/// A set of pieces that trade places with each other, from [`Definition::set`](super::Definition::set).
/// It stands for that set in the definition and in its puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Set {
    /// How many places and bytes the sets before it have.
    pub(super) first_place: u16,
    pub(super) first_byte: usize,
    pub(super) len: u8,
    pub(super) orientations: u8,
}

/// A piece in a place. Pieces that look alike are of one kind, and kinds are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Piece {
    pub kind: u8,
    pub twist: u8,
}

impl Set {
    pub(super) fn len(self) -> usize {
        self.len.into()
    }

    pub(super) fn places(self) -> Range<usize> {
        self.first_place.into()..usize::from(self.first_place) + self.len()
    }

    pub(super) fn bytes(self) -> Range<usize> {
        self.first_byte..self.first_byte + self.len() * if self.is_split() { 2 } else { 1 }
    }

    /// Whether orientations have bytes of their own.
    pub(super) fn is_split(self) -> bool {
        self.orientations > 1 && self.len() * usize::from(self.orientations) > MAX_MODULUS
    }

    /// Its places, untwisted.
    pub(super) fn points(self) -> impl Iterator<Item = Point> {
        (0..self.len).map(move |place| Point {
            place: self.first_place + u16::from(place),
            twist: 0,
            orientations: self.orientations,
        })
    }

    /// The piece in each of its places.
    pub(super) fn read(self, position: &[u8]) -> Vec<Piece> {
        let bytes = &position[self.bytes()];
        let piece = |place: usize| {
            let (kind, twist) = if self.is_split() {
                (bytes[place], bytes[self.len() + place])
            } else {
                (bytes[place] % self.len, bytes[place] / self.len)
            };
            Piece { kind, twist }
        };
        (0..self.len()).map(piece).collect()
    }

    pub(super) fn write(self, position: &mut [u8], pieces: &[Piece]) {
        let bytes = &mut position[self.bytes()];
        for (place, piece) in pieces.iter().enumerate() {
            if self.is_split() {
                bytes[place] = piece.kind;
                bytes[self.len() + place] = piece.twist;
            } else {
                bytes[place] = piece.twist * self.len + piece.kind;
            }
        }
    }
}

/// A set with its name and its solved state.
#[derive(Clone, Debug)]
pub(super) struct Stock {
    pub set: Set,
    pub name: String,
    /// The user's number for each kind. Kinds are in the order of the solved state, so where all
    /// differ, a piece's kind is its place there.
    pub labels: Vec<usize>,
    pub solved: Vec<Piece>,
}

impl Stock {
    /// The place of `set` among the `stocks`.
    pub(super) fn find(stocks: &[Self], set: Set) -> Result<usize, String> {
        let place = stocks.iter().position(|stock| stock.set == set);
        place.ok_or_else(|| "a set belongs to another definition".to_owned())
    }

    /// Pieces that all differ, each in its own place.
    pub(super) fn new(set: Set, name: &str) -> Self {
        Self {
            set,
            name: name.to_owned(),
            labels: (0..set.len()).collect(),
            solved: (0..set.len).map(|kind| Piece { kind, twist: 0 }).collect(),
        }
    }

    pub(super) fn all_differ(&self) -> bool {
        self.labels.len() == self.set.len()
    }

    pub(super) fn blame(&self, fault: &str) -> String {
        format!("set {:?}: {fault}", self.name)
    }

    /// One twist for each of `count` pieces. None at all stands for zeros.
    pub(super) fn twists(&self, twists: &[usize], count: usize) -> Result<Vec<u8>, String> {
        let (given, orientations) = (twists.len(), self.set.orientations);
        if given == 0 {
            return Ok(vec![0; count]);
        } else if given != count {
            return Err(self.blame(&format!("{given} orientations for {count} pieces")));
        }
        let checked = |&twist: &usize| match u8::try_from(twist) {
            Ok(twist) if twist < orientations => Ok(twist),
            _ => Err(self.blame(&format!("orientation {twist} is not below {orientations}"))),
        };
        twists.iter().map(checked).collect()
    }

    /// The pieces that have these `labels` and `twists`, one for each place.
    pub(super) fn pieces(&self, labels: &[usize], twists: &[usize]) -> Result<Vec<Piece>, String> {
        let (given, len) = (labels.len(), self.set.len());
        if given != len {
            return Err(self.blame(&format!("{given} pieces for {len} places")));
        }
        let piece = |(label, twist)| {
            let kind = self.labels.iter().position(|known| known == label);
            let kind = kind.and_then(|kind| u8::try_from(kind).ok());
            let kind = kind.ok_or_else(|| self.blame(&format!("there is no piece {label}")))?;
            Ok(Piece { kind, twist })
        };
        let twists = self.twists(twists, len)?;
        labels.iter().zip(twists).map(piece).collect()
    }

    /// Refuses `pieces` that are not those of the solved state in some order and orientation.
    pub(super) fn check(&self, pieces: &[Piece]) -> Result<(), String> {
        let count = |pieces: &[Piece]| {
            let mut counts = [0_u8; 256];
            for piece in pieces {
                counts[usize::from(piece.kind)] += 1;
            }
            counts
        };
        let (found, wanted) = (count(pieces), count(&self.solved));
        for ((label, found), wanted) in self.labels.iter().zip(found).zip(wanted) {
            if found != wanted {
                return Err(self.blame(&format!("{found} of piece {label}, not {wanted}")));
            }
        }
        if pieces.iter().any(|p| p.twist >= self.set.orientations) {
            return Err(self.blame("a piece has an orientation that the set lacks"));
        }
        Ok(())
    }
}
