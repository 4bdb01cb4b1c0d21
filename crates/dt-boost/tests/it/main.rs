//! Boosting through its public API.

mod cases;
mod directions;
mod faults;
mod plain;
mod rounds;
