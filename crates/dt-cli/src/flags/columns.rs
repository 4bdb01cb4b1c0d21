use clap::{Args, ValueEnum};
use dt_core::{Schema, Task};
use dt_io::Roles;

use super::{List, items, refuse_any};
use crate::failure::Result;

/// Which columns of a table to learn from, and how.
#[derive(Debug, Args)]
#[command(next_help_heading = "Columns")]
pub(crate) struct ColumnFlags {
    /// The column to predict; repeat it for several targets [default: the last]
    #[arg(short, long, value_name = "COLUMN")]
    target: Vec<String>,

    /// The kind of target [default: classify for text or a few small whole numbers]
    #[arg(long)]
    task: Option<TaskFlag>,

    /// Leave these columns out
    #[arg(long, value_name = "A,B")]
    ignore: Vec<List>,

    /// Read these columns as categories, even if they look like numbers or identifiers
    #[arg(long, value_name = "A,B")]
    categorical: Vec<List>,

    /// Read these columns as numbers, even if they look like codes or identifiers
    #[arg(long, value_name = "A,B")]
    numeric: Vec<List>,

    #[command(flatten)]
    pub(crate) weight: WeightFlag,
}

#[derive(Debug, Args)]
pub(crate) struct WeightFlag {
    /// The column of row weights
    #[arg(long = "weight", id = "weight", value_name = "COLUMN")]
    pub(crate) column: Option<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum TaskFlag {
    Classify,
    Regress,
}

impl From<TaskFlag> for Task {
    fn from(flag: TaskFlag) -> Self {
        match flag {
            TaskFlag::Classify => Self::Classification,
            TaskFlag::Regress => Self::Regression,
        }
    }
}

impl ColumnFlags {
    /// Without `--task`, the task is the `implied` one.
    pub(crate) fn roles(&self, implied: Option<Task>) -> Roles {
        let roles =
            self.weight.roles().ignore(items(&self.ignore)).categorical(items(&self.categorical));
        let roles = roles.numeric(items(&self.numeric)).targets(&self.target);
        self.task.map(Into::into).or(implied).into_iter().fold(roles, Roles::task)
    }

    /// Refuses a flag that would read a table otherwise than under a model's `schema`.
    pub(super) fn require_those_of(&self, schema: &Schema) -> Result<()> {
        let is_other = |name: &String| name.to_lowercase() != schema.target_name().to_lowercase();
        let field = |name: &str| schema.find(name).map(|at| &schema.fields()[at]);
        let is_numeric = |name| field(name).is_some_and(|field| field.levels().is_none());
        let flags = [
            ("--target", self.target.iter().any(is_other)),
            ("--task", self.task.is_some_and(|task| schema.task() != task.into())),
            ("--ignore", items(&self.ignore).any(|name| field(name).is_some())),
            ("--categorical", items(&self.categorical).any(is_numeric)),
            ("--numeric", !items(&self.numeric).all(is_numeric)),
        ];
        refuse_any(&flags, "differs from how the model reads its table; `dt info` shows that")
    }
}

impl WeightFlag {
    pub(crate) fn roles(&self) -> Roles {
        self.column.iter().fold(Roles::new(), Roles::weight)
    }
}
