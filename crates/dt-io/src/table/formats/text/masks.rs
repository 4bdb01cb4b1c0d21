//! Finds delimiters, line breaks and quotes a block at a time, as the bits of a number.
//!
//! That serves for rows whose quotes are *simple*: each pair encloses a whole cell on one line, and no
//! backslash comes before the second. A byte is then inside quotes if an odd number of them precede it.

use wide::u8x16;

/// The bytes that are searched at once.
pub(super) const BLOCK: usize = u64::BITS as usize;
/// The places that are listed at once.
pub(super) const RUN: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Block([u8; BLOCK]);

impl Block {
    /// The first of a `text`, filled up with digits.
    #[inline(always)]
    pub(super) fn of(text: &[u8]) -> Self {
        let padded = || std::array::from_fn(|at| text.get(at).copied().unwrap_or(b'0'));
        Self(text.first_chunk().copied().unwrap_or_else(padded))
    }

    /// A bit for each place that has one of some `bytes`.
    #[inline(always)]
    pub(super) fn places<const N: usize>(&self, bytes: [u8; N]) -> u64 {
        let found = |part: &[u8; 16]| {
            let each = bytes.map(|byte| u8x16::from_array(*part).simd_eq(u8x16::splat(byte)));
            each.into_iter().fold(u8x16::ZERO, |any, it| any | it).to_bitmask()
        };
        self.0.as_chunks().0.iter().rev().fold(0, |all, part| all << 16 | u64::from(found(part)))
    }
}

/// The places that follow those of a `mask`, given the mask of the block `before`.
#[inline(always)]
pub(super) fn following(mask: u64, before: u64) -> u64 {
    mask << 1 | before >> (BLOCK - 1)
}

/// The places from each opening quote to the last before its closing one, given those of the block `before`.
#[inline(always)]
pub(super) fn inside(quotes: u64, before: u64) -> u64 {
    let quotes = quotes ^ before >> (BLOCK - 1);
    [1, 2, 4, 8, 16, 32].into_iter().fold(quotes, |odd, step| odd ^ odd << step)
}

/// A position in the first of some `rows` whose quotes are not simple, or may not be if the text goes on.
pub(super) fn first_intricate(rows: &[u8], delimiter: u8) -> Option<usize> {
    let [mut quoted, mut breaks, mut closing, mut backslashes] = [0, u64::MAX, 0, 0];
    for start in (0..=rows.len()).step_by(BLOCK) {
        let block = Block::of(&rows[start..]);
        let (quotes, ends) = (block.places([b'"']), block.places([b'\n', b'\r']));
        let before = [breaks, closing, backslashes];
        quoted = inside(quotes, quoted);
        (breaks, closing) = (ends | block.places([delimiter]), quotes & !quoted);
        backslashes = block.places([b'\\']);
        let faults = quotes & quoted & !following(breaks, before[0])
            | following(closing, before[1]) & !breaks
            | following(backslashes, before[2]) & closing
            | ends & quoted;
        if faults != 0 {
            return Some(start + faults.trailing_zeros() as usize);
        }
    }
    (quoted >> (BLOCK - 1) == 1).then_some(rows.len())
}

/// Writes the places of some `bits`, counted from the `first`, and returns how many they are. It may write up to
/// [`RUN`] more, so that the loop's length can be predicted.
#[inline(always)]
pub(super) fn list(mut bits: u64, first: u32, places: &mut [u32]) -> usize {
    let count = bits.count_ones() as usize;
    for run in places.as_chunks_mut::<RUN>().0.iter_mut().take(count.div_ceil(RUN)) {
        for place in run {
            *place = first + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
    }
    count
}
