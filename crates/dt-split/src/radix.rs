//! Sorts items by the key in their upper half.

/// Below this many items, the counters cost more than comparing does.
const FEWEST: usize = 96;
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

/// Sorts items that come in rising order of position, and whose keys are in `low..=high`.
pub(crate) fn sort(items: &mut Vec<u64>, spare: &mut Vec<u64>, low: u32, high: u32) {
    if items.len() < FEWEST {
        return items.sort_unstable();
    }
    let bits = u32::BITS - (high - low).leading_zeros();
    let passes = bits.div_ceil((items.len().ilog2() + 1).min(WIDEST_DIGIT));
    let width = bits.div_ceil(passes.max(1));
    spare.resize(items.len(), 0);
    let mut starts = [0u32; 1 << WIDEST_DIGIT];
    for pass in 0..passes {
        let mask = ((1 << width) - 1) % (1 << WIDEST_DIGIT);
        let digit = |item: u64| ((key(item) - low) >> (pass * width)) as usize & mask;
        starts[..=mask].fill(0);
        for &item in items.iter() {
            starts[digit(item)] += 1;
        }
        let mut next = 0;
        for start in &mut starts[..=mask] {
            next += std::mem::replace(start, next);
        }
        let sorted = &mut spare[..];
        for &item in items.iter() {
            let start = &mut starts[digit(item)];
            sorted[*start as usize] = item;
            *start += 1;
        }
        std::mem::swap(items, spare);
    }
}
