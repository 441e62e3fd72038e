//! The lengths that `Solver::solve_best_effort` reaches on random boards, on all cores.
//!
//! ```text
//! cargo bench --bench best_effort -- [SECONDS [BOARDS [SIZE...]]]
//! ```

use std::error::Error;
use std::time::{Duration, Instant};

use fewest::tiles::{Board, Goal, Size, Solver};

const SIZES: [&str; 5] = ["5x5", "6x6", "7x7", "10x10", "16x16"];

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1).filter(|arg| arg != "--bench");
    let time = Duration::try_from_secs_f64(args.next().map_or(Ok(1.0), |arg| arg.parse())?)?;
    let count: u32 = args.next().map_or(Ok(5), |arg| arg.parse())?;
    let mut sizes: Vec<_> = args.collect();
    if sizes.is_empty() {
        sizes = SIZES.map(String::from).into();
    }

    println!("size    mean length  mean bound  longest call");
    for size in sizes {
        let goal = Goal::BlankLast.board(size.parse::<Size>()?);
        let solver = Solver::new(&goal).timeout(time).threads(0);
        let (mut lengths, mut bounds, mut longest) = (0, 0, Duration::ZERO);
        for seed in 0..count {
            let (board, started) = (Board::random(&goal, seed.into()), Instant::now());
            let solution = solver.solve_best_effort(&board)?;
            longest = longest.max(started.elapsed());
            let end = (solution.moves().iter()).try_fold(board, |board, &mv| board.slide(mv));
            assert_eq!(end.as_ref(), Some(&goal));
            lengths += u32::try_from(solution.cost())?;
            bounds += u32::try_from(solution.lower_bound())?;
        }
        let [length, bound] = [lengths, bounds].map(|sum| f64::from(sum) / f64::from(count));
        println!("{size:<8}{length:>11.1}{bound:>12.1}{longest:>14.1?}");
    }
    Ok(())
}
