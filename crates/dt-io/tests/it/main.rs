//! The crate as its users see it.

mod arrow;
mod compressed;
mod csv_output;
mod derived;
mod format_1;
mod frozen_formats;
mod imports;
mod layout;
mod matching;
mod model_files;
mod not_data;
mod notation;
mod other_formats;
mod output_files;
mod quotes;
mod reading;
mod roles;
mod samples;
mod saved_differently;
mod several_files;
mod shared_trees;
mod stored_types;
mod svmlight;
mod trained_models;
mod values;
mod with_serde;
