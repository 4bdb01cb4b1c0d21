//! Divides a node's members between two children, keeping their order.

use std::hint::select_unpredictable;

use super::partition::MOVES;
use crate::node::Member;

/// Takes out the members of the smaller of two branches, and returns that and them. Turns
/// `branches` into the map from old positions to new.
pub(crate) fn split_off(members: &mut Vec<Member>, branches: &mut [u32]) -> (u32, Vec<Member>) {
    assert!(members.len() == branches.len() && branches.len() < MOVES as usize);
    let right = branches.iter().fold(0, |sum, branch| sum + (branch & 1)) as usize;
    let (moving, count) =
        if 2 * right <= branches.len() { (1, right) } else { (0, branches.len() - right) };
    let mut moved = Vec::with_capacity(count + 1);
    let (here, there): (*mut Member, *mut Member) = (members.as_mut_ptr(), moved.as_mut_ptr());
    let (mut stayed, mut gone) = (0, 0);
    for (position, place) in branches.iter_mut().enumerate() {
        let moves = ((*place ^ !moving) & 1) as usize;
        // A member is written to both sides and only one advances, so no branch depends on it.
        // SAFETY: `stayed` is at most `position`, which is that of a member; `gone` at most `count`.
        unsafe {
            let member = here.add(position).read();
            here.add(stayed).write(member);
            there.add(gone).write(member);
        }
        *place = select_unpredictable(moves == 1, gone as u32 + MOVES, stayed as u32);
        (stayed, gone) = (stayed + 1 - moves, gone + moves);
    }
    members.truncate(stayed);
    // SAFETY: each that moved was written, one after another.
    unsafe { moved.set_len(gone) };
    (moving, moved)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_sides_keep_their_order() {
        let rows = |members: &[Member]| Vec::from_iter(members.iter().map(|member| member.row));
        let mut members = Vec::from_iter((10..15).map(|row| Member { row, ..Member::default() }));
        let mut branches = [1, 0, 0, 1, 0];
        let (1, moved) = split_off(&mut members, &mut branches) else { panic!("1 is smaller") };
        assert_eq!((rows(&members), rows(&moved)), (vec![11, 12, 14], vec![10, 13]));
        assert_eq!(branches, [MOVES, 0, 1, MOVES + 1, 2]);
    }
}
