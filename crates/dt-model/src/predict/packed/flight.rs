//! Many descents at once, a step of each in turn and without branches, so that their waits for
//! memory overlap.
#![allow(unsafe_code)]

use std::hint::{cold_path, select_unpredictable};
use std::ops::Range;

use super::keys::Keys;
use super::{Packed, Subsets, UNDECIDED};
use crate::predict::machine::{prefetch, with_vectors};

/// The descents in flight: enough to hide a cache miss, and few enough that a byte numbers them.
pub(super) const FLIGHT: usize = 256;
/// The steps between two looks for those that have landed. A look costs about as much as one.
const STRIDE: usize = 2;

/// A whole flight of rows with more keys than this would crowd its nodes out of the nearest cache.
const NARROW_KEYS: usize = 16;
/// The descents that take their steps in one turn of a loop.
const ABREAST: usize = 8;

pub(super) struct Flight {
    /// For each descent: its node, and its row's first key.
    places: [u32; FLIGHT],
    starts: [u32; FLIGHT],
    /// The first steps, in which a tree has more rows than nodes. Those need not be asked for.
    crowded: usize,
}

impl Flight {
    pub(super) fn new() -> Self {
        Self { places: [0; FLIGHT], starts: [0; FLIGHT], crowded: 0 }
    }

    pub(super) fn most_rows(keys: Keys<'_>) -> usize {
        if keys.stride <= NARROW_KEYS { FLIGHT } else { FLIGHT / 2 }
    }

    /// The leaf of each of some `rows` below each of some `roots`, tree after tree. Where the keys
    /// cannot tell, it is [`UNDECIDED`].
    #[inline]
    pub(super) fn fly(
        &mut self,
        packed: &Packed,
        roots: &[u32],
        keys: Keys<'_>,
        rows: Range<usize>,
    ) -> &[u32] {
        let (count, mut descent) = (roots.len() * rows.len(), 0);
        let keys =
            Keys { keys: &keys.keys[rows.start * keys.stride..rows.end * keys.stride], ..keys };
        for &root in roots {
            let own = self.places[descent..].iter_mut().zip(&mut self.starts[descent..]);
            for ((place, start), row) in own.zip(0..rows.len() as u32) {
                (*place, *start) = (root, row * keys.stride as u32);
            }
            descent += rows.len();
        }
        self.crowded = packed.depth.min(rows.len().max(1).ilog2() as usize);
        match packed.subsets {
            None => self.descend::<false, false>(packed, keys, count),
            Some(Subsets::InLimits) => self.descend::<true, false>(packed, keys, count),
            Some(Subsets::Apart) => self.descend::<false, true>(packed, keys, count),
        }
        &self.places[..count]
    }

    fn descend<const IN_LIMITS: bool, const APART: bool>(
        &mut self,
        packed: &Packed,
        keys: Keys<'_>,
        count: usize,
    ) {
        with_vectors(
            #[inline(always)]
            || match keys.may_tie {
                true => self.land::<IN_LIMITS, APART, true>(packed, keys, count),
                false => self.land::<IN_LIMITS, APART, false>(packed, keys, count),
            },
        );
    }

    #[inline(always)]
    fn land<const IN_LIMITS: bool, const APART: bool, const TIES: bool>(
        &mut self,
        packed: &Packed,
        keys: Keys<'_>,
        count: usize,
    ) {
        let (Self { places, starts, crowded }, hops, sets) =
            (self, &packed.hops[..], &packed.sets[..]);
        let (Keys { keys, mask, .. }, subset) = (keys, packed.subset_flag());
        let shift = subset.ilog2() + 1;
        // SAFETY: a place is a root or a child, since no key makes a leaf go right.
        let hop_at = |place: u32| unsafe { *hops.get_unchecked(place as usize) };
        let step = |start: u32, place: &mut u32| {
            let hop = hop_at(*place);
            // SAFETY: the start is that of a row, and the mask leaves less than its stride.
            let key = unsafe { *keys.get_unchecked((start + (hop.link & mask)) as usize) };
            // `Subsets` says how the two kinds of set are tested.
            let is_subset = hop.link & subset != 0;
            let raised = key | select_unpredictable(IN_LIMITS & is_subset, hop.limit, 0);
            let mut ahead = (hop.link >> shift) + u32::from(raised > hop.limit);
            if APART {
                let word = select_unpredictable(is_subset, (key / 32).wrapping_sub(hop.limit), 0);
                // SAFETY: a subset's column has levels, and its set a bit for each of their keys.
                let word = unsafe { *sets.get_unchecked(word as usize) };
                ahead += u32::from(word & 1 << (key % 32) != 0);
            }
            *place += ahead;
            if TIES && key == hop.limit {
                cold_path();
                *place = UNDECIDED;
            }
        };
        let far_step = |start: u32, place: &mut u32| {
            step(start, place);
            prefetch(hops, *place as usize);
        };
        // Until about half have landed, a list of the others would not pay.
        for _ in 0..*crowded {
            each(starts, &mut places[..count], step);
        }
        for _ in *crowded..packed.depth {
            each(starts, &mut places[..count], far_step);
        }
        let (mut flying, mut count) = (std::array::from_fn::<u8, FLIGHT, _>(|it| it as u8), count);
        let mut goes_on = [false; FLIGHT];
        while count > 0 {
            // These are two loops, so that no load waits for the address of a store.
            for (goes_on, &descent) in goes_on.iter_mut().zip(&flying[..count]) {
                *goes_on = hop_at(places[usize::from(descent)]).link != 0;
            }
            for at in 0..std::mem::take(&mut count).min(FLIGHT) {
                flying[count % FLIGHT] = flying[at];
                count += usize::from(goes_on[at]);
            }
            for _ in 0..STRIDE {
                flying[..count].iter().for_each(|&it| {
                    far_step(starts[usize::from(it)], &mut places[usize::from(it)])
                });
            }
        }
    }
}

#[inline(always)]
fn each(starts: &[u32], places: &mut [u32], step: impl Fn(u32, &mut u32)) {
    let (abreast, rest) = places.as_chunks_mut::<ABREAST>();
    for (places, starts) in abreast.iter_mut().zip(starts.as_chunks::<ABREAST>().0) {
        places.iter_mut().zip(starts).for_each(|(place, &start)| step(start, place));
    }
    let starts = &starts[abreast.len() * ABREAST..];
    rest.iter_mut().zip(starts).for_each(|(place, &start)| step(start, place));
}
