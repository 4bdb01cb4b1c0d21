//! Divides the entries of lists between two children, keeping their order.

use std::cell::Cell;

use super::entry::{self, MISSING, NEW, POSITION};
use super::isa::Isa;
use super::{by_position, read_ahead};

/// For each position in a node: its position in a child, and the flag [`MOVES`] for that child.
/// Its length is a power of two, so that a mask keeps every look-up inside.
pub(crate) type Map = [u32];

/// In a [`Map`], the flag of a member that moves to the other child.
pub(crate) const MOVES: u32 = 1 << 31;
/// Room beyond the moved entries that lets the last of them be written a vector at a time.
pub(crate) const SLACK: usize = 8;

/// How far a partition has come.
#[derive(Default)]
struct Progress {
    read: usize,
    /// The entries written so far: those that stay, and those that move.
    written: [usize; 2],
    /// For each side, 1 if a new value has begun since its last entry.
    is_new: [u32; 2],
}

/// Renumbers the entries as the `map` says. Those that move go to `moved`, and the others to the
/// front. Returns how many moved.
pub(crate) fn by_map(isa: Isa, entries: &mut [u32], map: &Map, moved: &mut [u32]) -> usize {
    assert!(map.len().is_power_of_two() && map.len() <= entry::MOST_ROWS + 1);
    let progress = match isa {
        // SAFETY: the processor has AVX2.
        #[cfg(target_arch = "x86_64")]
        _ if isa.has_avx2() => unsafe { avx2::by_vectors(entries, map, moved) },
        _ => Progress::default(),
    };
    one_by_one(entries, map, moved, progress)
}

/// The plain version, which also finishes what the vectors leave.
fn one_by_one(entries: &mut [u32], map: &Map, moved: &mut [u32], progress: Progress) -> usize {
    let Progress { read, written: [mut stayed, mut gone], is_new } = progress;
    let [mut new_here, mut new_there] = is_new.map(|is_new| is_new << 31);
    let (entries, place) = (Cell::from_mut(entries).as_slice_of_cells(), by_position(map));
    let rest = (&entries[read..], &entries[read..]);
    read_ahead::<4, _, _, _>(
        rest,
        |entry, _| (entry.get(), place(entry.get())),
        #[inline(always)]
        |(entry, place), _| {
            let moves = place >> 31;
            let renumbered = place & POSITION | entry & MISSING;
            (new_here, new_there) = (new_here | entry & NEW, new_there | entry & NEW);
            // It is written to both sides and only one advances, so that no branch depends on it.
            entries[stayed].set(renumbered | new_here);
            if let Some(next) = moved.get_mut(gone) {
                *next = renumbered | new_there;
            }
            (stayed, gone) = (stayed + 1 - moves as usize, gone + moves as usize);
            (new_here, new_there) = (new_here & place, new_there & !place);
        },
    );
    gone
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{MISSING, Map, NEW, POSITION, Progress};
    use crate::kernels::avx2::{from_words, top_bits, words};
    use crate::kernels::{by_position, each, prefetch};

    /// The lists of a large node are not in cache, and the look-ups leave few loads free to wait for them.
    const FETCHED_AHEAD: usize = 512;

    /// For each mask, the lanes that it has set, in rising order.
    static SET_LANES: [[u32; 8]; 256] = {
        let (mut table, mut at) = ([[0; 8]; 256], 0usize);
        while at < 256 * 8 {
            let (mask, lane) = (at / 8, at % 8);
            if mask >> lane & 1 == 1 {
                table[mask][(mask & ((1 << lane) - 1)).count_ones() as usize] = lane as u32;
            }
            at += 1;
        }
        table
    };

    /// The lanes of one `side` that start a value. The flag of an entry on the other side must
    /// pass to the next on this one, as a carry passes through a run of ones.
    #[inline(always)]
    fn pass_flags(flags: u32, side: u32, carry: &mut u32) -> u32 {
        let others = side ^ 0xFF;
        let sum = (flags & others) + others + *carry;
        *carry = sum >> 8;
        (sum | flags) & side
    }

    /// Divides all whole vectors of the entries.
    #[target_feature(enable = "avx2,bmi2,popcnt")]
    pub(super) fn by_vectors(entries: &mut [u32], map: &Map, moved: &mut [u32]) -> Progress {
        if let Ok(map) = map.try_into().map(from_words) {
            return divide(entries, moved, |own| _mm256_permutevar8x32_epi32(map, from_words(own)));
        }
        let place = by_position(map);
        // Plain loads beat the gather instruction on many processors, and volatile ones stay plain.
        // SAFETY: it is a reference.
        let read = |entry: &u32| unsafe { std::ptr::read_volatile(entry) };
        divide(entries, moved, |own| from_words(&each(|at| place(read(&own[at])))))
    }

    #[inline]
    #[target_feature(enable = "avx2,bmi2,popcnt")]
    fn divide(
        entries: &mut [u32],
        moved: &mut [u32],
        look_up: impl Fn(&[u32; 8]) -> __m256i,
    ) -> Progress {
        let splat = |word: u32| _mm256_set1_epi32(word as i32);
        let (start, end, to_top) = (
            entries.as_mut_ptr(),
            entries.len() / 8 * 8,
            from_words(&[31, 30, 29, 28, 27, 26, 25, 24]),
        );
        // SAFETY: it is only called with the start of a whole vector.
        let eight = |first: usize| unsafe { &*start.add(first).cast::<[u32; 8]>() };
        let (mut gone, mut is_new, mut next) =
            (0, [0; 2], if end > 0 { look_up(eight(0)) } else { splat(0) });
        for read in (0..end).step_by(8) {
            // The next look-ups start before these are waited for.
            let (vector, places) = (from_words(eight(read)), next);
            if read + 8 < end {
                next = look_up(eight(read + 8));
            }
            prefetch(start.wrapping_add(read + FETCHED_AHEAD));
            prefetch(moved.as_ptr().wrapping_add(gone + FETCHED_AHEAD / 2));
            let (moves, flags) = (top_bits(places), top_bits(vector));
            let stays = moves ^ 0xFF;
            // Where all values differ, every entry keeps its flag.
            let kept_flags = if flags == 0xFF {
                is_new = [moves >> 7, stays >> 7];
                _mm256_andnot_si256(splat(POSITION), vector)
            } else {
                let flags = pass_flags(flags, stays, &mut is_new[0])
                    | pass_flags(flags, moves, &mut is_new[1]);
                let flags = _mm256_and_si256(_mm256_sllv_epi32(splat(flags), to_top), splat(NEW));
                _mm256_or_si256(_mm256_and_si256(vector, splat(MISSING)), flags)
            };
            let renumbered = _mm256_or_si256(_mm256_and_si256(places, splat(POSITION)), kept_flags);
            let pick = |side: u32| {
                words(_mm256_permutevar8x32_epi32(
                    renumbered,
                    from_words(&SET_LANES[side as u8 as usize]),
                ))
            };
            // SAFETY: no more have gone than were read, so these end no later than those just read.
            unsafe { start.add(read - gone).cast::<[u32; 8]>().write(pick(stays)) };
            match moved.get_mut(gone..).and_then(<[u32]>::first_chunk_mut) {
                Some(room) => *room = pick(moves),
                None => finish(&mut moved[gone..], pick(moves)),
            }
            gone += moves.count_ones() as usize;
        }
        Progress { read: end, written: [end - gone, gone], is_new }
    }

    #[cold]
    fn finish(room: &mut [u32], entries: [u32; 8]) {
        room.copy_from_slice(&entries[..room.len()]);
    }
}

#[cfg(test)]
mod tests {
    use dt_core::internal::Random;

    use super::*;
    use crate::kernels::sort::{self, Sorter};

    /// The list of some keys, of which 3 is a missing value.
    fn list(keys: &[u32]) -> Vec<u32> {
        let mut entries = vec![0; keys.len()];
        sort::write_entries(Sorter::default().sort(keys, 3), 3, &mut entries);
        entries
    }

    #[test]
    fn each_child_gets_the_lists_that_sorting_its_members_would_give() {
        let mut random = Random::new(0);
        for (size, (name, isa)) in
            (1..70).flat_map(|size| Isa::available().into_iter().map(move |it| (size, it)))
        {
            let columns: [Vec<u32>; 3] =
                [(); 3].map(|()| (0..size).map(|_| random.below(4) as u32).collect());
            let sides: Vec<usize> = (0..size).map(|_| usize::from(random.below(3) == 0)).collect();
            let before = |at: usize| sides[..at].iter().filter(|&&side| side == sides[at]).count();
            let mut map: Vec<u32> =
                (0..size).map(|at| before(at) as u32 | (MOVES * sides[at] as u32)).collect();
            map.resize(size.next_power_of_two(), 0);
            let [staying, moving] = [0, 1].map(|side| {
                let own = |keys: &Vec<u32>| {
                    Vec::from_iter((0..size).filter(|&at| sides[at] == side).map(|at| keys[at]))
                };
                columns.iter().flat_map(|keys| list(&own(keys))).collect::<Vec<_>>()
            });

            let mut entries: Vec<u32> = columns.iter().flat_map(|keys| list(keys)).collect();
            let mut moved = vec![0; moving.len()];
            assert_eq!(by_map(isa, &mut entries, &map, &mut moved), moving.len());
            assert_eq!((&entries[..staying.len()], moved), (&staying[..], moving), "{name}");
        }
    }
}
