//! Compiles a kernel for each instruction set.

pub(crate) use dt_core::internal::Isa;

/// Runs `kernel` compiled for the chosen instruction set. Mark it, and all that it calls,
/// `#[inline(always)]`. The compiler never fuses or reorders floating-point operations, so every
/// version gives the same bits.
#[inline(always)]
pub fn with_vectors<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if Isa::chosen().has_avx2() {
        // SAFETY: the processor has these features.
        return unsafe { avx2(kernel) };
    }
    portable(kernel)
}

#[inline(never)]
fn portable<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn avx2<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

/// Runs a block on the chosen instruction set.
#[doc(hidden)]
#[macro_export]
macro_rules! vectorised {
    ($($body:tt)*) => {
        $crate::internal::with_vectors(#[inline(always)] || { $($body)* })
    };
}
pub use vectorised;
