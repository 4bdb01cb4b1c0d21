//! A table as a chart: steps over a range, a row of dots for each category, and tiles for a pair.

use dt_model::ColumnKind;

use super::side::Side;
use super::{RatingTable, Table};
use crate::chart::{Axis, Chart, span};
use crate::groups::heaviest;
use crate::picture::COLOURS;
use crate::picture::svg::FAINT_INK;
use crate::words::{number, part_in};

const HEIGHT: f64 = 220.0;
const ROW_HEIGHT: f64 = 22.0;
/// The most labels down the side of a chart.
const MOST_ROWS: usize = 20;
/// The share of a range that is left free beyond it.
const MARGIN: f64 = 0.06;

/// Of many scores, only the first have room.
pub(super) fn render(rating: &RatingTable<'_>, table: &Table<'_>) -> String {
    let names = rating.headings(rating.what_is_shown());
    let of_score =
        |score: usize| Vec::from_iter(table.points[score..].iter().step_by(names.len()).copied());
    let series = Vec::from_iter((0..names.len().min(COLOURS.len())).map(of_score));
    let side = match &table.sides[..] {
        [down, across] => {
            let of_score = |(points, name): (&Vec<f64>, &String)| {
                tiles([down, across], points, name, rating).element()
            };
            return series.iter().zip(&names).map(of_score).collect();
        }
        sides => &sides[0],
    };
    let series = Vec::from_iter(
        series.iter().map(|all| Vec::from_iter(all.iter().map(|&it| rating.shown(it)))),
    );
    let neutral = rating.shown(0.0);
    let amounts = Axis::numbers(
        rating.what_is_shown(),
        widened(series.iter().flatten().copied().chain([neutral])),
    );
    let mut chart = match side.field.levels() {
        Some(_) => dots(side, &series, table.weights, amounts),
        None => steps(side, &series, amounts),
    };
    match side.field.levels() {
        Some(_) => chart.upright(neutral, FAINT_INK),
        None => chart.level(neutral, FAINT_INK),
    }
    names
        .iter()
        .zip(COLOURS)
        .filter(|_| names.len() > 1)
        .for_each(|(name, colour)| chart.explain(Some(colour), name));
    chart.element()
}

/// The ends of some values, with a margin.
fn widened(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let (low, high) = span(values);
    let margin =
        if low < high { MARGIN * high - MARGIN * low } else { 1f64.max(MARGIN * low.abs()) };
    [(low - margin).max(f64::MIN), (high + margin).min(f64::MAX)]
}

fn steps(side: &Side<'_>, series: &[Vec<f64>], amounts: Axis) -> Chart {
    let cuts = side.thresholds.iter().copied();
    let [first, last] = widened(cuts.clone());
    let mut across = Axis::numbers(side.field.name(), [first, last]);
    if *side.field.kind() == ColumnKind::Date || part_in(side.field).is_some() {
        across = across.with_ticks(cuts.clone().map(|cut| (cut, side.shown.show(cut))));
    }
    let ends =
        Vec::from_iter([first].into_iter().chain(cuts.map(|it| it.max(first))).chain([last]));
    let mut chart = Chart::new(across, amounts, HEIGHT);
    for (values, colour) in series.iter().zip(COLOURS) {
        chart.line(
            ends.windows(2).zip(values).flat_map(|(ends, &it)| [(ends[0], it), (ends[1], it)]),
            colour,
        );
    }
    chart
}

/// Of many categories, the commonest.
fn dots(side: &Side<'_>, series: &[Vec<f64>], weights: Option<&[f64]>, amounts: Axis) -> Chart {
    let drawn = heaviest(weights.unwrap_or(&vec![1.0; side.labels.len()]), MOST_ROWS);
    let labels = Vec::from_iter(drawn.iter().map(|&place| side.labels[place].clone()));
    let mut chart = Chart::new(amounts, Axis::rows("", &labels), ROW_HEIGHT * labels.len() as f64);
    for (values, colour) in series.iter().zip(COLOURS) {
        chart.dots(drawn.iter().map(|&place| values[place]).zip((0..).map(f64::from)), colour, 5.0);
    }
    if drawn.len() < side.labels.len() {
        chart.explain(None, &format!("{} of {} categories", drawn.len(), side.labels.len() - 1));
    }
    chart
}

fn tiles(
    [down, across]: [&Side<'_>; 2],
    points: &[f64],
    name: &str,
    rating: &RatingTable<'_>,
) -> Chart {
    let rows = (0..)
        .map(f64::from)
        .zip(down.labels.iter().cloned())
        .step_by(down.labels.len().div_ceil(MOST_ROWS / 2));
    let up = Axis::rows(down.field.name(), &down.labels).with_ticks(rows);
    let mut chart =
        Chart::new(Axis::rows(across.field.name(), &across.labels).reversed(), up, HEIGHT);
    let ((low, high), width) = (span(points.iter().copied()), across.labels.len());
    let colours = [COLOURS[0], COLOURS[1]];
    for (cell, &points) in points.iter().enumerate() {
        let centre = ((cell % width) as f64, (cell / width) as f64);
        chart.tile(centre, colours[usize::from(points > 0.0)], points.abs() / high.max(-low));
    }
    chart.explain(Some(colours[0]), &format!("{name} down to {}", number(rating.shown(low))));
    chart.explain(Some(colours[1]), &format!("up to {}", number(rating.shown(high))));
    chart
}
