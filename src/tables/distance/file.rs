//! The saved form of a [`DistanceTable`], which `docs/distance-tables.md` specifies.
//!
//! Each state is a root or a neighbour of an earlier one, and carries part of the fingerprint so far.
//! So loading stops at the first state whose moves differ, before it would hand the puzzle a state
//! from other rules, on which that might panic.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::OnceLock;

use serde::{Serialize, de::DeserializeOwned};

use super::{Contents, Distance, DistanceTable, Distances, Held, Origin, fingerprint};
use crate::budget::{Budget, Memory};
use crate::collections::{Id, Store};
use crate::tables::file::{self, DAMAGED_HEADER, Format};
use crate::{Cost, FileError, Metric, Puzzle, Reversible, Search};

/// The header holds the length of the payload.
const FORMAT: Format<8> = Format {
    magic: *b"FEWESTDT",
    version: 1,
    name: "a saved `DistanceTable`",
};

/// The payload is read in pieces of this size, so that no length is believed before its bytes come.
const PIECE_BYTES: usize = 1 << 16;

/// What the payload begins with.
#[derive(Serialize, serde::Deserialize)]
struct Summary {
    is_from_goals: bool,
    counts_moves: bool,
    /// If there are states beyond it.
    radius: Option<Cost>,
    roots: u64,
    states: Id,
    levels: Id,
}

impl<P: Puzzle<State: Serialize>> DistanceTable<'_, P> {
    /// Writes the table to a file, atomically: `path` holds its old contents or all of the new ones.
    /// It needs the feature `serde`.
    ///
    /// # Errors
    /// If the file cannot be written, or a state cannot be serialised.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        file::save(path.as_ref(), |file| self.write_to(file))
    }

    /// Writes the bytes that [`save`](Self::save) puts in a file. They are the same on every target.
    ///
    /// # Errors
    /// If the writer fails, or a state cannot be serialised.
    pub fn write_to(&self, writer: impl Write) -> Result<(), FileError> {
        let payload = self.encode().map_err(|error| FileError::NotSaved {
            path: None,
            error: io::Error::other(format!("a state cannot be serialised: {error}")),
        })?;
        let mut writer = FORMAT.write(writer, &(payload.len() as u64).to_le_bytes())?;
        writer.bytes(&payload)?;
        writer.finish()
    }

    fn encode(&self) -> postcard::Result<Vec<u8>> {
        let (puzzle, table) = (self.puzzle(), &self.contents);
        let levels: Vec<_> = table.distances.counts().collect();
        let nearest_first = || levels.iter().flat_map(|level| table.distances.at(level.0));
        let summary = Summary {
            is_from_goals: matches!(table.origin, Origin::Goals { .. }),
            counts_moves: table.metric == Metric::Moves,
            radius: match table.outside {
                Distance::Beyond(radius) => Some(radius),
                _ => None,
            },
            roots: fingerprint::of_roots(puzzle, &table.origin),
            states: table.states.len(),
            levels: (0..).zip(&levels).last().map_or(0, |(nth, _)| nth + 1),
        };
        let explored: Vec<_> = if summary.is_from_goals {
            nearest_first().collect()
        } else {
            (0..summary.states).collect()
        };
        let (mut bytes, mut rules) = (postcard::to_extend(&summary, Vec::new())?, summary.roots);
        for state in explored.into_iter().map(|id| table.states.state(id)) {
            rules = fingerprint::extended(rules, puzzle, &table.origin, state);
            bytes = postcard::to_extend(&(state, stub(rules)), bytes)?;
        }
        bytes = postcard::to_extend(&rules, bytes)?;
        for level in &levels {
            bytes = postcard::to_extend(level, bytes)?;
            for id in (table.distances.at(level.0)).filter(|_| !summary.is_from_goals) {
                bytes = postcard::to_extend(&id, bytes)?;
            }
        }
        Ok(bytes)
    }
}

impl<'a, P: Puzzle<State: Serialize + DeserializeOwned>> DistanceTable<'a, P> {
    /// Reads a table that [`from_goals`](Self::from_goals) or [`within`](Self::within) made, under
    /// the search's limits except that on cost. It needs the feature `serde`.
    ///
    /// Every goal, move and cost in the table is compared with the puzzle's.
    ///
    /// # Errors
    /// If the file cannot be read, is truncated or damaged, or was made for other rules; or if a
    /// limit is reached.
    pub fn load(path: impl AsRef<Path>, search: &Search<'a, P>) -> Result<Self, FileError>
    where
        P: Reversible,
    {
        let read = |file, length| Self::read(file, length, search, Origin::goals());
        file::load(path.as_ref(), read)
    }

    /// [Loads](Self::load) from any reader, such as the slice that `include_bytes!` gives. It reads
    /// no further than the table's end.
    ///
    /// ```
    /// use fewest::{DistanceTable, Metric, Search, from_unit_fn};
    ///
    /// let dial = |size: u8| {
    ///     let turns = move |&n: &u8| [(n + 1) % size, (n + size - 1) % size];
    ///     from_unit_fn(turns, |&n| n == 0).undirected([0])
    /// };
    /// let (puzzle, mut bytes) = (dial(12), Vec::new());
    /// let search = Search::new(&puzzle);
    /// DistanceTable::from_goals(&search, Metric::Moves)?.write_to(&mut bytes)?;
    ///
    /// assert_eq!(DistanceTable::read_from(&bytes[..], &search)?.distance(&8), Some(4));
    /// assert!(DistanceTable::read_from(&bytes[..], &Search::new(&dial(13))).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn read_from(reader: impl Read, search: &Search<'a, P>) -> Result<Self, FileError>
    where
        P: Reversible,
    {
        Self::read(reader, None, search, Origin::goals())
    }

    /// [Loads](Self::load) a table that was made [from these starts](Self::from_starts).
    ///
    /// # Errors
    /// As [`load`](Self::load), or if it was made from other starts.
    pub fn load_with_starts(
        path: impl AsRef<Path>,
        search: &Search<'a, P>,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Self, FileError> {
        let origin = Origin::Starts(starts.into_iter().collect());
        let read = |file, length| Self::read(file, length, search, origin);
        file::load(path.as_ref(), read)
    }

    /// [`load_with_starts`](Self::load_with_starts) from any reader.
    ///
    /// # Errors
    /// The same.
    pub fn read_with_starts(
        reader: impl Read,
        search: &Search<'a, P>,
        starts: impl IntoIterator<Item = P::State>,
    ) -> Result<Self, FileError> {
        let origin = Origin::Starts(starts.into_iter().collect());
        Self::read(reader, None, search, origin)
    }

    fn read(
        source: impl Read,
        length: Option<u64>,
        search: &Search<'a, P>,
        origin: Origin<P>,
    ) -> Result<Self, FileError> {
        let budget = &mut Budget::new(&search.limits);
        let payload = read_payload(source, length, &mut budget.memory)?;
        Ok(Self {
            puzzle: Held::Borrowed(search.puzzle),
            contents: decode(&mut &payload[..], search.puzzle, origin, budget)?,
        })
    }
}

/// The part of a fingerprint that each state carries.
fn stub(fingerprint: u64) -> [u8; 2] {
    let [low, high, ..] = fingerprint.to_le_bytes();
    [low, high]
}

fn read_payload(
    source: impl Read,
    length: Option<u64>,
    memory: &mut Memory,
) -> Result<Vec<u8>, FileError> {
    let (fields, mut reader) = FORMAT.read(source, length)?;
    let total = u64::from_le_bytes(fields);
    reader.expect(total)?;
    let total = usize::try_from(total).map_err(|_| FileError::refused(DAMAGED_HEADER))?;
    let mut payload = Vec::new();
    while payload.len() < total {
        let done = payload.len();
        let end = total.min(done.saturating_mul(2).max(PIECE_BYTES));
        (memory.reserve(&mut payload, end)).map_err(FileError::stopped)?;
        payload.resize(end, 0);
        reader.bytes(&mut payload[done..])?;
    }
    reader.finish()?;
    Ok(payload)
}

/// The next value of a payload whose checksum is right.
#[inline]
fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, FileError> {
    let (value, rest) = postcard::take_from_bytes(bytes).map_err(|_| unreadable())?;
    *bytes = rest;
    Ok(value)
}

#[cold]
fn unreadable() -> FileError {
    FileError::refused("does not hold states of this puzzle's type")
}

#[cold]
fn other_rules() -> FileError {
    FileError::refused("was made for other rules: a move, a cost or a goal differs")
}

fn decode<P: Puzzle<State: Serialize + DeserializeOwned>>(
    bytes: &mut &[u8],
    puzzle: &P,
    origin: Origin<P>,
    budget: &mut Budget,
) -> Result<Contents<P>, FileError> {
    let summary: Summary = take(bytes)?;
    let mut rules = fingerprint::of_roots(puzzle, &origin);
    let mismatch = match (&origin, summary.is_from_goals) {
        (Origin::Goals { .. }, false) => Some("from starts, so it must be loaded with them"),
        (Origin::Starts(_), true) => Some("from goals, so it must be loaded without starts"),
        _ if rules == summary.roots => None,
        (_, true) => Some("for other goals"),
        (_, false) => Some("from other starts"),
    };
    if let Some(mismatch) = mismatch {
        return Err(FileError::refused(format!("was made {mismatch}")));
    }

    let mut states = Store::hashed();
    for _ in 0..summary.states {
        budget.expand().map_err(FileError::stopped)?;
        let (state, expected): (P::State, [u8; 2]) = take(bytes)?;
        rules = fingerprint::extended(rules, puzzle, &origin, &state);
        if stub(rules) != expected {
            return Err(other_rules());
        }
        (states.append(puzzle, state, (), &mut budget.memory)).map_err(FileError::stopped)?;
    }
    if take::<u64>(bytes)? != rules {
        return Err(other_rules());
    }
    (states.enter_all(puzzle, budget)).map_err(FileError::stopped)?;
    budget.hold(states.len() as usize);
    Ok(Contents {
        distances: decode_distances(bytes, &summary, &mut budget.memory)?,
        metric: [Metric::Cost, Metric::Moves][usize::from(summary.counts_moves)],
        outside: match summary.radius {
            Some(radius) => Distance::Beyond(radius.min(Cost::MAX - 1)),
            None if summary.is_from_goals => Distance::NoWay,
            None => Distance::Unexplored,
        },
        states,
        origin,
        has_free_move: OnceLock::new(),
        stats: budget.stats(),
    })
}

fn decode_distances(
    bytes: &mut &[u8],
    summary: &Summary,
    memory: &mut Memory,
) -> Result<Distances, FileError> {
    let mut distances = Distances::unknown(summary.states, memory).map_err(FileError::stopped)?;
    let mut in_order = 0..;
    for _ in 0..summary.levels {
        let (distance, count): (Cost, Id) = take(bytes)?;
        for nth in in_order.by_ref().take(count as usize) {
            let id = if summary.is_from_goals {
                nth
            } else {
                take(bytes)?
            };
            if id >= summary.states {
                return Err(unreadable());
            }
            (distances.restore(id, distance, memory)).map_err(FileError::stopped)?;
        }
    }
    Ok(distances)
}
