//! Grows ID3, C4.5 and CART trees. They are all settings of one grower.
//!
//! ```
//! use dt_tree::{Dataset, TreeLearner};
//!
//! let data = Dataset::builder()
//!     .numeric("age", [22.0, 25.0, 47.0, 52.0, f64::NAN, 56.0])
//!     .categorical("job", ["cook", "clerk", "cook", "clerk", "cook", "clerk"])
//!     .classes("repaid", ["no", "no", "yes", "yes", "no", "yes"])
//!     .build()?;
//!
//! let tree = TreeLearner::cart().max_depth(3).fit(&data)?;
//! assert_eq!(tree.leaves(), 2);
//! assert_eq!(tree.predict(&data)?, *data.target());
//! # Ok::<(), dt_tree::Error>(())
//! ```
//!
//! To plug in a criterion of your own, see [`criterion`]. Work runs on the current rayon pool,
//! and the tree is the same on any number of threads. What a fitted [`Tree`] takes and returns is
//! in [`dt_model`].
#![forbid(unsafe_code)]

mod class_weights;
mod cross_validation;
mod derived;
mod fit;
mod fold_tree;
mod folds;
mod grow;
mod joint;
mod learner;
mod monotonic;
mod pruner;
mod pruning;
mod rules;
#[allow(missing_docs, reason = "only siblings see the table, whose names say enough")]
mod settings;
mod shrinkage;

pub use dt_core::{
    Column, Condition, Dataset, Error, Label, Observed, Observer, Result, SplitCriterion, Table,
    Target, Task, criterion, ndarray,
};
pub use dt_model::{self, Joint, Metric, Tree};
pub use dt_prune::Cost;
pub use dt_split::{Algorithm, Criterion};

pub use class_weights::ClassWeights;
pub use learner::TreeLearner;
pub use pruning::{Alpha, Pruning};
pub use settings::MaxFeatures;

/// What sibling crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::fit::Prepared;
    pub use crate::fold_tree::FoldTree;
    pub use crate::folds::{Tasks, over_folds};
    pub use crate::grow::{Columns, Growth, best_first};
    pub use crate::settings::*;
}
