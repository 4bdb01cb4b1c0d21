/// A fixed-point scale for one lane of one node.
///
/// What a row adds to the lane is rounded once to a whole number of *ticks*, about as finely as
/// adding it to the node's total would round it. Sums of ticks are exact, and so the same in any
/// order: both scans find the same bits, and the right of a cut is the total less the left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grid {
    /// A number whose last bit is what the rounding keeps.
    origin: f64,
    /// That bit is worth 2^`shift` ticks, so that the upper half of a sum will do for the screen.
    shift: u32,
}

impl Grid {
    /// For whole numbers, up to this total. The lower half of their ticks is 0.
    pub(crate) const WHOLE: Self = Self { origin: 1.5 * (1u64 << 52) as f64, shift: 32 };
    pub(crate) const WHOLE_LIMIT: f64 = (1u64 << 30) as f64;

    /// The finest grid with room for twice this sum of magnitudes.
    #[inline]
    pub fn holding(magnitude: f64) -> Self {
        Self { origin: 12.0 * power_of_two_below(magnitude.max(f64::MIN_POSITIVE)), shift: 11 }
    }

    /// The nearest whole number, if that is below 2⁵¹.
    #[inline(always)]
    pub fn rounded(number: f64) -> i64 {
        Self { shift: 0, ..Self::WHOLE }.ticks(number)
    }

    /// A whole number below 2⁵¹, converted in a way that vectorises.
    #[inline(always)]
    pub(crate) fn as_number(whole: i64) -> f64 {
        Self { shift: 0, ..Self::WHOLE }.number(whole)
    }

    #[inline(always)]
    pub fn ticks(self, number: f64) -> i64 {
        ((number + self.origin).to_bits().wrapping_sub(self.origin.to_bits()) << self.shift) as i64
    }

    /// The nearest number that is on the grid.
    #[inline(always)]
    pub fn round(self, number: f64) -> f64 {
        (number + self.origin) - self.origin
    }

    #[inline(always)]
    pub fn number(self, ticks: i64) -> f64 {
        f64::from_bits(self.origin.to_bits().wrapping_add_signed(ticks >> self.shift)) - self.origin
    }
}

#[inline]
pub(crate) fn power_of_two_below(number: f64) -> f64 {
    f64::from_bits(number.to_bits() & f64::INFINITY.to_bits())
}
