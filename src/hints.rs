//! Hints to the processor and the kernel that make random reads of large tables faster. They
//! change no value, and do nothing where they are not supported. All of the crate's unsafe code is
//! here.

/// Starts to bring `items[index]` into the cache, so that a later read need not wait for it.
#[inline]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "there is no safe prefetch on stable Rust")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads a value nor faults,
    // whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(index).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (items, index);
}

/// Asks for the unused capacity of `vec` to be backed by huge pages, which saves most page faults
/// and misses of the address cache.
pub(crate) fn use_huge_pages<T>(vec: &mut Vec<T>) {
    #[cfg(all(target_os = "linux", not(miri)))]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let spare = vec.spare_capacity_mut();
        let start = spare.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let length = size_of_val(spare).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            #[expect(unsafe_code, reason = "the standard library has no madvise")]
            // SAFETY: the range lies inside the vector's allocation, and this advice leaves the
            // contents and the mapping as they are. A failure only means ordinary pages.
            unsafe {
                libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE);
            }
        }
    }
    #[cfg(not(all(target_os = "linux", not(miri))))]
    let _ = vec;
}
