//! The container in which every kind of table is saved. Numbers are little-endian.
//!
//! | Bytes | Content |
//! |---|---|
//! | 8 | the [`Format`]'s magic, which names the kind |
//! | 4 | its version |
//! | fixed by the format | the fields of the header |
//! | 4 | the CRC-32 of all that |
//! | as the fields say | the payload |
//! | 4 | the CRC-32 of everything before it |

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::error::Limit;

const MAGIC_BYTES: usize = 8;
/// The fields begin after the magic and the version.
const FIELDS_AT: usize = MAGIC_BYTES + size_of::<u32>();
const CHECKSUM_BYTES: usize = size_of::<u32>();
/// Words pass through a buffer of this many, which stays in the cache.
const CHUNK_WORDS: usize = 1 << 14;

/// Why a table could not be saved or loaded. There is a `path` unless it went through a plain
/// reader or writer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// Reading failed. If there is no such file, the error's kind is [`io::ErrorKind::NotFound`].
    #[error("{} cannot be read: {error}", name(path.as_deref()))]
    #[non_exhaustive]
    NotRead {
        /// The file.
        path: Option<PathBuf>,
        /// What the system said.
        #[source]
        error: io::Error,
    },
    /// Writing failed. A plain file that was there is still whole.
    #[error("the table was not saved to {}: {error}", name(path.as_deref()))]
    #[non_exhaustive]
    NotSaved {
        /// The file.
        path: Option<PathBuf>,
        /// What the system said.
        #[source]
        error: io::Error,
    },
    /// What was read is truncated, damaged, of a later format, or not the table that was asked for.
    #[error("{} {reason}", name(path.as_deref()))]
    #[non_exhaustive]
    Refused {
        /// The file.
        path: Option<PathBuf>,
        /// What is wrong with it, to follow its name in a sentence.
        reason: String,
    },
    /// Loading was cancelled, timed out, or ran out of memory.
    #[error("loading the table was stopped by {limit}")]
    #[non_exhaustive]
    Stopped {
        /// What stopped it.
        limit: Limit,
    },
}

#[expect(clippy::unnecessary_debug_formatting, reason = "it escapes controls")]
fn name(path: Option<&Path>) -> String {
    path.map_or_else(|| "the stream".to_owned(), |path| format!("{path:?}"))
}

impl FileError {
    pub(crate) fn refused(reason: impl Into<String>) -> Self {
        let reason = reason.into();
        Self::Refused { path: None, reason }
    }

    pub(crate) fn stopped(limit: Limit) -> Self {
        Self::Stopped { limit }
    }

    pub(super) fn not_read(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::refused("is truncated"),
            _ => Self::NotRead { path: None, error },
        }
    }

    pub(super) fn not_saved(error: io::Error) -> Self {
        Self::NotSaved { path: None, error }
    }

    pub(super) fn about(mut self, file: &Path) -> Self {
        match &mut self {
            Self::NotRead { path, .. }
            | Self::NotSaved { path, .. }
            | Self::Refused { path, .. } => *path = Some(file.to_owned()),
            Self::Stopped { .. } => {}
        }
        self
    }
}

/// A kind of file, whose header has `FIELDS` bytes of its own.
pub(crate) struct Format<const FIELDS: usize> {
    pub magic: [u8; MAGIC_BYTES],
    /// The version that is written. Each one from 1 to this is read.
    pub version: u32,
    /// What such a file is, to follow "is not".
    pub name: &'static str,
}

impl<const FIELDS: usize> Format<FIELDS> {
    const HEADER_BYTES: usize = FIELDS_AT + FIELDS + CHECKSUM_BYTES;

    fn header(&self, version: u32, fields: &[u8; FIELDS]) -> Vec<u8> {
        let mut header = [&self.magic[..], &version.to_le_bytes(), fields].concat();
        header.extend(crc32fast::hash(&header).to_le_bytes());
        header
    }

    /// Writes a header. The payload goes to the writer, which must then be finished.
    pub(crate) fn write<W: Write>(
        &self,
        sink: W,
        fields: &[u8; FIELDS],
    ) -> Result<PayloadWriter<W>, FileError> {
        let checksum = crc32fast::Hasher::new();
        let mut writer = PayloadWriter { sink, checksum };
        writer.bytes(&self.header(self.version, fields))?;
        Ok(writer)
    }

    /// Reads a header from a source, whose `length` may be known. The payload comes from the
    /// reader, and is not to be believed until that is finished.
    pub(crate) fn read<R: Read>(
        &self,
        mut source: R,
        length: Option<u64>,
    ) -> Result<([u8; FIELDS], PayloadReader<R>), FileError> {
        let mut header = Vec::new();
        let mut start = source.by_ref().take(Self::HEADER_BYTES as u64);
        (start.read_to_end(&mut header)).map_err(FileError::not_read)?;
        let (version, fields) = self.parse(&header).map_err(FileError::refused)?;
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(&header);
        let reader = PayloadReader {
            version,
            source,
            checksum,
            length,
            overhead: (Self::HEADER_BYTES + CHECKSUM_BYTES) as u64,
        };
        Ok((fields, reader))
    }

    fn parse(&self, header: &[u8]) -> Result<(u32, [u8; FIELDS]), String> {
        let (magic, rest) = header.split_at(header.len().min(MAGIC_BYTES));
        if !self.magic.starts_with(magic) {
            return Err(format!("is not {}", self.name));
        }
        let truncated = "is truncated within its header";
        let (&version, rest) = rest.split_first_chunk().ok_or(truncated)?;
        let version = u32::from_le_bytes(version);
        if !(1..=self.version).contains(&version) {
            return Err(format!(
                "has format version {version}; this release reads up to version {}",
                self.version
            ));
        }
        let is_whole = header.len() == Self::HEADER_BYTES;
        let &fields = rest.first_chunk().filter(|_| is_whole).ok_or(truncated)?;
        if self.header(version, &fields) != header {
            return Err(DAMAGED_HEADER.to_owned());
        }
        Ok((version, fields))
    }
}

/// The reason to refuse a header whose checksum or fields are wrong.
pub(crate) const DAMAGED_HEADER: &str = "has a damaged header";

#[must_use = "a file is not whole until `finish` is called"]
pub(crate) struct PayloadWriter<W> {
    sink: W,
    checksum: crc32fast::Hasher,
}

impl<W: Write> PayloadWriter<W> {
    pub(crate) fn bytes(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.checksum.update(bytes);
        self.sink.write_all(bytes).map_err(FileError::not_saved)
    }

    pub(crate) fn words(&mut self, mut words: impl Iterator<Item = u64>) -> Result<(), FileError> {
        loop {
            let chunk = words.by_ref().take(CHUNK_WORDS);
            let chunk: Vec<_> = chunk.map(u64::to_le_bytes).collect();
            if chunk.is_empty() {
                return Ok(());
            }
            self.bytes(chunk.as_flattened())?;
        }
    }

    pub(crate) fn finish(mut self) -> Result<(), FileError> {
        self.bytes(&self.checksum.clone().finalize().to_le_bytes())?;
        self.sink.flush().map_err(FileError::not_saved)
    }
}

#[must_use = "nothing is checked until `finish` is called"]
pub(crate) struct PayloadReader<R> {
    #[cfg_attr(
        not(feature = "serde"),
        expect(dead_code, reason = "only distance tables have two")
    )]
    pub version: u32,
    source: R,
    checksum: crc32fast::Hasher,
    length: Option<u64>,
    /// The bytes that are not payload.
    overhead: u64,
}

impl<R: Read> PayloadReader<R> {
    /// Refuses a file that is too short for so many bytes of `payload`, so that nothing large is
    /// allocated on the header's word alone.
    pub(crate) fn expect_at_least(&self, payload: u64) -> Result<(), FileError> {
        match self.length {
            Some(length) if length < payload.saturating_add(self.overhead) => Err(
                FileError::refused(format!("is truncated: it has only {length} bytes")),
            ),
            _ => Ok(()),
        }
    }

    /// Refuses a file whose payload has any other length.
    pub(crate) fn expect(&self, payload: u64) -> Result<(), FileError> {
        let expected = payload.saturating_add(self.overhead);
        let Some(length) = self.length.filter(|&length| length != expected) else {
            return Ok(());
        };
        let fault = if length < expected {
            "truncated"
        } else {
            "too long"
        };
        Err(FileError::refused(format!(
            "is {fault}: it has {length} bytes instead of {expected}"
        )))
    }

    /// Fills `buffer` with the next bytes.
    pub(crate) fn bytes(&mut self, buffer: &mut [u8]) -> Result<(), FileError> {
        (self.source.read_exact(buffer)).map_err(FileError::not_read)?;
        self.checksum.update(buffer);
        Ok(())
    }

    /// Adds the next `count` words to `words`, and now and then reports the share that is done.
    pub(crate) fn words<T: From<u64>>(
        &mut self,
        count: usize,
        words: &mut Vec<T>,
        report: impl Fn(f64) -> Result<(), Limit>,
    ) -> Result<(), FileError> {
        let mut buffer = vec![[0; 8]; CHUNK_WORDS.min(count)];
        for done in (0..count).step_by(CHUNK_WORDS) {
            let chunk = &mut buffer[..CHUNK_WORDS.min(count - done)];
            self.bytes(chunk.as_flattened_mut())?;
            words.extend(chunk.iter().map(|&word| T::from(u64::from_le_bytes(word))));
            #[expect(clippy::cast_precision_loss, reason = "it is only shown")]
            report((done + chunk.len()) as f64 / count as f64).map_err(FileError::stopped)?;
        }
        Ok(())
    }

    /// Checks the checksum. What follows it in a stream is left unread.
    pub(crate) fn finish(mut self) -> Result<(), FileError> {
        let (expected, mut stored) = (self.checksum.clone().finalize(), [0; CHECKSUM_BYTES]);
        self.bytes(&mut stored)?;
        if stored != expected.to_le_bytes() {
            let reason = "is damaged: its checksum does not match";
            return Err(FileError::refused(reason));
        }
        Ok(())
    }
}
