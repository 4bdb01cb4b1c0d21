//! Divides a node's members between two children, keeping their order.

use std::hint::select_unpredictable;

use super::partition::MOVES;
use super::read_ahead;
use crate::member::Member;

/// A member, which has no padding, as a number: that stays in registers while it is copied.
type Bits = u128;
const _: () = assert!(size_of::<Member>() == size_of::<Bits>());

/// Moves the members of the smaller of two branches to `moved`, and returns that branch. With
/// `MAPS`, it turns `branches` into the map from old positions to new.
#[inline]
pub(crate) fn split_off<const MAPS: bool>(
    members: &mut Vec<Member>,
    branches: &mut [u32],
    moved: &mut Vec<Member>,
) -> u32 {
    assert!(members.len() == branches.len() && branches.len() < MOVES as usize);
    let right = branches.iter().fold(0, |sum, branch| sum + (branch & 1)) as usize;
    let (moving, count) =
        if 2 * right <= branches.len() { (1, right) } else { (0, branches.len() - right) };
    moved.clear();
    moved.reserve(count + 1);
    let (mut from, mut there): (*mut Member, *mut Member) =
        (members.as_mut_ptr(), moved.as_mut_ptr());
    let (mut here, mut next) = (from, [0, MOVES]);
    let places = std::cell::Cell::from_mut(branches).as_slice_of_cells();
    read_ahead::<4, _, _, _>(
        (places, places),
        |branch, _| (branch.get() ^ !moving) & 1,
        |moves, place| {
            // A member is written to both sides and only one advances, so no branch depends on it.
            // SAFETY: `from` passes each member once, `here` follows it, and `count` of them move.
            unsafe {
                let member = from.cast::<Bits>().read_unaligned();
                here.cast::<Bits>().write_unaligned(member);
                there.cast::<Bits>().write_unaligned(member);
                (from, here, there) =
                    (from.add(1), here.add(1 - moves as usize), there.add(moves as usize));
            }
            if MAPS {
                place.set(select_unpredictable(moves == 1, next[1], next[0]));
                next = [next[0] + 1 - moves, next[1] + moves];
            }
        },
    );
    members.truncate(members.len() - count);
    // SAFETY: each that moved was written, one after another.
    unsafe { moved.set_len(count) };
    moving
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_sides_keep_their_order() {
        let rows = |members: &[Member]| Vec::from_iter(members.iter().map(|member| member.row));
        let mut members = Vec::from_iter((10..15).map(|row| Member { row, ..Member::default() }));
        let (mut branches, mut moved) = ([1, 0, 0, 1, 0], Vec::new());
        assert_eq!(split_off::<true>(&mut members, &mut branches, &mut moved), 1);
        assert_eq!((rows(&members), rows(&moved)), (vec![11, 12, 14], vec![10, 13]));
        assert_eq!(branches, [MOVES, 0, 1, MOVES + 1, 2]);
    }
}
