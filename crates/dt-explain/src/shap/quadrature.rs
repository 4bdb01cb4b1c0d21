//! Gauss–Legendre points on (0, 1).

use std::f64::consts::PI;

/// The most points that one sweep of a tree carries. Wider sweeps repeat less of the routing,
/// but each width is compiled separately.
const WIDEST_SWEEP: usize = 12;
/// The error of `n` points on a product of `d` linear factors that are positive on (0, 1) falls
/// as exp(−2n²/d), which is how the Legendre coefficients of Bernstein polynomials fall. At this
/// many points per √d it is e⁻⁴⁰, below rounding.
const POINTS_PER_ROOT: f64 = 4.5;
/// The first guesses are close enough for Newton's method to settle well within this.
const NEWTON_STEPS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub(super) at: f64,
    pub(super) weight: f64,
}

#[derive(Debug)]
pub(super) struct Quadrature {
    points: Vec<Point>,
    /// The points in one sweep: an even number, as vector instructions take pairs.
    width: usize,
}

impl Quadrature {
    /// Enough points for a path that tests this many columns.
    pub(super) fn new(columns: usize) -> Self {
        let beyond_rounding = (POINTS_PER_ROOT * (columns as f64).sqrt()).ceil() as usize;
        let needed = columns.div_ceil(2).min(beyond_rounding).max(1);
        let sweeps = needed.div_ceil(WIDEST_SWEEP);
        let width = needed.div_ceil(sweeps).next_multiple_of(2);
        let count = sweeps * width;
        Self { points: (0..count).map(|index| point(index, count)).collect(), width }
    }

    /// The points, in groups of 2, 4, 6, 8, 10 or 12.
    pub(super) fn sweeps(&self) -> impl Iterator<Item = &[Point]> {
        self.points.chunks(self.width)
    }
}

/// A root of the Legendre polynomial of this degree, moved from (−1, 1) to (0, 1).
fn point(index: usize, degree: usize) -> Point {
    let mut x = libm::cos(PI * (index as f64 + 0.75) / (degree as f64 + 0.5));
    for _ in 0..NEWTON_STEPS {
        let (value, slope) = legendre(degree, x);
        x -= value / slope;
    }
    let (_, slope) = legendre(degree, x);
    Point { at: (1.0 - x) / 2.0, weight: 1.0 / ((1.0 - x * x) * slope * slope) }
}

/// The polynomial's value and slope, by Bonnet's recurrence.
fn legendre(degree: usize, x: f64) -> (f64, f64) {
    let (mut lower, mut value) = (1.0, x);
    for k in (2..=degree).map(|k| k as f64) {
        (lower, value) = (value, ((2.0 * k - 1.0) * x * value - (k - 1.0) * lower) / k);
    }
    (value, degree as f64 * (x * value - lower) / (x * x - 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bernstein_polynomial_of_a_path_is_integrated_to_rounding() {
        for columns in (1..=60).chain([200, 1000]) {
            let (points, degree) = (Quadrature::new(columns).points, columns as i32 - 1);
            let mut ways = 1.0;
            for k in 0..=degree {
                let height = |t: f64| ways * t.powi(k) * (1.0 - t).powi(degree - k);
                let area: f64 = points.iter().map(|point| point.weight * height(point.at)).sum();
                assert!((area * columns as f64 - 1.0).abs() < 1e-12, "{k} of {degree}: {area}");
                ways *= f64::from(degree - k) / f64::from(k + 1);
            }
        }
    }
}
