//! Huge pages for large tables. They change no value, and are asked for only on Linux.

use std::mem::needs_drop;
use std::ops::{Deref, DerefMut};

/// The allocator may keep a freed block of up to this size. The next search then has no page faults for it,
/// which are a third of the time of one with 200,000 states.
const REUSED_BYTES: usize = 8 << 20;

/// A vector that never grows by itself, so that it can lie in huge pages. Those save most page faults
/// and misses of the address cache.
pub(crate) struct Block<T> {
    /// It comes first, so that it is dropped while the items' memory is still allocated.
    advice: Advice,
    items: Vec<T>,
}

impl<T> Block<T> {
    pub(crate) const EMPTY: Self = Self {
        advice: Advice::NONE,
        items: Vec::new(),
    };

    /// Lets `change` move the items, which lie in ordinary pages meanwhile.
    pub(super) fn reallocate<R>(&mut self, change: impl FnOnce(&mut Vec<T>) -> R) -> R {
        self.advice.discards = false;
        self.advice = Advice::NONE;
        let result = change(&mut self.items);
        self.advice = Advice::huge_pages(&mut self.items);
        if self.items.capacity() * size_of::<T>() > REUSED_BYTES {
            self.give_back_when_dropped();
        }
        result
    }

    /// Its huge pages then return to the system, whatever the allocator keeps.
    pub(crate) fn give_back_when_dropped(&mut self) {
        self.advice.discards = !needs_drop::<T>();
    }

    #[inline]
    pub(crate) fn capacity(&self) -> usize {
        self.items.capacity()
    }

    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.items.len() == self.items.capacity()
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        assert!(
            !self.is_full(),
            "a block is pushed to only while it has room"
        );
        self.items.push(item);
    }

    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    /// Appends as many of the `items` as fit.
    pub(crate) fn append_some(&mut self, items: &[T])
    where
        T: Copy,
    {
        let room = self.capacity() - self.len();
        self.items
            .extend_from_slice(&items[..room.min(items.len())]);
    }
}

impl<T: Clone> Clone for Block<T> {
    fn clone(&self) -> Self {
        Self {
            advice: Advice::NONE,
            items: self.items.clone(),
        }
    }
}

impl<T> Deref for Block<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Block<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// A range of addresses that is in huge pages until this is dropped. An allocator keeps freed memory
/// for later, and would keep it in huge pages, all resident.
struct Advice {
    start: usize,
    length: usize,
    /// Whether the contents go with it, since nothing will read them again.
    discards: bool,
}

#[derive(Clone, Copy)]
enum Wish {
    HugePages,
    OrdinaryPages,
    Discard,
}

impl Advice {
    const NONE: Self = Self {
        start: 0,
        length: 0,
        discards: false,
    };

    /// Asks for the whole huge pages in the unused capacity of `vec`.
    fn huge_pages<T>(vec: &mut Vec<T>) -> Self {
        let spare = vec.spare_capacity_mut();
        Self::within(spare.as_mut_ptr().expose_provenance(), size_of_val(spare))
    }

    /// The same for so many `bytes` of one allocation, from the address `first` on.
    fn within(first: usize, bytes: usize) -> Self {
        const HUGE_PAGE: usize = 2 << 20;
        let skipped = first.wrapping_neg() % HUGE_PAGE;
        let advice = Self {
            start: first.wrapping_add(skipped),
            length: bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE,
            discards: false,
        };
        advice.tell(Wish::HugePages);
        advice
    }

    #[cold]
    fn withdraw(&self) {
        self.tell(Wish::OrdinaryPages);
        if self.discards {
            self.tell(Wish::Discard);
        }
    }

    #[cfg(all(target_os = "linux", not(miri)))]
    #[expect(unsafe_code, reason = "the standard library has no madvise")]
    fn tell(&self, wish: Wish) {
        let advice = match wish {
            Wish::HugePages => libc::MADV_HUGEPAGE,
            Wish::OrdinaryPages => libc::MADV_NOHUGEPAGE,
            Wish::Discard => libc::MADV_DONTNEED,
        };
        if self.length > 0 {
            let start = std::ptr::with_exposed_provenance_mut(self.start);
            // SAFETY: the range lies inside the allocation of the block that holds this advice, which
            // neither moves nor is freed before the advice is dropped. Only `Discard` changes the
            // contents, and only as the block is dropped with items that need no drop. A failure
            // leaves the pages as they were.
            unsafe { libc::madvise(start, self.length, advice) };
        }
    }

    #[cfg(not(all(target_os = "linux", not(miri))))]
    fn tell(&self, _: Wish) {
        let _ = (self.start, self.length);
    }
}

impl Drop for Advice {
    #[inline]
    fn drop(&mut self) {
        if self.length > 0 {
            self.withdraw();
        }
    }
}

/// Asks for huge pages for as long as the process keeps the memory of `vec`.
pub(super) fn use_huge_pages<T>(vec: &mut Vec<T>) {
    std::mem::forget(Advice::huge_pages(vec));
}
