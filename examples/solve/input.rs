//! Reads boards on a thread of their own, so that a batch is whatever has arrived: thousands from a
//! file, and one at a time from someone who waits for each answer.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::{fmt, iter, sync::Arc, thread, time::Duration};

use fewest::tiles::{Board, ReadError, Reader, Size};

use crate::labels::Label;
use crate::options::size_advice;

/// The most boards that are read ahead of the answers.
pub(crate) const MAX_BATCH: usize = 1 << 12;

#[derive(Debug, thiserror::Error)]
pub(crate) enum InputError {
    #[error("{0}: {1}")]
    Open(Arc<str>, #[source] io::Error),
    #[error("{0}: {1}{advice}", advice = size_advice(.1.possible_sizes()))]
    Read(Arc<str>, #[source] ReadError),
}

/// Where a board stands.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    file: Arc<str>,
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: line {}", self.file, self.line)
    }
}

/// A board as the input has it.
pub(crate) struct Entry {
    pub board: Board,
    pub place: Place,
    pub label: Label,
}

type Reading = Result<Entry, InputError>;

/// The boards of one file, up to the first error.
pub(crate) struct Input {
    source: Source,
    /// What has arrived, and is not taken yet.
    next: Option<Reading>,
    /// Whether someone may wait for an answer before giving more boards.
    pub may_be_typed: bool,
}

enum Source {
    Thread(Receiver<Reading>),
    /// The system refused the thread, so nothing arrives unless it is waited for.
    Direct(Box<dyn Iterator<Item = Reading>>),
}

impl Input {
    /// `-` is stdin.
    pub(crate) fn open(path: &Path, size: Option<Size>) -> Self {
        let (sender, receiver) = mpsc::sync_channel(MAX_BATCH);
        let owned = path.to_owned();
        let forward = move || read(owned, size).try_for_each(|entry| sender.send(entry).ok());
        let source = match thread::Builder::new().spawn(forward) {
            Ok(_) => Source::Thread(receiver),
            Err(_) => Source::Direct(read(path.to_owned(), size)),
        };
        Self {
            source,
            next: None,
            may_be_typed: is_stdin(path) || !path.is_file(),
        }
    }

    /// Waits for the next board.
    pub(crate) fn take(&mut self) -> Result<Option<Entry>, InputError> {
        self.peek(None);
        self.next.take().transpose()
    }

    /// The next board or error, if it arrives in time.
    pub(crate) fn peek(&mut self, patience: Option<Duration>) -> Option<&Reading> {
        if self.next.is_none() {
            self.next = match (&mut self.source, patience) {
                (Source::Thread(entries), None) => entries.recv().ok(),
                (Source::Thread(entries), Some(Duration::ZERO)) => entries.try_recv().ok(),
                (Source::Thread(entries), Some(time)) => entries.recv_timeout(time).ok(),
                (Source::Direct(entries), None) => entries.next(),
                (Source::Direct(_), Some(_)) => None,
            };
        }
        self.next.as_ref()
    }
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn read(path: PathBuf, size: Option<Size>) -> Box<dyn Iterator<Item = Reading>> {
    let (file, input): (Arc<str>, Box<dyn BufRead>) = if is_stdin(&path) {
        ("stdin".into(), Box::new(io::stdin().lock()))
    } else {
        let name = path.to_string_lossy().into();
        match File::open(path) {
            Ok(input) => (name, Box::new(BufReader::new(input))),
            Err(error) => return Box::new(iter::once(Err(InputError::Open(name, error)))),
        }
    };
    let mut reader = Reader::new(input);
    if let Some(size) = size {
        reader = reader.size(size);
    }
    Box::new(iter::from_fn(move || {
        let board = reader.next()?;
        let file = Arc::clone(&file);
        let line = reader.line();
        Some(match board {
            Ok(board) => Ok(Entry {
                board,
                place: Place { file, line },
                label: reader.label().map_or(Label::Other, Label::of),
            }),
            Err(error) => Err(InputError::Read(file, error)),
        })
    }))
}
