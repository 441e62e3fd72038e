//! Prefetching, on x86-64 and aarch64. Elsewhere it does nothing.

/// Starts to bring `items[index]` into the cache, so that a later read need not wait for it. The
/// index may be out of range.
#[inline]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    fetch(items.as_ptr().wrapping_add(index));
}

/// The same for the last byte before `items[index]`.
#[inline]
pub(super) fn prefetch_before<T>(items: &[T], index: usize) {
    fetch(items.as_ptr().wrapping_add(index).wrapping_byte_sub(1));
}

#[inline]
fn fetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "there is no safe prefetch on stable Rust")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads a value nor faults,
    // whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(all(target_arch = "aarch64", not(miri)))]
    #[expect(unsafe_code, reason = "there is no safe prefetch on stable Rust")]
    // SAFETY: `prfm` is in the base instruction set. It changes no register or flag, and does not
    // fault, whatever the address.
    unsafe {
        std::arch::asm!(
            "prfm pldl1keep, [{}]",
            in(reg) address,
            options(nostack, readonly, preserves_flags),
        );
    }
    let _ = address;
}
