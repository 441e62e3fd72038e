//! The saved form of pattern tables, which `docs/pattern-tables.md` specifies.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::cells::{Cells, MAX_CELLS};
use super::fill::Tally;
use super::groups::MAX_GROUPS;
use super::order::MAX_TILES;

use super::{Groups, PatternDb, PatternDbError, plan};
use crate::budget::Budget;
use crate::{Limit, tiles::Size};

const MAGIC: &[u8; 8] = b"FEWESTPT";
const VERSION: u32 = 1;
/// Magic, version, four bytes about the board, the groups, and a checksum.
const HEADER_BYTES: usize = 8 + 4 + 4 + 4 * MAX_GROUPS + 4;
/// Tables pass through a buffer of this many words, which stays in the cache.
const CHUNK_WORDS: usize = 1 << 14;

/// Why loading failed, before the file's name is added.
enum Fault {
    Io(io::Error),
    Bad(String),
    Stopped(Limit),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Limit> for Fault {
    fn from(limit: Limit) -> Self {
        Self::Stopped(limit)
    }
}

fn bad<T>(reason: impl Into<String>) -> Result<T, Fault> {
    Err(Fault::Bad(reason.into()))
}

impl Groups {
    /// A name that says what the tables are for. It is made of numbers alone.
    pub(crate) fn file_name(&self) -> String {
        let groups: Vec<_> = self
            .homes
            .iter()
            .map(|homes| format!("{homes:x}"))
            .collect();
        let (size, blank, groups) = (self.size, self.blank_home, groups.join("-"));
        format!("{size}-blank{blank}-{groups}.v{VERSION}.tables")
    }

    #[expect(clippy::cast_possible_truncation, reason = "all three are at most 12")]
    fn header(&self) -> Vec<u8> {
        let (width, height) = (self.size.width() as u8, self.size.height() as u8);
        let board = [width, height, self.blank_home, self.homes.len() as u8];
        let mut header = [MAGIC.as_slice(), &VERSION.to_le_bytes(), &board].concat();
        header.extend(self.homes.iter().flat_map(|homes| homes.to_le_bytes()));
        header.resize(HEADER_BYTES - 4, 0);
        header.extend(crc32fast::hash(&header).to_le_bytes());
        header
    }

    fn from_header(header: &[u8]) -> Result<Self, Fault> {
        if !header.starts_with(&MAGIC[..header.len().min(MAGIC.len())]) {
            return bad("is not a file of pattern tables");
        }
        let fields = header.as_chunks::<4>().0;
        if let Some(version) = fields.get(2).map(|&bytes| u32::from_le_bytes(bytes))
            && version != VERSION
        {
            return bad(format!(
                "has format version {version}; this release reads version {VERSION}"
            ));
        }
        if header.len() < HEADER_BYTES {
            return bad("is truncated within its header");
        }
        let [width, height, blank_home, count] = fields[3];
        let homes = fields[4..][..MAX_GROUPS].iter().take(count.into());
        let homes = homes.map(|&bytes| Cells::from_le_bytes(bytes)).collect();
        Size::new(width.into(), height.into())
            .ok()
            .map(|size| Self {
                size,
                blank_home,
                homes,
            })
            .filter(|groups| groups.header() == header && groups.is_sound())
            .map_or_else(|| bad("has a damaged header"), Ok)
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
    read(path, wanted, budget).map_err(|fault| {
        let path = path.to_owned();
        match fault {
            Fault::Io(error) => PatternDbError::Io { path, error },
            Fault::Bad(reason) => PatternDbError::BadFile { path, reason },
            Fault::Stopped(limit) => PatternDbError::Stopped { limit },
        }
    })
}

fn read(path: &Path, wanted: Option<&Groups>, budget: &mut Budget) -> Result<PatternDb, Fault> {
    // Opening a pipe could wait for ever.
    if !fs::metadata(path)?.is_file() {
        return bad("is not a regular file");
    }
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    let mut header = Vec::new();
    (&file).take(HEADER_BYTES as u64).read_to_end(&mut header)?;
    let groups = Groups::from_header(&header)?;

    if wanted.is_some_and(|wanted| *wanted != groups) {
        return bad("holds other tables than its name says");
    }

    // Nothing large is allocated on the header's word alone.
    if length < groups.arrangements() / 8 {
        return bad(format!("is truncated: it has only {length} bytes"));
    }
    let (tables, words) = plan(&groups, budget)?;
    let expected = HEADER_BYTES as u64 + 8 * words as u64 + 4;
    if length != expected {
        let fault = if length < expected {
            "truncated"
        } else {
            "too long"
        };
        return bad(format!(
            "is {fault}: it has {length} bytes instead of {expected}"
        ));
    }

    let (tally, mut checksum) = (Tally::new(words as u64), crc32fast::Hasher::new());
    checksum.update(&header);
    let (mut bits, mut buffer) = (budget.memory.table(words)?, vec![[0; 8]; CHUNK_WORDS]);
    while bits.len() < words {
        let chunk = &mut buffer[..CHUNK_WORDS.min(words - bits.len())];
        file.read_exact(chunk.as_flattened_mut())?;
        checksum.update(chunk.as_flattened());
        bits.extend(chunk.iter().map(|&bytes| u64::from_le_bytes(bytes)));
        tally.add(chunk.len() as u64, budget)?;
    }
    let mut stored = [0; 4];
    file.read_exact(&mut stored)?;
    if stored != checksum.finalize().to_le_bytes() {
        return bad("is damaged: its checksum does not match");
    }
    Ok(PatternDb::new(groups, tables, bits))
}

/// Writes a file of its own beside `path`, and renames it once it is whole and on the disk.
pub(super) fn save(db: &PatternDb, path: &Path) -> io::Result<()> {
    let (file, partial) = create_beside(path)?;
    let saved = write(db, file).and_then(|()| fs::rename(&partial, path));
    if saved.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_file(&partial);
    }
    saved
}

fn create_beside(path: &Path) -> io::Result<(File, PathBuf)> {
    static SAVES: AtomicU32 = AtomicU32::new(0);
    loop {
        let (process, save) = (std::process::id(), SAVES.fetch_add(1, Relaxed));
        let partial = path.with_file_name(format!("fewest-{process}-{save}.partial"));
        match File::create_new(&partial) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            created => return Ok((created?, partial)),
        }
    }
}

fn write(db: &PatternDb, mut file: File) -> io::Result<()> {
    let mut checksum = crc32fast::Hasher::new();
    let mut put = |bytes: &[u8]| {
        checksum.update(bytes);
        file.write_all(bytes)
    };
    put(&db.groups.header())?;
    for chunk in db.bits.chunks(CHUNK_WORDS) {
        let words: Vec<_> = chunk.iter().map(|word| word.to_le_bytes()).collect();
        put(words.as_flattened())?;
    }
    file.write_all(&checksum.finalize().to_le_bytes())?;
    file.sync_all()
}
