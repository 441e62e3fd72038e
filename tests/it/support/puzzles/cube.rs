//! The 2×2×2 cube. One corner stays put, so only the faces U, R and F turn. A state numbers the
//! order of the other seven corners and the twists of six, and turns are looked up.

use std::collections::HashMap;

use fewest::{Puzzle, Reversible};

/// For a quarter turn of each face: where each corner comes from, and how it twists on the way.
const FACES: [([usize; 7], [u8; 7]); 3] = [
    ([3, 0, 1, 2, 4, 5, 6], [0, 0, 0, 0, 0, 0, 0]),
    ([4, 1, 2, 0, 6, 5, 3], [2, 0, 0, 1, 1, 0, 2]),
    ([1, 5, 2, 3, 0, 4, 6], [1, 2, 0, 0, 2, 1, 0]),
];

/// The order of the corners, and their twists.
pub(crate) type Position = (u16, u16);
pub(crate) const SOLVED: Position = (0, 0);

/// Three times the face, plus 0 for a quarter turn, 1 for a half turn or 2 for a quarter turn back.
pub(crate) type Turn = u8;

pub(crate) struct Cube {
    pub turns: &'static [Turn],
    orders: Vec<[u16; 9]>,
    twists: Vec<[u16; 9]>,
}

/// Numbers everything that turns make of `solved`, and tabulates the turns.
fn tabulate(solved: [u8; 7], quarter: impl Fn([u8; 7], usize) -> [u8; 7]) -> Vec<[u16; 9]> {
    let (mut values, mut numbers) = (vec![solved], HashMap::from([(solved, 0)]));
    let mut table = Vec::new();
    while let Some(&value) = values.get(table.len()) {
        table.push(std::array::from_fn(|turn| {
            let turned = (0..=turn % 3).fold(value, |value, _| quarter(value, turn / 3));
            *numbers.entry(turned).or_insert_with(|| {
                values.push(turned);
                u16::try_from(values.len() - 1).expect("7! fits")
            })
        }));
    }
    table
}

impl Cube {
    /// `half_turns` says whether those count as one move.
    pub(crate) fn new(half_turns: bool) -> Self {
        let twist = |twists: [u8; 7], face: usize| {
            let (from, by) = FACES[face];
            std::array::from_fn(|corner| (twists[from[corner]] + by[corner]) % 3)
        };
        Self {
            turns: if half_turns {
                &[0, 1, 2, 3, 4, 5, 6, 7, 8]
            } else {
                &[0, 2, 3, 5, 6, 8]
            },
            orders: tabulate([0, 1, 2, 3, 4, 5, 6], |order, face| {
                FACES[face].0.map(|c| order[c])
            }),
            twists: tabulate([0; 7], twist),
        }
    }
}

impl Puzzle for Cube {
    type State = Position;
    type Move = Turn;

    fn moves(&self, _: &Position) -> impl IntoIterator<Item = Turn> {
        self.turns.iter().copied()
    }

    fn apply(&self, &(order, twists): &Position, turn: Turn) -> Position {
        let turn = usize::from(turn);
        (
            self.orders[usize::from(order)][turn],
            self.twists[usize::from(twists)][turn],
        )
    }

    fn is_goal(&self, position: &Position) -> bool {
        *position == SOLVED
    }
}

impl Reversible for Cube {
    fn goals(&self) -> impl IntoIterator<Item = Position> {
        [SOLVED]
    }

    fn predecessors(&self, position: &Position) -> impl IntoIterator<Item = (Position, Turn)> {
        let inverse = |turn: Turn| [2, 1, 0, 5, 4, 3, 8, 7, 6][usize::from(turn)];
        (self.turns.iter()).map(move |&turn| (self.apply(position, turn), inverse(turn)))
    }
}
