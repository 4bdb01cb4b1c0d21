//! The exact best split of one node.
//!
//! A [`Splitter`] rank-codes a dataset once, and then answers for any set of its rows:
//!
//! ```
//! use dt_split::{Algorithm, Condition, Dataset, Splitter, criterion::Gini};
//!
//! let data = Dataset::builder()
//!     .numeric("age", [20.0, 30.0, 40.0, 50.0])
//!     .classes("repaid", ["no", "no", "yes", "yes"])
//!     .build()?;
//! let splitter = Splitter::new(&data, Algorithm::Cart, Gini)?;
//! let split = splitter.best_split(&[0, 1, 2, 3])?.expect("the ages differ");
//! assert!(matches!(split.condition(), Condition::Threshold { threshold: 35.0, .. }));
//! assert_eq!(split.score(), 0.5);
//! # Ok::<(), dt_split::Error>(())
//! ```
//!
//! The inner loops are compiled for several instruction sets, which all give the same bits. The
//! best that the processor has is used, unless the environment variable `DT_ISA` caps it at
//! `portable`, `avx2` or `avx512`.
#![deny(unsafe_code)]

mod buffer;
mod categorical;
mod divide;
mod erased;
mod finding;
mod kernels;
mod keys;
mod neighbours;
mod node;
mod radix;
mod ranks;
mod rules;
mod scan;
mod score_table;
mod search;
mod split;
mod splitter;
mod threshold;

pub use dt_core::{
    self, Column, Condition, Dataset, Error, Missing, Result, Route, Side, SplitCriterion, Table,
    Task, criterion, ndarray,
};

pub use erased::Criterion;
pub use rules::Algorithm;
pub use score_table::{ColumnScore, ScoreTable};
pub use split::Split;
pub use splitter::Splitter;

/// What the grower and the benchmarks need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::divide::{ALL_BRANCHES, Division};
    pub use crate::finding::Winner;
    pub use crate::neighbours::Neighbours;
    pub use crate::node::{Member, Node};
    pub use crate::ranks::RankedTable;
    pub use crate::rules::Rules;
    pub use crate::search::{Search, Workspace};
    pub use crate::threshold::Path;
}
