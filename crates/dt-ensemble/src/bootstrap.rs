use std::fmt;
use std::str::FromStr;

use dt_core::{Error, Result};

/// How each tree of a forest draws its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

impl Bootstrap {
    const NAMES: [(Self, &str); 3] =
        [(Self::Plain, "plain"), (Self::Balanced, "balanced"), (Self::None, "none")];
}

impl fmt::Display for Bootstrap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].1)
    }
}

impl FromStr for Bootstrap {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::NAMES.iter().find(|known| known.1 == name).map(|known| known.0);
        found.ok_or_else(|| {
            Error::setting("bootstrap", format!("must be plain, balanced or none, not {name:?}"))
        })
    }
}
