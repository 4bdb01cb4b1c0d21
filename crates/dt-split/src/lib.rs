//! The exact best split of one node.
//!
//! A [`Splitter`] sorts the columns of a dataset once, and then answers for any set of its rows:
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
//! To read the source, follow one node:
//!
//! | module | does |
//! | --- | --- |
//! | `table` | puts each column in order, once for any number of fits |
//! | `node` | sums up a node's rows, and says what each adds to a cell |
//! | `search` | takes the node's columns in turn |
//! | `column` | knows the splits that each kind of column offers |
//! | `scan` | shows the rows in a column's order, as a list or a histogram |
//! | `judge` | turns a scan into its best cut |
//! | `standings` | compares the columns |
//! | `divide` | makes the winner a condition, and hands the rows to the children |
//!
//! `joint` lets a criterion serve several targets.
//! `binned` is the search that boosting uses, and stands apart from these.
//!
//! The inner loops are compiled for AVX2 and portably, and both give the same bits. AVX2 is used
//! where the processor has it, unless the environment variable `DT_ISA` is `portable`.
#![deny(unsafe_code)]

mod binned;
mod buffer;
mod column;
mod context;
mod direction;
mod divide;
mod erased;
mod grid;
mod joint;
mod judge;
mod kernels;
mod node;
mod rules;
mod scan;
mod score_table;
mod search;
mod sort;
mod split;
mod splitter;
mod standings;
mod table;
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

/// What sibling crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::binned::{BinnedRules, BinnedSearch, BinnedTable, Derivatives};
    pub use crate::direction::{UNBOUNDED, bounds_of_children};
    pub use crate::kernels::isa::with_vectors;
    pub use crate::node::{Member, Node, NodeRows};
    pub use crate::rules::Rules;
    pub use crate::scan::{ScanKind, Technique};
    pub use crate::search::{Search, Workspace};
    pub use crate::standings::{Turn, Winner};
    pub use crate::table::RankedTable;
}
