use crate::parallel::*;
use crate::random::mix;
use crate::{Column, Dataset};

impl Dataset {
    /// A hash of the values, targets and weights, which tells whether two models were trained
    /// on the same rows. It guards against mistakes, not against forgery.
    pub fn fingerprint(&self) -> u64 {
        let of_column = |column: &Column| match column.kept().sparse() {
            Some(sparse) => mix(hash(&sparse.rows), hash(&sparse.values)),
            None => hash(column.values()),
        };
        let stored =
            (0..self.stored_given()).into_par_iter().map(|at| self.table().stored_column(at));
        let stored: Vec<_> =
            stored.map(|(position, column)| (position, of_column(&column))).collect();
        let (mut stored, zeros) =
            (stored.into_iter().peekable(), mix(hash::<u32>(&[]), hash::<f64>(&[])));
        let columns = (0..self.schema().width())
            .map(|at| stored.next_if(|it| it.0 == at).map_or(zeros, |it| it.1));
        let targets = self.targets().flat_map(|(_, it)| [hash(it.codes()), hash(it.amounts())]);
        let weights = self.weights().filter(|weights| weights.iter().any(|&weight| weight != 1.0));
        columns.chain(targets).chain(weights.map(hash)).fold(0, mix)
    }
}

/// Every NaN is the same gap, and adding 0 makes −0 the same as 0.
#[inline]
pub(crate) fn bits(value: f64) -> u64 {
    if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() }
}

/// The hash of some values and one more.
#[inline]
pub(crate) fn absorb(hash: u64, value: f64) -> u64 {
    (hash ^ bits(value)).rotate_left(29).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

fn hash<T: Copy + Into<f64>>(values: &[T]) -> u64 {
    // Independent streams hide the latency of the multiplication.
    let mut streams = [1u64; 8];
    let mut take = |chunk: &[T]| {
        for (stream, &value) in streams.iter_mut().zip(chunk) {
            *stream = absorb(*stream, value.into());
        }
    };
    let (chunks, rest) = values.as_chunks::<8>();
    chunks.iter().for_each(|chunk| take(chunk));
    take(rest);
    streams.into_iter().fold(values.len() as u64, mix)
}
