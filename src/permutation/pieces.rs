//! Sets of pieces, and how each is written in the bytes of a position.
//!
//! A place has one byte, `orientation × pieces + kind`, where that stays below 128. A move then adds
//! a multiple of `pieces` and wraps around, which never overflows. A larger set has a byte for each
//! kind and, after those, one for each orientation. A piece whose orientation is ignored has [`UNORIENTED`]
//! added in place of one, and moves leave such a byte as it is.

use std::ops::Range;

use super::effect::Point;

/// The most pieces in all sets together.
pub(super) const MAX_PIECES: usize = 1000;
/// The highest modulus of a byte. Two values below it have a sum that fits.
pub(super) const MAX_MODULUS: usize = 128;
/// The bit that no byte below its modulus has.
pub(super) const UNORIENTED: u8 = 0x80;

/// A set of pieces that trade places with each other, from [`Definition::set`](super::Definition::set).
/// It stands for that set in the definition and in its puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Set {
    /// A number that no other set has.
    pub(super) serial: usize,
    /// How many places and bytes the sets before it have.
    pub(super) first_place: u16,
    pub(super) first_byte: u16,
    pub(super) len: u8,
    pub(super) orientations: u8,
}

/// A piece in a place. Pieces that look alike are of one kind, and kinds are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Piece {
    pub kind: u8,
    /// `None` if it is ignored.
    pub twist: Option<u8>,
}

impl Set {
    pub(super) fn len(self) -> usize {
        self.len.into()
    }

    pub(super) fn places(self) -> Range<usize> {
        self.first_place.into()..usize::from(self.first_place) + self.len()
    }

    pub(super) fn bytes(self) -> Range<usize> {
        self.first_byte.into()..self.end_byte().into()
    }

    pub(super) fn end_byte(self) -> u16 {
        self.first_byte + u16::from(self.len) * if self.is_split() { 2 } else { 1 }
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

    /// The piece in one of its places, counted from 0.
    #[inline]
    pub(super) fn piece(self, position: &[u8], place: usize) -> Piece {
        let bytes = &position[self.bytes()];
        let byte = bytes[place];
        let (kind, twist) = if self.orientations == 1 {
            (byte, Some(0))
        } else if self.is_split() {
            let twist = bytes[self.len() + place];
            (byte, (twist != UNORIENTED).then_some(twist))
        } else if byte >= UNORIENTED {
            (byte - UNORIENTED, None)
        } else {
            (byte % self.len, Some(byte / self.len))
        };
        Piece { kind, twist }
    }

    /// The piece in each of its places.
    pub(super) fn read(self, position: &[u8]) -> Vec<Piece> {
        let places = 0..self.len();
        places.map(|place| self.piece(position, place)).collect()
    }

    pub(super) fn write(self, position: &mut [u8], pieces: &[Piece]) {
        let bytes = &mut position[self.bytes()];
        for (place, &Piece { kind, twist }) in pieces.iter().enumerate() {
            if self.is_split() {
                bytes[place] = kind;
                bytes[self.len() + place] = twist.unwrap_or(UNORIENTED);
            } else {
                bytes[place] = twist.map_or(UNORIENTED, |twist| twist * self.len) + kind;
            }
        }
    }
}

/// The pieces of a set that have one number.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kind {
    /// The user's number.
    pub label: usize,
    pub ignores_place: bool,
    pub ignores_twist: bool,
}

impl Kind {
    pub(super) fn new(label: usize) -> Self {
        Self {
            label,
            ignores_place: false,
            ignores_twist: false,
        }
    }
}

/// A set with its name and its solved state.
#[derive(Clone, Debug)]
pub(super) struct Stock {
    pub set: Set,
    pub name: String,
    /// They are in the order of the solved state, so where all differ, a piece's kind is its place
    /// there.
    pub kinds: Vec<Kind>,
    /// As it was defined, with nothing ignored.
    pub solved: Vec<Piece>,
}

/// The bytes of the position in which each set is solved.
pub(super) fn solved_bytes(stocks: &[Stock]) -> Box<[u8]> {
    let mut bytes = vec![0; stocks.last().map_or(0, |stock| stock.set.bytes().end)];
    for stock in stocks {
        stock.set.write(&mut bytes, &stock.seen(&stock.solved));
    }
    bytes.into()
}

impl Stock {
    /// The place of `set` among the `stocks`.
    pub(super) fn find(stocks: &[Self], set: Set) -> Result<usize, String> {
        let place = stocks.iter().position(|stock| stock.set == set);
        place.ok_or_else(|| "a set belongs to another definition".to_owned())
    }

    /// Pieces that all differ, each in its own place.
    pub(super) fn new(set: Set, name: &str) -> Self {
        let twist = Some(0);
        Self {
            set,
            name: name.to_owned(),
            kinds: (0..set.len()).map(Kind::new).collect(),
            solved: (0..set.len).map(|kind| Piece { kind, twist }).collect(),
        }
    }

    /// The kind that stands for this one in a position: itself, or if its place is ignored, the first
    /// that it may trade places with.
    pub(super) fn look(&self, kind: u8) -> u8 {
        let own = self.kinds[usize::from(kind)];
        let is_like = |&other: &u8| {
            let other = self.kinds[usize::from(other)];
            other.ignores_place && other.ignores_twist == own.ignores_twist
        };
        let earlier = if own.ignores_place { 0..kind } else { 0..0 };
        earlier.into_iter().find(is_like).unwrap_or(kind)
    }

    /// The `pieces` as a position holds them, without what is ignored.
    pub(super) fn seen(&self, pieces: &[Piece]) -> Vec<Piece> {
        let is_oriented = |kind| !self.kinds[usize::from(kind)].ignores_twist;
        let seen = |&Piece { kind, twist }: &Piece| Piece {
            kind: self.look(kind),
            twist: twist.filter(|_| is_oriented(kind)),
        };
        pieces.iter().map(seen).collect()
    }

    pub(super) fn all_differ(&self) -> bool {
        (0..self.set.len).eq(self.solved.iter().map(|piece| self.look(piece.kind)))
    }

    pub(super) fn is_oriented(&self) -> bool {
        self.kinds.iter().all(|kind| !kind.ignores_twist)
    }

    /// The kind of the pieces with this number.
    pub(super) fn kind(&self, label: usize) -> Result<u8, String> {
        let kind = self.kinds.iter().position(|kind| kind.label == label);
        let kind = kind.and_then(|kind| u8::try_from(kind).ok());
        kind.ok_or_else(|| self.blame(&format!("there is no piece {label}")))
    }

    pub(super) fn label(&self, kind: u8) -> usize {
        self.kinds[usize::from(kind)].label
    }

    pub(super) fn blame(&self, fault: &str) -> String {
        format!("set {:?}: {fault}", self.name)
    }

    /// One twist for each of `count` pieces. None at all stands for zeros.
    pub(super) fn twists(&self, twists: &[usize], count: usize) -> Result<Vec<u8>, String> {
        let given = twists.len();
        let orientations = self.set.orientations;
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
        let given = labels.len();
        let len = self.set.len();
        if given != len {
            return Err(self.blame(&format!("{given} pieces for {len} places")));
        }
        let piece = |(&label, twist)| {
            Ok(Piece {
                kind: self.kind(label)?,
                twist: Some(twist),
            })
        };
        let twists = self.twists(twists, len)?;
        labels.iter().zip(twists).map(piece).collect()
    }

    /// Refuses `pieces` that do not look like those of the solved state in some order.
    pub(super) fn check(&self, pieces: &[Piece]) -> Result<(), String> {
        let count = |pieces: &[Piece]| {
            let mut counts = [0_u8; 256];
            for piece in self.seen(pieces) {
                counts[usize::from(piece.kind)] += 1;
            }
            counts
        };
        let counts = count(pieces).into_iter().zip(count(&self.solved));
        for (kind, (found, wanted)) in self.kinds.iter().zip(counts) {
            if found != wanted {
                let label = kind.label;
                let like = if kind.ignores_place {
                    "the likes of "
                } else {
                    ""
                };
                return Err(self.blame(&format!("{found} of {like}piece {label}, not {wanted}")));
            }
        }
        Ok(())
    }
}
