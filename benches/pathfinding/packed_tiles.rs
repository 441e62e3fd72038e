//! Sliding tiles as `pathfinding` gets them: a packed board that carries its blank and its
//! Manhattan distance, and is hashed by its tiles alone.

use std::hash::{Hash, Hasher};

use fewest::tiles::Board;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Position {
    word: u64,
    blank: u8,
    pub distance: u8,
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.word.hash(hasher);
    }
}

pub(crate) struct Rules {
    /// The cells beside each cell.
    beside: [Vec<u8>; 16],
    /// For each tile, how far each cell is from its home.
    away: [[u8; 16]; 16],
}

impl Rules {
    pub(crate) fn new(goal: &Board) -> Self {
        let width = u8::try_from(goal.size().width()).unwrap();
        let steps =
            |a: u8, b: u8| (a / width).abs_diff(b / width) + (a % width).abs_diff(b % width);
        let cells = || (0..).take(goal.size().cells());
        let (mut beside, mut away) = ([const { Vec::new() }; 16], [[0; 16]; 16]);
        for (home, &tile) in cells().zip(goal.tiles()) {
            beside[usize::from(home)] = cells().filter(|&cell| steps(home, cell) == 1).collect();
            for cell in cells().filter(|_| tile != 0) {
                away[usize::from(tile)][usize::from(cell)] = steps(home, cell);
            }
        }
        Self { beside, away }
    }

    pub(crate) fn position(&self, board: &Board) -> Position {
        let away = board
            .tiles()
            .iter()
            .enumerate()
            .map(|(cell, &tile)| self.away[usize::from(tile)][cell]);
        Position {
            word: board
                .tiles()
                .iter()
                .rfold(0, |word, &tile| word << 4 | u64::from(tile)),
            blank: board.blank().try_into().unwrap(),
            distance: away.sum(),
        }
    }

    pub(crate) fn next(&self, now: Position) -> impl Iterator<Item = Position> {
        self.beside[usize::from(now.blank)]
            .iter()
            .map(move |&blank| {
                let tile = now.word >> (4 * blank) & 15;
                let away = |cell: u8| self.away[tile as usize][usize::from(cell % 16)];
                Position {
                    word: now.word + (tile << (4 * now.blank)) - (tile << (4 * blank)),
                    blank,
                    distance: now.distance + away(now.blank) - away(blank),
                }
            })
    }
}
