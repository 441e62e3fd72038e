//! The saved form of pattern tables, which `docs/formats.md` specifies.

use std::io::Read;
use std::path::Path;

use super::db::{PatternDb, plan};
use super::error::PatternDbError;
use super::groups::{Groups, MAX_GROUPS};
use super::layout::{Cells, MAX_CELLS};
use super::order::MAX_TILES;
use crate::budget::{Budget, Limits};
use crate::tables::disk;
use crate::tables::file::{DAMAGED_HEADER, FileError, Format};
use crate::tiles::size::Size;

/// Four bytes about the board, and four for each group.
const FIELD_BYTES: usize = 4 + 4 * MAX_GROUPS;

const FORMAT: Format<FIELD_BYTES> = Format {
    magic: *b"FEWESTPT",
    version: 1,
    name: "a file of pattern tables",
};

impl PatternDb {
    /// Reads what [`save`](Self::save) wrote, in this or any earlier release.
    ///
    /// # Errors
    /// If the file cannot be read, or is truncated, damaged or of another kind. No more memory is
    /// taken than the file's length warrants.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, PatternDbError> {
        load(path.as_ref(), None, &mut Budget::new(&Limits::NONE))
    }

    /// Writes the tables to a file, [atomically](crate::manual::formats#saving): `path` holds its old
    /// contents or all of the new ones, even if the process is killed or another saves there too.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), PatternDbError> {
        let saved = disk::save(path.as_ref(), |file| {
            let mut writer = FORMAT.write(file, &self.groups.fields())?;
            writer.words(self.bits.iter().copied())?;
            writer.finish()
        });
        saved.map_err(PatternDbError::from_file)
    }
}

impl Groups {
    /// A name that says what the tables are for. It is made of numbers alone.
    pub(crate) fn file_name(&self) -> String {
        let groups: Vec<_> = self
            .homes
            .iter()
            .map(|homes| format!("{homes:x}"))
            .collect();
        let version = FORMAT.version;
        let (size, blank, groups) = (self.size, self.blank_home, groups.join("-"));
        format!("{size}-blank{blank}-{groups}.v{version}.tables")
    }

    #[expect(clippy::cast_possible_truncation, reason = "all three are at most 12")]
    fn fields(&self) -> [u8; FIELD_BYTES] {
        let (width, height) = (self.size.width() as u8, self.size.height() as u8);
        let board = [width, height, self.blank_home, self.homes.len() as u8];
        let homes = self.homes.iter().flat_map(|homes| homes.to_le_bytes());
        let mut bytes = board.into_iter().chain(homes);
        [(); _].map(|()| bytes.next().unwrap_or(0))
    }

    fn from_fields(fields: &[u8; FIELD_BYTES]) -> Option<Self> {
        let (&[width, height, blank_home, count], homes) = fields.split_first_chunk()?;
        let homes = homes.as_chunks().0.iter().take(count.into());
        let groups = Self {
            size: Size::new(width.into(), height.into()).ok()?,
            blank_home,
            homes: homes.map(|&bytes| Cells::from_le_bytes(bytes)).collect(),
        };
        (groups.fields() == *fields && groups.is_sound()).then_some(groups)
    }

    fn is_sound(&self) -> bool {
        let cells = self.size.cells();
        let take = |taken: Cells, &homes: &Cells| (taken & homes == 0).then_some(taken | homes);
        cells <= MAX_CELLS
            && usize::from(self.blank_home) < cells
            && self
                .tile_counts()
                .all(|tiles| (2..=MAX_TILES).contains(&tiles))
            && (self.homes.iter().try_fold(1 << self.blank_home, take))
                .is_some_and(|taken| taken >> cells == 0)
    }
}

/// Reads a file, which must hold the tables of the `wanted` groups if those are given.
pub(crate) fn load(
    path: &Path,
    wanted: Option<&Groups>,
    budget: &mut Budget,
) -> Result<PatternDb, PatternDbError> {
    disk::load(path, |file, length| read(file, length, wanted, budget))
        .map_err(PatternDbError::from_file)
}

fn read(
    source: impl Read,
    length: Option<u64>,
    wanted: Option<&Groups>,
    budget: &mut Budget,
) -> Result<PatternDb, FileError> {
    let (fields, mut reader) = FORMAT.read(source, length)?;
    let groups = Groups::from_fields(&fields).ok_or_else(|| FileError::refused(DAMAGED_HEADER))?;
    if wanted.is_some_and(|wanted| *wanted != groups) {
        return Err(FileError::refused("holds other tables than its name says"));
    }

    reader.expect_at_least(groups.arrangements() / 8)?;
    let (tables, words) = plan(&groups, budget).map_err(FileError::stopped)?;
    reader.expect(8 * words as u64)?;
    let mut bits = budget.memory.table(words).map_err(FileError::stopped)?;
    reader.words(words, &mut bits, |share| budget.watch.report_built(share))?;
    reader.finish()?;
    Ok(PatternDb::new(groups, tables, bits))
}
