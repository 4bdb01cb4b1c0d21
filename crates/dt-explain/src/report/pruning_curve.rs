//! The cross-validated score against the number of leaves, as a small chart.

use dt_model::{PruningStep, Record, ScoreSource};

use super::panels::score_text;
use crate::words::{counted, significant};

const SIZE: (f64, f64) = (420.0, 240.0);
/// The edges of the plot, which leave room for the labels of the axes.
const LEFT: f64 = 72.0;
const RIGHT: f64 = 396.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 196.0;
/// The width of a digit in the widest of the usual fonts.
const DIGIT_WIDTH: f64 = 9.0;
/// Between a score and the plot.
const LABEL_GAP: f64 = 6.0;
/// The least pixels between the labels of two numbers of leaves.
const TICK_SPACING: f64 = 44.0;
/// The most steps between the labelled scores.
const SCORE_STEPS: f64 = 6.0;

/// Leaves on a logarithmic scale, and scores on an even one.
struct Scale {
    most_leaves: f64,
    low: f64,
    high: f64,
}

impl Scale {
    fn x(&self, leaves: u64) -> f64 {
        let along = libm::log(leaves.max(1) as f64) / libm::log(self.most_leaves.max(2.0));
        LEFT + (RIGHT - LEFT) * along
    }

    fn y(&self, score: f64) -> f64 {
        let up =
            if self.low < self.high { (score - self.low) / (self.high - self.low) } else { 0.5 };
        BOTTOM - (BOTTOM - TOP) * up
    }

    /// The steps as points, moved by a number of standard errors.
    fn points<'a>(&self, steps: impl Iterator<Item = &'a PruningStep>, errors: f64) -> String {
        let point = |step: &PruningStep| {
            let y = self.y(step.score + errors * step.standard_error);
            format!("{:.1},{y:.1} ", self.x(step.leaves))
        };
        steps.map(point).collect()
    }
}

/// The chart, if the record has a table to draw.
pub(super) fn render(record: &Record) -> Option<String> {
    let is_drawable = |step: &PruningStep| (step.score + step.standard_error).is_finite();
    let steps: Vec<_> = record.pruning.iter().map(as_chosen).filter(is_drawable).collect();
    let scale = Scale {
        most_leaves: steps.iter().map(|step| step.leaves).max()? as f64,
        low: steps.iter().map(|step| step.score - step.standard_error).reduce(f64::min)?,
        high: steps.iter().map(|step| step.score + step.standard_error).reduce(f64::max)?,
    };
    // The score that chose α is the last.
    let validated = record.scores.iter().rfind(|it| it.source == ScoreSource::CrossValidation);
    let metric = validated.map(|score| score.metric);

    // Long scores move the picture's left edge out.
    let (mut svg, mut edge) = (String::new(), 0.0f64);
    for score in round_scores(&scale) {
        let (y, label) = (scale.y(score), score_text(metric, score));
        edge = edge.min(LEFT - LABEL_GAP - DIGIT_WIDTH * label.len() as f64);
        svg += &format!("<path class=\"grid\" d=\"M{LEFT} {y:.1}H{RIGHT}\"/>");
        svg += &format!(
            "<text x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{label}</text>",
            LEFT - LABEL_GAP,
            y + 4.0
        );
    }
    for leaves in round_leaves(&scale) {
        let (x, y) = (scale.x(leaves), BOTTOM + 18.0);
        svg += &format!("<path class=\"grid\" d=\"M{x:.1} {TOP}V{}\"/>", BOTTOM + 4.0);
        svg += &format!("<text x=\"{x:.1}\" y=\"{y}\" text-anchor=\"middle\">{leaves}</text>");
    }
    let (x, y) = ((LEFT + RIGHT) / 2.0, SIZE.1 - 6.0);
    svg += &format!("<text x=\"{x}\" y=\"{y}\" text-anchor=\"middle\">leaves</text>");
    // A regression tree has nearly a step for each training row, far more than there are pixels.
    let mut drawn = steps.clone();
    drawn.dedup_by_key(|step| scale.x(step.leaves).round());
    let band = scale.points(drawn.iter(), 1.0) + &scale.points(drawn.iter().rev(), -1.0);
    svg += &format!("<polygon points=\"{band}\"/>");
    svg += &format!("<polyline points=\"{}\"/>", scale.points(drawn.iter(), 0.0));

    let mut caption = String::new();
    if let Some(alpha) = record.alpha
        && let Some(step) = steps.iter().rfind(|step| step.alpha <= alpha)
    {
        let (x, y) = (scale.x(step.leaves), scale.y(step.score));
        svg += &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"5\"/>");
        caption = format!(
            "<p>The dot is the tree for α = {}: {}, {} {}.</p>",
            significant(alpha, 3),
            counted(step.leaves as usize, "leaf", "leaves"),
            metric.map_or_else(|| "score".into(), |metric| metric.to_string()),
            score_text(metric, step.score),
        );
    }
    Some(format!("<svg viewBox=\"{edge} 0 {} {}\">{svg}</svg>{caption}", SIZE.0 - edge, SIZE.1))
}

/// A step with the score that α was chosen by.
fn as_chosen(step: &PruningStep) -> PruningStep {
    let error = step.brier_standard_error.unwrap_or(step.standard_error);
    PruningStep::new(step.alpha, step.leaves, step.brier.unwrap_or(step.score), error)
}

/// The multiples of 1, 2 or 5 times a power of ten that lie in the scale.
fn round_scores(scale: &Scale) -> Vec<f64> {
    let least = (scale.high - scale.low) / SCORE_STEPS;
    let power = libm::exp10(libm::log10(least).floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * power);
    let Some(step) = steps.into_iter().find(|&step| step >= least && step > 0.0) else {
        return vec![scale.low];
    };
    let first = (scale.low / step).ceil();
    let multiples = (0..=SCORE_STEPS as u32).map(|at| (first + f64::from(at)) * step);
    multiples.filter(|&score| score <= scale.high).collect()
}

/// Those of 1, 2, 5, 10, 20, … that have room for a label.
fn round_leaves(scale: &Scale) -> impl Iterator<Item = u64> {
    let round = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    let mut free = LEFT;
    round.take_while(|&leaves| leaves as f64 <= scale.most_leaves).filter(move |&leaves| {
        let fits = scale.x(leaves) >= free;
        if fits {
            free = scale.x(leaves) + TICK_SPACING;
        }
        fits
    })
}
