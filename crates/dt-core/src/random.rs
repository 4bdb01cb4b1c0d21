//! Seeded draws. They shape saved models, so they must never change with a dependency.

/// The seed of the `index`th thing under `seed`. Both are hashed: with a plain sum,
/// neighbouring seeds would share most of their streams.
#[inline]
pub fn mix(seed: u64, index: u64) -> u64 {
    Random::new(Random::new(seed).bits() ^ index).bits()
}

/// SplitMix64 (Steele, Lea and Flood 2014), with the constants of Stafford's 13th mixer.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Random(u64);

impl Random {
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let stirred = |bits: u64, shift: u32| bits ^ (bits >> shift);
        let bits = stirred(self.0, 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        stirred(stirred(bits, 27).wrapping_mul(0x94d0_49bb_1331_11eb), 31)
    }

    /// A number in `0..bound`. The bias is at most `bound / 2⁶⁴`.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// A number in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// The successes in a whole number of `trials`, each of this `chance`.
    pub fn binomial(&mut self, trials: f64, chance: f64) -> f64 {
        /// With more trials, a bell curve is near enough, and no count takes long.
        const MOST_TRIED: f64 = 256.0;
        if trials <= MOST_TRIED {
            return (0..trials as usize).filter(|_| self.unit() < chance).count() as f64;
        }
        let normal = (0..12).map(|_| self.unit()).sum::<f64>() - 6.0;
        let deviation = (trials * chance * (1.0 - chance)).sqrt();
        (trials * chance + normal * deviation).round().clamp(0.0, trials)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
