//! Fitted trees, forests and boosted models: their structure, their record, and prediction.
//!
//! A model knows nothing of how it was trained, so a program that only predicts needs no
//! training code. Learners and files make their trees through [`NodesBuilder`], as you can:
//!
//! ```
//! use dt_model::{ColumnKind, Condition, Field, Missing, NodesBuilder, Record, Schema, Tree, Value};
//!
//! let schema = Schema::new(vec![Field::new("area", ColumnKind::Numeric)], "rent", None)?;
//! let small = Condition::Threshold { column: 0, threshold: 50.0, missing: Missing::Left };
//! let mut nodes = NodesBuilder::new();
//! nodes.push(Some(small), 4.0, None, Value::Number(700.0));
//! nodes.push(None, 3.0, None, Value::Number(600.0));
//! nodes.push(None, 1.0, None, Value::Number(1000.0));
//! let tree = Tree::new(schema, nodes.finish()?, Record::default())?;
//!
//! let flats = [[35.0], [80.0], [f64::NAN]];
//! assert_eq!(tree.predict(&flats)?.numbers(), [600.0, 1000.0, 600.0]);
//! # Ok::<(), dt_model::Error>(())
//! ```
//!
//! The cargo features are those of [`dt_core`], and `dates` (default) for dates as text. The methods that return
//! arrays need `ndarray`, and [`Model::predict_rows`] does not.
#![deny(unsafe_code)]

mod boosted;
mod builder;
mod categories;
mod credit;
mod dates;
mod datum;
mod decision;
mod derived;
mod evaluate;
mod importance;
mod joint;
mod link;
mod model;
mod named_row;
mod node;
mod nodes;
mod offset;
mod predict;
mod quantiles;
mod record;
#[doc(hidden)]
mod stored;
mod terms;
mod trees;
mod validate;
mod vectors;
mod views;
#[doc(hidden)]
pub mod words;

pub use dt_core::metrics::{Confusion, Evaluation, Metric};
#[cfg(feature = "ndarray")]
pub use dt_core::ndarray;
pub use dt_core::{
    self, BoundTable, Classes, Codes, Column, ColumnKind, Condition, Cross, Dataset,
    DatasetBuilder, DatePart, Decimal, Derived, Error, Field, Input, Label, Levels, Matrix,
    Measure, Missing, Notation, Observer, Result, Route, Schema, Side, SparseRows, Statistic,
    Table, Target, Task, Unseen,
};

pub use builder::NodesBuilder;
pub use datum::Datum;
pub use joint::Joint;
pub use link::Link;
pub use model::{Kind, Model};
pub use named_row::{NamedRow, Prediction};
pub use node::{ClassTotal, Node, NodeId, Value};
pub use nodes::Nodes;
pub use offset::Offset;
#[cfg(feature = "ndarray")]
pub use quantiles::Coverage;
pub use record::{PruningStep, Record, Score, ScoreSource};
pub use views::{Boosted, Forest, Tree};

/// What sibling crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::boosted::Head;
    pub use crate::credit::Credit;
    pub use crate::decision::{Calibration, Decision};
    pub use crate::link::{Combination, MOST_EXPONENT, exp, logistic};
    pub use crate::predict::rank_each;
    pub use crate::quantiles::{KeptTargets, Rung, middle_of};
    pub use crate::stored::*;
    pub use crate::terms::{Axis, Term, Terms};
    pub use crate::vectors::Outputs;
}
