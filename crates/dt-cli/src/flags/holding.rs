use std::collections::BTreeMap;

use clap::Args;
use dt_core::Dataset;
use dt_io::Roles;

use crate::console;

/// From this share of the rows on, twins are more than the repeats that most tables have.
const MANY_TWINS: f64 = 0.4;

/// How rows are held back, if not at random.
#[derive(Debug, Args)]
#[command(next_help_heading = "Holding rows back")]
pub(super) struct HoldingFlags {
    /// Keep the rows that share a value in this column together; it is not learned from
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,

    /// Test only on rows that are later in this column than those trained on
    #[arg(long, value_name = "COLUMN", conflicts_with = "group")]
    time: Option<String>,
}

impl HoldingFlags {
    /// Takes what no flag gives from the settings of an `earlier` fit.
    pub(super) fn continue_from(&mut self, earlier: &BTreeMap<String, String>) {
        if self.group.is_none() && self.time.is_none() {
            (self.group, self.time) = (earlier.get("group").cloned(), earlier.get("time").cloned());
        }
    }

    pub(super) fn add_to(&self, roles: Roles) -> Roles {
        self.time.iter().fold(self.group.iter().fold(roles, Roles::group), Roles::time)
    }
}

/// For a table of which rows were held back.
pub(crate) fn warn_of_twins(data: &Dataset) {
    if console::is_quiet() || data.held_back_by().is_some() {
        return;
    }
    let share = data.twin_share();
    if share >= MANY_TWINS {
        console::warning(format!(
            "about {:.0}% of the rows have a near-duplicate in the table, so scores on held-back rows \
             flatter the model; --group COLUMN keeps the rows of one customer or loan together",
            100.0 * share
        ));
    }
}
