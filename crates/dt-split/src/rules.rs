use std::fmt;
use std::str::FromStr;

use dt_core::criterion::{Entropy, GainRatio, Gini, SquaredError};
use dt_core::internal::C45_SLACK;
use dt_core::{Error, Result, Task};

use crate::Criterion;
use crate::scan::ScanKind;

/// The kinds of split that are tried, and what happens to missing values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Two branches; levels are divided into subsets, and missing values go to the better side.
    #[default]
    Cart,
    /// A branch per level; a row with a missing value goes down every branch in part.
    Id3,
    /// As ID3, with C4.5's least branch weights and its charge for a threshold.
    C45,
}

impl Algorithm {
    /// Gini or squared error for CART, entropy for ID3, and gain ratio for C4.5.
    pub fn default_criterion(self, task: Task) -> Criterion {
        match (self, task) {
            (Self::Cart, Task::Classification) => Gini.into(),
            (Self::Cart, Task::Regression) => SquaredError.into(),
            (Self::Id3, _) => Entropy::new().into(),
            (Self::C45, _) => GainRatio::new().into(),
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cart => "cart",
            Self::Id3 => "id3",
            Self::C45 => "c45",
        })
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = [Self::Cart, Self::Id3, Self::C45];
        known.into_iter().find(|algorithm| algorithm.to_string() == name).ok_or_else(|| {
            Error::setting("algorithm", format!("must be cart, id3 or c45, not {name:?}"))
        })
    }
}

/// C4.5 asks a tenth of a class's average weight on each side of a cut, but no more than this.
const C45_MOST_ASKED: f64 = 25.0;

/// Which splits are candidates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct Rules {
    pub algorithm: Algorithm,
    /// The fewest rows in a branch. Only CART counts rows.
    pub least_rows: usize,
    /// The least weight in every branch.
    pub least_weight: f64,
    /// The least weight in two of a C4.5 split's branches.
    pub c45_weight: f64,
    /// The multiple of its gain by chance that a subset of many levels pays.
    pub level_charge: f64,
    pub multi_interval: bool,
    /// One random threshold or subset per column, in place of the best.
    pub random: bool,
    /// Takes this scan in place of the cheaper one, and fails where it cannot. For tests.
    pub scan: Option<ScanKind>,
}

impl Rules {
    pub fn new(algorithm: Algorithm) -> Self {
        Self {
            algorithm,
            least_rows: 1,
            least_weight: 0.0,
            c45_weight: if algorithm == Algorithm::C45 { 2.0 } else { 0.0 },
            level_charge: 0.0,
            multi_interval: false,
            random: false,
            scan: None,
        }
    }

    /// Asks for this much in a leaf: rows in CART, and weight where rows come in fractions.
    pub fn with_least_leaf(self, least: usize) -> Self {
        match self.algorithm {
            Algorithm::Cart => Self { least_rows: least, ..self },
            Algorithm::Id3 => Self { least_weight: least as f64, ..self },
            Algorithm::C45 => Self { c45_weight: least as f64, ..self },
        }
    }

    /// Whether rows with a missing value go down every branch.
    pub fn is_fractional(&self) -> bool {
        self.algorithm != Algorithm::Cart
    }

    pub(crate) fn is_c45(&self) -> bool {
        self.algorithm == Algorithm::C45
    }

    /// The weights that a split must leave, at a node's `scale`. Of a cut, C4.5 asks more the more
    /// known weight there is `per_class`.
    #[inline]
    pub(crate) fn least(&self, per_class: Option<f64>, scale: f64) -> Least {
        let of_cut = per_class.filter(|_| self.is_c45()).map_or(0.0, |weight| 0.1 * weight / scale);
        let two = of_cut.min(C45_MOST_ASKED).max(self.c45_weight) - C45_SLACK;
        // Each is lowered so that equality meets it despite rounding.
        Least { every: self.least_weight * (1.0 - 1e-9) * scale, two: two * scale }
    }
}

/// The least weight of every branch of a split, and of two of them.
pub(crate) struct Least {
    every: f64,
    two: f64,
}

impl Least {
    /// What each side of a cut needs.
    #[inline]
    pub(crate) fn side(&self) -> f64 {
        self.every.max(self.two)
    }

    pub(crate) fn admits(&self, weights: &[f64]) -> bool {
        let heavy = weights.iter().filter(|&&weight| weight > 0.0 && weight >= self.two);
        heavy.count() >= 2 && weights.iter().all(|&weight| weight >= self.every)
    }
}
