//! XGBoost's UBJSON.
#![no_main]

use dt_io::internal::Library;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| dt_fuzz::check_import(Library::XgBoost, bytes));
