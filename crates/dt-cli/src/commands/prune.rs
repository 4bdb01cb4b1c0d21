use std::path::{Path, PathBuf};
use std::slice;

use clap::Args;
use dt_explain::TreeView;
use dt_explain::internal::Overlap;
use dt_model::{Model, Tree};
use dt_prune::{CostComplexityPath, DEFAULT_CONFIDENCE, PathStep};
use dt_tree::Criterion;
use dt_tree::internal::{AlphaRule, Group, Pruner, Settings};
use serde_json::json;

use crate::failure::{Result, usage};
use crate::flags::settings::{PRUNING, SettingFlags, changed, heading};
use crate::flags::{ReadingFlags, WeightFlag, refuse_any};
use crate::output::ModelOutput;
use crate::report::numbers::{counted, significant};
use crate::report::{self, Report, model};
use crate::{console, input};

#[derive(Debug, Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Pruning only removes, so start from a tree that was trained with --prune none.

Examples:
  dt prune full.dt --path
  dt prune full.dt --alpha 0.01 -o small.dt
  dt prune full.dt held-back.csv -o small.dt
  dt prune full.dt training.csv --prune error-based -o small.dt"
)]
pub(crate) struct Prune {
    /// A single tree that `dt train` saved
    model: PathBuf,

    /// Validation rows for reduced-error pruning, or the training rows for error-based pruning
    #[arg(conflicts_with = "validation")]
    table: Option<PathBuf>,

    /// Where to save the pruned tree
    #[arg(short, long, value_name = "MODEL", required_unless_present = "path")]
    output: Option<PathBuf>,

    /// Prune nothing, but list each α that gives another tree, with its leaves and cost
    #[arg(long, conflicts_with_all = ["output", "table", "alpha"])]
    path: bool,

    #[command(flatten)]
    weight: WeightFlag,

    /// Print one JSON object in place of the report
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    pruning: SettingFlags<PRUNING>,

    /// Reduced-error: the rows to prune by
    #[arg(long, value_name = "TABLE", help_heading = heading(Group::Pruning))]
    validation: Option<PathBuf>,

    #[command(flatten)]
    reading: ReadingFlags,
}

impl Prune {
    pub(crate) fn run(self) -> Result<()> {
        let model = input::model(&self.model)?;
        let Some(tree) = model.as_tree() else {
            let instead = match model.as_boosted() {
                Some(_) => "`dt train --rounds` and --max-leaves set its size",
                None => "`dt train --prune` prunes its trees as they grow",
            };
            return Err(usage!("{} is a {}; {instead}", self.model.display(), model.kind()));
        };
        if let Some(earlier) = tree.record().settings.get("prune").filter(|&name| name != "none") {
            console::note(format!("this tree has been through {earlier} pruning already"));
        }
        let Some(output) = &self.output else { return self.print_path(tree) };
        let table = self.table.as_deref().or(self.validation.as_deref());
        let output = ModelOutput::new(output, table.as_slice())?;
        let pruned = self.prune(&model, tree, table)?;
        let top = model::top_of(&pruned, TreeView::new(&pruned));
        let pruned = Model::from(pruned);
        output.save(&pruned.clone().into())?;

        if self.json {
            let mut object = model::json(&pruned);
            object["leaves_before"] = tree.leaves().into();
            return report::print_json(&object);
        }
        let mut report = Report::default();
        report.text(&top);
        let before = counted(tree.leaves(), "leaf", "leaves");
        report.lines([format!("Pruned {before} to {}, saved as {output}", model::size(&pruned))]);
        report.print()
    }

    /// The settings that the flags give, and the pruner that they name or imply.
    fn settings(&self) -> Result<(Settings, Option<Pruner>)> {
        let settings = changed(Settings::default(), &self.pruning.0)?;
        let pruner = settings.pruner(self.validation.is_some())?;
        Ok((settings, pruner))
    }

    fn prune(&self, model: &Model, tree: &Tree, table: Option<&Path>) -> Result<Tree> {
        let (settings, pruner) = self.settings()?;
        let pruner = pruner.or(table.map(|_| Pruner::ReducedError));
        let confidence = settings.confidence.unwrap_or(DEFAULT_CONFIDENCE);
        if table.is_none() {
            refuse_any(&[("--weight", self.weight.column.is_some())], "needs a table")?;
        }
        match (pruner, table) {
            (None | Some(Pruner::None), _) => Err(usage!(
                "say how to prune: with --alpha, a table of validation rows, or --prune error-based"
            )),
            (Some(Pruner::CostComplexity), table) => {
                let Some(AlphaRule::Given(alpha)) = settings.alpha else {
                    return Err(usage!(
                        "a saved tree needs a number for --alpha, and --path lists those that matter; \
                         cross-validation has to grow trees, so it is part of `dt train`"
                    ));
                };
                refuse_any(
                    &[("a table", table.is_some())],
                    "is of no use to cost-complexity pruning",
                )?;
                Ok(dt_prune::cost_complexity(tree, alpha, settings.cost.unwrap_or_default())?)
            }
            (Some(Pruner::ReducedError), None) => {
                Err(usage!("reduced-error pruning needs a table of rows that the tree did not see"))
            }
            (Some(Pruner::ReducedError), Some(table)) => {
                let rows = self.reading.unseen_rows(table, slice::from_ref(model), &self.weight)?;
                if rows.overlap == Some(Overlap::Same) {
                    return Err(usage!(
                        "reduced-error pruning needs rows that the tree did not see; \
                         --prune error-based takes the training rows"
                    ));
                }
                Ok(dt_prune::reduced_error(tree, &rows.each[0])?)
            }
            (Some(Pruner::ErrorBased), table) => {
                let criterion = tree.record().settings.get("criterion");
                let criterion = criterion.and_then(|name| name.parse::<Criterion>().ok());
                let (Some(table), Some(criterion)) = (table, criterion) else {
                    let pruned = dt_prune::error_based(tree, confidence)?;
                    let lacking =
                        if table.is_some() { "a built-in criterion" } else { "the training table" };
                    console::note(format!(
                        "without {lacking}, no subtree can be raised into its parent's place"
                    ));
                    return Ok(pruned);
                };
                let training =
                    self.reading.every_column(table, tree.schema(), &self.weight.roles())?;
                Ok(dt_prune::error_based_with_raising(tree, confidence, &training, &*criterion)?)
            }
        }
    }

    fn print_path(&self, tree: &Tree) -> Result<()> {
        let (settings, pruner) = self.settings()?;
        if pruner.is_some_and(|pruner| pruner != Pruner::CostComplexity) {
            return Err(usage!("--path is for cost-complexity pruning"));
        }
        let cost = settings.cost.unwrap_or_default();
        let path = CostComplexityPath::new(tree, cost)?;
        if self.json {
            let step = |step: &PathStep| json!({ "alpha": step.alpha, "leaves": step.leaves, "cost": step.cost });
            return report::print_json(
                &json!({ "path": Vec::from_iter(path.steps().iter().map(step)) }),
            );
        }
        let next_alphas = path.steps().iter().skip(1).map(|step| step.alpha).chain([f64::INFINITY]);
        let row = |(step, next): (&PathStep, f64)| {
            vec![typeable(step.alpha, next), step.leaves.to_string(), significant(step.cost)]
        };
        let mut report = Report::default();
        report.grid(
            "<",
            &["alpha", "leaves", &cost.to_string()],
            path.steps().iter().zip(next_alphas).map(row),
        );
        report.print()
    }
}

/// `alpha` to six digits where it can be, and rounded up, so that typing it gives its tree.
fn typeable(alpha: f64, next: f64) -> String {
    let rounded = |value: f64| significant(value).parse().unwrap_or(value);
    let last_digit = 10f64.powf(alpha.log10().floor() - 5.0);
    let short = [rounded(alpha), rounded(alpha + last_digit)];
    let short = short.into_iter().find(|short| (alpha..next).contains(short));
    short.map_or_else(|| format!("{alpha:e}"), significant)
}
