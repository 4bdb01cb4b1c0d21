//! Tree in, smaller tree out. Each pruner works on any single tree, also one from a file.
//!
//! | pruner | judges a subtree by | needs |
//! | --- | --- | --- |
//! | [`cost_complexity`] | its training cost, plus α per leaf | α; [`CostComplexityPath`] lists those that matter |
//! | [`reduced_error`] | its loss on rows that it did not see | validation rows |
//! | [`error_based`] | a pessimistic estimate of its errors | a target of classes |
//! | [`error_based_with_raising`] | the same, against its heaviest branch too | the training rows |
//!
//! ```
//! use dt_prune::dt_model::{
//!     ColumnKind, Condition, Field, Missing, NodesBuilder, Record, Schema, Value,
//! };
//! use dt_prune::{Cost, CostComplexityPath, Tree};
//!
//! let up_to = |threshold| Condition::Threshold { column: 0, threshold, missing: Missing::Left };
//! let mut nodes = NodesBuilder::new();
//! nodes.push(Some(up_to(50.0)), 4.0, Some(25.5), Value::Number(15.0));
//! nodes.push(Some(up_to(30.0)), 2.0, Some(1.0), Value::Number(10.0));
//! nodes.push(None, 1.0, Some(0.0), Value::Number(9.0));
//! nodes.push(None, 1.0, Some(0.0), Value::Number(11.0));
//! nodes.push(None, 2.0, Some(0.0), Value::Number(20.0));
//! let schema = Schema::new(vec![Field::new("area", ColumnKind::Numeric)], "rent", None)?;
//! let tree = Tree::new(schema, nodes.finish()?, Record::default())?;
//!
//! let path = CostComplexityPath::new(&tree, Cost::Impurity)?;
//! let steps: Vec<_> = path.steps().iter().map(|step| (step.alpha, step.leaves)).collect();
//! assert_eq!(steps, [(0.0, 3), (0.5, 2), (25.0, 1)]);
//! assert_eq!(dt_prune::cost_complexity(&tree, 1.0, Cost::Impurity)?.leaves(), 2);
//! # Ok::<(), dt_prune::Error>(())
//! ```
#![forbid(unsafe_code)]

mod collapse;
mod cost_complexity;
mod cut;
mod error_based;
mod record;
mod reduced_error;
mod rows;

pub use dt_core::{Dataset, Error, Result, SplitCriterion, criterion};
pub use dt_model::{self, Tree};

pub use cost_complexity::{Cost, CostComplexityPath, PathStep, cost_complexity};
pub use error_based::{DEFAULT_CONFIDENCE, error_based, error_based_with_raising};
pub use reduced_error::reduced_error;

/// What sibling crates need: the pruners on bare nodes. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::collapse::collapse;
    pub use crate::cost_complexity::check_alpha;
    pub use crate::error_based::{check_confidence, prune_nodes as error_based};
    pub use crate::record::Applied;
    pub use crate::reduced_error::prune_nodes as reduced_error;
    pub use crate::rows::{Loss, Rows};
}
