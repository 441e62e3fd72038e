//! Whole spaces against their published counts.

use fewest::{DistanceTable, Metric, Puzzle, Search};

use crate::support::puzzles::cube::{Cube, SOLVED};
use crate::support::puzzles::pancakes;
use crate::support::puzzles::rush_hour::RushHour;

fn counts<P: Puzzle>(table: &DistanceTable<P>) -> Vec<usize> {
    table.counts_by_distance().map(|(_, count)| count).collect()
}

/// OEIS A092113.
#[test]
fn nine_pancakes_by_depth() {
    let (puzzle, sorted) = pancakes::Pancakes::with_sizes(&[1, 2, 3, 4, 5, 6, 7, 8, 9]);
    let search = Search::new(&puzzle);
    let table = DistanceTable::from_start(&search, &sorted, Metric::Moves).unwrap();
    assert_eq!(
        counts(&table),
        [
            1, 8, 56, 391, 2278, 10666, 38015, 93585, 132_697, 79379, 5804
        ]
    );
    for stack in table.states_at(10).step_by(50) {
        assert_eq!(search.idastar(stack, &pancakes::gaps).unwrap().cost(), 10);
    }
    fewest::check(&puzzle, &sorted, 20_000)
        .consistent(&pancakes::gaps)
        .unwrap();
}

/// OEIS A079761.
#[test]
fn the_cube_by_face_turns() {
    let cube = Cube::new(true);
    let search = Search::new(&cube);
    let table = DistanceTable::from_goals(&search, Metric::Moves).unwrap();
    assert_eq!(table.state_count(), 3_674_160);
    let published = [
        1, 9, 54, 321, 1847, 9992, 50136, 227_536, 870_072, 1_887_748, 623_800, 2644,
    ];
    assert_eq!(counts(&table), published);
    for depth in 0..=11 {
        let position = table.states_at(depth).next().unwrap();
        assert_eq!(search.bidirectional_bfs(position).unwrap().cost(), depth);
    }
}

/// OEIS A079762.
#[test]
fn the_cube_by_quarter_turns() {
    let cube = Cube::new(false);
    let table = DistanceTable::from_start(&Search::new(&cube), &SOLVED, Metric::Moves).unwrap();
    let published = [
        1, 6, 27, 120, 534, 2256, 8969, 33058, 114_149, 360_508, 930_588, 1_350_852, 782_536,
        90280, 276,
    ];
    assert_eq!(counts(&table), published);
}

/// From Michael Fogleman's database.
#[test]
fn rush_hour_boards() {
    for (board, moves, states) in [
        ("GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo", 51, 4780),
        ("IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM", 60, 2332),
    ] {
        let (puzzle, start) = RushHour::new(board, 'A').unwrap();
        let search = Search::new(&puzzle);
        assert_eq!(search.bfs(&start).unwrap().cost(), moves);
        let table = DistanceTable::from_start(&search, &start, Metric::Moves).unwrap();
        assert_eq!(
            (table.distance(&start), table.state_count()),
            (Some(moves), states)
        );
    }
}
