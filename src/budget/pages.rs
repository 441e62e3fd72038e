//! Huge pages for large tables. They change no value, and are asked for only on Linux.

/// Asks for the unused capacity of `vec` to be backed by huge pages, which saves most page faults
/// and misses of the address cache.
pub(super) fn use_huge_pages<T>(vec: &mut Vec<T>) {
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
