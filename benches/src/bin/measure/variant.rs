//! The changes of data or learner whose cost is set against the plain fit.

use std::f64::consts::{E, PI};

use dt_core::criterion::{AbsoluteError, Entropy, Shortcuts, SplitCriterion, Statistic, Sums};
use dt_core::internal::Random;
use dt_core::ndarray::{Array2, ArrayView2};
use dt_core::{Column, Dataset, Result, Table, Target};
use dt_tree::{Pruning, TreeLearner};
use serde::Deserialize;

const MISSING_SHARE: f64 = 0.1;
/// flights ends with the codes of its text columns.
const TEXT_COLUMNS: usize = 3;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Variant {
    Plain,
    Weights,
    Missing,
    FullPrecision,
    Categories,
    Entropy,
    AbsoluteError,
    PlainGini,
    OutsideGini,
    BoundedGini,
    C45,
    CrossValidated,
}

impl Variant {
    pub(crate) fn learner(self) -> TreeLearner {
        let cart = TreeLearner::cart();
        match self {
            Self::Entropy => cart.criterion(Entropy::new()),
            Self::AbsoluteError => cart.criterion(AbsoluteError),
            Self::PlainGini => cart.criterion(PlainGini),
            Self::OutsideGini => cart.criterion(OutsideGini { gain_per_variance: None }),
            Self::BoundedGini => cart.criterion(OutsideGini { gain_per_variance: Some(1.0) }),
            Self::C45 => TreeLearner::c45(),
            Self::CrossValidated => cart.prune(Pruning::cross_validated()),
            _ => cart,
        }
    }

    pub(crate) fn table(self, x: ArrayView2<'_, f32>, random: &mut Random) -> Result<Table> {
        match self {
            Self::Missing => Table::from_array(with_gaps(x, random).view()),
            Self::FullPrecision => Table::from_array(x.mapv(|it| PI * f64::from(it) + E).view()),
            Self::Categories => with_categories(x),
            _ => Table::from_array(x),
        }
    }

    pub(crate) fn dataset(self, x: ArrayView2<'_, f32>, target: Target) -> Result<Dataset> {
        let mut random = Random::new(0);
        let data = Dataset::new(self.table(x, &mut random)?, "y", target)?;
        match self {
            Self::Weights => data.with_weights((0..x.nrows()).map(|_| 0.5 + random.unit())),
            _ => Ok(data),
        }
    }
}

pub(crate) fn with_gaps(x: ArrayView2<'_, f32>, random: &mut Random) -> Array2<f32> {
    x.mapv(|value| if random.unit() < MISSING_SHARE { f32::NAN } else { value })
}

fn with_categories(x: ArrayView2<'_, f32>) -> Result<Table> {
    let columns = x.columns().into_iter().enumerate().map(|(index, values)| {
        let name = format!("x{index}");
        if index + TEXT_COLUMNS < x.ncols() {
            Column::numeric(name, values.iter().copied())
        } else {
            Column::categorical(name, values.iter().map(f32::to_string))
        }
    });
    Table::new(columns.collect())
}

/// Gini as a user would write it from the textbook.
struct PlainGini;

impl SplitCriterion for PlainGini {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Classes
    }

    #[inline]
    fn impurity(&self, sums: Sums<'_>) -> f64 {
        let squares: f64 = sums.lanes().iter().map(|weight| weight * weight).sum();
        1.0 - squares / (sums.weight() * sums.weight())
    }
}

/// The same, with the promises that are true of it.
struct OutsideGini {
    gain_per_variance: Option<f64>,
}

impl SplitCriterion for OutsideGini {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Classes
    }

    #[inline]
    fn impurity(&self, sums: Sums<'_>) -> f64 {
        PlainGini.impurity(sums)
    }

    fn gain_per_variance(&self, _: Sums<'_>, _: usize) -> Option<f64> {
        self.gain_per_variance
    }

    fn shortcuts(&self) -> Shortcuts {
        Shortcuts::NONE.concave().highest_wins()
    }
}
