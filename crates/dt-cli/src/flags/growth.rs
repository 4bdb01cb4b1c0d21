use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use dt_tree::{Algorithm, Criterion, TreeLearner};

use super::{List, items, one_of};

const CRITERIA: [&str; 6] =
    ["gini", "entropy", "gain-ratio", "squared-error", "absolute-error", "poisson"];

#[derive(Debug, Args)]
#[command(next_help_heading = "Growth")]
pub(super) struct GrowthFlags {
    /// CART makes two branches, for classes or numbers; ID3 and C4.5 make one per level, for
    /// classes
    #[arg(long, value_name = "NAME", default_value = "cart", ignore_case = true)]
    #[arg(value_parser = algorithm())]
    pub(super) algorithm: Algorithm,

    /// What scores a split [default: gini or squared-error for cart, entropy for id3, gain-ratio
    /// for c45]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of::<Criterion>(CRITERIA))]
    criterion: Option<Criterion>,

    /// Let id3 and c45 cut a number into up to 8 intervals at once
    #[arg(long)]
    multi_interval: bool,

    /// The most questions on the way to a leaf
    #[arg(long, value_name = "N")]
    pub(super) max_depth: Option<usize>,

    /// The most leaves; the best splits are made first
    #[arg(long, value_name = "N")]
    pub(super) max_leaves: Option<usize>,

    /// Split no node with fewer rows
    #[arg(long, value_name = "N")]
    min_samples_split: Option<usize>,

    /// Make no leaf with fewer rows [default: 2 for c45]
    #[arg(long, value_name = "N")]
    pub(super) min_samples_leaf: Option<usize>,

    /// Make no split that scores less on its own node
    #[arg(long, value_name = "X")]
    min_gain: Option<f64>,

    /// Make no split that lowers the whole tree's impurity by less
    #[arg(long, value_name = "X")]
    min_impurity_decrease: Option<f64>,

    /// What a split pays for a text column of over 64 levels, as a multiple of what chance would
    /// gain; 0 is nothing [default: 1.25]
    #[arg(long, value_name = "X")]
    pub(super) level_charge: Option<f64>,

    /// Pull each node's prediction toward its ancestors': halfway below a node of X rows
    /// [default: 0]
    #[arg(long, value_name = "X")]
    shrink: Option<f64>,

    /// Columns that the prediction may only rise with: the number, or the probability of the second
    /// of two classes
    #[arg(long, value_name = "A,B")]
    pub(super) increasing: Vec<List>,

    /// Columns that the prediction may only fall with
    #[arg(long, value_name = "A,B")]
    pub(super) decreasing: Vec<List>,
}

fn algorithm() -> impl TypedValueParser<Value = Algorithm> {
    let names = ["cart".into(), "id3".into(), PossibleValue::new("c45").alias("c4.5")];
    PossibleValuesParser::new(names).try_map(|name| name.to_lowercase().replace('.', "").parse())
}

impl GrowthFlags {
    /// The `(flag, is set)` pairs that boosting has no use for.
    pub(super) fn not_for_boosting(&self) -> [(&str, bool); 7] {
        [
            ("--algorithm", self.algorithm != Algorithm::Cart),
            ("--criterion", self.criterion.is_some()),
            ("--multi-interval", self.multi_interval),
            ("--min-samples-split", self.min_samples_split.is_some()),
            ("--min-gain", self.min_gain.is_some()),
            ("--min-impurity-decrease", self.min_impurity_decrease.is_some()),
            ("--shrink", self.shrink.is_some_and(|it| it != 0.0)),
        ]
    }

    pub(super) fn learner(&self) -> TreeLearner {
        let mut tree = TreeLearner::new(self.algorithm).multi_interval(self.multi_interval);
        tree = tree.increasing(items(&self.increasing)).decreasing(items(&self.decreasing));
        tree = self.criterion.clone().into_iter().fold(tree, TreeLearner::criterion);
        tree = self.max_depth.into_iter().fold(tree, TreeLearner::max_depth);
        tree = self.max_leaves.into_iter().fold(tree, TreeLearner::max_leaves);
        tree = self.min_samples_split.into_iter().fold(tree, TreeLearner::min_samples_split);
        tree = self.min_samples_leaf.into_iter().fold(tree, TreeLearner::min_samples_leaf);
        tree = self.min_gain.into_iter().fold(tree, TreeLearner::min_gain);
        tree = self.shrink.into_iter().fold(tree, TreeLearner::shrink);
        tree = self.level_charge.into_iter().fold(tree, TreeLearner::level_charge);
        self.min_impurity_decrease.into_iter().fold(tree, TreeLearner::min_impurity_decrease)
    }
}
