//! Every position of the 3×4 sliding puzzle, counted by depth.

use std::error::Error;
use std::time::Instant;

use fewest::Search;
use fewest::tiles::{Goal, Size, SlidingPuzzle};

/// Half of 12!, and the published depth of the farthest.
const POSITIONS: usize = 239_500_800;
const DIAMETER: usize = 53;

pub(crate) fn run() -> Result<(), Box<dyn Error>> {
    let goal = Goal::BlankLast.board(Size::new(3, 4)?);
    let puzzle = SlidingPuzzle::new(&goal)?;
    let started = Instant::now();
    let mut layers = Search::new(&puzzle).layers([puzzle.state(&goal)?]);
    let mut counts = Vec::new();
    while let Some(layer) = layers.next_layer()? {
        println!("{:>2}{:>10}", layer.depth(), layer.len());
        counts.push(layer.len());
    }
    assert_eq!(counts.iter().sum::<usize>(), POSITIONS);
    assert_eq!(counts.len() - 1, DIAMETER);
    let megabytes = layers.stats().peak_bytes().div_ceil(1_000_000);
    println!("{:.1?}, {megabytes} MB", started.elapsed());
    Ok(())
}
