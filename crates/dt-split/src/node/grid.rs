/// A fixed-point scale for one lane of one node.
///
/// Each row's share of a lane is rounded once, about as finely as adding it to the node's total
/// would round it, and then added as an integer. Sums are therefore exact and the same in any
/// order: every path finds the same bits, and the right of a cut is the total less the left.
///
/// Adding a number to `origin` leaves its multiple of the step in the low bits, so both
/// conversions are two cheap vector operations.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Grid {
    origin: f64,
    origin_bits: i64,
}

impl Grid {
    /// Steps of 1.
    pub(crate) const WHOLE: Self = Self::at(1.5 * (1u64 << 52) as f64);
    /// The largest total for which [`Grid::WHOLE`] will do.
    pub(super) const WHOLE_LIMIT: f64 = (1u64 << 49) as f64;

    const fn at(origin: f64) -> Self {
        Self { origin, origin_bits: origin.to_bits() as i64 }
    }

    /// The finest grid with room for twice this sum of magnitudes.
    #[inline]
    pub(super) fn holding(magnitude: f64) -> Self {
        Self::at(12.0 * power_of_two_below(magnitude.max(f64::MIN_POSITIVE)))
    }

    /// Whether [`Grid::WHOLE`] holds this number exactly.
    #[inline(always)]
    pub(super) fn is_whole(number: f64) -> bool {
        (number + Self::WHOLE.origin) - Self::WHOLE.origin == number
    }

    /// The grid that adds `offset` to what it decodes.
    #[inline(always)]
    pub(crate) fn shifted(self, offset: i64) -> Self {
        Self { origin_bits: self.origin_bits.wrapping_add(offset), ..self }
    }

    #[inline(always)]
    pub(crate) fn encode(self, number: f64) -> i64 {
        ((number + self.origin).to_bits() as i64).wrapping_sub(self.origin_bits)
    }

    #[inline(always)]
    pub(crate) fn decode(self, steps: i64) -> f64 {
        f64::from_bits(self.origin_bits.wrapping_add(steps) as u64) - self.origin
    }
}

#[inline]
pub(super) fn power_of_two_below(number: f64) -> f64 {
    f64::from_bits(number.to_bits() & f64::INFINITY.to_bits())
}
