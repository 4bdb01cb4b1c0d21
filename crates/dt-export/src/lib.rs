//! Trees, forests and boosted models as SQL queries and ONNX models.
//!
//! An export predicts what the model predicts: on missing values, unseen categories, categories in
//! another letter case, values on a threshold and tied classes too. A model that a format cannot
//! hold is refused with an [`Error`] that says why.
//!
//! ```
//! use dt_export::dt_model::{
//!     ColumnKind, Condition, Field, Missing, NodesBuilder, Record, Schema, Tree, Value,
//! };
//! use dt_export::{Dialect, SqlOptions, to_onnx, to_sql};
//!
//! // A model usually comes from a learner or a file. This one is made by hand.
//! let schema = Schema::new(vec![Field::new("area", ColumnKind::Numeric)], "rent", None)?;
//! let small = Condition::Threshold { column: 0, threshold: 50.0, missing: Missing::Left };
//! let mut nodes = NodesBuilder::new();
//! nodes.push(Some(small), 4.0, None, Value::Number(700.0));
//! nodes.push(None, 3.0, None, Value::Number(600.0));
//! nodes.push(None, 1.0, None, Value::Number(1000.0));
//! let tree = Tree::new(schema, nodes.finish()?, Record::default())?;
//!
//! let query = to_sql(&tree, &SqlOptions::new().dialect(Dialect::Postgres).table("flats"))?;
//! assert!(query.contains(r#"FROM "flats""#));
//!
//! let bytes = to_onnx(&tree)?; // the contents of rent.onnx
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

mod error;
mod onnx;
mod plan;
mod spelling;
mod sql;

pub use dt_model::{self, Boosted, Forest, Model, Tree};

pub use error::{Error, Result};
pub use onnx::to_onnx;
pub use sql::{Dialect, SqlOptions, to_sql};
