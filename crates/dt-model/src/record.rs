use std::collections::BTreeMap;
use std::fmt;

use dt_core::internal::OwnLoss;
use dt_core::metrics::{Evaluation, Metric};
use serde::{Deserialize, Serialize};

use crate::stored::fields::{StoredMetric, hexadecimal, number, optional};

/// How a model came to be, as plain data. Prediction reads none of it, so a key that a later
/// release adds is passed over in a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Record {
    /// The learner's settings, named as its methods are: `algorithm`, `criterion`,
    /// `max_depth` and so on. A limit that was not set is absent.
    pub settings: BTreeMap<String, String>,
    /// The weight of each class of the schema, if classes were weighted.
    pub class_weights: Option<Vec<f64>>,
    /// The number of training rows that had any weight.
    pub rows: u64,
    /// The columns that had a missing value in those rows, as rising positions in the schema.
    pub columns_with_gaps: Vec<usize>,
    /// The columns of dates that had no time of day, in the same way.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns_of_days: Vec<usize>,
    /// Whether the nodes add up weights, and do not count rows.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub weighted: bool,
    /// The training data's [fingerprint](dt_core::Dataset::fingerprint), if there was one table.
    #[serde(with = "hexadecimal")]
    pub fingerprint: Option<u64>,
    /// The α of cost-complexity pruning, given or chosen.
    #[serde(default, with = "optional")]
    pub alpha: Option<f64>,
    /// The table that α was chosen from, starting at the full tree.
    pub pruning: Vec<PruningStep>,
    /// Scores on rows that the model did not see.
    pub scores: Vec<Score>,
    /// In boosting, the mean loss on held-back rows after each round. It may go on past the round
    /// that was chosen, and is empty if no rows were held back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub curve: Vec<f64>,
    /// If boosting was held to two columns on a path: the training weight in each cell of each rating table.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<Vec<f64>>,
}

const UNIT_WEIGHT: &str = "unit_weight";

#[doc(hidden)]
impl Record {
    /// The built-in loss or criterion of numbers in the settings, unless that is the squared error.
    pub fn own_loss(&self) -> Option<OwnLoss> {
        let setting = |name: &str| self.settings.get(name).map(String::as_str);
        let parameter = || setting("loss_parameter")?.parse().ok();
        match setting("loss").or(setting("criterion"))? {
            "absolute-error" => Some(OwnLoss::Absolute),
            "poisson" => Some(OwnLoss::Deviance(1.0)),
            "gamma" => Some(OwnLoss::Deviance(2.0)),
            "tweedie" => parameter().map(OwnLoss::Deviance),
            "quantile" => parameter().map(OwnLoss::Pinball),
            "huber" => parameter().map(OwnLoss::Huber),
            _ => None,
        }
    }

    /// The library that the model was imported from, if any.
    pub fn library(&self) -> Option<&str> {
        self.settings.get("imported").map(String::as_str)
    }

    /// Whether that rounds its input to 32 bits.
    pub fn rounds_to_singles(&self) -> bool {
        self.settings.get("bits").is_some_and(|it| it == "32")
    }

    /// The weight that counted as one row in training.
    pub fn unit_weight(&self) -> f64 {
        let unit = self.settings.get(UNIT_WEIGHT).and_then(|unit| unit.parse().ok());
        unit.filter(|unit: &f64| unit.is_normal() && *unit > 0.0).unwrap_or(1.0)
    }

    pub fn set_unit_weight(&mut self, unit: f64) {
        self.settings.extend((unit != 1.0).then(|| (UNIT_WEIGHT.into(), unit.to_string())));
    }
}

/// One tree on the cost-complexity path, as cross-validation scored it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PruningStep {
    /// The least α that gives this tree.
    #[serde(with = "number")]
    pub alpha: f64,
    /// Its number of leaves.
    pub leaves: u64,
    /// The mean over the folds, in the metric of the record's first cross-validated [`Score`].
    #[serde(with = "number")]
    pub score: f64,
    /// The standard error of that mean.
    #[serde(with = "number")]
    pub standard_error: f64,
    /// The folds' mean Brier score, if α was chosen by that.
    #[serde(default, with = "optional")]
    pub brier: Option<f64>,
    /// The standard error of that mean.
    #[serde(default, with = "optional")]
    pub brier_standard_error: Option<f64>,
}

impl PruningStep {
    /// A row of the table.
    #[doc(hidden)]
    pub fn new(alpha: f64, leaves: u64, score: f64, standard_error: f64) -> Self {
        Self { alpha, leaves, score, standard_error, brier: None, brier_standard_error: None }
    }
}

/// A score on rows that the model did not see.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// Which rows.
    pub source: ScoreSource,
    /// What was measured.
    #[serde(with = "StoredMetric")]
    pub metric: Metric,
    /// The result.
    #[serde(with = "number")]
    pub value: f64,
    /// The [baseline](Evaluation::baseline) of a test score, or of the model's own loss.
    #[serde(default, with = "optional", skip_serializing_if = "Option::is_none")]
    pub baseline: Option<f64>,
    /// How many rows were scored.
    pub rows: u64,
}

impl Score {
    /// A score over this many rows.
    #[doc(hidden)]
    pub fn new(source: ScoreSource, metric: Metric, value: f64, rows: u64) -> Self {
        Self { source, metric, value, baseline: None, rows }
    }

    /// One metric of an evaluation with its baseline, if it applies.
    #[doc(hidden)]
    pub fn of(source: ScoreSource, found: &Evaluation, metric: Metric) -> Option<Self> {
        let score = Self::new(source, metric, found.get(metric)?, found.rows() as u64);
        Some(Self { baseline: found.baseline(metric), ..score })
    }
}

/// Where the rows of a [`Score`] came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ScoreSource {
    /// The folds that chose α.
    CrossValidation,
    /// The rows that each tree of a forest did not draw.
    OutOfBag,
    /// Rows held back from training.
    Test,
}

impl fmt::Display for ScoreSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::CrossValidation => "cross-validated",
            Self::OutOfBag => "out-of-bag",
            Self::Test => "test",
        })
    }
}
