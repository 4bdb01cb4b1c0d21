//! What the numbers of a boosted model stand for.

use dt_core::Result;
use dt_model::{Link, Model, Record, Tree};

use super::{Room, plain};

/// `log odds of bad`: what the trees add up to for a class, one of several quantiles, or the number, unless that is the
/// prediction itself.
pub fn scale(model: &Model, output: Option<usize>) -> Option<String> {
    let (schema, class) = (model.schema(), output.filter(|_| model.quantiles().is_empty()));
    let name =
        class.map_or_else(|| plain(schema.target_name()), |it| Room::BRIEF.class(schema, it));
    let score = match model.combination().link {
        Link::Exp => "logarithm",
        Link::Logistic | Link::Sigmoid => "log odds",
        Link::Softplus | Link::Step => "raw score",
        Link::Square => "square root",
        Link::Softmax => "softmax score",
        Link::Sort => &format!("score for q({})", model.quantiles()[output?]),
        _ if model.is_calibrated() => "probability",
        _ => return None,
    };
    Some(format!("{}{score} of {name}", if model.is_calibrated() { "uncalibrated " } else { "" }))
}

/// The class or quantile that a boosted model's score is for. Those of classes are the last ones'.
pub(crate) fn output_of(model: &Model, score: usize) -> Option<usize> {
    let outputs = model.schema().class_count().max(model.quantiles().len());
    (outputs + score).checked_sub(model.combination().start.len()).filter(|_| outputs > 0)
}

/// One tree of a model, to be shown; with vector leaves, a copy for each class. A boosted model's does
/// not predict the target, so it gets another: `log odds of bad added in round 3`.
///
/// # Errors
/// If there is no such tree.
pub fn shown_trees(model: &Model, index: usize) -> Result<Vec<Tree>> {
    let Some(boosted) = model.as_boosted() else { return Ok(vec![model.tree(index)?]) };
    let (schema, round) = (model.schema(), index / boosted.trees_per_round() + 1);
    let named = |(score, tree): (usize, &Tree)| {
        let score =
            scale(model, output_of(model, score)).unwrap_or_else(|| schema.target_name().into());
        with_target(tree, format!("{score} added in round {round}"))
    };
    (model.combination().score_of(index)..).zip(&boosted.tree_by_score(index)?).map(named).collect()
}

/// The same for lines that tell of all the classes, where each after the first is just `for bad`.
///
/// # Errors
/// If there is no such tree.
pub fn shown_together(model: &Model, index: usize) -> Result<Vec<Tree>> {
    let mut trees = shown_trees(model, index)?;
    let labels = model.schema().classes().map_or(&[][..], |classes| classes.labels());
    for (tree, label) in trees.iter_mut().zip(labels).skip(1) {
        *tree = with_target(tree, format!("for {label}"))?;
    }
    Ok(trees)
}

fn with_target(tree: &Tree, name: String) -> Result<Tree> {
    Tree::new(tree.schema().with_target(name, None)?, tree.nodes().clone(), tree.record().clone())
}

/// `log-loss on held-back folds`: what the learning curve measures.
pub fn loss_of_curve(record: &Record) -> String {
    let rows = match record.settings.get("held_back").map(String::as_str) {
        Some("validation") => "the validation rows",
        Some("folds") => "held-back folds",
        _ => "held-back rows",
    };
    let named = |setting: &str| record.settings.get(setting).map(|it| plain(it));
    match named("metric").filter(|it| it != "loss") {
        Some(loss) if ["brier", "log-loss", "rmse", "mae"].contains(&&*loss) => {
            format!("{loss} on {rows}")
        }
        Some(score) => format!("negative {score} on {rows}"),
        None => format!("{} on {rows}", named("loss").unwrap_or("loss".into())),
    }
}
