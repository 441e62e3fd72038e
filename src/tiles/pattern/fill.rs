//! Fills a table by breadth-first search from the goal, with a bit set for each class.
//!
//! Every move changes a class's colour, so the levels alternate between the two halves of one array
//! of level sets: one half reads the other, and no class is written by two threads. The neighbours
//! of a level lie in the next one or the one before, which is what that half still holds, so no set
//! of visited entries is needed.
//!
//! The loops are forced inline because only code that is inlined into [`Kernel::run`] is compiled
//! with AVX2 and POPCNT.

use super::edges::{ClassEdges, Tally};
use super::layout::{GroupTable, Layout};
use super::order::factorial;
use super::shuffle::{self, Kernel, LANE_BYTES, Lane, Portable, Shuffles, lanes};
use crate::budget::{Budget, Memory};
use crate::error::Limit;
use crate::threads::Threads;
use crate::tiles::size::Size;

/// Threads take this many lanes of a frontier at a time, and look at the limits in between.
const CHUNK_LANES: usize = 1 << 13;

/// The entries at one distance, which are all of one colour.
struct LevelSets {
    /// The set of orders of each class. It means nothing if the class is marked as empty.
    sets: Vec<Lane>,
    marks: Vec<Mark>,
}

/// How far the search has got in one class.
#[derive(Clone, Copy)]
struct Mark {
    is_empty: bool,
    /// The orders that no level has reached yet.
    unseen: u16,
}

/// What the threads read while they make one level.
struct LevelFiller<'a, K: Kernel> {
    layout: &'a Layout,
    shuffles: &'a Shuffles<K>,
    edges: &'a ClassEdges,
    last: &'a LevelSets,
    /// The table's bit for the entries of this level.
    bit: bool,
}

/// A thread's part of a level: some classes from the `first` on, in the frontier and in the table.
struct Chunk<'a> {
    first: usize,
    sets: &'a mut [Lane],
    marks: &'a mut [Mark],
    bits: &'a mut [u64],
}

pub(super) fn entries(layout: &Layout) -> u64 {
    (layout.classes[0] + layout.classes[1]) as u64 * factorial(layout.tiles) as u64
}

/// At most this much memory is needed beside tables of so many `classes` each.
pub(super) fn scratch_bytes(size: Size, tiles: usize, classes: u64) -> u64 {
    let class = lanes(tiles) * size_of::<Lane>() + size_of::<Mark>();
    classes * class as u64
        + ClassEdges::bytes(size, tiles, classes)
        + shuffle::bytes(size, tiles) as u64
}

/// Fills the parts of `bits`, which are all 0, that belong to some `tables` of one layout.
pub(super) fn fill(
    tables: &[GroupTable],
    blank_home: u8,
    bits: &mut [u64],
    threads: Threads,
    tally: &Tally,
    budget: &mut Budget,
) -> Result<(), Limit> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = super::avx2::Avx2::new(tables[0].layout.tiles) {
        return fill_with(avx2, tables, blank_home, bits, threads, tally, budget);
    }
    fill_with(Portable, tables, blank_home, bits, threads, tally, budget)
}

fn fill_with(
    kernel: impl Kernel,
    tables: &[GroupTable],
    blank_home: u8,
    bits: &mut [u64],
    threads: Threads,
    tally: &Tally,
    budget: &mut Budget,
) -> Result<(), Limit> {
    let layout = &*tables[0].layout;
    let edges = ClassEdges::of_both_colours(layout, threads, tally, budget)?;
    let shuffles = Shuffles::new(kernel, layout.size, layout.tiles, &mut budget.memory)?;
    let mut frontier = |colour| LevelSets::new(layout, colour, &mut budget.memory);
    let mut frontiers = [frontier(0)?, frontier(1)?];

    for table in tables {
        let mut colour = layout.masks.colour(table.homes);
        let [mut last, mut next] = frontiers.each_mut();
        if colour == 1 {
            (last, next) = (next, last);
        }
        last.clear(layout.tiles);
        next.clear(layout.tiles);
        let goal = layout.class(table.homes, blank_home) - colour * layout.classes[0];
        last.add_goal(goal, layout.tiles);

        for distance in 1_u32.. {
            colour = 1 - colour;
            let level = LevelFiller {
                layout,
                shuffles: &shuffles,
                edges: &edges[colour],
                last,
                bit: distance & 2 != 0,
            };
            let half = &mut bits[table.first_word + colour * layout.classes[0] * layout.words..];
            threads.try_for_each(next.chunks(layout, half), |mut chunk| {
                let reached = kernel.run(
                    #[inline(always)]
                    || level.fill(&mut chunk),
                );
                tally.add(reached, budget)
            })?;
            if next.marks.iter().all(|mark| mark.is_empty) {
                break;
            }
            (last, next) = (next, last);
        }
    }

    shuffles.free(&mut budget.memory);
    for (frontier, edges) in frontiers.into_iter().zip(edges) {
        budget.memory.free(frontier.sets);
        budget.memory.free(frontier.marks);
        edges.free(&mut budget.memory);
    }
    Ok(())
}

impl<K: Kernel> LevelFiller<'_, K> {
    /// Replaces the level before the last with the next one, and counts its entries.
    #[inline(always)]
    fn fill(&self, chunk: &mut Chunk) -> u64 {
        let (lanes, words) = (lanes(self.layout.tiles), self.layout.words);
        let [mut reached, mut a, mut b] = [(); _].map(|()| vec![[0; _]; lanes]);
        let mut bytes = vec![0; lanes * size_of::<Lane>()];
        let mut count = 0;
        for (i, mark) in chunk.marks.iter_mut().enumerate() {
            if mark.unseen == 0 || !self.pull(chunk.first + i, &mut reached, [&mut a, &mut b]) {
                mark.is_empty = true;
                continue;
            }
            let set = &mut chunk.sets[i * lanes..][..lanes];
            let new = advance(set, mark.is_empty, &mut reached);
            if self.bit && new > 0 {
                record(&mut chunk.bits[i * words..][..words], set, &mut bytes);
            }
            (mark.is_empty, mark.unseen) = (new == 0, mark.unseen - new);
            count += u64::from(new);
        }
        count
    }

    /// Marks the orders of `class` that the last level leads to, and says whether there are any.
    #[inline(always)]
    fn pull(&self, class: usize, reached: &mut [Lane], [a, b]: [&mut [Lane]; 2]) -> bool {
        let (lanes, mut any) = (reached.len(), false);
        for edge in self.edges.entering(class) {
            let source = edge.source as usize;
            if self.last.marks[source].is_empty {
                continue;
            }
            any = true;
            let set = &self.last.sets[source * lanes..][..lanes];
            let moved = self.shuffles.play(edge.places, set, [a, b]);
            for (reached, moved) in reached
                .as_flattened_mut()
                .iter_mut()
                .zip(moved.as_flattened())
            {
                *reached |= moved;
            }
        }
        any
    }
}

/// Replaces the `set` of two levels ago with what else was `reached`, which is cleared. Returns the
/// number of new entries.
#[inline(always)]
#[expect(clippy::cast_possible_truncation, reason = "8! fits")]
fn advance(set: &mut [Lane], was_empty: bool, reached: &mut [Lane]) -> u16 {
    let (mut count, valid) = (0, if was_empty { 0 } else { u64::MAX });
    let set = set.as_flattened_mut().as_chunks_mut().0;
    for (word, reached) in set
        .iter_mut()
        .zip(reached.as_flattened_mut().as_chunks_mut().0)
    {
        let new =
            u64::from_ne_bytes(std::mem::take(reached)) & !(u64::from_ne_bytes(*word) & valid);
        *word = new.to_ne_bytes();
        count += u64::from(new.count_ones());
    }
    count as u16
}

/// Sets the `bits` of a class for the orders in `set`, whose lanes are first joined in `bytes`.
#[inline(always)]
fn record(bits: &mut [u64], set: &[Lane], bytes: &mut [u8]) {
    for (i, lane) in set.iter().enumerate() {
        bytes[i * LANE_BYTES..][..lane.len()].copy_from_slice(lane);
    }
    for (word, &bytes) in bits.iter_mut().zip(bytes.as_chunks().0) {
        *word |= u64::from_le_bytes(bytes);
    }
}

impl LevelSets {
    fn new(layout: &Layout, colour: usize, memory: &mut Memory) -> Result<Self, Limit> {
        let classes = layout.classes[colour];
        Ok(Self {
            sets: memory.filled([0; _], classes * lanes(layout.tiles))?,
            marks: memory.filled(Mark::new(layout.tiles), classes)?,
        })
    }

    fn clear(&mut self, tiles: usize) {
        self.marks.fill(Mark::new(tiles));
    }

    /// The goal is the first order of its `class`.
    fn add_goal(&mut self, class: usize, tiles: usize) {
        let set = &mut self.sets[class * lanes(tiles)..][..lanes(tiles)];
        set.fill([0; _]);
        set[0][0] = 1;
        self.marks[class].is_empty = false;
        self.marks[class].unseen -= 1;
    }

    /// Splits the frontier, and with it the `bits` of its colour.
    fn chunks<'a>(
        &'a mut self,
        layout: &Layout,
        bits: &'a mut [u64],
    ) -> impl Iterator<Item = Chunk<'a>> {
        let lanes = lanes(layout.tiles);
        let classes = CHUNK_LANES.div_ceil(lanes);
        (self.sets.chunks_mut(classes * lanes))
            .zip(self.marks.chunks_mut(classes))
            .zip(bits.chunks_mut(classes * layout.words))
            .zip((0..).step_by(classes))
            .map(|(((sets, marks), bits), first)| Chunk {
                first,
                sets,
                marks,
                bits,
            })
    }
}

impl Mark {
    #[expect(clippy::cast_possible_truncation, reason = "8! fits")]
    fn new(tiles: usize) -> Self {
        Self {
            is_empty: true,
            unseen: factorial(tiles) as u16,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Limits;
    use crate::tiles::goal::Goal;
    use crate::tiles::pattern::{builder::build, db::plan, groups::Groups};

    #[test]
    fn the_portable_kernel_fills_the_same_tables_as_the_fastest() {
        for (size, tiles) in [("4x4", 6), ("5x2", 7), ("2x5", 8), ("3x3", 8)] {
            let goal = Goal::Spiral.board(size.parse().unwrap());
            let groups = Groups::of_tiles(&goal, &[(1..=tiles).collect()]).unwrap();
            let budget = &mut Budget::new(&Limits::NONE);
            let (tables, words) = plan(&groups, budget).unwrap();
            let (mut bits, tally, home) = (vec![0; words], Tally::new(0), groups.blank_home);
            fill_with(
                Portable,
                &tables,
                home,
                &mut bits,
                Threads::ONE,
                &tally,
                budget,
            )
            .unwrap();
            assert!(
                bits == *build(groups, Threads::ONE, budget).unwrap().bits,
                "{size}"
            );
        }
    }
}
