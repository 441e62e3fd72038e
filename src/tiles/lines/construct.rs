//! Solving a tile at a time, as a person would. It cannot fail, and takes a few times n³ moves on an
//! n×n board.

use super::region::{Cell, Region};
use super::stage::{Places, Stage};
use crate::{Cost, Search};

/// Moving a tile one cell takes up to five moves. Overestimating that keeps A\* from backtracking.
const MOVES_PER_STEP: Cost = 8;

/// Solves all that is left of a solvable region.
pub(super) fn finish(region: &mut Region) {
    while region.longer_side() > 2 {
        solve_line(region);
        region.shrink();
    }
    bring_home(region, &region.all_tiles(), &[]);
}

/// Solves the region's next line.
///
/// Two or more lines lie behind it, so the blank can always get round the tile that it is moving.
/// The corner that the last tile belongs in is a dead end unless its neighbour moves too.
pub(super) fn solve_line(region: &mut Region) {
    let line = region.next_line();
    for placed in 0..line.len() - 1 {
        bring_home(region, &line[placed..=placed], &line[..placed]);
    }
    let (fixed, last_two) = line.split_at(line.len() - 2);
    bring_home(region, last_two, fixed);
}

fn bring_home(region: &mut Region, wanted: &[Cell], fixed: &[Cell]) {
    let stage = Stage::new(region, wanted, fixed);
    let moves_left = |places: &Places| {
        let (home, blank) = (stage.steps_home(places), stage.steps_from_blank(places));
        MOVES_PER_STEP * Cost::from(home) + Cost::from(blank)
    };
    let found = Search::new(&stage).astar(&stage.start, &moves_left);
    region.play(found.expect("the tiles have room to move").moves());
}
