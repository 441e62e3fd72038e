//! The Towers of Hanoi on four pegs.

use std::array;

use fewest::pattern::PatternTable;
use fewest::rank::Digits;
use fewest::{Heuristic, Puzzle, Search};

/// A state is the peg of each disc, the smallest first.
pub(crate) struct Hanoi<const DISCS: usize>;

impl<const DISCS: usize> Hanoi<DISCS> {
    pub(crate) fn table() -> PatternTable<Digits<u8, DISCS>> {
        PatternTable::build(&Search::new(&Self), Digits::new([4; DISCS]).unwrap()).unwrap()
    }

    /// The moves that `K` discs need, from number `first` on, if the others are not there.
    pub(crate) fn discs<const K: usize>(first: usize) -> impl Heuristic<Self> {
        Hanoi::<K>::table().project(move |pegs: &[u8; DISCS]| array::from_fn(|i| pegs[first + i]))
    }
}

impl<const DISCS: usize> Puzzle for Hanoi<DISCS> {
    type State = [u8; DISCS];
    /// A disc, and the peg that it goes to.
    type Move = (u8, u8);

    fn moves(&self, pegs: &[u8; DISCS]) -> impl IntoIterator<Item = (u8, u8)> {
        let mut tops = [u8::MAX; 4];
        for (disc, &peg) in (0..).zip(pegs) {
            tops[usize::from(peg)] = disc.min(tops[usize::from(peg)]);
        }
        let moves = tops
            .into_iter()
            .flat_map(|disc| (0..4).map(move |to| (disc, to)));
        moves.filter(move |&(disc, to)| disc < tops[usize::from(to)])
    }

    fn apply(&self, &(mut pegs): &[u8; DISCS], (disc, to): (u8, u8)) -> [u8; DISCS] {
        pegs[usize::from(disc)] = to;
        pegs
    }

    fn is_goal(&self, pegs: &[u8; DISCS]) -> bool {
        *pegs == [3; DISCS]
    }
}
