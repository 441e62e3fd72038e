//! The saved form of a [`PatternTable`], which `docs/formats.md` specifies.

use std::io::{Read, Write};
use std::path::Path;

use super::entries::{Entries, Width};
use super::graph::RankedGraph;
use super::{BuildError, PatternTable, SharedTable};
use crate::budget::Budget;
use crate::puzzle::Puzzle;
use crate::search::Search;
use crate::tables::disk;
use crate::tables::file::{DAMAGED_HEADER, FileError, Format};
use crate::tables::rank::Ranking;

/// The header holds four words: the number of entries, the fingerprint of the rules, the number of
/// distances, and the greatest distance.
const FORMAT: Format<32> = Format {
    magic: *b"FEWESTPA",
    version: 1,
    name: "a saved `PatternTable`",
};

impl<R: Ranking> PatternTable<R> {
    /// Writes the table to a file, [atomically](crate::manual::formats#saving): `path` holds its old
    /// contents or all of the new ones, even if the process is killed or another saves there too.
    /// Saving and loading need the default feature `files`.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        disk::save(path.as_ref(), |file| self.write_to(file))
    }

    /// Writes the bytes that [`save`](Self::save) puts in a file.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn write_to(&self, writer: impl Write) -> Result<(), FileError> {
        let SharedTable {
            entries,
            counts,
            fingerprint,
            ..
        } = &*self.0;
        let farthest = counts.last().map_or(0, |&(distance, _)| distance);
        let header = [
            entries.len() as u64,
            *fingerprint,
            counts.len() as u64,
            farthest,
        ];
        let mut fields = [0; _];
        fields.copy_from_slice(header.map(u64::to_le_bytes).as_flattened());
        let mut writer = FORMAT.write(writer, &fields)?;
        writer.words(counts.iter().flat_map(|&(at, count)| [at, count as u64]))?;
        writer.words(entries.words())?;
        writer.finish()
    }

    /// Reads a table that was saved for this puzzle and ranking, in this or any earlier release,
    /// under the search's limits on time and memory.
    ///
    /// The file holds a fingerprint of the rules, which must match. It covers the size, every goal,
    /// and every move and cost of up to 1,048,576 states. In a larger puzzle those states are
    /// spread evenly, so give the file a new name after changing the moves of only a few states.
    ///
    /// # Errors
    /// If the file cannot be read, is truncated or damaged, or was made for other rules or another
    /// size; or if a limit is reached.
    pub fn load<P>(
        path: impl AsRef<Path>,
        search: &Search<P>,
        ranking: R,
    ) -> Result<Self, FileError>
    where
        P: Puzzle<State = R::Item> + Sync,
        R: Sync,
    {
        let read = |file, length| Self::read(file, length, search, ranking);
        disk::load(path.as_ref(), read)
    }

    /// [Loads](Self::load) from any reader, such as the slice that `include_bytes!` gives. It reads
    /// no further than the table's end.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn read_from<P>(
        reader: impl Read,
        search: &Search<P>,
        ranking: R,
    ) -> Result<Self, FileError>
    where
        P: Puzzle<State = R::Item> + Sync,
        R: Sync,
    {
        Self::read(reader, None, search, ranking)
    }

    fn read<P>(
        source: impl Read,
        length: Option<u64>,
        search: &Search<P>,
        ranking: R,
    ) -> Result<Self, FileError>
    where
        P: Puzzle<State = R::Item> + Sync,
        R: Sync,
    {
        let (fields, mut reader) = FORMAT.read(source, length)?;
        let field = |nth: usize| u64::from_le_bytes(fields.as_chunks().0[nth]);
        let [len, fingerprint, distances, farthest] = [0, 1, 2, 3].map(field);
        let count = ranking.count();
        if len != count as u64 {
            return Err(FileError::refused(format!(
                "was made for another size: it has {len} entries instead of {count}"
            )));
        }
        let distances = usize::try_from(distances).ok().filter(|&d| d <= count);
        let pair_words = distances.and_then(|distances| distances.checked_mul(2));
        let pair_words = pair_words.ok_or_else(|| FileError::refused(DAMAGED_HEADER))?;
        let width = Width::holding(farthest);
        let entry_words = width.words(count);
        reader.expect((pair_words.saturating_add(entry_words) as u64).saturating_mul(8))?;

        let Budget { memory, watch, .. } = &mut Budget::new(&search.limits);
        let mut pairs: Vec<u64> = memory.table(pair_words).map_err(FileError::stopped)?;
        let mut words = memory.table(entry_words).map_err(FileError::stopped)?;
        match RankedGraph::new(search, &ranking).fingerprint(drop, watch) {
            Ok(ours) if ours == fingerprint => {}
            Err(BuildError::Stopped { limit, .. }) => return Err(FileError::stopped(limit)),
            _ => return Err(FileError::refused("was made for other rules")),
        }
        reader.words(pair_words, &mut pairs, |_| watch.report_built(0.0))?;
        reader.words(entry_words, &mut words, |share| watch.report_built(share))?;
        reader.finish()?;
        let pair = |&[at, count]: &[u64; 2]| (at, usize::try_from(count).unwrap_or(usize::MAX));
        Ok(Self::new(SharedTable {
            ranking,
            entries: Entries::from_words(count, width, words),
            counts: pairs.as_chunks().0.iter().map(pair).collect(),
            fingerprint,
        }))
    }
}
