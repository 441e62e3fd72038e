//! Additive pattern tables (Korf and Felner, 2002), zero-aware and at one bit an entry (Clausecker
//! and Reinefeld, 2019).

#[cfg(target_arch = "x86_64")]
mod avx2;
mod builder;
mod cells;
mod edges;
mod error;
mod file;
mod fill;
mod groups;
mod layout;
mod lookup;
mod order;
mod presets;
mod probe;
mod shuffle;
mod table;
mod tally;
mod views;

use std::{fmt, path::Path, sync::Arc};

pub use builder::PatternDbBuilder;
pub(super) use builder::{build, strongest_within};
pub use error::PatternDbError;
pub(super) use file::load;
pub(super) use groups::Groups;
use layout::Layout;
use table::GroupTable;
use views::Views;

use super::Board;
use crate::Limit;
use crate::budget::{Budget, Limits};

/// A pattern database: the strongest [`Heuristic`](crate::Heuristic) for boards of up to 25 cells.
///
/// The tiles are split into groups, and a table for each says how many moves *of its own tiles*
/// bring them home. The estimate is the sum of those, for the board or for its mirror image,
/// whichever is larger. The tables serve every goal of one size with the blank in one place, and
/// any other puzzle is refused. Clones share the tables, and an `Arc<PatternDb>` is a heuristic too.
///
/// ```
/// use fewest::Search;
/// use fewest::tiles::{Goal, PatternDb, Size, SlidingPuzzle};
///
/// let goal = Goal::BlankFirst.board(Size::new(4, 4)?);
/// let tables = PatternDb::builder(&goal).max_memory(10 << 20).build()?;
///
/// let puzzle = SlidingPuzzle::new(&goal)?;
/// let start = puzzle.state(&"0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15".parse()?)?;
/// assert_eq!(Search::new(&puzzle).idastar(&start, &tables)?.cost(), 42);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct PatternDb {
    groups: Groups,
    tables: Vec<GroupTable>,
    /// The bits of all the tables, end to end.
    bits: Arc<Vec<u64>>,
    views: Arc<Views>,
}

impl PatternDb {
    /// Begins to set up tables for `goal`. Left as it is, the builder makes the strongest preset
    /// that fits 2 GiB, which takes a second or two on 4×4 and 5×5, and longer on some narrow boards.
    pub fn builder<'a>(goal: &Board) -> PatternDbBuilder<'a> {
        PatternDbBuilder::new(goal)
    }

    /// Reads what [`save`](Self::save) wrote, in this or any earlier release.
    ///
    /// # Errors
    /// If the file cannot be read, or is truncated, damaged or of another kind. No more memory is
    /// taken than the file's length warrants.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, PatternDbError> {
        file::load(path.as_ref(), None, &mut Budget::new(&Limits::NONE))
    }

    /// Writes the tables to a file, [atomically](crate::manual::formats#saving): `path` holds its old
    /// contents or all of the new ones, even if the process is killed or another saves there too.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), PatternDbError> {
        file::save(self, path.as_ref())
    }

    /// The memory that the tables take.
    #[must_use]
    pub fn bytes(&self) -> u64 {
        let alike = self
            .tables
            .chunk_by(|a, b| Arc::ptr_eq(&a.layout, &b.layout));
        let layouts = alike.map(|alike| layout::bytes(self.groups.size, alike[0].layout.tiles));
        layouts.sum::<u64>() + size_of_val(self.bits.as_slice()) as u64
    }

    fn new(groups: Groups, tables: Vec<GroupTable>, bits: Vec<u64>) -> Self {
        Self {
            views: Arc::new(Views::new(&groups, &tables)),
            groups,
            tables,
            bits: Arc::new(bits),
        }
    }
}

/// Where each group's table lies, and how many words they take together. Groups of equally many
/// tiles share a layout.
fn plan(groups: &Groups, budget: &mut Budget) -> Result<(Vec<GroupTable>, usize), Limit> {
    let (mut tables, mut words) = (Vec::<GroupTable>::new(), 0_usize);
    for (&homes, tiles) in groups.homes.iter().zip(groups.tile_counts()) {
        let layout = match tables.last() {
            Some(last) if last.layout.tiles == tiles => Arc::clone(&last.layout),
            _ => Arc::new(Layout::new(groups.size, tiles, budget)?),
        };
        let first_word = words;
        words = words.saturating_add(layout.table_words());
        tables.push(GroupTable {
            homes,
            layout,
            first_word,
        });
    }
    u32::try_from(words).map_err(|_| Limit::Memory)?;
    Ok((tables, words))
}

impl fmt::Debug for PatternDb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PatternDb")
            .field("size", &self.groups.size)
            .field("blank_home", &self.groups.blank_home)
            .field(
                "group_sizes",
                &self.groups.tile_counts().collect::<Vec<_>>(),
            )
            .finish_non_exhaustive()
    }
}
