use clap::{Args, ValueEnum};
use dt_io::Roles;

use super::{List, items};

/// Which columns of a table to learn from, and how.
#[derive(Debug, Args)]
#[command(next_help_heading = "Columns")]
pub(crate) struct ColumnFlags {
    /// The column to predict [default: the last]
    #[arg(short, long, value_name = "COLUMN")]
    target: Option<String>,

    /// Predict classes or a number [default: classes for text, and for up to 20 whole numbers]
    #[arg(long)]
    task: Option<TaskFlag>,

    /// Leave these columns out
    #[arg(long, value_name = "A,B")]
    ignore: Vec<List>,

    /// Read these columns as levels, even if they look like numbers or identifiers
    #[arg(long, value_name = "A,B")]
    categorical: Vec<List>,

    #[command(flatten)]
    pub(crate) weight: WeightFlag,
}

#[derive(Debug, Args)]
pub(crate) struct WeightFlag {
    /// The column that says how much each row counts
    #[arg(long = "weight", id = "weight", value_name = "COLUMN")]
    pub(crate) column: Option<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum TaskFlag {
    Classify,
    Regress,
}

impl From<TaskFlag> for dt_core::Task {
    fn from(flag: TaskFlag) -> Self {
        match flag {
            TaskFlag::Classify => Self::Classification,
            TaskFlag::Regress => Self::Regression,
        }
    }
}

impl ColumnFlags {
    pub(crate) fn roles(&self) -> Roles {
        let roles =
            self.weight.roles().ignore(items(&self.ignore)).categorical(items(&self.categorical));
        let roles = self.target.iter().fold(roles, Roles::target);
        self.task.map(Into::into).into_iter().fold(roles, Roles::task)
    }
}

impl WeightFlag {
    pub(crate) fn roles(&self) -> Roles {
        self.column.iter().fold(Roles::new(), Roles::weight)
    }
}
