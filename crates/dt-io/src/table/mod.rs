//! Reading tables. `docs/tables.md` gives the rules.
//!
//! Each of the `formats` yields a `grid` of cells, a few megabytes at a time. `rows` takes off
//! the `header` and checks the rest. `columns` settles what each column holds, by the grammar in
//! `values`. From those, `training` makes a dataset, and `matching` a table in a model's terms.
//! `svmlight` has no cells for its zeros, and goes its own way.

mod blocks;
mod columns;
mod formats;
mod grid;
mod header;
mod labelled;
mod matching;
mod merged;
mod note;
mod reader;
mod roles;
mod rows;
mod source;
mod svmlight;
mod training;
mod values;

pub use blocks::{Block, Blocks};
pub use formats::panic_is_contained;
pub use note::Note;
pub use reader::{Decimal, TableReader};
pub use roles::Roles;
pub use source::Source;
pub(crate) use values::numbers::{Shortest, is_number};
