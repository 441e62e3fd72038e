//! Sums that are divided, and parts whose number is known only at run time.

use fewest::pattern::{Max, Sum};
use fewest::{Cost, Heuristic, Search, SearchError};

use super::graph::Graph;
use crate::support::puzzles::hanoi::Hanoi;

fn estimate(heuristic: &impl Heuristic<Graph>) -> Cost {
    let graph = Graph::line(&[]);
    heuristic.estimate(&graph, &[0], &heuristic.memo(&graph, &[0]))
}

fn constants(values: &[Cost]) -> Vec<impl Fn(&[usize; 1]) -> Cost + use<>> {
    values
        .iter()
        .map(|&value| move |_: &[usize; 1]| value)
        .collect()
}

#[test]
fn a_list_of_any_length_has_its_maximum_and_its_sum() {
    let twenty = constants(&(1..=20).collect::<Vec<_>>());
    assert_eq!(estimate(&Max::new(&twenty)), 20);
    assert_eq!(estimate(&Sum::new(&twenty[..3])), 6);
    assert_eq!(estimate(&Sum::new(twenty.into_boxed_slice())), 210);
    assert_eq!(estimate(&Max::new(constants(&[]))), 0);
    assert_eq!(estimate(&Sum::new(constants(&[Cost::MAX, 1]))), Cost::MAX);
}

#[test]
fn a_vec_of_tables_guides_a_search_as_an_array_does() {
    let tables = || [0, 3].map(Hanoi::discs::<3>);
    let search = Search::new(&Hanoi::<6>);
    let fixed = search.astar(&[0; 6], &Sum::new(tables())).unwrap();
    let listed = search
        .astar(&[0; 6], &Sum::new(Vec::from(tables())))
        .unwrap();
    assert_eq!(listed.cost(), 17);
    assert_eq!(listed.stats().expanded(), fixed.stats().expanded());
}

#[test]
fn a_divided_sum_rounds_up_keeps_a_dead_end_and_refuses_zero() {
    let divided = |values: &[Cost], divisor| Sum::new(constants(values)).divided_by(divisor);
    assert_eq!(estimate(&divided(&[3, 5], 4)), 2);
    assert_eq!(estimate(&divided(&[4, 5], 4)), 3);
    assert_eq!(estimate(&divided(&[Cost::MAX, 5], 4)), Cost::MAX);

    let found = Search::new(&Graph::line(&[1])).astar(&[1], &divided(&[0], 0));
    assert!(matches!(found, Err(SearchError::WrongHeuristic { .. })));
}

/// Estimates 40, but stops just above a cutoff, as `prepare` may.
struct Lazy;

impl Heuristic<Graph> for Lazy {
    type Memo = Cost;

    fn memo(&self, _: &Graph, _: &[usize; 1]) -> Cost {
        40
    }
    fn prepare(&self, _: &Graph, memos: &mut dyn Iterator<Item = (&mut Cost, Cost)>) {
        memos.for_each(|(memo, cutoff)| *memo = (*memo).min(cutoff + 1));
    }
    fn estimate(&self, _: &Graph, _: &[usize; 1], memo: &Cost) -> Cost {
        *memo
    }
}

#[test]
fn a_part_that_stops_early_leaves_a_divided_sum_above_the_cutoff() {
    let graph = Graph::line(&[]);
    let quarter = Sum::new([Lazy]).divided_by(4);
    for (cutoff, expected) in [(5, 6), (10, 10)] {
        let mut memo = quarter.memo(&graph, &[0]);
        quarter.prepare(&graph, &mut [(&mut memo, cutoff)].into_iter());
        assert_eq!(quarter.estimate(&graph, &[0], &memo), expected);
    }
}
