//! Options, answers, messages, the progress line and the exit code.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{error::Error, fmt::Display, process};

use fewest::{Progress, SearchError};
use indicatif::{HumanCount, ProgressBar};

/// Answers wait in a buffer for no longer than this, and the progress line changes no more often.
const PERIOD: Duration = Duration::from_millis(50);
/// The most bytes of answers that wait: what a pipe takes at once.
const BUFFER: usize = 1 << 16;
/// Work that is over sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);
/// Searches that are over sooner, of which a file may have millions, never wait for the console.
const BRIEF: Duration = Duration::from_micros(100);
/// What a process needs beside its tables and searches, in MiB.
const OVERHEAD: u64 = 6;

pub(crate) type Result<T, E = Box<dyn Error>> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ConsoleError {
    #[error("a timeout is a number of seconds above 0")]
    Timeout,
    #[error("there is no scramble in the input")]
    NoScramble,
    #[error("stdout: {0}")]
    Stdout(#[source] io::Error),
}

/// How a run went, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Solved,
    Unsolvable,
    Stopped,
    BadInput,
}

impl Status {
    pub(crate) fn of(error: &(dyn Error + 'static)) -> Self {
        match error.downcast_ref() {
            Some(SearchError::Unsolvable { .. }) => Self::Unsolvable,
            Some(SearchError::Stopped { .. }) => Self::Stopped,
            _ => Self::BadInput,
        }
    }
}

/// The exit code of a run, whose error goes to stderr.
pub(crate) fn exit(outcome: Result<Status>) -> process::ExitCode {
    let status = outcome.unwrap_or_else(|error| {
        complain(&error);
        Status::of(&*error)
    });
    process::ExitCode::from(match status {
        Status::Solved => 0,
        Status::Unsolvable => 1,
        Status::BadInput => 2,
        Status::Stopped => 3,
    })
}

/// Reads the command line. Unlike `Parser::parse`, this escapes the arguments that an error quotes.
pub(crate) fn options<T: clap::Parser>() -> T {
    T::try_parse().unwrap_or_else(|usage| {
        if !usage.use_stderr() {
            usage.exit();
        }
        for line in usage.to_string().lines() {
            let _ = writeln!(io::stderr(), "{}", harmless(line));
        }
        process::exit(usage.exit_code())
    })
}

/// Reads the value of `--timeout`.
pub(crate) fn seconds(text: &str) -> Result<Duration, ConsoleError> {
    let time = text.parse().ok();
    let time = time.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero())
        .ok_or(ConsoleError::Timeout)
}

/// The bytes that a solver may take, if the whole process may take `--max-memory`.
pub(crate) fn solver_bytes(mebibytes: u64) -> usize {
    let mebibytes = mebibytes.saturating_sub(OVERHEAD).max(1);
    let bytes = mebibytes.saturating_mul(1 << 20);
    bytes.try_into().unwrap_or(usize::MAX)
}

/// Writes to stdout, and says whether anyone still reads it.
pub(crate) fn print(text: &str) -> Result<bool, ConsoleError> {
    match io::stdout().write_all(text.as_bytes()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(ConsoleError::Stdout(error)),
    }
}

/// Writes a line to stderr. What it quotes from the user cannot steer a terminal.
pub(crate) fn complain(message: impl Display) {
    let message = harmless(&message.to_string());
    let line = format!("{}: {message}\n", env!("CARGO_CRATE_NAME"));
    // There is nowhere to report a failure of stderr.
    let _ = io::stderr().write_all(line.as_bytes());
}

/// The start of a word of the input, in quotes.
pub(crate) fn quote(word: &str) -> String {
    format!("{:?}", word.chars().take(40).collect::<String>())
}

fn harmless(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '\\' | '"' | '\'' => c.to_string(),
        _ => c.escape_debug().to_string(),
    });
    escaped.collect()
}

/// Keeps stdout, stderr and the progress line out of each other's way. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Console(Arc<Mutex<Screen>>);

struct Screen {
    answers: String,
    /// The positions answered so far.
    done: u64,
    /// Whether stdout still has a reader, or why it failed.
    is_read: Result<bool, ConsoleError>,
    shows_progress: bool,
    bar: Option<ProgressBar>,
    busy_since: Instant,
    last_flush: Instant,
}

impl Console {
    /// Prints a line for each scramble that `next` gives with its line's number: the number of moves
    /// and the moves that `solve` names, or `unsolvable`, or `stopped`. Input without any scramble is
    /// an error.
    pub(crate) fn answer_all<S>(
        &self,
        next: impl FnMut() -> Result<Option<(u64, S)>>,
        mut solve: impl FnMut(S) -> Result<Vec<String>>,
    ) -> Result<Status> {
        self.answer_each(next, |scramble| {
            let _ = self.print_moves(solve(scramble)?.iter().map(String::as_str));
            Ok(())
        })
    }

    /// [`answer_all`](Self::answer_all), where `solve` [prints](Self::print_moves) its own answers.
    pub(crate) fn answer_each<S>(
        &self,
        mut next: impl FnMut() -> Result<Option<(u64, S)>>,
        mut solve: impl FnMut(S) -> Result<()>,
    ) -> Result<Status> {
        let mut worst = None;
        while let Some((line, scramble)) = next()? {
            self.begin_work();
            let (status, text) = match solve(scramble) {
                Ok(()) => (Status::Solved, ""),
                Err(error) => {
                    self.complain(format_args!("line {line}: {error}"));
                    match Status::of(&*error) {
                        Status::Unsolvable => (Status::Unsolvable, "unsolvable\n"),
                        _ => (Status::Stopped, "stopped\n"),
                    }
                }
            };
            worst = worst.max(Some(status));
            let _ = self.print(text, 1);
            if !self.end_work()? {
                break;
            }
        }
        Ok(worst.ok_or(ConsoleError::NoScramble)?)
    }

    /// Prints the number of some moves and their `names`. Breaks if stdout takes no more.
    pub(crate) fn print_moves<'n>(
        &self,
        names: impl ExactSizeIterator<Item = &'n str>,
    ) -> ControlFlow<()> {
        let count = names.len().to_string();
        self.print(
            &(names.fold(count, |line, name| line + " " + name) + "\n"),
            0,
        )
    }

    /// Prints text soon, and adds `positions` to those done. Breaks if stdout takes no more.
    pub(crate) fn print(&self, text: &str, positions: u64) -> ControlFlow<()> {
        let mut screen = self.screen();
        screen.answers.push_str(text);
        screen.done += positions;
        screen.refresh(String::new)
    }

    /// Prints text at once, before work that shows no progress. Breaks if stdout takes no more.
    pub(crate) fn print_now(&self, text: &str) -> ControlFlow<()> {
        let mut screen = self.screen();
        screen.answers.push_str(text);
        screen.flush();
        screen.refresh(String::new)
    }

    /// Writes a line to stderr, after the answers so far.
    pub(crate) fn complain(&self, message: impl Display) {
        let mut screen = self.screen();
        screen.flush();
        screen.above_bar(|| complain(message));
    }

    /// A search's progress callback. Breaks if stdout takes no more.
    pub(crate) fn show(&self, progress: &Progress) -> ControlFlow<()> {
        if progress.elapsed() < BRIEF {
            return ControlFlow::Continue(());
        }
        self.screen().refresh(|| {
            if let Some(share) = progress.built() {
                return format!(", building tables, {:.0}%", 100.0 * share);
            }
            let nodes = u128::from(progress.stats().expanded());
            let rate = nodes * 1_000_000 / progress.elapsed().as_micros();
            let rate = HumanCount(rate.try_into().unwrap_or(u64::MAX));
            format!(", trying {} moves, {rate} nodes/s", progress.bound())
        })
    }

    /// Notes that input has come. Time spent waiting for it does not count as work.
    pub(crate) fn begin_work(&self) {
        let mut screen = self.screen();
        if screen.last_flush.elapsed() > PERIOD {
            screen.busy_since = Instant::now();
        }
    }

    /// Puts out everything and clears the progress line, before waiting for input or leaving. Says
    /// whether anyone still reads stdout.
    pub(crate) fn end_work(&self) -> Result<bool, ConsoleError> {
        let mut screen = self.screen();
        if let Some(bar) = screen.bar.take() {
            bar.finish_and_clear();
        }
        screen.flush();
        match screen.is_read {
            Ok(is_read) => Ok(is_read),
            Err(_) => std::mem::replace(&mut screen.is_read, Ok(false)),
        }
    }

    fn screen(&self) -> MutexGuard<'_, Screen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Screen {
    fn default() -> Self {
        Self {
            answers: String::new(),
            done: 0,
            is_read: Ok(true),
            shows_progress: io::stderr().is_terminal(),
            bar: None,
            busy_since: Instant::now(),
            last_flush: Instant::now(),
        }
    }
}

impl Screen {
    fn above_bar<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    fn flush(&mut self) {
        if !self.answers.is_empty() && matches!(self.is_read, Ok(true)) {
            self.is_read = self.above_bar(|| print(&self.answers));
        }
        self.answers.clear();
        self.last_flush = Instant::now();
    }

    fn refresh(&mut self, detail: impl FnOnce() -> String) -> ControlFlow<()> {
        if self.last_flush.elapsed() >= PERIOD || self.answers.len() >= BUFFER {
            self.flush();
            if self.shows_progress && self.busy_since.elapsed() >= PATIENCE {
                let bar = self.bar.get_or_insert_with(ProgressBar::new_spinner);
                bar.set_message(format!("{} done{}", HumanCount(self.done), detail()));
                bar.tick();
            }
        }
        match self.is_read {
            Ok(true) => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    }
}
