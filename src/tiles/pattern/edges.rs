//! The moves between the classes of a layout, listed once for all the tables that share it,
//! and the tally of a build's progress.

use std::mem::take;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::layout::{Layout, choose, places_of_move, subsets};
use crate::budget::{Budget, Memory};
use crate::error::Limit;
use crate::threads::Threads;
use crate::tiles::size::Size;

/// The limits are looked at after this many classes, which take under a millisecond.
const CLASSES_PER_LOOK: usize = 1 << 12;

/// A move into a class.
#[derive(Clone, Copy)]
pub(super) struct ClassEdge {
    /// The class that it comes from, numbered within its colour.
    pub source: u32,
    /// The place in the order that the tile leaves, and the one that it takes.
    pub places: [u8; 2],
}

/// The edges into each class of one colour.
pub(super) struct ClassEdges {
    ends: Vec<u32>,
    edges: Vec<ClassEdge>,
}

/// A move and its reverse are two neighbouring cells, and a place elsewhere for each other tile.
fn per_colour(size: Size, tiles: usize) -> usize {
    let neighbours = 2 * size.cells() - size.width() - size.height();
    neighbours * choose(size.cells() - 2, tiles - 1)
}

impl ClassEdges {
    /// The memory that those of both colours take.
    pub(super) fn bytes(size: Size, tiles: usize, classes: u64) -> u64 {
        let edges = 2 * per_colour(size, tiles) as u64;
        (classes + 2) * size_of::<u32>() as u64 + edges * size_of::<ClassEdge>() as u64
    }

    pub(super) fn of_both_colours(
        layout: &Layout,
        threads: Threads,
        tally: &Tally,
        budget: &mut Budget,
    ) -> Result<[Self; 2], Limit> {
        let mut empty = |classes: usize| {
            Ok(Self {
                ends: budget.memory.table(classes + 1)?,
                edges: budget.memory.table(per_colour(layout.size, layout.tiles))?,
            })
        };
        let mut both = [empty(layout.classes[0])?, empty(layout.classes[1])?];
        threads.try_for_each(both.iter_mut().enumerate(), |(colour, edges)| {
            edges.list(layout, colour, || tally.add(0, budget))
        })?;
        Ok(both)
    }

    #[expect(clippy::cast_possible_truncation, reason = "classes are few millions")]
    fn list(
        &mut self,
        layout: &Layout,
        colour: usize,
        look_at_limits: impl Fn() -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        // Pushing in place would write the lengths to the cache line of the other colour's.
        let (mut ends, mut edges) = (take(&mut self.ends), take(&mut self.edges));
        let (masks, first_source) = (layout.masks, (1 - colour) * layout.classes[0]);
        ends.push(0);
        for cells in subsets(layout.size, layout.tiles).filter(|&c| masks.colour(c) == colour) {
            for region in masks.regions(cells) {
                if ends.len().is_multiple_of(CLASSES_PER_LOOK) {
                    look_at_limits()?;
                }
                // Moves can be taken back, so the ways in are the ways out, reversed.
                for (here, there) in layout.moves(cells, region) {
                    let source = cells ^ (1 << here) ^ (1 << there);
                    edges.push(ClassEdge {
                        source: (layout.class(source, here) - first_source) as u32,
                        places: places_of_move(source, there, here).map(|place| place as u8),
                    });
                }
                ends.push(edges.len() as u32);
            }
        }
        debug_assert_eq!(edges.len(), per_colour(layout.size, layout.tiles));
        *self = Self { ends, edges };
        Ok(())
    }

    #[inline]
    pub(super) fn entering(&self, class: usize) -> &[ClassEdge] {
        &self.edges[self.ends[class] as usize..self.ends[class + 1] as usize]
    }

    pub(super) fn free(self, memory: &mut Memory) {
        memory.free(self.ends);
        memory.free(self.edges);
    }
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

    /// Counts so many more, checks the timeout, and calls the callback.
    pub(super) fn add(&self, amount: u64, budget: &Budget) -> Result<(), Limit> {
        let reached = self.reached.fetch_add(amount, Relaxed) + amount;
        #[expect(clippy::cast_precision_loss, reason = "it is only shown")]
        let share = reached as f64 / self.total.max(1) as f64;
        budget.watch.report_built(share.min(1.0))
    }
}
