//! What the kernels ask of the processor.
#![allow(unsafe_code)]

/// Runs a kernel, marked `#[inline(always)]`, as compiled for the chosen instruction set.
#[inline(never)]
pub(super) fn with_vectors<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if dt_core::internal::Isa::chosen().has_avx2() {
        #[target_feature(enable = "avx2,bmi2")]
        fn avx2<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: the processor has these features.
        return unsafe { avx2(kernel) };
    }
    kernel()
}

/// Asks for an item that will soon be read. It need not exist.
#[inline(always)]
pub(super) fn prefetch<T>(items: &[T], at: usize) {
    let _address = items.as_ptr().wrapping_add(at);
    // SAFETY: every x86-64 processor has SSE, and a prefetch does not read.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}
