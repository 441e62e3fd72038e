//! Checks of puzzles whose answers change, and of distances that do not fit a cost.

use std::cell::Cell;

use fewest::{Cost, Mistake, Puzzle, Search, SearchError};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    Moves,
    Apply,
    Cost,
    IsGoal,
}

/// A walk from 0 to 3. One method answers differently for the state 1, after its first answer.
struct Fickle(Method, Cell<bool>);

impl Fickle {
    fn has_changed(&self, method: Method, at: u8) -> bool {
        method == self.0 && at == 1 && self.1.replace(true)
    }
}

impl Puzzle for Fickle {
    type State = u8;
    type Move = ();

    fn moves(&self, &at: &u8) -> impl IntoIterator<Item = ()> {
        (at < 3 && !self.has_changed(Method::Moves, at)).then_some(())
    }
    fn apply(&self, &at: &u8, (): ()) -> u8 {
        at + u8::from(!self.has_changed(Method::Apply, at))
    }
    fn cost(&self, &at: &u8, (): ()) -> Cost {
        1 + Cost::from(self.has_changed(Method::Cost, at))
    }
    fn is_goal(&self, &at: &u8) -> bool {
        at == 3 || self.has_changed(Method::IsGoal, at)
    }
}

#[test]
fn an_answer_that_changes_after_the_first_is_found_and_the_rule_is_named() {
    for method in [Method::Moves, Method::Apply, Method::Cost, Method::IsGoal] {
        let puzzle = Fickle(method, Cell::new(false));
        let found = fewest::check(&puzzle, &0, 10).rules().unwrap_err();
        assert_eq!(found.mistake(), Mistake::EqualStatesDiffer, "{method:?}");
        let story = found.to_string();
        assert!(story.starts_with("In the state 1,") && story.contains("the same each time"));
    }
    for method in [Method::Moves, Method::Apply] {
        let error = Search::new(&Fickle(method, Cell::new(false)))
            .bfs(&0)
            .unwrap_err();
        assert!(matches!(error, SearchError::BrokenRule { .. }));
        assert!(error.to_string().contains("the same each time"), "{error}");
    }
}

#[test]
fn successors_in_a_changing_order_are_no_mistake() {
    let calls = Cell::new(0);
    let turns = |&n: &u32| {
        let mut next = [1, 3, 7, 9].map(|turn| (n + turn) % 10);
        next.rotate_left(calls.replace(calls.get() + 1) % 4);
        next
    };
    let dial = fewest::from_unit_fn(turns, |&n| n == 5).undirected([5]);
    let check = fewest::check(&dial, &0, 100);
    assert!(check.rules().unwrap().is_complete());
    check.reversible().unwrap();
    check.consistent(&|&n: &u32| Cost::from(n != 5)).unwrap();
}

/// A walk down to 0 in steps of this cost, with a state that it calls unsolvable.
struct Dear(Cost, u8);

impl Puzzle for Dear {
    type State = u8;
    type Move = ();

    fn moves(&self, &at: &u8) -> impl IntoIterator<Item = ()> {
        (at > 0).then_some(())
    }
    fn apply(&self, &at: &u8, (): ()) -> u8 {
        at - 1
    }
    fn cost(&self, _: &u8, (): ()) -> Cost {
        self.0
    }
    fn is_goal(&self, &at: &u8) -> bool {
        at == 0
    }
    fn is_unsolvable(&self, &at: &u8) -> bool {
        at == self.1
    }
    fn needs_cycle_check(&self) -> bool {
        false
    }
}

#[test]
fn a_goal_that_is_too_far_for_a_cost_is_still_reached() {
    for cost in [Cost::MAX, Cost::MAX / 3, 1 << 63] {
        let all = fewest::check(&Dear(cost, 99), &9, 100).rules().unwrap();
        assert_eq!(all.solvable_states(), 10);
        let some = fewest::check(&Dear(cost, 99), &9, 6).rules().unwrap();
        assert_eq!(some.solvable_states(), 0);
        let found = fewest::check(&Dear(cost, 8), &9, 100).rules().unwrap_err();
        assert_eq!(found.mistake(), Mistake::Unsolvable);
    }
}

#[test]
fn estimates_that_cannot_be_judged_do_not_pass() {
    let line = fewest::from_unit_fn(|&n: &u32| [n + 1], |&n| n == 1000);
    let too_high = |_: &u32| 5000;
    let far = fewest::check(&line, &0, 100);
    for found in [far.admissible(&too_high), far.consistent(&too_high)] {
        let found = found.unwrap_err();
        assert_eq!(found.mistake(), Mistake::NothingTested);
        assert!(found.to_string().contains("nearer a goal"), "{found}");
    }
    let near = fewest::check(&line, &950, 100).admissible(&too_high);
    assert_eq!(near.unwrap_err().mistake(), Mistake::Overestimate);
}

#[test]
fn a_claim_of_consistency_is_tested() {
    let line = fewest::from_unit_fn(|&n: &u32| n.checked_sub(1), |&n| n == 0);
    let jumpy = |&n: &u32| Cost::from(n % 2 * n);
    let check = fewest::check(&line, &9, 100);
    check.admissible(&jumpy).unwrap();
    let found = check.admissible(&fewest::algorithms::Consistent(jumpy));
    assert_eq!(found.unwrap_err().mistake(), Mistake::Inconsistent);
}
