use dt_core::{Dataset, Error, Result, Task};
use dt_model::Record;
use dt_prune::internal::{Applied, check_alpha, check_confidence};
use dt_prune::{Cost, DEFAULT_CONFIDENCE};

use crate::Algorithm;
use crate::settings::{AlphaRule, Pruner, Settings};

/// With fewer rows, the folds are too small to tell one α from another.
const LEAST_ROWS_TO_CROSS_VALIDATE: usize = 100;

/// How a learner prunes the tree that it has grown.
///
/// ```
/// use dt_tree::{Alpha, Cost, Pruning, TreeLearner};
///
/// let usual = TreeLearner::cart().prune(Pruning::cross_validated());
/// let alpha = Alpha::OneStandardError { folds: 5 };
/// let smaller = TreeLearner::cart().prune(Pruning::CostComplexity { alpha, cost: Cost::Error });
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Pruning {
    /// The tree stays as grown.
    None,
    /// The smallest subtree that minimises its cost plus α for each leaf.
    CostComplexity {
        /// The charge for a leaf, or how to choose it.
        alpha: Alpha,
        /// What is weighed against it.
        cost: Cost,
    },
    /// A subtree becomes a leaf unless it does better on rows that it did not see.
    ReducedError {
        /// Those rows. Without them, a quarter of the training rows is held back.
        validation: Option<Dataset>,
    },
    /// C4.5's pruning by a pessimistic estimate of the errors, with subtree raising.
    ErrorBased {
        /// Above 0 and at most 0.5. A lower one prunes more.
        confidence: f64,
    },
}

/// The α of [`Pruning::CostComplexity`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Alpha {
    /// This one.
    Fixed(f64),
    /// The one with the best cross-validated [score](crate::TreeLearner::score), and of equal ones
    /// that of the smaller tree. The model's record keeps the table of scores.
    CrossValidated {
        /// The number of folds, each of which grows one more tree.
        folds: usize,
    },
    /// That of the smallest tree whose cross-validated score is within one standard error of
    /// the best.
    OneStandardError {
        /// The number of folds, each of which grows one more tree.
        folds: usize,
    },
}

impl Alpha {
    /// The usual number of folds.
    pub const DEFAULT_FOLDS: usize = 10;
}

impl Pruning {
    /// Cost-complexity pruning on the impurity with this α, which is scikit-learn's `ccp_alpha`.
    pub fn cost_complexity(alpha: f64) -> Self {
        Self::CostComplexity { alpha: Alpha::Fixed(alpha), cost: Cost::Impurity }
    }

    /// Cost-complexity pruning on the impurity, with α chosen by ten folds.
    pub fn cross_validated() -> Self {
        let alpha = Alpha::CrossValidated { folds: Alpha::DEFAULT_FOLDS };
        Self::CostComplexity { alpha, cost: Cost::Impurity }
    }

    /// Reduced-error pruning on a quarter of the training rows, which is held back.
    pub fn reduced_error() -> Self {
        Self::ReducedError { validation: None }
    }

    /// Error-based pruning with C4.5's confidence of 0.25.
    pub fn error_based() -> Self {
        Self::ErrorBased { confidence: DEFAULT_CONFIDENCE }
    }

    /// What `dt train` does for a single tree unless told otherwise: C4.5 is pruned error-based,
    /// CART is [cross-validated](Self::cross_validated) from 100 rows up, and ID3 stays as grown.
    pub fn recommended(algorithm: Algorithm, data: &Dataset) -> Self {
        let rows = data.observations() as usize;
        match algorithm {
            Algorithm::Cart if rows >= LEAST_ROWS_TO_CROSS_VALIDATE => Self::cross_validated(),
            _ => Self::of_preset(algorithm),
        }
    }

    pub(crate) fn of_preset(algorithm: Algorithm) -> Self {
        if algorithm == Algorithm::C45 { Self::error_based() } else { Self::None }
    }

    /// Writes it into the settings of pruning, and returns any validation rows.
    pub(crate) fn into_settings(self, it: &mut Settings) -> Option<Dataset> {
        (it.alpha, it.cost, it.folds, it.confidence) = (None, None, None, None);
        let (pruner, validation) = match self {
            Self::None => (Pruner::None, None),
            Self::CostComplexity { alpha, cost } => {
                (it.alpha, it.folds) = match alpha {
                    Alpha::Fixed(alpha) => (Some(AlphaRule::Given(alpha)), None),
                    Alpha::CrossValidated { folds } => (Some(AlphaRule::Best), Some(folds)),
                    Alpha::OneStandardError { folds } => {
                        (Some(AlphaRule::OneStandardError), Some(folds))
                    }
                };
                it.cost = Some(cost);
                (Pruner::CostComplexity, None)
            }
            Self::ReducedError { validation } => (Pruner::ReducedError, validation),
            Self::ErrorBased { confidence } => {
                it.confidence = Some(confidence);
                (Pruner::ErrorBased, None)
            }
        };
        it.prune = Some(pruner);
        validation
    }

    pub(crate) fn check(&self, task: Task) -> Result<()> {
        match *self {
            Self::CostComplexity { alpha: Alpha::Fixed(alpha), cost } => {
                check_alpha(alpha).and(cost.check(task))
            }
            Self::CostComplexity { cost, .. } => cost.check(task),
            Self::ErrorBased { confidence } => check_confidence(confidence, task),
            Self::None | Self::ReducedError { .. } => Ok(()),
        }
    }

    /// Adds these settings to a record, in the words that pruning a saved tree would.
    pub(crate) fn write(&self, record: &mut Record) {
        let mut set = |name: &str, value: &str| record.settings.insert(name.into(), value.into());
        let applied = match *self {
            Self::None => {
                set("prune", "none");
                return;
            }
            Self::CostComplexity { alpha: Alpha::Fixed(alpha), cost } => {
                Applied::CostComplexity { alpha: Some(alpha), cost }
            }
            Self::CostComplexity {
                alpha: rule @ (Alpha::CrossValidated { folds } | Alpha::OneStandardError { folds }),
                cost,
            } => {
                set("alpha", if let Alpha::CrossValidated { .. } = rule { "cv" } else { "cv-1se" });
                set("folds", &folds.to_string());
                Applied::CostComplexity { alpha: None, cost }
            }
            Self::ReducedError { ref validation } => {
                if validation.is_none() {
                    set("validation", "held back");
                }
                Applied::ReducedError
            }
            Self::ErrorBased { confidence } => Applied::ErrorBased { confidence, raising: true },
        };
        applied.write(record);
    }
}

impl Settings {
    /// The pruner that the settings name or imply, if any. Validation rows imply reduced-error pruning.
    pub fn pruner(&self, has_validation: bool) -> Result<Option<Pruner>> {
        use Pruner::{CostComplexity, ErrorBased, ReducedError};

        // Each setting that was given, with its pruner and whether it only states the default.
        let given = [
            self.alpha.map(|alpha| ("alpha", CostComplexity, alpha == AlphaRule::Best)),
            self.cost.map(|cost| ("cost", CostComplexity, cost == Cost::default())),
            self.folds.map(|folds| ("folds", CostComplexity, folds == Alpha::DEFAULT_FOLDS)),
            has_validation.then_some(("validation", ReducedError, false)),
            self.confidence.map(|it| ("confidence", ErrorBased, it == DEFAULT_CONFIDENCE)),
        ];
        let mut given = Vec::from_iter(given.into_iter().flatten());
        given.sort_by_key(|&(_, _, is_default)| is_default);

        let Some(pruner) = self.prune.or(given.first().map(|it| it.1)) else { return Ok(None) };
        if let Some((name, own, _)) = given.iter().find(|it| it.1 != pruner && !it.2) {
            let other =
                self.prune.map_or(format!("`{}`", given[0].0), |it| format!("`prune` {it}"));
            return Err(Error::setting(
                name,
                format!("is for {own} pruning, so it does not go with {other}"),
            ));
        }
        if matches!(self.alpha, Some(AlphaRule::Given(_)))
            && self.fold_count() != Alpha::DEFAULT_FOLDS
        {
            return Err(Error::setting("folds", "is for choosing α, but `alpha` gives it"));
        }
        Ok(Some(pruner))
    }

    /// The same with its details, if any is named or implied.
    pub fn pruning(&self, validation: Option<&Dataset>) -> Result<Option<Pruning>> {
        let alpha = match self.alpha.unwrap_or(AlphaRule::Best) {
            AlphaRule::Given(alpha) => Alpha::Fixed(alpha),
            AlphaRule::Best => Alpha::CrossValidated { folds: self.fold_count() },
            AlphaRule::OneStandardError => Alpha::OneStandardError { folds: self.fold_count() },
        };
        Ok(self.pruner(validation.is_some())?.map(|pruner| match pruner {
            Pruner::None => Pruning::None,
            Pruner::CostComplexity => {
                Pruning::CostComplexity { alpha, cost: self.cost.unwrap_or_default() }
            }
            Pruner::ReducedError => Pruning::ReducedError { validation: validation.cloned() },
            Pruner::ErrorBased => {
                Pruning::ErrorBased { confidence: self.confidence.unwrap_or(DEFAULT_CONFIDENCE) }
            }
        }))
    }
}
