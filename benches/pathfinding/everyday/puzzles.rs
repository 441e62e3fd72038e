//! Searches with wide states, lists of roads and very unequal costs.

use fewest::Cost;

use super::rules::Rules;

/// Four kinds of piece, whose steps cost 1, 10, 100 and 1000, sort themselves into four rooms
/// through a hall. A state is the 11 cells of the hall and then the rooms, each from the top.
pub(crate) struct Burrow;

impl Burrow {
    pub(crate) fn state(rooms: &[u8; 16]) -> [u8; 27] {
        std::array::from_fn(|cell| cell.checked_sub(11).map_or(0, |i| rooms[i] - b'@'))
    }
}

impl Rules for Burrow {
    type State = [u8; 27];
    type Move = (u8, u8, u32);
    fn moves(&self, cells: [u8; 27]) -> impl Iterator<Item = Self::Move> {
        let is_clear = |a: usize, b: usize| (a.min(b)..=a.max(b)).all(|x| x == a || cells[x] == 0);
        let mut moves = Vec::new();
        for kind in 1..=4 {
            let (door, base) = (2 * usize::from(kind), 7 + 4 * usize::from(kind));
            let room = &cells[base..base + 4];
            let top = room.iter().take_while(|&&piece| piece == 0).count();
            let is_settled = room.iter().all(|&piece| piece == 0 || piece == kind);
            for x in [0_usize, 1, 3, 5, 7, 9, 10] {
                let price = |piece: u8, depth| {
                    10_u32.pow(u32::from(piece) - 1) * (x.abs_diff(door) + depth) as u32
                };
                if is_settled && cells[x] == kind && is_clear(x, door) {
                    moves.push((x as u8, (base + top - 1) as u8, price(kind, top)));
                } else if !is_settled && is_clear(door, x) {
                    moves.push(((base + top) as u8, x as u8, price(room[top], top + 1)));
                }
            }
        }
        moves.into_iter()
    }
    fn apply(&self, mut cells: [u8; 27], (from, to, _): Self::Move) -> [u8; 27] {
        cells.swap(from.into(), to.into());
        cells
    }
    fn is_goal(&self, cells: [u8; 27]) -> bool {
        cells[11..] == [1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4]
    }
    fn cost(&self, _: [u8; 27], mv: Self::Move) -> Cost {
        mv.2.into()
    }
}

/// For each shape of piece, a bit at each piece's top left cell. A row has five bits, the last a wall.
pub(crate) struct Klotski;

impl Rules for Klotski {
    type State = [u32; 4];
    type Move = (u8, u8, u8);
    fn moves(&self, pieces: [u32; 4]) -> impl Iterator<Item = Self::Move> {
        const SHAPES: [u32; 4] = [0b11_00011, 0b1_00001, 0b11, 0b1];
        let taken: u32 = (0..4).map(|shape| pieces[shape] * SHAPES[shape]).sum();
        let mut moves = Vec::with_capacity(12);
        for shape in 0..4 {
            for from in bits(pieces[shape]) {
                let free = 0b01111_01111_01111_01111_01111 & !taken | SHAPES[shape] << from;
                let fits = bits(SHAPES[shape]).fold(!0, |fits, bit| fits & free >> bit);
                let spread = |at: u32| at | (at << 1 | at >> 1 | at << 5 | at >> 5) & fits;
                moves.extend(
                    bits(spread(spread(1 << from)) ^ 1 << from).map(|to| (shape as u8, from, to)),
                );
            }
        }
        moves.into_iter()
    }
    fn apply(&self, mut pieces: [u32; 4], (shape, from, to): Self::Move) -> [u32; 4] {
        pieces[usize::from(shape)] ^= 1 << from | 1 << to;
        pieces
    }
    fn is_goal(&self, pieces: [u32; 4]) -> bool {
        pieces[0] == 1 << 16
    }
}

/// A lift carries one or two items to the top floor. A chip (low byte) may be with a generator
/// (high byte) only beside its own.
pub(crate) struct Lift;

impl Rules for Lift {
    type State = (u8, [u16; 4]);
    type Move = (u8, u16);
    fn moves(&self, (at, floors): Self::State) -> impl Iterator<Item = (u8, u16)> {
        let is_safe = |floor: u16| floor >> 8 == 0 || (floor & !(floor >> 8)) as u8 == 0;
        let here = floors[usize::from(at)];
        let pairs =
            move |a: u8| bits(u32::from(here) >> a << a).map(move |b| 1_u16 << a | 1_u16 << b);
        let loads = bits(here.into())
            .flat_map(pairs)
            .filter(move |load| is_safe(here ^ load));
        let rides = loads.flat_map(move |load| [(at + 1, load), (at.wrapping_sub(1), load)]);
        rides.filter(move |&(to, load)| to < 4 && is_safe(floors[usize::from(to)] | load))
    }
    fn apply(&self, (at, mut floors): Self::State, (to, load): (u8, u16)) -> Self::State {
        floors[usize::from(at)] ^= load;
        floors[usize::from(to)] ^= load;
        (to, floors)
    }
    fn is_goal(&self, (_, floors): Self::State) -> bool {
        floors[..3] == [0; 3]
    }
}

/// Numbered junctions, with lengths of up to a million.
pub(crate) struct Roads<'a>(pub &'a [Vec<(usize, Cost)>], pub usize);

impl Rules for Roads<'_> {
    type State = usize;
    type Move = (usize, Cost);
    fn moves(&self, at: usize) -> impl Iterator<Item = (usize, Cost)> {
        self.0[at].iter().copied()
    }
    fn apply(&self, _: usize, road: (usize, Cost)) -> usize {
        road.0
    }
    fn is_goal(&self, at: usize) -> bool {
        at == self.1
    }
    fn cost(&self, _: usize, road: (usize, Cost)) -> Cost {
        road.1
    }
}

/// Sort by reversing a stretch, which costs its length.
pub(crate) struct Reversals;

impl Rules for Reversals {
    type State = [u8; 8];
    type Move = (usize, usize);
    fn moves(&self, _: [u8; 8]) -> impl Iterator<Item = (usize, usize)> {
        (0..7).flat_map(|from| (from + 2..=8).map(move |to| (from, to)))
    }
    fn apply(&self, mut row: [u8; 8], (from, to): (usize, usize)) -> [u8; 8] {
        row[from..to].reverse();
        row
    }
    fn is_goal(&self, row: [u8; 8]) -> bool {
        row.is_sorted()
    }
    fn cost(&self, _: [u8; 8], (from, to): (usize, usize)) -> Cost {
        (to - from) as Cost
    }
}

/// The set bits of a word, lowest first.
#[inline]
fn bits(mut word: u32) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as u8)?;
        word &= word - 1;
        Some(bit)
    })
}
