//! The lengths that `Solver::solve_best_effort` reaches on random boards, on all cores.

use std::error::Error;
use std::time::{Duration, Instant};

use fewest::tiles::{Board, Goal, Size, Solver};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The time for each board
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
    /// How many boards of each size
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    boards: u32,
    #[arg(default_values = ["5x5", "6x6", "7x7", "10x10", "16x16"])]
    sizes: Vec<Size>,
}

pub(crate) fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let time = Duration::try_from_secs_f64(options.seconds)?;
    let count = options.boards;
    println!("size    mean length  mean bound  longest call");
    for &size in &options.sizes {
        let goal = Goal::BlankLast.board(size);
        let solver = Solver::new(&goal).timeout(time).threads(0);
        let mut lengths = 0;
        let mut bounds = 0;
        let mut longest = Duration::ZERO;
        for seed in 0..count {
            let board = Board::random(&goal, seed.into());
            let started = Instant::now();
            let solution = solver.solve_best_effort(&board)?;
            longest = longest.max(started.elapsed());
            let end = (solution.moves().iter()).try_fold(board, |board, &mv| board.slide(mv));
            assert_eq!(end.as_ref(), Some(&goal));
            lengths += u32::try_from(solution.cost())?;
            bounds += u32::try_from(solution.lower_bound())?;
        }
        let [length, bound] = [lengths, bounds].map(|sum| f64::from(sum) / f64::from(count));
        println!(
            "{:<8}{length:>11.1}{bound:>12.1}{longest:>14.1?}",
            size.to_string()
        );
    }
    Ok(())
}
