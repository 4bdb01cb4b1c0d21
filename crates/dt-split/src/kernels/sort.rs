//! Sorts items by the key in their upper half. The lower half is a row or a position.

use super::isa::Isa;
use super::{at_each, each, entry, network};
use crate::buffer::Buffer;

/// The widest digit: its counters, and the lines that it scatters to, stay in cache.
const WIDEST_DIGIT: u32 = 11;

#[inline(always)]
pub(crate) fn item(key: u32, position: usize) -> u64 {
    u64::from(key) << 32 | position as u64
}

#[inline(always)]
pub(crate) fn key(item: u64) -> u32 {
    (item >> 32) as u32
}

#[inline(always)]
pub(crate) fn position(item: u64) -> usize {
    item as u32 as usize
}

#[derive(Debug, Default)]
pub(crate) struct Sorter {
    items: Buffer<u64>,
    spare: Buffer<u64>,
    counters: Buffer<u32>,
}

impl Sorter {
    /// Each of the `keys` with its position, by key and then by position. None is over `highest`.
    /// It is a stable counting sort for each digit, from the lowest.
    pub(crate) fn sort(&mut self, keys: &[u32], highest: u32) -> &mut [u64] {
        let (count, bits) = (keys.len(), u32::BITS - highest.leading_zeros());
        let passes = bits.div_ceil((count.max(1).ilog2() + 3).min(WIDEST_DIGIT)).max(1);
        let width = bits.div_ceil(passes);
        let items = self.items.room(count).iter_mut().zip(keys);
        items.enumerate().for_each(|(at, (it, &key))| *it = item(key, at));
        for shift in (0..passes).map(|pass| pass * width) {
            let (starts, mask, mut next) = (self.counters.zeros(1 << width), (1 << width) - 1, 0);
            let digit = |key: u32| (key >> shift) as usize & mask;
            at_each(keys, digit, |digit| starts[digit] += 1);
            starts.iter_mut().for_each(|start| next += std::mem::replace(start, next));
            let (sorted, (eights, rest)) = (self.spare.room(count), self.items.as_chunks::<8>());
            let mut place = |digit: usize| {
                starts[digit] += 1;
                starts[digit] as usize - 1
            };
            for items in eights {
                let mut places = each::<_, 8>(|at| digit(key(items[at])));
                (0..8).for_each(|at| places[at] = place(places[at]));
                (0..8).for_each(|at| sorted[places[at]] = items[at]);
            }
            rest.iter().for_each(|&item| sorted[place(digit(key(item)))] = item);
            std::mem::swap(&mut self.items, &mut self.spare);
        }
        &mut self.items
    }
}

/// Makes entries of sorted items, where a `missing` value has that key.
pub(crate) fn write_entries(items: &[u64], missing: u32, entries: &mut [u32]) {
    let mut before = items.first().map_or(0, |&first| !key(first));
    for (place, &item) in entries.iter_mut().zip(items) {
        *place = entry::new(position(item), key(item) != before, key(item) == missing);
        before = key(item);
    }
}

/// Writes the entries of some keys in their order. None is above that of a `missing` value.
#[inline]
pub(crate) fn list(
    keys: &mut Buffer<u32>,
    missing: u32,
    sorter: &mut Sorter,
    entries: &mut Buffer<u32>,
) {
    let count = keys.len();
    entries.room(count);
    // Without vectors, counting wins sooner.
    let most = if Isa::chosen().has_avx2() { network::MOST_KEYS as usize } else { 32 };
    if count <= most && missing <= network::HIGHEST_KEY {
        network::list(Isa::chosen(), keys.eights(), count, missing, entries.eights());
    } else {
        write_entries(sorter.sort(keys, missing), missing, entries);
    }
}

#[cfg(test)]
mod tests {
    use dt_core::internal::Random;

    use super::*;

    #[test]
    fn any_keys_come_out_as_from_a_stable_sort() {
        let (mut random, mut sorter) = (Random::new(0), Sorter::default());
        for count in (0..80).chain([300, 5000]) {
            for highest in [0, 1, 255, 256, 70_000, 1 << 25, u32::MAX] {
                let draw = |_| random.below(highest as usize + 1) as u32;
                let keys: Vec<u32> = (0..count).map(draw).collect();
                let mut expected: Vec<u64> = (0..count).map(|at| item(keys[at], at)).collect();
                expected.sort_unstable();
                assert_eq!(sorter.sort(&keys, highest), expected);
            }
        }
    }

    #[test]
    fn comparing_gives_the_entries_that_sorting_by_digits_does() {
        let (mut random, mut sorter) = (Random::new(0), Sorter::default());
        for (size, missing) in
            (1..80).chain([200, 511, 512]).flat_map(|it| [(it, 3), (it, network::HIGHEST_KEY)])
        {
            let keys = Vec::from_iter((0..512).map(|_| random.below(missing as usize + 1) as u32));
            let (mut compared, mut sorted) =
                (vec![[0; 8]; usize::div_ceil(size, 8)], vec![0; size]);
            write_entries(sorter.sort(&keys[..size], missing), missing, &mut sorted);
            for (name, isa) in Isa::available() {
                network::list(isa, keys.as_chunks().0, size, missing, &mut compared);
                assert_eq!(compared.as_flattened()[..size], sorted, "{name}");
            }
        }
    }
}
