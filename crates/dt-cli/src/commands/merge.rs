use std::path::PathBuf;

use clap::Args;
use dt_model::{Forest, Joint, Model};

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

    /// Accept any forests with the same columns, missing markers and classes
    #[arg(long)]
    join: bool,

    /// Print one JSON object in place of the report
    #[arg(long)]
    json: bool,
}

impl Merge {
    pub(crate) fn run(self) -> Result<()> {
        let output = ModelOutput::new(&self.output, &[])?;
        // For each target, its forest from each file.
        let mut each: Vec<Vec<Forest>> = Vec::new();
        for path in &self.models {
            let refuse =
                |problem: String| Failure::Failed(format!("{}: {problem}", path.display()));
            let models = input::joint(path)?.into_models();
            if !each.is_empty() && each.len() != models.len() {
                return Err(refuse("this has other targets than the first model".into()));
            }
            each.resize(models.len(), Vec::new());
            for (forests, model) in each.iter_mut().zip(models) {
                let refusal = refuse(format!("this is a {}, not a forest", model.kind()));
                forests.push(Forest::try_from(model).map_err(|_| refusal)?);
            }
        }
        let joint =
            Joint::new(each.into_iter().map(|it| self.combine(it)).collect::<Result<_>>()?)?;
        output.save(&joint)?;
        let model = &joint.models()[0];

        let planned = model.record().settings.get("trees").and_then(|trees| trees.parse().ok());
        if let Some(planned) = planned.filter(|&planned: &usize| planned > model.trees().len()) {
            console::warning(format!(
                "some of the {planned} trees are in shards that were not given"
            ));
        }
        if self.json {
            return report::print_json(&report::by_target(joint.models().iter().map(model::json)));
        }
        let mut report = Report::default();
        report.lines([format!("Saved {} as {output}", model::size(model))]);
        report.print()
    }

    fn combine(&self, forests: Vec<Forest>) -> Result<Model> {
        if self.join {
            return Ok(dt_ensemble::join(forests)?.into());
        }
        let hint = "--join takes any forests with the same columns, missing markers and classes";
        let merged = dt_ensemble::merge(forests).map(Model::from);
        merged.map_err(|error| Failure::Failed(format!("{error}; {hint}")))
    }
}
