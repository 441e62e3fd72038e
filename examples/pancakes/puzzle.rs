//! Sorting a stack of pancakes, by flipping over the top of it.

use fewest::{Cost, Puzzle};

pub(crate) const MAX_PANCAKES: usize = 63;

/// The sizes from the top down. Below the real pancakes come larger ones in order, the first of
/// which stands for the plate.
pub(crate) type Stack = [u8; MAX_PANCAKES + 1];

/// The puzzle for this many pancakes.
pub(crate) struct Pancakes(pub u8);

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

/// The gap heuristic: neighbours whose sizes are not neighbours must be parted, and a flip parts
/// only one pair.
pub(crate) fn gaps(stack: &Stack) -> Cost {
    let pairs = stack.iter().zip(&stack[1..]);
    let gaps: u8 = pairs.map(|(a, b)| u8::from(a.abs_diff(*b) > 1)).sum();
    gaps.into()
}

/// Reads the sizes 1 to n from the top down, with spaces or commas between.
pub(crate) fn parse(text: &str) -> Result<(Pancakes, Stack), String> {
    let words = text.split(|c: char| c.is_whitespace() || ",;[]()".contains(c));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let count = match u8::try_from(words.len()) {
        Ok(0) => return Err("the input has no pancakes".to_owned()),
        Ok(count) if words.len() <= MAX_PANCAKES => count,
        _ => {
            return Err(format!(
                "{} pancakes are more than the limit of {MAX_PANCAKES}",
                words.len()
            ));
        }
    };
    let mut sizes = 1..;
    let mut stack: Stack = [(); _].map(|()| sizes.next().unwrap_or_default());
    for (i, word) in words.into_iter().enumerate() {
        let size = word.parse().ok().filter(|size| (1..=count).contains(size));
        let place = i + 1;
        stack[i] = size
            .ok_or_else(|| format!("pancake {place} is {word:?}, not a size from 1 to {count}"))?;
        if stack[..i].contains(&stack[i]) {
            return Err(format!("pancake {place} repeats the size {word}"));
        }
    }
    Ok((Pancakes(count), stack))
}
