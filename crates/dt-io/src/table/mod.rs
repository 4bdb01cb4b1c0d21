//! Reading tables. `docs/tables.md` gives the rules, and `reader` has the entry points.
//!
//! A row meets the modules in this order:
//!
//! | module | its job |
//! | --- | --- |
//! | `source` | Opens the bytes, unpacks them, tells their format, and can read them again |
//! | `formats` | Cuts text, Parquet or a sheet into a `grid` of cells, a few megabytes at a time. Text that recurs gets a number among its `words` |
//! | `header`, `merged` | Find the names among the first rows, and fill a sheet's merged cells |
//! | `rows` | Passes on the data rows, without empty ones and repeated headers |
//! | `columns` | Surveys each column by the grammar in `values`, settles its kind, and gathers it |
//! | `labelled` | Runs those passes over a whole table, less its `totals` and rows without a target |
//! | `training` | Makes a `Dataset` of the columns by their `roles`, less any `identifiers` |
//! | `targets` | Settles whether its targets are classes or numbers |
//!
//! For a model, `matching` takes the place of the last two: the schema says what each column is.
//! Rows to predict skip `labelled`, and leave in `blocks`. Text that is `in_memory` enters at
//! `columns`. A table too large to hold is judged by the rows that `thinning` keeps, and then read in
//! `batches` as if for a model. `svmlight` has no cells for its zeros, and goes its own way after `source`.

mod batches;
mod blocks;
mod columns;
mod formats;
mod grid;
mod header;
mod identifiers;
mod in_memory;
mod labelled;
mod matching;
mod merged;
mod note;
mod reader;
mod roles;
mod rows;
mod source;
mod svmlight;
mod targets;
mod thinning;
mod totals;
mod training;
mod values;
mod words;

pub use batches::TableBatches;
pub use blocks::{Block, Blocks};
pub use dt_core::Decimal;
pub use formats::panic_is_contained;
pub use in_memory::{kind_of_texts, values_of_texts};
pub use note::Note;
pub use reader::TableReader;
pub use roles::Roles;
pub use source::Source;
pub(crate) use values::numbers::{Shortest, is_number};
