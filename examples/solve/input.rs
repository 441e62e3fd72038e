//! Reads boards on a thread of their own, so that a batch is whatever has arrived: thousands from a
//! file, and one at a time from someone who waits for each answer.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::{iter, mem, thread};

use fewest::tiles::{Board, Goal, Reader, Size};

use crate::options::size_advice;

const MAX_BATCH: usize = 1 << 12;

/// A label that starts with one of these marks its board as a goal.
const GOAL_WORDS: [&str; 9] = [
    "goal", "target", "final", "end", "solved", "ziel", "objetivo", "цел", "目标",
];

/// Where a board stands: which of the files, and the line.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    file: usize,
    pub line: usize,
}

/// A board to solve.
pub(crate) struct Task {
    pub board: Board,
    pub place: Place,
    /// Its own goal, under `--pairs`.
    pub goal: Option<Goal>,
    pub is_labelled_goal: bool,
}

pub(crate) struct Input {
    files: Vec<PathBuf>,
    source: Source,
}

/// A task, or why the input ends.
type Reading = Result<Task, String>;

enum Source {
    Thread(Receiver<Reading>),
    /// The system refused the thread, so each batch is one board.
    Direct(Box<dyn Iterator<Item = Reading>>),
}

/// Boards, and the error that ended the input after them.
#[derive(Default)]
pub(crate) struct Batch {
    pub tasks: Vec<Task>,
    pub error: Option<String>,
}

impl Input {
    pub(crate) fn open(files: &[PathBuf], size: Option<Size>, pairs: bool) -> Self {
        let files = if files.is_empty() {
            vec!["-".into()]
        } else {
            files.to_vec()
        };
        let ((sender, receiver), paths) = (mpsc::sync_channel(MAX_BATCH), files.clone());
        let forward =
            move || read_all(paths, size, pairs).try_for_each(|task| sender.send(task).ok());
        let source = match thread::Builder::new().spawn(forward) {
            Ok(_) => Source::Thread(receiver),
            Err(_) => Source::Direct(Box::new(read_all(files.clone(), size, pairs))),
        };
        Self { files, source }
    }

    /// Waits for a board, and takes those that follow it at once. `None` at the end.
    pub(crate) fn next_batch(&mut self) -> Option<Batch> {
        let (first, arrived) = match &mut self.source {
            Source::Thread(tasks) => (tasks.recv().ok()?, Some(tasks.try_iter())),
            Source::Direct(tasks) => (tasks.next()?, None),
        };
        let mut batch = Batch::default();
        for task in iter::once(first)
            .chain(arrived.into_iter().flatten())
            .take(MAX_BATCH)
        {
            match task {
                Ok(task) => batch.tasks.push(task),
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

/// The tasks of all files, up to the first error.
fn read_all(paths: Vec<PathBuf>, size: Option<Size>, pairs: bool) -> impl Iterator<Item = Reading> {
    let readings = paths.into_iter().enumerate().flat_map(move |(file, path)| {
        let (tasks, error) = match read(file, &path, size, pairs) {
            Ok(tasks) => (Some(tasks), None),
            Err(error) => (None, Some(Err(error.to_string()))),
        };
        let readings = tasks.into_iter().flatten().chain(error);
        readings.map(move |task| task.map_err(|error| format!("{}: {error}", name(&path))))
    });
    let mut readings = Some(readings);
    iter::from_fn(move || {
        let reading = readings.as_mut()?.next()?;
        readings.take_if(|_| reading.is_err());
        Some(reading)
    })
}

fn read(
    file: usize,
    path: &Path,
    size: Option<Size>,
    pairs: bool,
) -> io::Result<impl Iterator<Item = Reading> + use<>> {
    let input: Box<dyn BufRead> = if path.as_os_str() == "-" {
        Box::new(io::stdin().lock())
    } else {
        Box::new(BufReader::new(File::open(path)?))
    };
    let mut reader = Reader::new(input);
    if let Some(size) = size {
        reader = reader.size(size);
    }
    let mut next = move || match reader.next() {
        None => Ok(None),
        Some(Err(error)) => Err(format!("{error}{}", size_advice(error.possible_sizes()))),
        Some(Ok(board)) => Ok(Some(Task {
            board,
            place: Place {
                file,
                line: reader.line(),
            },
            goal: None,
            is_labelled_goal: reader.label().is_some_and(names_goal),
        })),
    };
    Ok(iter::from_fn(move || match next().transpose()? {
        Ok(start) if pairs => Some(next().and_then(|goal| pair(start, goal))),
        reading => Some(reading),
    }))
}

/// Whether a label is like `Goal`, `final state` or `target_2`, and unlike `goal: spiral`.
fn names_goal(label: &str) -> bool {
    let label = label.to_lowercase();
    let words: Vec<_> = label
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    let is_goal = |word: &&str| GOAL_WORDS.iter().any(|goal| word.starts_with(goal));
    words.len() <= 3
        && words.iter().any(is_goal)
        && !words.iter().any(|word| word.parse::<Goal>().is_ok())
}

/// Makes one task of a start and its goal. The goal comes second, unless the labels say otherwise.
fn pair(mut start: Task, goal: Option<Task>) -> Result<Task, String> {
    let line = start.place.line;
    let mut goal =
        goal.ok_or_else(|| format!("line {line}: with --pairs, this board needs a goal after it"))?;
    if start.is_labelled_goal && !goal.is_labelled_goal {
        mem::swap(&mut start, &mut goal);
    }
    let (size, goal_size) = (start.board.size(), goal.board.size());
    if size != goal_size {
        let (line, goal_line) = (start.place.line, goal.place.line);
        return Err(format!(
            "line {line}: the board is {size}, but its goal at line {goal_line} is {goal_size}"
        ));
    }
    start.goal = Some(goal.board.into());
    Ok(start)
}
