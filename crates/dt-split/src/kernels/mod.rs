//! The inner loops: small functions over slices, and the only `unsafe` in the crate.
#![allow(unsafe_code)]

pub(crate) mod halve;
pub(crate) mod isa;
pub(crate) mod partition;
pub(crate) mod score;

/// `std::array::from_fn`, but sure to be inlined into a kernel.
#[inline(always)]
pub(crate) fn each<T: Copy + Default, const W: usize>(value: impl Fn(usize) -> T) -> [T; W] {
    let mut values = [T::default(); W];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}

/// The number of lanes to lay out for this many classes: one that [`with_width`] has a loop for.
#[inline]
pub(crate) fn class_lanes(classes: usize) -> usize {
    match classes {
        5..=12 => classes.next_multiple_of(2),
        13..=16 => 16,
        _ => classes,
    }
}

/// Runs `$body` with `$zeros` as this many zeros: an array for the usual numbers, so that loops
/// over it unroll and it stays in registers, and else a vector.
macro_rules! with_width {
    ($width:expr, |$zeros:ident| $body:expr) => {
        $crate::kernels::with_width!($width, [2 3 4 6 8 10 12 16], |$zeros| $body)
    };
    ($width:expr, [$($fixed:literal)*], |$zeros:ident| $body:expr) => {
        match $width {
            $($fixed => {
                let $zeros = [0.0; $fixed];
                $body
            })*
            other => {
                let $zeros = vec![0.0; other];
                $body
            }
        }
    };
}
pub(crate) use with_width;

/// What [`with_width`] makes.
pub(crate) trait Room: AsRef<[f64]> + AsMut<[f64]> + Clone {
    /// One of some cells that are as long as this.
    #[inline(always)]
    fn nth<'a>(&self, cells: &'a [f64], index: usize) -> &'a [f64] {
        &cells[index * self.as_ref().len()..][..self.as_ref().len()]
    }
}

impl Room for Vec<f64> {}

impl<const WIDTH: usize> Room for [f64; WIDTH] {
    #[inline(always)]
    fn nth<'a>(&self, cells: &'a [f64], index: usize) -> &'a [f64] {
        &cells.as_chunks::<WIDTH>().0[index]
    }
}
