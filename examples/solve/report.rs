//! What is printed about one board.

use std::fmt::Write;

use fewest::tiles::{Board, Direction, Goal, LinearConflict, Notation, Packed256, SlidingPuzzle};
use fewest::{Cost, Guarantee, Heuristic, Limit, SearchError, Solution, Stats};
use serde_json::{Value, json};

use crate::options::Options;

pub(crate) type Answer = Result<Solution<Direction>, SearchError>;

/// Every board of up to this many cells can be solved optimally.
const ALWAYS_IN_REACH: usize = 16;
/// A larger one whose estimate is this high takes hours at least. Random 6×6 boards are near 140.
const HOPELESS_ESTIMATE: Cost = 90;

/// A number, `unsolvable` or `stopped`.
pub(crate) fn length(answer: &Answer) -> String {
    answer
        .as_ref()
        .map_or_else(|_| status(answer).to_owned(), |s| s.cost().to_string())
}

pub(crate) fn stats(answer: &Answer) -> Stats {
    answer
        .as_ref()
        .map_or_else(SearchError::stats, Solution::stats)
}

fn status(answer: &Answer) -> &'static str {
    match answer {
        Ok(_) => "solved",
        Err(SearchError::Unsolvable { .. }) => "unsolvable",
        Err(_) => "stopped",
    }
}

/// Why there is no solution, and what to try.
pub(crate) fn advice(board: &Board, goal: &Goal, error: &SearchError, options: &Options) -> String {
    let SearchError::Stopped {
        limit,
        system_refused,
        ..
    } = error
    else {
        let reachable = Goal::NAMED
            .iter()
            .filter(|goal| board.can_reach(&goal.board(board.size())));
        let flags: Vec<_> = reachable.map(|goal| format!("--goal {goal}")).collect();
        let way_out = if matches!(goal, Goal::Custom(_)) && options.goal.is_none() {
            "Check both boards for two swapped tiles".to_owned()
        } else if flags.is_empty() {
            "It can reach no named goal; check the board for two swapped tiles".to_owned()
        } else {
            format!("It can be solved with {}", flags.join(" or "))
        };
        return format!(
            "the board's parity differs from that of the goal ({goal}), and no move changes parity. {way_out}"
        );
    };
    let more = match limit {
        Limit::Memory if *system_refused => "Give the process more memory".to_owned(),
        Limit::Memory => format!("Raise --max-memory above {}", options.max_memory),
        Limit::Expanded => "Raise --max-nodes".to_owned(),
        _ => "Raise --timeout".to_owned(),
    };
    let otherwise = match (limit, options.weight) {
        (Limit::Memory, None) if options.stores_states() => {
            " use --algorithm idastar, which needs almost none,"
        }
        (Limit::Memory, None) => " choose a --heuristic that needs no tables,",
        _ => "",
    };
    let instead = options.weight.map_or("", |_| " in place of --weight");
    format!(
        "{error}. {more},{otherwise} or settle for a longer solution with --best-effort{instead}"
    )
}

/// The note for a solvable board whose shortest solution is plainly out of reach.
pub(crate) fn out_of_reach(board: &Board, goal: &Goal) -> Option<String> {
    let goal = (board.size().cells() > ALWAYS_IN_REACH).then(|| goal.board(board.size()))?;
    let puzzle = SlidingPuzzle::<Packed256>::with_packing(&goal).ok()?;
    let state = puzzle.state(board).ok()?;
    let bound = LinearConflict.estimate(&puzzle, &state, &LinearConflict.memo(&puzzle, &state));
    (bound >= HOPELESS_ESTIMATE && board.can_reach(&goal)).then(|| {
        format!(
            "this board needs at least {bound} moves, and the search may never end; \
             --best-effort finds a short solution in a second"
        )
    })
}

/// What is known about a solution's length.
pub(crate) fn guarantee(solution: &Solution<Direction>) -> String {
    match solution.guarantee() {
        Guarantee::FewestMoves | Guarantee::LeastCost => "optimal".to_owned(),
        Guarantee::LowerBound(bound) => format!("the best found; at least {bound} are needed"),
        other => other.to_string(),
    }
}

/// How many times as long as the shortest a solution is at most.
#[expect(clippy::cast_precision_loss, reason = "lengths are far below 2^52")]
fn factor(solution: &Solution<Direction>) -> f64 {
    match solution.guarantee() {
        Guarantee::WithinFactor(weight) => weight.into(),
        Guarantee::LowerBound(bound) => {
            (1000 * solution.cost()).div_ceil(bound.max(1)) as f64 / 1e3
        }
        _ => 1.0,
    }
}

pub(crate) fn heading(board: &Board, goal: &Goal) -> String {
    let name = match goal {
        Goal::Custom(_) => String::new(),
        named => format!(" ({named})"),
    };
    format!(
        "board:  {board}\ngoal:   {}{name}\n",
        goal.board(board.size())
    )
}

pub(crate) fn text(board: &Board, goal: &Goal, answer: &Answer, options: &Options) -> String {
    let heading = heading(board, goal);
    let solution = match answer {
        Ok(solution) => solution,
        Err(error) => {
            let advice = advice(board, goal, error, options);
            return format!("{heading}{}: {advice}\n", status(answer));
        }
    };
    let guarantee = guarantee(solution);
    let moves = match solution.moves() {
        [] => "none".to_owned(),
        moves => Notation::Blank.format(moves) + " (of the blank)",
    };
    let drawings = options.show.then(|| drawings(board, solution.moves()));
    let (length, drawings) = (solution.cost(), drawings.unwrap_or_default());
    format!("{heading}length: {length} ({guarantee})\nmoves:  {moves}\n{drawings}")
}

pub(crate) fn json(board: &Board, goal: &Goal, answer: &Answer, options: &Options) -> Value {
    let solution = answer.as_ref().ok();
    let stats = stats(answer);
    let mut object = json!({
        "board": board.to_string(),
        "goal": goal.board(board.size()).to_string(),
        "status": status(answer),
        "length": solution.map(Solution::cost),
        "moves": solution.map(|solution| Notation::Blank.format(solution.moves())),
        "within_factor": solution.map(factor),
        "stats": {
            "expanded": stats.expanded(),
            "generated": stats.generated(),
            "peak_stored": stats.peak_stored(),
            "peak_bytes": stats.peak_bytes(),
            "iterations": stats.iterations(),
        },
    });
    if options.best_effort {
        object["lower_bound"] = solution.map(Solution::lower_bound).into();
    }
    object
}

fn drawings(start: &Board, moves: &[Direction]) -> String {
    let (mut text, mut board) = (format!("\nstart\n{}", drawing(start, None)), start.clone());
    for (&direction, number) in moves.iter().zip(1..) {
        let Some(next) = board.slide(direction) else {
            break;
        };
        let _ = write!(
            text,
            "\nmove {number}: {direction}\n{}",
            drawing(&next, Some(board.blank()))
        );
        board = next;
    }
    text
}

/// The board as a grid, with the tile in the cell `moved` in brackets.
fn drawing(board: &Board, moved: Option<usize>) -> String {
    let width = (board.size().cells() - 1).to_string().len();
    let cells = board
        .tiles()
        .iter()
        .enumerate()
        .map(|(cell, &tile)| match tile {
            0 => format!(" {:>width$} ", "."),
            _ if Some(cell) == moved => format!("[{tile:>width$}]"),
            _ => format!(" {tile:>width$} "),
        });
    let cells: Vec<_> = cells.collect();
    let rows = cells.chunks(board.size().width());
    rows.map(|row| row.concat().trim_end().to_owned() + "\n")
        .collect()
}
