//! What no move changes, and so tells an unsolvable position without a search.

use super::count::Count;
use super::effect::{Effect, Point};
use super::group::{Chain, Orbit};
use super::meter::Meter;
use super::pieces::{Piece, Stock};
use crate::error::Limit;

pub(super) struct Invariants {
    /// The group, as it acts on the sets whose pieces all differ, and on their orientations unless
    /// some are ignored.
    chain: Chain,
    /// For each set and each of its points, by [`slot`], the first point that its piece can reach.
    regions: Vec<Vec<Option<Point>>>,
}

/// The number of a `point` among those of its set.
fn slot(stock: &Stock, point: Point) -> usize {
    let place = usize::from(point.place - stock.set.first_place);
    place * usize::from(point.orientations) + usize::from(point.twist)
}

impl Invariants {
    pub(super) fn new(
        stocks: &[Stock],
        moves: impl Iterator<Item = Effect>,
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        let mut effects = Vec::new();
        for effect in moves {
            meter.keep(&mut effects, &effect)?;
        }
        let regions = stocks.iter().map(|stock| regions(stock, &effects, meter));
        let regions = regions.collect::<Result<_, _>>()?;
        let identity = Effect(stocks.iter().flat_map(|stock| stock.set.points()).collect());
        for stock in stocks {
            let places = stock.set.places();
            let sources = effects
                .iter_mut()
                .map(|effect| &mut effect.0[places.clone()]);
            if !stock.all_differ() {
                sources.for_each(|sources| sources.copy_from_slice(&identity.0[places.clone()]));
            } else if !stock.is_oriented() {
                sources.flatten().for_each(|source| source.twist = 0);
            }
        }
        let chain = Chain::of(identity, &effects, meter)?;
        meter.free(effects);
        Ok(Self { chain, regions })
    }

    /// The number of positions, if all pieces differ and nothing is ignored.
    pub(super) fn count(&self) -> Count {
        self.chain.order()
    }

    /// Whether a `position` agrees with the solved state in all of them.
    pub(super) fn allow(
        &self,
        stocks: &[Stock],
        position: &[u8],
        meter: &mut Meter,
    ) -> Result<bool, Limit> {
        let mut effect = self.chain.identity.clone();
        for (stock, regions) in stocks.iter().zip(&self.regions) {
            let pieces = stock.set.read(position);
            let solved = stock.seen(&stock.solved);
            if census(stock, regions, &pieces) != census(stock, regions, &solved) {
                return Ok(false);
            } else if !stock.all_differ() {
                continue;
            }
            let is_oriented = stock.is_oriented();
            let homes = &self.chain.identity.0[stock.set.places()];
            for (source, piece) in effect.0[stock.set.places()].iter_mut().zip(pieces) {
                let kind = usize::from(piece.kind);
                *source = homes[kind];
                if is_oriented && let Some((twist, at_home)) = piece.twist.zip(solved[kind].twist) {
                    *source = source.twisted(twist).twisted(source.orientations - at_home);
                }
            }
        }
        self.chain.contains(effect, meter)
    }
}

fn regions(
    stock: &Stock,
    moves: &[Effect],
    meter: &mut Meter,
) -> Result<Vec<Option<Point>>, Limit> {
    let set = stock.set;
    let numbers: Vec<u32> = (0..).take(moves.len()).collect();
    let mut regions = meter.list(None, set.len() * usize::from(set.orientations))?;
    let twists = |home: Point| (0..set.orientations).map(move |twist| home.twisted(twist));
    for root in set.points().flat_map(twists) {
        if regions[slot(stock, root)].is_none() {
            let visit = |point| regions[slot(stock, point)] = Some(root);
            Orbit::explore(root, (moves, &numbers), visit, meter)?.free(meter);
        }
    }
    Ok(regions)
}

/// The kind and the region of each piece, in order. A piece that gains a twist has lost it as a point,
/// and one with no orientation is known by the first place that it can reach.
fn census(
    stock: &Stock,
    regions: &[Option<Point>],
    pieces: &[Piece],
) -> Vec<(u8, Option<(u16, u8)>)> {
    let entry = |(piece, home): (&Piece, Point)| {
        let point = home.twisted(home.orientations - piece.twist.unwrap_or(0));
        let region = regions[slot(stock, point)];
        let name = |first: Point| (first.place, piece.twist.map_or(0, |_| first.twist));
        (piece.kind, region.map(name))
    };
    let mut census: Vec<_> = pieces.iter().zip(stock.set.points()).map(entry).collect();
    census.sort_unstable();
    census
}
