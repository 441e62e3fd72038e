//! The region of a board that is not solved yet, and a stage: the puzzle of bringing some of its tiles
//! home, wherever that leaves the others.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use crate::puzzle::{Cost, Puzzle};
use crate::search::Search;
use crate::tiles::board::Board;
use crate::tiles::moves::Direction;
use crate::tiles::size::Size;

/// A row in the high four bits and a column in the low four, whatever the board's size.
pub(super) type Cell = u8;

pub(super) const fn cell(row: u8, column: u8) -> Cell {
    row << 4 | column
}

#[inline]
pub(super) const fn row(cell: Cell) -> u8 {
    cell >> 4
}

#[inline]
pub(super) const fn column(cell: Cell) -> u8 {
    cell & 15
}

/// The number of steps between two cells.
#[inline]
pub(super) const fn distance(a: Cell, b: Cell) -> u8 {
    row(a).abs_diff(row(b)) + column(a).abs_diff(column(b))
}

/// The next cell. Past an edge it wraps round.
#[inline]
pub(super) const fn step(from: Cell, direction: Direction) -> Cell {
    const STEPS: &[i8; 4] = &[-16, -1, 16, 1];
    from.wrapping_add_signed(STEPS[direction as usize])
}

/// A tile is numbered by its home cell, so the same code serves every goal.
#[derive(Clone)]
pub(super) struct Region {
    pub rows: Range<u8>,
    pub columns: Range<u8>,
    /// The tile in each cell.
    tiles: [Cell; Size::MAX_CELLS],
    pub blank: Cell,
    pub blank_home: Cell,
    /// What has been played since the region was the whole board.
    pub moves: Vec<Direction>,
}

impl Region {
    #[expect(clippy::cast_possible_truncation, reason = "a side is at most 16")]
    pub(super) fn new(board: &Board, goal: &Board) -> Self {
        let size = board.size();
        let cell_at = |index| {
            let (row, column) = size.place(index);
            cell(row as u8, column as u8)
        };
        let (mut homes, mut tiles) = ([0; Size::MAX_CELLS], [0; Size::MAX_CELLS]);
        for (index, &tile) in goal.tiles().iter().enumerate() {
            homes[usize::from(tile)] = cell_at(index);
        }
        for (index, &tile) in board.tiles().iter().enumerate() {
            tiles[usize::from(cell_at(index))] = homes[usize::from(tile)];
        }
        Self {
            rows: 0..size.height() as u8,
            columns: 0..size.width() as u8,
            tiles,
            blank: cell_at(board.blank()),
            blank_home: homes[0],
            moves: Vec::new(),
        }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        let cells_of = |row| self.columns.clone().map(move |column| cell(row, column));
        self.rows.clone().flat_map(cells_of)
    }

    /// Every tile but the blank.
    pub(super) fn all_tiles(&self) -> Vec<Cell> {
        self.cells().filter(|&c| c != self.blank_home).collect()
    }

    pub(super) fn tile(&self, cell: Cell) -> Cell {
        self.tiles[usize::from(cell)]
    }

    pub(super) fn area(&self) -> usize {
        self.rows.len() * self.columns.len()
    }

    pub(super) fn longer_side(&self) -> usize {
        self.rows.len().max(self.columns.len())
    }

    /// The line to solve next: of the two short edges, the one further from the blank's home.
    pub(super) fn next_line(&self) -> Vec<Cell> {
        let (range, coordinate): (_, fn(Cell) -> u8) = if self.rows.len() >= self.columns.len() {
            (&self.rows, row)
        } else {
            (&self.columns, column)
        };
        let (first, last, home) = (range.start, range.end - 1, coordinate(self.blank_home));
        let edge = if home - first >= last - home {
            first
        } else {
            last
        };
        self.cells().filter(|&c| coordinate(c) == edge).collect()
    }

    /// Leaves out the [next line](Self::next_line), which is solved.
    pub(super) fn shrink(&mut self) {
        let line = self.next_line();
        debug_assert!(line.iter().all(|&cell| self.tile(cell) == cell));
        let (range, edge) = if row(line[0]) == row(line[1]) {
            (&mut self.rows, row(line[0]))
        } else {
            (&mut self.columns, column(line[0]))
        };
        if edge == range.start {
            range.start += 1;
        } else {
            range.end -= 1;
        }
    }

    /// Plays legal moves. One that undoes the last cancels it.
    pub(super) fn play(&mut self, moves: &[Direction]) {
        for &direction in moves {
            let next = step(self.blank, direction);
            self.tiles.swap(self.blank.into(), next.into());
            self.blank = next;
            let undone = self.moves.pop_if(|last| *last == direction.opposite());
            if undone.is_none() {
                self.moves.push(direction);
            }
        }
    }
}

/// The blank and the wanted tiles of a 6×6 region fit three vector registers.
const SLOTS: usize = 48;

/// The cell of each wanted tile, and in all other slots the blank's. So every loop over the slots has
/// a fixed length and no branch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Places([Cell; SLOTS]);

impl Hash for Places {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for &word in self.0.as_chunks().0 {
            hasher.write_u128(u128::from_le_bytes(word));
        }
    }
}

pub(super) struct Stage {
    pub start: Places,
    homes: [Cell; SLOTS],
    blank_slot: usize,
    /// For each cell, a bit for each direction in which the blank may not leave it.
    walls: [u8; Size::MAX_CELLS],
}

impl Stage {
    /// Brings home the `wanted` tiles, fewer than [`SLOTS`], and moves none of the `fixed` ones.
    pub(super) fn new(region: &Region, wanted: &[Cell], fixed: &[Cell]) -> Self {
        let mut stage = Self {
            start: Places([region.blank; SLOTS]),
            homes: [0; SLOTS],
            blank_slot: wanted.len(),
            walls: [0; Size::MAX_CELLS],
        };
        stage.homes[..wanted.len()].copy_from_slice(wanted);
        for cell in region.cells() {
            if let Some(slot) = wanted.iter().position(|&tile| tile == region.tile(cell)) {
                stage.start.0[slot] = cell;
            }
            for direction in Direction::ALL {
                let next = step(cell, direction);
                let is_open = distance(cell, next) == 1
                    && region.rows.contains(&row(next))
                    && region.columns.contains(&column(next))
                    && !fixed.contains(&next);
                stage.walls[usize::from(cell)] |= u8::from(!is_open) << direction as u8;
            }
        }
        stage
    }

    #[inline]
    pub(super) fn blank(&self, places: &Places) -> Cell {
        places.0[self.blank_slot % SLOTS]
    }

    /// The largest `measure(cell, home)` of a wanted tile that is not at home, or 0.
    #[inline]
    fn largest(&self, places: &Places, measure: impl Fn(Cell, Cell) -> u8) -> u8 {
        let (blank, mut largest) = (self.blank(places), 0);
        for (&cell, &home) in places.0.iter().zip(&self.homes) {
            // This form compiles to a few vector instructions, where comparisons become branches.
            let is_misplaced = (cell ^ home).min(cell ^ blank).min(1);
            largest = largest.max(measure(cell, home) & is_misplaced.wrapping_neg());
        }
        largest
    }

    /// The steps home of the wanted tile that is furthest from there.
    pub(super) fn steps_home(&self, places: &Places) -> u8 {
        self.largest(places, distance)
    }

    /// The steps from the blank to the furthest wanted tile that is not at home.
    #[inline]
    pub(super) fn steps_from_blank(&self, places: &Places) -> u8 {
        let blank = self.blank(places);
        self.largest(places, |cell, _| distance(cell, blank))
    }
}

impl Puzzle for Stage {
    type State = Places;
    type Move = Direction;

    #[inline]
    fn moves(&self, places: &Places) -> impl IntoIterator<Item = Direction> {
        Direction::all_but(self.walls[usize::from(self.blank(places))].into())
    }

    #[inline]
    fn apply(&self, places: &Places, direction: Direction) -> Places {
        let (blank, next) = (self.blank(places), step(self.blank(places), direction));
        let mut after = *places;
        for cell in &mut after.0 {
            *cell ^= u8::from(*cell == blank || *cell == next) * (blank ^ next);
        }
        after
    }

    #[inline]
    fn is_goal(&self, places: &Places) -> bool {
        self.largest(places, |cell, home| cell ^ home) == 0
    }

    #[inline]
    fn undo(&self, _: &Places, direction: Direction) -> Option<Direction> {
        Some(direction.opposite())
    }
}

/// Moving a tile one cell takes up to five moves. Overestimating that keeps A\* from backtracking.
const MOVES_PER_STEP: Cost = 8;

/// Solves all that is left of a solvable region, a tile at a time, as a person would. It cannot fail,
/// and takes a few times n³ moves on an n×n board.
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
