//! [`Cycles`]: a move as its author writes it.

use super::effect::{Action, Point};
use super::pieces::{MAX_PIECES, Set, Stock};

/// What a move does to some pieces of one set, from [`Set::cycle`] or [`Set::permutation`].
#[derive(Clone, Debug)]
#[must_use = "cycles do nothing until they are given to a definition"]
pub struct Cycles {
    pub(super) set: Set,
    /// A list of over [`MAX_PIECES`] is wrong in any case, so no more of it is read.
    places: Vec<usize>,
    twists: Vec<usize>,
    /// Whether the places are the sources of all places, and not one cycle.
    are_sources: bool,
}

impl Set {
    /// The piece in each of these places goes to the next, and the last to the first. A cycle of one
    /// place can [twist](Cycles::twist) a piece where it is.
    pub fn cycle(self, places: impl IntoIterator<Item = usize>) -> Cycles {
        Cycles {
            set: self,
            places: places.into_iter().take(MAX_PIECES).collect(),
            twists: Vec::new(),
            are_sources: false,
        }
    }

    /// All cycles of the set at once: place `i` takes the piece from place `sources[i]`.
    pub fn permutation(self, sources: impl IntoIterator<Item = usize>) -> Cycles {
        Cycles {
            are_sources: true,
            ..self.cycle(sources)
        }
    }
}

impl Cycles {
    /// What each piece gains in orientation, by the place that it *leaves*: in the order of a
    /// [cycle](Set::cycle)'s places, or from place 0 on for a [permutation](Set::permutation).
    ///
    /// In a set of one orientation, any amount but 0 changes nothing, and yet counts as moving the
    /// piece where it is [glued](super::Definition::glue). That suits the centres of a bandaged cube.
    pub fn twist(mut self, amounts: impl IntoIterator<Item = usize>) -> Self {
        self.twists = amounts.into_iter().take(MAX_PIECES).collect();
        self
    }

    /// Enters them in `action`. No piece may leave a place that `is_left` already.
    pub(super) fn enter(
        &self,
        stock: &Stock,
        action: &mut Action,
        is_left: &mut [bool],
    ) -> Result<(), String> {
        let given = self.places.len();
        let len = self.set.len();
        if self.are_sources && given != len {
            return Err(stock.blame(&format!("{given} pieces for {len} places")));
        }
        let is_left = &mut is_left[self.set.places()];
        for &place in &self.places {
            let fault = match is_left.get_mut(place).map(|is| std::mem::replace(is, true)) {
                Some(false) => continue,
                Some(true) => "is listed twice".to_owned(),
                None => format!("is not one of its {len}"),
            };
            return Err(stock.blame(&format!("place {place}, counted from 0, {fault}")));
        }
        let is_spin = self.set.orientations == 1;
        let shown = |&twist: &usize| if is_spin { 0 } else { twist };
        let twists: Vec<_> = self.twists.iter().map(shown).collect();
        let twists = stock.twists(&twists, given)?;
        let points: Vec<Point> = self.set.points().collect();
        for (i, &from) in self.places.iter().enumerate() {
            let (to, entry) = if self.are_sources {
                (i, from)
            } else {
                (self.places[(i + 1) % given], i)
            };
            let to = self.set.places().start + to;
            action.effect.0[to] = points[from].twisted(twists[entry]);
            action.spins[to] = is_spin && self.twists.get(entry).is_some_and(|&twist| twist > 0);
        }
        Ok(())
    }
}
