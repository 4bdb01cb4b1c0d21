//! The arrays that `benches/compare/workloads.py` writes.

use std::path::PathBuf;

use anyhow::{Context, Result};
use dt_core::Target;
use dt_core::ndarray::{Array1, Array2};
use ndarray_npy::{ReadNpyExt, read_npy};
use serde::Deserialize;

/// A workload's folder. Its parts are `train` and `test`.
#[derive(Deserialize)]
pub(crate) struct Workload(PathBuf);

pub(crate) enum Answers {
    Classes(Array1<i64>),
    Numbers(Array1<f64>),
}

impl Workload {
    pub(crate) fn x(&self, part: &str) -> Result<Array2<f32>> {
        self.read(&format!("x_{part}.npy"))
    }

    pub(crate) fn y(&self, part: &str, regression: bool) -> Result<Answers> {
        let name = format!("y_{part}.npy");
        if regression {
            self.read(&name).map(Answers::Numbers)
        } else {
            self.read(&name).map(Answers::Classes)
        }
    }

    fn read<T: ReadNpyExt>(&self, name: &str) -> Result<T> {
        let file = self.0.join(name);
        read_npy(&file).with_context(|| format!("cannot read {}", file.display()))
    }
}

impl Answers {
    pub(crate) fn target(&self) -> dt_core::Result<Target> {
        match self {
            Self::Classes(labels) => Target::from_labels(labels.iter().copied()),
            Self::Numbers(numbers) => Ok(Target::from_numbers(numbers.iter().copied())),
        }
    }
}
