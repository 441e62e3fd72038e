//! The memory that searches take, and their work when it is short.

use std::error::Error;
use std::time::Instant;

use fewest::{DistanceTable, Metric, Search, SearchError, Solution};

use crate::workloads::{SORTED_PANCAKES, Sweep, hanoi, mixed_pancakes, pancakes};

pub(crate) fn bytes_a_state() {
    println!(
        "{:<26}{:>10}{:>12}",
        "bytes a state", "1 million", "10 million"
    );
    for (name, sweep) in Sweep::ALL {
        let [small, large] = Sweep::SIZES.map(|size| sweep.run(size).peak_bytes() / size);
        println!("{name:<26}{small:>10}{large:>12}");
    }
}

pub(crate) fn perimeter() -> Result<(), SearchError> {
    let pancakes = pancakes();
    let search = Search::new(&pancakes);
    let start = mixed_pancakes(18);
    report("16 pancakes, bidirectional_bfs", 13, || {
        search.bidirectional_bfs(&start)
    })?;
    report("16 pancakes, perimeter", 13, || {
        let pruned = search.learn_pruning(&SORTED_PANCAKES, 3);
        pruned.expect("flips have fixed effects").perimeter(&start)
    })?;

    let hanoi = hanoi::<12>();
    let search = Search::new(&hanoi);
    report("Hanoi, bidirectional_bfs", 81, || {
        search.bidirectional_bfs(&0)
    })?;
    report("Hanoi, perimeter", 81, || search.perimeter(&0))
}

/// Prints the time and the memory of one search, whose solution must have so many `moves`.
fn report<M>(
    name: &str,
    moves: usize,
    search: impl FnOnce() -> Result<Solution<M>, SearchError>,
) -> Result<(), SearchError> {
    let started = Instant::now();
    let solution = search()?;
    let time = started.elapsed();
    assert_eq!(solution.moves().len(), moves, "{name}");
    let megabytes = solution.stats().peak_bytes().div_ceil(1_000_000);
    println!("{name:<32}{time:>10.2?}{megabytes:>7} MB");
    Ok(())
}

/// Ten discs, with a strong table and with a weak one.
pub(crate) fn solve_hanoi() -> Result<(), Box<dyn Error>> {
    solve_hanoi_with_table_of::<8>()?;
    solve_hanoi_with_table_of::<4>()
}

/// The table is of the largest `DISCS`.
fn solve_hanoi_with_table_of<const DISCS: u32>() -> Result<(), Box<dyn Error>> {
    let puzzle = hanoi::<10>();
    let part = hanoi::<DISCS>();
    let table = DistanceTable::from_goals(&Search::new(&part), Metric::Cost)?;
    let largest = |&pegs: &u32| {
        table
            .distance(&(pegs >> (2 * (10 - DISCS))))
            .expect("every state is solvable")
    };
    let astar = Search::new(&puzzle).astar(&0, &largest)?;
    let needed = usize::try_from(astar.stats().peak_bytes())?;
    for percent in [200, 85, 50, 25, 10] {
        let search = Search::new(&puzzle)
            .max_expanded(20_000_000)
            .max_memory(needed * percent / 100);
        let outcome = match search.solve(&0, &largest) {
            Ok(found) => {
                assert_eq!(found.cost(), 49);
                format!("{} expansions", found.stats().expanded())
            }
            Err(error) => error.to_string(),
        };
        println!("table of {DISCS} discs, {percent:>3}% of the memory of A*: {outcome}");
    }
    Ok(())
}
