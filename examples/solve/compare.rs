//! `--compare`: every algorithm with every heuristic on each board, and their means.

use std::time::{Duration, Instant};

use fewest::SearchError;
use fewest::tiles::{Algorithm, Board, Goal, HeuristicKind, Solver};
use indicatif::{HumanBytes, HumanCount};
use serde_json::json;

use crate::common::console::Console;
use crate::options::{Format, Options};
use crate::report::{self, Answer};

const HEURISTICS: [(&str, HeuristicKind); 3] = [
    ("manhattan", HeuristicKind::Manhattan),
    ("linear-conflict", HeuristicKind::LinearConflict),
    ("pattern-db", HeuristicKind::PatternDb),
];
const TITLES: [&str; 6] = [
    "algorithm",
    "heuristic",
    "length",
    "nodes",
    "memory",
    "time",
];

pub(crate) struct Comparison {
    rows: Vec<Row>,
    /// The boards compared so far.
    boards: u32,
}

/// An algorithm and a heuristic, each with its name, and their sums over the boards that they solved.
#[derive(Default)]
struct Row {
    algorithm: (&'static str, Algorithm),
    heuristic: Option<(&'static str, HeuristicKind)>,
    solved: u32,
    length: u64,
    nodes: u64,
    bytes: u64,
    time: Duration,
}

impl Comparison {
    /// The rows with pattern tables come last, so that those take no memory from the others.
    pub(crate) fn new(options: &Options) -> Self {
        let blind = [
            ("bfs", Algorithm::Bfs),
            ("bidirectional", Algorithm::BidirectionalBfs),
        ];
        let mut informed = vec![("astar", Algorithm::AStar), ("idastar", Algorithm::IdaStar)];
        if let Some(weight) = options.weight {
            informed.push(("weighted astar", Algorithm::WeightedAStar(weight)));
        }
        if options.is_bidirectional_astar() {
            informed.push(("bi-astar", Algorithm::BidirectionalAStar));
        }
        let row = |algorithm, heuristic| Row {
            algorithm,
            heuristic,
            ..Row::default()
        };
        let mut rows = Vec::from(blind.map(|algorithm| row(algorithm, None)));
        for heuristic in HEURISTICS {
            rows.extend(
                informed
                    .iter()
                    .map(|&algorithm| row(algorithm, Some(heuristic))),
            );
        }
        Self { rows, boards: 0 }
    }

    /// Prints each row for one board, and returns the best answer of any.
    pub(crate) fn add(
        &mut self,
        mut solver: Solver,
        (board, goal): (&Board, &Goal),
        options: &Options,
        console: &Console,
    ) -> Option<Answer> {
        self.boards += 1;
        if options.format == Format::Text {
            let heading = report::heading(board, goal) + &line(TITLES);
            console.print_now(&heading).continue_value()?;
        }
        let threads = options.threads.map(usize::from);
        let mut best: Option<Answer> = None;
        for row in &mut self.rows {
            let heuristic = row.heuristic.unwrap_or_default().1;
            solver = solver
                .algorithm(row.algorithm.1)
                .heuristic(heuristic)
                .threads(threads.unwrap_or(0));
            // Solving the goal gets any tables ready, so that the time is that of the search alone.
            if let Err(SearchError::WrongHeuristic { .. }) = solver.solve(&goal.board(board.size()))
            {
                continue;
            }
            // On one thread, as the other algorithms run, IDA* counts the same nodes on every run.
            solver = solver.threads(threads.unwrap_or(1));
            let started = Instant::now();
            let answer = solver.solve(board);
            let time = started.elapsed();
            row.count(&answer, time);

            let stats = report::stats(&answer);
            let text = if options.format == Format::Text {
                row.text(
                    &report::length(&answer),
                    stats.expanded(),
                    stats.peak_bytes(),
                    time,
                )
            } else {
                let mut object = report::json(board, goal, &answer, options);
                object["seconds"] = time.as_secs_f64().into();
                row.json(object)
            };
            console.print_now(&text).continue_value()?;
            best = best.filter(Result::is_ok).or(Some(answer));
        }
        best
    }

    /// Each row's means over the boards that it solved. One board has none.
    pub(crate) fn means(&self, format: Format) -> String {
        let boards = self.boards;
        let rows = self.rows.iter().map(|row| row.means(boards, format));
        match format {
            _ if boards < 2 => String::new(),
            Format::Text => {
                let title = "means over the boards that each row solved";
                format!("\n{title}\n{:<12}{}", "solved", line(TITLES)) + &rows.collect::<String>()
            }
            _ => rows.collect(),
        }
    }
}

impl Row {
    fn count(&mut self, answer: &Answer, time: Duration) {
        if let Ok(solution) = answer {
            self.solved += 1;
            self.length += solution.cost();
            self.nodes += solution.stats().expanded();
            self.bytes += solution.stats().peak_bytes();
            self.time += time;
        }
    }

    #[expect(clippy::cast_precision_loss, reason = "a mean needs few digits")]
    fn means(&self, boards: u32, format: Format) -> String {
        let solved = self.solved;
        let mean = |sum: u64| sum as f64 / f64::from(solved);
        let rounded = |sum: u64| (sum + u64::from(solved / 2)) / u64::from(solved);
        let time = self.time.checked_div(solved);
        if format == Format::Json {
            let means = time.map(|time| {
                json!({
                    "length": mean(self.length),
                    "expanded": mean(self.nodes),
                    "peak_bytes": mean(self.bytes),
                    "seconds": time.as_secs_f64(),
                })
            });
            return self.json(json!({ "boards": boards, "solved": solved, "mean": means }));
        }
        let text = match time {
            Some(time) => {
                let length = format!("{:.2}", mean(self.length));
                self.text(&length, rounded(self.nodes), rounded(self.bytes), time)
            }
            None => line([self.algorithm.0, self.heuristic_name(), "-", "-", "-", "-"]),
        };
        format!("{:<12}{text}", format!("{solved}/{boards}"))
    }

    fn text(&self, length: &str, nodes: u64, bytes: u64, time: Duration) -> String {
        line([
            self.algorithm.0,
            self.heuristic_name(),
            length,
            &HumanCount(nodes).to_string(),
            &HumanBytes(bytes).to_string(),
            &format!("{:.3} ms", time.as_secs_f64() * 1e3),
        ])
    }

    /// The object as a line, with this row's names added.
    fn json(&self, mut object: serde_json::Value) -> String {
        object["algorithm"] = self.algorithm.0.into();
        object["heuristic"] = self.heuristic.map(|(name, _)| name).into();
        format!("{object}\n")
    }

    fn heuristic_name(&self) -> &str {
        self.heuristic.map_or("-", |(name, _)| name)
    }
}

fn line([algorithm, heuristic, length, nodes, memory, time]: [&str; 6]) -> String {
    format!("{algorithm:<15}{heuristic:<16}{length:>8}{nodes:>16}{memory:>13}{time:>14}\n")
}
