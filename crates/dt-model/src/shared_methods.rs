//! Gives [`Tree`], [`Forest`] and [`Model`] the methods of [`ModelRef`], so that they need no
//! trait in scope.

use std::sync::Arc;

use dt_core::ndarray::Array2;
use dt_core::{BoundTable, Input, Result, Schema, Target};

use crate::{Forest, Model, ModelRef, Nodes, Record, Tree};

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
                /// The nodes of each tree.
                fn trees() -> &[Nodes];
                /// For each column of the schema, whether any node tests it.
                fn tested_columns() -> &[bool];
                /// The number of leaves, over all trees.
                fn leaves() -> usize;
                /// The depth of the deepest leaf.
                fn depth() -> usize;
                /// Matches rows to the schema, and tells which levels are unseen.
                fn bind(rows: &impl Input) -> Result<BoundTable>;
                /// The class or number for each row.
                fn predict(rows: &impl Input) -> Result<Target>;
                /// The probability of each class, for each row.
                fn predict_proba(rows: &impl Input) -> Result<Array2<f64>>;
                /// The probabilities or the number for one row, without allocating.
                fn predict_row(row: &[f64], out: &mut [f64]) -> Result<()>;
            }
        }
    )*};
}

shared_methods!(Tree, Forest, Model);
