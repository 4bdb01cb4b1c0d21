use std::path::PathBuf;

use clap::Args;
use dt_model::{Forest, Model};

use crate::failure::{Failure, Result};
use crate::output::ModelOutput;
use crate::report::{self, Report, model};
use crate::{console, input};

#[derive(Debug, Args)]
#[command(after_help = "\
Shards of one table and one set of flags merge into exactly the trees that one run grows.

Example:
  dt train loans.csv --trees 500 --shard 1/2 -o a.dt
  dt train loans.csv --trees 500 --shard 2/2 -o b.dt
  dt merge a.dt b.dt -o forest.dt")]
pub(crate) struct Merge {
    /// The shards, in any order
    #[arg(required = true, value_name = "MODEL")]
    models: Vec<PathBuf>,

    /// Where to save the forest
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,

    /// Take any forests with the same columns, levels and classes, however they were trained
    #[arg(long)]
    join: bool,

    /// Print one JSON object in place of the report
    #[arg(long)]
    json: bool,
}

impl Merge {
    pub(crate) fn run(self) -> Result<()> {
        let output = ModelOutput::new(&self.output, &[])?;
        let forest = |path: &PathBuf| match input::model(path)? {
            Model::Forest(forest) => Ok(forest),
            other => Err(Failure::Failed(format!(
                "{}: this is {}, not a forest",
                path.display(),
                model::noun(&other)
            ))),
        };
        let forests: Vec<Forest> = self.models.iter().map(forest).collect::<Result<_>>()?;
        let model = Model::from(if self.join {
            dt_ensemble::join(forests)?
        } else {
            let hint = "--join takes any forests with the same columns, levels and classes";
            dt_ensemble::merge(forests)
                .map_err(|error| Failure::Failed(format!("{error}; {hint}")))?
        });
        output.save(&model)?;

        let planned = model.record().settings.get("trees").and_then(|trees| trees.parse().ok());
        if let Some(planned) = planned.filter(|&planned: &usize| planned > model.trees().len()) {
            console::warning(format!(
                "some of the {planned} trees are in shards that were not given"
            ));
        }
        if self.json {
            return report::print_json(&model::json(&model));
        }
        let mut report = Report::default();
        report.lines([format!("Saved {} as {output}", model::size(&model))]);
        report.print()
    }
}
