//! What programs may rely on beyond signatures: auto traits and serialised forms.

use std::error::Error;

use fewest::tiles::{self, Direction, Manhattan, SlidingPuzzle};
use fewest::{Search, SearchError};

/// This is checked when it compiles.
const _: () = {
    const fn shared<T: Send + Sync + Unpin>() {}
    const fn error<T: Error + Send + Sync + 'static>() {}

    shared::<Search<SlidingPuzzle>>();
    shared::<fewest::OptimalSolutions<SlidingPuzzle, Manhattan>>();
    shared::<fewest::DistanceTable<SlidingPuzzle>>();
    shared::<fewest::Check<SlidingPuzzle>>();
    shared::<fewest::Solution<Direction>>();
    shared::<fewest::Replay<tiles::Packed16>>();
    shared::<(
        fewest::Stats,
        fewest::Progress,
        fewest::Coverage,
        fewest::Weight,
    )>();
    shared::<(
        SlidingPuzzle<tiles::Packed25>,
        SlidingPuzzle<tiles::Packed256>,
    )>();
    shared::<(tiles::Board, tiles::Goal, tiles::Size, tiles::Reader<&[u8]>)>();
    shared::<(tiles::Solver, tiles::PatternDb, tiles::PatternDbBuilder)>();

    shared::<fewest::Stepper<Box<SlidingPuzzle>, fewest::algorithms::Solve<&Manhattan>>>();
    shared::<(
        fewest::BestPaths<SlidingPuzzle>,
        fewest::Distances<SlidingPuzzle>,
    )>();

    shared::<fewest::graph::PausedAstar<(i32, i32), f32>>();
    shared::<fewest::DistanceTable<fewest::closures::SharedFn<u8>>>();

    error::<SearchError>();
    error::<fewest::ReplayError<Direction>>();
    error::<fewest::Counterexample>();
    error::<fewest::WeightError>();
    error::<tiles::BoardError>();
    error::<tiles::ParseBoardError>();
    error::<tiles::ParseMovesError>();
    error::<tiles::PatternDbError>();
    error::<tiles::PuzzleError>();
    error::<tiles::ReadError>();
    error::<tiles::SizeError>();
};

/// So is this: a walk that has begun can be shared.
const _: () = {
    const fn shared<T: Sync>() {}
    #[expect(dead_code, reason = "it only has to compile")]
    const fn walks<P: fewest::Puzzle<State: Sync, Move: Send + Sync> + Sync>() {
        shared::<fewest::Distances<P>>();
    }
};

#[test]
fn a_search_is_shared_between_threads() -> Result<(), Box<dyn Error>> {
    let puzzle = SlidingPuzzle::new(&"123804765".parse()?)?;
    let (search, start) = (Search::new(&puzzle), puzzle.state(&"283104765".parse()?)?);
    let solution = std::thread::scope(|scope| scope.spawn(|| search.bfs(&start)).join());
    assert_eq!(solution.unwrap()?, search.bfs(&start)?);
    Ok(())
}

/// Text that version 0.1.0 wrote, which every release must read.
#[cfg(feature = "serde")]
#[test]
fn a_stored_solution_keeps_its_form() {
    use fewest::{Guarantee, Solution, Weight};

    let stored = concat!(
        r#"{"moves":["Up","Left"],"cost":2,"guarantee":{"WithinFactor":1.1},"#,
        r#""stats":{"expanded":2,"generated":6,"peak_stored":7,"peak_bytes":512,"iterations":1}}"#
    );
    let solution: Solution<Direction> = serde_json::from_str(stored).unwrap();
    assert_eq!(solution.moves(), [Direction::Up, Direction::Left]);
    assert_eq!(
        solution.guarantee(),
        Guarantee::WithinFactor(Weight::new(1.1).unwrap())
    );
    assert_eq!(solution.stats().generated(), 6);
    assert_eq!(serde_json::to_string(&solution).unwrap(), stored);
    assert!(serde_json::from_str::<Solution<Direction>>(&stored.replace("1.1", "0.5")).is_err());
    let plain = serde_json::to_string(&[Guarantee::FewestMoves, Guarantee::LeastCost]);
    assert_eq!(plain.unwrap(), r#"["FewestMoves","LeastCost"]"#);
}
