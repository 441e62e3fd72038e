//! Distances packed into words, at 4, 8, 16, 32 or 64 bits each.

use std::hint::select_unpredictable;
use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::budget::Budget;
use crate::collections::prefetch;
use crate::error::Limit;
use crate::puzzle::Cost;

/// What an entry without a distance reads as. It is stored with all its bits set.
pub(super) const UNREACHED: Cost = Cost::MAX;

/// Allocation looks at the clock after filling so many words, which takes about a millisecond.
const FILL_WORDS: usize = 1 << 18;

/// The size of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Width {
    /// The logarithm of its bits.
    log: u32,
    /// All its bits set.
    mask: u64,
}

impl Width {
    const LOGS: RangeInclusive<u32> = 2..=u64::BITS.ilog2();
    const NARROWEST: Self = Self::new(*Self::LOGS.start());
    const WIDEST: Self = Self::new(*Self::LOGS.end());

    const fn new(log: u32) -> Self {
        let mask = u64::MAX >> (u64::BITS - (1 << log));
        Self { log, mask }
    }

    /// The narrowest that holds `distance`.
    pub(super) fn holding(distance: Cost) -> Self {
        let mut widths = Self::LOGS.map(Self::new);
        widths.find(|w| w.holds(distance)).unwrap_or(Self::WIDEST)
    }

    #[inline]
    pub(super) fn holds(self, distance: Cost) -> bool {
        distance < self.mask
    }

    pub(super) fn bits(self) -> u32 {
        1 << self.log
    }

    /// The words that `len` entries take.
    pub(super) fn words(self, len: usize) -> usize {
        len.div_ceil(self.per_word())
    }

    #[inline]
    fn per_word(self) -> usize {
        1 << (Self::WIDEST.log - self.log)
    }

    #[inline]
    fn place(self, index: usize) -> EntryPlace {
        EntryPlace((index as u64) << self.log)
    }
}

/// Where an entry of a table is.
#[derive(Clone, Copy, Debug)]
pub struct EntryPlace(u64);

impl EntryPlace {
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "the words are in memory")]
    fn word(self) -> usize {
        (self.0 / u64::from(u64::BITS)) as usize
    }

    #[inline]
    fn shift(self) -> u64 {
        self.0 % u64::from(u64::BITS)
    }
}

/// An array of distances that threads can lower together.
pub(super) struct Entries {
    len: usize,
    width: Width,
    words: Vec<AtomicU64>,
}

impl Entries {
    pub(super) fn from_words(len: usize, width: Width, words: Vec<AtomicU64>) -> Self {
        debug_assert_eq!(words.len(), width.words(len));
        Self { len, width, words }
    }

    /// `len` entries, all [`UNREACHED`].
    pub(super) fn new(len: usize, width: Width, budget: &mut Budget) -> Result<Self, Limit> {
        Self::filled(len, width, |_| u64::MAX, budget)
    }

    /// Changes the width to another that holds all the distances.
    pub(super) fn repack(&mut self, width: Width, budget: &mut Budget) -> Result<(), Limit> {
        let word = |word: usize| {
            let indices = (word * width.per_word()..self.len).take(width.per_word());
            let cleared =
                |index| (!self.view().get(index) & width.mask) << width.place(index).shift();
            !indices.map(cleared).sum::<u64>()
        };
        let repacked = Self::filled(self.len, width, word, budget)?;
        budget.memory.free(std::mem::replace(self, repacked).words);
        Ok(())
    }

    fn filled(
        len: usize,
        width: Width,
        word: impl Fn(usize) -> u64,
        budget: &mut Budget,
    ) -> Result<Self, Limit> {
        let count = width.words(len);
        let mut words = budget.memory.table(count)?;
        while words.len() < count {
            budget.watch.without_callback().report_built(0.0)?;
            let next = (words.len()..count).take(FILL_WORDS);
            words.extend(next.map(|at| AtomicU64::new(word(at))));
        }
        Ok(Self::from_words(len, width, words))
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn width(&self) -> Width {
        self.width
    }

    pub(super) fn words(&self) -> impl ExactSizeIterator<Item = u64> {
        self.words.iter().map(|word| word.load(Relaxed))
    }

    #[inline]
    pub(super) fn view(&self) -> View<'_> {
        let (words, width) = (&self.words[..], self.width);
        View { words, width }
    }
}

/// What reading and lowering entries takes, as a value that a loop can keep in registers.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    words: &'a [AtomicU64],
    width: Width,
}

impl View<'_> {
    /// Compiles `work` apart for the usual width, whose shifts and masks then are constants.
    #[inline]
    pub(super) fn specialise<T>(self, work: impl Fn(Self) -> T) -> T {
        if self.width == Width::NARROWEST {
            let width = Width::NARROWEST;
            work(Self { width, ..self })
        } else {
            work(self)
        }
    }

    #[inline]
    pub(super) fn holds(self, distance: Cost) -> bool {
        self.width.holds(distance)
    }

    /// Begins to fetch an entry, and says where it is.
    #[inline]
    pub(super) fn prefetch(self, index: usize) -> EntryPlace {
        let place = self.width.place(index);
        prefetch(self.words, place.word());
        place
    }

    #[inline]
    pub(super) fn get(self, index: usize) -> Cost {
        self.read(self.width.place(index))
    }

    #[inline]
    pub(super) fn read(self, place: EntryPlace) -> Cost {
        let stored = self.words[place.word()].load(Relaxed) >> place.shift() & self.width.mask;
        select_unpredictable(stored == self.width.mask, UNREACHED, stored)
    }

    /// Whether there is such an entry and it has this distance, which must fit.
    #[inline]
    pub(super) fn is_at(self, index: usize, distance: Cost) -> bool {
        let place = self.width.place(index);
        let word = self.words.get(place.word());
        word.is_some_and(|word| word.load(Relaxed) >> place.shift() & self.width.mask == distance)
    }

    /// Lowers an entry to `distance`, which must fit, unless it is as low already. Says whether it
    /// did.
    #[inline]
    pub(super) fn lower(self, index: usize, distance: Cost) -> bool {
        let place = self.width.place(index);
        let lowered = |old| self.lowered(old, place.shift(), distance);
        (self.words[place.word()].fetch_update(Relaxed, Relaxed, lowered)).is_ok()
    }

    /// [`lower`](Self::lower), for a thread that has the entry's word to itself.
    #[inline]
    pub(super) fn lower_alone(self, index: usize, distance: Cost) -> bool {
        let place = self.width.place(index);
        let word = &self.words[place.word()];
        let lowered = self.lowered(word.load(Relaxed), place.shift(), distance);
        lowered.inspect(|&new| word.store(new, Relaxed)).is_some()
    }

    #[inline]
    fn lowered(self, word: u64, shift: u64, distance: Cost) -> Option<u64> {
        debug_assert!(self.width.holds(distance));
        let stored = word >> shift & self.width.mask;
        (distance < stored).then(|| word - ((stored - distance) << shift))
    }

    /// Calls `visit` with each of the `indices`, which must begin with a word, whose entry is among
    /// the `distances`. It compares all the entries of a word at once.
    #[inline]
    pub(super) fn find(
        self,
        indices: Range<usize>,
        distances: RangeInclusive<Cost>,
        mut visit: impl FnMut(usize),
    ) {
        let mut first = indices.start;
        for marks in self.marks(indices.clone(), distances) {
            let found = ones(marks).map(|bit| first + (bit >> self.width.log));
            found
                .filter(|&index| index < indices.end)
                .for_each(&mut visit);
            first += self.width.per_word();
        }
    }

    /// How many of the `indices`, which must begin with a word, are at `distance`.
    pub(super) fn count(self, indices: Range<usize>, distance: Cost) -> usize {
        let marks = self.marks(indices, distance..=distance);
        marks.map(|marks| marks.count_ones() as usize).sum()
    }

    /// For each word, the highest bit of each of its entries that is among the `distances`.
    #[inline]
    fn marks(
        self,
        indices: Range<usize>,
        distances: RangeInclusive<Cost>,
    ) -> impl Iterator<Item = u64> {
        let width = self.width;
        let lows = u64::MAX / width.mask;
        let highs = lows << (width.bits() - 1);
        // The low bits are subtracted without a borrow, and decide where the high bits are equal.
        let at_least = move |a: u64, b: u64| a & !b | !(a ^ b) & ((a | highs) - (b & !highs));
        let (least, most) = distances.into_inner();
        let most = match most {
            UNREACHED => width.mask,
            _ => most.min(width.mask - 1),
        };
        let (least, most) = (least.min(width.mask) * lows, most * lows);

        debug_assert_eq!(width.place(indices.start).shift(), 0);
        let words = &self.words[width.words(indices.start)..width.words(indices.end)];
        let words = words.iter().map(|word| word.load(Relaxed));
        words.map(move |word| at_least(word, least) & at_least(most, word) & highs)
    }
}

/// The positions of the bits that are set.
#[inline]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(lowest as usize)
    })
}
