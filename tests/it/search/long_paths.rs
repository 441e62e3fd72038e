//! Paths of a million moves, which a quadratic solver would not finish.

use fewest::{Cost, DistanceTable, Metric, Search};

use crate::support::graph::Grid;
use crate::support::solvers::{SOLVERS, Solver};

fn exact(corner: (u32, u32)) -> impl Fn(&(u32, u32)) -> Cost {
    move |&(x, y)| Cost::from(corner.0 - x + corner.1 - y)
}

#[test]
fn a_million_moves_down_a_corridor() {
    let grid = Grid {
        corner: (1_000_000, 0),
        needs_cycle_check: true,
    };
    for solver in SOLVERS {
        let solution = solver
            .run(&Search::new(&grid), &(0, 0), &exact(grid.corner))
            .unwrap();
        assert_eq!(solution.moves().len(), 1_000_000, "{solver:?}");
        // Perimeter search begins with a short trial of each of its two methods.
        let walks = 1 + u64::from(matches!(solver, Solver::FirstBestPath | Solver::Perimeter));
        assert!(
            solution.stats().expanded() <= walks * 1_000_001,
            "{solver:?}"
        );
    }
}

#[test]
fn a_million_moves_across_open_ground() {
    for needs_cycle_check in [true, false] {
        let grid = Grid {
            corner: (500_000, 500_000),
            needs_cycle_check,
        };
        let (search, exact) = (Search::new(&grid), exact(grid.corner));
        for solver in [Solver::AStar, Solver::IdaStar] {
            let solution = solver.run(&search, &(0, 0), &exact).unwrap();
            assert_eq!(solution.cost(), 1_000_000);
            assert!(solution.stats().expanded() < 20_000_000);
        }
    }
}

fn count(corner: (u32, u32)) -> Option<u128> {
    let grid = Grid {
        corner,
        ..Grid::ENDLESS
    };
    let table = DistanceTable::from_goals(&Search::new(&grid), Metric::Moves).unwrap();
    table.solution_count(&(0, 0))
}

#[test]
fn solutions_are_counted_until_they_are_too_many() {
    assert_eq!(count((0, 0)), Some(1));
    assert_eq!(
        count((50, 50)),
        Some(100_891_344_545_564_193_334_812_497_256),
        "100 choose 50"
    );
    assert_eq!(count((70, 70)), None);
    assert_eq!(count((1_000_000, 0)), Some(1));
}
