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
#![forbid(unsafe_code)]

mod binding;
mod cell;
mod classes;
mod column;
mod condition;
pub mod criterion;
mod dataset;
mod dataset_builder;
mod error;
mod fingerprint;
mod label;
mod levels;
pub mod limits;
pub mod measures;
#[doc(hidden)]
pub mod memory;
pub mod metrics;
mod names;
mod observer;
#[doc(hidden)]
pub mod random;
mod row_splits;
mod schema;
mod table;
mod target;
#[doc(hidden)]
pub mod text;

pub use ndarray;

pub use binding::{BoundTable, Input, Unseen};
#[doc(hidden)]
pub use cell::Floats;
pub use cell::{Number, Text};
pub use classes::Classes;
pub use column::Column;
pub use condition::{Condition, Missing, Route, Side};
pub use criterion::SplitCriterion;
pub use dataset::Dataset;
pub use dataset_builder::DatasetBuilder;
pub use error::{Error, Result};
pub use label::Label;
#[doc(hidden)]
pub use levels::Alias;
pub use levels::Levels;
#[doc(hidden)]
pub use names::{find_name, nearest_name};
pub use observer::Observer;
#[doc(hidden)]
pub use observer::Unobserved;
pub use schema::{ColumnKind, Field, Schema};
pub use table::Table;
pub use target::{Target, Task};
