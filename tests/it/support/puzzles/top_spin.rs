//! The Top Spin puzzle: a ring of tokens, in which a move reverses four that lie in a row.

use std::array;

use fewest::pattern::{Max, PatternTable};
use fewest::rank::PartialPermutations;
use fewest::{Heuristic, Puzzle, Search};

/// A ring of so many places, of whose tokens `K` are told apart. A state is the place of each.
pub(crate) struct TopSpin<const K: usize>(pub u8);

impl<const K: usize> TopSpin<K> {
    pub(crate) fn solved() -> [u8; K] {
        let mut places = 0..;
        [(); K].map(|()| places.next().unwrap())
    }

    /// How many places `to` lies after `from`.
    fn ahead(&self, from: u8, to: u8) -> u8 {
        to + self.0 * u8::from(to < from) - from
    }

    /// One table of `T` tokens, read for `VIEWS` runs of tokens around the ring.
    pub(crate) fn tables<const T: usize, const VIEWS: usize>(
        &self,
    ) -> impl Heuristic<Self> + Sync + use<K, T, VIEWS> {
        let ranking = PartialPermutations::<T>::new(self.0.into()).unwrap();
        let table = PatternTable::build(&Search::new(&TopSpin(self.0)), ranking).unwrap();
        Max::new(array::from_fn::<_, VIEWS, _>(|view| {
            let first = view * K / VIEWS;
            table.project(move |places: &[u8; K]| array::from_fn(|i| places[(first + i) % K]))
        }))
    }
}

impl<const K: usize> Puzzle for TopSpin<K> {
    type State = [u8; K];
    /// The first of the four places.
    type Move = u8;

    fn moves(&self, _: &[u8; K]) -> impl IntoIterator<Item = u8> {
        0..self.0
    }

    fn apply(&self, places: &[u8; K], first: u8) -> [u8; K] {
        places.map(|place| {
            let offset = self.ahead(first, place);
            let place = first + if offset < 4 { 3 - offset } else { offset };
            place - self.0 * u8::from(place >= self.0)
        })
    }

    fn is_goal(&self, places: &[u8; K]) -> bool {
        places.windows(2).all(|two| self.ahead(two[0], two[1]) == 1)
    }

    fn undo(&self, _: &[u8; K], first: u8) -> Option<u8> {
        Some(first)
    }
}
