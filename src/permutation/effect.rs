//! What a sequence of moves does: an element of the puzzle's group.

/// A place, numbered through all sets, with one of the orientations that its set has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Point {
    pub place: u16,
    pub twist: u8,
    pub orientations: u8,
}

impl Point {
    /// Turned further by a `twist` of at most its number of orientations.
    #[inline]
    pub(super) fn twisted(self, twist: u8) -> Self {
        let sum = self.twist + twist;
        let twist = sum.min(sum.wrapping_sub(self.orientations));
        Self { twist, ..self }
    }
}

/// For each place, where its piece comes from and what it gains in orientation on the way.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Effect(pub Vec<Point>);

impl Effect {
    /// The effect of no move, on the same places.
    pub(super) fn identity(&self) -> Self {
        let home = |(place, point): (u16, &Point)| Point {
            place,
            twist: 0,
            ..*point
        };
        Self((0..).zip(&self.0).map(home).collect())
    }

    /// Where the piece at `point` comes from. This is how the group acts on points.
    #[inline]
    pub(super) fn source(&self, point: Point) -> Point {
        self.0[usize::from(point.place)].twisted(point.twist)
    }

    /// This effect and then the `next`.
    pub(super) fn then(&self, next: &Self) -> Self {
        Self(next.0.iter().map(|&point| self.source(point)).collect())
    }

    /// How many times it must be repeated to change nothing, unless that is over `most`.
    pub(super) fn order(&self, most: usize) -> Option<i64> {
        let mut order = 1;
        let mut is_seen = vec![false; self.0.len()];
        for home in self.identity().0 {
            if is_seen[usize::from(home.place)] {
                continue;
            }
            let mut period = 0;
            let mut point = home;
            while period == 0 || point != home {
                point = self.source(point);
                is_seen[usize::from(point.place)] = true;
                period += 1;
            }
            order = (order..=most)
                .step_by(order)
                .find(|times| times % period == 0)?;
        }
        order.try_into().ok()
    }

    pub(super) fn inverse(&self) -> Self {
        let mut inverse = self.identity();
        for (home, from) in self.identity().0.into_iter().zip(&self.0) {
            inverse.0[usize::from(from.place)] = home.twisted(from.orientations - from.twist);
        }
        inverse
    }

    pub(super) fn power(&self, exponent: i64) -> Self {
        match exponent {
            ..0 => self.inverse().power(-exponent),
            0 => self.identity(),
            1 => self.clone(),
            _ if exponent % 2 == 0 => self.then(self).power(exponent / 2),
            _ => self.then(&self.power(exponent - 1)),
        }
    }
}

/// What a move does, with all that decides where it is legal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Action {
    pub effect: Effect,
    /// For each place, whether the move spins its piece although that has only one orientation. All
    /// places of a cycle agree, so that every power spins the same ones.
    pub spins: Vec<bool>,
}

impl Action {
    pub(super) fn new(effect: Effect, mut spins: Vec<bool>) -> Self {
        spins.resize(effect.0.len(), false);
        for mut place in 0..spins.len() {
            while spins[place] && !spins[usize::from(effect.0[place].place)] {
                place = effect.0[place].place.into();
                spins[place] = true;
            }
        }
        Self { effect, spins }
    }

    /// Whether it shifts, twists or spins the piece in a `place`.
    #[inline]
    pub(super) fn touches(&self, place: usize) -> bool {
        let source = self.effect.0[place];
        usize::from(source.place) != place || source.twist > 0 || self.spins[place]
    }

    pub(super) fn touches_as(&self, other: &Self) -> bool {
        (0..self.spins.len()).all(|place| self.touches(place) == other.touches(place))
    }

    /// This action and then the `next`.
    pub(super) fn then(&self, next: &Self) -> Self {
        let sources = next.effect.0.iter().zip(&next.spins);
        let spins = sources.map(|(source, &spins)| spins || self.spins[usize::from(source.place)]);
        Self::new(self.effect.then(&next.effect), spins.collect())
    }

    pub(super) fn power(&self, exponent: i64) -> Self {
        Self {
            effect: self.effect.power(exponent),
            spins: self.spins.clone(),
        }
    }
}
