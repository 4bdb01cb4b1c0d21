//! Model files, and readers for the tables that people really have.
#![forbid(unsafe_code)]

mod error;
#[cfg(any(feature = "bincode", feature = "json"))]
mod model;
mod output_file;

pub use dt_model::{Forest, Model, ModelRef, Tree};

pub use error::{Error, ErrorKind, Result};
#[cfg(any(feature = "bincode", feature = "json"))]
pub use model::{FORMAT_VERSION, ModelFormat, from_bytes, load, save, to_bytes};
pub use output_file::OutputFile;
