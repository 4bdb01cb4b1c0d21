//! The scores of a model on a table.

use dt_explain::internal::Grid;
pub(crate) use dt_explain::internal::metric_value as value;
use dt_model::{Coverage, Evaluation, Metric};
use serde_json::{Map, Value, json};

use super::{Report, model};

/// With more classes the matrix outgrows a screen, and the commonest mistakes say more.
const MATRIX_CLASSES: usize = 12;

/// A metric's name in JSON.
pub(crate) fn key(metric: Metric) -> String {
    match metric {
        Metric::R2 => "r2".into(),
        Metric::Brier => "brier".into(),
        Metric::MeanSquaredError => "mse".into(),
        Metric::RootMeanSquaredError => "rmse".into(),
        Metric::MeanAbsoluteError => "mae".into(),
        Metric::Pinball => "pinball".into(),
        Metric::Huber => "huber".into(),
        other => other.to_string().to_lowercase().replace(' ', "_"),
    }
}

pub(crate) fn add(report: &mut Report, evaluation: &Evaluation) {
    add_grid(report, Grid::scores(evaluation));
    let Some(confusion) = evaluation.confusion() else { return };
    add_grid(report, Grid::classes(confusion, 0..confusion.labels().len()));
    if confusion.labels().len() <= MATRIX_CLASSES {
        add_grid(report, Grid::matrix(confusion));
    } else if let Some(mistakes) = Grid::mistakes(confusion) {
        report.lines(["The commonest mistakes (--json has the whole confusion matrix):"]);
        add_grid(report, mistakes);
    }
}

pub(crate) fn add_grid(report: &mut Report, grid: Grid) {
    report.grid(&"<".repeat(grid.names), &grid.header, grid.rows);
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
        object["positive_class"] = evaluation.positive_class().map(label).into();
        object["classes"] = (0..confusion.labels().len()).map(class).collect();
        object["confusion"] = confusion.cells().map(cell).collect();
    }
    object
}

/// Adds how quantiles hold to the `object` of an evaluation.
pub(crate) fn add_coverage(object: &mut Value, coverage: &Coverage) {
    let Coverage { quantiles, at_or_below, pinball, covered, width, .. } = coverage;
    let one = |at: usize| json!({ "quantile": quantiles[at], "at_or_below": at_or_below[at], "pinball": pinball[at] });
    object["quantiles"] = (0..quantiles.len()).map(one).collect();
    if quantiles.len() > 1 {
        (object["coverage"], object["width"]) = (json!(covered), json!(width));
    }
}
