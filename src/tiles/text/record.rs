//! What one line holds, before it is known which board it belongs to.

use super::error::{ParseBoardError, Place};
use crate::tiles::{Board, Size, board::is_permutation};

/// The most cells in a board with one character a tile.
pub(super) const RUN_CELLS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// A blank line, a comment or decoration.
    #[default]
    Gap,
    Title,
    Tiles,
}

/// What a line of tiles may be instead, if it stands above a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    /// `3`: a side, a count or an index.
    Number(usize),
    /// `3.`
    Index,
    /// `3x2`, which is width by height.
    Size(Size),
    /// `3 2`, in either order.
    Sides(Size),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub tile: usize,
    pub place: Place,
}

/// The numbers of empty spreadsheet cells around a row. One of them may be the blank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Margins {
    pub left: usize,
    pub right: usize,
}

impl Margins {
    pub(super) fn any(self) -> bool {
        self != Self::default()
    }
}

/// How the tiles of a line are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Spelling {
    #[default]
    Separated,
    /// Padded into columns, as a printed grid is.
    Aligned,
    /// One character a tile.
    RunTogether,
}

/// A line, or a bracketed list that has a line for each tile.
#[derive(Debug, Default)]
pub(super) struct Record {
    pub kind: Kind,
    /// Never empty for [`Kind::Tiles`].
    pub cells: Vec<Cell>,
    /// Where in `cells` each row after the first begins.
    pub breaks: Vec<usize>,
    pub margins: Margins,
    pub spelling: Spelling,
    pub heading: Option<Heading>,
    /// A label or an index stood before the tiles, so a board begins here.
    pub labelled: bool,
    /// Its slashes or brackets show that no row follows.
    pub closed: bool,
    /// The first thing that is no tile. Such things count as blanks in `cells`.
    pub fault: Option<ParseBoardError>,
}

impl Record {
    /// Empties the record and keeps its buffers.
    #[inline]
    pub(super) fn clear(&mut self) {
        self.cells.clear();
        self.breaks.clear();
        (self.kind, self.margins, self.spelling) = Default::default();
        (self.heading, self.fault) = (None, None);
        (self.labelled, self.closed) = (false, false);
    }

    #[inline]
    pub(super) fn place(&self) -> Place {
        self.cells.first().map_or(Place::START, |cell| cell.place)
    }

    pub(super) fn tiles(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.cells.iter().map(|cell| cell.tile)
    }

    pub(super) fn is_permutation(&self) -> bool {
        self.fault.is_none() && is_permutation(self.tiles())
    }

    /// Whether it has enough tiles for a board, and they are a permutation.
    pub(super) fn is_board(&self) -> bool {
        self.cells.len() >= 4 && self.is_permutation()
    }

    /// The board, if this is a sound one in a run too long to be a row. Such lines fill large
    /// files, and need no grid.
    #[inline]
    pub(super) fn run_board(&self, size: Option<Size>) -> Option<Board> {
        let is_whole = self.spelling == Spelling::RunTogether
            && 2 * self.cells.len() > RUN_CELLS
            && self.breaks.is_empty()
            && self.fault.is_none();
        let size = is_whole.then(|| size.or_else(|| Size::square(self.cells.len())))??;
        Board::from_numbers(size, self.tiles()).ok()
    }

    /// Whether it could be a later row of some grid.
    #[inline]
    pub(super) fn is_row(&self) -> bool {
        self.kind == Kind::Tiles && !self.labelled && self.breaks.is_empty()
    }

    /// Whether any tile stands twice. It is quadratic, and meant for short lines.
    pub(super) fn repeats(&self) -> bool {
        self.tiles()
            .enumerate()
            .any(|(at, tile)| self.tiles().take(at).any(|other| other == tile))
    }
}
