//! Short texts, and numbers for those that a table repeats.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use wide::bytemuck::cast;
use wide::u8x16;

/// Text of up to 32 bytes, filled up with a byte that no text has. It is hashed, compared and searched
/// without a branch on its length, which could not be predicted.
#[derive(Clone, Copy)]
pub(super) struct Short([u8x16; 2]);

impl Short {
    const BYTES: usize = size_of::<Self>();

    /// The first `length` bytes of `text`, which must go on for as many as fit.
    #[inline]
    pub(super) fn new(text: &[u8], length: usize) -> Option<Self> {
        static EDGE: [[u8; Short::BYTES]; 2] = [[0; Short::BYTES], [0xff; Short::BYTES]];
        let text: &[u8; Self::BYTES] = text.first_chunk()?;
        let filler = &EDGE.as_flattened()[Self::BYTES.checked_sub(length)?..];
        let half = |bytes: &[u8], at: usize| u8x16::from_array(bytes.as_chunks().0[at]);
        Some(Self([half(text, 0) | half(filler, 0), half(text, 1) | half(filler, 1)]))
    }

    /// A quick hash, of which the highest bits are the best.
    #[inline]
    fn scattered(self) -> u64 {
        let [low, high]: [u64; 2] = cast(self.0[0]);
        low.wrapping_add(high.rotate_left(23)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }

    #[inline]
    pub(super) fn contains(self, byte: u8) -> bool {
        let [first, second] = self.0.map(|half| half.simd_eq(u8x16::splat(byte)));
        (first | second).any()
    }
}

impl PartialEq for Short {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.0[0].simd_eq(other.0[0]) & self.0[1].simd_eq(other.0[1])).all()
    }
}

impl Eq for Short {}

impl Hash for Short {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&half| state.write_u128(cast(half)));
    }
}

/// Numbers the first short texts of a table, for all the threads that split it. Which text gets which number depends
/// on their timing, so a number may only save the reading of its text. The default numbers none.
#[derive(Default)]
pub(super) struct Words(Box<[OnceLock<Short>]>);

impl Words {
    /// Every number is below this.
    pub(super) const MOST: usize = 4096;

    pub(super) fn new() -> Self {
        Self(std::iter::repeat_with(OnceLock::new).take(Self::MOST).collect())
    }

    /// A text has one of the two numbers that its hash gives, unless others have both.
    #[inline(always)]
    pub(super) fn number(&self, short: Short) -> Option<u32> {
        let first = (short.scattered() >> (u64::BITS - Self::MOST.ilog2())) as usize;
        match self.0.get(first)?.get() {
            Some(own) if *own == short => Some(first as u32),
            _ => self.claim(first, short.0[0], short.0[1]),
        }
    }

    /// It takes the text's halves, so that they stay in registers.
    #[cold]
    fn claim(&self, first: usize, low: u8x16, high: u8x16) -> Option<u32> {
        let short = Short([low, high]);
        let is_own = |&at: &usize| *self.0[at].get_or_init(|| short) == short;
        [first, first ^ 1].into_iter().find(is_own).map(|at| at as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_keeps_its_number_and_shares_it_with_no_other() {
        let words = Words::new();
        let number = |it: usize| {
            let text = format!("a word that starts alike {it}");
            let text = &text[it % 26..];
            words.number(Short::new(format!("{text:40}").as_bytes(), text.len()).unwrap())
        };
        let first = Vec::from_iter((0..3 * Words::MOST).map(number));
        assert_eq!(first, Vec::from_iter((0..3 * Words::MOST).map(number)));
        let mut given = Vec::from_iter(first.into_iter().flatten());
        given.sort_unstable();
        assert!(given.len() > Words::MOST / 2 && given.windows(2).all(|it| it[0] != it[1]));
    }
}
