//! Puzzles and heuristics that break a rule get an error, never a wrong answer.

use std::hash::{Hash, Hasher};

use fewest::{Puzzle, Search, SearchError, from_fn};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::support::solvers::SOLVERS;

/// A place on a line, equal to its mirror image.
#[derive(Clone, Copy, Debug)]
struct Mirrored(i32);

impl PartialEq for Mirrored {
    fn eq(&self, other: &Self) -> bool {
        self.0.abs() == other.0.abs()
    }
}

impl Eq for Mirrored {}

impl Hash for Mirrored {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.abs().hash(hasher);
    }
}

#[test]
fn no_solver_returns_moves_that_do_not_solve() {
    let (mut solved, mut refused) = (0, 0);
    for (seed, solver) in (0..200).flat_map(|seed| SOLVERS.iter().map(move |s| (seed, s))) {
        let mut random = Pcg32::seed_from_u64(seed);
        let steps = [(); 3].map(|()| {
            (
                1 + random.next_u32().cast_signed() % 5,
                1 + random.next_u64() % 9,
            )
        });
        let next = |at: &Mirrored| {
            let next =
                steps.map(|(by, cost)| [(Mirrored(at.0 + by), cost), (Mirrored(at.0 - by), cost)]);
            next.into_iter()
                .flatten()
                .filter(|(to, _)| (-6..9).contains(&to.0))
        };
        let puzzle = from_fn(next, |at| at.0 == 4).undirected([Mirrored(4)]);
        match solver.run(
            &Search::new(&puzzle).max_expanded(5000),
            &Mirrored(-1),
            &|_| 0,
        ) {
            Ok(found) => {
                let replay = fewest::replay(&puzzle, &Mirrored(-1), found.moves());
                assert!(replay.unwrap().is_solved(), "{solver:?}, seed {seed}");
                solved += 1;
            }
            Err(SearchError::BrokenRule { reason, .. }) => {
                assert!(
                    reason.contains("must") || reason.contains("no way back"),
                    "{reason}"
                );
                refused += 1;
            }
            Err(_) => {}
        }
    }
    assert!(solved > 0 && refused > 0, "{solved}, {refused}");
}

#[test]
fn a_pruned_move_that_is_not_legal_is_an_error() {
    struct Cheat;
    impl Puzzle for Cheat {
        type State = u8;
        type Move = u8;

        fn moves(&self, _: &u8) -> impl IntoIterator<Item = u8> {
            [1]
        }
        fn apply(&self, state: &u8, step: u8) -> u8 {
            state + step
        }
        fn is_goal(&self, state: &u8) -> bool {
            *state == 4
        }
        fn pruned_moves(&self, _: &u8, _: u32) -> impl IntoIterator<Item = (u8, u32)> {
            [(2, 0)]
        }
    }
    let error = Search::new(&Cheat).idastar(&0, &|_: &u8| 0).unwrap_err();
    assert!(error.to_string().contains("`pruned_moves`"), "{error}");
}
