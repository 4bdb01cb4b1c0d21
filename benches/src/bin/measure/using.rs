//! The seconds that it takes to use a saved model.

use std::hint::black_box;
use std::path::{Path, PathBuf};

use anyhow::Result;
use dt_core::internal::Random;
use dt_core::ndarray::{Array2, Axis};
use dt_explain::Shap;
use dt_model::{Field, Model, Tree};
use dt_prune::{Cost, CostComplexityPath};
use serde::Deserialize;

use crate::repeats::Repeats;
use crate::variant::{Variant, with_gaps};
use crate::workload::Workload;

/// A model's file, and the first test rows of a workload.
#[derive(Deserialize)]
pub(crate) struct Use {
    model: PathBuf,
    workload: Workload,
    rows: usize,
}

impl Use {
    pub(crate) fn time(
        &self,
        work: impl Fn(&Model, &Array2<f32>, Repeats) -> Result<f64>,
        repeats: Repeats,
    ) -> Result<f64> {
        let x = self.workload.x("test")?.slice_axis(Axis(0), (..self.rows).into()).to_owned();
        work(&dt_io::load(&self.model)?, &x, repeats)
    }
}

/// Text and f64 values are predicted from a table, and all else from an array.
pub(crate) fn batch(
    model: &Model,
    x: &Array2<f32>,
    variant: Variant,
    repeats: Repeats,
) -> Result<f64> {
    let random = &mut Random::new(1);
    let x = if variant == Variant::Missing { &with_gaps(x.view(), random) } else { x };
    if matches!(variant, Variant::Categories | Variant::FullPrecision) {
        let table = variant.table(x.view(), random)?;
        return Ok(repeats.time(|| model.predict(&table))?.0);
    }
    Ok(repeats.time(|| model.predict(x))?.0)
}

/// For each row, alone.
pub(crate) fn per_row(model: &Model, x: &Array2<f32>, repeats: Repeats) -> Result<f64> {
    let singles = Vec::from_iter(x.rows().into_iter().map(|row| row.to_vec()));
    let mut named =
        model.named_row(&Vec::from_iter(model.schema().fields().iter().map(Field::name)))?;
    let predict =
        || singles.iter().try_for_each(|row| named.predict(row).map(|it| _ = black_box(it)));
    Ok(repeats.time(predict)?.0 / x.nrows() as f64)
}

/// For each row, all explained together.
pub(crate) fn shap(model: &Model, x: &Array2<f32>, repeats: Repeats) -> Result<f64> {
    Ok(repeats.time(|| Shap::new(model).values(x))?.0 / x.nrows() as f64)
}

pub(crate) fn pruning_path(model: &Path, repeats: Repeats) -> Result<f64> {
    let tree = Tree::try_from(dt_io::load(model)?)?;
    Ok(repeats.time(|| CostComplexityPath::new(&tree, Cost::Impurity))?.0)
}
