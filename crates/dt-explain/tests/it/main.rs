//! Tests of the public API, on trees that are written out by hand.

mod amounts;
mod boosted;
mod calendar;
mod effect;
mod evaluation;
mod pictures;
mod report;
mod row;
mod rules;
mod shap;
mod sizes;
mod text;
mod thresholds;
mod trees;
