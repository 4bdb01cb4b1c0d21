//! The charts of a numeric target.

use dt_core::internal::Outcome;

use super::CHART_HEIGHT;
use crate::chart::{Axis, Chart, span};
use crate::picture::svg::FAINT_INK;
use crate::report::page::section;

const BARS: usize = 41;
const RESIDUAL: &str = "true − predicted";

pub(super) fn sections(rows: &[Outcome]) -> String {
    predicted_against_true(rows) + &against_predicted(rows) + &histogram(rows)
}

fn residual(row: &Outcome) -> f64 {
    row.truth - row.predicted
}

fn predicted_against_true(rows: &[Outcome]) -> String {
    let (low, high) = span(rows.iter().flat_map(|row| [row.truth, row.predicted]));
    let [across, up] = ["true", "predicted"].map(|title| Axis::numbers(title, [low, high]));
    let mut chart = Chart::new(across, up, CHART_HEIGHT);
    chart.cloud(rows.iter().map(|row| ((row.truth, row.predicted), row.weight)));
    chart.diagonal();
    let about = "Exact predictions lie on the dashes. A darker dot stands for more rows.";
    section("predicted", "Predicted against true", about, &chart.element())
}

fn against_predicted(rows: &[Outcome]) -> String {
    let across = Axis::numbers("predicted", rows.iter().map(|row| row.predicted));
    let up = Axis::numbers(RESIDUAL, rows.iter().map(residual).chain([0.0]));
    let mut chart = Chart::new(across, up, CHART_HEIGHT);
    chart.cloud(rows.iter().map(|row| ((row.predicted, residual(row)), row.weight)));
    chart.level(0.0, FAINT_INK);
    let about = "Above the dashes the prediction is too low, and below them too high.";
    section("residuals", "Residuals", about, &chart.element())
}

fn histogram(rows: &[Outcome]) -> String {
    let (low, high) = span(rows.iter().map(residual));
    // As wide on both sides, so that the middle bar is that of 0 and a bias shows.
    let reach = Some(high.max(-low)).filter(|&reach| reach > 0.0).unwrap_or(1.0);
    let across = Axis::numbers(RESIDUAL, [-reach, reach]);
    let total: f64 = rows.iter().map(|row| row.weight).sum();
    let mut shares = [0.0; BARS];
    for row in rows {
        let bar = (across.along(residual(row)) * BARS as f64) as usize;
        shares[bar.min(BARS - 1)] += row.weight / total;
    }
    let edge = |bar: usize| across.value_at(bar as f64 / BARS as f64);
    let tops = (0..BARS).flat_map(|bar| [bar, bar + 1].map(|side| (edge(side), shares[bar])));
    let outline: Vec<_> = [(-reach, 0.0)].into_iter().chain(tops).chain([(reach, 0.0)]).collect();
    let up = Axis::shares("share of the rows", span(shares).1);
    let mut chart = Chart::new(across, up, CHART_HEIGHT);
    chart.area(outline, 0.8);
    let about = "How many rows miss by how much, out to the largest miss.";
    section("spread", "Spread of the residuals", about, &chart.element())
}
