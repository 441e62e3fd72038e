//! The group that some moves make, by the Schreier–Sims algorithm (Sims, 1970).
//!
//! A *chain* has a link for each place. Link `i` is about the effects that leave the places before
//! `i` alone, and knows one for each point that they can bring to place `i`: its *orbit*. An effect is
//! in the group if undoing those, link by link, leaves nothing, and the orbits' sizes multiply to the
//! order of the group.

use rand_pcg::{Pcg32, rand_core::Rng};

use super::count::Count;
use super::effect::{Effect, Point};
use super::meter::Meter;
use crate::error::Limit;

/// Proving a chain complete takes the fifth power of the places, which is too long for more.
const MAX_PROVED: usize = 64;
/// A chain is taken for complete after so many random effects in a row were in it.
const WITNESSES: usize = 100;
/// Random effects are products of at least so many others, which are themselves stirred.
const MIN_STIRRED: usize = 10;

/// The points that some effects lead to from a root, which is in the first of their places.
pub(super) struct Orbit {
    root: Point,
    /// By the [`slot`] of each point, the effect that first led there. Empty if there is only the root.
    ways: Vec<u32>,
    len: usize,
}

/// The way to a point that is not in the orbit.
const UNREACHED: u32 = u32::MAX;

/// The number of a `point` among those of its set from the place of `root` on.
#[inline]
fn slot(root: Point, point: Point) -> usize {
    usize::from(point.place - root.place) * usize::from(root.orientations)
        + usize::from(point.twist)
}

impl Orbit {
    fn trivial(root: Point) -> Self {
        Self {
            root,
            ways: Vec::new(),
            len: 1,
        }
    }

    /// Goes out from `root` by the effects with these `numbers`, and tells `visit` of each point.
    pub(super) fn explore(
        root: Point,
        (effects, numbers): (&[Effect], &[u32]),
        mut visit: impl FnMut(Point),
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        let places = effects
            .first()
            .map_or(1, |effect| effect.0.len() - usize::from(root.place));
        let slots = places.min(u8::MAX.into()) * usize::from(root.orientations);
        let mut ways = meter.list(UNREACHED, slots)?;
        ways[slot(root, root)] = 0;
        let mut points = Vec::new();
        meter.budget.memory.push(&mut points, root)?;
        let mut len = 0;
        while let Some(&point) = points.get(len) {
            len += 1;
            visit(point);
            meter.spend(numbers.len())?;
            for &number in numbers {
                let next = effects[number as usize].source(point);
                if ways[slot(root, next)] == UNREACHED {
                    ways[slot(root, next)] = number;
                    meter.budget.memory.push(&mut points, next)?;
                }
            }
        }
        meter.budget.memory.free(points);
        Ok(Self { root, ways, len })
    }

    pub(super) fn free(self, meter: &mut Meter) {
        meter.budget.memory.free(self.ways);
    }

    /// The number of the effect that led to a `point` other than the root.
    #[inline]
    fn way(&self, point: Point) -> Option<usize> {
        let way = *self.ways.get(slot(self.root, point))?;
        (way != UNREACHED).then_some(way as usize)
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        let root = self.root;
        let twists = move |place| {
            (0..root.orientations).map(move |twist| Point {
                place,
                twist,
                ..root
            })
        };
        let slots = (root.place..).flat_map(twists).zip(&self.ways);
        slots.filter_map(|(point, &way)| (way != UNREACHED).then_some(point))
    }
}

/// Makes random products of some effects, by product replacement (Celler et al., 1995).
struct Stirrer {
    /// The last is the product so far.
    pool: Vec<Effect>,
    random: Pcg32,
}

impl Stirrer {
    fn new(identity: &Effect, effects: &[Effect], meter: &mut Meter) -> Result<Self, Limit> {
        let mut pool = Vec::new();
        for index in 0..=effects.len().max(MIN_STIRRED) {
            meter.keep(&mut pool, effects.get(index).unwrap_or(identity))?;
        }
        let random = Pcg32::new(0, 0);
        Ok(Self { pool, random })
    }

    fn next(&mut self, meter: &mut Meter) -> Result<Effect, Limit> {
        let pool = &mut self.pool;
        let len = pool.len() - 1;
        for stirred in 0..len {
            let other = (stirred + 1 + self.random.next_u32() as usize % (len - 1)) % len;
            pool[stirred] = meter.product(&pool[stirred], &pool[other])?;
            if self.random.next_u32().is_multiple_of(2) {
                pool[len] = meter.product(&pool[len], &pool[stirred])?;
            }
        }
        Ok(pool[len].clone())
    }

    fn take(&mut self, count: usize, meter: &mut Meter) -> Result<Vec<Effect>, Limit> {
        (0..count).map(|_| self.next(meter)).collect()
    }
}

struct Link {
    /// The generators that leave the earlier places alone, and not this one.
    own: Vec<u32>,
    orbit: Orbit,
}

pub(super) struct Chain {
    pub identity: Effect,
    /// They come in pairs, so the inverse of number `n` is number `n ^ 1`.
    generators: Vec<Effect>,
    links: Vec<Link>,
}

impl Chain {
    /// The chain of the group that the `moves` make.
    pub(super) fn of(identity: Effect, moves: &[Effect], meter: &mut Meter) -> Result<Self, Limit> {
        let mut random = Stirrer::new(&identity, moves, meter)?;
        let mut chain = Self::guess(identity, &mut random, meter)?;
        let mut streak = 0;
        while streak < WITNESSES {
            let has_grown = chain.add(random.next(meter)?, meter)?;
            streak = if has_grown { 0 } else { streak + 1 };
        }
        meter.free(random.pool);
        let is_proved = chain.links.len() <= MAX_PROVED;
        if is_proved {
            chain = chain.thinned(meter)?;
        }
        for effect in moves {
            while chain.add(effect.clone(), meter)? {}
        }
        while is_proved && let Some(missing) = chain.find_missing(meter)? {
            chain.add(missing, meter)?;
        }
        Ok(chain)
    }

    pub(super) fn order(&self) -> Count {
        Count::product(self.links.iter().map(|link| link.orbit.len))
    }

    pub(super) fn contains(&self, effect: Effect, meter: &mut Meter) -> Result<bool, Limit> {
        Ok(self.sift(effect, 0, meter)?.is_none())
    }

    fn trivial(identity: Effect) -> Self {
        let link = |&home: &Point| Link {
            own: Vec::new(),
            orbit: Orbit::trivial(home),
        };
        Self {
            links: identity.0.iter().map(link).collect(),
            generators: Vec::new(),
            identity,
        }
    }

    /// Most of the chain, in one pass. A few random effects grow each link, and what is left of them
    /// grows the next.
    fn guess(identity: Effect, random: &mut Stirrer, meter: &mut Meter) -> Result<Self, Limit> {
        let seeds = random.take(2 * MIN_STIRRED, meter)?;
        let mut sample = Stirrer::new(&identity, &seeds[MIN_STIRRED..], meter)?;
        let mut chain = Self::trivial(identity);
        for place in 0..chain.links.len() {
            // With three generators, each point is a few steps from the place.
            let mut products = sample.take(3, meter)?;
            products.retain(|product| product.0[place] != chain.identity.0[place]);
            if !products.is_empty() {
                chain.grow(place, &products, meter)?;
            }
            for effect in &mut sample.pool {
                while !chain.undo(place, effect, meter)? {
                    chain.grow(place, std::slice::from_ref(effect), meter)?;
                }
            }
        }
        meter.free(sample.pool);
        Ok(chain)
    }

    /// The same group from fewer generators, each of which a proof has to try. From the last link up,
    /// a link needs about one.
    fn thinned(self, meter: &mut Meter) -> Result<Self, Limit> {
        let mut thin = Self::trivial(self.identity);
        for link in self.links.into_iter().rev() {
            link.orbit.free(meter);
            for number in link.own {
                while thin.add(self.generators[number as usize].clone(), meter)? {}
            }
        }
        meter.free(self.generators);
        Ok(thin)
    }

    /// Makes `effect`, which leaves the earlier places alone, leave this `place` alone too. Says
    /// whether the link could do that.
    fn undo(&self, place: usize, effect: &mut Effect, meter: &mut Meter) -> Result<bool, Limit> {
        while effect.0[place] != self.identity.0[place] {
            let Some(way) = self.links[place].orbit.way(effect.0[place]) else {
                return Ok(false);
            };
            meter.spend(effect.0.len() - place)?;
            let back = &self.generators[way ^ 1];
            for point in &mut effect.0[place..] {
                *point = back.source(*point);
            }
        }
        Ok(true)
    }

    /// Undoes `effect` link by link, from the `first`. If a link cannot, gives it and what is left.
    fn sift(
        &self,
        mut effect: Effect,
        first: usize,
        meter: &mut Meter,
    ) -> Result<Option<(usize, Effect)>, Limit> {
        for place in first..self.links.len() {
            if !self.undo(place, &mut effect, meter)? {
                return Ok(Some((place, effect)));
            }
        }
        Ok(None)
    }

    /// Grows the first link that cannot undo `effect`, and says whether there was one.
    fn add(&mut self, effect: Effect, meter: &mut Meter) -> Result<bool, Limit> {
        let Some((place, rest)) = self.sift(effect, 0, meter)? else {
            return Ok(false);
        };
        self.grow(place, &[rest], meter)?;
        Ok(true)
    }

    fn grow(
        &mut self,
        place: usize,
        generators: &[Effect],
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        for generator in generators {
            let number = u32::try_from(self.generators.len()).or(Err(Limit::Memory))?;
            meter.keep(&mut self.generators, &generator.inverse())?;
            meter.keep(&mut self.generators, generator)?;
            self.links[place].own.extend([number, number + 1]);
        }
        let numbers: Vec<_> = self.generators_from(place).collect();
        let root = self.identity.0[place];
        let orbit = Orbit::explore(root, (&self.generators, &numbers), |_| {}, meter)?;
        std::mem::replace(&mut self.links[place].orbit, orbit).free(meter);
        Ok(())
    }

    fn generators_from(&self, place: usize) -> impl Iterator<Item = u32> {
        let links = self.links[place..].iter();
        links.flat_map(|link| &link.own).copied()
    }

    /// An effect that the generators make and the chain lacks. By Schreier's lemma there is none if
    /// each link holds the product of each of its generators with the effect of each of its points.
    fn find_missing(&self, meter: &mut Meter) -> Result<Option<Effect>, Limit> {
        for (place, Link { orbit, .. }) in self.links.iter().enumerate().rev() {
            for mut point in orbit.points() {
                let mut whole_way = self.identity.clone();
                while let Some(way) = orbit.way(point).filter(|_| point != orbit.root) {
                    whole_way = meter.product(&whole_way, &self.generators[way])?;
                    point = self.generators[way ^ 1].source(point);
                }
                for number in self.generators_from(place).filter(|number| number % 2 == 0) {
                    let product = meter.product(&self.generators[number as usize], &whole_way)?;
                    if let Some((_, rest)) = self.sift(product, place, meter)? {
                        return Ok(Some(rest));
                    }
                }
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::{Chain, Effect, Meter, Point};
    use crate::budget::{Budget, Limits};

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
        let mut budget = Budget::new(&Limits::NONE);
        let meter = &mut Meter::new(&mut budget, u64::MAX);
        let mut chain = Chain::trivial(effect([0, 1, 2, 3, 4, 5], 0));
        chain.add(effect([1, 2, 3, 4, 5, 0], 0), meter).unwrap();
        chain.add(effect([1, 0, 2, 3, 4, 5], 1), meter).unwrap();
        assert!(chain.order().to_u128().unwrap() < 720);
        while let Some(missing) = chain.find_missing(meter).unwrap() {
            assert!(chain.add(missing, meter).unwrap());
        }
        assert_eq!(chain.order().to_u128(), Some(720 * 729));
    }
}
