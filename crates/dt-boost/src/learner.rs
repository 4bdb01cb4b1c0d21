use dt_core::Dataset;
use dt_tree::internal::{Axis, Bins, List, MOST_RECIPES, Settings};
use dt_tree::{ClassWeights, MaxFeatures};
use serde::{Deserialize, Serialize, Serializer};

use crate::scoring::{METRICS, Scorer};
use crate::{AnyLoss, BatchLoss, Metric, Rounds, Thresholds};

/// The settings of boosting. They all combine, and are checked at [`fit`](Self::fit).
///
/// By default a few [recipes](Self::recipes) race, and fill in the settings that are left open. The
/// defaults named below are those of a *plain* fit, which has a count of rounds or only one recipe.
///
/// With serde it is a map of its settings. One with a custom loss or validation rows is refused.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Settings")]
#[must_use]
pub struct BoostLearner {
    #[doc(hidden)]
    pub settings: Settings,
    /// The loss that the settings name, if it came as a value.
    pub(crate) loss: Option<AnyLoss>,
    pub(crate) validation: Option<Dataset>,
    #[doc(hidden)]
    pub scorer: Option<Scorer>,
}

impl BoostLearner {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// What is minimised: a built-in from [`loss`](crate::loss), or your own. By default it is the
    /// log loss for classes, and the squared error for numbers.
    pub fn loss(self, loss: impl Into<AnyLoss>) -> Self {
        let loss = loss.into();
        let named = self
            .with(|it| (it.loss, it.loss_parameter) = (Some(loss.name().into()), loss.parameter()));
        Self { loss: Some(loss), ..named }
    }

    /// Minimises a loss of your own that sees all rows at once.
    pub fn batch_loss(self, loss: impl BatchLoss) -> Self {
        self.loss(AnyLoss::of_batch(loss))
    }

    /// Fits up to 99 quantiles in one model, whose [predictions](dt_model::Model::predict_quantiles) never cross.
    pub fn quantiles(self, levels: impl IntoIterator<Item = f64>) -> Self {
        self.with(|it| it.quantile = levels.into_iter().collect())
    }

    /// Adds this column to the raw score, in place of learning from it. The model needs it to predict.
    pub fn offset(self, column: impl Into<String>) -> Self {
        self.with(|it| it.offset = Some(column.into()))
    }

    /// The same for the logarithm of this column, so that the trees learn a rate. The default loss for numbers
    /// is then Poisson's.
    pub fn exposure(self, column: impl Into<String>) -> Self {
        self.with(|it| it.exposure = Some(column.into()))
    }

    /// An interaction constraint: these columns may meet on a path. Call it for each group. A column that is
    /// in none acts alone.
    pub fn interactions(self, group: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with(|it| it.interactions.push(List(group.into_iter().map(Into::into).collect())))
    }

    /// Has every column act alone, unless it is in a [group](Self::interactions).
    pub fn no_interactions(self) -> Self {
        self.interactions(["none"])
    }

    /// Lets any two columns meet on a path, and no more unless they are in a [group](Self::interactions).
    pub fn pair_interactions(self) -> Self {
        self.interactions(["pairs"])
    }

    /// Gives the categories of a text column an order, from the lowest. It is then split only between
    /// neighbours, and may be [monotonic](Self::increasing).
    pub fn order(
        self,
        column: impl Into<String>,
        categories: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let list = std::iter::once(column.into()).chain(categories.into_iter().map(Into::into));
        self.with(|it| it.order.push(List(list.collect())))
    }

    /// The most rounds that early stopping tries, and that the model has. The fit is then plain, unless you ask for
    /// [recipes](Self::recipes), of which it keeps the best alone.
    pub fn max_rounds(self, rounds: usize) -> Self {
        self.with(|it| it.max_rounds = Some(rounds))
    }

    /// How many rounds without progress end early stopping. The default is 3 over the learning rate.
    pub fn patience(self, rounds: usize) -> Self {
        self.with(|it| it.patience = Some(rounds))
    }

    /// The least change that is progress. The default is 0 with a [patience](Self::patience), and else a small
    /// share of the loss.
    pub fn tolerance(self, change: f64) -> Self {
        self.with(|it| it.tolerance = Some(change))
    }

    /// What early stopping scores by in place of the loss: the accuracy or balanced accuracy, AUC, average
    /// precision, Brier score, log loss, R², or the root mean squared or mean absolute error.
    pub fn metric(self, metric: Metric) -> Self {
        let name =
            METRICS.iter().find(|it| it.1 == metric).map_or(metric.to_string(), |it| it.0.into());
        self.with(|it| it.metric = Some(name))
    }

    /// The number of rounds. By default early stopping chooses it, and a count makes a plain fit.
    /// Beside a patience, tolerance or metric, a count is the [most rounds](Self::max_rounds).
    pub fn rounds(self, rounds: impl Into<Rounds>) -> Self {
        self.with(|it| it.rounds = rounds.into())
    }

    /// How many recipes race on the held-back rows, from 1 to 16. The best are blended into one model.
    /// The default is 5, or 2 from 500,000 rows on, and 1 is a plain fit with early stopping.
    pub fn recipes(self, recipes: usize) -> Self {
        self.with(|it| it.recipes = Some(recipes))
    }

    /// Whether recipes may use the target statistics and counts of text columns, as they do by default.
    /// The model then holds a mean of the targets for each category that several rows have.
    pub fn statistics(self, statistics: bool) -> Self {
        self.with(|it| it.statistics = statistics)
    }

    /// Whether recipes may use crosses of two columns, as they do by default.
    pub fn crosses(self, crosses: bool) -> Self {
        self.with(|it| it.crosses = crosses)
    }

    /// Gives a plain fit one tree a round whose leaves hold a number for each class, as recipes have.
    /// Otherwise it has a tree for each of more than two classes. It needs the log loss.
    pub fn vector_leaves(self, vector_leaves: bool) -> Self {
        self.with(|it| it.vector_leaves = vector_leaves)
    }

    /// Rows for early stopping, which are not trained on. The model keeps its loss on them after each
    /// round, and [`Rounds::Auto`] takes the round with the lowest.
    pub fn validation(self, rows: Dataset) -> Self {
        Self { validation: Some(rows), ..self }
    }

    /// What each tree's values are multiplied by. The default is 0.1. A lower rate needs more
    /// rounds, and often does a little better.
    pub fn learning_rate(self, rate: f64) -> Self {
        self.with(|it| it.learning_rate = Some(rate))
    }

    /// The λ in a leaf's value, −G / (H + λ), in rows of the usual weight. The default is 1.
    pub fn l2(self, l2: f64) -> Self {
        self.with(|it| it.l2 = Some(l2))
    }

    /// As [`TreeLearner::shrink`](dt_tree::TreeLearner::shrink), in each tree.
    pub fn shrink(self, rows: f64) -> Self {
        self.with(|it| it.shrink = Some(rows))
    }

    /// The most leaves of a tree. The default is 31.
    pub fn max_leaves(self, leaves: usize) -> Self {
        self.with(|it| it.max_leaves = Some(leaves))
    }

    /// The greatest depth of a leaf; the root is at 0.
    pub fn max_depth(self, depth: usize) -> Self {
        self.with(|it| it.max_depth = Some(depth))
    }

    /// The fewest rows in a leaf. The default is a third of the square root of the training rows,
    /// from 1 to 20.
    pub fn min_samples_leaf(self, rows: usize) -> Self {
        self.with(|it| it.min_samples_leaf = Some(rows))
    }

    /// How many columns each node draws and searches. A plain fit takes a third for classes, and all for numbers.
    pub fn max_features(self, columns: impl Into<MaxFeatures>) -> Self {
        self.with(|it| it.max_features = Some(columns.into()))
    }

    /// The share of the rows that each round draws, without replacement. The default is 1.
    pub fn sample_fraction(self, share: f64) -> Self {
        self.with(|it| it.sample_fraction = Some(share))
    }

    /// Tries one random threshold or subset per column in place of the best, as extra trees do.
    pub fn random_thresholds(self, random_thresholds: bool) -> Self {
        self.with(|it| it.random_thresholds = random_thresholds)
    }

    /// Tries so many random splits per column, from 1 to 16, or [all](Thresholds::All) as by default.
    pub fn thresholds(self, thresholds: impl Into<Thresholds>) -> Self {
        self.with(|it| it.thresholds = Some(thresholds.into()))
    }

    /// The most bins of a numeric column. The default is 255, and more are much slower. A column
    /// with no more values is exact, and `None` makes every column so.
    pub fn max_bins(self, bins: impl Into<Option<usize>>) -> Self {
        self.with(|it| it.max_bins = Some(bins.into().map_or(Bins::Exact, Bins::Most)))
    }

    /// As [`TreeLearner::calendar`](dt_tree::TreeLearner::calendar).
    pub fn calendar(self, calendar: bool) -> Self {
        self.with(|it| it.calendar = calendar)
    }

    /// As [`TreeLearner::level_charge`](dt_tree::TreeLearner::level_charge).
    pub fn level_charge(self, factor: f64) -> Self {
        self.with(|it| it.level_charge = Some(factor))
    }

    /// A monotonic constraint: the predicted number, or the probability of the second of two
    /// classes, never falls as these columns rise.
    pub fn increasing(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with(|it| it.increasing = columns.into_iter().map(Into::into).collect())
    }

    /// A monotonic constraint: the prediction never rises as these columns do.
    pub fn decreasing(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with(|it| it.decreasing = columns.into_iter().map(Into::into).collect())
    }

    /// Multiplies each row's weight by a factor for its class.
    pub fn class_weight(self, weights: ClassWeights) -> Self {
        self.with(|it| it.class_weight = Some(weights))
    }

    /// Seeds every draw: columns, thresholds, rows and folds. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        self.with(|it| it.seed = seed)
    }
}

#[doc(hidden)]
impl BoostLearner {
    pub fn of(settings: Settings, validation: Option<Dataset>) -> Self {
        Self { settings, validation, loss: None, scorer: None }
    }

    fn with(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(&mut self.settings);
        self
    }

    /// What the usual search tries around a plain fit.
    pub fn search_space(&self) -> Vec<Axis> {
        let random = ("random_thresholds", vec![true.to_string()]);
        let random = self.settings.thresholds.is_none().then_some(random);
        self.settings
            .open(random.into_iter().chain([("max_leaves", vec!["6".into(), "96".into()])]))
    }

    /// The learner of the widest race that the settings allow, unless they ask for a plain fit.
    pub fn widened(&self) -> Option<Self> {
        let recipes = self.settings.recipes.unwrap_or(MOST_RECIPES);
        self.settings.races().then(|| self.clone().recipes(recipes))
    }

    /// Lets these rows choose the rounds, if nothing else does.
    pub fn stopping_by(self, rows: &Dataset) -> Self {
        let is_open = self.settings.rounds == Rounds::Auto && self.validation.is_none();
        if is_open { self.validation(rows.clone()) } else { self }
    }
}

#[doc(hidden)]
impl From<Settings> for BoostLearner {
    fn from(settings: Settings) -> Self {
        Self::of(settings, None)
    }
}

impl Serialize for BoostLearner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.settings.serialize_learner(self.validation.as_ref(), serializer)
    }
}
