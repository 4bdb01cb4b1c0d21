//! Boosting through its public API.

mod cases;
mod defaults;
mod directions;
mod faults;
mod interactions;
mod large;
mod offsets;
mod plain;
mod quantiles;
mod race;
mod rounds;
mod stopping;
