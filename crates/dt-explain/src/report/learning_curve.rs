//! A boosted model's loss on held-back rows against the number of rounds.

use dt_model::Boosted;

use super::panels::score_text;
use super::size_curve::{self, Point};
use crate::picture::escape;
use crate::words::{counted, loss_of_curve};

/// The chart, if the record has a curve to draw.
pub(super) fn render(model: &Boosted) -> Option<String> {
    let losses = (1..).zip(&model.record().curve).filter(|(_, loss)| loss.is_finite());
    let points: Vec<_> = losses.map(|(count, &score)| Point { count, score, error: 0.0 }).collect();
    let dot = points.iter().copied().find(|point| point.count == model.rounds() as u64);
    let caption = |dot: Point| {
        format!(
            "<p>The dot is the model: {}, {} {}.</p>",
            counted(model.rounds(), "round", "rounds"),
            escape(&loss_of_curve(model.record())),
            score_text(None, dot.score),
        )
    };
    let svg = size_curve::render(&points, dot, "rounds", |loss| score_text(None, loss))?;
    Some(svg + &dot.map(caption).unwrap_or_default())
}
