//! The 15-puzzle where a move costs the square root of its tile, so that costs take many values.

use fewest::tiles::{Direction, Goal, Packed16, Size, SlidingPuzzle};
use fewest::{Cost, Puzzle};

pub(crate) struct HeavyTiles(pub SlidingPuzzle, [Cost; 16]);

impl HeavyTiles {
    /// With the blank first in the goal, and the roots scaled by 10,000.
    pub(crate) fn new() -> Self {
        let goal = Goal::BlankFirst.board(Size::new(4, 4).unwrap());
        let weights = std::array::from_fn(|tile| (tile as Cost * 100_000_000).isqrt());
        Self(SlidingPuzzle::new(&goal).unwrap(), weights)
    }

    pub(crate) fn manhattan(&self, state: Packed16) -> Cost {
        let apart = |a: usize, b: usize| (a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4);
        let tiles = self.0.tiles(&state).map(usize::from).enumerate();
        tiles
            .map(|(cell, tile)| self.1[tile] * apart(cell, tile) as Cost)
            .sum()
    }
}

impl Puzzle for HeavyTiles {
    type State = Packed16;
    type Move = Direction;

    fn moves(&self, state: &Packed16) -> impl IntoIterator<Item = Direction> {
        self.0.moves(state)
    }

    fn apply(&self, state: &Packed16, direction: Direction) -> Packed16 {
        self.0.apply(state, direction)
    }

    fn is_goal(&self, state: &Packed16) -> bool {
        self.0.is_goal(state)
    }

    fn cost(&self, state: &Packed16, direction: Direction) -> Cost {
        let tile = self
            .0
            .tile(&self.apply(state, direction), self.0.blank(state));
        self.1[usize::from(tile.unwrap())]
    }
}
