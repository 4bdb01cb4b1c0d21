use std::fmt;
use std::str::FromStr;

use dt_core::{Error, Result};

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
    pub fn of(self, columns: usize) -> Result<usize> {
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

impl fmt::Display for MaxFeatures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.pad("all"),
            Self::Sqrt => f.pad("sqrt"),
            Self::Third => f.pad("third"),
            Self::Count(count) => count.fmt(f),
        }
    }
}

impl FromStr for MaxFeatures {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named =
            [Self::All, Self::Sqrt, Self::Third].into_iter().find(|rule| rule.to_string() == text);
        named.or_else(|| text.parse().ok().map(Self::Count)).ok_or_else(|| {
            Error::setting(
                "max_features",
                format!("must be a number, sqrt, third or all, not {text:?}"),
            )
        })
    }
}
