//! The inner loops: small functions over slices, and the only `unsafe` in the crate.
#![allow(unsafe_code)]

pub(crate) mod gather;
pub(crate) mod isa;
pub(crate) mod network;
pub(crate) mod partition;
pub(crate) mod score;
pub(crate) mod select;

/// `std::array::from_fn`, but sure to be inlined into a kernel.
#[inline(always)]
pub(crate) fn each<T: Copy + Default, const W: usize>(value: impl Fn(usize) -> T) -> [T; W] {
    let mut values = [T::default(); W];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}
