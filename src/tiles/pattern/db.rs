//! The database: its tables, and the two views in which it sees a board, as it is and mirrored.

use std::array::from_fn;
use std::fmt;
use std::sync::Arc;

use super::groups::{self, Groups, MAX_GROUPS, Mirror};
use super::layout::{self, Cells, GroupTable, Layout};
use crate::budget::Budget;
use crate::error::Limit;
use crate::tiles::moves::Direction;
use crate::tiles::size::Size;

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
    pub(super) groups: Groups,
    pub(super) tables: Vec<GroupTable>,
    /// The bits of all the tables, end to end.
    pub(super) bits: Arc<Vec<u64>>,
    pub(super) views: Arc<Views>,
}

impl PatternDb {
    /// The memory that the tables take.
    #[must_use]
    pub fn bytes(&self) -> u64 {
        let alike = self
            .tables
            .chunk_by(|a, b| Arc::ptr_eq(&a.layout, &b.layout));
        let layouts = alike.map(|alike| layout::bytes(self.groups.size, alike[0].layout.tiles));
        layouts.sum::<u64>() + size_of_val(self.bits.as_slice()) as u64
    }

    pub(super) fn new(groups: Groups, tables: Vec<GroupTable>, bits: Vec<u64>) -> Self {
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
pub(super) fn plan(
    groups: &Groups,
    budget: &mut Budget,
) -> Result<(Vec<GroupTable>, usize), Limit> {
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

/// A slot is a group in a view: twice the group's number, plus 1 in the mirror image.
pub(super) const SLOTS: usize = 2 * MAX_GROUPS;

/// Powers of two that hold the numbers of a [`Move`], so that a remainder replaces a bounds check.
const STEPS: usize = 128;
const MOVERS: usize = 64;

/// A move, numbered for the tables of [`Views`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Move(u16);

/// What a move does to the cells of one view.
#[derive(Clone, Copy, Default)]
pub(super) struct CellChange {
    /// The cell that the tile leaves and the one that it enters.
    pub both: Cells,
    /// The other cells that come before each of them.
    pub before: [Cells; 2],
    /// Where a placement holds the region of the cell that the blank enters.
    pub region_shift: u8,
    pub view: u8,
}

/// The table of a tile in one view.
pub(super) struct Mover {
    pub layout: Arc<Layout>,
    pub first_bit: u64,
    pub slot: u8,
}

/// A move is looked up in two turns, a view each. If the mirror image is transposed, the first turn
/// takes the view where the move is horizontal, which is cheaper because it keeps the order.
pub(super) struct Views {
    pub mirror: Mirror,
    /// Where each cell appears in each view.
    pub images: [[u8; 32]; 2],
    /// For each turn.
    steps: [[CellChange; STEPS]; 2],
    movers: [[Option<Mover>; MOVERS]; 2],
    /// For each step, the homes that it leads away from.
    left_behind: [Cells; STEPS],
}

impl Move {
    /// No move. Its numbers are in range, but mean nothing.
    pub(super) const NONE: Self = Self(u16::MAX);

    #[inline]
    pub(super) fn new(home: u8, to: u8, direction: Direction) -> Self {
        let mover = home << 1 | u8::from(!direction.is_vertical());
        Self(u16::from_le_bytes([to << 2 | direction as u8, mover]))
    }

    /// Four times the cell that the tile enters, plus the direction.
    #[inline]
    fn step(self) -> usize {
        usize::from(self.0) % STEPS
    }

    /// Twice the tile's home, plus 1 if it moves sideways.
    #[inline]
    fn mover(self) -> usize {
        usize::from(self.0 >> 8) % MOVERS
    }
}

impl Views {
    pub(super) fn new(groups: &Groups, tables: &[GroupTable]) -> Self {
        let (size, (mirror, image)) = (groups.size, groups.mirror());
        let images = [groups::symmetry(size, false, false, false), image];
        let view = |turn: u8, is_vertical: bool| {
            turn ^ u8::from(mirror == Mirror::Transposed && is_vertical)
        };
        let step = |turn, number: usize| {
            let (from, to) = cells_of(size, number)?;
            let view = view(turn, Direction::ALL[number % 4].is_vertical());
            let [from, to] = [from, to].map(|cell| images[usize::from(view)][cell]);
            let both = 1 << from | 1 << to;
            Some(CellChange {
                both,
                before: [from, to].map(|cell| ((1 << cell) - 1) & !both),
                region_shift: layout::region_shift(size, from),
                view,
            })
        };
        let mover = |turn, number: usize| {
            let view = view(turn, number.is_multiple_of(2));
            let home = images[usize::from(view)][number / 2];
            let (group, table) = (0..).zip(tables).find(|(_, t)| t.homes >> home & 1 == 1)?;
            Some(Mover {
                layout: Arc::clone(&table.layout),
                first_bit: table.first_word as u64 * 64,
                slot: 2 * group + view,
            })
        };
        let left_behind = |(from, to)| {
            let is_behind = |&home: &usize| size.distance(to, home) > size.distance(from, home);
            (0..size.cells())
                .filter(is_behind)
                .map(|home| 1 << home)
                .sum()
        };
        Self {
            mirror,
            images,
            steps: [0, 1].map(|turn| from_fn(|number| step(turn, number).unwrap_or_default())),
            movers: [0, 1].map(|turn| from_fn(|number| mover(turn, number))),
            left_behind: from_fn(|number| cells_of(size, number).map_or(0, left_behind)),
        }
    }

    pub(super) fn count(&self) -> usize {
        1 + usize::from(self.mirror != Mirror::None)
    }

    /// A move in the view of one turn, and the table of its tile unless that is in no group.
    #[inline]
    pub(super) fn see(&self, turn: usize, mv: Move) -> (&CellChange, Option<&Mover>) {
        let mover = self.movers[turn][mv.mover()].as_ref();
        (&self.steps[turn][mv.step()], mover)
    }

    /// What a move adds to the Manhattan distance.
    #[inline]
    pub(super) fn change_in_distance(&self, mv: Move) -> i16 {
        let homes = self.left_behind[mv.step()];
        2 * i16::from(homes >> (mv.mover() / 2) & 1 == 1) - 1
    }
}

/// The cell that the tile of a step leaves and the one that it enters, if they are on the board.
fn cells_of(size: Size, step: usize) -> Option<(usize, usize)> {
    let to = Some(step / 4).filter(|&to| to < size.cells())?;
    Some((size.neighbour(to, Direction::ALL[step % 4])?, to))
}
