//! The scores that a model keeps from its training.

use dt_model::{Metric, Model, Score, ScoreSource};

use super::{counted, fixed, metric_value};

/// `on 800 rows, before calibration (always guessing: 0.7000)`: all that follows a score's value.
pub fn circumstances(model: &Model, score: &Score) -> String {
    let (record, &Score { source, metric, value, baseline, rows, .. }) = (model.record(), score);
    let mut words = format!("on {}", counted(rows as usize, "row", "rows"));
    if source == ScoreSource::CrossValidation && record.settings.contains_key("targets") {
        words += ", as a mean over the targets";
    }
    if source != ScoreSource::Test && record.class_weights.is_some() {
        words += ", with the class weights";
    }
    if source != ScoreSource::Test && model.is_calibrated() {
        words += ", before calibration";
    }
    let guessing = match source {
        // The pruning table ends with the lone root.
        ScoreSource::CrossValidation => (record.pruning.last())
            .and_then(|root| if metric == Metric::Brier { root.brier } else { Some(root.score) }),
        _ => baseline.filter(|_| metric != Metric::R2),
    };
    let is_headline = matches!(metric, Metric::Accuracy | Metric::R2);
    match guessing.map(|it| (it, metric_value(metric, it))) {
        Some((variance, shown)) if metric == Metric::MeanSquaredError && variance > 0.0 => {
            format!(
                "{words} (always guessing: {shown}, so R² is {})",
                fixed(1.0 - value / variance)
            )
        }
        Some((_, shown)) => format!("{words} (always guessing: {shown})"),
        None if source == ScoreSource::OutOfBag && rows < record.rows && is_headline => {
            format!("{words} (every tree drew the other {})", record.rows - rows)
        }
        None => words,
    }
}
