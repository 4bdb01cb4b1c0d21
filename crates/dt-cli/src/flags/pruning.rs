use std::path::PathBuf;

use clap::{Args, ValueEnum};
use dt_prune::{Cost, DEFAULT_CONFIDENCE};
use dt_tree::Alpha;

use super::one_of;
use crate::failure::{Result, usage};

#[derive(Debug, Args)]
#[command(next_help_heading = Self::HEADING)]
pub(crate) struct PruningFlags {
    /// How to cut the tree back
    #[arg(long, value_name = "PRUNER", ignore_case = true)]
    prune: Option<Pruner>,

    /// Cost-complexity: the price of a leaf. When training, `cv` chooses it by cross-validation,
    /// and `cv-1se` takes the smallest tree within a standard error of the best
    #[arg(long, value_name = "X|cv|cv-1se", value_parser = alpha)]
    pub(crate) alpha: Option<AlphaFlag>,

    /// Cost-complexity: what is weighed against the leaves [default: impurity]
    #[arg(long, value_parser = one_of::<Cost>(["impurity", "error"]))]
    pub(crate) cost: Option<Cost>,

    /// Reduced-error: the rows to prune by [default when training: a quarter, held back]. In
    /// boosting: the rows of the learning curve
    #[arg(long, value_name = "TABLE")]
    pub(crate) validation: Option<PathBuf>,

    /// Error-based: a lower confidence prunes more [default: 0.25]
    #[arg(long, value_name = "X")]
    confidence: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Pruner {
    None,
    CostComplexity,
    ReducedError,
    ErrorBased,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AlphaFlag {
    Given(f64),
    Best,
    OneStandardError,
}

fn alpha(text: &str) -> Result<AlphaFlag, &'static str> {
    match text {
        "cv" => Ok(AlphaFlag::Best),
        "cv-1se" => Ok(AlphaFlag::OneStandardError),
        _ => text.parse().map(AlphaFlag::Given).map_err(|_| "expected a number, cv or cv-1se"),
    }
}

impl PruningFlags {
    pub(crate) const HEADING: &str = "Pruning (a pruner's own flag implies that pruner)";

    pub(crate) fn confidence(&self) -> f64 {
        self.confidence.unwrap_or(DEFAULT_CONFIDENCE)
    }

    /// The `(flag, is set)` pairs that boosting has no use for.
    pub(super) fn not_for_boosting(&self) -> [(&str, bool); 4] {
        [
            ("--prune", self.prune.is_some_and(|it| it != Pruner::None)),
            ("--alpha", self.alpha.is_some()),
            ("--cost", self.cost.is_some()),
            ("--confidence", self.confidence.is_some()),
        ]
    }

    /// The pruner that these flags and `--folds` name or imply, if any.
    pub(crate) fn pruner(&self, folds: Option<usize>) -> Result<Option<Pruner>> {
        use Pruner::{CostComplexity, ErrorBased, ReducedError};

        // Each flag that was given, with its pruner and whether it only states the default.
        let mut given: Vec<(&str, Pruner, bool)> = [
            self.alpha.map(|alpha| ("--alpha", CostComplexity, alpha == AlphaFlag::Best)),
            self.cost.map(|cost| ("--cost", CostComplexity, cost == Cost::default())),
            folds.map(|folds| ("--folds", CostComplexity, folds == Alpha::DEFAULT_FOLDS)),
            self.validation.as_ref().map(|_| ("--validation", ReducedError, false)),
            self.confidence.map(|it| ("--confidence", ErrorBased, it == DEFAULT_CONFIDENCE)),
        ]
        .into_iter()
        .flatten()
        .collect();
        given.sort_by_key(|&(_, _, is_default)| is_default);

        let Some(pruner) = self.prune.or(given.first().map(|flag| flag.1)) else { return Ok(None) };
        if let Some((flag, own, _)) = given.iter().find(|flag| flag.1 != pruner && !flag.2) {
            let other =
                if self.prune.is_some() { format!("--prune {pruner}") } else { given[0].0.into() };
            return Err(usage!("{flag} is for {own} pruning, so it does not go with {other}"));
        }
        if matches!(self.alpha, Some(AlphaFlag::Given(_)))
            && folds.is_some_and(|it| it != Alpha::DEFAULT_FOLDS)
        {
            return Err(usage!("--folds is for choosing α, but --alpha gives it"));
        }
        Ok(Some(pruner))
    }
}

impl std::fmt::Display for Pruner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.pad(value.get_name()))
    }
}
