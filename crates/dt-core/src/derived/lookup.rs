//! The index in which a statistic finds the value of a key.

use crate::values::Runs;

/// A grid is quicker than buckets, and is used unless it would have more cells than this per entry.
const MOST_CELLS_PER_ENTRY: usize = 16;

pub(super) enum Lookup {
    /// A value for every key up to the highest, in rows of this `width`.
    Grid { width: usize, values: Vec<f64> },
    /// The entries, by the top `bits` of their key's hash.
    Buckets { bits: u32, entries: Runs<([u32; 2], f64)> },
}

impl Lookup {
    /// No code reaches the `extent`, and an unlisted key may find `other`.
    pub(super) fn new(entries: &[([u32; 2], f64)], extent: [usize; 2], other: f64) -> Self {
        let (cells, width) = (extent[0].saturating_mul(extent[1]), extent[1]);
        if cells > entries.len() * MOST_CELLS_PER_ENTRY {
            let bits = entries.len().max(1).ilog2() + 2;
            let entries = Runs::new(entries.iter().map(|&entry| (bucket(entry.0, bits), entry)));
            return Self::Buckets { bits, entries };
        }
        let mut values = vec![other; cells];
        entries.iter().for_each(|&([a, b], value)| values[a as usize * width + b as usize] = value);
        Self::Grid { width, values }
    }

    #[inline]
    pub(super) fn find(&self, key: [u32; 2]) -> Option<f64> {
        match self {
            Self::Grid { width, values } => {
                let [a, b] = key.map(|code| code as usize);
                values.get(a * width + b).filter(|_| b < *width).copied()
            }
            Self::Buckets { bits, entries } => {
                entries.of(bucket(key, *bits)).iter().find(|it| it.0 == key).map(|it| it.1)
            }
        }
    }
}

#[inline]
fn bucket([a, b]: [u32; 2], bits: u32) -> usize {
    let key = u64::from(a) << 32 | u64::from(b);
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as usize
}
