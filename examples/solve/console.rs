//! Stdout, stderr and the progress line, kept out of each other's way.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use fewest::Progress;
use indicatif::{HumanCount, ProgressBar};

/// Answers wait in a buffer for no longer than this, and the progress line changes no more often.
const PERIOD: Duration = Duration::from_millis(50);
/// Work that is over sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

pub(crate) struct Console(Mutex<State>);

struct State {
    answers: String,
    done: u64,
    /// Why stdout takes no more.
    failure: Option<io::Error>,
    shows_progress: bool,
    bar: Option<ProgressBar>,
    busy_since: Instant,
    last_flush: Instant,
}

/// Writes a line to stderr. What it quotes from the user cannot steer a terminal.
pub(crate) fn complain(message: &str) {
    // There is nowhere to report a failure of stderr.
    let _ = io::stderr().write_all(format!("solve: {}\n", harmless(message)).as_bytes());
}

pub(crate) fn harmless(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '\\' | '"' | '\'' => c.to_string(),
        _ => c.escape_debug().to_string(),
    });
    escaped.collect()
}

impl Console {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(State {
            answers: String::new(),
            done: 0,
            failure: None,
            shows_progress: io::stderr().is_terminal(),
            bar: None,
            busy_since: Instant::now(),
            last_flush: Instant::now(),
        }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Prints text, and adds `boards` to the count of those done. Breaks if stdout takes no more.
    pub(crate) fn print(&self, text: &str, boards: u64) -> ControlFlow<()> {
        let mut state = self.state();
        state.answers.push_str(text);
        state.done += boards;
        state.refresh(String::new)
    }

    /// Writes a line to stderr, after the answers so far.
    pub(crate) fn complain(&self, message: &str) {
        let mut state = self.state();
        state.flush();
        state.above_bar(|| complain(message));
    }

    /// The solver's progress callback.
    pub(crate) fn progress(&self, progress: &Progress) -> ControlFlow<()> {
        if progress.elapsed() < Duration::from_micros(100) {
            return ControlFlow::Continue(());
        }
        self.state().refresh(|| {
            if let Some(share) = progress.built() {
                return format!(", pattern tables {:.0}%", 100.0 * share);
            }
            let nodes = u128::from(progress.stats().expanded());
            let rate = nodes * 1_000_000 / progress.elapsed().as_micros();
            let rate = HumanCount(rate.try_into().unwrap_or(u64::MAX));
            format!(", bound {}, {rate} nodes/s", progress.bound())
        })
    }

    pub(crate) fn begin_work(&self) {
        let mut state = self.state();
        if state.last_flush.elapsed() > PERIOD {
            state.busy_since = Instant::now();
        }
    }

    /// Puts out everything and clears the progress line, before waiting for input or leaving.
    pub(crate) fn end_work(&self) -> io::Result<()> {
        let mut state = self.state();
        if let Some(bar) = state.bar.take() {
            bar.finish_and_clear();
        }
        state.flush();
        state.failure.take().map_or(Ok(()), Err)
    }
}

impl State {
    fn above_bar<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    fn flush(&mut self) {
        if !self.answers.is_empty() && self.failure.is_none() {
            let write = || io::stdout().write_all(self.answers.as_bytes());
            self.failure = self.above_bar(write).err();
        }
        self.answers.clear();
        self.last_flush = Instant::now();
    }

    fn refresh(&mut self, detail: impl FnOnce() -> String) -> ControlFlow<()> {
        if self.last_flush.elapsed() >= PERIOD || self.answers.len() >= 1 << 16 {
            self.flush();
            if self.shows_progress && self.busy_since.elapsed() >= PATIENCE {
                let bar = self.bar.get_or_insert_with(ProgressBar::new_spinner);
                bar.set_message(format!(
                    "boards done: {}{}",
                    HumanCount(self.done),
                    detail()
                ));
                bar.tick();
            }
        }
        match self.failure {
            None => ControlFlow::Continue(()),
            Some(_) => ControlFlow::Break(()),
        }
    }
}
