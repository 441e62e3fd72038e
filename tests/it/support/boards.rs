//! Boards to test on, and answers that share no code with the solvers.

use std::collections::HashMap;

use fewest::tiles::{Board, Direction, Size};

pub(crate) fn board(text: &str) -> Board {
    text.parse().unwrap()
}

pub(crate) fn size(text: &str) -> Size {
    text.parse().unwrap()
}

/// Every board that can reach `goal` with its distance, by a search that shares no code with the
/// solvers.
pub(crate) fn distances(goal: &Board) -> HashMap<Board, u64> {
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

/// Every board that can reach `goal`, with its first optimal solution in move order.
pub(crate) fn first_solutions(goal: &Board) -> HashMap<Board, Vec<Direction>> {
    let mut boards: Vec<_> = distances(goal).into_iter().collect();
    boards.sort_unstable_by_key(|&(_, distance)| distance);
    let mut solutions = HashMap::<_, Vec<_>>::with_capacity(boards.len());
    for (board, distance) in boards {
        let moves = Direction::ALL.into_iter().find_map(|direction| {
            let rest = solutions.get(&board.slide(direction)?)?;
            (rest.len() as u64 + 1 == distance).then(|| [&[direction], &rest[..]].concat())
        });
        solutions.insert(board, moves.unwrap_or_default());
    }
    solutions
}

pub(crate) fn play(board: &Board, moves: &[Direction]) -> Board {
    moves.iter().fold(board.clone(), |board, &direction| {
        board.slide(direction).unwrap()
    })
}

/// The board after a seeded walk that takes no step straight back.
pub(crate) fn scrambled(goal: &Board, steps: usize, mut seed: u64) -> Board {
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
pub(crate) fn swapped(board: &Board) -> Board {
    let tiles = board.tiles().iter().map(|&tile| match tile {
        1 | 2 => 3 - tile,
        _ => tile,
    });
    Board::new(board.size(), &tiles.collect::<Vec<_>>()).unwrap()
}
