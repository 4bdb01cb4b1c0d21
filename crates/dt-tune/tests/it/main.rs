//! Tuning, as its users see it.

mod calibration;
mod first_guesses;
mod losses;
mod search;
mod settings;
mod tables;
