use std::fmt;
use std::ops::Deref;
use std::str::FromStr;
use std::sync::Arc;

use dt_core::criterion::{AbsoluteError, Entropy, GainRatio, Gini, Poisson, SquaredError};
use dt_core::internal::reserved;
use dt_core::{Dataset, Error, Result, SplitCriterion};

use super::joint::Joint;
use crate::kernels::score::Scorer;

/// Any [`SplitCriterion`], with the search's inner loop compiled for it and its type erased.
///
/// Make one with `.into()`, or parse the name of a built-in: `gini`, `entropy`, `gain-ratio`,
/// `squared-error`, `absolute-error` or `poisson`.
#[derive(Clone)]
pub struct Criterion(pub(crate) Arc<dyn Scorer>, Option<Arc<Joint>>);

impl Criterion {
    /// What [`SplitCriterion::for_rows`] makes of it.
    #[doc(hidden)]
    pub fn suited_to(self, data: &Dataset) -> Result<Self> {
        Ok(self.0.suited_to(data)?.map_or(self, |own| Self(own, None)))
    }

    /// Its mean over the targets of `data`, for CART.
    #[doc(hidden)]
    pub fn over_targets(self, data: &Dataset) -> Result<Self> {
        if !data.has_several_targets() {
            return Ok(self);
        }
        let joint = Arc::new(Joint::new(self.0, data));
        reserved::<[f64; 2]>(&[(data.rows(), "rows"), (joint.lanes, "sums of the targets")])?;
        Ok(Self(joint.clone(), Some(joint)))
    }

    #[inline]
    pub(crate) fn joint(&self) -> Option<&Joint> {
        self.1.as_deref()
    }

    pub(crate) fn error(&self, problem: impl Into<String>) -> Error {
        Error::Criterion { name: self.name().into(), problem: problem.into() }
    }

    /// A node's impurity, which must be finite.
    #[inline(always)]
    pub(crate) fn checked_impurity(&self, impurity: f64) -> Result<f64> {
        if impurity.is_finite() {
            Ok(impurity)
        } else {
            Err(self.not_a_number("a node's impurity", impurity))
        }
    }

    pub(crate) fn score_is_nan(&self) -> Error {
        self.not_a_number("a split's score", f64::NAN)
    }

    #[cold]
    fn not_a_number(&self, what: &str, value: f64) -> Error {
        self.error(format!(
            "{what} is {value}; a lane can be 0, so look for 0 × log 0 or a division by 0"
        ))
    }
}

impl<C: SplitCriterion> From<C> for Criterion {
    fn from(criterion: C) -> Self {
        Self(Arc::new(criterion), None)
    }
}

impl Deref for Criterion {
    type Target = dyn SplitCriterion;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl FromStr for Criterion {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known: [Self; 6] = [
            Gini.into(),
            Entropy::new().into(),
            GainRatio::new().into(),
            SquaredError.into(),
            AbsoluteError.into(),
            Poisson.into(),
        ];
        known.iter().find(|criterion| criterion.name() == name).cloned().ok_or_else(|| {
            let names = known.each_ref().map(|criterion| criterion.name()).join(", ");
            Error::setting("criterion", format!("must be one of {names}, not {name:?}"))
        })
    }
}

impl fmt::Debug for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Criterion").field(&self.name()).finish()
    }
}
