//! Model files, and readers for the tables that people really have.
//!
//! [`save`] and [`load`] move a tree or a forest to and from a file, and [`to_bytes`] and
//! [`from_bytes`] to and from memory. Loading checks everything, so a file need not be trusted.
//! It also opens the models of LightGBM, XGBoost and CatBoost.
//!
//! ```
//! # #[cfg(all(feature = "bincode", feature = "json"))] {
//! let json = r#"{
//!     "format": "dt", "version": 1,
//!     "schema": {"target": "rent", "columns": [{"name": "area", "kind": "numeric"}]},
//!     "trees": [[
//!         {"test": "threshold", "column": 0, "threshold": 50, "missing": "left",
//!          "children": [1, 2], "weight": 4, "value": 700},
//!         {"weight": 3, "value": 600},
//!         {"weight": 1, "value": 1000}
//!     ]]
//! }"#;
//! let model = dt_io::from_bytes(json.as_bytes())?;
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("rent.dt");
//! dt_io::save(&model, &path)?;
//!
//! let mut rent = [0.0];
//! dt_io::load(&path)?.predict_row(&[80.0], &mut rent)?;
//! assert_eq!(rent, [1000.0]);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | cargo feature | adds |
//! | --- | --- |
//! | `bincode` (default) | `.dt` model files |
//! | `json` (default) | `.json` model files |
//! | `lightgbm`, `xgboost`, `catboost` (default) | that library's model files |
//! | `save` (default) | `save` and `save_joint`, which write through a temporary file |
//! | `threads`, `ndarray`, `dates`, `suggestions` (default), `arrow` | those of [`dt_model`] |
//! | `csv` | `TableReader` for delimited text and svmlight |
//! | `compression` | text that is compressed with gzip or Zstandard, in the same reader |
//! | `parquet`, `xlsx` | those formats, in the same reader |
#![forbid(unsafe_code)]

#[cfg(feature = "csv")]
mod csv_writer;
mod error;
mod import;
mod model;
#[cfg(feature = "save")]
mod output_file;
#[cfg(feature = "csv")]
mod table;

pub use dt_model::{self, Boosted, Dataset, Forest, Joint, Model, Schema, Table, Task, Tree};

pub use error::{Error, ErrorKind, Result};
pub use model::{FORMAT_VERSION, ModelFormat, from_bytes, load, load_joint, to_bytes};
#[cfg(feature = "save")]
pub use model::{save, save_joint};
#[cfg(feature = "csv")]
pub use table::{Block, Blocks, Decimal, Note, Roles, Source, TableBatches, TableReader};

/// What sibling crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "csv")]
    pub use crate::csv_writer::CsvWriter;
    pub use crate::import::*;
    pub use crate::model::{joint_from_bytes, joint_to_bytes};
    #[cfg(feature = "save")]
    pub use crate::output_file::OutputFile;
    #[cfg(feature = "csv")]
    pub use crate::table::{kind_of_texts, panic_is_contained, values_of_texts};
}
