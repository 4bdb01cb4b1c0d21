use crate::kernels::each;
use crate::kernels::pages::prefer_huge_pages;
use crate::member::Member;

/// Each row's rank in one column, in the narrowest type that holds the highest.
#[derive(Clone, Debug)]
pub enum Ranks {
    Bytes(Vec<u8>),
    Shorts(Vec<u16>),
    Words(Vec<u32>),
}

impl Ranks {
    pub fn new(highest: u32, ranks: impl Iterator<Item = u32>) -> Self {
        match highest {
            ..=0xFF => Self::Bytes(ranks.map(|rank| rank as u8).collect()),
            0x100..=0xFFFF => Self::Shorts(ranks.map(|rank| rank as u16).collect()),
            _ => Self::Words(ranks.collect()),
        }
    }

    /// From each of so many `rows` with its rank, in any order.
    pub fn of_rows(highest: u32, rows: usize, ranks: impl Iterator<Item = (usize, u32)>) -> Self {
        let mut all = Self::new(highest, std::iter::repeat_n(0, rows));
        match &mut all {
            Self::Bytes(all) => ranks.for_each(|(row, rank)| all[row] = rank as u8),
            Self::Shorts(all) => ranks.for_each(|(row, rank)| all[row] = rank as u16),
            Self::Words(all) => ranks.for_each(|(row, rank)| all[row] = rank),
        }
        all
    }

    /// Adds the rows of an `other` of the same type. The first time, it makes room for so many `rows`.
    pub fn append(&mut self, other: &Self, rows: usize) {
        fn append<T: Copy>(all: &mut Vec<T>, more: &[T], rows: usize) {
            if all.is_empty() {
                all.reserve_exact(rows);
                prefer_huge_pages(all);
            }
            all.extend_from_slice(more);
        }
        match (self, other) {
            (Self::Bytes(all), Self::Bytes(more)) => append(all, more, rows),
            (Self::Shorts(all), Self::Shorts(more)) => append(all, more, rows),
            (Self::Words(all), Self::Words(more)) => append(all, more, rows),
            _ => {}
        }
    }

    #[inline]
    pub fn of(&self, row: usize) -> u32 {
        match self {
            Self::Bytes(ranks) => ranks[row].into(),
            Self::Shorts(ranks) => ranks[row].into(),
            Self::Words(ranks) => ranks[row],
        }
    }

    #[inline(always)]
    pub(super) fn gather(&self, members: &[Member], out: &mut [u32]) {
        match self {
            Self::Bytes(ranks) => gather(|row| ranks[row as usize].into(), members, out),
            Self::Shorts(ranks) => gather(|row| ranks[row as usize].into(), members, out),
            Self::Words(ranks) => gather(|row| ranks[row as usize], members, out),
        }
    }
}

/// Writes the `rank` of each member's row.
#[inline(always)]
pub(super) fn gather(rank: impl Fn(u32) -> u32, members: &[Member], out: &mut [u32]) {
    let ((fours, rest), (places, out)) = (members.as_chunks::<4>(), out.as_chunks_mut::<4>());
    for (places, members) in places.iter_mut().zip(fours) {
        *places = each(|at| rank(members[at].row));
    }
    out.iter_mut().zip(rest).for_each(|(out, member)| *out = rank(member.row));
}
