//! Solves sliding-tile boards of any size, as people write them. `--help` lists the options.
//!
//! ```text
//! $ echo "2 8 3/1 0 4/7 6 5" | cargo run -q --release --example solve -- --goal spiral
//! board:  2 8 3/1 0 4/7 6 5
//! goal:   1 2 3/8 0 4/7 6 5 (spiral)
//! length: 4 (optimal)
//! moves:  ULDR (of the blank)
//! ```

mod compare;
mod console;
mod input;
mod options;
mod report;

use std::io::{self, Write};
use std::{ops::ControlFlow, process::ExitCode, sync::Arc};

use clap::Parser;
use fewest::tiles::{Board, Goal, Solver};
use fewest::{Guarantee, SearchError};

use console::Console;
use input::{Input, Place};
use options::{Format, Options};
use report::Answer;

/// How a run went, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Solved,
    Unsolvable,
    Stopped,
    Bad,
}

struct Run {
    options: Options,
    goal: Goal,
    input: Input,
    console: Arc<Console>,
    status: Status,
    has_printed: bool,
}

impl Run {
    fn solver(&self) -> Solver {
        let (progress, notices) = (Arc::clone(&self.console), Arc::clone(&self.console));
        (self.options.solver(&self.goal))
            .on_progress(move |now| progress.progress(now))
            .on_table_error(move |error| {
                notices.complain(&format!(
                    "{error}; going on with tables that are built anew"
                ));
            })
    }

    fn all(&mut self) -> io::Result<()> {
        let solver = self.solver();
        while let Some(batch) = self.input.next_batch() {
            self.console.begin_work();
            if self.options.compare {
                let mut boards = batch.boards.iter().zip(&batch.places);
                let _ = boards.try_for_each(|(board, &place)| self.compare(board, place));
            } else {
                let mut answers = solver.solve_all(&batch.boards).enumerate();
                let _ = answers.try_for_each(|(i, answer)| {
                    self.report(&batch.boards[i], batch.places[i], &answer)
                });
            }
            self.console.end_work()?;
            if let Some(error) = batch.error {
                self.fail(&error);
            }
            if self.status == Status::Bad {
                break;
            }
        }
        Ok(())
    }

    fn compare(&mut self, board: &Board, place: Place) -> ControlFlow<()> {
        let solver = self.solver();
        if !board.can_reach(&self.goal.board(board.size())) {
            return self.report(board, place, &solver.solve(board));
        }
        let gap = self.gap();
        self.console.print(gap, 0)?;
        let best = compare::compare(
            solver,
            (board, &self.goal),
            self.options.weight,
            &self.console,
        );
        self.console.print("", 1)?;
        if let Some(Err(error)) = best {
            self.explain(board, place, &error);
            self.status = self.status.max(Status::Stopped);
        }
        ControlFlow::Continue(())
    }

    /// Prints one board's answer. Breaks if there is no use in going on.
    fn report(&mut self, board: &Board, place: Place, answer: &Answer) -> ControlFlow<()> {
        let status = match answer {
            Ok(_) => Status::Solved,
            Err(SearchError::Unsolvable { .. }) => Status::Unsolvable,
            Err(SearchError::Stopped { .. }) => Status::Stopped,
            Err(error) => {
                self.fail(&format!("{}: {error}", self.input.describe(place)));
                return ControlFlow::Break(());
            }
        };
        let text = match self.options.format {
            Format::Text => {
                self.gap().to_owned() + &report::text(board, &self.goal, answer, &self.options)
            }
            Format::Length => report::length(answer) + "\n",
            Format::Json => report::json(board, &self.goal, answer),
        };
        self.console.print(&text, 1)?;
        self.status = self.status.max(status);
        if let (Err(error), Format::Length | Format::Json) = (answer, self.options.format) {
            self.explain(board, place, error);
        }
        ControlFlow::Continue(())
    }

    /// The empty line between two boards' text.
    fn gap(&mut self) -> &'static str {
        if std::mem::replace(&mut self.has_printed, true) {
            "\n"
        } else {
            ""
        }
    }

    fn explain(&self, board: &Board, place: Place, error: &SearchError) {
        let advice = report::advice(board, &self.goal, error, &self.options);
        (self.console).complain(&format!("{}: {advice}", self.input.describe(place)));
    }

    fn fail(&mut self, message: &str) {
        self.console.complain(message);
        self.status = Status::Bad;
    }
}

fn run(options: Options) -> Result<Status, String> {
    options::return_freed_memory();
    options.validate()?;
    let goal = options.goal()?;
    if let (Some(weight), Format::Length) = (options.weight, options.format) {
        console::complain(&format!("lengths are {}", Guarantee::WithinFactor(weight)));
    }
    let mut run = Run {
        input: Input::open(&options.files, options.size(&goal)),
        options,
        goal,
        console: Arc::new(Console::new()),
        status: Status::Solved,
        has_printed: false,
    };
    match run.all() {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("stdout: {error}")),
        _ => Ok(run.status),
    }
}

fn main() -> ExitCode {
    let status = match Options::try_parse() {
        Ok(options) => run(options).unwrap_or_else(|message| {
            console::complain(&message);
            Status::Bad
        }),
        Err(usage) if usage.use_stderr() => {
            for line in usage.to_string().lines() {
                let _ = writeln!(io::stderr(), "{}", console::harmless(line));
            }
            Status::Bad
        }
        Err(help) => help.exit(),
    };
    ExitCode::from(match status {
        Status::Solved => 0,
        Status::Unsolvable => 1,
        Status::Bad => 2,
        Status::Stopped => 3,
    })
}
