//! Forests: many trees of any [`TreeLearner`], each grown on its own draw of the rows.
//!
//! ```
//! use dt_ensemble::{Dataset, ForestLearner, TreeLearner};
//!
//! let ages = (0..200).map(|row| f64::from(18 + row % 50));
//! let repaid = ages.clone().map(|age| if age < 30.0 { "no" } else { "yes" });
//! let data = Dataset::builder().numeric("age", ages).classes("repaid", repaid).build()?;
//!
//! let learner = ForestLearner::new(TreeLearner::cart()).trees(20).seed(7);
//! let forest = learner.fit(&data)?;
//! assert_eq!(forest.predict(&data)?, *data.target());
//!
//! // Each row is scored by the trees that did not draw it.
//! let out_of_bag = forest.record().scores[0];
//! assert!(out_of_bag.value > 0.95);
//!
//! // Ranges of the trees can be grown anywhere, and merge into the same forest.
//! let first = learner.clone().shard(0..5).fit(&data)?;
//! let rest = learner.shard(5..20).fit(&data)?;
//! assert_eq!(dt_ensemble::merge([rest, first])?.trees(), forest.trees());
//! # Ok::<(), dt_ensemble::Error>(())
//! ```
//!
//! The trees' criteria and pruning are in [`dt_tree`], and what a fitted [`Forest`] takes and
//! returns is in [`dt_model`].
#![forbid(unsafe_code)]

mod combine;
mod fit;
mod learner;
mod left_out;
mod out_of_bag;
mod permutation;
mod sampling;
mod urn;

pub use dt_core::{Dataset, Error, Observed, Observer, Result, ndarray};
pub use dt_model::{self, Forest, Joint, Score};
pub use dt_tree::internal::Bootstrap;
pub use dt_tree::{self, MaxFeatures, TreeLearner};

pub use combine::{join, merge};
pub use learner::ForestLearner;
pub use out_of_bag::OutOfBag;

/// What sibling crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::combine::extend;
}
