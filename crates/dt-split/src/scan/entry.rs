//! An entry of a list: a member's position, and two flags above it.

use crate::kernels::each;
use crate::kernels::isa::vectorised;
use crate::sort::{self, Sorter};

/// Its value differs from that of the entry before it.
pub(crate) const NEW: u32 = 1 << 31;
/// Its value is missing.
pub(crate) const GAP: u32 = 1 << 30;
pub(crate) const POSITION: u32 = GAP - 1;
pub(crate) const MOST_ROWS: usize = POSITION as usize;
/// Up to this many keys, comparing all pairs in vectors beats any sort that branches or counts.
const MOST_COMPARED: usize = 64;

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
pub(crate) fn sort(keys: &[u32], gap: u32, sorter: &mut Sorter, entries: &mut [u32]) {
    if keys.len() <= MOST_COMPARED && gap < i32::MAX as u32 / MOST_COMPARED as u32 {
        vectorised!(by_comparing(keys, gap, entries));
    } else {
        write(sorter.sort(keys, gap), gap, entries);
    }
}

/// An entry's place is the number of those below it, and it is new if all those have lower keys.
#[inline(always)]
fn by_comparing(keys: &[u32], gap: u32, entries: &mut [u32]) {
    const WIDTH: usize = 8;
    let word = |key: u32, position: usize| (key * MOST_COMPARED as u32 + position as u32) as i32;
    let mut padded = [0; MOST_COMPARED];
    padded.iter_mut().zip(keys).for_each(|(padded, &key)| *padded = word(key, 0));
    let groups = padded.as_chunks::<WIDTH>().0.iter().zip(keys.chunks(WIDTH));
    for (index, (group, own)) in groups.enumerate() {
        let words = each::<_, WIDTH>(|lane| group[lane] + (index * WIDTH + lane) as i32);
        let (mut places, mut lower) = ([0u32; WIDTH], [0u32; WIDTH]);
        for (position, &other) in padded[..keys.len()].iter().enumerate() {
            places = each(|lane| places[lane] + u32::from(other + (position as i32) < words[lane]));
            lower = each(|lane| lower[lane] + u32::from(other < group[lane]));
            // This keeps the compiler from vectorising across the others, and not the lanes.
            std::hint::black_box(());
        }
        let gap = word(gap, 0);
        let made = each::<_, WIDTH>(|it| {
            new(index * WIDTH + it, places[it] == lower[it], group[it] == gap)
        });
        (0..own.len()).for_each(|lane| entries[places[lane] as usize] = made[lane]);
    }
}

#[cfg(test)]
mod tests {
    use dt_core::random::Random;

    use super::*;

    #[test]
    fn comparing_gives_the_entries_that_sorting_by_digits_does() {
        let (mut random, mut sorter) = (Random::new(0), Sorter::default());
        for (size, gap) in (1..=MOST_COMPARED).flat_map(|size| [(size, 3), (size, 1 << 24)]) {
            let keys: Vec<u32> = (0..size).map(|_| random.below(gap as usize + 1) as u32).collect();
            let [mut compared, mut sorted] = [vec![0; size], vec![0; size]];
            sort(&keys, gap, &mut sorter, &mut compared);
            write(sorter.sort(&keys, gap), gap, &mut sorted);
            assert_eq!(compared, sorted);
        }
    }
}
