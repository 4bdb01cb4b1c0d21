use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use dt_explain::internal::{shown_together, shown_trees};
use dt_explain::{RatingTable, Report, TreeView};
use dt_model::{Joint, Label, Model, Tree};

use crate::console;
use crate::failure::{Result, usage};
use crate::flags::{TargetFlag, class_named, one_target, refuse_any, with_shared_trees};
use crate::output::Output;
use crate::report::numbers::counted;

#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  dt show loans.dt --depth 3
  dt show loans.dt --format rules --class bad
  dt show loans.dt -o tree.svg
  dt show forest.dt -o report.html
  dt show claims.dt --format table -o rates.html")]
pub(crate) struct Show {
    /// A model file of dt, LightGBM, XGBoost or CatBoost
    model: PathBuf,

    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// What to write [default: by the extension of --output, else text]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,

    /// The maximum depth to show [default: all; a picture is cut to stay legible]
    #[arg(long, value_name = "N")]
    depth: Option<usize>,

    /// Which tree of an ensemble to show, counting from 1 [default: 1; in html, a picker]
    #[arg(long, value_name = "I")]
    tree: Option<NonZeroUsize>,

    /// Follow this class's share through the tree, and sort the rules by it; with vector leaves, show only its scores
    #[arg(long, value_name = "LABEL")]
    class: Option<String>,

    /// A heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    #[command(flatten)]
    target: TargetFlag,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    #[value(alias = "txt")]
    Text,
    Rules,
    #[value(alias = "gv")]
    Dot,
    Svg,
    #[value(alias = "htm")]
    Html,
    /// The rating table of a model with at most two columns on a path: text, or what --output ends in
    Table,
    /// The same as CSV
    Csv,
}

impl Show {
    pub(crate) fn run(self) -> Result<()> {
        let output = Output::new(self.output.as_deref(), &[&self.model])?;
        let format = output.format(self.format)?.unwrap_or(Format::Text);
        let joint = self.target.read(&self.model)?;
        if matches!(format, Format::Table | Format::Csv) {
            let named = if format == Format::Table { output.format(None)? } else { Some(format) };
            return output.write(self.rating_table(one_target(&joint, "a rating table")?, named)?);
        }
        let followed = self.followed(&joint)?;
        if format == Format::Html {
            let model = one_target(&joint, "the page")?;
            let is_picked = self.tree.is_some() || (self.class.is_some() && followed.is_none());
            let picked = if is_picked { self.trees_of(model)? } else { Vec::new() };
            if picked.len() > 1 {
                console::note("the page has the first class's scores; --class picks another");
            }
            let shown = picked.first().map_or(model, AsRef::as_ref);
            let report = self.title.iter().fold(Report::new(shown), Report::title);
            let report = followed.into_iter().try_fold(report, Report::class)?;
            return output.write(report.max_depth(self.depth).html()?);
        }

        let first = with_shared_trees(&joint, "a tree")?;
        if self.tree.is_none() && first.as_tree().is_none() {
            let trees = counted(first.trees().len(), "tree", "trees");
            console::note(format!("this is the first of {trees}; --tree picks another"));
        }
        let trees = joint.models().iter().map(|model| self.trees_of(model));
        let trees = trees.collect::<Result<Vec<_>>>()?;
        let tree = Joint::new(trees.into_iter().flatten().map(Model::from).collect())?;
        let view = TreeView::of_joint(&tree)?.max_depth(self.depth).title(self.title.as_deref());
        let view = followed.into_iter().try_fold(view, TreeView::class)?;
        output.write(match format {
            Format::Rules => view.rules(),
            Format::Dot => view.dot(),
            Format::Svg => view.svg(),
            _ => view.text(),
        })
    }

    fn rating_table(&self, model: &Model, format: Option<Format>) -> Result<String> {
        let flags = [
            ("--depth", self.depth.is_some()),
            ("--tree", self.tree.is_some()),
            ("--class", self.class.is_some()),
        ];
        refuse_any(&flags, "does not go with a rating table, which holds the whole model")?;
        let table = self.title.iter().fold(RatingTable::new(model)?, RatingTable::title);
        match format {
            None | Some(Format::Text | Format::Table) => Ok(table.text()),
            Some(Format::Csv) => Ok(table.csv()),
            Some(Format::Html) => Ok(table.html()),
            Some(_) => Err(usage!("a rating table is written as .txt, .csv or .html")),
        }
    }

    /// The class to follow. A boosted tree has scores in place of shares.
    fn followed(&self, joint: &Joint) -> Result<Option<Label>> {
        if self.class.is_none() || joint.models()[0].as_boosted().is_some() {
            return Ok(None);
        }
        let model = one_target(joint, "--class")?;
        let class = class_named(model, self.class.as_deref())?;
        Ok(class.zip(model.schema().classes()).map(|(at, all)| all.labels()[at].clone()))
    }

    /// The tree that was asked for; with vector leaves, a copy for each class that was.
    fn trees_of(&self, model: &Model) -> Result<Vec<Tree>> {
        let number = self.tree.map_or(1, NonZeroUsize::get);
        let trees = counted(model.trees().len(), "tree", "trees");
        if number > model.trees().len() {
            return Err(usage!("--tree is {number}, but the model has {trees}"));
        }
        let Some(class) =
            class_named(model, self.class.as_deref())?.filter(|_| model.as_boosted().is_some())
        else {
            return Ok(shown_together(model, number - 1)?);
        };
        match shown_trees(model, number - 1)? {
            mut each if each.len() > 1 => Ok(vec![each.swap_remove(class)]),
            _ => Err(usage!(
                "--class does not apply: these boosted trees have one score, and no shares"
            )),
        }
    }
}
