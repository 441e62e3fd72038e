//! Lines to records: what a line holds, before it is known which board it belongs to.

use super::error::{ParseBoardError, Place, Problem, quote};
use super::tokens::{Brackets, Tokens, plain};
use super::{grid::Grid, headings::Heading, prose, sign::Sign};
use crate::tiles::Size;

/// The most labels before a board, which bounds the work on a long line of them.
const MAX_LABELS: usize = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// A blank line, a comment or decoration.
    #[default]
    Gap,
    Title,
    Tiles,
}

/// A line, or a bracketed list that has a line for each tile.
#[derive(Default)]
pub(super) struct Record {
    pub kind: Kind,
    pub grid: Grid,
    /// What the line may mean instead of tiles, if it stands above a board.
    pub heading: Option<Heading>,
    /// Whether a label or an index stood before the tiles, so that a board begins here.
    pub is_first: bool,
    /// Its label, title or comment.
    pub label: Option<String>,
}

impl Record {
    /// Whether it could be a later row of some grid.
    pub(super) fn is_row(&self) -> bool {
        self.kind == Kind::Tiles && !self.is_first && self.grid.height() == 1
    }
}

#[derive(Default)]
pub(super) struct Scanner {
    /// The number of the line in hand, which the caller counts.
    pub line: usize,
    brackets: Brackets,
    /// A list with a line for each tile, of which more are to come.
    unfinished: Option<Record>,
}

impl Scanner {
    /// Reads the next line. Returns nothing if its record needs the line after it as well.
    pub(super) fn scan(&mut self, text: &str, allows_prose: bool) -> Option<Record> {
        let line: String = text.chars().map(plain).collect();
        let (line, comment) = line.split_at(prose::hash(&line).unwrap_or(line.len()));
        if let Some(cell) = prose::failed_cell(comment) {
            // One cell is never a board or a row, so this fault is sure to be reported.
            let (mut record, _) = self.read("?", 0, Record::default());
            let place = self.place(line);
            record.grid.fault = Some(place.error(Problem::FailedCell(quote(cell))));
            return Some(record);
        }

        let list = self.unfinished.take();
        let is_listing = list.is_some();
        let (mut record, mut tokens) = self.read(line, 0, list.unwrap_or_default());
        if allows_prose && !is_listing && record.kind == Kind::Tiles {
            self.find_prose(line, &mut record, &mut tokens);
        }
        record.label = record.label.or_else(|| prose::name(comment));
        // Brackets count in a title only if it may be a row, as `[[1, None],` may.
        let words = record.grid.cells().filter(|cell| cell.sign == Sign::Word);
        if words.count() > 1 && record.kind == Kind::Title {
            return Some(record);
        }
        self.brackets = tokens.brackets;
        let is_item = record.kind == Kind::Tiles && !record.grid.is_run && tokens.list.len() == 1;
        let is_open = self.brackets.in_list && tokens.closes_lists.is_none();
        if is_open && (is_listing || is_item) && record.grid.cells().count() <= Size::MAX_CELLS {
            self.unfinished = Some(record);
            return None;
        }
        Some(record)
    }

    /// Checks that the text may end here.
    pub(super) fn finish(&self) -> Result<(), ParseBoardError> {
        match self.brackets.depth {
            0 => Ok(()),
            _ => Err(self.brackets.outermost.error(Problem::Unclosed)),
        }
    }

    /// Adds the line from `start` on to `record`, unless it is decoration.
    fn read<'a>(&self, line: &'a str, start: usize, mut record: Record) -> (Record, Tokens<'a>) {
        let (before, rest) = line.split_at(start);
        let tokens = Tokens::split(rest, self.place(before), self.brackets);
        // In a list with a line for each tile, a lone `"_"` is the blank.
        let is_blank = matches!(&tokens.list[..], [only] if Sign::of(only.text) == Sign::Blank);
        let in_list = self.brackets.in_list || tokens.brackets.in_list;
        let is_drawn = prose::is_decoration(rest) && !(is_blank && in_list);
        if record.kind == Kind::Tiles || !is_drawn && !tokens.list.is_empty() {
            tokens.fill(&mut record.grid);
            let is_whole = tokens.closes_lists == Some(true) || record.grid.height() > 1;
            record.grid.has_last_row = is_whole && tokens.brackets.depth <= self.brackets.depth;
            record.heading = Heading::of(&tokens.list).filter(|_| !tokens.is_bracketed);
            record.kind = Kind::Tiles;
        }
        (record, tokens)
    }

    /// Reads the line again without its labels, and tells whether it is a title.
    fn find_prose<'a>(&self, line: &'a str, record: &mut Record, tokens: &mut Tokens<'a>) {
        // A line that reads as tiles has no label, unless that is like `1.` or the 7 of `7 283104765`.
        if record.grid.fault.is_none() && !line.contains('.') && tokens.list.len() != 2 {
            return;
        }
        let mut start = 0;
        for _ in 0..MAX_LABELS {
            let end = start + prose::label(&line[start..]).unwrap_or(0);
            // After a label, `1.` is a tile.
            if start == 0 || !line[..end].ends_with('.') {
                start = end;
            }
        }
        let is_named = start > 0 && line[..start].contains(char::is_alphabetic);
        if start > 0 {
            (*record, *tokens) = self.read(line, start, Record::default());
            // `Size: 3x2` is a heading, but `1230: 4` is no count.
            record.heading = record.heading.filter(|heading| heading.size().is_some());
            record.is_first = true;
        }

        let (grid, cells) = (&record.grid, record.grid.cells().count());
        // `Level: 12`, `Year: 2020` and `Day: 2020-1-2` are titles, though they end in tiles.
        let is_value = tokens.list.len() == 1 && !tokens.brackets.in_list;
        let is_remark = is_value && (cells < 3 || cells < 6 && grid.repeats());
        let is_title = match &grid.fault {
            // A label alone is a title, which ends the board above. `start = [` is not, so that its
            // bracket stays open.
            _ if record.kind == Kind::Gap => !tokens.is_bracketed,
            None if tokens.is_hyphenated => is_named && cells < 6,
            None if is_named && is_remark => true,
            None if tokens.brackets.in_list => false,
            None => line[..start].matches([':', '=']).count() > 1 && prose::is_title(line),
            Some(_) => prose::is_title(line),
        };
        if is_title {
            (record.kind, record.heading) = (Kind::Title, Some(Heading::Title));
        }
        // A word before the first number may prove to be a name, as in `goal 1 2 3 0`.
        let end = start.max(line.find(char::is_numeric).unwrap_or(0));
        record.label = prose::name(if is_title { line } else { &line[..end] });
    }

    /// The place after `before`, which begins the line.
    fn place(&self, before: &str) -> Place {
        let (line, column) = (self.line, before.chars().count() + 1);
        Place { line, column }
    }
}
