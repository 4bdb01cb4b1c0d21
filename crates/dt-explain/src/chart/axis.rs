//! Where values lie along one side of a chart, and which of them get a label.

use crate::words::{number_to, plain};

/// The most steps between round numbers.
const STEPS: u32 = 8;

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub(super) title: String,
    /// The values at the left or the bottom, and at the other end.
    pub(super) ends: (f64, f64),
    is_logarithmic: bool,
    /// The values that may be labelled, in order.
    pub(super) ticks: Vec<(f64, String)>,
}

impl Axis {
    /// An even scale over the finite values.
    pub(crate) fn numbers(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = span(values);
        let ticks = round_numbers(low, high);
        Self { title: plain(title), ends: (low, high), is_logarithmic: false, ticks }
    }

    /// An even scale of percentages from 0 to `most`.
    pub(crate) fn shares(title: &str, most: f64) -> Self {
        let percent = |share: f64| format!("{}%", number_to(100.0 * share, f64::INFINITY));
        Self::numbers(title, [0.0, most]).labelled(percent)
    }

    /// A logarithmic scale from 1, labelled at 1, 2, 5, 10, 20, ….
    pub(crate) fn counts(title: &str, most: u64) -> Self {
        let round = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let ticks = round.take_while(|&count| count <= most).map(|it| (it as f64, it.to_string()));
        let even = Self::numbers(title, [1.0, most.max(2) as f64]);
        Self { is_logarithmic: true, ..even.with_ticks(ticks) }
    }

    /// A row for each name, numbered from 0 at the top.
    pub(crate) fn rows(title: &str, names: &[String]) -> Self {
        let ticks = (0..).map(f64::from).zip(names.iter().cloned());
        let ends = (names.len() as f64 - 0.5, -0.5);
        Self { ends, ..Self::numbers(title, []).with_ticks(ticks) }
    }

    /// The same from its other end.
    pub(crate) fn reversed(self) -> Self {
        Self { ends: (self.ends.1, self.ends.0), ..self }
    }

    /// Offers these labels instead.
    pub(crate) fn with_ticks(self, ticks: impl Iterator<Item = (f64, String)>) -> Self {
        Self { ticks: ticks.map(|(value, label)| (value, plain(&label))).collect(), ..self }
    }

    /// Writes the same values another way.
    pub(crate) fn labelled(mut self, label: impl Fn(f64) -> String) -> Self {
        self.ticks.iter_mut().for_each(|tick| tick.1 = label(tick.0));
        self
    }

    /// How far along a value lies, from 0 to 1.
    pub(crate) fn along(&self, value: f64) -> f64 {
        // Halved, so that the differences cannot overflow.
        let scaled = |it: f64| if self.is_logarithmic { libm::log(it.max(1.0)) } else { it / 2.0 };
        let (start, end) = (scaled(self.ends.0), scaled(self.ends.1));
        if start == end { 0.5 } else { (scaled(value) - start) / (end - start) }
    }

    /// The value that lies so far along an even scale.
    pub(crate) fn value_at(&self, along: f64) -> f64 {
        self.ends.0 * (1.0 - along) + self.ends.1 * along
    }
}

/// The least and the greatest finite value, or zeros.
pub(crate) fn span(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite()).map(|value| (value, value));
    finite.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

/// The multiples of 1, 2 or 5 times a power of ten from `low` to `high`, with their labels.
fn round_numbers(low: f64, high: f64) -> Vec<(f64, String)> {
    let least = high / f64::from(STEPS) - low / f64::from(STEPS);
    let power = libm::exp10(libm::log10(least).floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * power);
    let Some(step) = steps.into_iter().find(|&step| step >= least && step > 0.0) else {
        return vec![(low, number_to(low, f64::INFINITY))];
    };
    let first = (low / step).ceil();
    let multiples = (0..=STEPS).map(|at| (first + f64::from(at)) * step);
    let within = multiples.filter(|value| (low..=high).contains(value));
    let mut ticks: Vec<_> = within.map(|value| (value, number_to(value, step))).collect();
    ticks.dedup();
    ticks
}
