//! `PausedAstar`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::Poll;

use fewest::graph::{self, PausedAstar};

use super::sample::{Ask, Priced, Sample};

#[test]
fn single_steps_give_what_one_call_does() {
    for sample in (0..1000).map(Sample::new) {
        let estimates: Vec<_> = (0..sample.states)
            .map(|_| [0, 1, 2, 9][sample.below(4)])
            .collect();
        let moves: Vec<_> = (0..sample.states)
            .map(|state| sample.moves(state, true, u32::from))
            .collect();
        let estimate: Ask<u32> = &mut |&state| estimates[state];
        let is_goal: Ask<_> = &mut |state| sample.goals.contains(state);
        let next: Priced<u32> = &mut |&state| moves[state].clone();
        let right = graph::astar(&0, next, &mut *estimate, &mut *is_goal);

        let mut search = PausedAstar::new(0);
        assert_eq!(search.nearest(), [0]);
        let mut step = |search: &mut PausedAstar<_, _>| {
            let mut calls = 0;
            let next: Priced<u32> = &mut |&state| {
                calls += 1;
                moves[state].clone()
            };
            let step = search.step(1, next, &mut *estimate, &mut *is_goal);
            assert!(calls <= 1);
            step
        };
        while step(&mut search).is_pending() {
            sample.cost_of(&search.nearest());
        }
        assert_eq!(step(&mut search), Poll::Ready(right.clone()));

        let never: Priced<u32> = &mut |_| unreachable!();
        assert_eq!(
            search.step(0, never, estimate, is_goal),
            Poll::Ready(right.clone())
        );

        let nearest = search.nearest();
        if let Some((path, _)) = right {
            assert_eq!(nearest, path);
        } else {
            let rank = |state: usize| Some((estimates[state], sample.distance(0, &[state])?));
            let found = (
                estimates[*nearest.last().unwrap()],
                sample.cost_of(&nearest),
            );
            assert_eq!(Some(found), (0..sample.states).filter_map(rank).min());
        }
    }
}

#[test]
fn after_a_panic_it_does_not_say_that_there_is_no_path() {
    let mut search = PausedAstar::new(0);
    let mut step = |is_broken: bool| {
        let next: Priced<u32> = &mut |&at| {
            assert!(!is_broken, "a bug");
            vec![(at + 1, 1)]
        };
        let zero: Ask<u32> = &mut |_| 0;
        let is_goal: Ask<_> = &mut |&at| at == 3;
        catch_unwind(AssertUnwindSafe(|| search.step(10, next, zero, is_goal)))
    };
    assert!(step(true).is_err());
    assert!(
        step(false)
            .unwrap_err()
            .downcast_ref::<&str>()
            .unwrap()
            .contains("panicked")
    );
}
