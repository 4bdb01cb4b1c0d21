//! The inner loops: small functions over slices, and the only `unsafe` in the crate.
#![allow(unsafe_code)]

pub(crate) mod isa;
pub(crate) mod network;
pub(crate) mod score;
