//! `dt_trees._native`, the extension module behind the Python package in `python/`.
//!
//! It converts arguments, calls the other crates with the GIL released, and converts the results.
//! The module is private to the package; `python/dt_trees/_native.pyi` lists what it offers.
#![forbid(unsafe_code)]

mod arrays;
mod cluster;
mod error;
mod hooks;
mod import;
mod learner;
mod model;
mod numbering;
mod pool;
mod predict;
mod rounding;
mod rows;
mod settings;
mod stages;
mod texts;
mod training;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::cluster::{Piece, Worker, census, sampled, tally};
    #[pymodule_export]
    use crate::import::{import_arrays, import_file};
    #[pymodule_export]
    use crate::learner::Learner;
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::settings::setting_names;
    #[pymodule_export]
    use crate::stages::Stages;
    #[pymodule_export]
    use crate::texts::kind_of_texts;

    #[pymodule_export]
    const SAMPLE_ROWS: usize = dt_core::internal::SAMPLE_ROWS;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
