//! Tuning, as its users see it.

mod calibration;
mod losses;
mod search;
mod settings;
mod tables;
