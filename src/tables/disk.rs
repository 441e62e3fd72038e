//! Saving to a path and loading from one, for every kind of table.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use super::file::FileError;

/// Gives `read` the file at `path` and its length, and names the file in any error.
pub(crate) fn load<T>(
    path: &Path,
    read: impl FnOnce(File, Option<u64>) -> Result<T, FileError>,
) -> Result<T, FileError> {
    let open = || {
        // Opening a pipe could wait for ever.
        if !fs::metadata(path).map_err(FileError::not_read)?.is_file() {
            return Err(FileError::refused("is not a regular file"));
        }
        let file = File::open(path).map_err(FileError::not_read)?;
        let length = file.metadata().map_err(FileError::not_read)?.len();
        read(file, Some(length))
    };
    open().map_err(|error| error.about(path))
}

/// Lets `write` fill what `fs::write` would, and names the file in any error. A plain file is
/// replaced only once the new one is whole and on the disk.
#[cfg(any(unix, windows, target_os = "wasi"))]
pub(crate) fn save(
    path: &Path,
    write: impl FnOnce(&File) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let saved = Target::open(path).map_err(FileError::not_saved);
    let saved = saved.and_then(|target| match target {
        Target::Stream(stream) => write(&stream),
        Target::Plain(file) => {
            write(&file)?;
            file.commit().map_err(FileError::not_saved)
        }
    });
    saved.map_err(|error| error.about(path))
}

#[cfg(not(any(unix, windows, target_os = "wasi")))]
pub(crate) fn save(
    path: &Path,
    _: impl FnOnce(&File) -> Result<(), FileError>,
) -> Result<(), FileError> {
    let error = io::Error::new(ErrorKind::Unsupported, "this target has no file system");
    Err(FileError::not_saved(error).about(path))
}

#[cfg(any(unix, windows, target_os = "wasi"))]
enum Target {
    Plain(atomic_write_file::AtomicWriteFile),
    /// A pipe or a device, which must stay what it is.
    Stream(File),
}

#[cfg(any(unix, windows, target_os = "wasi"))]
impl Target {
    /// Linux follows no longer chain, and other systems give up sooner.
    const MOST_LINKS: usize = 40;

    fn open(path: &Path) -> io::Result<Self> {
        let mut options = atomic_write_file::OpenOptions::new();
        // This changes nothing, but fails where writing would: on a folder, or without permission.
        match File::options().write(true).open(path) {
            Ok(old) if !old.metadata()?.is_file() => return Ok(Self::Stream(old)),
            // Until it has the old file's mode, nobody else may open the new one.
            #[cfg(unix)]
            Ok(_) => _ = std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }

        // `canonicalize` would refuse a link to a file that is yet to be made.
        let mut file = path.to_owned();
        for _ in 0..Self::MOST_LINKS {
            let Ok(link) = file.read_link() else { break };
            file = file.with_file_name(link);
        }
        if file.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(ErrorKind::IsADirectory.into());
        }
        options.open(file).map(Self::Plain)
    }
}
