//! Arithmetic at `N` points of the integral at once.

use std::array::from_fn;

/// A number for each point.
pub(super) type Lanes<const N: usize> = [f64; N];

/// A column's factor `z (1 − t) + o t` at each point, as the next test of the column needs it.
#[derive(Clone, Copy)]
pub(super) struct Factor<const N: usize> {
    inverse: Lanes<N>,
    /// `(o − z)` over the factor.
    claim: Lanes<N>,
}

/// What happens to a row on a branch.
#[derive(Clone, Copy)]
pub(super) struct Change<const N: usize> {
    /// What its product is multiplied by.
    pub(super) ratio: Lanes<N>,
    /// What the column is credited per unit of the sums below.
    pub(super) gain: Lanes<N>,
}

impl<const N: usize> Change<N> {
    /// For a row that has failed the column before, on a branch with this share.
    #[inline(always)]
    pub(super) fn moot(share: f64) -> Self {
        Self { ratio: [share; N], gain: [0.0; N] }
    }
}

/// The points.
pub(super) struct Points<const N: usize> {
    at: Lanes<N>,
    rest: Lanes<N>,
    /// The claim where `o` is 0, which is the same for any `z`.
    failure: Lanes<N>,
}

impl<const N: usize> Points<N> {
    pub(super) fn new(at: Lanes<N>) -> Self {
        let rest = at.map(|at| 1.0 - at);
        Self { at, rest, failure: rest.map(|rest| -rest.recip()) }
    }

    /// The factor with this `z` and `o`, and the change from the one `before`.
    #[inline(always)]
    pub(super) fn narrow(
        &self,
        before: &Factor<N>,
        cover: f64,
        passed: f64,
    ) -> (Factor<N>, Change<N>) {
        let value: Lanes<N> = from_fn(|lane| cover * self.rest[lane] + passed * self.at[lane]);
        // A factor of 0 leaves products of 0, which must not meet an infinity.
        let inverse: Lanes<N> = from_fn(|lane| 1.0 / (value[lane] + f64::MIN_POSITIVE));
        let claim = from_fn(|lane| (passed - cover) * inverse[lane]);
        (Factor { inverse, claim }, before.change_to(&value, &claim))
    }

    /// The change where `o` falls to 0, which takes no division.
    #[inline(always)]
    pub(super) fn fail(&self, before: &Factor<N>, cover: f64) -> Change<N> {
        before.change_to(&from_fn(|lane| cover * self.rest[lane]), &self.failure)
    }
}

impl<const N: usize> Factor<N> {
    /// That of a column with no test.
    pub(super) const ONE: Self = Self { inverse: [1.0; N], claim: [0.0; N] };

    #[inline(always)]
    fn change_to(&self, value: &Lanes<N>, claim: &Lanes<N>) -> Change<N> {
        Change {
            ratio: from_fn(|lane| value[lane] * self.inverse[lane]),
            gain: from_fn(|lane| claim[lane] - self.claim[lane]),
        }
    }
}

/// Adds even and odd lanes apart, which is the order that vector instructions can keep.
#[inline(always)]
pub(super) fn dot<const N: usize>(a: &Lanes<N>, b: &Lanes<N>) -> f64 {
    let mut sums = [a[0] * b[0], a[1] * b[1]];
    for pair in 1..N / 2 {
        sums = from_fn(|lane| sums[lane] + a[2 * pair + lane] * b[2 * pair + lane]);
    }
    sums[0] + sums[1]
}

#[inline(always)]
pub(super) fn add_scaled<const N: usize>(sums: &mut [Lanes<N>], terms: &[Lanes<N>], scale: f64) {
    for (sum, term) in sums.as_flattened_mut().iter_mut().zip(terms.as_flattened()) {
        *sum += scale * term;
    }
}
