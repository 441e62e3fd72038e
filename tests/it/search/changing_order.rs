//! Closures whose successors come in another order at each call.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use fewest::pruning::LearnError;
use fewest::{Cost, DistanceTable, Metric, Puzzle, Reversible, Search, from_fn};

use crate::support::solvers::SOLVERS;

/// Its hash leaves out the row, so it does not tell a cell's neighbours apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Cell(i32, i32);

impl Hash for Cell {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

const GOAL: Cell = Cell(4, 3);

fn grid() -> impl Reversible<State = Cell, Move: Copy + Send + Sync + std::fmt::Debug> + Sync {
    let steps = |&Cell(x, y): &Cell| {
        let around = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter();
        let inside = around.filter(|(x, y)| (0..6).contains(x) && (0..6).contains(y));
        inside.map(|(x, y)| (Cell(x, y), 2)).collect::<HashSet<_>>()
    };
    from_fn(steps, |&at| at == GOAL).undirected([GOAL])
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "it is a heuristic")]
fn distance(&Cell(x, y): &Cell) -> Cost {
    2 * Cost::from(x.abs_diff(GOAL.0) + y.abs_diff(GOAL.1))
}

#[test]
fn the_moves_of_every_solver_can_be_played() {
    let grid = grid();
    let start = Cell(0, 0);
    for solver in SOLVERS.iter().cycle().take(20 * SOLVERS.len()) {
        let found = solver.run(&Search::new(&grid), &start, &distance).unwrap();
        let left: Vec<_> = found
            .states(&grid, &start)
            .map(|at| distance(&at))
            .collect();
        assert_eq!(left, [14, 12, 10, 8, 6, 4, 2, 0], "{solver:?}");
        let replay = fewest::replay(&grid, &start, found.moves()).unwrap();
        assert_eq!((replay.end(), replay.cost()), (&GOAL, 14), "{solver:?}");
    }
}

#[test]
fn the_best_moves_of_a_table_lead_nearer() {
    let grid = grid();
    let field = DistanceTable::from_goals(&Search::new(&grid), Metric::Cost).unwrap();
    for at in (0..36).map(|n| Cell(n % 6, n / 6)).filter(|&at| at != GOAL) {
        let next = grid.apply(&at, field.best_moves(&at)[0]);
        assert_eq!(distance(&next), distance(&at) - 2, "{at:?}");
    }
}

#[test]
fn no_pruning_is_learned_by_places_that_change() {
    let turns = |&n: &u32| HashSet::from([1, 2, 3, 5].map(|by| ((n + by) % 50, 1)));
    let dial = from_fn(turns, |&n| n == 0);
    assert_eq!(
        Search::new(&dial).learn_pruning(&7, 3).err(),
        Some(LearnError::MovesDiffer)
    );
}

#[test]
fn each_optimal_solution_comes_once() {
    // Costs of many values make IDA* do its last iteration twice. Three ways tie at the end.
    let steps = |&(x, y): &(u64, u64)| -> HashSet<_> {
        match (x, y) {
            (5, 5) => (0..3).map(|lane| ((6, lane), 1)).collect(),
            (6, _) => HashSet::from([((7, 0), 1)]),
            _ => {
                let inside = [(x + 1, y), (x, y + 1)]
                    .into_iter()
                    .filter(|&(x, y)| x < 6 && y < 6);
                inside
                    .map(|(u, v)| ((u, v), 100 + (u * u * 37 + v * v * v * 11 + x * y * 7) % 97))
                    .collect()
            }
        }
    };
    let puzzle = from_fn(steps, |&at| at == (7, 0));
    let search = Search::new(&puzzle);
    let zero = |_: &(u64, u64)| 0;
    let best = search.best_paths([(0, 0)], &zero).unwrap();
    let wanted: HashSet<_> = best
        .solutions()
        .map(|found| found.unwrap().1.into_moves())
        .collect();
    for _ in 0..30 {
        let found = search
            .optimal_solutions(&(0, 0), &zero)
            .map(|found| found.unwrap().into_moves());
        let found: Vec<_> = found.collect();
        assert_eq!(found.len(), wanted.len());
        assert_eq!(HashSet::from_iter(found), wanted);
    }
}
