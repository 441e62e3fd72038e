//! Rush Hour against published results.

use fewest::{DistanceTable, Metric, Search};

use crate::rush_hour::RushHour;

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
