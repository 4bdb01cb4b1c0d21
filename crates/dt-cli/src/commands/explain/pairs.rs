//! `--pairs`: the columns that interact most.

use dt_explain::internal::scale;
use dt_explain::{Pair, Shap};
use dt_model::{Input, Model};
use serde_json::{Value, json};

use super::Explain;
use crate::failure::Result;
use crate::flags::class_named;
use crate::progress;
use crate::report::numbers::{counted, significant};
use crate::report::{self, Report};

/// The report has so many, and JSON all.
const SHOWN: usize = 20;

impl Explain {
    pub(super) fn pairs(&self, model: &Model) -> Result<String> {
        let (schema, class) = (model.schema(), class_named(model, self.class.as_deref())?);
        let rows = self.reading.whole(&self.table, schema, model.tested_columns())?;
        let shap = Shap::new(model).class(class);
        let pairs = progress::watch("Explaining", |it| shap.strongest_pairs(&rows.observed(it)))?;
        let names =
            |pair: &Pair| pair.columns.map(|column| schema.fields()[column].name().to_owned());
        if self.json {
            let pairs: Value = pairs
                .iter()
                .map(|it| json!({ "columns": names(it), "strength": it.strength }))
                .collect();
            return Ok(report::json_text(
                &json!({ "target": schema.target_name(), "rows": rows.rows(), "pairs": pairs }),
            ));
        }
        let (mut report, counted_rows) = (Report::default(), counted(rows.rows(), "row", "rows"));
        if pairs.is_empty() {
            report.lines([format!("No two columns interact in {counted_rows}.")]);
            return Ok(report.into_text());
        }
        let output = class.or((schema.class_count() == 2).then_some(1));
        let whole = scale(model, output).filter(|_| output.is_some() || schema.classes().is_none());
        let whole = whole.unwrap_or("prediction".into());
        report.lines([format!("How far each pair moves the {whole} beyond its two columns alone, in the mean over {counted_rows}:")]);
        let row =
            |pair: &Pair| names(pair).into_iter().chain([significant(pair.strength)]).collect();
        report.grid("<<", &["column", "with", "interaction"], pairs.iter().take(SHOWN).map(row));
        report.lines((pairs.len() > SHOWN).then(|| format!("--json has all {}.", pairs.len())));
        Ok(report.into_text())
    }
}
