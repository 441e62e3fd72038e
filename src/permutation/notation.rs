//! The names of moves and of their powers.

use std::collections::{HashMap, HashSet};

use super::effect::Effect;

pub(super) const MAX_TURNS: usize = 4096;
/// So many ways to write a power are tried before it is found to have no name.
const SPELLINGS: i64 = 100;

/// A move or a rotation as it was defined.
#[derive(Clone, Debug)]
pub(super) struct Named {
    pub name: String,
    pub effect: Effect,
    pub is_move: bool,
}

/// The names that were defined.
pub(super) struct Notebook {
    pub named: Vec<Named>,
    places: HashMap<String, usize>,
}

impl Notebook {
    pub(super) fn new(named: Vec<Named>) -> Self {
        let places = named.iter().map(|n| n.name.clone()).zip(0..).collect();
        Self { named, places }
    }

    /// The move that `word` is a power of, and the exponent. The longest name that fits wins.
    pub(super) fn read(&self, word: &str) -> Option<(&Named, i64)> {
        let find = |name| Some(&self.named[*self.places.get(name)?]);
        if let Some(named) = find(word) {
            return Some((named, 1));
        }
        let (word, sign) = word.strip_suffix('\'').map_or((word, 1), |word| (word, -1));
        let digits = word.bytes().rev().take_while(u8::is_ascii_digit);
        (0..=digits.take(9).count()).find_map(|count| {
            let (name, digits) = word.split_at(word.len() - count);
            let exponent = match digits {
                "" => 1,
                _ if digits.starts_with('0') => return None,
                _ => digits.parse().ok()?,
            };
            Some((find(name)?, sign * exponent))
        })
    }

    /// The name and the effect of each move of a solution, in move order. No two have one effect: a
    /// name that was defined wins over a power, and else the earlier one.
    pub(super) fn turns(&self, is_quarter_turns: bool) -> Result<Vec<(String, Effect)>, String> {
        let moves = || self.named.iter().filter(|named| named.is_move);
        let defined: HashSet<_> = moves().map(|named| &named.effect).collect();
        let (mut turns, mut seen) = (Vec::new(), HashSet::new());
        for named in moves() {
            let too_many = || {
                format!(
                    "move {:?}: with its powers there are over {MAX_TURNS} moves",
                    named.name
                )
            };
            let (effect, identity) = (&named.effect, named.effect.identity());
            let powers = std::iter::successors(Some(effect.clone()), |p| Some(p.then(effect)));
            let powers = powers.take_while(|power| *power != identity);
            let order = (1..).zip(powers.take(MAX_TURNS + 1)).last();
            let order = order.map_or(1, |(last, _)| last + 1);
            let is_known = usize::try_from(order).is_ok_and(|order| order <= MAX_TURNS + 1);
            let shortest = |n| if 2 * n > order { n - order } else { n };
            let exponents = match is_quarter_turns {
                true => vec![1, -1],
                false if is_known => (1..order).map(shortest).collect(),
                false => return Err(too_many()),
            };
            for exponent in exponents {
                let power = effect.power(exponent);
                let is_taken = exponent != 1 && defined.contains(&power);
                if power != identity && !is_taken && seen.insert(power.clone()) {
                    let period = if is_known { order } else { 0 };
                    turns.push((self.spell(named, exponent, period)?, power));
                }
            }
            if turns.len() > MAX_TURNS {
                return Err(too_many());
            }
        }
        Ok(turns)
    }

    /// A word that is read as this power. Beside moves `M1` and `M12`, `M1` twice is not `M12`, so
    /// the exponent moves on by its `period`.
    fn spell(&self, named: &Named, exponent: i64, period: i64) -> Result<String, String> {
        let name = &named.name;
        let exponents = (0..SPELLINGS).flat_map(|n| [exponent + n * period, exponent - n * period]);
        let mut words = exponents.map(|exponent| match exponent {
            1 => (name.clone(), exponent),
            -1 => (format!("{name}'"), exponent),
            ..-1 => (format!("{name}{}'", -exponent), exponent),
            _ => (format!("{name}{exponent}"), exponent),
        });
        let found = words.find(|(word, exponent)| {
            (self.read(word)).is_some_and(|read| read.0.name == *name && read.1 == *exponent)
        });
        let fault = || format!("move {name:?}: every name for its power {exponent} is taken");
        found.map(|(word, _)| word).ok_or_else(fault)
    }
}
