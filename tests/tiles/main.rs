//! Sliding tiles: rules, heuristics, pattern tables and the solver.

mod best_effort;
mod exhaustive;
mod files;
mod heuristics;
mod patterns;
mod puzzle;
mod solver;

use std::collections::HashMap;
use std::path::PathBuf;

use fewest::tiles::{Board, Direction, Size};

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

fn size(text: &str) -> Size {
    text.parse().unwrap()
}

/// Every board that can reach `goal` with its distance, by a search that shares no code with the
/// solvers.
fn distances(goal: &Board) -> HashMap<Board, u64> {
    let mut distances = HashMap::from([(goal.clone(), 0)]);
    let mut queue = std::collections::VecDeque::from([goal.clone()]);
    while let Some(board) = queue.pop_front() {
        for next in Direction::ALL.into_iter().filter_map(|d| board.slide(d)) {
            if !distances.contains_key(&next) {
                distances.insert(next.clone(), distances[&board] + 1);
                queue.push_back(next);
            }
        }
    }
    distances
}

/// The first optimal solution in move order.
fn first_solution(board: &Board, distances: &HashMap<Board, u64>) -> Vec<Direction> {
    let (mut board, mut moves) = (board.clone(), Vec::new());
    while let Some((direction, next)) = (Direction::ALL.into_iter())
        .filter_map(|direction| Some((direction, board.slide(direction)?)))
        .find(|(_, next)| distances[next] < distances[&board])
    {
        moves.push(direction);
        board = next;
    }
    moves
}

fn play(board: &Board, moves: &[Direction]) -> Board {
    moves.iter().fold(board.clone(), |board, &direction| {
        board.slide(direction).unwrap()
    })
}

/// The board after a seeded walk that takes no step straight back.
fn scrambled(goal: &Board, steps: usize, mut seed: u64) -> Board {
    let (mut board, mut back, mut taken) = (goal.clone(), None, 0);
    while taken < steps {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let direction = Direction::ALL[(seed >> 62) as usize];
        if let Some(next) = board.slide(direction).filter(|_| back != Some(direction)) {
            (board, back, taken) = (next, Some(direction.opposite()), taken + 1);
        }
    }
    board
}

/// The unsolvable twin of a board.
fn swapped(board: &Board) -> Board {
    let tiles = board.tiles().iter().map(|&tile| match tile {
        1 | 2 => 3 - tile,
        _ => tile,
    });
    Board::new(board.size(), &tiles.collect::<Vec<_>>()).unwrap()
}

/// A new, empty folder.
fn folder(name: &str) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR"))
        .join("tiles")
        .join(name);
    let _ = std::fs::remove_dir_all(&path);
    std::fs::create_dir_all(&path).unwrap();
    path
}
