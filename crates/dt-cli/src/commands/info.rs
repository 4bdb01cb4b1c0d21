use std::path::PathBuf;

use clap::Args;
use dt_explain::internal::decision;
use dt_model::{Joint, Model, PruningStep};
use serde_json::json;

use crate::failure::Result;
use crate::input;
use crate::report::numbers::{counted, fixed, significant};
use crate::report::{self, Report, curve, importances, list, model};

#[derive(Debug, Args)]
#[command(after_help = "\
A column's importance is its share of the impurity that the splits removed. That favours columns
with many values; `dt explain --importance` and `dt train --oob-importance` do not.")]
pub(crate) struct Info {
    /// A model file of dt, LightGBM, XGBoost or CatBoost
    model: PathBuf,

    /// Print one JSON object in place of the report
    #[arg(long)]
    json: bool,
}

impl Info {
    pub(crate) fn run(self) -> Result<()> {
        let joint = input::joint(&self.model)?;
        if self.json {
            return report::print_json(&report::by_target(joint.models().iter().map(json)));
        }
        describe(&joint).print()
    }
}

fn json(model: &Model) -> serde_json::Value {
    let ranked = |values: Vec<f64>| importances::json(model.schema(), &values);
    let step = |step: &PruningStep| {
        json!({
            "alpha": step.alpha,
            "leaves": step.leaves,
            "score": step.score,
            "standard_error": step.standard_error,
            "brier": step.brier,
            "brier_standard_error": step.brier_standard_error,
        })
    };
    let mut object = model::json(model);
    object["importances"] = ranked(model.importances());
    object["oob_importances"] = model.oob_importances().map(ranked).into();
    object["pruning"] = model.record().pruning.iter().map(step).collect();
    object
}

fn describe(joint: &Joint) -> Report {
    let model = &joint.models()[0];
    let (schema, record) = (model.schema(), model.record());
    let mut report = Report::default();
    let rows =
        record.library().map_or_else(|| counted(record.rows as usize, "row", "rows"), String::from);
    let summary = [
        format!("Predicts {}", model::targets(joint)),
        format!("Holds {}, from {rows}", model::size(model)),
    ];
    report.lines(summary.into_iter().chain(decision(model)).chain(model::all_scores(joint)));
    curve::add(&mut report, model);

    let mut settings = record.settings.clone();
    settings.extend(record.alpha.map(|alpha| ("alpha".into(), significant(alpha))));
    if let (Some(classes), Some(weights)) = (schema.classes(), &record.class_weights) {
        let pairs = classes.labels().iter().zip(weights);
        let pairs = pairs.map(|(label, &weight)| format!("{label}={}", significant(weight)));
        settings.insert("class_weight".into(), list(pairs));
    }
    let setting = |(name, value): (String, String)| vec![name.replace('_', " "), value];
    report.grid("<<", &["setting", "value"], settings.into_iter().map(setting));

    let (impurity, shuffled) = (model.importances(), importances::out_of_bag(joint));
    let mut columns: Vec<usize> = (0..schema.width()).collect();
    columns.sort_by(|&a, &b| impurity[b].total_cmp(&impurity[a]));
    let row = |column: usize| {
        let field = &schema.fields()[column];
        let kind = field.levels().map_or(model::kind(field).into(), |levels| {
            counted(levels.count_in_training(), "category", "categories")
        });
        let cell = |values: &Vec<f64>| match model.offset().filter(|it| it.column == column) {
            Some(offset) => format!("the {}", offset.role()),
            None if model.tested_columns()[column] => fixed(values[column]),
            None => "not used".into(),
        };
        [field.name().into(), kind, cell(&impurity)]
            .into_iter()
            .chain(shuffled.as_ref().map(cell))
            .collect()
    };
    let mut header = vec!["column", "holds", importances::IMPURITY];
    header.extend(shuffled.as_ref().map(|_| importances::OUT_OF_BAG));
    report.grid("<<", &header, columns.into_iter().map(row));
    report
}
