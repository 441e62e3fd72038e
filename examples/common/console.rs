//! For an example that solves many scrambles: their answers, the timeout and the progress line.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use fewest::Progress;
use indicatif::{HumanCount, ProgressBar};

use crate::common::{self, Result, Status};

/// Work that is over sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

/// Reads the value of `--timeout`.
pub(crate) fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let time = text.parse().ok();
    let time = time.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero())
        .ok_or("a timeout is a number of seconds above 0")
}

/// Clones share one progress line.
#[derive(Clone, Default)]
pub(crate) struct Console(Arc<Mutex<Option<Work>>>);

/// The work on one scramble, as a terminal shows it. Dropping it clears the progress line.
struct Work {
    line: u64,
    started: Instant,
    bar: Option<ProgressBar>,
}

impl Console {
    /// Prints a line for each scramble that `next` gives with its line's number: the number of moves
    /// and the moves that `solve` names, or `unsolvable`, or `stopped`.
    pub(crate) fn answer_all<S>(
        &self,
        mut next: impl FnMut() -> Result<Option<(u64, S)>>,
        mut solve: impl FnMut(S) -> Result<Vec<String>>,
    ) -> Result<Status> {
        let mut worst = Status::Solved;
        while let Some((line, scramble)) = next()? {
            *self.work() = io::stderr().is_terminal().then(|| Work {
                line,
                started: Instant::now(),
                bar: None,
            });
            let answer = solve(scramble);
            *self.work() = None;
            let text = match answer {
                Ok(moves) => [vec![moves.len().to_string()], moves].concat().join(" "),
                Err(error) => {
                    self.complain(format_args!("line {line}: {error}"));
                    let (status, text) = match Status::of(&*error) {
                        Status::Unsolvable => (Status::Unsolvable, "unsolvable"),
                        _ => (Status::Stopped, "stopped"),
                    };
                    worst = worst.max(status);
                    text.to_owned()
                }
            };
            if !common::print(&(text + "\n"))? {
                break;
            }
        }
        Ok(worst)
    }

    /// A search's progress callback.
    pub(crate) fn show(&self, progress: &Progress) -> ControlFlow<()> {
        if let Some(work) = &mut *self.work()
            && work.started.elapsed() > PATIENCE
        {
            let bar = work.bar.get_or_insert_with(ProgressBar::new_spinner);
            bar.set_message(format!("line {}: {}", work.line, describe(progress)));
            bar.inc(1);
        }
        ControlFlow::Continue(())
    }

    /// Writes a line to stderr, above the progress line.
    pub(crate) fn complain(&self, message: impl Display) {
        match self.work().as_ref().and_then(|work| work.bar.as_ref()) {
            Some(bar) => bar.suspend(|| common::complain(message)),
            None => common::complain(message),
        }
    }

    fn work(&self) -> MutexGuard<'_, Option<Work>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn describe(progress: &Progress) -> String {
    if let Some(share) = progress.built() {
        return format!("building a table, {:.0}%", 100.0 * share);
    }
    let nodes = HumanCount(progress.stats().generated());
    format!("trying {} moves, {nodes} nodes", progress.bound())
}
