//! The names of moves and of their powers.

use std::collections::{HashMap, HashSet};

use super::effect::Action;
use super::error::PermutationError;
use super::pieces::Set;

const MAX_TURNS: usize = 4096;
/// So many ways to write a power are tried before it is found to have no name.
const SPELLINGS: i64 = 100;

/// A move, a rotation or an alias as it was defined.
#[derive(Clone, Debug)]
pub(super) struct Named {
    pub name: String,
    pub action: Action,
    pub is_move: bool,
}

/// What a word of a scramble means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Power {
    /// The place of its name in the notebook.
    base: usize,
    exponent: i64,
}

impl Power {
    /// Whether it is a power of `other` too.
    pub(super) fn repeats(self, other: Self) -> bool {
        self.base == other.base && self.exponent % other.exponent == 0
    }
}

/// The names that were defined.
#[derive(Clone, Debug, Default)]
pub(super) struct Notebook {
    named: Vec<Named>,
    places: HashMap<String, usize>,
}

impl Notebook {
    pub(super) fn add(&mut self, named: Named) -> Result<(), String> {
        let name = &named.name;
        if name.is_empty() || name.contains(|c: char| c.is_whitespace() || c.is_control()) {
            return Err("a name is one word".to_owned());
        } else if self.places.contains_key(name) {
            return Err("it is defined twice".to_owned());
        } else if self.named.len() == MAX_TURNS {
            return Err(format!("it makes over {MAX_TURNS} moves"));
        }
        self.places.insert(name.clone(), self.named.len());
        self.named.push(named);
        Ok(())
    }

    /// Takes in a new `set`, which the moves so far leave alone.
    pub(super) fn widen(&mut self, set: Set) {
        for Named { action, .. } in &mut self.named {
            action.effect.0.extend(set.points());
            action.spins.resize(set.places().end, false);
        }
    }

    /// Where nothing is glued, moves that differ only in their spins are one move.
    pub(super) fn forget_spins(&mut self) {
        for named in &mut self.named {
            named.action.spins.fill(false);
        }
    }

    /// Each move that was defined, and no rotation or alias.
    pub(super) fn moves(&self) -> Vec<Power> {
        let all = (0..self.named.len()).map(|base| Power { base, exponent: 1 });
        all.filter(|&power| self.is_move(power)).collect()
    }

    pub(super) fn is_move(&self, power: Power) -> bool {
        self.named[power.base].is_move
    }

    pub(super) fn action(&self, power: Power) -> Action {
        self.named[power.base].action.power(power.exponent)
    }

    /// The meaning of each word of `moves`.
    pub(super) fn read_all(&self, moves: &str) -> Result<Vec<Power>, PermutationError> {
        let read = |(index, word): (usize, &str)| {
            self.read(word).ok_or_else(|| {
                let word = word.to_owned();
                PermutationError::UnknownMove { word, index }
            })
        };
        moves.split_whitespace().enumerate().map(read).collect()
    }

    /// The longest name that fits wins.
    fn read(&self, word: &str) -> Option<Power> {
        let find = |name, exponent| self.places.get(name).map(|&base| Power { base, exponent });
        if let Some(power) = find(word, 1) {
            return Some(power);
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
            find(name, sign * exponent)
        })
    }

    /// The name and the action of each move of a solution, in move order: the `chosen` ones and their
    /// powers. No two do the same: one that was chosen wins over a power, and else the earlier one.
    pub(super) fn turns(
        &self,
        chosen: &[Power],
        is_quarter_turns: bool,
    ) -> Result<Vec<(String, Action)>, String> {
        let defined: HashSet<_> = chosen.iter().map(|&power| self.action(power)).collect();
        let mut turns = Vec::new();
        let mut seen = HashSet::new();
        for &Power { base, exponent } in chosen {
            let Named { name, action, .. } = &self.named[base];
            let too_many =
                || format!("move {name:?}: with its powers there are over {MAX_TURNS} moves");
            let period = action.effect.order(MAX_TURNS + 1);
            let times = if is_quarter_turns {
                vec![1, -1]
            } else {
                (1..period.ok_or_else(too_many)?).collect()
            };
            let identity = action.effect.identity();
            for time in times {
                let exponent = nearest_to_zero(exponent * time, period);
                let power = action.power(exponent);
                let is_taken = time != 1 && defined.contains(&power);
                if power.effect != identity && !is_taken && seen.insert(power.clone()) {
                    let word = self.spell(name, exponent, period.unwrap_or(0), &power)?;
                    turns.push((word, power));
                }
            }
            if turns.len() > MAX_TURNS {
                return Err(too_many());
            }
        }
        Ok(turns)
    }

    /// A word for a power of the move `name` that is read as its `action`. Beside moves `M1` and `M12`,
    /// `M1` twice is not `M12`, so the exponent moves on by its `period`.
    fn spell(
        &self,
        name: &str,
        exponent: i64,
        period: i64,
        action: &Action,
    ) -> Result<String, String> {
        let exponents = (0..SPELLINGS).flat_map(|n| [exponent + n * period, exponent - n * period]);
        let mut words = exponents.map(|exponent| match exponent {
            1 => name.to_owned(),
            -1 => format!("{name}'"),
            ..-1 => format!("{name}{}'", -exponent),
            _ => format!("{name}{exponent}"),
        });
        let found = words.find(|word| {
            self.read(word)
                .is_some_and(|read| self.action(read) == *action)
        });
        found.ok_or_else(|| format!("move {name:?}: every name for its power {exponent} is taken"))
    }
}

/// The smallest way to write an `exponent` of a move whose `period` may be known.
fn nearest_to_zero(exponent: i64, period: Option<i64>) -> i64 {
    let Some(period) = period else {
        return exponent;
    };
    let rest = exponent.rem_euclid(period);
    if 2 * rest > period {
        rest - period
    } else {
        rest
    }
}
