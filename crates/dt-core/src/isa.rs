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
#[doc(hidden)]
pub struct Isa(Level);

impl Isa {
    /// Those that the processor has, by name, from least to most capable.
    pub fn available() -> Vec<(&'static str, Self)> {
        #[allow(unused_mut, reason = "only x86 has more than one")]
        let mut sets = vec![("portable", Self(Level::Portable))];
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
                sets.push(("avx2", Self(Level::Avx2)));
            }
        }
        sets
    }

    /// The most capable one, or the one that `DT_ISA` names if the processor has it.
    #[inline]
    pub fn chosen() -> Self {
        static CHOSEN: LazyLock<Isa> = LazyLock::new(|| {
            let (sets, cap) = (Isa::available(), std::env::var("DT_ISA").unwrap_or_default());
            sets.iter().find(|set| set.0 == cap).unwrap_or(&sets[sets.len() - 1]).1
        });
        *CHOSEN
    }

    /// Whether it has AVX2, BMI1, BMI2 and POPCNT. Unsafe code relies on this.
    #[inline(always)]
    pub fn has_avx2(self) -> bool {
        self.0 != Level::Portable
    }
}
