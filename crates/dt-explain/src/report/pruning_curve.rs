//! The cross-validated score against the number of leaves.

use dt_model::{PruningStep, Record, ScoreSource};

use super::panels::score_text;
use super::size_curve::{self, Point};
use crate::words::{counted, significant};

/// The chart, if the record has a table to draw.
pub(super) fn render(record: &Record) -> Option<String> {
    let steps = record.pruning.iter().map(|step| (step.alpha, as_chosen(step)));
    let (alphas, points): (Vec<_>, Vec<_>) =
        steps.filter(|(_, point)| (point.score + point.error).is_finite()).unzip();
    // The score that chose α is the last.
    let validated = record.scores.iter().rfind(|it| it.source == ScoreSource::CrossValidation);
    let metric = validated.map(|score| score.metric);

    let chosen = |alpha| alphas.iter().rposition(|&least| least <= alpha);
    let dot = record.alpha.and_then(chosen).map(|at| points[at]);
    let caption = |(alpha, dot): (f64, Point)| {
        format!(
            "<p>The dot is the tree for α = {}: {}, {} {}.</p>",
            significant(alpha, 3),
            counted(dot.count as usize, "leaf", "leaves"),
            metric.map_or_else(|| "score".into(), |metric| metric.to_string()),
            score_text(metric, dot.score),
        )
    };
    let svg = size_curve::render(&points, dot, "leaves", |score| score_text(metric, score))?;
    Some(svg + &record.alpha.zip(dot).map(caption).unwrap_or_default())
}

/// A step with the score that α was chosen by.
fn as_chosen(step: &PruningStep) -> Point {
    let error = step.brier_standard_error.unwrap_or(step.standard_error);
    Point { count: step.leaves, score: step.brier.unwrap_or(step.score), error }
}
