use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use dt_core::{Dataset, Observer};
use dt_ensemble::ForestLearner;
use dt_model::{Metric, Model};
use dt_tree::{Algorithm, Alpha, ClassWeights, Criterion, Pruning, TreeLearner};

use super::forest::ForestFlags;
use super::{AlphaFlag, ColumnFlags, List, Pruner, PruningFlags, ReadingFlags, one_of, score};
use crate::console;
use crate::failure::{Result, usage};

const CRITERIA: [&str; 6] =
    ["gini", "entropy", "gain-ratio", "squared-error", "absolute-error", "poisson"];

/// The settings that `dt train` and `dt cv` share.
#[derive(Debug, Args)]
pub(crate) struct LearnerFlags {
    #[command(flatten)]
    pub(crate) columns: ColumnFlags,

    /// Make the classes count equally, or weigh them as in bad=5,good=1
    #[arg(long, value_name = "balanced|CLASS=X,…", value_parser = class_weights)]
    class_weight: Option<ClassWeights>,

    /// How classes are scored on held-out rows [default: brier to choose α, accuracy for
    /// out-of-bag importances]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = score())]
    score: Option<Metric>,

    #[command(flatten)]
    growth: GrowthFlags,

    #[command(flatten)]
    pruning: PruningFlags,

    #[command(flatten)]
    pub(crate) forest: ForestFlags,

    /// Decides every random draw: the same seed gives the same model
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "General")]
    pub(crate) seed: u64,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Growth")]
struct GrowthFlags {
    /// CART makes two branches, for classes or numbers; ID3 and C4.5 make one per level, for
    /// classes
    #[arg(long, value_name = "NAME", default_value = "cart", ignore_case = true)]
    #[arg(value_parser = algorithm())]
    algorithm: Algorithm,

    /// What scores a split [default: gini or squared-error for cart, entropy for id3, gain-ratio
    /// for c45]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of::<Criterion>(CRITERIA))]
    criterion: Option<Criterion>,

    /// Let id3 and c45 cut a number into up to 8 intervals at once
    #[arg(long)]
    multi_interval: bool,

    /// The most questions on the way to a leaf
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,

    /// The most leaves; the best splits are made first
    #[arg(long, value_name = "N")]
    max_leaves: Option<usize>,

    /// Split no node with fewer rows
    #[arg(long, value_name = "N")]
    min_samples_split: Option<usize>,

    /// Make no leaf with fewer rows [default: 2 for c45]
    #[arg(long, value_name = "N")]
    min_samples_leaf: Option<usize>,

    /// Make no split that scores less on its own node
    #[arg(long, value_name = "X")]
    min_gain: Option<f64>,

    /// Make no split that lowers the whole tree's impurity by less
    #[arg(long, value_name = "X")]
    min_impurity_decrease: Option<f64>,

    /// What a split pays for a text column of over 64 levels, as a multiple of what chance would
    /// gain; 0 is nothing [default: 1.25]
    #[arg(long, value_name = "X")]
    level_charge: Option<f64>,
}

fn algorithm() -> impl TypedValueParser<Value = Algorithm> {
    let names = ["cart".into(), "id3".into(), PossibleValue::new("c45").alias("c4.5")];
    PossibleValuesParser::new(names).try_map(|name| name.to_lowercase().replace('.', "").parse())
}

fn class_weights(text: &str) -> Result<ClassWeights, &'static str> {
    if text.eq_ignore_ascii_case("balanced") {
        return Ok(ClassWeights::Balanced);
    }
    // A class may hold `=` itself, as `<=50K` does.
    let pair = |pair: &String| {
        let (class, weight) = pair.rsplit_once('=')?;
        Some((class.trim().to_owned(), weight.trim().parse().ok()?))
    };
    let pairs: Option<Vec<(String, f64)>> =
        text.parse().ok().and_then(|List(pairs)| pairs.iter().map(pair).collect());
    pairs.map(ClassWeights::given).ok_or("expected balanced, or CLASS=WEIGHT pairs with commas")
}

#[derive(Debug)]
pub(crate) enum Learner {
    Tree(TreeLearner),
    Forest(ForestLearner),
}

impl Learner {
    pub(crate) fn fit(&self, data: &Dataset, observer: &dyn Observer) -> dt_core::Result<Model> {
        match self {
            Self::Tree(tree) => tree.fit_observed(data, observer).map(Model::from),
            Self::Forest(forest) => forest.fit_observed(data, observer).map(Model::from),
        }
    }
}

impl GrowthFlags {
    fn learner(&self) -> TreeLearner {
        let mut tree = TreeLearner::new(self.algorithm).multi_interval(self.multi_interval);
        tree = self.criterion.clone().into_iter().fold(tree, TreeLearner::criterion);
        tree = self.max_depth.into_iter().fold(tree, TreeLearner::max_depth);
        tree = self.max_leaves.into_iter().fold(tree, TreeLearner::max_leaves);
        tree = self.min_samples_split.into_iter().fold(tree, TreeLearner::min_samples_split);
        tree = self.min_samples_leaf.into_iter().fold(tree, TreeLearner::min_samples_leaf);
        tree = self.min_gain.into_iter().fold(tree, TreeLearner::min_gain);
        tree = self.level_charge.into_iter().fold(tree, TreeLearner::level_charge);
        self.min_impurity_decrease.into_iter().fold(tree, TreeLearner::min_impurity_decrease)
    }
}

impl LearnerFlags {
    /// Every table that will be read, given the one to train on.
    pub(crate) fn tables<'a>(&'a self, training: &'a Path) -> Vec<&'a Path> {
        std::iter::once(training).chain(self.pruning.validation.as_deref()).collect()
    }

    /// The learner for `data`. `folds` is the number that choose α, if it was given.
    pub(crate) fn learner(
        &self,
        data: &Dataset,
        folds: Option<usize>,
        reading: &ReadingFlags,
    ) -> Result<Learner> {
        let mut tree = self.growth.learner().seed(self.seed);
        tree = self.score.into_iter().fold(tree, TreeLearner::score);
        if let Some(weights) = &self.class_weight {
            if let (ClassWeights::Given(given), Some(classes)) = (weights, data.schema().classes())
            {
                for (label, _) in given {
                    classes.find(label).map_err(|error| usage!("--class-weight: {error}"))?;
                }
            }
            tree = tree.class_weight(weights.clone());
        }
        let tree = tree.prune(self.pruning(data, folds, reading)?);
        Ok(self.forest.learner(&tree)?.map_or(Learner::Tree(tree), Learner::Forest))
    }

    fn pruning(
        &self,
        data: &Dataset,
        folds: Option<usize>,
        reading: &ReadingFlags,
    ) -> Result<Pruning> {
        let flags = &self.pruning;
        Ok(match flags.pruner(folds)? {
            None => self.usual_pruning(data),
            Some(Pruner::None) => Pruning::None,
            Some(Pruner::CostComplexity) => {
                let folds = folds.unwrap_or(Alpha::DEFAULT_FOLDS);
                let alpha = match flags.alpha {
                    Some(AlphaFlag::Given(alpha)) => Alpha::Fixed(alpha),
                    Some(AlphaFlag::OneStandardError) => Alpha::OneStandardError { folds },
                    Some(AlphaFlag::Best) | None => Alpha::CrossValidated { folds },
                };
                Pruning::CostComplexity { alpha, cost: flags.cost.unwrap_or_default() }
            }
            Some(Pruner::ReducedError) => {
                let read = |path| reading.every_column(path, data.schema(), &self.columns.weight);
                Pruning::ReducedError {
                    validation: flags.validation.as_deref().map(read).transpose()?,
                }
            }
            Some(Pruner::ErrorBased) => Pruning::ErrorBased { confidence: flags.confidence() },
        })
    }

    fn usual_pruning(&self, data: &Dataset) -> Pruning {
        if self.forest.trees.is_some() {
            return Pruning::None;
        }
        let pruning = Pruning::recommended(self.growth.algorithm, data);
        if self.growth.algorithm == Algorithm::Cart && matches!(pruning, Pruning::None) {
            console::note("the rows are too few to choose α well, so the tree is not pruned");
        }
        pruning
    }
}
