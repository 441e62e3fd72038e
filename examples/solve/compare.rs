//! `--compare`: every algorithm with every heuristic, on one board.

use std::time::Instant;

use fewest::tiles::{Algorithm, Board, Goal, HeuristicKind, Solver};
use fewest::{SearchError, Solution};
use indicatif::{HumanBytes, HumanCount};

use crate::console::Console;
use crate::options::Options;
use crate::report::{self, Answer};

const HEURISTICS: [(&str, HeuristicKind); 3] = [
    ("manhattan", HeuristicKind::Manhattan),
    ("linear-conflict", HeuristicKind::LinearConflict),
    ("pattern-db", HeuristicKind::PatternDb),
];

fn row([algorithm, heuristic, length, nodes, memory, time]: [&str; 6]) -> String {
    format!("{algorithm:<15}{heuristic:<16}{length:>8}{nodes:>16}{memory:>13}{time:>14}\n")
}

/// Prints the table, and returns the best answer of any row. The rows with pattern tables come
/// last, so that those take no memory from the others.
pub(crate) fn compare(
    mut solver: Solver,
    (board, goal): (&Board, &Goal),
    options: &Options,
    console: &Console,
) -> Option<Answer> {
    let mut rows = vec![
        (("bfs", Algorithm::Bfs), ("-", HeuristicKind::Auto)),
        (
            ("bidirectional", Algorithm::BidirectionalBfs),
            ("-", HeuristicKind::Auto),
        ),
    ];
    let informed = [("astar", Algorithm::AStar), ("idastar", Algorithm::IdaStar)];
    let weighted = options
        .weight
        .map(|weight| ("weighted astar", Algorithm::WeightedAStar(weight)));
    // Programs count on the usual rows, so this one comes only when it is asked for.
    let two_way = options
        .is_bidirectional_astar()
        .then_some(("bi-astar", Algorithm::BidirectionalAStar));
    for heuristic in HEURISTICS {
        rows.extend(
            informed
                .into_iter()
                .chain(weighted)
                .chain(two_way)
                .map(|algorithm| (algorithm, heuristic)),
        );
    }

    let titles = row([
        "algorithm",
        "heuristic",
        "length",
        "nodes",
        "memory",
        "time",
    ]);
    let mut flow = console.print(&(report::heading(board, goal) + &titles), 0);
    let mut best: Option<Answer> = None;
    for ((algorithm_name, algorithm), (heuristic_name, heuristic)) in rows {
        if flow.is_break() {
            break;
        }
        solver = solver.algorithm(algorithm).heuristic(heuristic);
        // Solving the goal gets any tables ready, so that the time is that of the search alone.
        if let Err(SearchError::WrongHeuristic { .. }) = solver.solve(&goal.board(board.size())) {
            continue;
        }
        let started = Instant::now();
        let answer = solver.solve(board);
        let time = format!("{:.3} ms", started.elapsed().as_secs_f64() * 1e3);
        let stats = answer
            .as_ref()
            .map_or_else(SearchError::stats, Solution::stats);
        let (nodes, memory) = (HumanCount(stats.expanded()), HumanBytes(stats.peak_bytes()));
        let (length, nodes, memory) = (
            report::length(&answer),
            nodes.to_string(),
            memory.to_string(),
        );
        flow = console.print(
            &row([
                algorithm_name,
                heuristic_name,
                &length,
                &nodes,
                &memory,
                &time,
            ]),
            0,
        );
        best = best.filter(Result::is_ok).or(Some(answer));
    }
    best
}
