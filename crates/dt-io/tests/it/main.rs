//! The crate as its users see it.

mod model_files;
mod output_files;
mod samples;
