//! Learning where the system refuses memory.

use fewest::pruning::LearnError;
use fewest::{Limit, Search};

use crate::allocator::refusing;
use crate::alone;

/// Blocks up to this size are always given, as those that an allocator has in stock.
const SMALL: usize = 1023;

#[test]
fn each_refusal_of_a_large_block_is_an_error() {
    alone(|| {
        let swaps = |pieces: &[u8; 7]| {
            [0, 1, 2, 3, 4, 5].map(|left| {
                let mut swapped = *pieces;
                swapped.swap(left, left + 1);
                swapped
            })
        };
        let puzzle = fewest::from_unit_fn(swaps, |pieces| pieces.is_sorted());
        let learn = |grants| {
            let search = Search::new(&puzzle);
            refusing(SMALL, grants, || {
                search.learn_pruning(&[0, 1, 2, 3, 4, 5, 6], 6)
            })
            .err()
        };
        let errors: Vec<_> = (0..).map_while(learn).collect();
        assert!(errors.len() > 5);
        for error in errors {
            assert!(matches!(
                error,
                LearnError::Stopped {
                    limit: Limit::Memory,
                    ..
                }
            ));
        }
    });
}
