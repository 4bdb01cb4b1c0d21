//! An entry of a list: a member's position, and two flags above it.

use crate::buffer::Buffer;
use crate::kernels::isa::Isa;
use crate::kernels::network;
use crate::sort::{self, Sorter};

/// Its value differs from that of the entry before it.
pub(crate) const NEW: u32 = 1 << 31;
/// Its value is missing.
pub(crate) const GAP: u32 = 1 << 30;
pub(crate) const POSITION: u32 = GAP - 1;
pub(crate) const MOST_ROWS: usize = POSITION as usize;

#[inline(always)]
fn new(position: usize, is_new: bool, is_gap: bool) -> u32 {
    position as u32 | (NEW * u32::from(is_new)) | (GAP * u32::from(is_gap))
}

#[inline(always)]
pub(crate) fn position(entry: u32) -> usize {
    (entry & POSITION) as usize
}

#[inline(always)]
pub(crate) fn is_new(entry: u32) -> bool {
    entry & NEW != 0
}

#[inline(always)]
pub(crate) fn is_gap(entry: u32) -> bool {
    entry & GAP != 0
}

/// Makes entries of sorted items, of which those with the key `gap` are gaps.
pub(crate) fn write(items: &[u64], gap: u32, entries: &mut [u32]) {
    let mut before = items.first().map_or(0, |&first| !sort::key(first));
    for (place, &item) in entries.iter_mut().zip(items) {
        *place = new(sort::position(item), sort::key(item) != before, sort::key(item) == gap);
        before = sort::key(item);
    }
}

/// Writes the entries of some keys in their order. None is above `gap`, the key of the gaps.
#[inline]
pub(crate) fn sort(
    keys: &mut Buffer<u32>,
    gap: u32,
    sorter: &mut Sorter,
    entries: &mut Buffer<u32>,
) {
    let count = keys.len();
    entries.room(count);
    // Without vectors, counting wins sooner.
    let most = if Isa::chosen().has_avx2() { network::MOST_KEYS as usize } else { 32 };
    if count <= most && gap <= network::HIGHEST_KEY {
        network::list(Isa::chosen(), keys.eights(), count, gap, entries.eights());
    } else {
        write(sorter.sort(keys, gap), gap, entries);
    }
}

#[cfg(test)]
mod tests {
    use dt_core::internal::Random;

    use super::*;

    #[test]
    fn comparing_gives_the_entries_that_sorting_by_digits_does() {
        let (mut random, mut sorter) = (Random::new(0), Sorter::default());
        for (size, gap) in
            (1..80).chain([200, 511, 512]).flat_map(|it| [(it, 3), (it, network::HIGHEST_KEY)])
        {
            let keys = Vec::from_iter((0..512).map(|_| random.below(gap as usize + 1) as u32));
            let (mut compared, mut sorted) =
                (vec![[0; 8]; usize::div_ceil(size, 8)], vec![0; size]);
            write(sorter.sort(&keys[..size], gap), gap, &mut sorted);
            for (name, isa) in Isa::available() {
                network::list(isa, keys.as_chunks().0, size, gap, &mut compared);
                assert_eq!(compared.as_flattened()[..size], sorted, "{name}");
            }
        }
    }
}
