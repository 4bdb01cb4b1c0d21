//! How much a model relies on each column.

use dt_model::Schema;
use dt_model::{Joint, Model};
use serde_json::Value;

use super::numbers::fixed;
use super::{Report, list};

pub(crate) const IMPURITY: &str = "importance";
pub(crate) const OUT_OF_BAG: &str = "out-of-bag importance";

/// The length of the highest importance's bar.
const BAR: f64 = 20.0;

/// The columns with their importances, the highest first.
fn ranked<'a>(schema: &'a Schema, importances: &[f64]) -> Vec<(&'a str, f64)> {
    let names = schema.fields().iter().map(|field| field.name());
    let mut ranked: Vec<_> = names.zip(importances.iter().copied()).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

/// Adds a bar chart of the `most` highest importances that are not 0, and says what it leaves out.
pub(crate) fn add(report: &mut Report, title: &str, schema: &Schema, values: &[f64], most: usize) {
    let mut ranked = ranked(schema, values);
    let zeros: Vec<_> = ranked.extract_if(.., |&mut (_, importance)| importance == 0.0).collect();
    let Some(&(_, highest)) = ranked.first() else {
        return report.lines([format!("Every column's {title} is 0.")]);
    };
    let row = |&(name, importance): &(&str, f64)| {
        let bar = "█".repeat((BAR * importance.max(0.0) / highest).round() as usize);
        vec![name.to_owned(), fixed(importance), bar]
    };
    report.grid("<><", &["column", title, ""], ranked.iter().take(most).map(row));
    if ranked.len() > most {
        report.lines([format!("`dt info` lists all {} columns.", values.len())]);
    } else if !zeros.is_empty() {
        report.lines([format!("It is 0 for {}.", list(zeros.iter().map(|&(name, _)| name)))]);
    }
}

pub(crate) fn json(schema: &Schema, importances: &[f64]) -> Value {
    let entry =
        |(name, importance)| serde_json::json!({ "column": name, "importance": importance });
    ranked(schema, importances).into_iter().map(entry).collect()
}

/// Each column's out-of-bag importance, if that was measured, as a mean over the targets.
pub(crate) fn out_of_bag(joint: &Joint) -> Option<Vec<f64>> {
    let each: Vec<_> = joint.models().iter().map(Model::oob_importances).collect::<Option<_>>()?;
    let mean = |column: usize| each.iter().map(|it| it[column]).sum::<f64>() / each.len() as f64;
    Some((0..each[0].len()).map(mean).collect())
}
