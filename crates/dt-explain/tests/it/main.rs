//! Tests of the public API, on trees that are written out by hand.

mod shap;
mod text;
mod trees;
