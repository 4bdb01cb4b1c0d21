//! `.json` model files.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| dt_fuzz::check_model(bytes));
