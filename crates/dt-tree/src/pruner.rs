//! Grows a tree and prunes it, as a learner's [`Pruning`] says.

use dt_core::internal::rows_with_weight;
use dt_core::{Dataset, Observer, Result};
use dt_model::Nodes;
use dt_prune::internal::{self, Rows};
use dt_prune::{Cost, CostComplexityPath};

use crate::cross_validation::{ChosenAlpha, CrossValidation};
use crate::internal::Prepared;
use crate::{Alpha, Pruning};

/// The share of the rows that reduced-error pruning holds back.
const HELD_BACK: f64 = 0.25;

/// A [`Pruning`], checked and bound to the rows that it needs.
#[derive(Debug)]
pub(crate) enum Pruner {
    None,
    FixedAlpha { alpha: f64, cost: Cost },
    CrossValidated(CrossValidation),
    HeldBack { rows: Rows },
    Validated { rows: Rows, weights: Vec<f64> },
    ErrorBased { rows: Rows, confidence: f64 },
}

impl Pruner {
    pub(crate) fn new(
        pruning: &Pruning,
        targets: &[Dataset],
        class_weights: Option<&[f64]>,
    ) -> Result<Self> {
        let (data, schema) = (&targets[0], targets[0].schema());
        pruning.check(data.task())?;
        let all = || vec![true; schema.width()];
        let bind = |rows| Rows::new(rows, schema, &all());
        let cross_validated = |folds, cost, allowance| {
            let rows = targets
                .iter()
                .map(|it| Rows::new(it, it.schema(), &all()))
                .collect::<Result<_>>()?;
            Ok(Self::CrossValidated(CrossValidation { rows, folds, cost, allowance }))
        };
        match *pruning {
            Pruning::None => Ok(Self::None),
            Pruning::CostComplexity { alpha, cost } => match alpha {
                Alpha::Fixed(alpha) => Ok(Self::FixedAlpha { alpha, cost }),
                Alpha::CrossValidated { folds } => cross_validated(folds, cost, 0.0),
                Alpha::OneStandardError { folds } => cross_validated(folds, cost, 1.0),
            },
            Pruning::ReducedError { validation: None } => Ok(Self::HeldBack { rows: bind(data)? }),
            Pruning::ReducedError { validation: Some(ref validation) } => {
                let rows = bind(validation)?;
                Ok(Self::Validated { weights: rows.weights(validation, class_weights), rows })
            }
            Pruning::ErrorBased { confidence } => {
                Ok(Self::ErrorBased { rows: bind(data)?, confidence })
            }
        }
    }
}

/// A finished tree.
#[doc(hidden)]
#[derive(Debug)]
pub struct Fitted {
    pub nodes: Nodes,
    pub(crate) choice: Option<ChosenAlpha>,
}

impl Prepared {
    /// Grows and prunes a tree on the rows with these weights. It is the same tree whether it is
    /// grown `in_parallel` or on the calling thread alone.
    pub fn fit(
        &self,
        weights: &[f64],
        seed: u64,
        in_parallel: bool,
        observer: &dyn Observer,
    ) -> Result<Fitted> {
        let grow = |weights: &[f64]| self.grow(weights, seed, in_parallel, observer);
        let finish = |nodes| Ok(Fitted { nodes: self.with_values(nodes, weights)?, choice: None });
        let nodes = match &self.pruner {
            Pruner::None => return finish(grow(weights)?),
            Pruner::FixedAlpha { alpha, cost } => {
                let nodes = grow(weights)?;
                return finish(CostComplexityPath::of_nodes(&nodes, *cost)?.cut(&nodes, *alpha)?);
            }
            Pruner::CrossValidated(plan) => {
                let (nodes, choice) = plan.fit(self, weights, seed, observer)?;
                return Ok(Fitted { nodes, choice: Some(choice) });
            }
            Pruner::HeldBack { rows } => {
                let fold = self.data().split_rows(&rows_with_weight(weights), HELD_BACK, seed)?;
                let nodes = self.shrink(grow(&fold.training_weights(weights))?)?;
                internal::reduced_error(&nodes, rows, &fold.test_weights(weights))?
            }
            Pruner::Validated { rows, weights: validation } => {
                internal::reduced_error(&self.shrink(grow(weights)?)?, rows, validation)?
            }
            Pruner::ErrorBased { rows, confidence } => {
                let (nodes, criterion) = (grow(weights)?, self.criterion());
                self.shrink(internal::error_based(
                    &nodes,
                    *confidence,
                    rows,
                    (weights, self.unit),
                    criterion,
                )?)?
            }
        };
        Ok(Fitted { nodes, choice: None })
    }
}
