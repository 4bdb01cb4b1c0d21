//! Shows what a tree has learned, and why a model predicts what it does.
//!
//! - [`TreeView`] writes one tree as text, rules, SVG or DOT.
//! - [`Report`] writes an HTML page about a tree, a forest or a boosted model.
//! - [`EvaluationReport`] writes one about its scores on a table, with their curves.
//! - [`RatingTable`] writes a model of few interactions as tables that add up to it.
//! - [`explain_row`] puts one prediction into words.
//! - [`Shap`] divides predictions among the columns or their pairs, exactly.
//! - [`PartialDependence`] finds how the mean prediction changes with one column.
//!
//! The model can come from a learner or a file. This one is written out by hand:
//!
//! ```
//! use dt_explain::dt_model::{
//!     ColumnKind, Condition, Field, Missing, NodesBuilder, Record, Schema, Tree, Value,
//! };
//! use dt_explain::{Shap, TreeView, explain_row, ndarray::array};
//!
//! let schema = Schema::new(vec![Field::new("area", ColumnKind::Numeric)], "rent", None)?;
//! let small = Condition::Threshold { column: 0, threshold: 50.0, missing: Missing::Left };
//! let mut nodes = NodesBuilder::new();
//! nodes.push(Some(small), 4.0, None, Value::Number(700.0));
//! nodes.push(None, 3.0, None, Value::Number(600.0));
//! nodes.push(None, 1.0, None, Value::Number(1000.0));
//! let tree = Tree::new(schema, nodes.finish()?, Record::default())?;
//!
//! assert_eq!(TreeView::new(&tree).text(), "\
//! rent: 4 rows, value 700
//! ├─ area ≤ 50 → 600  (3 rows)
//! └─ area > 50 → 1000  (1 row)
//! ");
//!
//! let flats = array![[80.0]];
//! assert!(explain_row(&tree, &flats, 0)?.contains("area is 80, which is above 50"));
//!
//! let shap = Shap::new(&tree).values(&flats)?;
//! assert_eq!(shap.base(), [700.0]);
//! assert!((shap.values()[[0, 0, 0]] - 300.0).abs() < 1e-9);
//! # Ok::<(), dt_explain::Error>(())
//! ```
#![forbid(unsafe_code)]

mod chart;
mod effect;
mod evaluation;
mod footnotes;
mod grid;
mod groups;
mod picture;
mod rating;
mod report;
mod row;
mod rules;
mod shap;
mod view;
mod words;

pub use dt_core::{Error, Input, Observer, Result, ndarray};
pub use dt_model::{self, Boosted, Forest, Joint, Model, Tree};

pub use effect::{Effect, PartialDependence};
pub use evaluation::EvaluationReport;
pub use rating::RatingTable;
pub use report::Report;
pub use row::explain_row;
pub use shap::{Pair, Shap, ShapValues};
pub use view::TreeView;

/// What sibling crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::grid::{Grid, aligned};
    pub use crate::words::{
        IMPURITY_CAVEAT, Overlap, caveat_on_targets, circumstances, counted, cut_off, decision,
        fixed, is_plain, list, list_up_to, loss_of_curve, metric_value, number, plain, plain_up_to,
        scale, shown_together, shown_trees, split_in_words, weight,
    };
}
