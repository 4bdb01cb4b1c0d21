//! The pruners against plain, recursive versions of their definitions.

mod cost_complexity;
mod deep;
mod error_based;
mod plain;
mod record;
mod reduced_error;
