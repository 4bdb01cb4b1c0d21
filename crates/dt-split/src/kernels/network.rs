//! Sorts several short columns at once, one in each lane of a vector.
//!
//! A sorting network compares the same positions whatever the data, so it needs no branch and
//! every lane can follow it together.

use std::sync::OnceLock;

/// The most rows that a network sorts: a position fits in a byte.
pub(crate) const MOST_ROWS: usize = 256;

/// The comparisons of Batcher's merge exchange for this many rows.
fn comparisons(rows: usize) -> &'static [[u8; 2]] {
    static NETWORKS: [OnceLock<Vec<[u8; 2]>>; MOST_ROWS + 1] =
        [const { OnceLock::new() }; MOST_ROWS + 1];
    NETWORKS[rows].get_or_init(|| {
        let top = rows.next_power_of_two() / 2;
        let halvings = |from: usize| std::iter::successors(Some(from), |step| Some(step / 2));
        let mut pairs = Vec::new();
        for bit in halvings(top).take_while(|&bit| bit > 0) {
            let merges = halvings(top).take_while(|&span| span > bit).map(|span| (span - bit, bit));
            for (distance, wanted) in std::iter::once((bit, 0)).chain(merges) {
                let lows = (0..rows.saturating_sub(distance)).filter(|low| low & bit == wanted);
                pairs.extend(lows.map(|low| [low as u8, (low + distance) as u8]));
            }
        }
        pairs
    })
}

/// Sorts each of the first `LANES` lanes of the first `rows` vectors.
#[inline(always)]
pub(crate) fn sort<const LANES: usize, const WIDTH: usize>(
    vectors: &mut [[i32; WIDTH]; MOST_ROWS],
    rows: usize,
) {
    for &[low, high] in comparisons(rows) {
        let (a, b) = (vectors[usize::from(low)], vectors[usize::from(high)]);
        let (mut least, mut most) = ([0; LANES], [0; LANES]);
        for lane in 0..LANES {
            least[lane] = a[lane].min(b[lane]);
            most[lane] = a[lane].max(b[lane]);
        }
        vectors[usize::from(low)][..LANES].copy_from_slice(&least);
        vectors[usize::from(high)][..LANES].copy_from_slice(&most);
    }
}

#[cfg(test)]
mod tests {
    use dt_core::random::Random;

    use super::*;
    use crate::kernels::isa::Isa;

    #[test]
    fn every_network_sorts_on_every_instruction_set() {
        let mut random = Random::new(1);
        for rows in 0..=MOST_ROWS {
            let unsorted = [(); MOST_ROWS].map(|()| [(); 8].map(|()| random.below(300) as i32));
            for (name, isa) in Isa::available() {
                let mut vectors = unsorted;
                isa.run(
                    #[inline(always)]
                    || sort::<8, 8>(&mut vectors, rows),
                );
                for lane in 0..8 {
                    let mut expected = unsorted.map(|vector| vector[lane]);
                    expected[..rows].sort_unstable();
                    assert_eq!(vectors.map(|vector| vector[lane]), expected, "{rows} on {name}");
                }
            }
        }
    }
}
