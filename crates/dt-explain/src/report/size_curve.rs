//! A score against the size of a model.

use crate::chart::{Axis, Chart};
use crate::picture::COLOURS;

const HEIGHT: f64 = 184.0;

/// A score at some size of a model.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub(super) count: u64,
    pub(super) score: f64,
    /// Its standard error.
    pub(super) error: f64,
}

impl Point {
    /// Its place, moved by a number of standard errors.
    fn moved(&self, errors: f64) -> (f64, f64) {
        (self.count as f64, self.score + errors * self.error)
    }
}

/// The points as an SVG element, unless there are none. `unit` is what they count, and `label`
/// writes a score.
pub(super) fn render(
    points: &[Point],
    dot: Option<Point>,
    unit: &str,
    label: impl Fn(f64) -> String,
) -> Option<String> {
    let moved = |errors: f64| points.iter().map(move |point| point.moved(errors));
    let counts = Axis::counts(unit, points.iter().map(|point| point.count).max()?);
    let scores = Axis::numbers("", moved(-1.0).chain(moved(1.0)).map(|(_, score)| score));
    let mut chart = Chart::new(counts, scores.labelled(label), HEIGHT);
    chart.area(moved(1.0).chain(moved(-1.0).rev()), 0.15);
    chart.line(moved(0.0), COLOURS[0]);
    chart.dots(dot.map(|dot| dot.moved(0.0)), COLOURS[5], 5.0);
    Some(chart.element())
}
