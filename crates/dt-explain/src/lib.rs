//! Shows what a tree has learned, and why a model predicts what it does.
#![forbid(unsafe_code)]

mod outline;
mod region;
mod rules;
mod tally;
mod text;
mod view;
mod words;

pub use dt_model::Tree;

pub use view::TreeView;
