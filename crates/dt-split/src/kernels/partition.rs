//! Moves a node's members to the two sides of a cut, keeping their order.

use super::isa::Isa;
use crate::node::Member;
use crate::radix;

/// The keys that go right: `span` of them, from `first` on.
#[derive(Clone, Copy)]
pub(crate) struct Right {
    pub(crate) first: u32,
    pub(crate) span: u32,
}

/// What a partition learns on its way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Parted {
    /// The number of members on the left.
    pub(crate) left: usize,
    /// The highest and the lowest [item](radix::item) of a key less [`Right::first`], and its
    /// row. Lower keys wrap around, so these are the nearest to the cut from below and above.
    pub(crate) nearest: [u64; 2],
}

impl Parted {
    pub(crate) const EMPTY: Self = Self { left: 0, nearest: [0, u64::MAX] };

    #[inline(always)]
    pub(crate) fn see(&mut self, distance: u32, row: u32) {
        let item = radix::item(distance, row as usize);
        self.nearest = [self.nearest[0].max(item), self.nearest[1].min(item)];
    }
}

/// Moves the members that go left to the front. There is a key, and a spare place, for each.
#[inline]
pub(crate) fn by_keys(
    isa: Isa,
    members: &mut [Member],
    keys: &[u32],
    right: Right,
    spare: &mut [Member],
) -> Parted {
    let (keys, spare) = (&keys[..members.len()], &mut spare[..members.len()]);
    match isa.level() {
        // SAFETY: an `Isa` is one that the processor has, and the lengths are equal.
        #[cfg(target_arch = "x86_64")]
        super::isa::Level::Avx512 => unsafe { x86::avx512(members, keys, right, spare) },
        // Two members fill an AVX2 register, which is too few to gain anything.
        _ => portable(members, keys, right, spare),
    }
}

/// Each member is written to both sides and only one side advances, so no branch is mispredicted.
fn portable(members: &mut [Member], keys: &[u32], right: Right, spare: &mut [Member]) -> Parted {
    let (mut parted, mut moved) = (Parted::EMPTY, 0);
    for (at, key) in keys.iter().enumerate() {
        let (member, distance) = (members[at], key.wrapping_sub(right.first));
        parted.see(distance, member.row);
        members[at - moved] = member;
        spare[moved] = member;
        moved += usize::from(distance < right.span);
    }
    parted.left = members.len() - moved;
    members[parted.left..].copy_from_slice(&spare[..moved]);
    parted
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Member, Parted, Right};

    const _: () = assert!(size_of::<Member>() == 16 && std::mem::offset_of!(Member, row) == 0);

    /// Takes eight members at a time, as two vectors in which each has two lanes.
    ///
    /// # Safety
    /// The three lists must be of one length.
    #[target_feature(enable = "bmi2,popcnt,avx512f,avx512vl")]
    pub(super) unsafe fn avx512(
        members: &mut [Member],
        keys: &[u32],
        right: Right,
        spare: &mut [Member],
    ) -> Parted {
        let first = |lanes: u32| _bzhi_u32(u32::MAX, lanes);
        let (list, spare_list) = (members.as_mut_ptr(), spare.as_mut_ptr());
        let (mut highest, mut lowest) = (_mm512_setzero_si512(), _mm512_set1_epi64(-1));
        let mut ends = [list, spare_list];
        // Pairs each member's row, from the two vectors, with a distance.
        let rows = _mm512_setr_epi32(0, 0, 4, 0, 8, 0, 12, 0, 16, 0, 20, 0, 24, 0, 28, 0);
        for (block, keys) in keys.chunks(8).enumerate() {
            let (present, lanes) = (first(keys.len() as u32) as u8, first(2 * keys.len() as u32));
            let start = list.wrapping_add(8 * block);
            // SAFETY: the masks cover this block's keys and members alone.
            let (keys, halves) = unsafe {
                let low = _mm512_maskz_loadu_epi64(lanes as u8, start.cast());
                let high =
                    _mm512_maskz_loadu_epi64((lanes >> 8) as u8, start.wrapping_add(4).cast());
                (_mm256_maskz_loadu_epi32(present, keys.as_ptr().cast()), [low, high])
            };
            let distances = _mm256_sub_epi32(keys, _mm256_set1_epi32(right.first as i32));
            let items = _mm512_or_si512(
                _mm512_slli_epi64::<32>(_mm512_cvtepu32_epi64(distances)),
                _mm512_maskz_permutex2var_epi32(0x5555, halves[0], rows, halves[1]),
            );
            highest = _mm512_mask_max_epu64(highest, present, highest, items);
            lowest = _mm512_mask_min_epu64(lowest, present, lowest, items);

            let span = _mm256_set1_epi32(right.span as i32);
            let go_right = _mm256_mask_cmplt_epu32_mask(present, distances, span);
            let right_lanes = 3 * _pdep_u32(go_right.into(), 0x5555);
            for (end, lanes) in ends.iter_mut().zip([lanes ^ right_lanes, right_lanes]) {
                for (half, lanes) in halves.into_iter().zip([lanes as u8, (lanes >> 8) as u8]) {
                    let (packed, count) =
                        (_mm512_maskz_compress_epi64(lanes, half), lanes.count_ones());
                    // SAFETY: neither side is given more members than have been read.
                    unsafe {
                        _mm512_mask_storeu_epi64(end.cast(), first(count) as u8, packed);
                        *end = end.add(count as usize / 2);
                    }
                }
            }
        }
        // SAFETY: both point into `members`.
        let left = unsafe { ends[0].offset_from_unsigned(list) };
        let moved = members.len() - left;
        members[left..].copy_from_slice(&spare[..moved]);
        Parted {
            left,
            nearest: [_mm512_reduce_max_epu64(highest), _mm512_reduce_min_epu64(lowest)],
        }
    }
}

#[cfg(test)]
mod tests {
    use dt_core::random::Random;

    use super::*;

    #[test]
    fn every_instruction_set_parts_as_a_stable_sort_does() {
        let mut random = Random::new(1);
        for count in 0..200 {
            let keys: Vec<u32> = (0..count).map(|_| random.below(20) as u32).collect();
            let member = |row| Member { row, class: random.bits() as u32, weight: random.unit() };
            let members: Vec<Member> = (0..count).map(member).collect();
            let right = Right { first: random.below(20) as u32, span: random.below(20) as u32 };
            let goes_right = |member: &Member| {
                (right.first..right.first + right.span).contains(&keys[member.row as usize])
            };
            let mut expected = members.clone();
            expected.sort_by_key(goes_right);
            let twin = portable(&mut members.clone(), &keys, right, &mut members.clone());
            assert_eq!(twin.left, expected.partition_point(|member| !goes_right(member)));
            for (name, isa) in Isa::available() {
                let (mut moved, mut spare) = (members.clone(), members.clone());
                assert_eq!(by_keys(isa, &mut moved, &keys, right, &mut spare), twin, "on {name}");
                assert_eq!(moved, expected, "{count} members on {name}");
            }
        }
    }
}
