//! Reading a saved [`DistanceTable`].

use std::io::Read;
use std::path::Path;

use serde::{Serialize, de::DeserializeOwned};

use super::fingerprint::Fingerprint;
use super::format::{FORMAT, Summary, stub};
use super::{Distance, DistanceTable, GoalDistances, Held, Origin, TableContents};
use crate::budget::{Budget, Memory};
use crate::collections::{Id, Store};
use crate::tables::file::{self, DAMAGED_HEADER};
use crate::{Cost, FileError, Metric, Puzzle, Reversible, Search};

/// The payload is read in pieces of this size, so that no length is believed before its bytes come.
const PIECE_BYTES: usize = 1 << 16;
/// The neighbours of so many loaded states are looked up. All would take as long as building.
const LOOKED_UP: usize = 1 << 10;

impl<'a, P: Puzzle<State: Serialize + DeserializeOwned>> DistanceTable<'a, P> {
    /// Reads a table that [`from_goals`](Self::from_goals) or [`within`](Self::within) made, under
    /// the search's limits except the cost limit. It needs the feature `serde`.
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
    /// As [`load_with_starts`](Self::load_with_starts).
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
        let contents = decode(&mut &payload[..], search.puzzle, origin, budget)?;
        test_look_ups(&contents, budget)?;
        Ok(Self { contents })
    }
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

fn decode<'a, P: Puzzle<State: Serialize + DeserializeOwned>>(
    bytes: &mut &[u8],
    puzzle: &'a P,
    origin: Origin<P>,
    budget: &mut Budget,
) -> Result<TableContents<'a, P>, FileError> {
    let summary: Summary = take(bytes)?;
    let mut rules = Fingerprint::of_roots(puzzle, &origin);
    let mismatch = match (&origin, summary.is_from_goals) {
        (Origin::Goals { .. }, false) => Some("from starts, so it must be loaded with them"),
        (Origin::Starts(_), true) => Some("from goals, so it must be loaded without starts"),
        _ if rules.value == summary.roots => None,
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
        rules = rules.extended(puzzle, &origin, &state);
        if stub(rules.value) != expected {
            return Err(other_rules());
        }
        (states.append(puzzle, state, (), &mut budget.memory)).map_err(FileError::stopped)?;
    }
    if take::<u64>(bytes)? != rules.value {
        return Err(other_rules());
    }
    crate::engine::finish(|| states.make_room(puzzle, budget)).map_err(FileError::stopped)?;
    budget.hold(states.len() as usize);
    Ok(TableContents {
        puzzle: Held::Borrowed(puzzle),
        distances: decode_distances(bytes, &summary, &mut budget.memory)?,
        metric: [Metric::Cost, Metric::Moves][usize::from(summary.counts_moves)],
        outside: match summary.radius {
            Some(radius) => Distance::Beyond(radius.min(Cost::MAX - 1)),
            None if summary.is_from_goals => Distance::NoWay,
            None => Distance::Unexplored,
        },
        states,
        origin,
        has_free_move: rules.has_free_move,
        stats: budget.stats(),
    })
}

/// Tests on a sample that the neighbours which the table must have are found in it. The fingerprint
/// goes by encodings, so it cannot see that a state came back without a field.
fn test_look_ups<P: Puzzle>(
    table: &TableContents<P>,
    budget: &mut Budget,
) -> Result<(), FileError> {
    let count = table.states.len();
    for id in (0..count).step_by(count as usize / LOOKED_UP + 1) {
        budget.upkeep().map_err(FileError::stopped)?;
        let slack = match (table.outside, table.distances.get(id)) {
            (Distance::Beyond(radius), Some(distance)) => radius.saturating_sub(distance),
            _ => Cost::MAX,
        };
        let mut is_whole = true;
        let look_up = &mut |neighbour, cost| {
            is_whole &= table.metric.length(|| cost) > slack || table.find(&neighbour).is_some();
        };
        let state = table.states.state(id);
        table.origin.each_neighbour(table.puzzle(), state, look_up);
        if !is_whole {
            return Err(FileError::refused(
                "holds states that are not equal to those that were saved; a field that `Eq` \
                 covers must not be skipped",
            ));
        }
    }
    Ok(())
}

fn decode_distances(
    bytes: &mut &[u8],
    summary: &Summary,
    memory: &mut Memory,
) -> Result<GoalDistances, FileError> {
    let mut distances =
        GoalDistances::unknown(summary.states, memory).map_err(FileError::stopped)?;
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
