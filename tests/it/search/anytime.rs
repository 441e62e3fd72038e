//! Anytime search: each solution is at least as good as the one before.

use fewest::{Cost, Search, Weight, from_fn};

#[cfg(feature = "tiles")]
#[test]
fn an_anytime_search_improves_until_it_is_optimal_or_stopped() {
    use fewest::tiles::{Goal, Manhattan, Size, SlidingPuzzle};
    use fewest::{Guarantee, SearchError};

    let puzzle = SlidingPuzzle::new(&Goal::BlankFirst.board(Size::new(4, 4).unwrap())).unwrap();
    let start = puzzle
        .state(&"0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15".parse().unwrap())
        .unwrap();
    let list = |nodes| -> Vec<_> {
        let search = Search::new(&puzzle).max_expanded(nodes);
        search
            .anytime(&start, &Manhattan, Weight::new(3.0).unwrap())
            .collect()
    };
    let all: Vec<_> = list(u64::MAX).into_iter().map(Result::unwrap).collect();
    assert!(
        all.len() > 2
            && all.is_sorted_by(|a, b| a.cost() >= b.cost() && a.lower_bound() <= b.lower_bound())
    );
    assert_eq!(
        all.last().map(|best| (best.cost(), best.guarantee())),
        Some((42, Guarantee::LeastCost))
    );

    let mut stopped = list(all[0].stats().expanded() + 10);
    assert!(matches!(
        stopped.pop(),
        Some(Err(SearchError::Stopped { .. }))
    ));
    assert!(matches!(
        stopped.pop().unwrap().unwrap().guarantee(),
        Guarantee::LowerBound(..=42)
    ));
}

#[test]
fn an_anytime_solution_never_gets_dearer() {
    let moves: [&[(usize, Cost)]; 6] = [
        &[(1, 10), (2, 1)],
        &[(3, 1)],
        &[(1, 1), (4, 0)],
        &[(5, 10)],
        &[(3, 8)],
        &[],
    ];
    let puzzle = from_fn(|&at: &usize| moves[at].to_vec(), |&at| at == 5);
    let estimate = |&at: &usize| [0, 3, 4, 0, 2, 0][at];
    for nodes in 4..10 {
        let search = Search::new(&puzzle).max_expanded(nodes);
        let found = search.anytime(&0, &estimate, Weight::new(10.0).unwrap());
        let costs: Vec<_> = found.flatten().map(|solution| solution.cost()).collect();
        assert!(costs.is_sorted_by(|a, b| a >= b), "{costs:?}");
        assert_eq!(costs.last(), Some(&13));
    }
}
