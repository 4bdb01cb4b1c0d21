//! An entry of a list: a member's position, and two flags above it.

/// Its value differs from that of the entry before it.
pub(crate) const NEW: u32 = 1 << 31;
/// Its value is missing.
pub(crate) const MISSING: u32 = 1 << 30;
pub(crate) const POSITION: u32 = MISSING - 1;
pub const MOST_ROWS: usize = POSITION as usize;

#[inline(always)]
pub(super) fn new(position: usize, is_new: bool, is_missing: bool) -> u32 {
    position as u32 | (NEW * u32::from(is_new)) | (MISSING * u32::from(is_missing))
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
pub(crate) fn is_missing(entry: u32) -> bool {
    entry & MISSING != 0
}

/// Each entry's position, with the rank of its value in the list.
pub(crate) fn ranks(list: &[u32]) -> impl Iterator<Item = (usize, u32)> {
    list.iter().scan(u32::MAX, |rank, &entry| {
        *rank = rank.wrapping_add(is_new(entry).into());
        Some((position(entry), *rank))
    })
}
