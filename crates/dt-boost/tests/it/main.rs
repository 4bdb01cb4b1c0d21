//! Boosting through its public API.

mod cases;
mod defaults;
mod directions;
mod faults;
mod plain;
mod race;
mod rounds;
