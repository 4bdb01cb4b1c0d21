//! The vocabulary that every `dt` crate shares: tables and their schema, the test at a
//! node, split criteria, and metrics.
//!
//! ```
//! use dt_core::{Dataset, Task};
//!
//! let data = Dataset::builder()
//!     .numeric("age", [23.0, 41.0, f64::NAN, 58.0])
//!     .categorical("job", [Some("cook"), Some("clerk"), None, Some("cook")])
//!     .classes("repaid", ["no", "yes", "no", "yes"])
//!     .build()?;
//! assert_eq!((data.rows(), data.task()), (4, Task::Classification));
//! # Ok::<(), dt_core::Error>(())
//! ```
//!
//! | cargo feature | adds |
//! | --- | --- |
//! | `threads` (default) | work on the current rayon pool, and not only the calling thread |
//! | `ndarray` (default) | its arrays as rows |
//! | `suggestions` (default) | the nearest name, in the error for an unknown one |
//! | `arrow` | Arrow's `RecordBatch` as rows, `Table::from_arrow` and `Dataset::from_arrow` |
#![forbid(unsafe_code)]

#[cfg(feature = "arrow")]
mod arrow;
mod binding;
mod calendar;
mod cell;
mod class_counts;
mod classes;
mod column;
mod condition;
pub mod criterion;
mod dataset;
mod dataset_builder;
mod derived;
mod error;
mod fields;
mod fingerprint;
mod isa;
mod label;
mod levels;
#[doc(hidden)]
pub mod limits;
mod matrix;
pub mod measures;
mod memory;
pub mod metrics;
mod names;
mod notation;
mod observer;
#[doc(hidden)]
pub mod parallel;
mod random;
mod recoding;
mod repeats;
mod row_facts;
mod row_splits;
mod sample;
mod schema;
mod several_targets;
mod single;
mod sparse;
mod sparse_rows;
mod table;
mod target;
mod text;
mod ties;
mod values;

#[cfg(feature = "arrow")]
pub use arrow_array;
#[cfg(feature = "ndarray")]
pub use ndarray;

pub use binding::{BoundTable, Input, Unseen};
pub use calendar::DatePart;
pub use cell::{Number, Text};
pub use classes::Classes;
pub use column::Column;
pub use condition::{Condition, Missing, Route, Side};
pub use criterion::SplitCriterion;
pub use dataset::Dataset;
pub use dataset_builder::DatasetBuilder;
pub use derived::{Codes, Cross, Derived, Measure, Statistic};
pub use error::{Error, Result};
pub use label::Label;
pub use levels::Levels;
pub use matrix::Matrix;
pub use notation::{Decimal, Notation};
pub use observer::{Next, Observed, Observer};
pub use schema::{ColumnKind, Field, Schema};
pub use sparse_rows::SparseRows;
pub use table::Table;
pub use target::{Target, Task};

/// What sibling crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::calendar::{CALENDAR, Operation};
    pub use crate::cell::Floats;
    pub use crate::class_counts::ClassCounts;
    pub use crate::criterion::statistic::mean_target;
    pub use crate::criterion::sums::{COUNT_LIMIT, class_impurity};
    pub use crate::isa::Isa;
    pub use crate::levels::Alias;
    #[cfg(feature = "ndarray")]
    pub use crate::matrix::by_row;
    pub use crate::memory::{reserved, zeros};
    pub use crate::metrics::brier::{brier, brier_of};
    pub use crate::metrics::own_loss::{OwnLoss, half_deviance, log_loss};
    pub use crate::metrics::ranking::{Ranking, Tie};
    pub use crate::metrics::regression::{Outcome, weighted_quantile};
    pub use crate::names::{HashSet, NameIndex, find_name, name_of, nearest_name};
    pub use crate::observer::{Part, Unobserved};
    pub use crate::parallel;
    pub use crate::random::{Random, mix};
    pub use crate::recoding::Recoding;
    pub use crate::repeats::unit_of;
    pub use crate::row_facts::{rows_with_weight, weigh_classes};
    pub use crate::row_splits::Fold;
    pub use crate::sample::{SAMPLE_ROWS, is_sampled};
    pub use crate::single::last_rounded_to;
    pub use crate::sparse_rows::SparseRows;
    pub use crate::text::{
        MOST_DIGITS, MOST_EXPONENT_DIGITS, decomposed, is_padding, starts_as_formula, tidy, trim,
        truth,
    };
    pub use crate::ties::{
        C45_SLACK, CutOff, TIE_MARGIN, WEIGHT_SLACK, first_highest, predicted_class,
    };
    pub use crate::values::{Runs, Sparse, Values};
}
