//! Shows what a tree has learned, and why a model predicts what it does.
#![forbid(unsafe_code)]

mod outline;
mod picture;
mod region;
mod report;
mod row;
mod rules;
mod shap;
mod tally;
mod text;
mod view;
mod words;

pub use dt_core::{Error, Input, Observer, Result, ndarray};
pub use dt_model::{Forest, Model, ModelRef, Tree};

pub use report::Report;
pub use row::explain_row;
pub use shap::{Shap, ShapValues};
pub use view::TreeView;
