//! Which positions the moves reach, by the Schreier–Sims algorithm (Sims, 1970).
//!
//! A *chain* has a link for each place. Link `i` is about the effects that leave the places before
//! `i` alone, and knows one for each point that they can bring to place `i`: its *orbit*. An effect is
//! in the group if undoing those, link by link, leaves nothing, and the orbits' sizes multiply to the
//! order of the group.

use std::collections::{HashMap, HashSet};

use rand_pcg::{Pcg32, rand_core::Rng};

use super::Count;
use super::effect::{Effect, Point};
use super::pieces::{Piece, Stock};
use crate::collections::FastHash;

/// Proving a chain complete takes the fifth power of the places, and half a second for this many.
const MAX_PROVED: usize = 64;
/// A chain is taken for complete after so many random effects in a row were in it.
const WITNESSES: usize = 100;
/// Random effects are products of at least so many others, which are themselves stirred.
const MIN_STIRRED: usize = 10;

type PointMap<T> = HashMap<Point, T, FastHash>;

/// What no move changes.
pub(super) struct Invariants {
    /// The group, as it acts on the sets whose pieces all differ.
    chain: Chain,
    /// For each point of the other sets, the first one that its piece can reach.
    regions: PointMap<Point>,
}

impl Invariants {
    pub(super) fn new(stocks: &[Stock], moves: &[&Effect]) -> Self {
        let identity = Effect(stocks.iter().flat_map(|s| s.set.points()).collect());
        let mut generators: Vec<Effect> = moves.iter().map(|&effect| effect.clone()).collect();
        let mut regions = PointMap::default();
        for stock in stocks.iter().filter(|stock| !stock.all_differ()) {
            let places = stock.set.places();
            for effect in &mut generators {
                effect.0[places.clone()].copy_from_slice(&identity.0[places.clone()]);
            }
            let twists = |home: Point| (0..home.orientations).map(move |twist| home.twisted(twist));
            for point in stock.set.points().flat_map(twists) {
                if !regions.contains_key(&point) {
                    regions.extend(orbit(point, moves).into_iter().map(|(p, _)| (p, point)));
                }
            }
        }
        Self {
            chain: Chain::of(identity, &generators),
            regions,
        }
    }

    /// The number of positions of the sets whose pieces all differ.
    pub(super) fn count(&self) -> Count {
        Count::product(self.chain.links.iter().map(|link| link.orbit.len()))
    }

    /// Whether a valid `position` agrees with the solved state in all of them.
    pub(super) fn allow(&self, stocks: &[Stock], position: &[u8]) -> bool {
        let mut effect = self.chain.identity.clone();
        for stock in stocks {
            let pieces = stock.set.read(position);
            if !stock.all_differ() {
                let mut homes = self.census(stock, &stock.solved);
                for entry in self.census(stock, &pieces) {
                    match homes.iter().position(|&home| home == entry) {
                        Some(place) => homes.swap_remove(place),
                        None => return false,
                    };
                }
                continue;
            }
            let homes = &self.chain.identity.0[stock.set.places()];
            for (source, piece) in effect.0[stock.set.places()].iter_mut().zip(pieces) {
                let home = homes[usize::from(piece.kind)];
                let solved = stock.solved[usize::from(piece.kind)];
                *source = home
                    .twisted(piece.twist)
                    .twisted(home.orientations - solved.twist);
            }
        }
        self.chain.sift(effect, 0).is_none()
    }

    /// The kind and the region of each piece. A piece that gains a twist has lost it as a point.
    fn census(&self, stock: &Stock, pieces: &[Piece]) -> Vec<(u8, Point)> {
        let entry = |(piece, point): (&Piece, Point)| {
            let point = point.twisted(point.orientations - piece.twist);
            (piece.kind, self.regions[&point])
        };
        pieces.iter().zip(stock.set.points()).map(entry).collect()
    }
}

/// The points that `effects` lead to from `root`, nearest first, each with the last effect on the way.
fn orbit(root: Point, effects: &[&Effect]) -> Vec<(Point, usize)> {
    let mut orbit = vec![(root, 0)];
    let mut seen: HashSet<Point, FastHash> = [root].into_iter().collect();
    let mut next = 0;
    while let Some(&(point, _)) = orbit.get(next) {
        for (index, effect) in effects.iter().enumerate() {
            if seen.insert(effect.source(point)) {
                orbit.push((effect.source(point), index));
            }
        }
        next += 1;
    }
    orbit
}

/// Makes random products of some effects, by product replacement (Celler et al., 1995).
struct Stirrer {
    pool: Vec<Effect>,
    product: Effect,
    random: Pcg32,
}

impl Stirrer {
    fn new(identity: &Effect, mut pool: Vec<Effect>) -> Self {
        pool.resize(pool.len().max(MIN_STIRRED), identity.clone());
        Self {
            pool,
            product: identity.clone(),
            random: Pcg32::new(0, 0),
        }
    }

    fn next(&mut self) -> Effect {
        let len = self.pool.len();
        for stirred in 0..len {
            let other = (stirred + 1 + self.random.next_u32() as usize % (len - 1)) % len;
            self.pool[stirred] = self.pool[stirred].then(&self.pool[other]);
            if self.random.next_u32().is_multiple_of(2) {
                self.product = self.product.then(&self.pool[stirred]);
            }
        }
        self.product.clone()
    }
}

struct Link {
    /// The generators that leave the earlier places alone, and not this one.
    own: Vec<usize>,
    /// For each point, a generator that takes it a step nearer to this link's place, untwisted.
    orbit: PointMap<usize>,
}

struct Chain {
    identity: Effect,
    /// They come in pairs, so the inverse of number `n` is number `n ^ 1`.
    generators: Vec<Effect>,
    links: Vec<Link>,
}

impl Chain {
    fn trivial(identity: Effect) -> Self {
        let link = |&home: &Point| Link {
            own: Vec::new(),
            orbit: [(home, 0)].into_iter().collect(),
        };
        Self {
            links: identity.0.iter().map(link).collect(),
            generators: Vec::new(),
            identity,
        }
    }

    /// The chain of the group that the `moves` make.
    fn of(identity: Effect, moves: &[Effect]) -> Self {
        let mut random = Stirrer::new(&identity, moves.to_vec());
        let mut chain = Self::guess(identity, &mut random);
        let mut streak = 0;
        while streak < WITNESSES {
            streak = if chain.add(random.next()) {
                0
            } else {
                streak + 1
            };
        }
        let is_proved = chain.links.len() <= MAX_PROVED;
        if is_proved {
            chain = chain.thinned();
        }
        for effect in moves {
            while chain.add(effect.clone()) {}
        }
        while is_proved && let Some(missing) = chain.find_missing() {
            chain.add(missing);
        }
        chain
    }

    /// Most of the chain, in one pass. A few random effects grow each link, and what is left of them
    /// grows the next.
    fn guess(identity: Effect, random: &mut Stirrer) -> Self {
        let seeds = (0..2 * MIN_STIRRED).map(|_| random.next());
        let mut sample = Stirrer::new(&identity, seeds.skip(MIN_STIRRED).collect());
        let mut chain = Self::trivial(identity);
        for place in 0..chain.links.len() {
            // With three generators, each point is a few steps from the place.
            let mut products = vec![sample.next(), sample.next(), sample.next()];
            products.retain(|product| product.0[place] != chain.identity.0[place]);
            chain.grow(place, products);
            for effect in sample.pool.iter_mut().chain([&mut sample.product]) {
                while !chain.undo(place, effect) {
                    chain.grow(place, vec![effect.clone()]);
                }
            }
        }
        chain
    }

    /// The same group from fewer generators, each of which a proof has to try. From the last link up,
    /// a link needs about one.
    fn thinned(&self) -> Self {
        let mut thin = Self::trivial(self.identity.clone());
        for &number in self.links.iter().rev().flat_map(|link| &link.own) {
            while thin.add(self.generators[number].clone()) {}
        }
        thin
    }

    /// Makes `effect`, which leaves the earlier places alone, leave this `place` alone too. Says
    /// whether the link could do that.
    fn undo(&self, place: usize, effect: &mut Effect) -> bool {
        while effect.0[place] != self.identity.0[place] {
            let Some(&step) = self.links[place].orbit.get(&effect.0[place]) else {
                return false;
            };
            let step = &self.generators[step];
            for point in &mut effect.0[place..] {
                *point = step.source(*point);
            }
        }
        true
    }

    /// Undoes `effect` link by link, from the `first`. If a link cannot, gives it and what is left.
    fn sift(&self, mut effect: Effect, first: usize) -> Option<(usize, Effect)> {
        let place = (first..self.links.len()).find(|&place| !self.undo(place, &mut effect))?;
        Some((place, effect))
    }

    /// Grows the first link that cannot undo `effect`, and says whether there was one.
    fn add(&mut self, effect: Effect) -> bool {
        let missing = self.sift(effect, 0);
        missing
            .map(|(place, rest)| self.grow(place, vec![rest]))
            .is_some()
    }

    fn grow(&mut self, place: usize, generators: Vec<Effect>) {
        for generator in generators {
            let number = self.generators.len();
            self.generators.extend([generator.inverse(), generator]);
            self.links[place].own.extend([number, number + 1]);
        }
        let numbers: Vec<usize> = self.generators_from(place).collect();
        let effects: Vec<_> = numbers.iter().map(|&n| &self.generators[n]).collect();
        let orbit = orbit(self.identity.0[place], &effects).into_iter();
        let steps = orbit
            .skip(1)
            .map(|(point, last)| (point, numbers[last] ^ 1));
        self.links[place].orbit.extend(steps);
    }

    fn generators_from(&self, place: usize) -> impl Iterator<Item = usize> {
        self.links[place..]
            .iter()
            .flat_map(|link| &link.own)
            .copied()
    }

    /// An effect that the generators make and the chain lacks. By Schreier's lemma there is none if
    /// each link holds the product of each of its generators with the effect of each of its points.
    fn find_missing(&self) -> Option<Effect> {
        for (place, link) in self.links.iter().enumerate().rev() {
            for mut point in link.orbit.keys().copied() {
                let mut way = self.identity.clone();
                while point != self.identity.0[place] {
                    let step = link.orbit[&point];
                    way = way.then(&self.generators[step ^ 1]);
                    point = self.generators[step].source(point);
                }
                for number in self.generators_from(place).filter(|number| number % 2 == 0) {
                    if let Some((_, rest)) = self.sift(self.generators[number].then(&way), place) {
                        return Some(rest);
                    }
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::{Chain, Effect, Point};

    /// Random effects nearly always complete a chain, which leaves the proof nothing to show.
    #[test]
    fn the_proof_alone_completes_a_chain() {
        let effect = |sources: [u16; 6], twist| {
            let point = |place| Point {
                place,
                twist: if place == 0 { twist } else { 0 },
                orientations: 3,
            };
            Effect(sources.map(point).to_vec())
        };
        let mut chain = Chain::trivial(effect([0, 1, 2, 3, 4, 5], 0));
        chain.add(effect([1, 2, 3, 4, 5, 0], 0));
        chain.add(effect([1, 0, 2, 3, 4, 5], 1));
        let order = |chain: &Chain| chain.links.iter().map(|l| l.orbit.len()).product::<usize>();
        assert!(order(&chain) < 720);
        while let Some(missing) = chain.find_missing() {
            assert!(chain.add(missing));
        }
        assert_eq!(order(&chain), 720 * 729);
    }
}
