//! `--effect`: the partial dependence on one column.

use clap::ValueEnum;
use dt_core::Input;
use dt_core::{ColumnKind, Field, Schema, Table};
use dt_explain::{Effect, PartialDependence};
use dt_model::Model;
use serde_json::{Value, json};

use super::Explain;
use crate::failure::{Result, usage};
use crate::flags::class_named;
use crate::output::Output;
use crate::report::numbers::{counted, fixed, significant, weight};
use crate::report::{self, Report};
use crate::{console, progress};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    Svg,
    Json,
    Txt,
}

impl Explain {
    pub(super) fn effect(&self, model: &Model, column: &str, output: &Output) -> Result<()> {
        let format = output.format_or_json(self.json.then_some(Format::Json))?;
        let class = class_named(model, self.class.as_deref())?;
        let asked = PartialDependence::new(model, column).class(class);
        let asked = self.points.into_iter().fold(asked, PartialDependence::points);
        let rows = self.rows_with_weights(model.schema(), asked.needed_columns()?)?;
        let weights = self.weight.column.as_ref().map(|name| rows.column(name)).transpose()?;
        let asked = asked.weights(weights.map(|column| column.values()));
        let effect =
            progress::watch("Predicting", |observer| asked.effect(&rows.observed(observer)))?;

        report::model::note_class_weights(model);
        if effect.levels_left_out() > 0 {
            let levels = counted(effect.levels_left_out(), "rarer category", "rarer categories");
            console::note(format!("this leaves out {levels}; --points takes more"));
        }
        output.write(match format.unwrap_or(Format::Txt) {
            Format::Svg => effect.svg(),
            Format::Json => report::json_text(&json(&effect)),
            Format::Txt => text(model, &effect),
        })
    }

    /// The `needed` columns and that of `--weight`. The target may be absent.
    fn rows_with_weights(&self, schema: &Schema, mut needed: Vec<bool>) -> Result<Table> {
        let mut fields = schema.fields().to_vec();
        if let Some(name) = &self.weight.column {
            match schema.find(name) {
                Some(at) if *fields[at].kind() == ColumnKind::Numeric => needed[at] = true,
                Some(_) => {
                    return Err(usage!("--weight names {name:?}, which does not hold numbers"));
                }
                None => {
                    fields.push(Field::new(name, ColumnKind::Numeric));
                    needed.push(true);
                }
            }
        }
        self.reading.whole(&self.table, &Schema::new(fields, schema.target_name(), None)?, &needed)
    }
}

fn json(effect: &Effect) -> Value {
    let is_numeric = *effect.field().kind() == ColumnKind::Numeric;
    let point = |(at, label): (usize, String)| {
        let value = match (effect.values()[at], effect.field().levels()) {
            (gap, _) if gap.is_nan() => Value::Null,
            (code, Some(levels)) => json!(levels.names()[code as usize]),
            (number, _) if is_numeric => json!(number),
            _ => json!(label),
        };
        json!({ "value": value, "weight": effect.weights()[at], "means": effect.means().row(at).to_vec() })
    };
    let points: Value = effect.labels().into_iter().enumerate().map(point).collect();
    json!({ "column": effect.field().name(), "outputs": effect.outputs(), "points": points })
}

fn text(model: &Model, effect: &Effect) -> String {
    let (name, mut report) = (effect.field().name(), Report::default());
    report.lines([format!("The mean prediction, with {name} set to each value in every row:")]);
    let shown = if model.schema().classes().is_some() { fixed } else { significant };
    let row = |(at, label)| {
        let means = Vec::from_iter(effect.means().row(at).iter().map(|&mean| shown(mean)));
        [vec![label, weight(effect.weights()[at])], means].concat()
    };
    let header = [vec![name.into(), "rows".into()], effect.outputs()].concat();
    report.grid("<", &header, effect.labels().into_iter().enumerate().map(row));
    report.into_text()
}
