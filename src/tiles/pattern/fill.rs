//! Fills a table by breadth-first search from the goal, with a bit set for each class.
//!
//! Every move changes a class's colour, so the levels alternate between the two halves of one array
//! of frontiers: one half reads the other, and no class is written by two threads. The neighbours
//! of a level lie in the next one or the one before, which is what that half still holds, so no set
//! of visited entries is needed.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::cells::subsets;
use super::layout::{Layout, choose, place, words_per_class};
use super::order::{FullShifts, factorial};
use super::table::Table;
use crate::Limit;
use crate::budget::Budget;
use crate::{threads::Threads, tiles::Size};

/// Threads take this many words of a frontier at a time, and look at the limits in between.
const CHUNK_WORDS: usize = 1 << 14;

/// A move into a class: from which class, and between which places in the order.
#[derive(Clone, Copy)]
struct Edge {
    /// Numbered within its colour.
    source: u32,
    from: u8,
    to: u8,
}

/// The edges into each class of one colour.
struct Edges {
    ends: Vec<u32>,
    edges: Vec<Edge>,
}

/// The entries at one distance, which are all of one colour.
struct Frontier {
    bits: Vec<u64>,
    is_empty: Vec<bool>,
}

/// Counts the entries that have been reached in all tables, for the progress callback.
pub(super) struct Tally {
    reached: AtomicU64,
    total: u64,
}

impl Tally {
    pub(super) fn new(total: u64) -> Self {
        Self {
            reached: AtomicU64::new(0),
            total,
        }
    }

    pub(super) fn add(&self, amount: u64, budget: &Budget) -> Result<(), Limit> {
        let reached = self.reached.fetch_add(amount, Relaxed) + amount;
        #[expect(clippy::cast_precision_loss, reason = "it is only shown")]
        let share = reached as f64 / self.total.max(1) as f64;
        budget.watch.report_built(share.min(1.0))
    }
}

pub(super) fn entries(layout: &Layout) -> u64 {
    (layout.classes[0] + layout.classes[1]) as u64 * factorial(layout.tiles) as u64
}

/// At most this much memory is needed beside a table of so many `classes`.
pub(super) fn scratch_bytes(size: Size, tiles: usize, classes: u64) -> u64 {
    let class = 8 * words_per_class(tiles) + size_of::<bool>() + size_of::<u32>();
    let edges = 2 * edges_per_colour(size, tiles) as u64 * size_of::<Edge>() as u64;
    (classes + 2) * class as u64 + edges + 2 * FullShifts::len(size, tiles) as u64
}

/// A move and its reverse are two neighbouring cells, and a place elsewhere for each other tile.
fn edges_per_colour(size: Size, tiles: usize) -> usize {
    let neighbours = 2 * size.cells() - size.width() - size.height();
    neighbours * choose(size.cells() - 2, tiles - 1)
}

/// Fills `bits`, which are all 0, with the table.
pub(super) fn fill(
    table: &Table,
    blank_home: u8,
    bits: &mut [u64],
    threads: Threads,
    tally: &Tally,
    budget: &mut Budget,
) -> Result<(), Limit> {
    let (layout, homes, words) = (&*table.layout, table.homes, table.layout.words);
    let edges = [
        Edges::new(layout, 0, tally, budget)?,
        Edges::new(layout, 1, tally, budget)?,
    ];
    let shifts = FullShifts::new(&layout.shifts, layout.size, layout.tiles, budget)?;
    let mut colour = layout.grid.colour(homes);
    let mut last = Frontier::new(layout.classes[colour], words, budget)?;
    let mut next = Frontier::new(layout.classes[1 - colour], words, budget)?;

    let goal = layout.class(homes, blank_home) - colour * layout.classes[0];
    (last.bits[goal * words], last.is_empty[goal]) = (1, false);

    let chunk = CHUNK_WORDS.div_ceil(words);
    for distance in 1_u32.. {
        colour = 1 - colour;
        let half = &mut bits[colour * layout.classes[0] * words..];
        let chunks = (next.bits.chunks_mut(chunk * words))
            .zip(next.is_empty.chunks_mut(chunk))
            .zip(half.chunks_mut(chunk * words))
            .zip((0..).step_by(chunk));
        threads.try_for_each(chunks, |(((frontiers, is_empty), bits), first)| {
            let (mut reached, mut count) = (vec![0; words], 0);
            for (i, is_empty) in is_empty.iter_mut().enumerate() {
                let edges = edges[colour].of(first + i);
                if !pull(&shifts, edges, &last, &mut reached) && *is_empty {
                    continue;
                }
                let frontier = &mut frontiers[i * words..][..words];
                let new = advance(frontier, &mut reached);
                if distance & 2 != 0 && new > 0 {
                    unite(&mut bits[i * words..], frontier);
                }
                *is_empty = new == 0;
                count += new;
            }
            tally.add(count, budget)
        })?;
        if !next.is_empty.contains(&false) {
            break;
        }
        (last, next) = (next, last);
    }

    budget.memory.free(shifts.orders);
    for (frontier, edges) in [last, next].into_iter().zip(edges) {
        budget.memory.free(frontier.bits);
        budget.memory.free(frontier.is_empty);
        budget.memory.free(edges.ends);
        budget.memory.free(edges.edges);
    }
    Ok(())
}

/// Marks the orders that `edges` lead to from the `last` frontier, and says whether there are any.
fn pull(shifts: &FullShifts, edges: &[Edge], last: &Frontier, reached: &mut [u64]) -> bool {
    let (words, mut any) = (reached.len(), false);
    for edge in edges.iter().filter(|e| !last.is_empty[e.source as usize]) {
        any = true;
        let source = &last.bits[edge.source as usize * words..][..words];
        if edge.from == edge.to {
            unite(reached, source);
        } else {
            scatter(
                reached,
                source,
                shifts.shift(edge.from.into(), edge.to.into()),
            );
        }
    }
    any
}

fn unite(target: &mut [u64], source: &[u64]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target |= source;
    }
}

fn scatter(target: &mut [u64], source: &[u64], shift: &[[u16; 64]]) {
    for (mut word, shift) in source.iter().copied().zip(shift) {
        while word != 0 {
            let order = shift[word.trailing_zeros() as usize];
            target[usize::from(order / 64)] |= 1 << (order % 64);
            word &= word - 1;
        }
    }
}

/// Replaces the frontier of two levels ago with what else was `reached`, which is cleared. Returns
/// the number of new entries.
fn advance(frontier: &mut [u64], reached: &mut [u64]) -> u64 {
    let mut count = 0;
    for (frontier, reached) in frontier.iter_mut().zip(reached) {
        *frontier = std::mem::take(reached) & !*frontier;
        count += u64::from(frontier.count_ones());
    }
    count
}

impl Frontier {
    fn new(classes: usize, words: usize, budget: &mut Budget) -> Result<Self, Limit> {
        Ok(Self {
            bits: budget.memory.filled(0, classes * words)?,
            is_empty: budget.memory.filled(true, classes)?,
        })
    }
}

impl Edges {
    #[expect(clippy::cast_possible_truncation, reason = "classes are few millions")]
    fn new(
        layout: &Layout,
        colour: usize,
        tally: &Tally,
        budget: &mut Budget,
    ) -> Result<Self, Limit> {
        let grid = layout.grid;
        let first_source = (1 - colour) * layout.classes[0];
        let (mut ends, mut edges) = (
            budget.memory.table(layout.classes[colour] + 1)?,
            budget
                .memory
                .table(edges_per_colour(layout.size, layout.tiles))?,
        );
        ends.push(0);
        for cells in subsets(layout.size, layout.tiles).filter(|&c| grid.colour(c) == colour) {
            for region in grid.regions(cells) {
                if ends.len() % 4096 == 0 {
                    tally.add(0, budget)?;
                }
                // Moves can be taken back, so the ways in are the ways out, reversed.
                for (here, there) in layout.moves(cells, region) {
                    let source = cells ^ (1 << here) ^ (1 << there);
                    let edge = Edge {
                        source: (layout.class(source, here) - first_source) as u32,
                        from: place(source, there) as u8,
                        to: place(cells, here) as u8,
                    };
                    budget.memory.push(&mut edges, edge)?;
                }
                ends.push(edges.len() as u32);
            }
        }
        Ok(Self { ends, edges })
    }

    fn of(&self, class: usize) -> &[Edge] {
        &self.edges[self.ends[class] as usize..self.ends[class + 1] as usize]
    }
}
