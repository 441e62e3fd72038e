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
use fewest::tiles::{Board, Goal, PatternDbError, Solver};
use fewest::{Guarantee, SearchError};

use console::Console;
use input::{Input, Place, Task};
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
    /// The goal of the boards in hand.
    goal: Goal,
    input: Input,
    console: Arc<Console>,
    status: Status,
    has_printed: bool,
    has_noted_goal: bool,
    has_noted_reach: bool,
}

impl Run {
    fn solver(&self) -> Solver {
        let (progress, notices) = (Arc::clone(&self.console), Arc::clone(&self.console));
        (self.options.solver(&self.goal))
            .on_progress(move |now| progress.progress(now))
            .on_table_error(move |error| {
                let outcome = match error {
                    PatternDbError::Io {
                        while_saving: true, ..
                    } => "they will be built again next time",
                    _ => "going on with tables that are built anew",
                };
                notices.complain(&format!("{error}; {outcome}"));
            })
    }

    fn all(&mut self) -> io::Result<()> {
        let mut solver = self.solver();
        while let Some(batch) = self.input.next_batch() {
            self.console.begin_work();
            self.note_labelled_goal(&batch.tasks);
            let mut same_goals = batch.tasks.chunk_by(|a, b| a.goal == b.goal);
            let _ = same_goals.try_for_each(|tasks| {
                if let Some(goal) = tasks[0].goal.as_ref().filter(|&goal| *goal != self.goal) {
                    self.goal = goal.clone();
                    solver = self.solver();
                }
                self.answer(&solver, tasks)
            });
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

    /// Solves and reports boards that have one goal.
    fn answer(&mut self, solver: &Solver, tasks: &[Task]) -> ControlFlow<()> {
        if self.options.best_effort {
            return tasks.iter().try_for_each(|Task { board, place, .. }| {
                self.report(board, *place, &solver.solve_best_effort(board))
            });
        }
        self.note_out_of_reach(tasks);
        if self.options.compare {
            return tasks
                .iter()
                .try_for_each(|task| self.compare(&task.board, task.place));
        }
        let boards: Vec<_> = tasks.iter().map(|task| task.board.clone()).collect();
        let mut answers = tasks.iter().zip(solver.solve_all(&boards));
        answers.try_for_each(|(task, answer)| self.report(&task.board, task.place, &answer))
    }

    /// Says, once in a run, that a board labelled as a goal is not taken for one.
    fn note_labelled_goal(&mut self, tasks: &[Task]) {
        let labelled = tasks
            .iter()
            .find(|task| task.is_labelled_goal && task.goal.is_none());
        if let (Some(task), false) = (labelled, self.has_noted_goal) {
            self.has_noted_goal = true;
            self.console.complain(&format!(
                "{}: this board is labelled as a goal, but is solved like any other; \
                 give --pairs if each start has its goal beside it",
                self.input.describe(task.place)
            ));
        }
    }

    /// Says, once in a run, that a board will not be solved without `--best-effort`.
    fn note_out_of_reach(&mut self, tasks: &[Task]) {
        if self.has_noted_reach {
            return;
        }
        let noted =
            |task: &Task| Some((task.place, report::out_of_reach(&task.board, &self.goal)?));
        if let Some((place, note)) = tasks.iter().find_map(noted) {
            self.has_noted_reach = true;
            self.remark(place, &note);
        }
    }

    fn compare(&mut self, board: &Board, place: Place) -> ControlFlow<()> {
        let solver = self.solver();
        if !board.can_reach(&self.goal.board(board.size())) {
            return self.report(board, place, &solver.solve(board));
        }
        let gap = self.gap();
        self.console.print(gap, 0)?;
        let best = compare::compare(solver, (board, &self.goal), &self.options, &self.console);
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
            Format::Json => report::json(board, &self.goal, answer, &self.options),
        };
        self.console.print(&text, 1)?;
        self.status = self.status.max(status);
        match (answer, self.options.format) {
            (Err(error), Format::Length | Format::Json) => self.explain(board, place, error),
            (Ok(found), Format::Length)
                if matches!(found.guarantee(), Guarantee::LowerBound(_)) =>
            {
                self.remark(
                    place,
                    &format!("{} moves ({})", found.cost(), report::guarantee(found)),
                );
            }
            _ => {}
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
        self.remark(place, &advice);
    }

    fn remark(&self, place: Place, text: &str) {
        self.console
            .complain(&format!("{}: {text}", self.input.describe(place)));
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
        input: Input::open(&options.files, options.size(&goal), options.pairs),
        options,
        goal,
        console: Arc::new(Console::new()),
        status: Status::Solved,
        has_printed: false,
        has_noted_goal: false,
        has_noted_reach: false,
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
