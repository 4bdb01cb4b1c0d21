//! What can be checked without an engine. `tests/exports` in the repository runs the exports.

mod dialects;
mod models;
mod refusals;
mod size;
