//! Sorting a stack of pancakes, by flipping over the top of it.

use std::array;

use fewest::{Cost, Puzzle};

pub(crate) const MAX_PANCAKES: usize = 63;

/// The ranks from the top down, 1 for the smallest. The rest of the array counts on in order, so the
/// entry below the last pancake stands for the plate.
pub(crate) type Stack = [u8; MAX_PANCAKES + 1];

/// The puzzle for this many pancakes.
pub(crate) struct Pancakes(pub u8);

impl Pancakes {
    /// The puzzle and the stack for at most [`MAX_PANCAKES`] distinct sizes, from the top down. Only
    /// their order matters, so each becomes its rank.
    pub(crate) fn with_sizes<T: PartialOrd>(sizes: &[T]) -> (Self, Stack) {
        let rank = |size: &T| {
            sizes
                .iter()
                .map(|other| u8::from(other <= size))
                .sum::<u8>()
        };
        let count = sizes.iter().map(rank).max().unwrap_or(0);
        let mut ranks = sizes.iter().map(rank).chain(count + 1..);
        let stack = array::from_fn(|_| ranks.next().unwrap_or_default());
        (Self(count), stack)
    }
}

impl Puzzle for Pancakes {
    type State = Stack;
    /// How many pancakes are flipped.
    type Move = u8;

    fn moves(&self, _: &Stack) -> impl IntoIterator<Item = u8> {
        2..=self.0
    }

    fn apply(&self, stack: &Stack, count: u8) -> Stack {
        let mut flipped = *stack;
        flipped[..usize::from(count)].reverse();
        flipped
    }

    fn is_goal(&self, stack: &Stack) -> bool {
        stack.is_sorted()
    }
}

/// The gap heuristic counts the adjacent pancakes whose ranks differ by more than 1. A sorted stack
/// has no such pair, and a flip parts only one pair.
pub(crate) fn gaps(stack: &Stack) -> Cost {
    let pairs = stack.iter().zip(&stack[1..]);
    let gaps: u8 = pairs.map(|(a, b)| u8::from(a.abs_diff(*b) > 1)).sum();
    gaps.into()
}
