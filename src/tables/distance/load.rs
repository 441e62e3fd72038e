//! Reading a saved [`DistanceTable`].

use std::io::Read;
use std::path::Path;

use serde::{Serialize, de::DeserializeOwned};

use super::explore::States;
use super::format::{FORMAT, Fingerprint, Listing, Summary, hash_roots};
use super::origin::Origin;
use super::sweep::GoalDistances;
use super::{Distance, DistanceTable, Held};
use crate::budget::{Budget, Memory, Stop};
use crate::collections::{Id, Store};
use crate::puzzle::{Cost, Puzzle, Reversible};
use crate::search::Search;
use crate::tables::disk;
use crate::tables::file::{DAMAGED_HEADER, FileError};

/// The payload is read in pieces of this size, so that no length is believed before its bytes come.
const PIECE_BYTES: usize = 1 << 16;
/// The neighbours of so many loaded states are looked up. All would take as long as building.
const LOOKED_UP: usize = 1 << 10;

impl<'a, P: Puzzle<State: Serialize + DeserializeOwned>> DistanceTable<'a, P> {
    /// Reads a table that [`from_goals`](Self::from_goals) or [`within`](Self::within) made, under
    /// the search's limits except the cost limit. It needs the feature `serde`.
    ///
    /// Every goal, move and cost that its distances depend on is compared with the puzzle's.
    ///
    /// # Errors
    /// If the file cannot be read, is truncated or damaged, or was made for other rules; or if a
    /// limit is reached.
    pub fn load(path: impl AsRef<Path>, search: &Search<'a, P>) -> Result<Self, FileError>
    where
        P: Reversible,
    {
        let read = |file, length| Self::read(file, length, search, Origin::goals());
        disk::load(path.as_ref(), read)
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
        disk::load(path.as_ref(), read)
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
        let (version, payload) = read_payload(source, length, &mut budget.memory)?;
        let bytes = &mut &payload[..];
        let summary: Summary = take(bytes)?;
        compare_roots(&summary, search.puzzle, &origin)?;
        let start = |listing| Fingerprint::new(search.puzzle, &origin, listing, summary.roots);
        let candidates = summary.listings(version).into_iter().map(start);
        let (states, rules) =
            read_states(bytes, summary.states, search.puzzle, candidates, budget)?;
        let distances = read_distances(bytes, &summary, &mut budget.memory)?;
        if !bytes.is_empty() {
            return Err(FileError::refused("has bytes after the end of its table"));
        }

        let listing = rules.listing;
        let table = Self {
            puzzle: Held::Borrowed(search.puzzle),
            metric: summary.metric(),
            states,
            distances,
            outside: match summary.radius {
                Some(radius) => Distance::Beyond(radius.min(Cost::MAX - 1)),
                None if summary.is_from_goals => Distance::NoWay,
                None => Distance::Unexplored,
            },
            has_free_move: rules.has_free_move,
            origin,
            stats: budget.stats(),
        };
        table.test_look_ups(listing, budget)?;
        Ok(table)
    }

    /// Tests on a sample that the neighbours which the table must have are found in it. The
    /// fingerprint goes by encodings, so it cannot see that a state came back without a field.
    fn test_look_ups(&self, listing: Listing, budget: &mut Budget) -> Result<(), FileError> {
        for id in (0..self.states.len()).step_by(self.state_count() / LOOKED_UP + 1) {
            budget.upkeep().map_err(FileError::stopped)?;
            let slack = match (self.outside, self.distances.get(id)) {
                (Distance::Beyond(radius), Some(distance)) => radius.saturating_sub(distance),
                _ => Cost::MAX,
            };
            let mut is_whole = true;
            let look_up = &mut |neighbour, cost| {
                is_whole &= self.metric.length(|| cost) > slack || self.contains(&neighbour);
            };
            listing.each(self.puzzle(), &self.origin, self.states.state(id), look_up);
            if !is_whole {
                return Err(FileError::refused(
                    "holds states that are not equal to those that were saved; a field that `Eq` \
                     covers must not be skipped",
                ));
            }
        }
        Ok(())
    }
}

/// The format's version, and the payload once its checksum is seen to be right.
fn read_payload(
    source: impl Read,
    length: Option<u64>,
    memory: &mut Memory,
) -> Result<(u32, Vec<u8>), FileError> {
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
    let version = reader.version;
    reader.finish()?;
    Ok((version, payload))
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

fn compare_roots<P: Puzzle<State: Serialize>>(
    summary: &Summary,
    puzzle: &P,
    origin: &Origin<P>,
) -> Result<(), FileError> {
    let mismatch = match (origin, summary.is_from_goals) {
        (Origin::Goals { .. }, false) => "from starts, so it must be loaded with them",
        (Origin::Starts(_), true) => "from goals, so it must be loaded without starts",
        _ if hash_roots(puzzle, origin) == summary.roots => return Ok(()),
        (_, true) => "for other goals",
        (_, false) => "from other starts",
    };
    Err(FileError::refused(format!("was made {mismatch}")))
}

/// Reads `count` states, with the first of the `candidates` that agrees with the file throughout.
fn read_states<'a, P: Puzzle<State: Serialize + DeserializeOwned>>(
    bytes: &mut &[u8],
    count: Id,
    puzzle: &P,
    mut candidates: impl Iterator<Item = Fingerprint<'a, P>>,
    budget: &mut Budget,
) -> Result<(States<P>, Fingerprint<'a, P>), FileError> {
    let mut next_candidate = |states: &States<P>, budget: &mut Budget| {
        let mut rules = candidates.next().ok_or_else(other_rules)?;
        for id in 0..states.len() {
            budget.upkeep().map_err(FileError::stopped)?;
            rules.value = rules.with(states.state(id));
        }
        Ok(rules)
    };
    let mut states = Store::hashed();
    let mut rules = next_candidate(&states, budget)?;
    for _ in 0..count {
        budget.expand().map_err(FileError::stopped)?;
        let (state, stub): (P::State, [u8; 2]) = take(bytes)?;
        rules.value = rules.with(&state);
        (states.append(puzzle, state, (), &mut budget.memory)).map_err(FileError::stopped)?;
        while !rules.agrees(&stub) {
            rules = next_candidate(&states, budget)?;
        }
    }
    let whole: u64 = take(bytes)?;
    while !rules.agrees(&whole.to_le_bytes()) {
        rules = next_candidate(&states, budget)?;
    }
    if let Err(Stop::Limit(limit)) = states.make_room(puzzle, budget) {
        return Err(FileError::stopped(limit));
    }
    budget.hold(states.len() as usize);
    Ok((states, rules))
}

fn read_distances(
    bytes: &mut &[u8],
    summary: &Summary,
    memory: &mut Memory,
) -> Result<GoalDistances, FileError> {
    let damaged = || FileError::refused("is damaged: its distances do not fit its states");
    let mut distances =
        GoalDistances::unknown(summary.states, memory).map_err(FileError::stopped)?;
    let mut in_order = 0..summary.states;
    let mut previous = None;
    for _ in 0..summary.levels {
        let (distance, count): (Cost, Id) = take(bytes)?;
        if previous.replace(distance) >= Some(distance) {
            return Err(damaged());
        }
        for _ in 0..count {
            let nth = in_order.next().ok_or_else(damaged)?;
            let id = if summary.is_from_goals {
                nth
            } else {
                take(bytes)?
            };
            if id >= summary.states || distances.get(id).is_some() {
                return Err(damaged());
            }
            (distances.restore(id, distance, memory)).map_err(FileError::stopped)?;
        }
    }
    if summary.is_from_goals && !in_order.is_empty() {
        return Err(damaged());
    }
    Ok(distances)
}
