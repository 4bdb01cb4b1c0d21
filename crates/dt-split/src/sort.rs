//! Sorts items by the key in their upper half. The lower half is a row or a position.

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
    items: Vec<u64>,
    spare: Vec<u64>,
    counters: Vec<u32>,
}

impl Sorter {
    /// Each of the `keys` with its position, by key and then by position. None is over `highest`.
    pub(crate) fn sort(&mut self, keys: &[u32], highest: u32) -> &mut [u64] {
        if self.items.len() < keys.len() {
            self.items.resize(keys.len(), 0);
            self.spare.resize(keys.len(), 0);
        }
        self.by_digits(keys, u32::BITS - highest.leading_zeros());
        &mut self.items[..keys.len()]
    }

    /// A stable counting sort for each digit, from the lowest.
    fn by_digits(&mut self, keys: &[u32], bits: u32) {
        let count = keys.len();
        let passes = bits.div_ceil((count.max(1).ilog2() + 3).min(WIDEST_DIGIT)).max(1);
        let width = bits.div_ceil(passes);
        self.counters.resize(self.counters.len().max(1 << width), 0);
        let (starts, mask) = (&mut self.counters[..1 << width], (1 << width) - 1);
        for shift in (0..passes).map(|pass| pass * width) {
            starts.fill(0);
            keys.iter().for_each(|&key| starts[(key >> shift) as usize & mask] += 1);
            let mut next = 0;
            starts.iter_mut().for_each(|start| next += std::mem::replace(start, next));
            let (items, sorted) = (&self.items[..count], &mut self.spare[..count]);
            let mut place = |digit: usize, item: u64| {
                let start = starts[digit & mask];
                (sorted[start as usize], starts[digit & mask]) = (item, start + 1);
            };
            if shift == 0 {
                keys.iter().enumerate().for_each(|(at, &key)| place(key as usize, item(key, at)));
            } else {
                items.iter().for_each(|&item| place((item >> (32 + shift)) as usize, item));
            }
            std::mem::swap(&mut self.items, &mut self.spare);
        }
    }
}

#[cfg(test)]
mod tests {
    use dt_core::random::Random;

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
}
