use std::fmt;
use std::str::FromStr;

use dt_core::criterion::{Entropy, GainRatio, Gini, SquaredError};
use dt_core::{Error, Result, Task};

use crate::Criterion;

/// The kinds of split that are tried, and what happens to missing values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// Two branches; categories are divided into subsets, and missing values go to the better side.
    #[default]
    Cart,
    /// A branch per category; a row with a missing value goes down every branch in part.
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

/// One of the two scans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum ScanKind {
    List,
    Histogram,
}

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
    /// The multiple of its gain by chance that a subset of many categories pays.
    pub level_charge: f64,
    pub multi_interval: bool,
    /// One random threshold or subset per column, in place of the best.
    pub random: bool,
    /// Takes this scan in place of the cheaper one, where it can. For tests.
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
}
