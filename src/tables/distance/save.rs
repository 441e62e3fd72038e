//! Writing a [`DistanceTable`], once each of its states is seen to come back from its encoding.

use std::io::{self, Write};
use std::ops::Deref;
use std::path::Path;
use std::{error::Error, fmt};

use postcard::de_flavors::Flavor;
use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::format::{FORMAT, Summary, stub};
use super::{Distance, DistanceTable, Origin, TableContents};
use crate::tables::file;
use crate::{FileError, Metric, Puzzle};

impl<P: Puzzle<State: Serialize + Deserialize<'static>>> DistanceTable<'_, P> {
    /// Writes the table to a file, atomically: `path` holds its old contents or all of the new ones.
    /// It needs the feature `serde`.
    ///
    /// Each state is read back first, so that a table that would not load is refused. The format is
    /// `postcard`, which stores no names or tags. So a state cannot use `serde`'s `untagged`, `tag`,
    /// `flatten` or `skip_serializing_if`, skip a field that `Eq` covers, or hold a `HashSet` or a
    /// `HashMap`, whose order changes. States that implement only `Serialize`, or that borrow when
    /// they are read, as a `&str` does, are saved untested.
    ///
    /// # Errors
    /// If the file cannot be written, or a state does not come back from its encoding.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        file::save(path.as_ref(), |file| self.write_to(file))
    }

    /// Writes the bytes that [`save`](Self::save) puts in a file. They are the same on every target.
    ///
    /// # Errors
    /// If the writer fails, or a state does not come back from its encoding. In that case nothing is
    /// written.
    pub fn write_to(&self, writer: impl Write) -> Result<(), FileError> {
        let table = &self.contents;
        table.write(writer, |state, bytes, [before, after]| {
            let Some(copy) = read_back(state, bytes)? else {
                return Ok(());
            };
            if before.extended(table.puzzle(), &table.origin, &copy).value != after.value {
                return Err(Fault::Unstable);
            }
            Ok(())
        })
    }
}

/// Why a table would not load.
#[derive(Debug)]
enum Fault {
    NotEncoded(postcard::Error),
    NeedsLength,
    NeedsNames,
    Misread,
    Unequal,
    Unstable,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotEncoded(error) => return write!(f, "a state cannot be serialised: {error}"),
            Self::NeedsLength => {
                "a state cannot be serialised: a length is not known beforehand, as with `flatten`"
            }
            Self::NeedsNames => {
                "a state cannot be read back from its encoding, which has no names or tags; \
                 `untagged` and `tag` need those"
            }
            Self::Misread => {
                "a state is not read back as it was written; `skip_serializing_if` and \
                 `skip_serializing` leave out fields that reading expects"
            }
            Self::Unequal => {
                "a state is read back as one that is not equal to it; a field that `Eq` covers \
                 must not be left out by `skip`"
            }
            Self::Unstable => {
                "a state's neighbours are encoded differently each time; use a `BTreeSet` or a \
                 `BTreeMap` in place of a `HashSet` or a `HashMap`, and list the same moves each time"
            }
        })
    }
}

impl Error for Fault {}

impl From<postcard::Error> for Fault {
    fn from(error: postcard::Error) -> Self {
        match error {
            postcard::Error::SerializeSeqLengthUnknown => Self::NeedsLength,
            _ => Self::NotEncoded(error),
        }
    }
}

/// The copy of `state` that loading would make from its `bytes`. `None` if it would borrow from them.
fn read_back<S: Deserialize<'static> + Eq>(state: &S, bytes: &[u8]) -> Result<Option<S>, Fault> {
    let mut reader = postcard::Deserializer::from_flavor(Unlent {
        bytes: bytes.to_vec(),
        read: 0,
    });
    match (S::deserialize(&mut reader), reader.finalize()) {
        (Err(postcard::Error::NotYetImplemented), _) => Ok(None),
        (Err(postcard::Error::WontImplement), _) => Err(Fault::NeedsNames),
        (Ok(copy), Ok(0)) if copy == *state => Ok(Some(copy)),
        (Ok(_), Ok(0)) => Err(Fault::Unequal),
        _ => Err(Fault::Misread),
    }
}

/// Bytes that can be read but not borrowed, so that a state of any lifetime can ask for them.
struct Unlent {
    bytes: Vec<u8>,
    read: usize,
}

impl Flavor<'static> for Unlent {
    /// The number of bytes that were not read.
    type Remainder = usize;
    type Source = ();

    fn pop(&mut self) -> postcard::Result<u8> {
        Ok(self.try_take_n_temp(1)?[0])
    }

    fn try_take_n(&mut self, _: usize) -> postcard::Result<&'static [u8]> {
        Err(postcard::Error::NotYetImplemented)
    }

    fn try_take_n_temp<'a>(&'a mut self, count: usize) -> postcard::Result<&'a [u8]>
    where
        'static: 'a,
    {
        let taken = self.bytes[self.read..].get(..count);
        let taken = taken.ok_or(postcard::Error::DeserializeUnexpectedEnd)?;
        self.read += count;
        Ok(taken)
    }

    fn finalize(self) -> postcard::Result<usize> {
        Ok(self.bytes.len() - self.read)
    }
}

/// Saving also takes states that implement only `Serialize`. For those the methods above do not
/// apply, and a call falls through to the two of the same names below.
#[doc(hidden)]
impl<'a, P: Puzzle> Deref for DistanceTable<'a, P> {
    type Target = TableContents<'a, P>;

    fn deref(&self) -> &Self::Target {
        &self.contents
    }
}

impl<P: Puzzle<State: Serialize>> TableContents<'_, P> {
    /// [`DistanceTable::save`] for states that cannot be read back.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        file::save(path.as_ref(), |file| self.write_to(file))
    }

    /// [`DistanceTable::write_to`] for states that cannot be read back.
    pub fn write_to(&self, writer: impl Write) -> Result<(), FileError> {
        self.write(writer, |_, _, _| Ok(()))
    }

    /// Writes the table if `test` passes each state, given its encoding and the fingerprints before
    /// and after it.
    fn write(
        &self,
        writer: impl Write,
        test: impl Fn(&P::State, &[u8], [Fingerprint; 2]) -> Result<(), Fault>,
    ) -> Result<(), FileError> {
        let payload = self.encode(test).map_err(|fault| FileError::NotSaved {
            path: None,
            error: io::Error::other(fault),
        })?;
        let mut writer = FORMAT.write(writer, &(payload.len() as u64).to_le_bytes())?;
        writer.bytes(&payload)?;
        writer.finish()
    }

    fn encode(
        &self,
        test: impl Fn(&P::State, &[u8], [Fingerprint; 2]) -> Result<(), Fault>,
    ) -> Result<Vec<u8>, Fault> {
        let levels: Vec<_> = self.distances.counts().collect();
        let mut rules = Fingerprint::of_roots(self.puzzle(), &self.origin);
        let summary = Summary {
            is_from_goals: matches!(self.origin, Origin::Goals { .. }),
            counts_moves: self.metric == Metric::Moves,
            radius: match self.outside {
                Distance::Beyond(radius) => Some(radius),
                _ => None,
            },
            roots: rules.value,
            states: self.states.len(),
            levels: (0..).zip(&levels).last().map_or(0, |(nth, _)| nth + 1),
        };
        let explored: Vec<_> = if summary.is_from_goals {
            let nearest_first = levels.iter().flat_map(|level| self.distances.at(level.0));
            nearest_first.collect()
        } else {
            (0..summary.states).collect()
        };
        let mut bytes = postcard::to_extend(&summary, Vec::new())?;
        for state in explored.into_iter().map(|id| self.states.state(id)) {
            let start = bytes.len();
            bytes = postcard::to_extend(state, bytes)?;
            let extended = rules.extended(self.puzzle(), &self.origin, state);
            test(state, &bytes[start..], [rules, extended])?;
            rules = extended;
            bytes.extend(stub(rules.value));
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
