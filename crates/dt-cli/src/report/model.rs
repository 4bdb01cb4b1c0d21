//! What a model says of itself.

use dt_explain::TreeView;
use dt_explain::internal::circumstances;
pub(crate) use dt_model::words::size;
use dt_model::{ColumnKind, Field, Joint, Kind, Label, Model, Schema, Score, ScoreSource, Tree};
use serde_json::{Value, json};

use super::csv::heading;
use super::numbers::counted;
use super::{evaluation, list};
use crate::console;

/// Says that the probabilities being written are weighted ones, if they are.
pub(crate) fn note_class_weights(model: &Model) {
    if model.has_weighted_probabilities() {
        console::note(
            "the probabilities include the class weights, so they overstate the heavier classes",
        );
    }
}

/// As many levels of a tree as fit on a screen.
pub(crate) fn top_of(tree: &Tree, view: TreeView<'_>) -> String {
    const LINES: usize = 24;
    let mut depths: Vec<usize> = tree.nodes().walk().map(|(_, depth)| depth).collect();
    let cut = (depths.len() > LINES).then(|| *depths.select_nth_unstable(LINES).1 - 1);
    view.max_depth(cut).brief_text()
}

/// `species (3 classes: Adelie, Chinstrap, Gentoo)`.
pub(crate) fn target(schema: &Schema) -> String {
    let what = schema.classes().map_or("a number".into(), |classes| {
        format!("{}: {}", counted(schema.class_count(), "class", "classes"), list(classes.labels()))
    });
    format!("{} ({what})", schema.target_name())
}

/// The same for all the targets of a model.
pub(crate) fn targets(joint: &Joint) -> String {
    Vec::from_iter(joint.models().iter().map(|model| target(model.schema()))).join(", ")
}

/// The stored scores of each target in turn. Cross-validation has one for them all.
pub(crate) fn all_scores(joint: &Joint) -> Vec<String> {
    let mut lines = Vec::new();
    for (at, model) in joint.models().iter().enumerate() {
        for score in &model.record().scores {
            let line = score_line(model, score);
            match score.source {
                ScoreSource::CrossValidation => lines.extend((at == 0).then_some(line)),
                _ => lines.push(heading(joint, model, line)),
            }
        }
    }
    lines
}

pub(crate) fn kind(field: &Field) -> &'static str {
    match field.kind() {
        ColumnKind::Categorical(_) => "categorical",
        ColumnKind::Date => "date",
        _ => "numeric",
    }
}

/// A score on rows that the model did not see.
fn score_line(model: &Model, score: &Score) -> String {
    let (value, rest) = (evaluation::value(score.metric, score.value), circumstances(model, score));
    let mut line = format!("{} {}: {value} {rest}", score.source, score.metric);
    line[..1].make_ascii_uppercase();
    line
}

pub(crate) fn label_json(label: &Label) -> Value {
    match label {
        Label::Integer(number) => json!(number),
        Label::Text(text) => json!(text),
    }
}

fn threshold_json(model: &Model) -> Option<Value> {
    let (classes, (class, least)) = model.schema().classes().zip(model.threshold())?;
    Some(json!({ "class": label_json(&classes.labels()[class]), "at_least": least }))
}

/// What every command that makes or describes a model reports of it.
pub(crate) fn json(model: &Model) -> Value {
    let (schema, record) = (model.schema(), model.record());
    let column = |field: &Field| {
        let levels = field.levels().map(|levels| levels.count_in_training());
        json!({ "name": field.name(), "kind": kind(field), "levels": levels })
    };
    let score = |score: &Score| {
        json!({
            "source": score.source.to_string(),
            "metric": evaluation::key(score.metric),
            "value": score.value,
            "baseline": score.baseline,
            "rows": score.rows,
        })
    };
    let mut object = json!({
        "model": match model.kind() {
            Kind::Tree => "tree",
            Kind::Boosted => "boosted",
            _ => "forest",
        },
        "task": schema.task().to_string(),
        "target": schema.target_name(),
        "classes": schema.classes().map(|it| it.labels().iter().map(label_json).collect::<Value>()),
        "class_weights": record.class_weights,
        "calibrated": model.is_calibrated(),
        "threshold": threshold_json(model),
        "columns": schema.fields().iter().map(column).collect::<Value>(),
        "trees": model.trees().len(),
        "leaves": model.leaves(),
        "depth": model.depth(),
        "rows": record.rows,
        "settings": record.settings,
        "alpha": record.alpha,
        "scores": record.scores.iter().map(score).collect::<Value>(),
    });
    if let Some(boosted) = model.as_boosted() {
        object["rounds"] = boosted.rounds().into();
        object["link"] = boosted.link().to_string().into();
        object["offset"] = model
            .offset()
            .map(|it| json!({ "column": it.name(schema), "is_exposure": it.is_exposure }))
            .into();
        object["quantiles"] = model.quantiles().into();
        object["curve"] = record.curve.as_slice().into();
    }
    object
}
