//! What the numbers of a boosted model stand for.

use dt_core::Result;
use dt_model::{Link, Model, Record, Tree};

use super::{Room, plain};

/// `log odds of bad`: what the trees add up to for a class or the number, unless that is the
/// prediction itself.
pub fn scale(model: &Model, class: Option<usize>) -> Option<String> {
    let schema = model.schema();
    let name =
        class.map_or_else(|| plain(schema.target_name()), |it| Room::BRIEF.class(schema, it));
    let score = match model.combination().link {
        Link::Exp => "logarithm",
        Link::Logistic => "log odds",
        Link::Softmax => "softmax score",
        _ if model.is_calibrated() => "probability",
        _ => return None,
    };
    Some(format!("{}{score} of {name}", if model.is_calibrated() { "uncalibrated " } else { "" }))
}

/// One tree of a model, to be shown. A boosted model's does not predict the target, so it gets
/// another: `log odds of bad added in round 3`.
///
/// # Errors
/// If there is no such tree.
pub fn shown_tree(model: &Model, index: usize) -> Result<Tree> {
    let tree = model.tree(index)?;
    let Some(boosted) = model.as_boosted() else { return Ok(tree) };
    let (schema, scores) = (model.schema(), boosted.start().len());
    // The scores are those of the last classes.
    let class = schema.class_count().checked_sub(scores).map(|first| first + index % scores);
    let score = scale(model, class).unwrap_or_else(|| schema.target_name().into());
    let target = format!("{score} added in round {}", index / scores + 1);
    let schema = schema.with_target(target, None)?;
    Tree::new(schema, tree.nodes().clone(), tree.record().clone())
}

/// `log-loss on held-back folds`: what the learning curve measures.
pub fn loss_of_curve(record: &Record) -> String {
    let rows = match record.settings.get("held_back").map(String::as_str) {
        Some("validation") => "the validation rows",
        Some("folds") => "held-back folds",
        _ => "held-back rows",
    };
    format!("{} on {rows}", plain(record.settings.get("loss").map_or("loss", String::as_str)))
}
