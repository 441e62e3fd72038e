//! Rankings, against lists of all their items.

use std::{array, fmt::Debug};

use fewest::rank::{
    Combinations, Digits, Integers, PartialPermutations, Permutations, Product, RankError, Ranking,
};

fn numbers_in_order<R: Ranking<Item: Debug + Eq>>(
    ranking: &R,
    items: impl Iterator<Item = R::Item>,
) {
    let mut count = 0;
    for (rank, item) in items.enumerate() {
        assert_eq!(ranking.rank(&item), rank);
        assert_eq!(ranking.unrank(rank), item);
        count += 1;
    }
    assert_eq!(ranking.count(), count);
}

/// All arrays of values below 8, in lexicographic order.
fn arrays<const N: usize>() -> impl Iterator<Item = [u8; N]> {
    (0..1_u32 << (3 * N)).map(|bits| array::from_fn(|i| (bits >> (3 * (N - 1 - i)) & 7) as u8))
}

fn picks<const K: usize>(n: u8) -> impl Iterator<Item = [u8; K]> {
    arrays().filter(move |a: &[u8; K]| (0..K).all(|i| a[i] < n && !a[..i].contains(&a[i])))
}

#[test]
fn every_item_has_its_place_in_ascending_order() {
    numbers_in_order(&Permutations::<0>::new().unwrap(), picks(0));
    numbers_in_order(&Permutations::<6>::new().unwrap(), picks(6));
    for n in 4..=8 {
        numbers_in_order(&PartialPermutations::<4>::new(n.into()).unwrap(), picks(n));
    }
    for (n, k) in (0..=10).flat_map(|n| (0..=n).map(move |k| (n, k))) {
        let sets = (0..1_u64 << n).filter(|set| set.count_ones() as usize == k);
        numbers_in_order(&Combinations::new(n, k).unwrap(), sets);
    }
    let digits = Digits::new([3, 1, 5]).unwrap();
    let numbers = || arrays().filter(|&[a, b, c]| a < 3 && b < 1 && c < 5);
    numbers_in_order(&digits, numbers());
    let pairs = picks(3).flat_map(|order| numbers().map(move |number| (order, number)));
    numbers_in_order(
        &Product::new(Permutations::<3>::new().unwrap(), digits).unwrap(),
        pairs,
    );
}

#[test]
#[cfg(target_pointer_width = "64")]
fn the_largest_rankings_reach_their_last_items() {
    fn ends_with<R: Ranking<Item: Debug + Eq>>(ranking: &R, count: usize, last: &R::Item) {
        assert_eq!((ranking.count(), ranking.rank(last)), (count, count - 1));
        assert_eq!(ranking.unrank(count - 1), *last);
    }
    let mut values = (0..20).rev();
    let reversed = [(); 20].map(|()| values.next().unwrap());
    ends_with(
        &Permutations::new().unwrap(),
        2_432_902_008_176_640_000,
        &reversed,
    );
    ends_with(
        &PartialPermutations::new(256).unwrap(),
        256 * 255 * 254,
        &[255, 254, 253],
    );
    ends_with(
        &Combinations::new(64, 32).unwrap(),
        1_832_624_140_942_590_534,
        &(u64::MAX << 32),
    );
    ends_with(&Combinations::new(64, 64).unwrap(), 1, &u64::MAX);
    ends_with(&Digits::new([256; 7]).unwrap(), 1 << 56, &[u8::MAX; 7]);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn digits_are_right_on_both_sides_of_32_bits() {
    for radix in [1, 2, 3, 641, 65_537, (1 << 32) - 1, 1 << 32, (1 << 32) + 1] {
        let digits = Digits::<usize, 2>::new([usize::MAX / radix, radix]).unwrap();
        let multiple = (1 << 32) / radix * radix;
        for rank in [radix, multiple.max(1), 1 << 32]
            .into_iter()
            .flat_map(|at| at - 1..=at + 1)
        {
            assert_eq!(digits.unrank(rank), [rank / radix, rank % radix]);
        }
    }
}

#[test]
fn what_cannot_be_numbered_is_refused() {
    assert_eq!(Permutations::<21>::new(), Err(RankError::Overflow));
    assert_eq!(PartialPermutations::<9>::new(256), Err(RankError::Overflow));
    assert_eq!(Digits::<u8, 8>::new([256; 8]), Err(RankError::Overflow));
    let half = Digits::<usize, 1>::new([1 << (usize::BITS / 2)]).unwrap();
    assert_eq!(Product::new(half, half), Err(RankError::Overflow));

    assert_eq!(PartialPermutations::<4>::new(3), Err(RankError::Empty));
    assert_eq!(Combinations::new(3, 4), Err(RankError::Empty));
    assert_eq!(Digits::<u8, 2>::new([3, 0]), Err(RankError::Empty));

    for error in [
        PartialPermutations::<1>::new(257).unwrap_err(),
        Combinations::new(65, 1).unwrap_err(),
        Digits::<u8, 1>::new([257]).unwrap_err(),
    ] {
        assert!(
            matches!(error, RankError::TooManyValues { values, most, .. } if values == most + 1)
        );
    }
}

#[test]
fn integers_are_their_own_ranks_if_their_type_holds_them() {
    numbers_in_order(&Integers::new(256).unwrap(), 0..=u8::MAX);
    numbers_in_order(&Integers::new(1000).unwrap(), 0..1000_u64);
    assert_eq!(Integers::<u32>::new(0), Err(RankError::Empty));
    assert!(matches!(
        Integers::<u8>::new(257),
        Err(RankError::TooManyValues {
            values: 257,
            most: 256,
            ..
        })
    ));
}
