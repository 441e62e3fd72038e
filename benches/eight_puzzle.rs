//! BFS, bidirectional BFS, A* and IDA* on seeded 3×3 boards, each beside `pathfinding`, on one thread.
//! An element of criterion's throughput is a board.

#![expect(
    clippy::cast_possible_truncation,
    reason = "the numbers are small, and a checked conversion would be timed with the search"
)]

mod common;

use std::hash::{Hash, Hasher};

use common::Races;
use criterion::{Criterion, criterion_group, criterion_main};
use fewest::tiles::{Board, Goal, LinearConflict, Manhattan, Size, SlidingPuzzle};
use fewest::{Heuristic, Search};
use pathfinding::prelude as peer;

criterion_group! { name = benches; config = common::settings(); targets = eight_puzzle }
criterion_main!(benches);

fn eight_puzzle(criterion: &mut Criterion) {
    let goal = Goal::Spiral.board(Size::new(3, 3).unwrap());
    let contest = Contest {
        boards: (0..1000).map(|seed| Board::random(&goal, seed)).collect(),
        puzzle: SlidingPuzzle::new(&goal).unwrap(),
        rules: Rules::new(&goal),
    };
    let conflicts = Conflicts::new(&goal);

    let races = &mut Races::new(criterion, "3x3", ["fewest", "pathfinding"]);
    contest.without_heuristic(races);
    contest.with_heuristic(races, "manhattan", &Manhattan, |at| at.distance);
    contest.with_heuristic(races, "linear-conflict", &LinearConflict, |at| {
        at.distance + conflicts.moves(at.word)
    });
}

/// The boards, and each crate's form of the rules.
struct Contest {
    boards: Vec<Board>,
    puzzle: SlidingPuzzle,
    rules: Rules,
}

impl Contest {
    fn without_heuristic(&self, races: &mut Races) {
        let Self {
            boards,
            puzzle,
            rules,
        } = self;
        let state = |board: &Board| puzzle.state(board).unwrap();
        let end = rules.position(puzzle.goal());
        let next = |&at: &Position| rules.next(at);
        let moves = |path: Vec<Position>| path.len() as u64 - 1;
        races.run(
            "bfs, 50 boards",
            &boards[..50],
            |board| Some(Search::new(puzzle).bfs(&state(board)).ok()?.cost()),
            |board| peer::bfs(&rules.position(board), next, Position::is_goal).map(moves),
        );
        races.run(
            "bidirectional, 1,000 boards",
            boards,
            |board| {
                Some(
                    Search::new(puzzle)
                        .bidirectional_bfs(&state(board))
                        .ok()?
                        .cost(),
                )
            },
            |board| peer::bfs_bidirectional(&rules.position(board), &end, next, next).map(moves),
        );
    }

    fn with_heuristic(
        &self,
        races: &mut Races,
        name: &str,
        ours: &impl Heuristic<SlidingPuzzle>,
        theirs: impl Fn(&Position) -> u8 + Copy,
    ) {
        let Self {
            boards,
            puzzle,
            rules,
        } = self;
        let state = |board: &Board| puzzle.state(board).unwrap();
        for board in boards {
            let start = state(board);
            let estimate = ours.estimate(puzzle, &start, &ours.memo(puzzle, &start));
            assert_eq!(
                estimate,
                u64::from(theirs(&rules.position(board))),
                "{name} of {board}"
            );
        }
        let next = |&at: &Position| rules.next(at).map(|next| (next, 1_u8));
        let cost = |(_, cost): (Vec<Position>, u8)| u64::from(cost);
        races.run(
            &format!("astar, {name}, 1,000 boards"),
            boards,
            |board| Some(Search::new(puzzle).astar(&state(board), ours).ok()?.cost()),
            |board| peer::astar(&rules.position(board), next, theirs, Position::is_goal).map(cost),
        );
        races.run(
            &format!("idastar, {name}, 1,000 boards"),
            boards,
            |board| {
                Some(
                    Search::new(puzzle)
                        .idastar(&state(board), ours)
                        .ok()?
                        .cost(),
                )
            },
            |board| {
                peer::idastar(&rules.position(board), next, theirs, Position::is_goal).map(cost)
            },
        );
    }
}

/// A board as `pathfinding` gets it: packed, with its blank and its Manhattan distance, and hashed by
/// its tiles alone.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Position {
    word: u64,
    blank: u8,
    distance: u8,
}

impl Position {
    fn is_goal(&self) -> bool {
        self.distance == 0
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.word.hash(hasher);
    }
}

struct Rules {
    /// The cells beside each cell.
    beside: [Vec<u8>; 16],
    /// For each tile, how far each cell is from its home.
    away: [[u8; 16]; 16],
}

impl Rules {
    fn new(goal: &Board) -> Self {
        let width = u8::try_from(goal.size().width()).unwrap();
        let steps =
            |a: u8, b: u8| (a / width).abs_diff(b / width) + (a % width).abs_diff(b % width);
        let cells = || (0..).take(goal.size().cells());
        let (mut beside, mut away) = ([const { Vec::new() }; 16], [[0; 16]; 16]);
        for (home, &tile) in cells().zip(goal.tiles()) {
            beside[usize::from(home)] = cells().filter(|&cell| steps(home, cell) == 1).collect();
            for cell in cells().filter(|_| tile != 0) {
                away[usize::from(tile)][usize::from(cell)] = steps(home, cell);
            }
        }
        Self { beside, away }
    }

    fn position(&self, board: &Board) -> Position {
        let away = board
            .tiles()
            .iter()
            .enumerate()
            .map(|(cell, &tile)| self.away[usize::from(tile)][cell]);
        Position {
            word: board
                .tiles()
                .iter()
                .rfold(0, |word, &tile| word << 4 | u64::from(tile)),
            blank: board.blank().try_into().unwrap(),
            distance: away.sum(),
        }
    }

    fn next(&self, now: Position) -> impl Iterator<Item = Position> {
        self.beside[usize::from(now.blank)]
            .iter()
            .map(move |&blank| {
                let tile = now.word >> (4 * blank) & 15;
                let away = |cell: u8| self.away[tile as usize][usize::from(cell % 16)];
                Position {
                    word: now.word + (tile << (4 * now.blank)) - (tile << (4 * blank)),
                    blank,
                    distance: now.distance + away(now.blank) - away(blank),
                }
            })
    }
}

/// The moves that linear conflicts add, for each filling of each row and then of each column.
struct Conflicts([[u8; 1 << 12]; 6]);

impl Conflicts {
    fn new(goal: &Board) -> Self {
        let lines = [
            [0, 1, 2],
            [3, 4, 5],
            [6, 7, 8],
            [0, 3, 6],
            [1, 4, 7],
            [2, 5, 8],
        ];
        Self(lines.map(|cells| {
            let home = |tile| {
                cells
                    .iter()
                    .position(|&cell| tile != 0 && goal.tiles()[cell] == tile)
            };
            std::array::from_fn(|filling| {
                let tiles = [0, 4, 8].map(|shift| (filling >> shift & 15) as u8);
                let homes: Vec<_> = tiles.into_iter().filter_map(home).collect();
                match homes[..] {
                    [2, 1, 0] => 4,
                    _ if homes.is_sorted() => 0,
                    _ => 2,
                }
            })
        }))
    }

    fn moves(&self, word: u64) -> u8 {
        let line = |at: usize| {
            let row = word >> (12 * at) & 0xfff;
            let spread = word >> (4 * at);
            let column = spread & 0xf | spread >> 8 & 0xf0 | spread >> 16 & 0xf00;
            self.0[at][row as usize] + self.0[3 + at][column as usize]
        };
        line(0) + line(1) + line(2)
    }
}
