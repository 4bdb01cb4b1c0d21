//! Reading tables. `docs/tables.md` gives the rules.
//!
//! Each of the `formats` yields a `grid` of cells, a few megabytes at a time. `rows` takes off
//! the `header` and checks the rest. `columns` settles what each column holds, by the grammar in
//! `values`. From those, `training` makes a dataset, and `matching` a table in a model's terms.
//! `totals` and `identifiers` find the rows and columns that are not data.
//! `svmlight` has no cells for its zeros, and goes its own way.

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
mod totals;
mod training;
mod values;

pub use blocks::{Block, Blocks};
pub use dt_core::Decimal;
pub use formats::panic_is_contained;
pub use in_memory::{kind_of_texts, values_of_texts};
pub use note::Note;
pub use reader::TableReader;
pub use roles::Roles;
pub use source::Source;
pub(crate) use values::numbers::{Shortest, is_number};
