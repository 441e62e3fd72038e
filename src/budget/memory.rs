//! The count of the bytes held. Whatever grows with a search is allocated through it, so that both
//! the memory limit and a refusal by the system come back as errors.

use super::limits::DEFAULT_MEMORY;
use super::owned::owned_bytes;
use super::pages::{self, Block};
use crate::error::Limit;
use crate::puzzle::Puzzle;

/// A vector's first block, which spares a tiny search the steps up to it.
const FIRST_BYTES: usize = 1 << 10;

#[derive(Clone)]
pub(crate) struct Memory {
    limit: usize,
    is_limited: bool,
    held: usize,
    peak: usize,
    was_refused: bool,
}

impl Memory {
    pub(crate) fn new(limit: usize) -> Self {
        Self::within(Some(limit))
    }

    #[inline]
    pub(super) fn within(limit: Option<usize>) -> Self {
        Self {
            limit: limit.unwrap_or(usize::MAX),
            is_limited: limit.is_some(),
            held: 0,
            peak: 0,
            was_refused: false,
        }
    }

    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    pub(crate) fn is_limited(&self) -> bool {
        self.is_limited
    }

    /// The limit that was set, or else the one for those who cannot do without.
    pub(crate) fn limit_or_default(&self) -> usize {
        if self.is_limited {
            self.limit
        } else {
            DEFAULT_MEMORY
        }
    }

    pub(crate) fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
        self.is_limited = true;
    }

    pub(crate) fn held(&self) -> usize {
        self.held
    }

    #[inline]
    pub(crate) fn left(&self) -> usize {
        self.limit.saturating_sub(self.held)
    }

    pub(crate) fn peak(&self) -> usize {
        self.peak
    }

    /// Whether the system has refused an allocation that the limit allowed.
    pub(crate) fn was_refused(&self) -> bool {
        self.was_refused
    }

    /// One of so many equal `parts` of what is left, for a thread.
    pub(super) fn part(&self, parts: usize) -> Self {
        Self::within(self.is_limited.then(|| self.left() / parts))
    }

    /// Counts `new` bytes that others hold in place of `old` ones. What is left stays the same.
    pub(super) fn rebase(&mut self, old: usize, new: usize) {
        let shift = |bytes: usize| bytes.saturating_add(new).saturating_sub(old);
        [self.limit, self.held, self.peak] = [self.limit, self.held, self.peak].map(shift);
    }

    /// Notes that these `parts` were held at once, beside what is held here.
    pub(super) fn note_parts<'p>(&mut self, parts: impl Iterator<Item = &'p Self>) {
        let mut held = self.held;
        for part in parts {
            held = held.saturating_add(part.peak);
            self.was_refused |= part.was_refused;
        }
        self.peak = self.peak.max(held);
    }

    /// What a state owns that is held only for a while. That is not worth measuring without a limit.
    #[inline]
    pub(crate) fn passing_bytes<P: Puzzle>(&self, puzzle: &P, state: &P::State) -> usize {
        if self.is_limited {
            owned_bytes(puzzle, state)
        } else {
            0
        }
    }

    /// Counts what a state owns that is to be kept. Its hash shows no spare capacity, so under a limit a
    /// copy is kept, which has none.
    #[inline]
    pub(crate) fn keep<P: Puzzle>(
        &mut self,
        puzzle: &P,
        state: P::State,
    ) -> Result<P::State, Limit> {
        self.charge(owned_bytes(puzzle, &state))?;
        let is_unmeasured = std::mem::needs_drop::<P::State>() && puzzle.heap_bytes(&state) == 0;
        Ok(if is_unmeasured && self.is_limited {
            state.clone()
        } else {
            state
        })
    }

    /// Counts `bytes` more.
    #[inline]
    pub(crate) fn charge(&mut self, bytes: usize) -> Result<(), Limit> {
        if bytes > self.left() {
            return Err(Limit::Memory);
        }
        self.exchange(0, bytes);
        Ok(())
    }

    #[inline]
    pub(crate) fn refund(&mut self, bytes: usize) {
        self.held = self.held.saturating_sub(bytes);
    }

    /// Counts `new` bytes in place of `old` ones, in a loop that calls [`check`](Self::check) when
    /// it is done.
    #[inline]
    pub(crate) fn exchange(&mut self, old: usize, new: usize) {
        if old != new {
            self.held = self.held.saturating_sub(old).saturating_add(new);
            self.peak = self.peak.max(self.held);
        }
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Limit> {
        if self.held > self.limit {
            return Err(Limit::Memory);
        }
        Ok(())
    }

    /// `Vec::push`. What may grow large belongs in an `Arena`, which never copies much.
    #[inline]
    pub(crate) fn push<T>(&mut self, vec: &mut Vec<T>, item: T) -> Result<(), Limit> {
        if vec.len() == vec.capacity() {
            self.grow(vec)?;
        }
        vec.push(item);
        Ok(())
    }

    /// Doubles a vector's capacity, or near the limit adds an eighth.
    #[cold]
    pub(crate) fn grow<T>(&mut self, vec: &mut Vec<T>) -> Result<(), Limit> {
        let capacity = self.next_capacity(vec.capacity(), size_of::<T>());
        self.reserve(vec, capacity)
    }

    fn next_capacity(&self, capacity: usize, item_bytes: usize) -> usize {
        let item_bytes = item_bytes.max(1);
        let doubled = (2 * capacity).max(FIRST_BYTES / item_bytes);
        let is_plenty = doubled <= self.left() / 2 / item_bytes;
        let wanted = if is_plenty {
            doubled
        } else {
            capacity + capacity / 8
        };
        wanted.max(capacity + 1)
    }

    /// Raises a vector's capacity to exactly `capacity`. An allocator may have to copy it, so the
    /// old block and the new one must fit together.
    pub(crate) fn reserve<T>(&mut self, vec: &mut Vec<T>, capacity: usize) -> Result<(), Limit> {
        let old = vec.capacity() * size_of::<T>();
        let new = capacity.saturating_mul(size_of::<T>());
        self.reallocate(old, new, &mut || {
            vec.try_reserve_exact(capacity - vec.len()).is_ok()
        })
    }

    /// Counts a block of `new` bytes in place of one of `old`, if it fits and `allocate` gets it.
    fn reallocate(
        &mut self,
        old: usize,
        new: usize,
        allocate: &mut dyn FnMut() -> bool,
    ) -> Result<(), Limit> {
        if new > self.left() {
            return Err(Limit::Memory);
        }
        if !allocate() {
            self.was_refused = true;
            return Err(Limit::Memory);
        }
        self.exchange(0, new);
        self.refund(old);
        Ok(())
    }

    /// An empty vector for exactly `capacity` items that will be read at random.
    pub(crate) fn table<T>(&mut self, capacity: usize) -> Result<Vec<T>, Limit> {
        let mut vec = Vec::new();
        self.reserve(&mut vec, capacity)?;
        pages::use_huge_pages(&mut vec);
        Ok(vec)
    }

    /// A [`table`](Self::table) that holds `value` `len` times.
    pub(crate) fn filled<T: Clone>(&mut self, value: T, len: usize) -> Result<Vec<T>, Limit> {
        let mut vec = self.table(len)?;
        vec.resize(len, value);
        Ok(vec)
    }

    /// `value` `len` times, in ordinary pages, for a vector that goes with its search.
    pub(crate) fn repeated<T: Clone>(&mut self, value: T, len: usize) -> Result<Vec<T>, Limit> {
        let mut vec = Vec::new();
        self.reserve(&mut vec, len)?;
        vec.resize(len, value);
        Ok(vec)
    }

    /// Raises a block's capacity to exactly `capacity`.
    pub(crate) fn enlarge<T>(
        &mut self,
        block: &mut Block<T>,
        capacity: usize,
    ) -> Result<(), Limit> {
        block.reallocate(|items| self.reserve(items, capacity))
    }

    /// Drops a block whose capacity was counted.
    pub(crate) fn release<T>(&mut self, block: &mut Block<T>) {
        self.refund(block.capacity() * size_of::<T>());
        *block = Block::EMPTY;
    }

    /// Drops a vector whose capacity was counted.
    pub(crate) fn free<T>(&mut self, vec: Vec<T>) {
        self.refund(vec.capacity() * size_of::<T>());
        drop(vec);
    }
}
