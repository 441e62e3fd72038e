//! One planted mistake of each kind. Those that concern tiles are in the tests of tiles.

use std::cell::Cell;

use fewest::{
    Cost, Counterexample, Coverage, Heuristic, Limit, Mistake, Puzzle, Reversible, Search,
    SearchError,
};

use crate::support::graph::{Graph, Grid};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flaw {
    None,
    MissingPredecessor,
    FalsePredecessor,
    MissingGoal,
    FalseGoal,
    HiddenField,
    HashedField,
    FalseUndo,
    SharedIndex,
    IndexOutOfRange,
    FalselyUnsolvable,
    Overpruning,
    LateOverpruning,
    IllegalPrunedMove,
    Refusal,
    FreeCycle,
    UnrecognisedDeadEnd,
    OtherSolutionKept,
    FormMovesOn,
    FormIsNoGoal,
    FormIsNearer,
}

/// A dial of twelve places, turned by 1, 5 or 11, with goals at 0 and 6.
struct Dial(Flaw);

/// The last turn takes no part in equality.
#[derive(Clone, Copy, Debug)]
struct Place {
    at: usize,
    last: usize,
    hashes_last: bool,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.at == other.at
    }
}

impl Eq for Place {}

impl std::hash::Hash for Place {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        (self.at, self.hashes_last.then_some(self.last)).hash(hasher);
    }
}

impl Dial {
    fn place(&self, at: usize, last: usize) -> Place {
        let (at, hashes_last) = (at % 12, self.0 == Flaw::HashedField);
        Place {
            at,
            last,
            hashes_last,
        }
    }
}

impl Puzzle for Dial {
    type State = Place;
    type Move = usize;

    fn moves(&self, place: &Place) -> impl IntoIterator<Item = usize> {
        let is_hidden = |&turn: &usize| self.0 == Flaw::HiddenField && turn == place.last;
        [1, 5, 11].into_iter().filter(move |turn| !is_hidden(turn))
    }

    fn apply(&self, place: &Place, turn: usize) -> Place {
        self.place(place.at + turn, turn)
    }

    fn is_goal(&self, place: &Place) -> bool {
        place.at.is_multiple_of(6) && self.0 != Flaw::UnrecognisedDeadEnd
    }

    fn cost(&self, _: &Place, _: usize) -> Cost {
        Cost::from(self.0 != Flaw::FreeCycle)
    }

    fn needs_cycle_check(&self) -> bool {
        false
    }

    fn validate(&self, place: &Place) -> Result<(), String> {
        if self.0 == Flaw::Refusal && place.at == 7 {
            Err("unlucky".into())
        } else {
            Ok(())
        }
    }

    fn is_unsolvable(&self, place: &Place) -> bool {
        self.0 == Flaw::FalselyUnsolvable && place.at == 7
    }

    fn undo(&self, _: &Place, turn: usize) -> Option<usize> {
        Some(if self.0 == Flaw::FalseUndo && turn == 5 {
            11
        } else {
            12 - turn
        })
    }

    /// Turns commute, so it is right to keep them in ascending order.
    fn pruned_moves(&self, place: &Place, history: u32) -> impl IntoIterator<Item = (usize, u32)> {
        let (least, is_strict) = (history as usize % 100, history >= 100);
        let extra = (self.0 == Flaw::IllegalPrunedMove).then_some(2);
        let turns = self.moves(place).into_iter().chain(extra);
        let kept = turns.filter(move |&turn| {
            if is_strict {
                turn > least + 4
            } else if self.0 == Flaw::OtherSolutionKept {
                [least, turn] != [5, 5]
            } else {
                turn >= least
            }
        });
        kept.map(move |turn| (turn, history - history % 100 + u32::try_from(turn).unwrap()))
    }

    fn start_pruning(&self, _: &Place, expanded: u64) -> u32 {
        let is_strict =
            self.0 == Flaw::Overpruning || self.0 == Flaw::LateOverpruning && expanded > 1 << 30;
        100 * u32::from(is_strict)
    }

    fn canonical(&self, place: &Place) -> Option<Place> {
        let at = match (self.0, place.at) {
            (Flaw::FormMovesOn, at) => at + 6,
            (Flaw::FormIsNoGoal, 6) => 7,
            (Flaw::FormIsNearer, 3) => 1,
            _ => return None,
        };
        Some(self.place(at, 0))
    }

    fn index_count(&self) -> Option<usize> {
        Some(if self.0 == Flaw::IndexOutOfRange {
            11
        } else {
            12
        })
    }

    fn index(&self, place: &Place) -> usize {
        if self.0 == Flaw::SharedIndex {
            place.at % 11
        } else {
            place.at
        }
    }
}

impl Reversible for Dial {
    fn goals(&self) -> impl IntoIterator<Item = Place> {
        let goals: &[usize] = match self.0 {
            Flaw::MissingGoal => &[0],
            Flaw::FalseGoal => &[0, 6, 7],
            _ => &[0, 6],
        };
        goals.iter().map(|&at| self.place(at, 0))
    }

    fn predecessors(&self, place: &Place) -> impl IntoIterator<Item = (Place, usize)> {
        let turns: &[usize] = match self.0 {
            Flaw::MissingPredecessor => &[1, 11],
            Flaw::FalsePredecessor => &[1, 5, 7, 11],
            _ => &[1, 5, 11],
        };
        turns
            .iter()
            .map(|&turn| (self.place(place.at + 12 - turn, 0), turn))
    }
}

fn check(flaw: Flaw) -> Result<Coverage, Counterexample> {
    let dial = Dial(flaw);
    let check = fewest::check(&dial, &dial.place(3, 0), 100);
    check.rules().and_then(|_| check.reversible())
}

#[test]
fn each_flaw_of_a_puzzle_is_found() {
    assert_eq!(
        check(Flaw::None).unwrap().to_string(),
        "no mistake in all 12 reachable states, 12 of them seen to be solvable"
    );
    for (flaw, mistake) in [
        (Flaw::MissingPredecessor, Mistake::Predecessors),
        (Flaw::FalsePredecessor, Mistake::Predecessors),
        (Flaw::MissingGoal, Mistake::Goals),
        (Flaw::FalseGoal, Mistake::Goals),
        (Flaw::HiddenField, Mistake::EqualStatesDiffer),
        (Flaw::HashedField, Mistake::EqualStatesDiffer),
        (Flaw::FalseUndo, Mistake::Undo),
        (Flaw::SharedIndex, Mistake::Index),
        (Flaw::IndexOutOfRange, Mistake::Index),
        (Flaw::FalselyUnsolvable, Mistake::Unsolvable),
        (Flaw::Overpruning, Mistake::Pruning),
        (Flaw::LateOverpruning, Mistake::Pruning),
        (Flaw::IllegalPrunedMove, Mistake::Pruning),
        (Flaw::Refusal, Mistake::Refusal),
        (Flaw::FreeCycle, Mistake::CycleCheck),
        (Flaw::UnrecognisedDeadEnd, Mistake::CycleCheck),
        (Flaw::OtherSolutionKept, Mistake::Pruning),
        (Flaw::FormMovesOn, Mistake::Symmetry),
        (Flaw::FormIsNoGoal, Mistake::Symmetry),
        (Flaw::FormIsNearer, Mistake::Symmetry),
    ] {
        assert_eq!(
            check(flaw).map_err(|found| found.mistake()),
            Err(mistake),
            "{flaw:?}"
        );
    }
}

#[test]
fn an_overestimate_is_told_with_the_way_there() {
    let graph = Graph::new(&[(0, 1, 3), (1, 2, 3)], &[2]);
    let found = fewest::check(&graph, &0, 10).admissible(&|state: &usize| [6, 4, 0][*state]);
    assert_eq!(
        found.unwrap_err().to_string(),
        "In the state 1, the estimate is 4, but a solution costs 3. The moves [0] lead there from the start."
    );
}

#[test]
fn inconsistency_is_a_mistake_only_when_asked_about() {
    let graph = Graph::new(&[(0, 1, 3), (1, 2, 3)], &[2]);
    let (check, heuristic) = (fewest::check(&graph, &0, 10), |state: &usize| {
        [6, 0, 0][*state]
    });
    assert!(check.admissible(&heuristic).unwrap().is_complete());
    assert_eq!(
        check.consistent(&heuristic).unwrap_err().mistake(),
        Mistake::Inconsistent
    );
}

/// Its memo goes wrong only where a search has come a long way.
struct Drifting;

impl Heuristic<Grid> for Drifting {
    type Memo = u32;

    fn memo(&self, _: &Grid, _: &(u32, u32)) -> u32 {
        0
    }

    fn update(&self, _: &Grid, steps: &mut u32, _: &(u32, u32), _: bool, _: &(u32, u32)) {
        *steps += 1;
    }

    fn estimate(&self, _: &Grid, _: &(u32, u32), steps: &u32) -> Cost {
        (steps / 20).into()
    }
}

#[test]
fn drift_is_found_and_a_partial_look_says_so() {
    let drift = fewest::check(&Grid::ENDLESS, &(0, 0), 1000).admissible(&Drifting);
    assert_eq!(drift.unwrap_err().mistake(), Mistake::Drift);
    let near = fewest::check(&Grid::ENDLESS, &(0, 0), 100);
    assert_eq!(
        near.admissible(&Drifting).unwrap_err().mistake(),
        Mistake::NothingTested
    );
    let seen = near.rules().unwrap();
    assert_eq!(
        (seen.states(), seen.solvable_states(), seen.is_complete()),
        (100, 0, false)
    );
}

/// It walks left from 9 to 0. After two steps `pruned_moves` also offers a step right.
struct Corridor;

impl Puzzle for Corridor {
    type State = u8;
    type Move = i8;

    fn moves(&self, &at: &u8) -> impl IntoIterator<Item = i8> {
        (at > 0).then_some(-1)
    }

    fn apply(&self, at: &u8, step: i8) -> u8 {
        at.wrapping_add_signed(step)
    }

    fn is_goal(&self, _: &u8) -> bool {
        false
    }

    fn pruned_moves(&self, at: &u8, steps: u32) -> impl IntoIterator<Item = (i8, u32)> {
        let moves = self.moves(at).into_iter().chain((steps == 2).then_some(1));
        moves.map(move |step| (step, steps + 1))
    }
}

#[test]
fn an_illegal_pruned_move_is_found_with_no_goal_in_sight() {
    assert_eq!(
        fewest::check(&Corridor, &9, 5)
            .rules()
            .unwrap_err()
            .to_string(),
        "In the state 7, `pruned_moves` has 1 with the history 2, illegal or out of order. \
         The moves [-1, -1] lead there from the start."
    );
}

#[test]
fn exploring_calls_successors_once_a_state() {
    let calls = Cell::new(0);
    let successors = |&n: &u32| {
        calls.set(calls.get() + 1);
        (1..50).map(move |step| (n + step) % 1000)
    };
    let puzzle = fewest::from_unit_fn(successors, |&n| n == 7);
    let check = fewest::check(&puzzle, &0, usize::MAX);
    assert_eq!(calls.get(), 1000);
    assert_eq!(check.admissible(&|_: &u32| 0).unwrap().states(), 1000);
}

#[test]
fn the_estimate_of_a_form_is_checked_though_the_start_does_not_reach_it() {
    let puzzle = fewest::from_unit_fn(|&n: &i8| [n - n.signum()], |&n| n == 0);
    let puzzle = puzzle.with_canonical(|n| n.abs());
    let check = fewest::check(&puzzle, &-3, 10);
    check.rules().unwrap();
    let found = check.admissible(&|&n: &i8| Cost::from(n > 0) * 2);
    assert_eq!(found.unwrap_err().mistake(), Mistake::Overestimate);
}

#[test]
fn exploring_keeps_to_limits_but_not_to_that_on_cost() {
    let search = Search::new(&Grid::ENDLESS);
    for (search, expected) in [
        (search.clone().max_memory(1 << 20), Limit::Memory),
        (search.max_expanded(1000), Limit::Expanded),
    ] {
        let error = search.check(&(0, 0), usize::MAX).unwrap_err();
        assert!(matches!(error, SearchError::Stopped { limit, .. } if limit == expected));
    }
    let graph = Graph::new(&[(0, 1, 3), (1, 2, 3)], &[2]);
    let check = Search::new(&graph).max_cost(1).check(&0, 10).unwrap();
    assert_eq!(check.rules().unwrap().solvable_states(), 3);
}
