//! Listing and counting the best paths.

use fewest::{Limit, Search, SearchError, from_fn, from_unit_fn};

#[test]
fn listing_the_best_paths_does_not_wander_in_a_free_dead_end() {
    let next = |&at: &u32| match at {
        20 => vec![],
        _ => (0..20)
            .map(|to| (to, 0))
            .chain((at == 0).then_some((20, 1)))
            .collect(),
    };
    let puzzle = from_fn(next, |&at| at == 20);
    let best = Search::new(&puzzle).best_paths([0], &|_: &u32| 0).unwrap();
    let lengths = best.solutions().map(|found| found.unwrap().1.moves().len());
    assert!(lengths.eq([1]));
}

#[test]
fn best_paths_counts_the_real_states_of_a_symmetric_puzzle() {
    let switch_off = |&lamps: &u32| (0..12).map(move |nth| lamps & !(1 << nth));
    let puzzle = from_unit_fn(switch_off, |&lamps| lamps == 0)
        .with_canonical(|lamps: &u32| (1 << lamps.count_ones()) - 1);
    let best = |nodes| {
        Search::new(&puzzle)
            .max_expanded(nodes)
            .best_paths([0xfff], &|_: &u32| 0)
    };
    assert!(matches!(
        best(100),
        Err(SearchError::Stopped {
            limit: Limit::Expanded,
            ..
        })
    ));
    assert_eq!(best(5000).unwrap().count(), Some(479_001_600));
}
