//! The values of the settings that are not plain numbers.

use dt_core::Error;
use strum::{Display, EnumString, VariantNames};

/// How each tree of a forest draws its rows.
#[derive(Clone, Copy, Debug, Display, EnumString, VariantNames, PartialEq, Eq, Hash)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Bootstrap {
    /// With replacement, as many as there are, in proportion to row and class weights. The
    /// counts become the tree's weights.
    Plain,
    /// With replacement, from every class as many as the smallest class has. This favours rare
    /// classes, and takes the place of class weights.
    Balanced,
    /// Every row, with its weight. A smaller sample is drawn evenly and without replacement.
    None,
}

#[derive(Clone, Copy, Debug, Display, EnumString, VariantNames, PartialEq, Eq)]
#[strum(serialize_all = "kebab-case")]
pub enum Pruner {
    None,
    CostComplexity,
    ReducedError,
    ErrorBased,
}

/// Gives a setting that is a number or one of some names its text.
macro_rules! number_or_name {
    ($type:ident::$number:ident, $($name:literal => $variant:ident),+) => {
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    Self::$number(number) => number.fmt(f),
                    $(Self::$variant => f.pad($name),)+
                }
            }
        }

        impl std::str::FromStr for $type {
            type Err = strum::ParseError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                match text {
                    $($name => Ok(Self::$variant),)+
                    _ => text.parse().map(Self::$number).or(Err(strum::ParseError::VariantNotFound)),
                }
            }
        }
    };
}

number_or_name!(AlphaRule::Given, "cv" => Best, "cv-1se" => OneStandardError);
number_or_name!(Bins::Most, "none" => Exact);
number_or_name!(MaxFeatures::Count, "all" => All, "sqrt" => Sqrt, "third" => Third);
number_or_name!(Rounds::Count, "auto" => Auto);
number_or_name!(Thresholds::Random, "all" => All);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaRule {
    Given(f64),
    Best,
    OneStandardError,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bins {
    Most(usize),
    Exact,
}

/// How many rounds of boosting are run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rounds {
    /// Early stopping: as many as lower the loss on held-back rows. Those are the validation rows,
    /// or else some of the training rows, and then all of those are fitted.
    #[default]
    Auto,
    /// This many.
    Count(usize),
}

impl From<usize> for Rounds {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

/// Which splits of a column boosting tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Thresholds {
    /// Every threshold, and the best subset of categories.
    All,
    /// This many, drawn at random. Their steps differ from tree to tree, and add up to a smoother curve.
    Random(usize),
}

impl From<usize> for Thresholds {
    fn from(count: usize) -> Self {
        Self::Random(count)
    }
}

/// How many columns each node searches. They are drawn at random, and those that are constant in
/// the node do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MaxFeatures {
    /// Every column, in the table's order.
    All,
    /// The square root of their number, rounded up.
    Sqrt,
    /// A third of them, rounded up.
    Third,
    /// This many.
    Count(usize),
}

impl MaxFeatures {
    #[doc(hidden)]
    pub fn of(self, columns: usize) -> dt_core::Result<usize> {
        match self {
            Self::All => Ok(columns),
            Self::Sqrt => Ok(columns.saturating_sub(1).isqrt() + 1),
            Self::Third => Ok(columns.div_ceil(3)),
            Self::Count(count) if (1..=columns).contains(&count) => Ok(count),
            Self::Count(count) => {
                let problem = format!("must be from 1 to the {columns} columns, not {count}");
                Err(Error::setting("max_features", problem))
            }
        }
    }
}

impl From<usize> for MaxFeatures {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}
