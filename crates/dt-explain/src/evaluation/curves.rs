//! The charts of classes, each of which is ranked against the rest.

use dt_core::internal::{Ranking, Tie};
use dt_model::Model;

use super::CHART_HEIGHT;
use crate::chart::{Axis, Chart, Point};
use crate::groups::even_runs;
use crate::picture::COLOURS;
use crate::picture::svg::FAINT_INK;
use crate::report::page::section;
use crate::words::Room;

/// The groups of rows whose probabilities are compared with what happened.
const CALIBRATION_GROUPS: usize = 10;
/// The lift is drawn at each of so many equal shares of the rows.
const LIFT_STEPS: u32 = 100;

pub(super) fn sections(model: &Model, rankings: &[Ranking]) -> String {
    if rankings.is_empty() {
        let about =
            "There are none: they need some rows that have the class and some that lack it.";
        return section("curves", "Curves", about, "");
    }
    let draw = |mut chart: Chart, curves: &[Vec<Point>]| {
        for ((ranking, curve), colour) in rankings.iter().zip(curves).zip(COLOURS) {
            chart.line(curve.iter().copied(), colour);
            chart.explain(Some(colour), &Room::BRIEF.class(model.schema(), ranking.class));
        }
        chart
    };
    let each = |curve: fn(&Ranking) -> Vec<Point>| rankings.iter().map(curve).collect::<Vec<_>>();
    let shares = |across, up, most| {
        Chart::new(Axis::shares(across, most), Axis::shares(up, most), CHART_HEIGHT)
    };

    let mut chart = shares("false positive rate", "true positive rate", 1.0);
    chart.diagonal();
    let about = "How much of the class each cut-off finds, against how much of the rest it takes \
                 too. Guessing follows the dashes.";
    let mut html = section("roc", "ROC curve", about, &draw(chart, &each(roc)).element());

    let mut chart = shares("recall", "precision", 1.0);
    rankings.iter().zip(COLOURS).for_each(|(it, colour)| chart.level(it.share(), colour));
    let about = "How pure the rows above each cut-off are, against how much of the class they \
                 hold. Guessing follows the dashes.";
    let chart = draw(chart, &each(precision_and_recall));
    html += &section("precision", "Precision and recall", about, &chart.element());

    let curves = each(calibration);
    let most = curves.iter().flatten().map(|&(said, seen)| said.max(seen)).fold(0.0, f64::max);
    let mut chart = shares("predicted probability", "observed share", (1.1 * most).min(1.0));
    chart.diagonal();
    let mut chart = draw(chart, &curves);
    curves.into_iter().zip(COLOURS).for_each(|(curve, colour)| chart.dots(curve, colour, 4.0));
    let mut about = format!(
        "The rows in up to {CALIBRATION_GROUPS} groups by their probability. Where that can be \
         taken at its word, the dots lie on the dashes."
    );
    if model.has_weighted_probabilities() {
        about += " The model was trained with class weights, which move them off.";
    }
    html += &section("calibration", "Calibration", &about, &chart.element());

    let curves = each(lift);
    let lifts = curves.iter().flatten().map(|&(_, lift)| 1.05 * lift).chain([0.0]);
    let (across, up) = (Axis::shares("share of the rows", 1.0), Axis::numbers("lift", lifts));
    let mut chart = Chart::new(across, up, CHART_HEIGHT);
    chart.level(1.0, FAINT_INK);
    let about = "How many times commoner the class is among the likeliest rows than among all. \
                 Guessing follows the dashes.";
    html + &section("lift", "Lift", about, &draw(chart, &curves).element())
}

fn roc(ranking: &Ranking) -> Vec<Point> {
    let rates = |(hits, misses)| (misses / ranking.misses, hits / ranking.hits);
    std::iter::once((0.0, 0.0)).chain(ranking.reached()).map(rates).collect()
}

/// In steps, so that the area below is the average precision.
fn precision_and_recall(ranking: &Ranking) -> Vec<Point> {
    let mut recall = 0.0;
    let step = |(hits, misses): (f64, f64)| {
        let before = std::mem::replace(&mut recall, hits / ranking.hits);
        [before, recall].map(|recall| (recall, hits / (hits + misses)))
    };
    ranking.reached().flat_map(step).collect()
}

/// The mean probability of each group of rows, and the class's share of it.
fn calibration(ranking: &Ranking) -> Vec<Point> {
    let weight = |tie: &Tie| tie.hits + tie.misses;
    let weights: Vec<f64> = ranking.ties.iter().map(weight).collect();
    let point = |ties: &[Tie]| {
        let total: f64 = ties.iter().map(weight).sum();
        let said: f64 = ties.iter().map(|tie| weight(tie) * tie.probability).sum();
        (said / total, ties.iter().map(|tie| tie.hits).sum::<f64>() / total)
    };
    let runs = even_runs(&weights, CALIBRATION_GROUPS);
    runs.into_iter().map(|run| point(&ranking.ties[run])).collect()
}

/// A share of the rows that ends within a tie takes that part of its hits.
fn lift(ranking: &Ranking) -> Vec<Point> {
    let total = ranking.hits + ranking.misses;
    let gain = |(hits, misses)| ((hits + misses) / total, hits / ranking.hits);
    let gains: Vec<Point> =
        std::iter::once((0.0, 0.0)).chain(ranking.reached()).map(gain).collect();
    let point = |step: u32| {
        let share = f64::from(step) / f64::from(LIFT_STEPS);
        let after = gains.partition_point(|gain| gain.0 < share).clamp(1, gains.len() - 1);
        let (from, to) = (gains[after - 1], gains[after]);
        (share, (from.1 + (to.1 - from.1) * (share - from.0) / (to.0 - from.0)) / share)
    };
    (1..=LIFT_STEPS).map(point).collect()
}
