//! Whole puzzles, swept by `Search::layers` on all cores and by `bfs_reach` of `pathfinding`.

use std::hash::Hash;

use fewest::{Search, from_unit_fn};
use pathfinding::prelude as peer;

use crate::common::Races;

const DISCS: u32 = 10;
const PANCAKES: [u8; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 9];

pub(crate) fn run(races: &mut Races) {
    sweep(races, "Hanoi, 10 discs", 0, |&pegs| hanoi(pegs));
    sweep(races, "9 pancakes", PANCAKES, |&stack| flips(stack));
    sweep(races, "9 pancakes in a Vec", PANCAKES.to_vec(), |stack| {
        flips(stack.clone())
    });
}

/// Four pegs. Two bits tell the peg of each disc, and the smaller top disc of any two pegs can change over.
fn hanoi(pegs: u32) -> impl Iterator<Item = u32> {
    let tops = [0, 1, 2, 3].map(|peg| (0..DISCS).find(|disc| pegs >> (2 * disc) & 3 == peg));
    let pairs = (0..4).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.filter_map(move |(a, b)| {
        let disc = tops[a].into_iter().chain(tops[b]).min()?;
        Some(pegs ^ ((a ^ b) as u32) << (2 * disc))
    })
}

fn flips<S: Clone + AsMut<[u8]>>(stack: S) -> impl Iterator<Item = S> {
    (2..=PANCAKES.len()).map(move |count| {
        let mut flipped = stack.clone();
        flipped.as_mut()[..count].reverse();
        flipped
    })
}

/// Both sides count the states that can be reached.
fn sweep<S, I>(races: &mut Races, name: &str, start: S, next: impl Fn(&S) -> I + Sync)
where
    S: Clone + Eq + Hash + Send + Sync,
    I: IntoIterator<Item = S>,
{
    let puzzle = from_unit_fn(&next, |_| false);
    races.run(
        name,
        &[start],
        |start| {
            let mut layers = Search::new(&puzzle).layers([start.clone()]);
            let mut count = 0;
            while let Some(layer) = layers.next_layer().ok()? {
                count += layer.len() as u64;
            }
            Some(count)
        },
        |start| Some(peer::bfs_reach(start.clone(), &next).count() as u64),
    );
}
