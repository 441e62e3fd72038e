//! Writing a [`DistanceTable`], once each of its states is seen to come back from its encoding.

use std::io::{self, Write};
use std::path::Path;

use serde::{Serialize, de::DeserializeOwned};

use super::format::{FORMAT, Fingerprint, Summary, hash_roots};
use super::origin::Origin;
use super::{Distance, DistanceTable};
use crate::metric::Metric;
use crate::puzzle::Puzzle;
use crate::tables::disk;
use crate::tables::file::FileError;

impl<P: Puzzle<State: Serialize + DeserializeOwned>> DistanceTable<'_, P> {
    /// Writes the table to a file, [atomically](crate::manual::formats#saving): `path` holds its old
    /// contents or all of the new ones. It needs the feature `serde`.
    ///
    /// Each state is read back first, so that a table that would not load is refused. The format is
    /// `postcard`, which stores no names or tags. So a state cannot use `serde`'s `untagged`, `tag`,
    /// `flatten` or `skip_serializing_if`, skip a field that `Eq` covers, or hold a `HashSet` or a
    /// `HashMap`, whose order changes.
    ///
    /// # Errors
    /// If the file cannot be written, or a state does not come back from its encoding.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        disk::save(path.as_ref(), |file| self.write_to(file))
    }

    /// Writes the bytes that [`save`](Self::save) puts in a file. Any target can read them.
    ///
    /// # Errors
    /// If the writer fails, or a state does not come back from its encoding. In that case nothing is
    /// written.
    pub fn write_to(&self, writer: impl Write) -> Result<(), FileError> {
        let payload = self.encode().map_err(io::Error::other);
        let payload = payload.map_err(FileError::not_saved)?;
        let mut writer = FORMAT.write(writer, &(payload.len() as u64).to_le_bytes())?;
        writer.bytes(&payload)?;
        writer.finish()
    }

    fn encode(&self) -> Result<Vec<u8>, Fault> {
        let (puzzle, origin) = (self.puzzle(), &self.origin);
        let levels: Vec<_> = self.distances.counts().collect();
        let summary = Summary {
            is_from_goals: matches!(origin, Origin::Goals { .. }),
            counts_moves: self.metric == Metric::Moves,
            radius: match self.outside {
                Distance::Beyond(radius) => Some(radius),
                _ => None,
            },
            roots: hash_roots(puzzle, origin),
            states: self.states.len(),
            levels: (0..).zip(&levels).last().map_or(0, |(nth, _)| nth + 1),
        };
        let explored: Vec<_> = if summary.is_from_goals {
            let nearest_first = levels.iter().flat_map(|level| self.distances.at(level.0));
            nearest_first.collect()
        } else {
            (0..summary.states).collect()
        };

        let mut rules = Fingerprint::new(puzzle, origin, summary.listing(), summary.roots);
        let mut bytes = postcard::to_extend(&summary, Vec::new())?;
        for state in explored.into_iter().map(|id| self.states.state(id)) {
            let start = bytes.len();
            bytes = postcard::to_extend(state, bytes)?;
            let copy = read_back(state, &bytes[start..])?;
            let extended = rules.with(state);
            if rules.with(&copy) != extended {
                return Err(Fault::Unstable);
            }
            rules.value = extended;
            bytes.extend(rules.stub());
        }
        bytes = postcard::to_extend(&rules.value, bytes)?;

        for level in &levels {
            bytes = postcard::to_extend(level, bytes)?;
            if !summary.is_from_goals {
                for id in self.distances.at(level.0) {
                    bytes = postcard::to_extend(&id, bytes)?;
                }
            }
        }
        Ok(bytes)
    }
}

/// The copy of `state` that loading would make from its `bytes`.
fn read_back<S: DeserializeOwned + Eq>(state: &S, bytes: &[u8]) -> Result<S, Fault> {
    match postcard::take_from_bytes(bytes) {
        Ok((copy, [])) if copy == *state => Ok(copy),
        Ok((_, [])) => Err(Fault::Unequal),
        Err(postcard::Error::WontImplement) => Err(Fault::NeedsNames),
        _ => Err(Fault::Misread),
    }
}

/// Why a table would not load.
#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("a state cannot be serialised: {0}")]
    NotEncoded(#[source] postcard::Error),
    #[error("a state cannot be serialised: a length is not known beforehand, as with `flatten`")]
    NeedsLength,
    #[error(
        "a state cannot be read back from its encoding, which has no names or tags; `untagged` and \
         `tag` need those"
    )]
    NeedsNames,
    #[error(
        "a state is not read back as it was written; `Deserialize` must take what `Serialize` \
         gives, and `skip_serializing_if` and `skip_serializing` leave out fields that it expects"
    )]
    Misread,
    #[error(
        "a state is read back as one that is not equal to it; `Deserialize` must take what \
         `Serialize` gives, and a field that `Eq` covers must not be left out by `skip`"
    )]
    Unequal,
    #[error(
        "a state's neighbours are encoded differently each time; in a state, use a `BTreeSet` or a \
         `BTreeMap` in place of a `HashSet` or a `HashMap`, and list the same moves each time"
    )]
    Unstable,
}

impl From<postcard::Error> for Fault {
    fn from(error: postcard::Error) -> Self {
        match error {
            postcard::Error::SerializeSeqLengthUnknown => Self::NeedsLength,
            _ => Self::NotEncoded(error),
        }
    }
}
