//! Sorting a stack of pancakes, by flipping over the top of it.

use std::array;

use fewest::{Cost, Puzzle};

pub(crate) const MAX_PANCAKES: usize = 63;

/// The ranks from the top down, 1 for the smallest. Below the real pancakes come larger ones in order, the first of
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

/// Reads distinct sizes from the top down, with spaces or commas between.
pub(crate) fn sizes(text: &str) -> Result<Vec<f64>, String> {
    let words: Vec<_> = words(text).collect();
    match words.len() {
        0 => return Err("the input has no pancakes".to_owned()),
        1..=MAX_PANCAKES => {}
        count => {
            return Err(format!(
                "{count} pancakes are more than the limit of {MAX_PANCAKES}"
            ));
        }
    }
    let mut sizes = Vec::new();
    for (word, place) in words.into_iter().zip(1..) {
        let size = word
            .parse()
            .ok()
            .filter(|size: &f64| size.is_finite() && size.is_sign_positive());
        let size =
            size.ok_or_else(|| format!("pancake {place} is {word:?}, not a size of 0 or more"))?;
        if sizes.contains(&size) {
            return Err(format!("pancake {place} repeats the size {word}"));
        }
        sizes.push(size);
    }
    Ok(sizes)
}

/// The puzzle and the stack for these [`sizes`]. Only their order matters, so each becomes its rank.
pub(crate) fn parse(text: &str) -> Result<(Pancakes, Stack), String> {
    let sizes = sizes(text)?;
    let count = |limit: f64| {
        sizes
            .iter()
            .map(|&size| u8::from(size <= limit))
            .sum::<u8>()
    };
    let pancakes = Pancakes(count(f64::MAX));
    let are_consecutive =
        |first: u8| (first..first + pancakes.0).all(|size| sizes.contains(&size.into()));
    if !are_consecutive(0) && !are_consecutive(1) {
        refuse_other_numbers(text, pancakes.0)?;
    }
    let mut ranks = sizes
        .iter()
        .map(|&size| count(size))
        .chain(pancakes.0 + 1..);
    Ok((
        pancakes,
        array::from_fn(|_| ranks.next().unwrap_or_default()),
    ))
}

/// Where any number can be a size, a count or half of a decimal would pass for one.
fn refuse_other_numbers(text: &str, count: u8) -> Result<(), &'static str> {
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    if words(first_line).eq([(count - 1).to_string()]) && count > 1 {
        return Err("the first line may be a count; put # before it, or all sizes on one line");
    }
    let fields = text.split(|c: char| c.is_whitespace() || c == ';');
    let fields: Vec<_> = fields
        .map(|field| words(field).count())
        .filter(|&count| count > 0)
        .collect();
    if fields.len() > 1 && fields.iter().any(|&count| count > 1) {
        return Err(
            "a comma may be part of a number; write 7.5 or 1200, or a space after each comma",
        );
    }
    Ok(())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || ",;[](){}\"".contains(c));
    words.filter(|word| !word.is_empty())
}
