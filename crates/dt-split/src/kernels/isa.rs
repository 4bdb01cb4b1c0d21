//! Chooses the instruction set at run time.

use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
}

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Isa(Level);

impl Isa {
    /// Those that the processor has, by name, from least to most capable.
    pub(crate) fn available() -> Vec<(&'static str, Self)> {
        #[allow(unused_mut, reason = "only x86 has more than one")]
        let mut sets = vec![("portable", Self(Level::Portable))];
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi2") && has!("popcnt") {
                sets.push(("avx2", Self(Level::Avx2)));
            }
        }
        sets
    }

    /// The most capable one, or the one that `DT_ISA` names if the processor has it.
    #[inline]
    pub(crate) fn chosen() -> Self {
        static CHOSEN: LazyLock<Isa> = LazyLock::new(|| {
            let (sets, cap) = (Isa::available(), std::env::var("DT_ISA").unwrap_or_default());
            sets.iter().find(|set| set.0 == cap).unwrap_or(&sets[sets.len() - 1]).1
        });
        *CHOSEN
    }

    /// For a kernel that is written by hand.
    #[inline(always)]
    pub(crate) fn has_avx2(self) -> bool {
        self.0 != Level::Portable
    }

    /// Runs `kernel` compiled for this instruction set. Mark it, and all that it calls,
    /// `#[inline(always)]`. The compiler never fuses or reorders floating-point operations, so
    /// every version gives the same bits.
    #[inline(always)]
    pub(crate) fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        match self.0 {
            Level::Portable => portable(kernel),
            // SAFETY: only `available` makes an `Isa`, after detecting these features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { avx2(kernel) },
        }
    }
}

#[inline(never)]
fn portable<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi2,popcnt")]
fn avx2<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

/// Runs a kernel of another crate on the chosen instruction set. Mark it `#[inline(always)]`.
#[doc(hidden)]
#[inline(always)]
pub fn with_vectors<R>(kernel: impl FnOnce() -> R) -> R {
    Isa::chosen().run(kernel)
}

/// Runs a block on the chosen instruction set.
macro_rules! vectorised {
    ($($body:tt)*) => {
        $crate::kernels::isa::Isa::chosen().run(#[inline(always)] || { $($body)* })
    };
}
pub(crate) use vectorised;
