use std::fmt;

/// A way to score predictions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// The share of the weight that is classified right.
    Accuracy,
    /// The share of the target's variance that is explained. Where there is no variance, it is
    /// 1 for exact predictions and 0 for any others.
    R2,
    /// The mean squared error.
    MeanSquaredError,
    /// The mean absolute error.
    MeanAbsoluteError,
    /// The square root of the mean squared error.
    RootMeanSquaredError,
    /// The mean recall of the classes that occur.
    BalancedAccuracy,
    /// The mean of −ln p, where p is the probability of the true class, and at least 2⁻⁵².
    LogLoss,
    /// The area under the ROC curve of the [positive class](super::Evaluation::positive_class).
    Auc,
    /// The mean cost of a row, where a mistake costs the class weight of the true class.
    CostPerRow,
    /// The mean squared distance between the probabilities and the truth, summed over the
    /// classes. With two classes, only one of them counts.
    Brier,
    /// The mean, over the rows of the [positive class](super::Evaluation::positive_class), of the
    /// precision among all rows that have at least their probability of it.
    AveragePrecision,
    /// The greatest distance between two distributions of the probability of the
    /// [positive class](super::Evaluation::positive_class): in its own rows, and in the others.
    KolmogorovSmirnov,
    /// The mean Poisson, gamma or Tweedie deviance, of a model that was fitted by it. It does not
    /// apply if a target is negative, or for gamma 0.
    Deviance,
    /// The mean pinball loss of a model of a quantile.
    Pinball,
    /// The mean Huber loss of a model that was fitted by it, with its δ.
    Huber,
}

impl Metric {
    /// Whether a lower value is better.
    #[doc(hidden)]
    pub fn is_loss(self) -> bool {
        !(self.ranks() || matches!(self, Self::Accuracy | Self::R2 | Self::BalancedAccuracy))
    }

    /// Whether it scores the order of the rows by their probability of the positive class.
    #[doc(hidden)]
    pub fn ranks(self) -> bool {
        matches!(self, Self::Auc | Self::AveragePrecision | Self::KolmogorovSmirnov)
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Accuracy => "accuracy",
            Self::R2 => "R²",
            Self::MeanSquaredError => "mean squared error",
            Self::MeanAbsoluteError => "mean absolute error",
            Self::RootMeanSquaredError => "root mean squared error",
            Self::BalancedAccuracy => "balanced accuracy",
            Self::LogLoss => "log loss",
            Self::Auc => "AUC",
            Self::CostPerRow => "cost per row",
            Self::Brier => "Brier score",
            Self::AveragePrecision => "average precision",
            Self::KolmogorovSmirnov => "KS",
            Self::Deviance => "deviance",
            Self::Pinball => "pinball loss",
            Self::Huber => "Huber loss",
        })
    }
}
