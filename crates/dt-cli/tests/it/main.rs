//! The `dt` command, run as a user runs it: a module per topic.

mod awkward_tables;
mod conventions;
mod explaining;
mod forests;
mod limits;
mod manual;
mod pruning;
mod ranking;
mod scoring;
mod shell;
mod terminal;
mod training;
