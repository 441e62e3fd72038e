//! Gives each start its goal: the one of the command line, or the board beside it.

use std::{mem, time::Duration};

use fewest::tiles::{Board, Goal, Size};

use crate::input::{Entry, Input, InputError, MAX_BATCH, Place};
use crate::labels::Label;

/// How long the first board on stdin waits for a goal to follow: too short to bother someone who
/// types, and far longer than a pipe takes.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Debug, thiserror::Error)]
pub(crate) enum TaskError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("{0}: with --pairs, this board needs a goal after it")]
    Unpaired(Place),
    #[error("{0}: this board has no goal after it, as the one before has; label each goal as one")]
    NoGoal(Place),
    #[error("{0}: this board is labelled as a goal, but has no start beside it")]
    NoStart(Place),
    #[error(
        "{0}: this board is labelled as a goal, but the one above it was solved towards another; \
         put the goal first, label each start, or give --pairs"
    )]
    LateGoal(Place),
    #[error("{0}: this board is labelled as a goal, but --goal gives another")]
    TwoGoals(Place),
    #[error("{place}: the board is {size}, but its goal at line {goal_line} is {goal_size}")]
    Sizes {
        place: Place,
        size: Size,
        goal_line: usize,
        goal_size: Size,
    },
}

/// A board to solve.
pub(crate) struct Task {
    pub board: Board,
    pub place: Place,
    /// Its own goal, if the input gives one.
    pub goal: Option<Goal>,
}

/// Where the goals of a file stand.
enum Layout {
    /// No board has been read.
    Unknown,
    /// `--pairs`
    Pairs,
    /// There has been none.
    Nowhere,
    /// Each after its start.
    After,
    /// Each before its starts. This is the latest.
    Before(Entry),
}

/// The tasks of one file.
pub(crate) struct Tasks {
    input: Input,
    layout: Layout,
    /// What `--goal` gives.
    given: Option<Goal>,
}

impl Tasks {
    pub(crate) fn new(input: Input, pairs: bool, given: Option<Goal>) -> Self {
        let layout = if pairs {
            Layout::Pairs
        } else {
            Layout::Unknown
        };
        Self {
            input,
            layout,
            given,
        }
    }

    /// Waits for a task, and adds it and those that follow it at once. At the end it adds none.
    pub(crate) fn fill(&mut self, batch: &mut Vec<Task>) -> Result<(), TaskError> {
        while let Some(entry) = self.input.take()? {
            batch.push(self.task(entry)?);
            if batch.len() == MAX_BATCH || self.input.peek(Some(Duration::ZERO)).is_none() {
                break;
            }
        }
        Ok(())
    }

    /// The task that begins with this board.
    fn task(&mut self, first: Entry) -> Result<Task, TaskError> {
        let place = || first.place.clone();
        match (&self.layout, first.label) {
            (Layout::Pairs, _) => {
                let mut goal = (self.input.take()?).ok_or_else(|| TaskError::Unpaired(place()))?;
                let mut start = first;
                if start.label.may_be_goal() && !goal.label.may_be_goal() {
                    mem::swap(&mut start, &mut goal);
                }
                self.pair(start, &goal)
            }
            (Layout::Before(goal), Label::Start | Label::Other) => self.pair(first, goal),
            (_, Label::Goal) | (Layout::Before(_), _) => self.task_below(first),
            (Layout::After, _) => match self.input.take()? {
                Some(goal) if goal.label.may_be_goal() => self.pair(first, &goal),
                _ => Err(TaskError::NoGoal(place())),
            },
            (Layout::Unknown | Layout::Nowhere, _) => {
                let next = self.next_label(&first)?;
                if next == Label::Goal || next.may_be_goal() && first.label == Label::Start {
                    self.layout = Layout::After;
                    return self.task(first);
                } else if first.label.may_be_goal() && next == Label::Start {
                    return self.task_below(first);
                }
                self.layout = Layout::Nowhere;
                let Entry { board, place, .. } = first;
                Ok(Task {
                    board,
                    place,
                    goal: None,
                })
            }
        }
    }

    /// The task of the start below a goal. Below boards that had no such goal, it has to be labelled.
    fn task_below(&mut self, goal: Entry) -> Result<Task, TaskError> {
        let is_late = !matches!(self.layout, Layout::Unknown | Layout::Before(_));
        let is_start = |label: Label| label == Label::Start || !is_late && !label.may_be_goal();
        let Some(start) = self.input.take()?.filter(|it| is_start(it.label)) else {
            let place = goal.place;
            return Err(if is_late {
                TaskError::LateGoal(place)
            } else {
                TaskError::NoStart(place)
            });
        };
        let task = self.pair(start, &goal);
        self.layout = Layout::Before(goal);
        task
    }

    /// The label of the board after `entry`. Someone may be waiting for the answer, so only a
    /// labelled start and the first board look ahead.
    fn next_label(&mut self, entry: &Entry) -> Result<Label, InputError> {
        let is_start = entry.label == Label::Start;
        let patience = match self.layout {
            _ if is_start => None,
            Layout::Unknown => self.input.may_be_typed.then_some(PATIENCE),
            _ => return Ok(Label::Other),
        };
        match self.input.peek(patience) {
            Some(Ok(next)) => Ok(next.label),
            // The bad board may be its goal.
            Some(Err(_)) if is_start => self.input.take().map(|_| Label::Other),
            _ => Ok(Label::Other),
        }
    }

    fn pair(&self, start: Entry, goal: &Entry) -> Result<Task, TaskError> {
        let Entry { board, place, .. } = start;
        let size = board.size();
        if size != goal.board.size() {
            return Err(TaskError::Sizes {
                place,
                size,
                goal_line: goal.place.line,
                goal_size: goal.board.size(),
            });
        }
        if (self.given.as_ref()).is_some_and(|given| given.board(size) != goal.board) {
            return Err(TaskError::TwoGoals(goal.place.clone()));
        }
        let goal = Some(Goal::from(&goal.board));
        Ok(Task { board, place, goal })
    }
}
