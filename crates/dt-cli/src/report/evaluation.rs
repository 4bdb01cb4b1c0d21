//! The scores of a model on a table.

use dt_model::{Confusion, Evaluation, Metric};
use serde_json::{Map, Value, json};

use super::numbers::{fixed, fixed_or_dash, significant, weight};
use super::{Report, model};

/// With more classes the matrix outgrows a screen, and the commonest mistakes say more.
const MATRIX_CLASSES: usize = 12;
const LISTED_MISTAKES: usize = 10;

/// A metric's name in JSON.
pub(crate) fn key(metric: Metric) -> String {
    match metric {
        Metric::R2 => "r2".into(),
        Metric::Brier => "brier".into(),
        Metric::MeanSquaredError => "mse".into(),
        Metric::RootMeanSquaredError => "rmse".into(),
        Metric::MeanAbsoluteError => "mae".into(),
        other => other.to_string().to_lowercase().replace(' ', "_"),
    }
}

/// A metric's value for people. Errors are in the target's unit, so they have any size.
pub(crate) fn value(metric: Metric, value: f64) -> String {
    match metric {
        Metric::MeanSquaredError | Metric::RootMeanSquaredError | Metric::MeanAbsoluteError => {
            significant(value)
        }
        _ => fixed(value),
    }
}

pub(crate) fn add(report: &mut Report, evaluation: &Evaluation) {
    let row = |metric| {
        let cell = |number: Option<f64>| number.map(|it| value(metric, it)).unwrap_or_default();
        vec![format!("{metric}"), cell(evaluation.get(metric)), cell(evaluation.baseline(metric))]
    };
    let shown = evaluation.metrics().filter(|&metric| metric != Metric::MeanSquaredError);
    report.grid("<", &["", "model", "always guessing"], shown.map(row));

    let Some(confusion) = evaluation.confusion() else { return };
    let labels = confusion.labels().iter().enumerate();
    let class = |(class, label): (usize, _)| {
        let shares = [confusion.precision(class), confusion.recall(class)].map(fixed_or_dash);
        [format!("{label}"), weight(confusion.support(class))].into_iter().chain(shares).collect()
    };
    report.grid("<", &["class", "rows", "precision", "recall"], labels.map(class));
    if confusion.labels().len() <= MATRIX_CLASSES {
        add_matrix(report, confusion);
    } else {
        add_mistakes(report, confusion);
    }
}

fn add_matrix(report: &mut Report, confusion: &Confusion) {
    let names: Vec<String> = confusion.labels().iter().map(ToString::to_string).collect();
    let row = |(truth, name): (usize, &String)| {
        let cells = (0..names.len()).map(|predicted| weight(confusion.weight(truth, predicted)));
        std::iter::once(name.clone()).chain(cells).collect()
    };
    let header = [&["true ↓  predicted →".to_owned()], &names[..]].concat();
    report.grid("<", &header, names.iter().enumerate().map(row));
}

fn add_mistakes(report: &mut Report, confusion: &Confusion) {
    let mut mistakes: Vec<_> = confusion.cells().filter(|cell| cell.0 != cell.1).collect();
    mistakes.sort_by(|a, b| b.2.total_cmp(&a.2));
    mistakes.truncate(LISTED_MISTAKES);
    if !mistakes.is_empty() {
        report.lines(["The commonest mistakes (--json has the whole confusion matrix):"]);
        let name = |class: usize| confusion.labels()[class].to_string();
        let rows = mistakes.iter().map(|cell| vec![name(cell.0), name(cell.1), weight(cell.2)]);
        report.grid("<<", &["true", "predicted", "rows"], rows);
    }
}

pub(crate) fn json(evaluation: &Evaluation) -> Value {
    let scores = |get: fn(&Evaluation, Metric) -> Option<f64>| {
        let entry = |metric| (key(metric), json!(get(evaluation, metric)));
        evaluation.metrics().map(entry).collect::<Map<_, _>>()
    };
    let mut object = Value::from(scores(Evaluation::get));
    object["rows"] = evaluation.rows().into();
    object["baseline"] = scores(Evaluation::baseline).into();
    if let Some(confusion) = evaluation.confusion() {
        let label = |class: usize| model::label_json(&confusion.labels()[class]);
        let class = |class| {
            json!({
                "class": label(class),
                "weight": confusion.support(class),
                "precision": confusion.precision(class),
                "recall": confusion.recall(class),
            })
        };
        let cell = |(truth, predicted, weight)| json!({ "true": label(truth), "predicted": label(predicted), "weight": weight });
        object["classes"] = (0..confusion.labels().len()).map(class).collect();
        object["confusion"] = confusion.cells().map(cell).collect();
    }
    object
}
