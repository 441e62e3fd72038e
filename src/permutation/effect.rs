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
