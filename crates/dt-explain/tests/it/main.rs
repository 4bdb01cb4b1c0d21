//! Tests of the public API, on trees that are written out by hand.

mod pictures;
mod report;
mod row;
mod rules;
mod shap;
mod text;
mod trees;
