//! The seconds that it takes to use a saved model.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, bail};
use dt_core::ndarray::Axis;
use dt_explain::Shap;
use dt_model::Model;
use dt_prune::{Cost, CostComplexityPath};

use crate::repeats::Repeats;
use crate::workload::Workload;

pub(crate) fn batch(model: &Path, workload: &Workload, repeats: Repeats) -> Result<f64> {
    let (model, x) = (dt_io::load(model)?, workload.x("test")?);
    Ok(repeats.time(|| model.predict(&x))?.0)
}

/// For each of the first `rows` test rows, alone.
pub(crate) fn per_row(
    model: &Path,
    workload: &Workload,
    rows: usize,
    repeats: Repeats,
) -> Result<f64> {
    let (model, x) = (dt_io::load(model)?, workload.x("test")?);
    let widen = |index| x.row(index).iter().copied().map(f64::from).collect();
    let singles: Vec<Vec<f64>> = (0..rows).map(widen).collect();
    let mut out = vec![0.0; model.schema().class_count().max(1)];
    let predict = || singles.iter().try_for_each(|row| model.predict_row(row, black_box(&mut out)));
    Ok(repeats.time(predict)?.0 / rows as f64)
}

/// For each of the first `rows` test rows, together.
pub(crate) fn shap(
    model: &Path,
    workload: &Workload,
    rows: usize,
    repeats: Repeats,
) -> Result<f64> {
    let (model, x) = (dt_io::load(model)?, workload.x("test")?);
    let x = x.slice_axis(Axis(0), (..rows).into()).to_owned();
    Ok(repeats.time(|| Shap::new(&model).values(&x))?.0 / rows as f64)
}

pub(crate) fn pruning_path(model: &Path, repeats: Repeats) -> Result<f64> {
    let Model::Tree(tree) = dt_io::load(model)? else { bail!("a forest has no pruning path") };
    Ok(repeats.time(|| CostComplexityPath::new(&tree, Cost::Impurity))?.0)
}
