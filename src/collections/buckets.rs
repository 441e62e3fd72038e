//! The table that leads from a hash to a state's number in one shard of a sweep.
//!
//! A bucket is one cache line of slots, which are compared all at once, without a branch. So it can be filled
//! to three quarters, and still one fetch nearly always tells which state to fetch next. That makes a
//! sweep of wide layers up to 1.4 times as fast as with a [`Table`](super::table::Table), which does less work for
//! a look-up in the cache.

use std::hint::select_unpredictable;
use std::mem;

use super::prefetch::prefetch;
use super::table::{Id, Key};
use crate::budget::{Block, Budget};
use crate::error::Limit;

const SLOTS: usize = 16;
/// How many states it holds for each bucket.
const LOAD: usize = 12;
/// After it has grown, it takes in so many states at a time. Their cache misses overlap.
const REENTERED: usize = 32;
const EMPTY: u32 = 0;
/// The bit that every slot with a state has.
const TAKEN: u32 = 1 << 31;

/// A slot is a number, and in the bits that this leaves over a tag, which is part of the hash.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket([u32; SLOTS]);

impl Bucket {
    #[inline(always)]
    fn is_full(&self) -> bool {
        self.0[SLOTS - 1] != EMPTY
    }

    /// A bit for each slot that is `wanted`, apart from its `ignored` bits.
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    #[expect(
        unsafe_code,
        reason = "the portable form takes three times the instructions"
    )]
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "the mask has 16 bits"
    )]
    #[inline(always)]
    fn slots_like(&self, wanted: u32, ignored: u32) -> u16 {
        use std::arch::x86_64::{
            __m128i, _mm_andnot_si128, _mm_cmpeq_epi32, _mm_movemask_epi8, _mm_packs_epi16,
            _mm_packs_epi32, _mm_set1_epi32,
        };
        // SAFETY: all of these are SSE2, which the target has. Any 64 bytes are four vectors.
        unsafe {
            let wanted = _mm_set1_epi32(wanted.cast_signed());
            let ignored = _mm_set1_epi32(ignored.cast_signed());
            let like = |four| _mm_cmpeq_epi32(_mm_andnot_si128(ignored, four), wanted);
            let [a, b, c, d] = std::mem::transmute::<[u32; SLOTS], [__m128i; 4]>(self.0);
            let halves = [
                _mm_packs_epi32(like(a), like(b)),
                _mm_packs_epi32(like(c), like(d)),
            ];
            _mm_movemask_epi8(_mm_packs_epi16(halves[0], halves[1])) as u16
        }
    }

    #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
    #[inline(always)]
    fn slots_like(&self, wanted: u32, ignored: u32) -> u16 {
        let slots = self.0.iter().enumerate();
        slots.fold(0, |bits, (place, slot)| {
            bits | u16::from(slot & !ignored == wanted) << place
        })
    }
}

/// The place of the first of some slots, or any place if there is none.
#[inline(always)]
fn first(slots: u16) -> usize {
    slots.trailing_zeros() as usize % SLOTS
}

/// An empty slot.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    bucket: usize,
    slot: usize,
}

pub(crate) struct Buckets {
    buckets: Block<Bucket>,
    /// The bits of a slot that hold the number.
    mask: u32,
}

impl Buckets {
    /// It has no room until it [grows](Self::grow).
    pub(crate) const NONE: Self = Self {
        buckets: Block::EMPTY,
        mask: 0,
    };

    /// How many states it holds.
    #[inline]
    pub(crate) fn room(&self) -> usize {
        self.buckets.len() * LOAD
    }

    /// Doubles the room, and enters so many `states` again. `write_keys` writes the keys of some from a number on, and
    /// says of how many.
    #[inline]
    pub(crate) fn grow(
        &mut self,
        states: Id,
        write_keys: impl Fn(Id, &mut [Key]) -> usize,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let count = (2 * self.buckets.len()).max(1);
        self.mask = u32::try_from(count * SLOTS - 1).map_err(|_| Limit::Memory)?;
        budget.memory.release(&mut self.buckets);
        budget.memory.enlarge(&mut self.buckets, count)?;
        (0..count).for_each(|_| self.buckets.push(Bucket([EMPTY; SLOTS])));

        // Counting each bucket's states is faster than reading it, which waits for the last write to it.
        let mut taken = budget.memory.repeated(0_u8, count)?;
        let mut ids = 0..states;
        while !ids.is_empty() {
            budget.upkeep()?;
            let keys = &mut [0; REENTERED];
            let count = write_keys(ids.start, keys);
            keys[..count].iter().for_each(|&key| self.prefetch(key));
            for (&key, id) in keys[..count].iter().zip(&mut ids) {
                let is_open = |&bucket: &usize| usize::from(taken[bucket]) < SLOTS;
                let bucket = self.probes(key).find(is_open).unwrap_or(0);
                let slot = taken[bucket].into();
                self.fill(Gap { bucket, slot }, key, id);
                taken[bucket] += 1;
            }
        }
        budget.memory.free(taken);
        Ok(())
    }

    /// The buckets in which a key may be. Steps of 1, 2, 3… reach every one, and leave a run of full ones quickly.
    #[inline(always)]
    fn probes(&self, key: Key) -> impl Iterator<Item = usize> + use<> {
        let last = self.mask as usize / SLOTS;
        (1..).scan(self.home(key), move |next, step| {
            Some(mem::replace(next, (*next + step) & last))
        })
    }

    /// The first bucket of a key. Four neighbours, whose keys differ in the two lowest bits, share it. All 16
    /// would too often find it full.
    #[inline(always)]
    fn home(&self, key: Key) -> usize {
        (key << 2 & self.mask) as usize / SLOTS
    }

    /// The bits above those that choose the bucket. The six highest choose the shard, so the two lowest take
    /// their place.
    #[inline(always)]
    fn tag(&self, key: Key) -> u32 {
        ((key << 3 ^ key << 29) | TAKEN) & !self.mask
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: Key) {
        prefetch(&self.buckets, self.home(key));
    }

    /// Starts to fetch the bucket that a key goes to if its first is full.
    #[inline(always)]
    pub(crate) fn prefetch_second(&self, key: Key) {
        prefetch(&self.buckets, self.home(key) + 1);
    }

    /// The number that a look-up will compare with first, or else 0. If the bucket is full, this
    /// prefetches the next.
    #[inline(always)]
    pub(crate) fn guess(&self, key: Key) -> Id {
        let home = self.home(key);
        let Some(bucket) = self.buckets.get(home) else {
            return 0;
        };
        prefetch(&self.buckets, home + usize::from(bucket.is_full()));
        let tag = self.tag(key);
        let matches = bucket.slots_like(tag, self.mask);
        select_unpredictable(matches != 0, bucket.0[first(matches)] & self.mask, 0)
    }

    /// The gap for a state with this `key`, unless it has a number there that `is_it`.
    #[inline(always)]
    pub(crate) fn gap(&self, key: Key, is_it: impl Fn(Id) -> bool) -> Option<Gap> {
        let tag = self.tag(key);
        for at in self.probes(key) {
            let Some(bucket) = self.buckets.get(at) else {
                break;
            };
            let mut matches = bucket.slots_like(tag, self.mask);
            while matches != 0 {
                if is_it(bucket.0[first(matches)] & self.mask) {
                    return None;
                }
                matches &= matches - 1;
            }
            if !bucket.is_full() {
                let slot = first(bucket.slots_like(EMPTY, 0));
                return Some(Gap { bucket: at, slot });
            }
        }
        // It has no bucket yet.
        Some(Gap { bucket: 0, slot: 0 })
    }

    /// Fills the last [`gap`](Self::gap), for a state that it has [`room`](Self::room) for.
    #[inline(always)]
    pub(crate) fn fill(&mut self, gap: Gap, key: Key, id: Id) {
        self.buckets[gap.bucket].0[gap.slot] = self.tag(key) | id;
    }
}
