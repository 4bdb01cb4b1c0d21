//! Chooses a learner's hyperparameters by cross-validation, and fits the best to all rows.
//!
//! ```
//! use dt_tune::{Dataset, TreeLearner, Tuner};
//!
//! let ages = (0..200).map(|row| f64::from(18 + row % 50));
//! let insured = ages.clone().map(|age| if (30.0..50.0).contains(&age) { "yes" } else { "no" });
//! let data = Dataset::builder().numeric("age", ages).classes("insured", insured).build()?;
//!
//! // The default search tries the hyperparameters that the learner does not set.
//! let tuned = Tuner::new(TreeLearner::cart().max_depth(4)).fit(&data)?;
//! assert_eq!(tuned.model.leaves(), 3);
//!
//! // A search of one's own.
//! let tuned = Tuner::among([1, 2].map(|depth| TreeLearner::cart().max_depth(depth))).fit(&data)?;
//! assert_eq!((tuned.winner, tuned.trials[1].loss), (1, 0.0));
//! # Ok::<(), dt_tune::Error>(())
//! ```
//!
//! [`Learner::calibrate`] then makes the probabilities of a model ones to go by.
//!
//! The folds follow the dataset's [groups](Dataset::with_groups) or [times](Dataset::with_times).
//! The result is the same on any number of threads.
#![forbid(unsafe_code)]

mod calibration;
mod candidate;
mod judge;
mod learner;
mod race;
mod recipes;
mod trial;
mod tuner;

pub use dt_boost::{self, BoostLearner};
pub use dt_core::{Dataset, Error, Observed, Observer, Result};
pub use dt_ensemble::{self, ForestLearner};
pub use dt_model::{self, Model};
pub use dt_tree::{self, TreeLearner};

pub use learner::Learner;
pub use trial::Trial;
pub use tuner::{Tuned, Tuner};

/// What sibling crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::trial::Changes;
    pub use crate::tuner::combinations;
}
