//! Solves sliding-tile boards of any size, as people write them. `--help` lists the options.
//!
//! ```text
//! $ echo "2 8 3/1 0 4/7 6 5" | cargo run -q --release --example solve -- --goal spiral
//! board:  2 8 3/1 0 4/7 6 5
//! goal:   1 2 3/8 0 4/7 6 5 (spiral)
//! length: 4 (optimal)
//! moves:  ULDR (of the blank)
//! ```

#[path = "../common/mod.rs"]
mod common;
mod compare;
mod input;
mod labels;
mod options;
mod report;
mod tasks;

use std::{ops::ControlFlow, process::ExitCode};

use fewest::tiles::{Board, Goal, PatternDbError, Solver};
use fewest::{Guarantee, SearchError};

use common::console::{self, Console, Result, Status};
use compare::Comparison;
use input::{Input, Place};
use options::{Format, Options};
use report::Answer;
use tasks::{Task, Tasks};

struct Run<'a> {
    options: &'a Options,
    /// What `--goal` gives.
    given: Option<Goal>,
    /// The goal of the boards in hand.
    goal: Goal,
    console: Console,
    comparison: Comparison,
    status: Status,
    has_printed: bool,
    has_noted_reach: bool,
}

impl Run<'_> {
    fn solver(&self) -> Solver {
        let progress = self.console.clone();
        let notices = self.console.clone();
        let mut solver = self.options.solver(&self.goal);
        // Looking at the clock cuts IDA*'s batches short, which would change its count from run to run.
        if !self.options.compare {
            solver = solver.on_progress(move |now| progress.show(now));
        }
        solver.on_table_error(move |error| {
            let outcome = match error {
                PatternDbError::Io {
                    while_saving: true, ..
                } => "they will be built again next time",
                _ => "going on with tables that are built anew",
            };
            notices.complain(format_args!("{error}; {outcome}"));
        })
    }

    /// Answers every file, until a board is bad or nobody reads the answers.
    fn all(&mut self) -> Result<()> {
        let options = self.options;
        let usual_goal = self.goal.clone();
        let mut solver = self.solver();
        for path in &options.files {
            let input = Input::open(path, options.size(self.given.as_ref()));
            let mut tasks = Tasks::new(input, options.pairs, self.given.clone());
            loop {
                let mut batch = Vec::new();
                let reading = tasks.fill(&mut batch);
                self.console.begin_work();
                let _ = batch
                    .chunk_by(|a, b| a.goal == b.goal)
                    .try_for_each(|tasks| {
                        let goal = tasks[0].goal.as_ref().unwrap_or(&usual_goal);
                        if *goal != self.goal {
                            self.goal = goal.clone();
                            solver = self.solver();
                        }
                        self.answer(&solver, tasks)
                    });
                if !self.console.end_work()? || self.status == Status::BadInput {
                    return Ok(());
                }
                reading?;
                if batch.is_empty() {
                    break;
                }
            }
        }
        console::print(&self.comparison.means(options.format))?;
        Ok(())
    }

    /// Solves and reports boards that have one goal.
    fn answer(&mut self, solver: &Solver, tasks: &[Task]) -> ControlFlow<()> {
        if self.options.best_effort {
            return tasks.iter().try_for_each(|Task { board, place, .. }| {
                self.report(board, place, &solver.solve_best_effort(board))
            });
        }
        self.note_out_of_reach(tasks);
        if self.options.compare {
            return tasks
                .iter()
                .try_for_each(|task| self.compare(&task.board, &task.place));
        }
        let boards: Vec<_> = tasks.iter().map(|task| task.board.clone()).collect();
        let mut answers = tasks.iter().zip(solver.solve_all(&boards));
        answers.try_for_each(|(task, answer)| self.report(&task.board, &task.place, &answer))
    }

    /// Says, once in a run, that a board will not be solved without `--best-effort`.
    fn note_out_of_reach(&mut self, tasks: &[Task]) {
        if self.has_noted_reach {
            return;
        }
        let noted = |task: &Task| {
            Some((
                task.place.clone(),
                report::out_of_reach(&task.board, &self.goal)?,
            ))
        };
        if let Some((place, note)) = tasks.iter().find_map(noted) {
            self.has_noted_reach = true;
            self.remark(&place, &note);
        }
    }

    fn compare(&mut self, board: &Board, place: &Place) -> ControlFlow<()> {
        let solver = self.solver();
        if !board.can_reach(&self.goal.board(board.size())) {
            return self.report(board, place, &solver.solve(board));
        }
        let gap = self.gap();
        self.console.print(gap, 0)?;
        let best = self
            .comparison
            .add(solver, (board, &self.goal), self.options, &self.console);
        self.console.print("", 1)?;
        if let Some(Err(error)) = best {
            self.explain(board, place, &error);
            self.status = self.status.max(Status::Stopped);
        }
        ControlFlow::Continue(())
    }

    /// Prints one board's answer. Breaks if there is no use in going on.
    fn report(&mut self, board: &Board, place: &Place, answer: &Answer) -> ControlFlow<()> {
        let status = match answer {
            Ok(_) => Status::Solved,
            Err(SearchError::Unsolvable { .. }) => Status::Unsolvable,
            Err(SearchError::Stopped { .. }) => Status::Stopped,
            Err(error) => {
                self.remark(place, &error.to_string());
                self.status = Status::BadInput;
                return ControlFlow::Break(());
            }
        };
        let text = match self.options.format {
            Format::Text => {
                self.gap().to_owned() + &report::text(board, &self.goal, answer, self.options)
            }
            Format::Length => report::length(answer) + "\n",
            Format::Json => {
                report::json(board, &self.goal, answer, self.options).to_string() + "\n"
            }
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
        if std::mem::replace(&mut self.has_printed, true) && self.options.format == Format::Text {
            "\n"
        } else {
            ""
        }
    }

    fn explain(&self, board: &Board, place: &Place, error: &SearchError) {
        let advice = report::advice(board, &self.goal, error, self.options);
        self.remark(place, &advice);
    }

    fn remark(&self, place: &Place, text: &str) {
        self.console.complain(format_args!("{place}: {text}"));
    }
}

fn run(options: &Options) -> Result<Status> {
    options::return_freed_memory();
    options.validate()?;
    let given = options.goal()?;
    if let (Some(weight), Format::Length) = (options.weight, options.format) {
        console::complain(format_args!(
            "lengths are {}",
            Guarantee::WithinFactor(weight)
        ));
    }
    let mut run = Run {
        options,
        goal: given.clone().unwrap_or(Goal::BlankLast),
        given,
        console: Console::default(),
        comparison: Comparison::new(options),
        status: Status::Solved,
        has_printed: false,
        has_noted_reach: false,
    };
    run.all()?;
    Ok(run.status)
}

fn main() -> ExitCode {
    console::exit(run(&console::options()))
}
