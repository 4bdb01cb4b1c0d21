use std::path::Path;
use std::sync::Once;

use clap::Args;
use dt_boost::BoostLearner;
use dt_core::Dataset;
use dt_model::{Boosted, Metric};
use dt_tree::{Algorithm, Alpha, ClassWeights, Pruning, TreeLearner};
use dt_tune::Learner;

use super::boost::Recorded;
use super::forest::ForestFlags;
use super::growth::GrowthFlags;
use super::holding::HoldingFlags;
use super::{AlphaFlag, BoostFlags, ColumnFlags, List, Pruner, PruningFlags, ReadingFlags, score};
use crate::console;
use crate::failure::{Result, usage};

/// The settings that `dt train`, `dt tune` and `dt cv` share.
#[derive(Debug, Args)]
pub(crate) struct LearnerFlags {
    #[command(flatten)]
    pub(crate) columns: ColumnFlags,

    /// Make the classes count equally, or weigh them as in bad=5,good=1
    #[arg(long, value_name = "balanced|CLASS=X,…", value_parser = class_weights)]
    pub(super) class_weight: Option<ClassWeights>,

    /// Fit a map of the probabilities on held-back rows, so that they can be taken at their word;
    /// this undoes class weights
    #[arg(long)]
    pub(crate) calibrate: bool,

    /// How classes are scored on held-out rows [default: brier to choose α, accuracy for
    /// out-of-bag importances]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = score())]
    score: Option<Metric>,

    #[command(flatten)]
    holding: HoldingFlags,

    #[command(flatten)]
    pub(super) growth: GrowthFlags,

    #[command(flatten)]
    pruning: PruningFlags,

    #[command(flatten)]
    pub(crate) forest: ForestFlags,

    #[command(flatten)]
    pub(crate) boost: BoostFlags,

    /// Decides every random draw: the same seed gives the same model [default: 0]
    #[arg(long, value_name = "N", help_heading = "General")]
    pub(super) seed: Option<u64>,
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

impl LearnerFlags {
    /// Every table that will be read, given the one to train on.
    pub(crate) fn tables<'a>(&'a self, training: &'a Path) -> Vec<&'a Path> {
        std::iter::once(training).chain(self.pruning.validation.as_deref()).collect()
    }

    /// The seed, which rounds that are added to an `earlier` model take from it.
    pub(crate) fn seed(&self, earlier: Option<&Boosted>) -> Result<u64> {
        Ok(Recorded(earlier).or(self.seed, "seed")?.unwrap_or(0))
    }

    /// Refuses the flags that do not suit the kind of model.
    pub(crate) fn check(&self) -> Result<()> {
        if !self.boost.boost {
            self.boost.refuse_own()?;
        }
        self.boost.exclude(&self.growth.not_for_boosting())?;
        self.boost.exclude(&self.forest.not_for_boosting())?;
        self.boost.exclude(&self.pruning.not_for_boosting())?;
        self.boost.exclude(&[("--score", self.score.is_some())])
    }

    /// Reads the table to train on.
    pub(crate) fn training(
        &self,
        path: &Path,
        reading: &ReadingFlags,
        earlier: Option<&Boosted>,
    ) -> Result<Dataset> {
        let Some(model) = earlier else {
            let roles = self.columns.roles(self.boost.task()?);
            return reading.training(path, &self.holding.add_to(roles));
        };
        self.columns.require_those_of(model.schema())?;
        let roles = self.holding.add_to(self.columns.weight.roles());
        reading.further_rows(path, model.schema(), &roles)
    }

    /// Takes the weight column from the `model` that rounds are added to, unless a flag names one; and
    /// if rows are `held_back`, the group or time column too.
    pub(crate) fn continue_from(&mut self, model: &Boosted, held_back: bool) -> Result<()> {
        let earlier = Recorded(Some(model));
        self.columns.weight.column = earlier.or(self.columns.weight.column.take(), "weight")?;
        if self.columns.weight.column.is_none() && earlier.had_weights()? {
            return Err(usage!(
                "the model was fitted to weighted rows; name their column in --weight"
            ));
        }
        if held_back { self.holding.continue_from(earlier) } else { Ok(()) }
    }

    /// The learner for `data`. `folds` is the number that choose α, if it was given.
    pub(crate) fn learner(
        &self,
        data: &Dataset,
        folds: Option<usize>,
        reading: &ReadingFlags,
        earlier: Option<&Boosted>,
    ) -> Result<Learner> {
        if self.calibrate {
            Learner::check_calibration(data)?;
        }
        if let Some(ClassWeights::Given(given)) = &self.class_weight {
            for (label, _) in given {
                let found = data.targets().filter_map(|(_, it)| Some(it.classes()?.find(label)));
                found
                    .reduce(Result::or)
                    .transpose()
                    .map_err(|error| usage!("--class-weight: {error}"))?;
            }
        }
        if self.boost.boost {
            let boost = self.booster(Recorded(earlier))?;
            let boost =
                self.validation(data, reading)?.into_iter().fold(boost, BoostLearner::validation);
            return Ok(boost.into());
        }
        let mut tree = self.growth.learner().seed(self.seed(None)?);
        tree = self.score.into_iter().fold(tree, TreeLearner::score);
        tree = self.class_weight.clone().into_iter().fold(tree, TreeLearner::class_weight);
        let tree = tree.prune(self.pruning(data, folds, reading)?);
        Ok(self.forest.learner(&tree)?.map_or(Learner::Tree(tree), Learner::Forest))
    }

    fn validation(&self, data: &Dataset, reading: &ReadingFlags) -> Result<Option<Dataset>> {
        let read = |path| reading.every_column(path, data.schema(), &self.columns.weight.roles());
        self.pruning.validation.as_deref().map(read).transpose()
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
                Pruning::ReducedError { validation: self.validation(data, reading)? }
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
            // A search makes many learners.
            static SAID: Once = Once::new();
            SAID.call_once(|| {
                console::note("the rows are too few to choose α well, so the tree is not pruned")
            });
        }
        pruning
    }
}
