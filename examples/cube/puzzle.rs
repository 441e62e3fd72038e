//! Rubik's cube in face turns.
//!
//! A *coordinate* numbers one aspect of the cube, such as the twists of the corners, and a turn
//! changes it by a look-up. A position has ten: the corners' places, and for each of the cube's
//! three axes the corners' twists, the edges' flips and the places of the four middle edges.

use std::array;

use fewest::rank::{Digits, PartialPermutations, Permutations, RankError, Ranking};
use fewest::{Puzzle, Reversible};

/// The face, plus 0 for a quarter turn clockwise, 6 for a half turn, or 12 for a quarter turn back.
pub(crate) type Turn = u8;
const TURNS: Turn = 18;

/// The places that a quarter turn sends each piece round, and whether it twists and flips them.
struct Face {
    corners: [u8; 4],
    edges: [u8; 4],
    twists: bool,
    flips: bool,
}

/// U, R, F, D, L and B. The corners are URF, UFL, ULB, UBR, DFR, DLF, DBL, DRB, and the edges are
/// UR, UF, UL, UB, DR, DF, DL, DB, FR, FL, BL, BR.
#[rustfmt::skip]
const FACES: [Face; 6] = [
    Face { corners: [0, 1, 2, 3], edges: [0, 1, 2, 3], twists: false, flips: false },
    Face { corners: [0, 3, 7, 4], edges: [8, 0, 11, 4], twists: true, flips: false },
    Face { corners: [1, 0, 4, 5], edges: [9, 1, 8, 5], twists: true, flips: true },
    Face { corners: [5, 4, 7, 6], edges: [5, 4, 7, 6], twists: false, flips: false },
    Face { corners: [2, 1, 5, 6], edges: [10, 2, 9, 6], twists: true, flips: false },
    Face { corners: [3, 2, 6, 7], edges: [11, 3, 10, 7], twists: true, flips: true },
];

/// Where the piece at `place` goes when a `cycle` turns.
fn follow(cycle: [u8; 4], place: u8) -> u8 {
    let step = cycle.iter().position(|&p| p == place);
    step.map_or(place, |step| cycle[(step + 1) % 4])
}

/// The orientation at each place after a `cycle` turns and adds its `gains`. The last place is left
/// out, since the sum of all is a multiple of the `modulus`.
fn orient<const N: usize>(before: [u8; N], cycle: [u8; 4], gains: [u8; 4], modulus: u8) -> [u8; N] {
    let last = modulus - before.iter().sum::<u8>() % modulus;
    let mut after = before;
    for (place, gain) in cycle.into_iter().zip(gains) {
        if let Some(next) = after.get_mut(usize::from(follow(cycle, place))) {
            *next = (before.get(usize::from(place)).unwrap_or(&last) + gain) % modulus;
        }
    }
    after
}

struct Coordinate {
    solved: u16,
    /// For each value, the value after each turn.
    after: Vec<[u16; TURNS as usize]>,
}

impl Coordinate {
    fn new<R: Ranking<Item: Copy>>(
        ranking: &R,
        solved: R::Item,
        quarter_turn: impl Fn(R::Item, &Face) -> R::Item,
    ) -> Self {
        let value = |item| u16::try_from(ranking.rank(&item)).expect("coordinates are small");
        let row = |rank| {
            let mut turned = [ranking.unrank(rank); 6];
            array::from_fn(|turn| {
                let face = turn % 6;
                turned[face] = quarter_turn(turned[face], &FACES[face]);
                value(turned[face])
            })
        };
        let after = (0..ranking.count()).map(row).collect();
        let solved = value(solved);
        Self { solved, after }
    }

    fn turn(&self, value: u16, turn: Turn) -> u16 {
        self.after[usize::from(value)][usize::from(turn)]
    }
}

/// The value of each coordinate along each axis. The corners' places need only the first.
pub(crate) type Position = [u16; 10];

/// Where a position has the corners' twists, the edges' flips, the places of the four edges between
/// U and D, and the corners' places. The first three are followed by those of the other two axes.
pub(crate) const TWISTS: usize = 0;
pub(crate) const FLIPS: usize = 3;
pub(crate) const SLICE: usize = 6;
pub(crate) const CORNERS: usize = 9;

pub(crate) struct Cube([Coordinate; 4]);

impl Cube {
    pub(crate) fn new() -> Result<Self, RankError> {
        let corners = Permutations::new()?;
        let slice = PartialPermutations::new(12)?;
        Ok(Self([
            Coordinate::new(&Digits::new([3; 7])?, [0; 7], |twists, face| {
                let gains = if face.twists { [1, 2, 1, 2] } else { [0; 4] };
                orient(twists, face.corners, gains, 3)
            }),
            Coordinate::new(&Digits::new([2; 11])?, [0; 11], |flips, face| {
                orient(flips, face.edges, [face.flips.into(); 4], 2)
            }),
            Coordinate::new(&slice, [8, 9, 10, 11], |places, face| {
                places.map(|place| follow(face.edges, place))
            }),
            Coordinate::new(&corners, [0, 1, 2, 3, 4, 5, 6, 7], |places, face| {
                places.map(|place| follow(face.corners, place))
            }),
        ]))
    }

    pub(crate) fn solved(&self) -> Position {
        array::from_fn(|at| self.0[at / 3].solved)
    }

    /// The smaller puzzle that has only these coordinates, along one axis.
    pub(crate) fn pattern<const N: usize>(&self, coordinates: [usize; N]) -> Pattern<'_, N> {
        Pattern(coordinates.map(|coordinate| &self.0[coordinate / 3]))
    }
}

impl Puzzle for Cube {
    type State = Position;
    type Move = Turn;

    fn moves(&self, _: &Position) -> impl IntoIterator<Item = Turn> {
        0..TURNS
    }

    #[inline]
    fn apply(&self, position: &Position, turn: Turn) -> Position {
        // The next axis sees U as R, R as F and F as U, and their opposites likewise.
        let seen = [
            turn,
            turn / 3 * 3 + (turn + 1) % 3,
            turn / 3 * 3 + (turn + 2) % 3,
        ];
        array::from_fn(|at| self.0[at / 3].turn(position[at], seen[at % 3]))
    }

    fn is_goal(&self, position: &Position) -> bool {
        *position == self.solved()
    }
}

pub(crate) struct Pattern<'a, const N: usize>([&'a Coordinate; N]);

impl<const N: usize> Pattern<'_, N> {
    pub(crate) fn ranking(&self) -> Result<Digits<u16, N>, RankError> {
        Digits::new(self.0.map(|coordinate| coordinate.after.len()))
    }
}

impl<const N: usize> Puzzle for Pattern<'_, N> {
    type State = [u16; N];
    type Move = Turn;

    fn moves(&self, _: &[u16; N]) -> impl IntoIterator<Item = Turn> {
        0..TURNS
    }

    fn apply(&self, values: &[u16; N], turn: Turn) -> [u16; N] {
        array::from_fn(|i| self.0[i].turn(values[i], turn))
    }

    fn is_goal(&self, values: &[u16; N]) -> bool {
        *values == self.0.map(|coordinate| coordinate.solved)
    }
}

impl<const N: usize> Reversible for Pattern<'_, N> {
    fn goals(&self) -> impl IntoIterator<Item = [u16; N]> {
        [self.0.map(|coordinate| coordinate.solved)]
    }

    fn predecessors(&self, values: &[u16; N]) -> impl IntoIterator<Item = ([u16; N], Turn)> {
        let inverse = |turn| 12 - turn / 6 * 6 + turn % 6;
        (0..TURNS).map(move |turn| (self.apply(values, turn), inverse(turn)))
    }
}
