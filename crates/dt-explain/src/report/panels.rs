//! The parts of the page that are about the whole model.

use dt_model::{Metric, Model};

use super::page::section;
use super::{learning_curve, pruning_curve};
use crate::picture::escape;
use crate::words::{self, Room, counted, plain};

/// The columns that get a bar of importance.
const MOST_BARS: usize = 20;
/// The classes whose weights are listed.
const MOST_WEIGHTS: usize = 50;

/// The line under the heading.
pub(super) fn facts(model: &Model) -> Vec<String> {
    let schema = model.schema();
    let tested = model.tested_columns().iter().filter(|&&tested| tested).count();
    let rows = model.record().rows as usize;
    let facts = [
        Some(format!("predicts {}", schema.target_name())),
        schema.classes().map(|_| counted(schema.class_count(), "class", "classes")),
        model.as_boosted().map(|boosted| counted(boosted.rounds(), "round", "rounds")),
        model.as_tree().is_none().then(|| counted(model.trees().len(), "tree", "trees")),
        Some(counted(model.leaves(), "leaf", "leaves")),
        Some(format!("depth {}", model.depth())),
        Some(format!("tests {tested} of {}", counted(schema.width(), "column", "columns"))),
        model.is_calibrated().then(|| "calibrated".into()),
        (rows > 0).then(|| counted(rows, "training row", "training rows")),
    ];
    facts.into_iter().flatten().collect()
}

pub(super) fn all(model: &Model) -> String {
    let by_impurity = bars(model, &model.importances(), words::percent);
    let out_of_bag = model.oob_importances();
    let by_shuffling =
        out_of_bag.and_then(|it| bars(model, &it, |loss| words::significant(loss, 3)));
    let about_impurity = format!(
        "Each column's share of the impurity that splits removed. {}",
        words::IMPURITY_CAVEAT.replace('`', "")
    );
    let panels = [
        ("scores", "Scores", "On rows that the model did not see.", Some(scores(model))),
        ("importances", "Importances", &about_impurity, by_impurity),
        (
            "shuffled",
            "Out-of-bag importances",
            "How much worse the trees score with a column shuffled.",
            by_shuffling,
        ),
        (
            "pruning",
            "Pruning",
            "The cross-validated score of each size, with its standard error.",
            pruning_curve::render(model.record()),
        ),
        (
            "learning",
            "Learning curve",
            "The mean loss after each round, on rows that the round did not see.",
            model.as_boosted().and_then(learning_curve::render),
        ),
        ("settings", "Settings", "How the model was trained.", settings(model)),
    ];
    let panel = |(id, heading, about, body): (&str, &str, &str, Option<String>)| {
        Some(section(id, heading, about, &body?))
    };
    panels.into_iter().filter_map(panel).collect()
}

pub(super) fn score_text(metric: Option<Metric>, value: f64) -> String {
    match metric {
        Some(Metric::Accuracy) => {
            format!("{:.*}%", words::percent_decimals(value).max(1), 100.0 * value)
        }
        _ => words::significant(value, 4),
    }
}

fn scores(model: &Model) -> String {
    let scores = model.record().scores.iter().map(|score| {
        let value = score_text(Some(score.metric), score.value);
        let (name, rest) = (score.metric, words::circumstances(model, score));
        format!("<div class=\"score\"><b>{value}</b> {} {name}, {rest}</div>", score.source)
    });
    scores.reduce(|all, next| all + &next).unwrap_or_else(|| "None was measured.".into())
}

/// The largest amounts as bars, unless all are 0.
fn bars(model: &Model, amounts: &[f64], show: impl Fn(f64) -> String) -> Option<String> {
    let mut columns: Vec<usize> = (0..amounts.len()).filter(|&at| amounts[at] != 0.0).collect();
    columns.sort_by(|&a, &b| amounts[b].total_cmp(&amounts[a]));
    let largest = amounts[*columns.first()?];
    let bar = |&column: &usize| {
        let name = escape(&words::column_name(model.schema(), column)).replace('_', "_<wbr>");
        let length = if amounts[column] > 0.0 { 100.0 * amounts[column] / largest } else { 0.0 };
        format!(
            "<tr><th>{name}</th><td class=\"wide\"><div class=\"bar\">\
             <i style=\"width:{length:.1}%\"></i></div></td><td>{}</td></tr>",
            escape(&show(amounts[column])),
        )
    };
    let rows: String = columns.iter().take(MOST_BARS).map(bar).collect();
    let note = match columns.len().saturating_sub(MOST_BARS) {
        0 => String::new(),
        more => format!("<p>… and {} with less.</p>", counted(more, "column", "columns")),
    };
    Some(format!("<table>{rows}</table>{note}"))
}

fn settings(model: &Model) -> Option<String> {
    let record = model.record();
    let all = record.class_weights.as_deref().unwrap_or_default();
    let weights = all.iter().take(MOST_WEIGHTS).enumerate().map(|(class, &weight)| {
        (format!("weight of {}", Room::BRIEF.class(model.schema(), class)), words::number(weight))
    });
    let rest = all.len().saturating_sub(MOST_WEIGHTS);
    let rest = (rest > 0).then(|| ("…".into(), counted(rest, "more weight", "more weights")));
    let settings = record.settings.iter().map(|(name, value)| (plain(name), plain(value)));
    let row = |(name, value): (String, String)| {
        format!("<tr><th>{}</th><td>{}</td></tr>", escape(&name), escape(&value))
    };
    let threshold = model.threshold().map(|(class, least)| {
        (format!("threshold of {}", Room::BRIEF.class(model.schema(), class)), least.to_string())
    });
    let rows: String = settings.chain(threshold).chain(weights).chain(rest).map(row).collect();
    (!rows.is_empty()).then(|| format!("<table>{rows}</table>"))
}
