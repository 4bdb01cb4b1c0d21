//! Gives each kind of model, and [`Model`], the methods of [`ModelRef`], so that they need no
//! trait in scope.

use std::sync::Arc;

use dt_core::ndarray::Array2;
use dt_core::{BoundTable, Dataset, Input, Observer, Result, Schema, Target};

use crate::decision::Decision;
use crate::{
    Boosted, Coverage, Datum, Evaluation, Forest, Metric, Model, ModelRef, NamedRow, NodeId, Nodes,
    Prediction, Record, Tree,
};

macro_rules! forward {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        $(#[$doc])*
        #[doc = concat!("\n\nSee [`ModelRef::", stringify!($name), "`].")]
        pub fn $name(&self, $($argument: $type),*) -> $result {
            ModelRef::from(self).$name($($argument),*)
        }
    )*};
}

macro_rules! shared_methods {
    ($($model:ty),*) => {$(
        impl $model {
            forward! {
                /// The columns and the target that the model was trained on.
                fn schema() -> &Arc<Schema>;
                /// How the model came to be.
                fn record() -> &Record;
                /// For each column of the schema, whether any node tests it.
                fn tested_columns() -> &[bool];
                /// The number of leaves, over all trees.
                fn leaves() -> usize;
                /// The depth of the deepest leaf.
                fn depth() -> usize;
                /// Whether the probabilities were calibrated on held-back rows.
                fn is_calibrated() -> bool;
                /// The class that is predicted from some probability on, and that probability.
                fn threshold() -> Option<(usize, f64)>;
                /// What is done with the trees' probabilities.
                #[doc(hidden)]
                fn decision() -> &Decision;
                /// Matches rows to the schema, and tells which levels are unseen.
                fn bind(rows: &impl Input) -> Result<BoundTable>;
                /// The class or number for each row.
                fn predict(rows: &impl Input) -> Result<Target>;
                /// The probability of each class, for each row, with any class weights included
                /// unless the model is calibrated.
                fn predict_proba(rows: &impl Input) -> Result<Array2<f64>>;
                /// The probabilities or the number for one row, without allocating.
                fn predict_row(row: &[f64], out: &mut [f64]) -> Result<()>;
                /// Readies the model for single rows whose values come in the order of these names.
                fn named_row(names: &[&str]) -> Result<NamedRow<'_>>;
                /// The answer for one row of named values.
                fn predict_named(row: &[(&str, Datum<'_>)]) -> Result<Prediction>;
                /// The model's scores on rows whose target is known.
                fn evaluate(data: &Dataset) -> Result<Evaluation>;
                /// Each column's share of the impurity that the splits removed.
                fn importances() -> Vec<f64>;
                /// How far the score on `data` falls when each column is shuffled.
                fn permutation_importances(data: &Dataset, repeats: usize, seed: u64) -> Result<Vec<f64>>;
                /// The same, with an observer that follows the work and can cancel it.
                fn permutation_importances_observed(
                    data: &Dataset, repeats: usize, seed: u64, observer: &dyn Observer
                ) -> Result<Vec<f64>>;
                /// The same, by any metric.
                fn permutation_importances_by(
                    metric: Metric, data: &Dataset, repeats: usize, seed: u64, observer: &dyn Observer
                ) -> Result<Vec<f64>>;
            }
        }
    )*};
}

shared_methods!(Tree, Forest, Boosted, Model);

macro_rules! methods_of_many_trees {
    ($($model:ty),*) => {$(
        impl $model {
            forward! {
                /// The nodes of each tree.
                fn trees() -> &[Nodes];
                /// For each tree, the node where each row ends.
                fn apply(rows: &impl Input) -> Result<Vec<Vec<NodeId>>>;
            }
        }
    )*};
}

methods_of_many_trees!(Forest, Boosted, Model);

macro_rules! methods_of_forests {
    ($($model:ty),*) => {$(
        impl $model {
            forward! {
                /// Each column's permutation importance, if a forest measured it in training.
                fn oob_importances() -> Option<Vec<f64>>;
                /// Some quantiles of each row's target, from a forest that kept its targets.
                fn predict_quantiles(rows: &impl Input, quantiles: &[f64]) -> Result<Array2<f64>>;
                /// How those hold on rows whose target is known.
                fn coverage(data: &Dataset, quantiles: &[f64]) -> Result<Coverage>;
            }
        }
    )*};
}

methods_of_forests!(Forest, Model);

impl Model {
    forward! {
        /// The boosted model, if it is one.
        fn as_boosted() -> Option<&Boosted>;
        /// The tree, if the model is a single one.
        fn as_tree() -> Option<&Tree>;
        /// The forest, if the model is one.
        fn as_forest() -> Option<&Forest>;
        /// A copy of one tree as a model of its own.
        fn tree(index: usize) -> Result<Tree>;
    }
}
