//! The least that any exact search can do with one row in one column.

use std::hint::black_box;

use anyhow::Result;
use dt_core::internal::Random;

use crate::repeats::Repeats;

/// Few enough that the rows, ranks and counts all stay in the first-level cache.
const ROWS: usize = 4096;
const PASSES: usize = 256;

/// The seconds to read a row's one-byte rank, and count it in its class.
pub(crate) fn cheapest_visit(repeats: Repeats) -> Result<f64> {
    let mut random = Random::new(0);
    let ranks: [u8; ROWS] = std::array::from_fn(|_| random.bits() as u8);
    let classes: [u8; ROWS] = std::array::from_fn(|_| random.below(2) as u8);
    let mut rows: [u32; ROWS] = std::array::from_fn(|row| row as u32);
    random.shuffle(&mut rows);
    let (seconds, _) = repeats.time(|| {
        let mut counts = [[0_u32; 2]; 256];
        for _ in 0..PASSES {
            // The remainders are masks, and cheaper than the bounds checks that they replace.
            for (&row, &class) in black_box(&rows).iter().zip(&classes) {
                counts[usize::from(ranks[row as usize % ROWS])][usize::from(class % 2)] += 1;
            }
        }
        anyhow::Ok(counts)
    })?;
    Ok(seconds / (ROWS * PASSES) as f64)
}
