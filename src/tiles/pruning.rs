//! Duplicate-move pruning (Taylor and Korf, 1993).
//!
//! A string of moves is *redundant* if an earlier one, by length and then by move order, has the
//! same effect and keeps the blank inside the same bounding box. The substitute is then legal
//! wherever the string is, on any rectangle, so the first optimal solution holds no redundant
//! string. An [`Automaton`] recognises them.
//!
//! Automata are the same for all puzzles, and each is built once in a process. Which one a search
//! gets depends on its own work alone, so its statistics do not depend on earlier searches. If the
//! system refuses the memory to build one, the next smaller one takes its place from then on.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::moves::Direction;
use crate::budget::Memory;
use crate::collections::hash;
use crate::engine::pruning::REDUNDANT;
use crate::error::Limit;
use crate::pruning::{Automaton, START};

/// The longest strings to examine, and how many expansions in the last iteration repay that.
const TIERS: [(usize, u64); 6] = [
    (2, 0),
    (6, 1 << 8),
    (8, 1 << 11),
    (10, 1 << 13),
    (12, 1 << 17),
    (14, 1 << 22),
];

/// The states of all automata built so far, in one array so that a search finds a row without a
/// branch. A row holds the *history* that each direction leads to, and row 0 prunes nothing.
///
/// A history is a row's number above four bits for the directions that are ruled out next (the
/// puzzle adds its walls). So the number of a node's moves, which no processor predicts, is known
/// without a look-up.
static ROWS: [[AtomicU32; 4]; 1 << 16] = [const { [const { AtomicU32::new(0) }; _] }; _];
static ROWS_TAKEN: AtomicU32 = AtomicU32::new(1);
const ROW_SHIFT: u32 = 4;

/// The first history of each tier. Reading it here makes the tier's rows visible to the thread.
static STARTS: [OnceLock<u32>; TIERS.len()] = [const { OnceLock::new() }; _];

/// Only strings whose bounding box has sides up to this are examined. Few others are redundant.
const MAX_SPAN: u8 = 4;
/// The side of an open board that holds any such string from its middle.
const SIDE: u8 = 8;
const MIDDLE: u8 = (MAX_SPAN - 1) * (SIDE + 1);

/// The first history of the largest automaton that is worth building after `expanded` nodes.
pub(super) fn start(expanded: u64) -> u32 {
    start_of(TIERS.partition_point(|&(_, work)| work <= expanded) - 1)
}

fn start_of(tier: usize) -> u32 {
    *STARTS[tier].get_or_init(|| match build(TIERS[tier].0) {
        Ok(automaton) => install(automaton),
        Err(_) => tier.checked_sub(1).map_or(0, start_of),
    })
}

/// The moves that `history` does not rule out, with the histories that they lead to.
#[inline]
pub(super) fn moves(history: u32) -> impl Iterator<Item = (Direction, u32)> {
    let next = &ROWS[(history >> ROW_SHIFT) as usize % ROWS.len()];
    Direction::all_but(history).map(|d| (d, next[d as usize].load(Relaxed)))
}

/// Copies an automaton to the free rows, and returns its first history.
#[expect(clippy::cast_possible_truncation, reason = "all tiers fit `ROWS`")]
fn install(automaton: Automaton) -> u32 {
    let edges = automaton.into_edges();
    let automaton = edges.as_chunks::<4>().0;
    let first = ROWS_TAKEN.fetch_add(automaton.len() as u32, Relaxed);
    let history = |state: u32| {
        automaton.get(state as usize).map_or(REDUNDANT, |next| {
            let redundant = (0..4).filter(|&d| next[d] == REDUNDANT).map(|d| 1 << d);
            (first + state) << ROW_SHIFT | redundant.sum::<u32>()
        })
    };
    let rows = &ROWS[first as usize..][..automaton.len()];
    for (place, &state) in rows.iter().flatten().zip(automaton.as_flattened()) {
        place.store(history(state), Relaxed);
    }
    history(START)
}

/// A string of up to 16 moves. Strings of equal effect sort together, the earliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MoveString {
    effect_hash: u32,
    length: u8,
    /// Two bits a move, the first highest.
    moves: u32,
    /// The rows (low byte) and columns (high byte) that the blank visits.
    bounds: u16,
}

impl MoveString {
    fn directions(self) -> impl Iterator<Item = Direction> {
        let direction = move |i| Direction::numbered(self.moves >> (2 * i));
        (0..self.length).rev().map(direction)
    }

    fn effect(self) -> OpenBoard {
        self.directions().fold(OpenBoard::new(), OpenBoard::after)
    }

    fn can_replace(self, later: Self) -> bool {
        self.bounds & !later.bounds == 0 && self.effect() == later.effect()
    }
}

/// A board on which each tile is named after the cell that it began in.
#[derive(Clone, Copy, PartialEq, Eq)]
struct OpenBoard {
    tiles: [u8; (SIDE * SIDE) as usize],
    blank: u8,
    hash: u32,
}

impl OpenBoard {
    fn new() -> Self {
        let mut cells = 0..;
        Self {
            tiles: [(); _].map(|()| cells.next().unwrap_or(0)),
            blank: MIDDLE,
            hash: 0,
        }
    }

    fn after(mut self, direction: Direction) -> Self {
        let steps = [SIDE.wrapping_neg(), u8::MAX, SIDE, 1];
        let to = self.blank;
        let from = to.wrapping_add(steps[direction as usize]);
        let tile = self.tiles[usize::from(from)];
        self.tiles.swap(from.into(), to.into());
        self.blank = from;
        let key = |cell| hash(&u16::from_le_bytes([tile, cell]));
        self.hash ^= key(from) ^ key(to);
        self
    }
}

/// Fails only if the system refuses memory.
fn build(longest: usize) -> Result<Automaton, Limit> {
    let memory = &mut Memory::new(usize::MAX);
    let empty = MoveString {
        effect_hash: 0,
        length: 0,
        moves: 0,
        bounds: bounds_of(MIDDLE),
    };
    // Strings of equal effect are both even or both odd in length.
    let mut kept = [vec![empty], Vec::new()];
    let mut redundant = Vec::new();
    let mut automaton = recognise(&redundant, memory)?;
    for length in 1..=longest {
        let strings = &mut kept[length % 2];
        let keep = &mut |string| memory.push(strings, string);
        extend(empty, &OpenBoard::new(), START, length, &automaton, keep)?;
        strings.sort_unstable();
        for alike in strings.chunk_by(|a, b| a.effect_hash == b.effect_hash) {
            let new = (0..alike.len()).filter(|&i| usize::from(alike[i].length) == length);
            for i in new.filter(|&i| alike[..i].iter().any(|s| s.can_replace(alike[i]))) {
                memory.push(&mut redundant, alike[i])?;
            }
        }
        automaton = recognise(&redundant, memory)?;
    }
    Ok(automaton)
}

fn bounds_of(cell: u8) -> u16 {
    1 << (cell / SIDE) | 0x100 << (cell % SIDE)
}

/// Lists the ways to go on from `string` for `more` moves that hold no known redundant string.
fn extend(
    string: MoveString,
    board: &OpenBoard,
    state: u32,
    more: usize,
    automaton: &Automaton,
    found: &mut impl FnMut(MoveString) -> Result<(), Limit>,
) -> Result<(), Limit> {
    if more == 0 {
        return found(string);
    }
    for direction in Direction::ALL {
        let [rows, columns] = string.bounds.to_le_bytes();
        let (visited, line) = match direction {
            Direction::Up | Direction::Down => (rows, board.blank / SIDE),
            Direction::Left | Direction::Right => (columns, board.blank % SIDE),
        };
        let entered = match direction {
            Direction::Up | Direction::Left => 1 << line >> 1,
            Direction::Down | Direction::Right => 1 << line << 1,
        };
        let fits = visited & entered != 0 || visited.count_ones() < MAX_SPAN.into();
        let state = automaton.row(state)[direction as usize];
        if fits && state != REDUNDANT {
            let board = board.after(direction);
            let longer = MoveString {
                effect_hash: board.hash,
                length: string.length + 1,
                moves: string.moves << 2 | direction as u32,
                bounds: string.bounds | bounds_of(board.blank),
            };
            extend(longer, &board, state, more - 1, automaton, found)?;
        }
    }
    Ok(())
}

fn recognise(strings: &[MoveString], memory: &mut Memory) -> Result<Automaton, Limit> {
    let strings = strings.iter().map(|s| s.directions().map(|d| d as usize));
    Automaton::new(Direction::ALL.len(), strings, memory)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_tiers_fit_together() {
        let starts = TIERS.map(|(_, work)| start(work));
        assert!((1..starts.len()).all(|tier| !starts[..tier].contains(&starts[tier])));
        assert!(ROWS_TAKEN.load(Relaxed) as usize <= ROWS.len());
    }
}
