use std::ops::Range;

/// The rows of which one tree drew no copy, as a bit each.
pub(crate) struct LeftOut(Vec<u64>);

impl LeftOut {
    /// Ranges of rows start at a multiple of this.
    pub(crate) const WORD: usize = u64::BITS as usize;

    /// From the weights that the tree was given, and the first of each row's `copies`.
    pub(crate) fn new(drawn: &[f64], copies: Option<&[u32]>) -> Self {
        let Some(first) = copies else { return Self::of_rows(drawn) };
        let mut seen = vec![0.0; drawn.len()];
        first.iter().zip(drawn).for_each(|(&first, times)| seen[first as usize] += times);
        (0..seen.len()).for_each(|row| seen[row] = seen[first[row] as usize]);
        Self::of_rows(&seen)
    }

    fn of_rows(drawn: &[f64]) -> Self {
        let word = |rows: &[f64]| {
            rows.iter().rev().fold(0, |word, &weight| word << 1 | u64::from(weight == 0.0))
        };
        Self(drawn.chunks(Self::WORD).map(word).collect())
    }

    pub(crate) fn has(&self, row: usize) -> bool {
        self.0[row / Self::WORD] >> (row % Self::WORD) & 1 == 1
    }

    pub(crate) fn among(&self, rows: Range<usize>) -> impl Iterator<Item = usize> {
        rows.step_by(Self::WORD).flat_map(|first| {
            let mut word = self.0[first / Self::WORD];
            (0..word.count_ones()).map(move |_| {
                let bit = word.trailing_zeros();
                word &= word - 1;
                first + bit as usize
            })
        })
    }
}
