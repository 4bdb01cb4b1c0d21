//! The inner loops: small functions over slices, and the only `unsafe` in the crate.
#![allow(unsafe_code)]

pub mod bins;
pub(crate) mod bound;
pub(crate) mod entry;
pub(crate) mod halve;
pub(crate) mod isa;
mod network;
pub(crate) mod packing;
pub(crate) mod pages;
pub(crate) mod partition;
pub(crate) mod score;
pub(crate) mod sets;
pub(crate) mod sort;
pub(crate) mod walk;

/// The leading two slots of a cell, or an addend: a weight, and one more number.
pub(crate) type Pair = [i64; 2];

/// Adds one cell to another.
#[inline(always)]
pub fn add(cell: &mut [i64], addend: &[i64]) {
    cell.iter_mut().zip(addend).for_each(|(sum, addend)| *sum = sum.wrapping_add(*addend));
}

#[inline(always)]
pub fn subtract(cell: &mut [i64], addend: &[i64]) {
    cell.iter_mut().zip(addend).for_each(|(sum, addend)| *sum = sum.wrapping_sub(*addend));
}

/// `std::array::from_fn`, but sure to be inlined into a kernel.
#[inline(always)]
pub fn each<T: Copy + Default, const W: usize>(value: impl Fn(usize) -> T) -> [T; W] {
    let mut values = [T::default(); W];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}

/// Calls `write` with what `read` makes of each pair of items, but reads several ahead. Many
/// virtual machines let no load pass an earlier store whose address is still being loaded.
#[inline(always)]
pub(crate) fn read_ahead<const AHEAD: usize, A, B, T: Copy + Default>(
    (firsts, seconds): (&[A], &[B]),
    read: impl Fn(&A, &B) -> T,
    mut write: impl FnMut(T, &B),
) {
    let (firsts, seconds) =
        (firsts.as_chunks::<AHEAD>(), seconds[..firsts.len()].as_chunks::<AHEAD>());
    for (firsts, seconds) in firsts.0.iter().zip(seconds.0) {
        let items = each::<_, AHEAD>(|at| read(&firsts[at], &seconds[at]));
        for at in 0..AHEAD {
            write(items[at], &seconds[at]);
        }
    }
    for (first, second) in firsts.1.iter().zip(seconds.1) {
        write(read(first, second), second);
    }
}

/// Calls `write` with the `index` of each item, but reads several ahead.
#[inline(always)]
pub fn at_each(items: &[u32], index: impl Fn(u32) -> usize, mut write: impl FnMut(usize)) {
    read_ahead::<8, _, _, _>((items, items), |&item, _| index(item), |at, _| write(at));
}

/// Looks up the items of a slice whose length is a power of two. One mask clears an entry's flags
/// and keeps it inside.
#[inline(always)]
fn by_position<T: Copy>(items: &[T]) -> impl Fn(u32) -> T {
    assert!(!items.is_empty());
    let mask = (items.len() - 1) as u32;
    // SAFETY: the index is at most `mask`, which is less than the length.
    move |entry| unsafe { *items.get_unchecked((entry & mask) as usize) }
}

/// Starts to bring an item into the cache, without waiting for it. It need not exist.
#[inline(always)]
pub(crate) fn prefetch<T>(_item: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it changes no memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_item.cast());
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    #[inline(always)]
    pub(super) fn from_words(words: &[u32; 8]) -> __m256i {
        // SAFETY: both are 32 bytes, of which any pattern is valid.
        unsafe { std::mem::transmute(*words) }
    }

    #[inline(always)]
    pub(super) fn words(vector: __m256i) -> [u32; 8] {
        // SAFETY: as above.
        unsafe { std::mem::transmute(vector) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn top_bits(vector: __m256i) -> u32 {
        _mm256_movemask_ps(_mm256_castsi256_ps(vector)) as u32
    }
}
