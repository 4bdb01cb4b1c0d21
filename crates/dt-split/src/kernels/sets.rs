//! Sets of up to 64 positions or steps, as the bits of a word.

use super::isa::Isa;

pub type Set = u64;
pub(crate) const MOST: usize = Set::BITS as usize;

/// The set of the first few, of which there must be one.
#[inline(always)]
pub(crate) fn first(count: usize) -> Set {
    Set::MAX >> (MOST - count)
}

#[inline(always)]
pub(crate) fn lowest(set: Set) -> usize {
    set.trailing_zeros() as usize % MOST
}

#[inline(always)]
pub(crate) fn highest(set: Set) -> usize {
    (set | 1).ilog2() as usize
}

/// Its items, in rising order.
#[inline(always)]
pub(crate) fn items(mut set: Set) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let item = (set != 0).then(|| lowest(set));
        set &= set.wrapping_sub(1);
        item
    })
}

/// Those of some `steps` that have one of the `flags` since the step before them.
#[inline(always)]
pub(crate) fn after_flags(steps: Set, flags: Set) -> Set {
    // A flag in a run of absent steps carries into the step that ends the run.
    ((!steps).wrapping_add(flags & !steps) | flags) & steps & steps.wrapping_sub(1)
}

/// Those of `all` the first few steps at which an `order` has one of these `positions`.
#[inline(always)]
pub(crate) fn steps(isa: Isa, (order, all): (&[u8; MOST], Set), positions: Set) -> Set {
    #[cfg(target_arch = "x86_64")]
    if isa.has_avx2() {
        // SAFETY: the processor has AVX2.
        return all & unsafe { avx2::steps(order, positions) };
    }
    let _ = isa;
    let own = order[..=highest(all)].iter().rev();
    own.fold(0, |steps, &at| steps << 1 | positions.wrapping_shr(at.into()) & 1)
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{MOST, Set};

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn steps(order: &[u8; MOST], positions: Set) -> Set {
        // SAFETY: both are 64 bytes, of which any pattern is valid.
        let halves = unsafe { std::mem::transmute::<[u8; MOST], [__m256i; 2]>(*order) };
        let [set, powers] =
            [positions, 0x8040_2010_0804_0201].map(|it| _mm256_set1_epi64x(it as i64));
        let of = |order| {
            let places = _mm256_and_si256(_mm256_srli_epi16::<3>(order), _mm256_set1_epi8(7));
            let (bytes, bits) =
                (_mm256_shuffle_epi8(set, places), _mm256_shuffle_epi8(powers, order));
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(bytes, bits), bits)) as u32
        };
        Set::from(of(halves[0])) | Set::from(of(halves[1])) << 32
    }
}

#[cfg(test)]
mod tests {
    use dt_core::internal::Random;

    use super::*;

    #[test]
    fn sets_agree_with_lists() {
        let mut random = Random::new(0);
        for _ in 0..500 {
            let mut order: [u8; MOST] = std::array::from_fn(|at| at as u8);
            random.shuffle(&mut order);
            let [set, flags] = [(); 2].map(|()| random.bits() & random.bits());
            let count = 1 + random.below(MOST);
            let own = Vec::from_iter((0..count).filter(|&step| set >> order[step] & 1 == 1));
            let is_flagged = |it: &&[usize]| (it[0] + 1..=it[1]).any(|at| flags >> at & 1 == 1);
            let flagged = Vec::from_iter(own.windows(2).filter(is_flagged).map(|it| it[1]));
            for (name, isa) in Isa::available() {
                let steps = steps(isa, (&order, first(count)), set);
                assert_eq!(Vec::from_iter(items(steps)), own, "{name}");
                assert_eq!(Vec::from_iter(items(after_flags(steps, flags))), flagged);
            }
        }
    }
}
