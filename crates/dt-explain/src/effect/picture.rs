//! An effect as a chart: lines over numbers or dates, and a row of dots for each category.

use dt_model::ColumnKind;

use super::Effect;
use crate::chart::{Axis, Chart, span};
use crate::groups::heaviest;
use crate::picture::COLOURS;
use crate::words::counted;

const HEIGHT: f64 = 220.0;
const ROW_HEIGHT: f64 = 24.0;
/// The share of the means' range that is left free beyond them.
const MARGIN: f64 = 0.05;

pub(super) fn render(effect: &Effect) -> String {
    let (names, outputs) = (effect.outputs(), drawn_outputs(effect));
    let what = match outputs[..] {
        [only] => format!("mean {}", names[only]),
        _ => "mean probability".into(),
    };
    let (low, high) = span(outputs.iter().flat_map(|&at| effect.means.column(at)).copied());
    let margin = MARGIN * high - MARGIN * low;
    let means = Axis::numbers(&what, [low - margin, low, high, high + margin]);
    let mut chart = match effect.field().levels() {
        Some(_) => rows(effect, &outputs, means),
        None => lines(effect, &outputs, means),
    };
    for (&output, colour) in outputs.iter().zip(COLOURS).filter(|_| outputs.len() > 1) {
        chart.explain(Some(colour), &names[output]);
    }
    if names.len() > COLOURS.len() {
        let all = names.len();
        chart.explain(None, &format!("The {} of {all} classes that change most", COLOURS.len()));
    }
    if effect.field().levels().is_none() && effect.values().iter().any(|value| value.is_nan()) {
        chart.explain(None, "Dashed: with the value missing");
    }
    if effect.levels_left_out() > 0 {
        let rest = counted(effect.levels_left_out(), "rarer category", "rarer categories");
        chart.explain(None, &format!("Without {rest}"));
    }
    chart.file(&format!(
        "The effect of {} on {}",
        effect.field().name(),
        effect.schema.target_name()
    ))
}

/// The second of two classes, since the first is its mirror; else those that change most.
fn drawn_outputs(effect: &Effect) -> Vec<usize> {
    if effect.means.ncols() == 2 {
        return vec![1];
    }
    let spans = effect.means.columns().into_iter().map(|means| span(means.iter().copied()));
    heaviest(&spans.map(|(low, high)| high - low).collect::<Vec<_>>(), COLOURS.len())
}

fn rows(effect: &Effect, outputs: &[usize], means: Axis) -> Chart {
    let labels = effect.labels();
    let levels = Axis::rows(effect.field().name(), &labels);
    let mut chart = Chart::new(means, levels, ROW_HEIGHT * labels.len() as f64);
    for (&output, colour) in outputs.iter().zip(COLOURS) {
        let means = effect.means.column(output);
        chart.dots(means.iter().copied().zip((0..).map(f64::from)), colour, 5.0);
    }
    chart
}

fn lines(effect: &Effect, outputs: &[usize], means: Axis) -> Chart {
    let values = effect.values().iter().copied();
    let mut across = Axis::numbers(effect.field().name(), values.clone());
    if *effect.field().kind() == ColumnKind::Date {
        let dates = values.clone().zip(effect.labels());
        across = across.with_ticks(dates.filter(|(value, _)| !value.is_nan()));
    }
    let mut chart = Chart::new(across, means, HEIGHT);
    for (&output, colour) in outputs.iter().zip(COLOURS) {
        let points: Vec<_> = values.clone().zip(effect.means.column(output).to_vec()).collect();
        if let Some(&(_, mean)) = points.iter().find(|(value, _)| value.is_nan()) {
            chart.level(mean, colour);
        }
        chart.line(points.iter().copied(), colour);
        chart.dots(points, colour, 3.0);
    }
    chart
}
