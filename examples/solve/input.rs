//! Reads boards on a thread of their own, so that a batch is whatever has arrived: thousands from a
//! file, and one at a time from someone who waits for each answer.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::{iter, thread};

use fewest::tiles::{Board, Reader, Size};

use crate::options::size_advice;

const MAX_BATCH: usize = 1 << 12;

/// Where a board stands: which of the files, and the line.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    file: usize,
    pub line: usize,
}

type Item = Result<(Board, Place), String>;

pub(crate) struct Input {
    files: Vec<PathBuf>,
    items: Receiver<Item>,
}

/// Boards with their places, and the error that ended the input after them.
#[derive(Default)]
pub(crate) struct Batch {
    pub boards: Vec<Board>,
    pub places: Vec<Place>,
    pub error: Option<String>,
}

impl Input {
    pub(crate) fn open(files: &[PathBuf], size: Option<Size>) -> Self {
        let files = if files.is_empty() {
            vec!["-".into()]
        } else {
            files.to_vec()
        };
        let ((sender, items), paths) = (mpsc::sync_channel(MAX_BATCH), files.clone());
        thread::spawn(move || {
            let mut paths = paths.iter().enumerate();
            if let Err(error) = paths.try_for_each(|(file, path)| read(file, path, size, &sender)) {
                // If nobody listens any more, there is nobody to tell.
                let _ = sender.send(Err(error));
            }
        });
        Self { files, items }
    }

    /// Waits for a board, and takes those that follow it at once. `None` at the end.
    pub(crate) fn next_batch(&self) -> Option<Batch> {
        let mut batch = Batch::default();
        let first = self.items.recv().ok()?;
        for item in iter::once(first)
            .chain(self.items.try_iter())
            .take(MAX_BATCH)
        {
            match item {
                Ok((board, place)) => {
                    batch.boards.push(board);
                    batch.places.push(place);
                }
                Err(error) => batch.error = Some(error),
            }
        }
        Some(batch)
    }

    pub(crate) fn describe(&self, place: Place) -> String {
        format!("{}: line {}", name(&self.files[place.file]), place.line)
    }
}

fn name(path: &Path) -> String {
    match path.to_str() {
        Some("-") => "stdin".to_owned(),
        _ => path.display().to_string(),
    }
}

fn read(
    file: usize,
    path: &Path,
    size: Option<Size>,
    sender: &SyncSender<Item>,
) -> Result<(), String> {
    let input: Box<dyn BufRead> = if path.as_os_str() == "-" {
        Box::new(io::stdin().lock())
    } else {
        let opened = File::open(path).map_err(|error| format!("{}: {error}", name(path)))?;
        Box::new(BufReader::new(opened))
    };
    let mut reader = Reader::new(input);
    if let Some(size) = size {
        reader = reader.size(size);
    }
    while let Some(board) = reader.next() {
        let board =
            board.map_err(|e| format!("{}: {e}{}", name(path), size_advice(e.possible_sizes())))?;
        let line = reader.line();
        (sender.send(Ok((board, Place { file, line })))).map_err(|error| error.to_string())?;
    }
    Ok(())
}
