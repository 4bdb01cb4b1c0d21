/// A fixed-point scale for one lane of one node.
///
/// What a row adds to the lane is rounded once to a multiple of a power of two, about as finely
/// as adding it to the node's total would round it. Sums of such multiples are exact, and so the
/// same in any order: both scans find the same bits, and the right of a cut is the total less the
/// left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Grid {
    /// A number whose last bit is one step of the grid.
    origin: f64,
}

impl Grid {
    /// Steps of 1.
    pub(crate) const WHOLE: Self = Self { origin: 1.5 * (1u64 << 52) as f64 };
    /// The largest total for which [`Grid::WHOLE`] will do.
    pub(crate) const WHOLE_LIMIT: f64 = (1u64 << 49) as f64;

    /// The finest grid with room for twice this sum of magnitudes.
    #[inline]
    pub(crate) fn holding(magnitude: f64) -> Self {
        Self { origin: 12.0 * power_of_two_below(magnitude.max(f64::MIN_POSITIVE)) }
    }

    #[inline(always)]
    pub(crate) fn round(self, number: f64) -> f64 {
        (number + self.origin) - self.origin
    }
}

#[inline]
pub(crate) fn power_of_two_below(number: f64) -> f64 {
    f64::from_bits(number.to_bits() & f64::INFINITY.to_bits())
}
