//! Walls, bad costs, overflow and rounding.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fewest::graph::{self, EdgeCost};
use ordered_float::OrderedFloat;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::sample::{Ask, Priced, Sample};

/// What each call by cost makes of a road with these steps and this estimate: a cost, or a panic's text.
fn along<C: EdgeCost>(steps: &[C], estimate: C) -> Vec<Result<Option<C>, String>> {
    let end = steps.len();
    let call = |which| {
        let next: Priced<C> = &mut |&at| Vec::from_iter(steps.get(at).map(|&cost| (at + 1, cost)));
        let before: Priced<C> =
            &mut |&at| Vec::from_iter(at.checked_sub(1).map(|to| (to, steps[to])));
        let estimate: Ask<C> = &mut |_| estimate;
        let is_end: Ask<_> = &mut |&at| at == end;
        match which {
            0 => graph::astar(&0, next, estimate, is_end).map(|found| found.1),
            1 => graph::idastar(&0, next, estimate, is_end).map(|found| found.1),
            2 => graph::astar_bag_collect(&0, next, estimate, is_end).map(|found| found.1),
            3 => graph::dijkstra(&0, next, is_end).map(|found| found.1),
            4 => graph::dijkstra_bidirectional(&0, &end, next, before).map(|found| found.1),
            5 => graph::dijkstra_all(&0, next).get(&end).map(|found| found.1),
            6 => graph::flow_field([end], before).distance(&0),
            7 => graph::yen(&0, next, is_end, 2).pop().map(|found| found.1),
            _ => graph::dijkstra_reach(&0, next)
                .nth(end)
                .map(|item| item.total_cost),
        }
    };
    let outcome = |which| catch_unwind(AssertUnwindSafe(|| call(which)));
    (0..9)
        .map(|which| outcome(which).map_err(|text| *text.downcast::<String>().unwrap()))
        .collect()
}

fn gives<C: EdgeCost>(steps: &[C], estimate: C, cost: Option<C>) {
    assert_eq!(along(steps, estimate), vec![Ok(cost); 9], "{steps:?}");
}

fn panics<C: EdgeCost>(outcomes: &[Result<Option<C>, String>], words: &str) {
    let says_so =
        |outcome: &Result<_, String>| outcome.as_ref().is_err_and(|text| text.contains(words));
    assert!(outcomes.iter().all(says_so), "{outcomes:?}");
}

#[test]
fn the_highest_cost_is_a_wall() {
    gives(&[1, u8::MAX], 0, None);
    gives(&[i32::MAX, 1], 0, None);
    gives(&[0, u64::MAX], 0, None);
    gives(&[1.0, f32::MAX], 0.0, None);
    gives(&[f64::INFINITY], 0.0, None);
}

#[test]
fn the_highest_estimate_only_overestimates() {
    gives(&[1, 2], u8::MAX, Some(3));
    gives(&[1, 2], u64::MAX, Some(3));
    gives(&[1.0, 2.0], f32::INFINITY, Some(3.0));
}

#[test]
fn a_cost_that_just_fits_is_an_answer() {
    gives(&[254_u8, 1], 0, Some(u8::MAX));
    gives(&[i64::MAX - 1, 1], 0, Some(i64::MAX));
    gives(&[u64::MAX - 1, 1], 0, Some(u64::MAX));
    gives(&[-0.0_f32, 0.0, 1.5], -0.0, Some(1.5));
}

#[test]
fn one_that_does_not_fit_panics() {
    panics(&along(&[200_u8, 56], 0), "does not fit the cost type `u8`");
    panics(
        &along(&[i64::MAX - 1, 2], 0),
        "does not fit the cost type `i64`",
    );
    panics(
        &along(&[u64::MAX - 1, 2], 0),
        "does not fit the cost type `u64`",
    );
    panics(
        &along(&[3e38_f32, 3e38], 0.0),
        "does not fit the cost type `f32`",
    );
    panics(
        &along(&[1e308_f64, 1e308], 0.0),
        "does not fit the cost type `f64`",
    );
}

#[test]
fn an_overflow_that_is_no_answer_does_no_harm() {
    let dear = u64::MAX - 1;
    assert!(
        along(&[dear, dear, u64::MAX], 0)[..5]
            .iter()
            .all(|outcome| *outcome == Ok(None))
    );
    let back_and_forth: Priced<u64> = &mut |&at| vec![(1 - at, dear)];
    assert_eq!(graph::dijkstra_all(&0, back_and_forth)[&1], (0, dear));
}

#[test]
fn a_negative_or_nan_cost_or_estimate_panics() {
    panics(
        &along(&[1, -1], 0),
        "cost of a move is -1, but must not be negative or NaN",
    );
    panics(&along(&[1.0, -0.5_f32], 0.0), "cost of a move is -0.5");
    panics(&along(&[f64::NAN], 0.0), "cost of a move is NaN");
    panics(&along(&[f64::NEG_INFINITY], 0.0), "cost of a move is -inf");
    panics(&along(&[1], -2)[..3], "estimate is -2");
    panics(&along(&[1.0], f32::NAN)[..3], "estimate is NaN");
}

#[test]
fn wide_costs_are_exact_up_to_64_bits() {
    let most = u128::from(u64::MAX);
    gives(&[most - 1, 1], 0, Some(most));
    gives(&[0, most], most, Some(most));
    gives(&[1, u128::MAX], 0, None);
    gives(&[1_i128 << 63, 1], i128::MAX, Some((1 << 63) + 1));
    let century = Duration::from_secs(3_155_692_597);
    let tick = Duration::from_nanos(1);
    gives(&[century, tick], tick, Some(century + tick));
    gives(&[Duration::MAX], tick, None);

    panics(&along(&[most + 1], 0), "cannot hold exactly");
    panics(&along(&[1], most + 1)[..3], "cannot hold exactly");
    panics(&along(&[most, 1], 0), "cannot hold it exactly");
    panics(&along(&[century * 6], tick), "cannot hold exactly");
    panics(&along(&[century; 6], tick), "cannot hold it exactly");
    panics(&along(&[-1_i128], 0), "must not be negative");
}

#[test]
fn a_type_of_the_users_is_never_rounded() {
    /// Not every cost fits its number, nor every number a cost.
    #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
    struct Metres(f32);

    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_precision_loss,
        clippy::cast_sign_loss,
        reason = "the search should notice"
    )]
    impl EdgeCost for Metres {
        type Number = u32;
        fn to_number(self) -> u32 {
            self.0 as u32
        }
        fn from_number(number: u32) -> Self {
            Self(number as f32)
        }
    }

    let zero = Metres(0.0);
    gives(&[Metres(2.0), Metres(3.0)], Metres(1.0), Some(Metres(5.0)));
    for inexact in [2.5, -1.0, 1e20] {
        panics(&along(&[Metres(inexact)], zero), "does not hold exactly");
    }
    let steps = [Metres(16_777_216.0), Metres(1.0)];
    panics(&along(&steps, zero), "does not fit the cost type");
}

#[cfg(feature = "ordered-float")]
#[test]
fn wrapped_floats_are_costs() {
    let steps = [0.5_f32, 1.25].map(OrderedFloat);
    gives(&steps, steps[0], Some(OrderedFloat(1.75)));
    gives(&[OrderedFloat(f32::INFINITY)], steps[0], None);
    panics(&along(&[OrderedFloat(f32::NAN)], steps[0]), "NaN");
    let [a, b, sum] = [0.5, 1.25, 1.75_f64].map(|cost| ordered_float::NotNan::new(cost).unwrap());
    gives(&[a, b], a, Some(sum));
}

#[test]
#[should_panic = "the parents lead in a circle"]
fn parents_in_a_circle_do_not_hang() {
    graph::build_path(
        &0,
        &std::collections::HashMap::from([(0, (1, 1)), (1, (0, 1))]),
    );
}

#[test]
#[expect(clippy::float_cmp, reason = "the sums must be the very same")]
fn floats_add_up_as_they_do_in_pathfinding() {
    for sample in (0..500).map(Sample::new) {
        let cost = |cost| f32::from(cost).sqrt() / 10.0;
        let next: Priced<f32> = &mut |&state| sample.moves(state, true, cost);
        let is_goal: Ask<_> = &mut |state| sample.goals.contains(state);
        let wrapped = |state: &usize| {
            next(state)
                .into_iter()
                .map(|(to, cost)| (to, OrderedFloat(cost)))
        };
        let right =
            pathfinding::prelude::dijkstra(&0, wrapped, &mut *is_goal).map(|found| found.1.0);
        assert_eq!(
            graph::dijkstra(&0, &mut *next, &mut *is_goal).map(|found| found.1),
            right
        );

        let zero: Ask<f32> = &mut |_| 0.0;
        if let Some((path, total)) = graph::astar(&0, &mut *next, zero, is_goal) {
            let step = |pair: &[usize]| {
                let moves = next(&pair[0]).into_iter().filter(|mv| mv.0 == pair[1]);
                moves.map(|mv| mv.1).fold(f32::MAX, f32::min)
            };
            assert_eq!(total, path.windows(2).map(step).sum::<f32>());
            assert!((total - right.unwrap()).abs() < 1e-6);
        }
    }
}

/// The expansions of A* over some trips on an eight-way grid, on which so many cells in 100 are rocks.
/// `octile` prices so many straight and diagonal steps.
fn expansions<C: EdgeCost>(rocks: u32, octile: fn(u16, u16) -> C) -> usize {
    const SIDE: usize = 150;
    let mut random = Pcg32::new(rocks.into(), 1);
    let is_rock: Vec<_> = (0..SIDE * SIDE)
        .map(|_| random.next_u32() % 100 < rocks)
        .collect();
    let apart = |a: usize, b: usize| {
        let [x, y] = [(a % SIDE).abs_diff(b % SIDE), (a / SIDE).abs_diff(b / SIDE)]
            .map(|n| u16::try_from(n).unwrap());
        [x.abs_diff(y), x.min(y)]
    };
    let mut count = 0;
    for _ in 0..20 {
        let from = random.next_u32() as usize % (20 * SIDE);
        let to = SIDE * SIDE - 1 - random.next_u32() as usize % (20 * SIDE);
        let next: Priced<C> = &mut |&at| {
            count += 1;
            let around = [1, SIDE - 1, SIDE, SIDE + 1].map(|by| [at + by, at.wrapping_sub(by)]);
            let open = around
                .into_iter()
                .flatten()
                .filter(|&cell| is_rock.get(cell) == Some(&false) || cell == to);
            let steps = open
                .map(|cell| (cell, apart(at, cell)))
                .filter(|(_, [a, b])| a + b == 1);
            steps
                .map(|(cell, [straight, diagonal])| (cell, octile(straight, diagonal)))
                .collect()
        };
        let estimate: Ask<C> = &mut |&at| octile(apart(at, to)[0], apart(at, to)[1]);
        let is_goal: Ask<_> = &mut |&at| at == to;
        assert!(graph::astar(&from, next, estimate, is_goal).is_some());
    }
    count
}

#[test]
fn rounding_costs_few_expansions() {
    for rocks in [0, 5, 15, 30] {
        let whole = expansions(rocks, |a, b| {
            1_000_000 * u64::from(a) + 1_414_214 * u64::from(b)
        });
        let single = expansions(rocks, |a, b| {
            f32::from(a) + std::f32::consts::SQRT_2 * f32::from(b)
        });
        let double = expansions(rocks, |a, b| {
            f64::from(a) + std::f64::consts::SQRT_2 * f64::from(b)
        });
        assert!(
            single.max(double) * 10 <= whole * 11,
            "{rocks}%: {whole}, {single}, {double}"
        );
    }
}

#[test]
fn a_search_from_both_ends_is_right_past_half_the_highest_float() {
    let edges = [
        (0, 5, 3e38),
        (0, 1, 1.8e38),
        (1, 2, 1.0),
        (2, 5, 1.0),
        (3, 5, 1.0),
        (4, 5, 1.0),
    ];
    let next: Priced<f32> = &mut |&at| {
        edges
            .iter()
            .filter(|e| e.0 == at)
            .map(|e| (e.1, e.2))
            .collect()
    };
    let before: Priced<f32> = &mut |&at| {
        edges
            .iter()
            .filter(|e| e.1 == at)
            .map(|e| (e.0, e.2))
            .collect()
    };
    assert_eq!(
        graph::dijkstra_bidirectional(&0, &5, next, before),
        Some((vec![0, 1, 2, 5], 1.8e38))
    );
}

#[test]
fn the_highest_cost_is_an_answer_beside_sums_that_overflow() {
    use fewest::graph;

    let edges = [
        (0, 1, u64::MAX - 1),
        (1, 2, 1),
        (1, 0, 2),
        (1, 3, 2),
        (2, 3, 0),
    ];
    let next = |&n: &u8| {
        edges
            .iter()
            .filter(|e| e.0 == n)
            .map(|e| (e.1, e.2))
            .collect::<Vec<_>>()
    };
    let before = |&n: &u8| {
        edges
            .iter()
            .filter(|e| e.1 == n)
            .map(|e| (e.0, e.2))
            .collect::<Vec<_>>()
    };
    let best = Some((vec![0, 1, 2, 3], u64::MAX));
    assert_eq!(graph::dijkstra(&0, next, |&n| n == 3), best);
    assert_eq!(graph::astar(&0, next, |_| 0, |&n| n == 3), best);
    assert_eq!(graph::dijkstra_bidirectional(&0, &3, next, before), best);
    assert_eq!(
        graph::astar_bag_collect(&0, next, |_| 0, |&n| n == 3),
        Some((vec![vec![0, 1, 2, 3]], u64::MAX))
    );
    assert_eq!(graph::dijkstra_all(&0, next)[&3], (2, u64::MAX));
    assert_eq!(graph::dijkstra_reach(&0, next).count(), 4);
    assert_eq!(graph::dijkstra(&0, next, |&n| n == 4), None);
}
