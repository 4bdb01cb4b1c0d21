use clap::Args;
use dt_ensemble::{Bootstrap, ForestLearner};
use dt_tree::{MaxFeatures, TreeLearner};

use super::{one_of, refuse_any};
use crate::failure::Result;

const DRAWS: &str = "Draws (for a forest or boosting)";

#[derive(Debug, Args)]
#[command(next_help_heading = "Forest")]
pub(crate) struct ForestFlags {
    /// Grow a forest of this many trees; 100 is usual
    #[arg(long, value_name = "N")]
    pub(crate) trees: Option<usize>,

    /// Columns that each node draws; `all` is plain bagging, and boosting draws a third
    /// [default: sqrt for classes, third for numbers]
    #[arg(long, value_name = "N|sqrt|third|all", help_heading = DRAWS)]
    pub(super) max_features: Option<MaxFeatures>,

    /// Try one random split in each drawn column, in place of the best
    #[arg(long, help_heading = DRAWS)]
    pub(super) extra_trees: bool,

    /// The share of the rows that each tree draws [default: 1]
    #[arg(long, value_name = "X", help_heading = DRAWS)]
    pub(super) sample_fraction: Option<f64>,

    /// How rows are drawn; `balanced` takes as many of each class [default: plain; none for extra
    /// trees]
    #[arg(long, value_name = "KIND", value_parser = one_of::<Bootstrap>(["plain", "balanced", "none"]))]
    bootstrap: Option<Bootstrap>,
}

impl ForestFlags {
    /// A forest of these trees, if one was asked for.
    pub(super) fn learner(&self, tree: &TreeLearner) -> Result<Option<ForestLearner>> {
        let Some(trees) = self.trees else {
            let flags = [
                ("--max-features", self.max_features.is_some_and(|it| it != MaxFeatures::All)),
                ("--extra-trees", self.extra_trees),
                ("--sample-fraction", self.sample_fraction.is_some_and(|it| it != 1.0)),
            ];
            refuse_any(&flags, "is for a forest or boosting; add --trees 100 or --boost")?;
            let balanced = ("--bootstrap", self.bootstrap == Some(Bootstrap::Balanced));
            return self.require_trees(&[balanced]).map(|()| None);
        };
        let mut forest =
            ForestLearner::new(tree.clone()).trees(trees).extra_trees(self.extra_trees);
        forest = self.max_features.into_iter().fold(forest, ForestLearner::max_features);
        forest = self.sample_fraction.into_iter().fold(forest, ForestLearner::sample_fraction);
        Ok(Some(self.bootstrap.into_iter().fold(forest, ForestLearner::bootstrap)))
    }

    /// The `(flag, is set)` pairs that boosting has no use for.
    pub(super) fn not_for_boosting(&self) -> [(&str, bool); 2] {
        let replaces = self.bootstrap.is_some_and(|it| it != Bootstrap::None);
        [("--trees", self.trees.is_some()), ("--bootstrap", replaces)]
    }

    /// Refuses the `(flag, is set)` pairs unless there is a forest.
    pub(crate) fn require_trees(&self, flags: &[(&str, bool)]) -> Result<()> {
        self.trees.map_or_else(|| refuse_any(flags, "is for a forest; add --trees 100"), |_| Ok(()))
    }
}
