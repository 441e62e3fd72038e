//! Beam search: any solution that it gives is one, and only a beam that dropped nothing proves anything.

use std::{ops::ControlFlow, task::Poll, time::Duration};

use fewest::algorithms::Beam;
use fewest::{Cost, Guarantee, Limit, Puzzle, Search, SearchError, Solution, Stepper};
use proptest::{collection::vec, prelude::*};

use super::cases::CASES;
use super::random::graph;
use crate::support::graph::{Graph, Grid};

fn limit<M>(answer: &Result<Solution<M>, SearchError>) -> Option<Limit> {
    match answer {
        Err(SearchError::Stopped { limit, .. }) => Some(*limit),
        _ => None,
    }
}

#[test]
fn an_unlimited_beam_gets_every_case_in_the_fewest_moves() {
    for &(name, (edges, goals, estimates, expected)) in CASES {
        let graph = Graph::new(edges, goals);
        let score = |state: &usize| estimates.get(*state).copied().unwrap_or(0);
        let answer = Search::new(&graph).beam(&0, &score, usize::MAX);
        let moves = answer.as_ref().ok().map(|found| found.moves().len());
        assert_eq!(moves, expected.map(|(moves, _)| moves), "{name}");
        let is_proof = matches!(answer, Err(SearchError::Unsolvable { .. }));
        assert_eq!(
            is_proof,
            moves.is_none() && !estimates.contains(&Cost::MAX),
            "{name}"
        );
    }
}

#[test]
fn it_keeps_the_lowest_cost_plus_score_and_says_when_that_was_too_few() {
    let graph = Graph::new(
        &[(0, 1, 1), (0, 2, 1), (0, 3, 9), (2, 4, 7), (3, 4, 1)],
        &[4],
    );
    let beam = |width| Search::new(&graph).beam(&0, &|&s: &usize| [0, 1, 5, 0, 0][s], width);
    assert_eq!(
        [0, 1].map(|width| limit(&beam(width))),
        [Some(Limit::Width); 2]
    );
    assert_eq!([2, 3].map(|width| beam(width).unwrap().cost()), [8, 8]);
}

proptest! {
    #![proptest_config(crate::support::seeded(3000))]

    #[test]
    fn any_score_and_width_give_a_true_answer_in_steps_of_any_size(
        (graph, _) in graph(0..4_u64),
        scores in vec(prop_oneof![9 => 0..20_u64, 1 => Cost::MAX - 1..], 64),
        starts in vec(0..4_usize, 1..4),
        width in 1..10_usize,
        most in prop_oneof![0..6_u64, Just(1000)],
        step in 1..5_u64,
    ) {
        let score = |state: &usize| scores[*state];
        let best = starts.iter().filter_map(|&start| graph.distance(start, |cost| cost)).min();
        let answer = Search::new(&graph).max_cost(most).run(Beam::new(&score, width), starts.clone());
        match &answer {
            Ok((start, found)) => {
                let replay = fewest::replay(&graph, start, found.moves())?;
                prop_assert!(starts.contains(start) && replay.is_solved() && found.cost() <= most);
                prop_assert_eq!((found.cost(), found.guarantee()), (replay.cost(), Guarantee::Unproved));
            }
            Err(SearchError::Unsolvable { .. }) => prop_assert_eq!(best, None),
            Err(SearchError::Stopped { limit: Limit::Cost, .. }) => {
                prop_assert!(best.is_none_or(|best| best > most.into()));
            }
            Err(error) => prop_assert!(matches!(error, SearchError::Stopped { limit: Limit::Width, .. }), "{}", error),
        }

        let mut stepper = Stepper::new(&graph, Beam::new(&score, width), starts).max_cost(most);
        let stepped = loop {
            if let Poll::Ready(stepped) = stepper.step(step) {
                break stepped;
            }
        };
        prop_assert_eq!(stepped, answer.map(|(_, found)| found));
    }
}

#[test]
fn every_limit_stops_an_endless_beam() {
    let new = || Search::new(&Grid::ENDLESS);
    let stop_late = |progress: &fewest::Progress| match progress.stats().expanded() {
        ..10_000 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    for (search, expected) in [
        (new().max_expanded(7777), Limit::Expanded),
        (new().max_cost(50), Limit::Cost),
        (new().timeout(Duration::from_millis(20)), Limit::Time),
        (new().max_memory(300_000), Limit::Memory),
        (new().on_progress(stop_late), Limit::Cancelled),
    ] {
        let answer = search.beam(&(0, 0), &|_: &(u32, u32)| 0, 200);
        assert_eq!(limit(&answer), Some(expected));
        let stats = answer.unwrap_err().stats();
        assert!(expected != Limit::Expanded || stats.expanded() == 7777);
        assert!(expected != Limit::Memory || stats.peak_bytes() <= 300_000);
    }
}

#[test]
fn memory_is_set_by_width_and_depth_and_a_paused_beam_shows_the_way() {
    let grid = Grid {
        corner: (2000, 2000),
        ..Grid::ENDLESS
    };
    let score = |&(x, y): &(u32, u32)| 3 * Cost::from(4000 - x - y);
    let found = Search::new(&grid).beam(&(0, 0), &score, 50).unwrap();
    assert!(found.cost() == 4000 && found.stats().peak_stored() <= 50 * 4002);

    let mut stepper = Stepper::new(&grid, Beam::new(&score, 50), [(0, 0)]);
    assert!(stepper.step(20_000).is_pending() && stepper.stats().expanded() <= 20_000);
    assert!((100..4000).contains(&stepper.nearest().unwrap().len()));
}

/// Two counters that must both reach 30, and may be swapped.
struct Counters;

impl Puzzle for Counters {
    type State = [u64; 2];
    type Move = usize;

    fn moves(&self, state: &[u64; 2]) -> impl IntoIterator<Item = usize> {
        (0..2).filter(|&counter| state[counter] < 30)
    }

    fn apply(&self, &[a, b]: &[u64; 2], counter: usize) -> [u64; 2] {
        [[a + 1, b], [a, b + 1]][counter]
    }

    fn is_goal(&self, state: &[u64; 2]) -> bool {
        *state == [30, 30]
    }

    fn canonical(&self, &[a, b]: &[u64; 2]) -> Option<[u64; 2]> {
        (a > b).then_some([b, a])
    }
}

#[test]
fn symmetric_states_share_a_place_and_the_moves_are_those_of_the_real_start() {
    let found = Search::new(&Counters)
        .beam(&[5, 0], &|_: &[u64; 2]| 0, 1000)
        .unwrap();
    assert!(
        fewest::replay(&Counters, &[5, 0], found.moves())
            .unwrap()
            .is_solved()
    );
    assert!(found.stats().expanded() < 31 * 32 / 2);
}

#[test]
fn closures_make_a_puzzle_for_it() {
    let puzzle = fewest::from_fn(|&n: &u64| [(n + 1, 1), (2 * n, 3)], |&n| n == 1000);
    let found = Search::new(&puzzle)
        .beam(&1, &|&n: &u64| n.abs_diff(1000), 1000)
        .unwrap();
    assert_eq!(found.states(&puzzle, &1).last(), Some(1000));
}
